"""Seasons as the models read them, and one timeline through several."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seedline.models.columns import Columns
from seedline.models.teams import Team


@dataclass(frozen=True)
class Meetings(Columns):
    day: np.ndarray
    week: np.ndarray  # from 0
    home: np.ndarray
    away: np.ndarray
    hosted: np.ndarray
    edge: np.ndarray  # the market's log-odds for the home side; NaN if unpriced
    scores: np.ndarray  # (game, 2), in regulation; NaN if unplayed
    is_postseason: np.ndarray
    total: np.ndarray  # the over/under line, or NaN

    @property
    def is_priced(self) -> np.ndarray:
        return ~np.isnan(self.edge)

    @property
    def is_played(self) -> np.ndarray:
        return ~np.isnan(self.scores[:, 0])


@dataclass(frozen=True)
class Chapter:
    year: int
    teams: tuple[Team, ...]
    weeks: int
    games: Meetings

    @cached_property
    def digest(self) -> str:
        arrays = b"".join(np.ascontiguousarray(column).tobytes() for column in vars(self.games).values())
        return hashlib.sha256(repr((self.year, self.teams, self.weeks)).encode() + arrays).hexdigest()

    def only(self, games: np.ndarray) -> "Chapter":
        return replace(self, games=self.games[games])


class Timeline(NamedTuple):
    """Teams sit in slots. The last season's have the first ones, and a promoted club takes over a relegated one's."""

    games: Meetings  # with slots for teams, and steps for weeks
    season: np.ndarray  # (game,): which chapter
    ground: np.ndarray  # (game,): the host's, numbered so that the last season's teams come first
    grounds: int
    years: np.ndarray  # (chapter,)
    first_steps: np.ndarray  # (chapter,)
    weeks_passed: np.ndarray  # (step,): since the step before; 0 as a season begins
    seasons_passed: np.ndarray  # (step,): 0 within a season, and over 1 across a gap
    is_new: np.ndarray  # (step, slot): its team was not in the season before

    @property
    def steps(self) -> int:
        return len(self.is_new)

    @property
    def slots(self) -> int:
        return self.is_new.shape[1]


def timeline_of(chapters: Sequence[Chapter], weeks_a_step: int = 1) -> Timeline:
    """`weeks_a_step` is for the earlier seasons; the last always steps by week."""
    seats, grounds = _seats(chapters), dict[tuple[str, str], int]()
    for chapter in chapters[::-1]:
        for team in chapter.teams:
            grounds.setdefault(_ground(team), len(grounds))
    strides = [weeks_a_step] * (len(chapters) - 1) + [1]
    lengths = [-(-chapter.weeks // stride) for chapter, stride in zip(chapters, strides, strict=True)]
    first_steps, years = np.cumsum([0, *lengths[:-1]]), np.array([chapter.year for chapter in chapters])
    weeks_passed, seasons_passed = np.repeat(strides, lengths), np.zeros(sum(lengths), int)
    weeks_passed[first_steps], seasons_passed[first_steps[1:]] = 0, np.diff(years)
    is_new = np.zeros((sum(lengths), max(map(len, seats))), bool)
    parts, hosts = [], []
    for index, (chapter, seated) in enumerate(zip(chapters, seats, strict=True)):
        games, slot = chapter.games, np.array([seated[team.team_id] for team in chapter.teams])
        step = first_steps[index] + games.week // strides[index]
        parts.append(replace(games, week=step, home=slot[games.home], away=slot[games.away]))
        hosts.append(np.array([grounds[_ground(team)] for team in chapter.teams])[games.home])
        if index:
            is_new[first_steps[index], [seated[team] for team in seated.keys() - seats[index - 1].keys()]] = True
    season = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    games = sum(parts[1:], parts[0])
    return Timeline(
        games, season, np.concatenate(hosts), len(grounds), years, first_steps, weeks_passed, seasons_passed, is_new
    )


def _ground(team: Team) -> tuple[str, str]:
    """A franchise keeps its strength when it moves, but not its home advantage."""
    return team.team_id, team.name.split()[0]


def _seats(chapters: Sequence[Chapter]) -> list[dict[str, int]]:
    size, later, seats = max(len(chapter.teams) for chapter in chapters), dict[str, int](), []
    for chapter in chapters[::-1]:
        staying = {team.team_id: later[team.team_id] for team in chapter.teams if team.team_id in later}
        free = iter(sorted(set(range(size)) - set(staying.values())))
        later = {
            team.team_id: staying[team.team_id] if team.team_id in staying else next(free) for team in chapter.teams
        }
        seats.append(later)
    return seats[::-1]
