"""A backfill: which dates are due, how they are shared out, and the one writer that publishes them."""

import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from seedline.models.errors import SeedlineError, some
from seedline.models.games import Season
from seedline.models.league import League
from seedline.models.snapshot import known_on
from seedline.tasks.calendar import Every, backfill_seasons, past_dates
from seedline.tasks.compute import input_digest
from seedline.tasks.crews import Crew
from seedline.tasks.forecaster import Forecast, Forecaster, Order, with_few_draws
from seedline.tasks.forecasting import Forecasts
from seedline.tasks.runs import Run
from seedline.tasks.seasons import price_coverage
from seedline.tasks.settings import Settings
from seedline.tasks.workspace import Workspace
from seedline.warehouse.tables import FITS, PROJECTED_RECORDS

# Each stretch starts with NUTS and carries its draws forward. They are cut by the calendar alone, so the results are
# the same however many workers there are, and whether or not the run was interrupted.
STRETCH = timedelta(weeks=10)
SECONDS_BETWEEN_COMMITS = 4

Made = tuple[list[Forecast], dict[date, str]]


def forecast_stretch(told: dict[str, Any], order: Order, dates: list[date], digest: str) -> Made:
    """A worker's job: the forecasts, and why any date has none."""
    forecaster, failures = Forecaster(Settings().model_copy(update=told), order, STRETCH), {}
    if _digest(forecaster.settings, order.season, dates[0]) != digest:
        raise SeedlineError("A worker has another version of Seedline. Install the same one on the whole cluster.")
    made: list[Forecast] = []
    for as_of in dates:
        try:
            made = with_few_draws([*made, forecaster.forecast(as_of)])
        except SeedlineError as error:
            failures[as_of] = str(error)
    return made, failures


def _in_stretches(dates: list[date], first: date) -> list[list[date]]:
    return [list(days) for _, days in groupby(dates, lambda day: (day - first) // STRETCH)]


def _digest(settings: Settings, season: Season, as_of: date) -> str:
    return input_digest(settings, known_on(season, as_of))


class Backfill:
    def __init__(
        self,
        workspace: Workspace,
        league: League,
        model: str,
        simulations: int | None,
        random_seed: int | None,
        crew: Crew,
        show: Callable[[str, int, int], None],
    ) -> None:
        self.workspace, self.league, self.model, self.crew, self.show = workspace, league, model, crew, show
        self.simulations, self.random_seed = simulations, random_seed
        self.summary: list[dict[str, Any]] = []
        self.failures: list[str] = []
        self._seasons: dict[int, tuple[Forecasts, list[list[date]], int]] = {}
        self._made: Iterator[Made] = iter(())
        self._done = self._due = 0

    @property
    def years(self) -> list[int]:
        return list(self._seasons)

    def plan(self, years: list[int], every: Every) -> None:
        for season in backfill_seasons(self.workspace, self.league, years, every, self.model):
            run, dates = Run("backfill", self.league.name), past_dates(season, every, self.model)
            forecasts = Forecasts(self.workspace, season, run, self.model, self.simulations, self.random_seed)
            due = self._outdated(forecasts, dates)
            stretches = _in_stretches(due, dates[0])
            self._seasons[season.year] = forecasts, stretches, len(dates) - len(due)
            self._due += len(due)
        self._made = self.crew.map(
            forecast_stretch,
            (
                (forecasts.order, dates, _digest(self.workspace.settings, forecasts.season, dates[0]))
                for forecasts, stretches, _ in self._seasons.values()
                for dates in stretches
            ),
        )

    def publish(self, year: int) -> None:
        """Call for each of `years` in turn. It commits as it goes, so that a killed run loses little."""
        (forecasts, stretches, skipped), committed = self._seasons[year], time.monotonic()
        for dates in stretches:
            self.show(forecasts.season.title, self._done, self._due)
            made, failures = next(self._made)
            for forecast in made:
                forecasts.take(forecast)
            forecasts.failures |= failures
            self._done += len(dates)
            if dates is not stretches[-1] and time.monotonic() - committed > SECONDS_BETWEEN_COMMITS:
                forecasts.publish(is_last=False)
                committed = time.monotonic()
        forecasts.publish()
        self.show(forecasts.season.title, self._done, self._due)
        if forecasts.failures:
            self.failures.append(some((f"{day}: {error}" for day, error in forecasts.failures.items()), 3, "\n"))
        done = {"model": self.model, "dates": len(forecasts.digests), "skipped": skipped}
        self.summary.append(
            forecasts.where | price_coverage(forecasts.season) | done | {"run_id": forecasts.run.run_id}
        )

    def _outdated(self, forecasts: Forecasts, dates: list[date]) -> list[date]:
        """Those with no stored forecast from the same inputs, code and options."""
        reader, where, order = (
            self.workspace.warehouse.reader(),
            forecasts.where | {"model": self.model},
            forecasts.order,
        )
        fits = reader.read(FITS, **where, random_seed=order.random_seed, is_default=order.is_default).to_pylist()
        stored = {fit["as_of"]: fit["input_digest"] for fit in fits}
        if order.simulations:
            simulated = reader.read(PROJECTED_RECORDS, **where, simulations=order.simulations)["as_of"].unique()
            stored = {day: stored.get(day) for day in simulated.to_pylist()}
        return [
            day
            for day in dates
            if day not in stored or stored[day] != _digest(self.workspace.settings, forecasts.season, day)
        ]
