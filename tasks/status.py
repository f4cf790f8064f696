"""Is each league's forecast fresh, and did its last run go well?"""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from filelock import Timeout

from seedline.models.errors import SeedlineError
from seedline.models.league import League
from seedline.tasks.completion import is_over
from seedline.tasks.workspace import Workspace
from seedline.warehouse.store import Reader
from seedline.warehouse.tables import FITS, GAMES, ODDS, RUNS

Row = dict[str, Any]

STALE_AFTER = timedelta(days=2)  # until this morning's refresh, the newest forecast is of the day before yesterday
HEALTHY = ("ok", "out of season", "not refreshed", "running")
_RUN_COLUMNS = ("run_id", "flow", "league", "as_of", "status", "outcome", "started_at", "finished_at", "error")
_FIT_COLUMNS = ("model", "as_of", "refit_on", "min_ess", "max_rhat", "divergences")


def recent_runs(workspace: Workspace, leagues: Sequence[str], count: int) -> tuple[Sequence[str], list[list[Any]]]:
    """Newest first."""
    names = [workspace.league(name).name for name in leagues]
    runs = [run for run in _runs(workspace.warehouse.reader()) if not names or run["league"] in names]
    return _RUN_COLUMNS, [[run[name] for name in _RUN_COLUMNS] for run in runs[::-1][:count]]


def statuses(workspace: Workspace, names: Sequence[str]) -> list[Row]:
    """Of the leagues that are named or followed; by default, of all that have games or runs."""
    reader = workspace.warehouse.reader()
    runs, is_chosen = _runs(reader), bool(names or workspace.settings.follow)
    known = {run["league"] for run in runs} | set(reader.leagues(GAMES))
    rows = [
        _status(workspace, reader, league, [run for run in runs if run["league"] == league.name])
        for league in workspace.followed(names)
        if is_chosen or league.name in known
    ]
    if not rows:
        raise SeedlineError(f"{reader.root} holds no league yet. Fill it with `seedline refresh` or `seedline import`.")
    return rows


def _runs(reader: Reader) -> list[Row]:
    return sorted(reader.read(RUNS).to_pylist(), key=lambda run: run["started_at"])


def _status(workspace: Workspace, reader: Reader, league: League, runs: list[Row]) -> Row:
    today = league.day_of(workspace.now())
    year = max(reader.seasons(GAMES, league.stored_as), default=league.season_of(today))
    games = reader.read(GAMES, league=league.stored_as, season=year).to_pylist()
    odds = reader.read(ODDS, league=league.stored_as, season=year).select(["game_id", "p_home"]).drop_null()
    played, priced = [game for game in games if game["status"] == "played"], set(odds["game_id"].to_pylist())
    fits = reader.read(FITS, league=league.name, season=max(reader.seasons(FITS, league.name), default=year))
    fit = max(reversed(fits.to_pylist()), key=lambda fit: fit["as_of"], default=dict.fromkeys(_FIT_COLUMNS))
    refreshes = [run for run in runs if run["flow"] == "refresh"]
    run = (refreshes or runs or [dict.fromkeys(_RUN_COLUMNS)])[-1]

    if run["status"] == "running":
        is_alive = _is_taken(workspace, league)
        state, problem = ("running", None) if is_alive else ("failed", f"The {run['flow']} was killed.")
    elif run["status"] in ("failed", "degraded"):
        state, problem = run["status"], run["error"]
    elif refreshes and run["as_of"] < today - STALE_AFTER:
        state, problem = "stale", f"The last refresh was for {run['as_of']}. Is `seedline serve` running?"
    elif refreshes:
        state, problem = "out of season" if run["outcome"] == "out of season" else "ok", None
    elif not games:
        state, problem = "stale", "It has no games. Run `seedline refresh`."
    elif played and year == league.season_of(today) and not is_over(games, league.rules(year)):
        is_fresh = (fit["as_of"] or date.min) >= today - STALE_AFTER
        state, problem = ("ok", None) if is_fresh else ("stale", "It is in season, with no recent forecast.")
    else:
        state, problem = "not refreshed", None
    return {
        "league": league.name,
        "state": state,
        "season": year,
        "games": len(games),
        "played": len(played),
        "priced": sum(game["game_id"] in priced for game in played),
        "last_result": max((game["date"] for game in played), default=None),
        **{name: fit[name] for name in _FIT_COLUMNS},
        "last_run": run["finished_at"] and run["finished_at"].replace(microsecond=0),
        "problem": problem,
    }


def _is_taken(workspace: Workspace, league: League) -> bool:
    try:
        with workspace.warehouse.turn(league.stored_as).acquire(blocking=False):
            return False
    except Timeout:
        return True
