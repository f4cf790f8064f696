"""Scores a league's stored forecasts, and writes the tables `evaluations` and `calibration`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seedline.models.errors import SeedlineError
from seedline.models.league import League
from seedline.models.scorecard import Resampler, calibration, coverage, estimate
from seedline.tasks.evaluation.cases import RESULTS, Cases
from seedline.tasks.evaluation.rivals import read_rivals
from seedline.tasks.runs import Run
from seedline.tasks.seasons import load_season
from seedline.tasks.workspace import Workspace
from seedline.warehouse.tables import CALIBRATION, EVALUATIONS, FITS, GAMES

Row = dict[str, Any]

MARKET, UNIFORM, FREQUENCIES = "closing market", "uniform", "frequencies"


def evaluate(workspace: Workspace, league: League, years: list[int], model: str, against: Sequence[Path]) -> list[Row]:
    reader = workspace.warehouse.reader()
    stored = [year for year in years if reader.read(FITS, league=league.name, season=year, model=model).num_rows]
    span = str(years[0]) if len(years) == 1 else f"{years[0]}-{years[-1]}"
    span = span if len(years) == years[-1] - years[0] + 1 else ",".join(map(str, years))
    advice = f"Make some with `seedline backfill {league.name} --seasons {span} --model {model}`."
    if not stored:
        raise SeedlineError(f"No forecasts of {league.name} by {model} are stored for {span}. {advice}")
    if missing := sorted(set(years) - set(stored)):
        workspace.note(f"No forecasts by {model} are stored for {', '.join(map(str, missing))}.")
    seasons = {year: load_season(workspace, league, year) for year in stored}
    cases, card = [Cases(reader, season, model) for season in seasons.values()], _Card(workspace, league, model)
    rivals = [read_rivals(path, seasons) for path in against]
    card.games(pd.concat([each.games() for each in cases]), [rows for rows in rivals if "home" in rows])
    card.events(pd.concat([each.events() for each in cases]), [rows for rows in rivals if "event" in rows])
    card.totals(pd.concat([each.totals() for each in cases]))
    if not card.scores:
        raise SeedlineError(f"Nothing that {model} forecast for {league.name} {span} has a result yet. {advice}")

    run = Run("evaluate", league.name, model=model, seasons=stored, against=against)
    where = {"league": league.name, "seasons": span, "model": model}
    rows = EVALUATIONS.from_dicts(card.scores, **where, run_id=run.run_id)
    with workspace.warehouse.commit() as commit:
        commit.replace(EVALUATIONS, rows, **where)
        commit.replace(CALIBRATION, CALIBRATION.from_dicts(card.bins, **where, run_id=run.run_id), **where)
        run.record(commit)
    return rows.to_pylist()


class _Card:
    def __init__(self, workspace: Workspace, league: League, model: str) -> None:
        self.workspace, self.league, self.model = workspace, league, model
        self.scores: list[Row] = []
        self.bins: list[Row] = []

    def games(self, games: pd.DataFrame, files: list[pd.DataFrame]) -> None:
        """Where a draw is no market of its own, tied games are left out."""
        kept = [0, 1, 2] if self.league.scoring.three_way else [0, 2]
        if (games := games[games.outcome.isin(kept)].reset_index(drop=True)).empty:
            return

        def chances(columns: pd.DataFrame | np.ndarray) -> np.ndarray:
            values = np.asarray(columns, float)[:, kept]
            return values / values.sum(axis=1, keepdims=True)

        rivals = {
            MARKET: chances(games[[f"market_{name}" for name in RESULTS]]),
            UNIFORM: chances(np.ones((len(games), 3))),
            FREQUENCIES: chances(self._results_before(games.date.to_numpy()) + 1),
        }
        key, theirs = ["date", "home", "away", "game_number"], [f"their_{name}" for name in RESULTS]
        for name, rows in self._forecasters(files, key):
            turned = rows.rename(columns={"home": "away", "away": "home", theirs[0]: theirs[2], theirs[2]: theirs[0]})
            rivals[name] = chances(games[key].merge(pd.concat([rows, turned]).drop_duplicates(key), "left")[theirs])
        groups, outcomes = _team_seasons(games, "home"), np.searchsorted(kept, games.outcome)
        self._compare("games", chances(games[RESULTS]), rivals, outcomes, groups)
        self._add("games", groups, {"days_ahead": games.days_ahead, "share_with_line": games.has_line})
        if (ahead := games.days_ahead.mean()) > 2 and files:
            self.workspace.note(f"Games were forecast {ahead:.1f} days ahead on average. `--every day` makes that 1.")

    def events(self, events: pd.DataFrame, files: list[pd.DataFrame]) -> None:
        key = ["as_of", "team", "event"]
        forecasters = self._forecasters(files, key)
        for subject, rows in events.groupby(events.event.str.replace(r"^seed_\d+$", "seed", regex=True).to_numpy()):
            rivals = {UNIFORM: rows.groupby(["as_of", "event"]).probability.transform("mean")}
            for name, theirs in forecasters:
                if (both := rows.merge(theirs[[*key, "theirs", "stated"]], "left")).theirs.isna().all():
                    continue
                if disputed := (both.stated.notna() & (both.stated != both.happened)).sum():
                    self.workspace.note(
                        f"{name} is left out of {subject}: it has another outcome in {disputed} rows, so it counts "
                        "something else, such as a relegation play-off."
                    )
                else:
                    rivals[name] = both.theirs
            ours, *others = (np.column_stack([each, 1 - each]) for each in (rows.probability, *rivals.values()))
            outcomes = 1 - rows.happened.to_numpy(int)
            self._compare(subject, ours, dict(zip(rivals, others, strict=True)), outcomes, _team_seasons(rows, "team"))
        for name in {name for name, _ in forecasters} - {row["rival"] for row in self.scores}:
            self.workspace.note(f"No season forecast by {name} could be set beside one of the same date and event.")

    def totals(self, totals: pd.DataFrame) -> None:
        if not totals.empty:
            covered = coverage(totals.below.to_numpy(), totals["at"].to_numpy())
            self._add("final_total", _team_seasons(totals, "team"), covered)

    def _forecasters(self, files: list[pd.DataFrame], key: list[str]) -> list[tuple[str, pd.DataFrame]]:
        found = list(pd.concat(files).drop_duplicates().groupby("forecaster")) if files else []
        for name, rows in found:
            if name in (MARKET, UNIFORM, FREQUENCIES, self.model):
                raise SeedlineError(f"A forecaster cannot be called {name!r}, which is in use. Rename it.")
            if not (twice := rows[rows.duplicated(key)]).empty:
                case = " ".join(str(value).removesuffix(" 00:00:00") for value in twice[key].iloc[0])
                raise SeedlineError(f"{name} has two different forecasts for {case}. Keep one.")
        return found

    def _results_before(self, days: np.ndarray) -> np.ndarray:
        """The stored home wins, draws and away wins before each day."""
        reader, name = self.workspace.warehouse.reader(), self.league.stored_as
        stored = (reader.read(GAMES, league=name, season=year, status="played") for year in reader.seasons(GAMES, name))
        games = pd.concat([rows.to_pandas(date_as_object=False) for rows in stored]).sort_values("date")
        results = np.eye(3)[1 - np.sign(games.home_score - games.away_score).astype(int)]
        return np.vstack([np.zeros(3), results.cumsum(axis=0)])[games.date.to_numpy().searchsorted(days)]

    def _add(self, subject: str, groups: np.ndarray, values: dict[str, Any]) -> None:
        resampler = Resampler(groups)
        for metric, each in values.items():
            about = {"subject": subject, "rival": None, "metric": metric, "cases": len(groups)}
            self.scores.append(about | estimate(resampler.means(np.asarray(each, float)))._asdict())

    def _compare(
        self, subject: str, ours: np.ndarray, rivals: dict[str, np.ndarray], outcomes: np.ndarray, groups: np.ndarray
    ) -> None:
        for rival, theirs in ((None, ours), *rivals.items()):
            if not (shared := ~np.isnan(theirs).any(axis=1)).any():
                continue
            resampler, about = Resampler(groups[shared]), {"subject": subject, "rival": rival, "cases": shared.sum()}
            mine, others = (resampler.summary(each[shared], outcomes[shared]) for each in (ours, theirs))
            for metric, means in mine.items():
                names, gap = ("difference", "difference_low", "difference_high"), estimate(means - others[metric])
                beside = {"rival_value": others[metric][0], **dict(zip(names, gap, strict=True))} if rival else {}
                self.scores.append(about | {"metric": metric} | estimate(means)._asdict() | beside)
            if rival not in (UNIFORM, FREQUENCIES):
                sides = theirs.shape[1] if subject == "games" else 1
                happened = (outcomes[shared, None] == np.arange(sides)).ravel()
                for number, cases, mean, (frequency, low, high) in calibration(
                    theirs[shared, :sides].ravel(), happened, groups[shared].repeat(sides)
                ):
                    values = {"cases": cases, "probability": mean, "frequency": frequency, "low": low, "high": high}
                    self.bins.append({"subject": subject, "forecaster": rival or self.model, "bin": number} | values)


def _team_seasons(rows: pd.DataFrame, team: str) -> np.ndarray:
    return rows.groupby(["season", team]).ngroup().to_numpy()
