"""Collects a season's forecasts, and publishes them."""

from datetime import date, datetime

import numpy as np
import pyarrow as pa

from seedline.models.fit import Anchor
from seedline.models.games import Season
from seedline.tasks.forecaster import DATES_WITH_DRAWS, Forecast, Forecaster, Order, with_few_draws
from seedline.tasks.runs import Run
from seedline.tasks.workspace import Workspace
from seedline.warehouse.store import Commit
from seedline.warehouse.tables import DRAWS, FIT_TABLES, FITS, GAMES, ODDS, PUBLISHED, SIMULATION_TABLES, STANDINGS

SIMULATIONS = 100_000  # for a forecast that will be printed


class Forecasts:
    """One run over one season, date after date. With no `simulations`, it stops at strengths and game odds."""

    def __init__(
        self,
        workspace: Workspace,
        season: Season,
        run: Run,
        model: str,
        simulations: int | None,
        random_seed: int | None = None,
    ) -> None:
        self.workspace, self.season, self.run = workspace, season, run
        self.model, self.simulations = model, simulations
        self.random_seed = run.random_seed = workspace.settings.random_seed if random_seed is None else random_seed
        self.where = {"league": season.league.name, "season": season.year}
        files = workspace.warehouse.reader().manifest.files
        partitions = [
            f"{season.league.stored_as}-{year}" for year in (*(past.year for past in season.history), season.year)
        ]
        run.inputs |= self.where | {
            "model": self.model,
            "simulations": simulations,
            **workspace.settings.model_dump(include={"margin_method", "priors", "device"}),
            "files": [files.get(table.name, {}).get(each) for each in partitions for table in (GAMES, ODDS)],
        }
        is_default = run.flow == "refresh" or model == workspace.model(season.league)
        self.order = Order(season, model, simulations, self.random_seed, run.run_id, is_default)
        self._forecaster = Forecaster(workspace.settings, self.order)
        self.digests: dict[date, str] = {}
        self.failures: dict[date, str] = {}
        self.refit_on = date.min
        self._unwritten: list[Forecast] = []

    def resume(self, as_of: date) -> None:
        """Take up the draws of the last refit before this date, if they are stored."""
        reader, where = self.workspace.warehouse.reader(), self.where | {"model": self.model}
        fits = reader.read(FITS, **where, random_seed=self.random_seed).to_pylist()
        refit_on = max((fit["as_of"] for fit in fits if fit["refit_on"] == fit["as_of"] < as_of), default=None)
        draws = reader.read(DRAWS, **where, as_of=refit_on)
        if refit_on and draws.num_rows and not draws["sampled"].null_count:
            self._forecaster.refit_on = refit_on
            self._forecaster.anchor = Anchor(
                *(np.array(draws[name].to_pylist()) for name in ("sampled", "log_posterior"))
            )

    def add(self, as_of: date, odds_cutoff: datetime | None = None) -> None:
        self.take(self._forecaster.forecast(as_of, odds_cutoff))

    def take(self, made: Forecast) -> None:
        for note in made.notes:
            self.workspace.note(note)
        self.digests[made.as_of], self.refit_on = made.digest, made.refit_on
        self._unwritten = with_few_draws([*self._unwritten, made])

    def publish(self, *, is_last: bool = True) -> None:
        with self.workspace.warehouse.commit() as commit:
            self.write(commit)
            faults = "\n".join(f"{day}: {error}" for day, error in self.failures.items()) or None
            self.run.record(commit, faults, None if is_last else "running")

    def write(self, commit: Commit, *, for_the_record: bool = False) -> None:
        """`for_the_record` also keeps the rows where no later run replaces them."""
        self.run.inputs["dates"], made, self._unwritten = list(self.digests), self._unwritten, []
        if not (dates := [forecast.as_of for forecast in made]):
            return
        where = self.where | {"model": self.model}
        # A games-only forecast also removes the date's simulations, which came from another fit.
        for table in (STANDINGS, *FIT_TABLES, *SIMULATION_TABLES):
            parts = [forecast.rows[table.name] for forecast in made if table.name in forecast.rows]
            rows = pa.concat_tables(parts) if parts else None
            commit.replace(table, rows, **(self.where if table is STANDINGS else where), as_of=dates)
            if for_the_record and rows is not None and (record := PUBLISHED.get(table)):
                commit.replace(record, rows.select(record.schema.names), **self.where, run_id=self.run.run_id)
        stored = sorted(commit.read(DRAWS, **where)["as_of"].unique().to_pylist())
        kept = {*stored[-DATES_WITH_DRAWS:], dates[-1], max(commit.read(FITS, **where)["refit_on"].to_pylist())}
        commit.replace(DRAWS, None, **where, as_of=[day for day in stored if day not in kept])
