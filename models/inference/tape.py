"""Seasons as `blend`'s filter reads them, and a filter that keeps its place from one date to the next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seedline.models.chapters import Chapter, timeline_of
from seedline.models.circumstances import EFFECTS, effects_of, starter_shares
from seedline.models.inference import daily
from seedline.models.league import League
from seedline.models.scoring import outcomes

EFFECT_DOUBT = 0.1  # in log-odds, of each of EFFECTS
HOME_MOVE = 0.3  # of the league's home advantage in a season, in usual sigma_games


class Tape(NamedTuple):
    league: League
    days: np.ndarray  # every day of each season, and no others
    games: np.ndarray  # those played, and then the lines on games to come
    teams: int  # of the last season
    slots: int
    grounds: int

    @property
    def played(self) -> int:
        return int(self.days["end_game"][-1])

    @property
    def sport(self) -> np.ndarray:
        scoring, usual = self.league.scoring, self.league.drift
        slope = outcomes(scoring).expected(np.array(0.5), away_sign=-1) / 0.5
        values = scoring.margin_sd, slope, usual.newcomer, HOME_MOVE * usual.sigma_game, usual.starter_share
        return np.array([values], daily.SPORT)

    def continues(self, earlier: "Tape") -> bool:
        """Whether it only adds days to that one."""
        return (
            self[3:] == earlier[3:]
            and self.days[: len(earlier.days)].tobytes() == earlier.days.tobytes()
            and self.games[: earlier.played].tobytes() == earlier.games[: earlier.played].tobytes()
        )


def tape_of(league: League, chapters: Sequence[Chapter], first_day: np.datetime64, as_of: np.datetime64) -> Tape:
    """The last chapter's season starts on `first_day`. The days before that all count as its first."""
    line = timeline_of(chapters)
    order = np.lexsort((line.games.day, ~line.games.is_played, line.season))
    met, season = line.games[order], line.season[order]
    games = np.zeros(len(met), daily.GAME)
    games["sides"], games["ground"] = np.column_stack([met.home, met.away]), len(EFFECTS) + line.ground[order]
    games["line"], games["margin"] = met.edge, met.scores[:, 0] - met.scores[:, 1]
    games["total"] = met.total - 2 * league.scoring.mean
    games["effects"] = effects_of(met.day, met.home, met.away, met.hosted, met.is_postseason)
    games["shares"] = starter_shares(met.day, met.home, met.away)

    firsts = np.array([*(chapter.games.day.min() for chapter in chapters[:-1]), first_day])
    lasts = np.array([*(chapter.games.day.max() for chapter in chapters[:-1]), max(as_of, first_day)])
    starts = np.cumsum([0, *((lasts - firsts).astype(int) + 1)])
    clock = (starts[season] + (met.day - firsts[season]).astype(int))[met.is_played].clip(max=starts[-1] - 1)
    days, every = np.zeros(starts[-1], daily.DAY), np.arange(starts[-1])
    days["first_game"], days["end_game"] = clock.searchsorted(every), clock.searchsorted(every, "right")
    days["seasons_passed"][starts[1:-1]] = np.diff(line.years)
    days["is_new"][starts[:-1], : line.slots] = line.is_new[line.first_steps]
    days["week"] = np.maximum((every - starts[-2]) // 7, -1)
    return Tape(league, days, games, len(chapters[-1].teams), line.slots, line.grounds)


class Beliefs(NamedTuple):
    """A lane for each point."""

    teams: np.ndarray
    effects: np.ndarray
    deviance: np.ndarray  # (lane, 2)


class Filter:
    def __init__(self, points: np.ndarray, tape: Tape) -> None:
        """`points` is (lane, parameter)."""
        self.points, lanes, usual = np.ascontiguousarray(points).view(daily.POINT)[:, 0], len(points), tape.league.drift
        teams = np.zeros((lanes, tape.slots), daily.TEAM)
        teams["lasting_variance"], teams["form_variance"] = (
            usual.sigma_start**2,
            self.points["sigma_form"][:, None] ** 2,
        )
        effects = np.zeros((lanes, len(EFFECTS) + tape.grounds), daily.EFFECT)
        effects["mean"][:, 0], effects["variance"] = usual.home_advantage, self.points["sigma_home"][:, None] ** 2
        effects["variance"][:, : len(EFFECTS)] = EFFECT_DOUBT**2
        self.beliefs = Beliefs(teams, effects, np.zeros((lanes, 2)))
        self.weeks = np.zeros((lanes, 0, len(daily.BELIEFS), tape.teams), np.float32)
        self.tape, self.days_read, self.expected = tape, 0, np.zeros(0)

    def read(self, tape: Tape) -> Beliefs:
        """Goes on to the end of a tape that continues the last. Its lines count as today's, and are not kept."""
        if self.weeks.shape[1] <= (week := tape.days["week"][-1]):
            self.weeks = np.pad(self.weeks, [(0, 0), (0, week + 4 - self.weeks.shape[1]), (0, 0), (0, 0)])
        self.expected = np.full(len(tape.games), np.nan)

        def advance(days: np.ndarray, passes_time: bool, beliefs: Beliefs) -> None:
            daily.advance(self.points, tape.sport, days, tape.games, passes_time, *beliefs, self.weeks, self.expected)

        advance(tape.days[self.days_read :], True, self.beliefs)
        self.tape, self.days_read = tape, len(tape.days)
        today = np.array([(tape.played, len(tape.games), 0, False, week)], daily.DAY)
        advance(
            today,
            False,
            informed := Beliefs(*(array.view(np.uint8).copy().view(array.dtype) for array in self.beliefs)),
        )
        return informed
