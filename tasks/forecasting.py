"""Forecasts a season on one date or many, and publishes them in one commit."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa

from seedline.models.errors import SeedlineError
from seedline.models.fit import Anchor
from seedline.models.forecast import Situation, carry_forward
from seedline.models.games import Season
from seedline.models.outlook import outlook_from
from seedline.models.simulation import simulate
from seedline.models.snapshot import known_on
from seedline.tasks.compute import cache_simulator, fit_model, input_digest
from seedline.tasks.outputs import fit_columns, simulation_columns
from seedline.tasks.runs import Run
from seedline.tasks.workspace import Workspace
from seedline.warehouse.schema import Table
from seedline.warehouse.store import Commit
from seedline.warehouse.tables import DRAWS, FITS, GAMES, ODDS, PUBLISHED, SIMULATION_TABLES, STANDINGS

SIMULATIONS = 100_000  # for a forecast that will be printed
DATES_WITH_DRAWS = 2
REFIT_AFTER = timedelta(days=7)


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
        self.is_default = run.flow == "refresh" or model == workspace.model(season.league)
        self.digests: dict[date, str] = {}
        self.failures: dict[date, SeedlineError] = {}
        self.refit_on = date.min
        self._anchor: Anchor | None = None
        self._rows: dict[Table, dict[date, pa.Table]] = defaultdict(dict)

    def resume(self, as_of: date) -> None:
        """Take up the draws of the last refit before this date, if they are stored."""
        reader, where = self.workspace.warehouse.reader(), self.where | {"model": self.model}
        fits = reader.read(FITS, **where, random_seed=self.random_seed).to_pylist()
        refit_on = max((fit["as_of"] for fit in fits if fit["refit_on"] == fit["as_of"] < as_of), default=None)
        draws = reader.read(DRAWS, **where, as_of=refit_on)
        if refit_on and draws.num_rows and not draws["sampled"].null_count:
            self.refit_on = refit_on
            self._anchor = Anchor(*(np.array(draws[name].to_pylist()) for name in Anchor._fields))

    def add(self, as_of: date, odds_cutoff: datetime | None = None) -> None:
        situation = Situation(snapshot := known_on(self.season, as_of, odds_cutoff))
        for note in situation.notes:
            self.workspace.note(note)
        anchor = self._anchor if timedelta(0) < as_of - self.refit_on < REFIT_AFTER else None
        fit, cpu_seconds = fit_model(self.workspace.settings, self.model, snapshot, self.random_seed, anchor)
        if fit.diagnostics.attempts:
            self.refit_on, self._anchor = as_of, fit.anchor
        posterior, digest = (
            carry_forward(fit, snapshot, self.random_seed),
            input_digest(self.workspace.settings, snapshot),
        )
        outlook = outlook_from(posterior.draws(), snapshot)
        about = fit.diagnostics._asdict() | {
            "refit_on": self.refit_on,
            "cpu_seconds": cpu_seconds,
            "games": fit.games,
            "data_through": fit.data_through.item(),
            "odds_cutoff": odds_cutoff or datetime.combine(as_of, time.max, ZoneInfo(snapshot.league.time_zone)),
            "is_hindsight": snapshot.is_hindsight,
            "random_seed": self.random_seed,
            "input_digest": digest,
        }
        columns = fit_columns(situation, posterior, outlook)
        columns |= {FITS: {name: [value] for name, value in about.items()}, STANDINGS: situation.standings.table}
        if self.simulations:
            cache_simulator(self.workspace.settings.cache)
            threads = self.workspace.settings.threads
            simulated = simulate(snapshot, situation.upcoming, outlook, self.simulations, self.random_seed, threads)
            columns |= simulation_columns(situation, simulated)
        for table, values in columns.items():
            self._rows[table][as_of] = table.rows(
                values, **self.where, model=self.model, as_of=as_of, run_id=self.run.run_id, is_default=self.is_default
            )
        self.digests[as_of] = digest
        kept = {*list(self.digests)[-DATES_WITH_DRAWS:], self.refit_on}
        self._rows[DRAWS] = {day: rows for day, rows in self._rows[DRAWS].items() if day in kept}

    def publish(self) -> None:
        with self.workspace.warehouse.commit() as commit:
            self.write(commit)
            self.run.record(commit, "\n".join(f"{day}: {error}" for day, error in self.failures.items()) or None)

    def write(self, commit: Commit, *, for_the_record: bool = False) -> None:
        """`for_the_record` also keeps the rows where no later run replaces them."""
        self.run.inputs["dates"] = dates = list(self.digests)
        if not dates:
            return
        if not self.simulations:
            self._drop_outdated_simulations(commit)
        for table, by_date in self._rows.items():
            rows, by_model = pa.concat_tables(by_date.values()), {} if table is STANDINGS else {"model": self.model}
            commit.replace(table, rows, **self.where, **by_model, as_of=dates)
            if for_the_record and (record := PUBLISHED.get(table)):
                commit.replace(record, rows.select(record.schema.names), **self.where, run_id=self.run.run_id)
        where = self.where | {"model": self.model}
        stored = sorted(set(commit.read(DRAWS, **where)["as_of"].to_pylist()))
        kept = {*stored[-DATES_WITH_DRAWS:], dates[-1], max(commit.read(FITS, **where)["refit_on"].to_pylist())}
        commit.replace(DRAWS, None, **where, as_of=[day for day in stored if day not in kept])

    def _drop_outdated_simulations(self, commit: Commit) -> None:
        """Earlier simulations stay beside a games-only forecast only if it is the very fit that they came from."""
        outdated = [
            row["as_of"]
            for row in commit.read(FITS, **self.where, model=self.model, as_of=list(self.digests)).to_pylist()
            if (row["input_digest"], row["random_seed"]) != (self.digests[row["as_of"]], self.random_seed)
        ]
        for table in SIMULATION_TABLES if outdated else ():
            commit.replace(table, None, **self.where, model=self.model, as_of=outdated)
