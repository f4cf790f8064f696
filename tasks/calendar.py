"""Which seasons and dates a backfill forecasts."""

from datetime import date, timedelta
from typing import Literal

from seedline.models.errors import MissingDataError, SeedlineError, some
from seedline.models.fit import MODELS, SCORES_HINT
from seedline.models.games import Season
from seedline.models.league import League
from seedline.models.snapshot import known_on
from seedline.tasks.seasons import load_season
from seedline.tasks.workspace import Workspace

Every = Literal["week", "day"]
MONDAY = 0


def backfill_seasons(workspace: Workspace, league: League, years: list[int], every: Every, model: str) -> list[Season]:
    """Those that have dates to forecast. A history can have gaps, so the others are only noted, unless that is all."""
    usable, faults = [], []
    for year in years:
        try:
            past_dates(season := load_season(workspace, league, year, model), every, model)
            usable.append(season)
        except MissingDataError as fault:
            faults.append(str(fault))
    if not usable:
        raise SeedlineError(some(faults, 3, "\n") or "Name at least one season.")
    for message in faults:
        workspace.note(f"Skipped: {message}")
    return usable


def past_dates(season: Season, every: Every, model: str) -> list[date]:
    """Every day, or every Monday, from the first result that the model can learn from to the last result."""
    games = known_on(season, season.league.window(season.year)[1]).games
    if not games.played.any():
        raise MissingDataError(f"{season.title} has no played game, so it has no past dates.")
    usable = games.day[games.played & (games.is_priced | (not MODELS[model].needs_odds))]
    if not len(usable):
        raise MissingDataError(
            f"{season.title} has no played game with odds, so {model} has nothing to fit. "
            f"Import its odds, or choose another --model. {SCORES_HINT}."
        )
    first, last = usable.min().item(), games.day[games.played].max().item()
    if every == "day" and season.history and first == games.day.min():
        first -= timedelta(days=1)  # so that the opening games have a forecast too
    days = [first + timedelta(days=count) for count in range((last - first).days + 1)]
    mondays = [day for day in days if day.weekday() == MONDAY]
    if every == "week" and not mondays:
        raise MissingDataError(
            f"{season.title} has results from {first} to {last}, which holds no Monday. Use --every day."
        )
    return mondays if every == "week" else days
