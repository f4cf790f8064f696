"""Makes a season's forecasts as rows, date after date. It touches no warehouse, so any process can run it."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pyarrow as pa

from seedline.models.fit import MODELS, Anchor
from seedline.models.forecast import Situation, carry_forward
from seedline.models.games import Season
from seedline.models.outlook import outlook_from
from seedline.models.simulation import simulate
from seedline.models.snapshot import known_on
from seedline.tasks.compute import fit_model, input_digest, one_blas_thread
from seedline.tasks.outputs import fit_columns, simulation_columns
from seedline.tasks.settings import Settings
from seedline.warehouse.tables import DRAWS, FITS, STANDINGS

DATES_WITH_DRAWS = 2
REFIT_AFTER = timedelta(days=7)


class Order(NamedTuple):
    season: Season
    model: str
    simulations: int | None  # with none, it stops at strengths and game odds
    random_seed: int
    run_id: str
    is_default: bool


class Forecast(NamedTuple):
    as_of: date
    refit_on: date
    digest: str
    notes: list[str]
    rows: dict[str, pa.Table]  # by table


def with_few_draws(made: Sequence[Forecast]) -> list[Forecast]:
    """Draws are large, and only those of the newest dates and the newest refit are read again."""
    kept = {day for forecast in made[-DATES_WITH_DRAWS:] for day in (forecast.as_of, made[-1].refit_on)}
    for forecast in made:
        if forecast.as_of not in kept:
            forecast.rows.pop(DRAWS.name, None)
    return list(made)


class Forecaster:
    """Each date takes up the draws of the last refit, until that is `refit_after` old or they fail the diagnostics."""

    def __init__(self, settings: Settings, order: Order, refit_after: timedelta = REFIT_AFTER) -> None:
        self.settings, self.order, self.refit_after = settings, order, refit_after
        self.refit_on = date.min
        self.anchor: Anchor | None = None

    def forecast(self, as_of: date, odds_cutoff: datetime | None = None) -> Forecast:
        season, model, simulations, random_seed, run_id, is_default = self.order
        situation = Situation(snapshot := known_on(season, as_of, odds_cutoff))
        anchor = self.anchor if timedelta(0) < as_of - self.refit_on < self.refit_after else None
        fit, cpu_seconds = fit_model(self.settings, model, snapshot, random_seed, anchor)
        if fit.diagnostics.attempts:
            self.refit_on, self.anchor = as_of, fit.anchor
        posterior, digest = carry_forward(fit, snapshot, random_seed), input_digest(self.settings, snapshot)
        outlook, priced = outlook_from(posterior.draws(), snapshot), snapshot.games.is_priced[snapshot.games.played]
        if MODELS[model].reads_odds and len(priced) and not priced.any():
            learns = "earlier seasons" if MODELS[model].needs_odds else "their scores"
            situation.notes.append(f"The results of {snapshot.title} have no odds, so {model} falls back on {learns}.")
        about = fit.diagnostics._asdict() | {
            "refit_on": self.refit_on,
            "cpu_seconds": cpu_seconds,
            "games": fit.games,
            "priced_games": int(priced.sum()),
            "data_through": fit.data_through.item(),
            "odds_cutoff": odds_cutoff or datetime.combine(as_of, time.max, ZoneInfo(snapshot.league.time_zone)),
            "is_hindsight": snapshot.is_hindsight,
            "random_seed": random_seed,
            "input_digest": digest,
        }
        columns = fit_columns(situation, posterior, outlook)
        columns |= {FITS: {name: [value] for name, value in about.items()}, STANDINGS: situation.standings.table}
        if simulations:
            with one_blas_thread(model):
                simulated = simulate(situation, outlook, simulations, random_seed, self.settings.threads)
            columns |= simulation_columns(situation, simulated)
        stamp = {"league": season.league.name, "season": season.year, "model": model, "as_of": as_of}
        rows = {
            table.name: table.rows(values, **stamp, run_id=run_id, is_default=is_default)
            for table, values in columns.items()
        }
        return Forecast(as_of, self.refit_on, digest, situation.notes, rows)
