"""A season's games and prices as arrays, with teams as positions in the season's list."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from seedline.models.chapters import Chapter
from seedline.models.columns import Columns
from seedline.models.league import League
from seedline.models.rules import Rules
from seedline.models.rulings import Rulings
from seedline.models.teams import Names, Team

STAGES = ("regular", "playin", "playoff")
REGULAR, PLAYIN, PLAYOFF = range(3)
STATUSES = ("scheduled", "played", "postponed", "cancelled")
SCHEDULED, PLAYED, POSTPONED, CANCELLED = range(4)
NOT_STATED = -1
DAY, WEEK = np.timedelta64(1, "D"), np.timedelta64(7, "D")


def game_ids(meetings: Iterable[tuple[str, str, str]]) -> list[str]:
    """For games in order, each given as its stage and its home and away team_id.

    An id holds no date, so that it survives rescheduling: "regular:CGY@EDM:2" is Calgary's second visit.
    """
    counts, ids = Counter[tuple[str, str, str]](), []
    for stage, home, away in meetings:
        counts[stage, home, away] += 1
        ids.append(f"{stage}:{away}@{home}:{counts[stage, home, away]}")
    return ids


@dataclass(frozen=True)
class Games(Columns):
    """In the order of play."""

    game_id: np.ndarray
    day: np.ndarray  # datetime64[D], in the league's time zone
    stage: np.ndarray
    status: np.ndarray
    home: np.ndarray
    away: np.ndarray
    home_score: np.ndarray  # 0 unless played
    away_score: np.ndarray
    decided: np.ndarray  # or NOT_STATED
    neutral: np.ndarray

    @property
    def played(self) -> np.ndarray:
        return self.status == PLAYED

    @property
    def last_result(self) -> date | None:
        return self.day[self.played].max().item() if self.played.any() else None

    def between(self, one: int, other: int) -> np.ndarray:
        return ((self.home == one) & (self.away == other)) | ((self.home == other) & (self.away == one))

    def per_team(self, teams: int) -> np.ndarray:
        return np.bincount(np.concatenate([self.home, self.away]), minlength=teams)


@dataclass(frozen=True)
class Prices(Columns):
    """In the order seen."""

    game: np.ndarray  # a row of Games
    book: np.ndarray  # numbered from 0
    seen: np.ndarray  # datetime64, by the clock in the league's time zone
    fair: np.ndarray  # (price, 3): home, draw (NaN if two-way), away
    total: np.ndarray  # the over/under line, or NaN


@dataclass(frozen=True)
class Edition:
    """One year of a league."""

    league: League
    year: int
    teams: tuple[Team, ...]

    @property
    def rules(self) -> Rules:
        return self.league.rules(self.year)

    @property
    def title(self) -> str:
        return f"{self.league.name} {self.year}"


@dataclass(frozen=True)
class Season(Edition):
    """Everything stored about a season, whenever it was learnt."""

    games: Games
    prices: Prices
    previous_percentage: np.ndarray  # (team,), NaN if the season before is not stored
    history: tuple[Chapter, ...] = ()  # earlier seasons, oldest first

    @cached_property
    def names(self) -> Names:
        return self.league.names(self.year, self.teams)

    @cached_property
    def rulings(self) -> Rulings:
        """Whenever made. Those about a club that has no stored game yet wait for one; a misspelt name does not."""
        rulings = self.league.rulings.known(self.year, date.max)
        return rulings.without(
            lambda team: not self.names.lookup(team) and bool(self.league.names(self.year).lookup(team))
        )

    def find(self, spelling: str) -> int:
        team_id = self.names.find(spelling, self.title)
        return [team.team_id for team in self.teams].index(team_id)
