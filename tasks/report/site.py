"""Writes the site: a first page, and for each league its own, its teams', its model's and its CSV files."""

import io
from collections.abc import Sequence
from datetime import date
from importlib import resources
from importlib.metadata import version
from pathlib import Path

import jinja2

from seedline.models.errors import SeedlineError
from seedline.tasks.labels import percent, signed, write_csv
from seedline.tasks.report.edition import Edition, records
from seedline.tasks.report.pages import league_page, model_page, team_page
from seedline.tasks.workspace import Workspace
from seedline.warehouse.tables import PROJECTED_RECORDS

MARK = '<meta name="generator" content="Seedline">'
# Each file's name, its label, its view, and whether it has every date of the season.
DOWNLOADS = (
    ("odds.csv", "Odds", "outlook", False),
    ("seeds.csv", "Seeds", "seed_probabilities", False),
    ("games.csv", "Games", "game_probabilities", False),
    ("rooting.csv", "Rooting guide", "rooting_guide", False),
    ("strengths.csv", "Strengths by week", "strength_paths", False),
    ("history.csv", "Odds over time", "playoff_probabilities", True),
)


def write_report(
    workspace: Workspace, names: Sequence[str], out: Path, model: str | None = None, notice: str = ""
) -> Path:
    """Returns the first page. A `notice` stands at the top of every page."""
    stored = [name for name in workspace.warehouse.reader().leagues(PROJECTED_RECORDS) if name in workspace.leagues]
    if not (names := names or stored):
        raise SeedlineError(f"{workspace.warehouse.root} has no forecast to report. Run `seedline refresh` first.")
    editions, out = [Edition(workspace, league, model) for league in workspace.followed(names)], out.expanduser()
    for page in (out / "index.html", *(out / edition.folder / "index.html" for edition in editions)):
        if page.exists() and MARK.encode() not in page.read_bytes():
            raise SeedlineError(f"{page} is not Seedline's, and would be overwritten. Choose another folder.")

    pages = _templates()
    pages.globals |= {"editions": editions, "notice": notice, "downloads": DOWNLOADS, "version": version("seedline")}
    _write(out / "assets/plotly.min.js", (resources.files("plotly") / "package_data/plotly.min.js").read_bytes())
    for name in ("site.css", "site.js"):
        _write(out / "assets" / name, (resources.files(__package__) / "templates" / name).read_bytes())
    for edition in editions:
        folder, shared = out / edition.folder, {"edition": edition, "root": "../"}
        for row in edition.teams:
            own = pages.get_template("team.html").render(shared | team_page(edition, row))
            _write(folder / edition.pages[row["team"]], own.encode())
        for name, _, view, every_date in DOWNLOADS:
            _write(folder / name, _csv(edition, view, every_date))
        _write(folder / "model.html", pages.get_template("model.html").render(shared | model_page(edition)).encode())
        _write(folder / "index.html", pages.get_template("league.html").render(shared | league_page(edition)).encode())
        for page in folder.glob("team-*.html"):
            if page.name not in edition.pages.values() and MARK.encode() in page.read_bytes():
                page.unlink()  # of a club that has gone down
    _write(first := out / "index.html", pages.get_template("index.html").render(root="").encode())
    return first.resolve()


def _templates() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters |= {"percent": percent, "day": _day, "signed": signed}
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return pages


def _day(day: date | None, with_year: bool = False) -> str:
    return f"{day:%a} {day.day} {day:%b}{f' {day.year}' if with_year else ''}" if day else "Next"


def _csv(edition: Edition, view: str, every_date: bool) -> bytes:
    rows, text = edition.rows(view, every_date=every_date).copy(), io.StringIO()
    for name in rows.select_dtypes("datetime"):
        rows[name] = rows[name].dt.date
    if "settled" in rows:
        rows["settled"] = rows.settled.map(" ".join)
    write_csv(text, list(rows), [list(row.values()) for row in records(rows)])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _write(path: Path, content: bytes) -> None:
    """A web server that is reading the site gets the old file or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (aside := path.with_name(f".{path.name}.new")).write_bytes(content)
    aside.replace(path)
