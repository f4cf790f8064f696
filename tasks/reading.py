"""What the light commands read: a stored outlook, and the standings of stored games."""

from datetime import date
from typing import Any

from seedline.models.errors import SeedlineError
from seedline.models.fit import MODELS
from seedline.models.league import League
from seedline.tasks.workspace import Workspace
from seedline.warehouse import catalog
from seedline.warehouse.schema import Table
from seedline.warehouse.tables import PROJECTED_RECORDS
from seedline.warehouse.views import EVENTS

Row = dict[str, Any]


def newest_forecast(
    workspace: Workspace, table: Table, league: League, model: str | None, as_of: date | None
) -> tuple[str, list[Row]]:
    """A model, and its rows of `table` up to a date in the newest season that has any.

    With none named, it is the one that `latest_outlook` shows: the newest of those that ran as the default, or of all.
    """
    reader, default = workspace.warehouse.reader(), workspace.model(league, model)
    years = [league.season_of(as_of)] if as_of else reader.seasons(table, league.name)[::-1]
    for wanted in [{"model": default}] if model else [{"is_default": True}, {}]:
        for year in years:
            stored = reader.read(table, league=league.name, season=year).select(
                ["season", "model", "as_of", "is_default"]
            )
            rows = [row for row in stored.to_pylist() if row["as_of"] <= (as_of or date.max)]
            if fitting := [row for row in rows if wanted.items() <= row.items()]:
                chosen = max(fitting, key=lambda row: (row["as_of"], -list(MODELS).index(row["model"])))["model"]
                return chosen, [row for row in rows if row["model"] == chosen]
    return default, []


def outlook(workspace: Workspace, league: League, model: str | None, as_of: date | None = None) -> list[Row]:
    """The forecast for a date, by default the newest, with the change since the season's one before."""
    reader = workspace.warehouse.reader()
    model, stored = newest_forecast(workspace, PROJECTED_RECORDS, league, model, as_of)
    if not stored:
        when = f" up to {as_of} in that season" if as_of else ""
        raise SeedlineError(
            f"{reader.root} has no simulated forecast of {league.name} by {model}{when}. "
            f"Make one with `seedline refresh {league.name}`, or `seedline forecast {league.name} --as-of DATE`."
        )
    year, dates = stored[0]["season"], sorted({row["as_of"] for row in stored})
    rows = catalog.query(
        reader.root,
        "SELECT * FROM outlook WHERE league = ? AND season = ? AND model = ? AND as_of BETWEEN ? AND ?",
        [league.name, year, model, dates[-2:][0], dates[-1]],
    ).dicts()
    before = {row["team"]: row for row in rows if row["as_of"] < dates[-1]}
    current = [row for row in rows if row["as_of"] == dates[-1]]
    for row in current:
        previous = before.get(row["team"], {})
        row["previous_as_of"] = previous.get("as_of")
        for name in ("strength", *EVENTS):
            row[f"{name}_change"] = None if None in (row[name], previous.get(name)) else row[name] - previous[name]

    def order(row: Row) -> tuple:
        projected = row["projected_wins"] if row["projected_points"] is None else row["projected_points"]
        return row["conference"] or "", -(row["make_playoffs"] or 0), -projected, row["team"]

    return sorted(current, key=order)


def standings(workspace: Workspace, name: str, year: int | None, as_of: date | None) -> list[Row]:
    """By default the newest season, with everything that is known of it."""
    # These load Numba, which `outlook` does without.
    from seedline.models.schedule import overdue
    from seedline.models.snapshot import known_on
    from seedline.models.standings import Standings
    from seedline.tasks.seasons import load_season, newest_season

    league = workspace.league(name)
    year = year or (league.season_of(as_of) if as_of else None)
    season = load_season(workspace, league, year) if year else newest_season(workspace, league)
    if as_of is None:
        first, last = league.window(season.year)
        rulings = season.rulings.known(season.year, min(last, date.today()))
        as_of = max([season.games.last_result or first, *rulings.dates])
    snapshot = known_on(season, as_of)
    table = Standings(snapshot)
    if len(late := overdue(snapshot)):
        workspace.note(
            f"{len(late)} games have no result, and are not in the table; the first is {snapshot.describe(late[0])}."
        )
    if table.awaits_decider:
        workspace.note("A tie has to be settled by an extra game. Until it is stored, the tiebreak orders those teams.")
    constants = {"league": league.name, "season": season.year, "as_of": as_of}
    rows = [
        constants | dict(zip(table.table, values, strict=True)) for values in zip(*table.table.values(), strict=True)
    ]
    return sorted(rows, key=lambda row: (row["conference"] or "", row["division"] or "", row["division_rank"]))
