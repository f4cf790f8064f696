"""One league's refresh: whether it is in season, what to fetch, and which nights to publish."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Any

from seedline.models.errors import SeedlineError
from seedline.models.fit import MODELS
from seedline.models.games import Season
from seedline.models.league import League
from seedline.models.schedule import LONGEST_BREAK
from seedline.models.snapshot import Snapshot, known_on
from seedline.tasks.completion import is_over
from seedline.tasks.compute import input_digest
from seedline.tasks.console import track
from seedline.tasks.feeds.asking import RECHECK
from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.forecasting import SIMULATIONS, Forecasts
from seedline.tasks.ingesting import Ingester, Intake
from seedline.tasks.runs import Run
from seedline.tasks.seasons import load_season
from seedline.tasks.workspace import Workspace
from seedline.warehouse.schema import Table
from seedline.warehouse.store import Commit
from seedline.warehouse.tables import FITS, GAMES, PROJECTED_RECORDS, PUBLISHED, RUNS

LONGEST_UNPRICED = timedelta(days=7)  # football-data's prices can be five days behind the results


class Night:
    def __init__(self, workspace: Workspace, league: League, model: str | None, simulations: int | None) -> None:
        self.workspace, self.league, self.model = workspace, league, workspace.model(league, model)
        self.simulations = simulations or workspace.settings.simulations or SIMULATIONS
        self.now = workspace.now()
        self.as_of = league.day_of(self.now) - timedelta(days=1)
        self.year = league.season_of(self.as_of)
        self.run = Run("refresh", league.name, self.as_of)
        self.outcome, self.intake = "not published", Intake()
        self.faults: list[str] = []
        self.forecasts: Forecasts | None = None

    @property
    def status(self) -> str:
        return "failed" if self.faults else self.intake.status

    def is_in_season(self) -> bool:
        """From the stored games, or with none, from the calendar. If not, that is the night's outcome."""
        games, coverage = self._games(), COVERAGE.get(self.league.stored_as)
        if not games:
            is_on = coverage is not None and self.as_of <= coverage.span(self.year)[1]
        elif (last := self._last_day(games)) < self.as_of:
            is_on = self.as_of < last + RECHECK or (self._last_published() or last) < last
        else:
            # Once the season should be under way, a first game that is far off only shows a short schedule.
            is_on = self._is_near(games) or (coverage is not None and self.as_of >= coverage.span(self.year)[0])
        self.outcome = self.outcome if is_on else "out of season"
        return is_on

    def fetch(self, ingester: Ingester) -> None:
        self.intake = ingester.ingest(self.league, self.year, self.run, self.now)
        if self.intake.through is None:
            raise SeedlineError(" ".join(self.intake.faults))
        self.faults += self.intake.faults
        if self._is_near(self._games()):
            self.faults += ingester.history(self.league, self.year, self.model, self.run, self.now)
        for fault in self.intake.covered:
            self.workspace.note(f"{self.league.name} uses a fallback tonight. {fault}")

    def forecast(self) -> None:
        """Every night since the last that was published. Only tonight's knows of the lines seen this morning."""
        games, previous = self._games(), self._last_published()
        last = min(self._last_day(games), self.intake.through or date.max)
        season = load_season(self.workspace, self.league, self.year, self.model) if self._is_near(games) else None
        # Before the first game, only a model with earlier seasons to go on has anything to say.
        if season is None or not (season.history or any(game["date"] <= last for game in games)):
            self.outcome = "out of season"
            return
        cutoff = self.now if last == self.as_of else None
        self._check_prices(season, last)
        forecasts = Forecasts(self.workspace, season, self.run, self.model, self.simulations)
        if previous and (previous > last or self._is_published(forecasts, known_on(season, last, cutoff))):
            self.outcome = "unchanged"
            return
        missed = [previous + timedelta(days=days) for days in range(1, (last - previous).days)] if previous else []
        forecasts.resume([*missed, last][0])
        self.forecasts = forecasts
        for day in track(missed, f"{season.title}, missed nights"):
            try:
                forecasts.add(day)
            except SeedlineError as fault:
                self.workspace.note(f"The missed night of {day} is left out. {fault}")
        forecasts.add(last, cutoff)
        self.outcome = "published"

    def summary(self) -> dict[str, Any]:
        forecasts = self.forecasts
        return {
            "league": self.league.name,
            "season": self.year,
            "status": self.status,
            "outcome": self.outcome,
            "as_of": self._last_published(),
            "nights": len(forecasts.digests) if forecasts else 0,
            "refit": bool(forecasts and forecasts.refit_on in forecasts.digests),
            **{name: self.intake.change.get(name, 0) for name in ("added", "changed")},
            "run_id": self.run.run_id,
        }

    def record(self, commit: Commit) -> None:
        if self.forecasts:
            self.forecasts.write(commit, for_the_record=True)
        # It is this league's turn, so any other refresh or fetch that still counts as running is dead.
        for row in commit.read(RUNS, league=self.league.name, flow=["refresh", "fetch"], status="running").to_pylist():
            killed = row | {"status": "failed", "outcome": "not published", "error": "The run was killed."}
            commit.replace(RUNS, RUNS.from_dicts([killed]), run_id=row["run_id"])
        self.run.record(commit, " ".join(self.intake.covered + self.faults) or None, self.status, self.outcome)

    def _games(self) -> list[dict[str, Any]]:
        return self.workspace.warehouse.reader().read(GAMES, league=self.league.stored_as, season=self.year).to_pylist()

    def _is_near(self, games: list[dict[str, Any]]) -> bool:
        return any(game["date"] <= self.as_of + LONGEST_BREAK for game in games)

    def _last_day(self, games: list[dict[str, Any]]) -> date:
        """Yesterday, or the day on which the season ended."""
        if not is_over(games, self.workspace.league(self.league.stored_as).rules(self.year)):
            return self.as_of
        return min(self.as_of, max(game["date"] for game in games if game["status"] == "played"))

    def _published(self, table: Table, **where: Any) -> list[dict[str, Any]]:
        where |= {"league": self.league.name, "season": self.year, "model": self.model}
        return self.workspace.warehouse.reader().read(PUBLISHED[table], **where).to_pylist()

    def _last_published(self) -> date | None:
        return max((fit["as_of"] for fit in self._published(FITS)), default=None)

    def _is_published(self, forecasts: Forecasts, snapshot: Snapshot) -> bool:
        fits, records = (self._published(table, as_of=snapshot.as_of) for table in (FITS, PROJECTED_RECORDS))
        wanted = input_digest(self.workspace.settings, snapshot), forecasts.random_seed, self.simulations
        return bool(fits) and (fits[-1]["input_digest"], fits[-1]["random_seed"], records[-1]["simulations"]) == wanted

    def _check_prices(self, season: Season, day: date) -> None:
        """Results that keep coming would otherwise hide that strengths have stopped moving."""
        games = known_on(season, day).games
        played = games[games.played]
        if not (MODELS[self.model].reads_odds and played.is_priced.any()):
            return  # with none at all, the model says so
        unpriced = played.day[played.day > played.day[played.is_priced].max()].tolist()
        if not unpriced:
            return
        fault = f"The last {len(unpriced)} results of {season.title}, from {unpriced[0]}, have no prices."
        if unpriced[-1] - unpriced[0] < LONGEST_UNPRICED:
            self.workspace.note(fault)
        elif self.faults or self.intake.covered:
            raise SeedlineError(fault)
        else:
            self.faults.append(f"{fault} The forecast is published, without what the market has learnt since.")


@contextmanager
def night_of(workspace: Workspace, league: League, model: str | None, simulations: int | None) -> Iterator[Night]:
    """Holds the league's turn, and commits what the block made. A failure ends this league's night, and no other's."""
    with workspace.warehouse.turn(league.stored_as):
        night = Night(workspace, league, model, simulations)
        try:
            yield night
        except (SeedlineError, OSError) as error:
            night.faults.append(str(error))
        except Exception as error:
            night.faults.append(f"A fault in Seedline: {error!r}. Prefect's log has the traceback.")
        with workspace.warehouse.commit() as commit:
            night.record(commit)
