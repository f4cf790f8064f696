"""The real table and bracket on a day, by the same engine that ranks simulated seasons."""

from typing import NamedTuple

import numpy as np

from seedline.models.engine import state
from seedline.models.engine.bracket import play_postseason
from seedline.models.engine.packing import pack, unpacked
from seedline.models.engine.seeding import note_facts, seed_league
from seedline.models.engine.state import Record
from seedline.models.errors import SeedlineError, some
from seedline.models.format import Format
from seedline.models.games import PLAYIN, PLAYOFF, REGULAR
from seedline.models.rules import Round
from seedline.models.schedule import Upcoming
from seedline.models.snapshot import LOSS, OVERTIME_LOSS, TIED, WIN, Snapshot
from seedline.models.tiebreaks import STEPS

_LABELS = {
    state.NOT_TIED: "",
    state.BY_LOTS: "drawing of lots",
    state.ON_THE_FIELD: "tiebreaker game",
    **{number: step.label for number, step in enumerate(STEPS.values())},
}


class Series(NamedTuple):
    """One whose teams are known."""

    number: int  # of its round
    round: Round
    favoured: int
    other: int
    won: int
    lost: int
    is_over: bool

    @property
    def stage(self) -> int:
        return PLAYIN if self.round.playin else PLAYOFF

    def certain_games(self) -> list[tuple[int, int, bool]]:
        """Home, away and neutral, for the games that will be played whatever happens."""
        needed, played = self.round.wins_needed, self.won + self.lost
        certain = needed - max(self.won + self.round.head_start, self.lost)
        return [
            (self.other, self.favoured, False) if venue == "A" else (self.favoured, self.other, venue == "N")
            for venue in self.round.hosts[played : played + certain]
        ]


class Bracket(NamedTuple):
    is_seeded: bool  # the regular season is over, and no lots or tiebreaker games are outstanding
    has_extremes: bool  # nor are lots needed for the best or the worst record
    facts: np.ndarray  # (fact, team), as things stand; a finish is how far the team has come
    is_open: np.ndarray  # (team,): may go further
    series: list[Series]  # those in progress


class Standings:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.format = Format(snapshot.rules, snapshot.teams)
        self._state = unpacked(pack(snapshot, self.format)[0])
        seed_league(self._state)
        self.awaits_decider = bool(self._state.awaits_decider)
        self.table = self._table(self._state)

    def series(self) -> list[Series]:
        """All that have been set, or that would be if the regular season ended today."""
        s, rounds = self._state, self.snapshot.rules.rounds
        if not s.series_count:
            play_postseason(s, np.zeros(0, state.FIXTURE))
        every = []
        for number, team, other, is_over in s.series[: s.series_count].tolist():
            won, lost = s.series_wins[s.rounds[number].stage, [team, other], [other, team]].tolist()
            every.append(Series(number, rounds[number], team, other, won, lost, is_over))
        return every

    def bracket(self) -> Bracket:
        """Replay the postseason so far. Games that the bracket has no room for are refused."""
        s, size, games = self._state, len(self.snapshot.teams), self.snapshot.games
        played = games[games.played & ~games.in_table & ~games.is_decider]
        by_lots = any(_LABELS[state.BY_LOTS] in tiebreak for tiebreak in self.table["tiebreak"])
        is_ready = bool(s.is_finished and not s.awaits_decider)
        # In 2021 the NHL's playoffs began while some games that could not matter were still to be played.
        every = self.series() if is_ready or (len(played) and not s.awaits_decider) else []
        series, fits = [each for each in every if not each.is_over], np.zeros(len(played), bool)
        for each in every:
            fits |= played.between(each.favoured, each.other) & (played.stage == each.stage)
        busy = {team for each in series for team in (each.favoured, each.other)}
        # A re-seeded round can start before the last one has ended.
        is_open = s.is_open[:size] > 0
        waiting = is_open & ~np.isin(np.arange(size), list(busy))
        stray = played[~fits & ~(waiting[played.home] & waiting[played.away])]
        if len(stray):
            rows = np.flatnonzero(np.isin(games.game_id, stray.game_id)).tolist()
            raise SeedlineError(
                f"These {self.snapshot.title} postseason games do not fit the bracket that the stored results give: "
                f"{some(map(self.snapshot.describe, rows), most=3)}. A result or a stage is wrong or missing; "
                "compare `seedline standings` with the league's table."
            )
        note_facts(s)
        has_extremes = state.BY_LOTS not in s.settled_by[:size]
        return Bracket(is_ready and not by_lots, has_extremes, s.facts[:, :size].astype(int), is_open, series)

    def reach(self, upcoming: Upcoming) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and the highest standing with which each team can finish."""
        s, size = self._state, len(self.snapshot.teams)
        left = np.bincount(np.concatenate([upcoming.home, upcoming.away]), minlength=size)
        points, best = (s.points - s.deduction)[:size], left * s.worth[WIN]
        available = np.maximum(s.most_points[:size] + best, 1) if s.by_percentage else 1
        return points / available, (points + best) / available

    def _table(self, s: Record) -> dict[str, list]:
        """Columns with a row a team, in the snapshot's order."""
        snapshot, size = self.snapshot, len(self.snapshot.teams)
        # A game 163 breaks no tie by its result in the table, but the league prints it in the record.
        games = snapshot.games[snapshot.games.played & (snapshot.games.stage == REGULAR)]
        sides = np.column_stack([games.home, games.away]).ravel()
        is_void = (games.results == TIED) & (not snapshot.rules.points.ties_count)

        def total(values: np.ndarray) -> list[int]:
            return np.bincount(sides, values.ravel(), size).astype(int).tolist()

        is_apart = (games.results == OVERTIME_LOSS) & (snapshot.rules.points.overtime_loss is not None)
        seeds = [self.format.seed_at(place) for place in s.place[:size]]
        points = (s.points - s.deduction)[:size].tolist()
        return {
            "team": [team.name for team in snapshot.teams],
            "conference": [team.conference for team in snapshot.teams],
            "division": [team.division for team in snapshot.teams],
            "played": total(~is_void),
            "wins": total(games.results < TIED),
            "losses": total((games.results >= LOSS) & ~is_apart),
            "ties": total((games.results == TIED) & ~is_void),
            "overtime_losses": total(is_apart),
            "scored": total(games.scored),
            "conceded": total(games.conceded),
            "deduction": snapshot.deductions.tolist(),
            "points": points if s.counts_points else [None] * size,
            "division_rank": (s.division_rank if s.divisions else s.place + 1)[:size].tolist(),
            "group_rank": (s.place[:size] + 1).tolist(),
            "seed": [seed.number for seed in seeds],
            "seed_label": [seed.label for seed in seeds],
            "tiebreak": [_explain(s, team) for team in range(size)],
        }


def _explain(s: Record, team: int) -> str:
    in_division, for_seed = _LABELS[s.division_settled_by[team]], _LABELS[s.settled_by[team]]
    if for_seed in (in_division, "", STEPS["division_order"].label):
        return in_division
    return f"{in_division} in the division; {for_seed} for the seed" if in_division else for_seed
