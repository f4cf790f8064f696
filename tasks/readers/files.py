"""Reads a file of games in any known layout. Every row is checked, and one fault refuses the whole file."""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from seedline.models.errors import SeedlineError, some, suggestion
from seedline.models.league import League
from seedline.tasks.readers import cells
from seedline.tasks.readers.layout import Hints, Layout
from seedline.tasks.readers.layouts import LAYOUTS, plain
from seedline.tasks.readers.rows import LeftOutError, Row, RowReader
from seedline.tasks.readers.sheets import MissingColumnsError, Sheet, column_key, read_sheet
from seedline.tasks.readers.years import with_years

MOST_FAULTS = 10
_TELLING_SPREADS = 20
_SYNONYMS = {"hometeam": "home", "awayteam": "away"}


class Options(NamedTuple):
    league: str | None = None
    season: int | None = None
    date_order: cells.DateOrder | None = None
    columns: Mapping[str, str] = {}  # ours, and the file's heading for it; with none, it is not read


class GamesFile(NamedTuple):
    path: Path
    source: str
    layout: Layout
    rows: list[Row]
    notes: list[str]


def read_games(path: Path, find_league: Callable[[str], League], options: Options) -> GamesFile:
    (sheet, layout), notes = _recognised(path, options.columns), list[str]()
    league = find_league(options.league).name if options.league else None
    try:
        records = layout.records(sheet, Hints(path, league, options.season, notes.append))
        records = with_years(records, options.season, lambda record: find_league(record.get("league") or league or ""))
    except ValueError as fault:
        raise SeedlineError(f"{path}: {fault}.") from None
    if not records:
        raise SeedlineError(f"{path} has a header, but no games.")

    dates = cells.Dates((record["date"] for _, record in records), options.date_order, layout.date_order)
    reader, rows, faults, left_out = (
        RowReader(find_league, league, options.season, dates, layout),
        [],
        [],
        Counter[str](),
    )
    for line, record in records:
        try:
            rows.append(reader.read(record, line))
        except LeftOutError as reason:
            left_out[str(reason)] += 1
        except (ValueError, SeedlineError) as fault:
            faults.append(f"{path}, line {line}: {fault}")
            if len(faults) == MOST_FAULTS:
                faults.append("There may be more.")
                break
    if faults:
        raise SeedlineError("\n".join(["Nothing was imported.", *faults]))
    reasons = some(f"{count} {reason}" for reason, count in left_out.items())
    if not rows:
        raise SeedlineError(f"{path} has no game to import. Left out: {reasons}.")
    notes += [f"games left out: {reasons}."] if left_out else []
    notes += [f"impossible values were left out: {some(reader.defects, 5)}."] if reader.defects else []
    _check_spreads(path, [row for row in rows if row["spread"] and find_league(row["league"]).log_odds_per_point])
    # People mark overtime, and leave regulation blank.
    if any(row["decided"] for row in rows):
        for game in rows:
            game["decided"] = game["decided"] or ("REG" if game["status"] == "played" else None)
    read_as = repr((league, sorted(options.columns.items()))).encode() if options.columns else b""
    digest = hashlib.sha256(bytes(path.resolve()) + b"\0" + read_as + sheet.content).hexdigest()[:10]
    return GamesFile(path, f"{path.name}#{digest}", layout, rows, notes)


def _check_spreads(path: Path, rows: list[Row]) -> None:
    """Some sites give the favourite's spread with no sign, and some the reverse of a handicap."""
    agree = [(row["spread"] < 0) == (row["home_ml"] < row["away_ml"]) for row in rows if row["home_ml"]]
    is_reversed = len(agree) >= _TELLING_SPREADS and sum(agree) < 0.8 * len(agree)
    hosts = {row["home_id"] for row in rows}
    if is_reversed or (len(hosts) >= _TELLING_SPREADS and len({row["spread"] < 0 for row in rows}) == 1):
        raise SeedlineError(
            f"The spreads of {path} {'contradict its moneylines' if is_reversed else 'all have one sign'}. A spread is "
            "the home team's handicap, negative if it is favoured. Mend them, or skip them with `--column spread=`."
        )


def _recognised(path: Path, columns: Mapping[str, str]) -> tuple[Sheet, Layout]:
    for ours in columns:
        if column_key(ours) not in plain.COLUMNS:
            known = plain.COLUMNS.values()
            raise SeedlineError(f"--column {ours} is none of ours{suggestion(ours, known)}: {', '.join(known)}.")
    taken = set(map(column_key, columns))
    renamed = {column_key(theirs): column_key(ours) for ours, theirs in columns.items() if theirs}
    if len(renamed) < sum(map(bool, columns.values())) or len(taken) < len(columns):
        raise SeedlineError("Each --column needs a name of ours and a heading of its own.")

    def name_of(heading: str) -> str:
        name = _SYNONYMS.get(key := column_key(heading), key)
        return renamed.get(key, "" if name in taken else name)

    layouts = [plain.LAYOUT] if columns else LAYOUTS
    try:
        sheet = read_sheet(path, [layout.required | set(renamed.values()) for layout in layouts], name_of)
    except MissingColumnsError as error:
        raise SeedlineError(f"{error} If its headings differ, name them as in `--column home=Host`.") from None
    return sheet, layouts[sheet.layout]
