"""One date's forecast: what is left to play, a fit carried forward to the day, and the simulated seasons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seedline.models.engine.state import MOST_WATCHED
from seedline.models.fit import Fit
from seedline.models.games import REGULAR
from seedline.models.outlook import projected_drift
from seedline.models.schedule import Upcoming, check_recent, new_game_ids, no_dates, remaining
from seedline.models.snapshot import Snapshot
from seedline.models.standings import Standings


class Situation:
    """What is known without a model. Making one refuses a season whose data cannot be trusted, before any fit."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.upcoming, self.notes = remaining(snapshot)
        self.standings = Standings(snapshot)
        self.bracket = self.standings.bracket()
        if self.bracket.is_open.any() and not snapshot.league.games_from:
            check_recent(snapshot, "its postseason games are missing")
        if snapshot.is_hindsight:
            self.notes.append(
                f"{snapshot.title} was stopped early. Forecasts from before that was settled know its final "
                "length and format, and are marked is_hindsight."
            )

    @cached_property
    def games(self) -> Upcoming:
        """All that are certain to be played: the regular season's, and then the postseason's."""
        return self.upcoming + self._postseason_games()

    @property
    def coming_week(self) -> np.ndarray:
        """The rows of `games` in the next seven days, or after a break, in the first seven. A series' are near."""
        games = self.games
        is_dated = ~np.isnat(games.day) | (games.stage != REGULAR)
        first = max(games.days[is_dated].min(initial=10_000), 1)
        return np.flatnonzero(is_dated & (games.days < (8 if first < 8 else first + 7)))[:MOST_WATCHED]

    def _postseason_games(self) -> Upcoming:
        """The games that the series in progress are certain to play. A schedule would give away more."""
        games = [(series.stage, *game) for series in self.bracket.series for game in series.certain_games()]
        stage, home, away, neutral = np.array(games, int).reshape(-1, 4).T
        ids = np.empty(len(games), object)
        for each in set(stage.tolist()):
            pairs = list(zip(home[stage == each].tolist(), away[stage == each].tolist(), strict=True))
            ids[stage == each] = new_game_ids(self.snapshot, each, pairs)
        days, lines = no_dates(len(games)), np.full((len(games), 3), np.nan)
        posted = self.snapshot.series_lines
        for row in range(len(posted)):
            # By the teams, since either can be the nominal host on neutral ground.
            is_pair = np.isin(home, sides := (posted.home[row], posted.away[row])) & np.isin(away, sides)
            for game in np.flatnonzero(is_pair & (stage == posted.stage[row]) & np.isnat(days))[:1]:
                ids[game], days[game], lines[game] = posted.game_id[row], posted.day[row], posted.fair[row]
                home[game], away[game] = sides
        return Upcoming(ids, days, np.ones_like(home), np.zeros_like(home), home, away, neutral > 0, lines, stage)


@dataclass(frozen=True)
class Posterior:
    fit: Fit
    paths: dict[str, np.ndarray]  # each (draw, week, team), through the week of as_of

    def draws(self, weeks: slice = slice(-1, None)) -> dict[str, np.ndarray]:
        """The columns of the table `draws`: on as_of, or with some weeks pooled."""
        pooled = {name: path[:, weeks] for name, path in self.paths.items()}
        count, teams = pooled["strengths"].shape[1:]
        repeated = {name: values.repeat(count, axis=0) for name, values in self.fit.parameters.items()}
        return repeated | {name: path.reshape(-1, teams).astype(np.float32) for name, path in pooled.items()}


def carry_forward(fit: Fit, snapshot: Snapshot, random_seed: int) -> Posterior:
    """A fit that ends with its last game drifts on as the future does, not by a gamma_week that may exceed 1."""
    weeks = [fit.paths["strengths"]]
    if weeks[0].shape[1] > snapshot.week:
        return Posterior(fit, fit.paths)
    gamma, sigma = projected_drift(fit.parameters["gamma_week"], fit.parameters["sigma_week"], snapshot.league.drift)
    random = np.random.default_rng([random_seed, 1])
    for _ in range(weeks[0].shape[1], snapshot.week + 1):
        last = weeks[-1][:, -1:]
        step = gamma[:, None, None] * last + sigma[:, None, None] * random.standard_normal(last.shape)
        weeks.append(step - step.mean(axis=2, keepdims=True))
    return Posterior(fit, {"strengths": np.concatenate(weeks, axis=1, dtype=np.float32)})
