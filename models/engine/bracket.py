"""The play-in and playoffs. Games already played stand; the rest are simulated, or left UNKNOWN."""

import numpy as np

from seedline.models.engine import compiled, inlined
from seedline.models.engine.chance import branch, draw, drift, uniform, wins_series_game
from seedline.models.engine.measures import wins
from seedline.models.engine.ranking import rank, sort_by
from seedline.models.engine.state import (
    BEST_FIRST,
    BY_SEED,
    BY_TOSS,
    LEAGUE_TIEBREAK,
    NO_POSTSEASON,
    OUT_IN_PLAYIN,
    SEED_TIEBREAK,
    TEAMS,
    UNKNOWN,
    Record,
)
from seedline.models.games import PLAYIN


@compiled
def play_postseason(s: Record, fixtures: np.ndarray) -> None:
    """Sets each team's `finish`."""
    for team in range(s.teams):
        s.finish[team], s.played_in[team], s.lost_playin[team] = NO_POSTSEASON, False, False
    is_merged = False
    for number in range(s.round_count):
        round_, games_before = s.rounds[number], s.games_simulated
        if round_.league_wide:
            for position in range(0 if is_merged else round_.field_size):
                s.league_lineup[position] = s.lineups[position % s.groups, position // s.groups]
            is_merged = True
            _play_round(s, fixtures, number, s.league_lineup)
        else:
            for group in range(s.groups):
                _play_round(s, fixtures, number, s.lineups[group])
        if s.games_simulated > games_before and number < s.round_count - 1:
            branch(s, number, TEAMS, 0)
            drift(s, round_.weeks)
    champion = s.league_lineup[0] if is_merged else s.lineups[0, 0]
    if s.round_count and champion != UNKNOWN:
        s.finish[champion] += 1


@compiled
def _play_round(s: Record, fixtures: np.ndarray, number: int, lineup: np.ndarray) -> None:
    round_, is_known = s.rounds[number], True
    size = round_.field_size
    for position in range(size):
        team = lineup[position]
        if team == UNKNOWN:
            is_known = False
        elif round_.stage != PLAYIN:
            s.finish[team] = round_.finish
    if not is_known and (round_.reseed or round_.round_robin or round_.avoid_division):
        _leave_open(s, lineup, 0, size)
        return
    if round_.reseed:
        _order(s, lineup, size, round_.reseed, round_.league_wide)
    if round_.round_robin:
        _play_round_robin(s, fixtures, number, lineup)
        return
    if round_.avoid_division:
        top, drawn, spare = round_.pairs[0, 0], round_.pairs[0, 1], round_.pairs[1, 1]
        if s.division[lineup[top]] == s.division[lineup[drawn]]:
            lineup[drawn], lineup[spare] = lineup[spare], lineup[drawn]
    for pair in range(round_.pair_count):
        better, worse = round_.pairs[pair, 0], round_.pairs[pair, 1]
        team, other, winner = lineup[better], lineup[worse], UNKNOWN
        if team != UNKNOWN and other != UNKNOWN:
            if _games_behind(s, team, other) > round_.within_games:
                continue
            winner = _play_series(s, fixtures, number, team, other)
        if winner == UNKNOWN:
            _leave_open(s, lineup, better, better + 1)
            _leave_open(s, lineup, worse, worse + 1)
            continue
        lineup[better], lineup[worse] = winner, team + other - winner
        s.lost_playin[lineup[worse]] |= round_.stage == PLAYIN


@compiled
def _leave_open(s: Record, lineup: np.ndarray, start: int, end: int) -> None:
    for position in range(start, end):
        if lineup[position] != UNKNOWN:
            s.is_open[lineup[position]] = True
        lineup[position] = UNKNOWN


@inlined
def _games_behind(s: Record, leader: int, other: int) -> float:
    return wins(s, leader) - wins(s, other) + (s.side_count[other] - s.side_count[leader]) / 2


@compiled
def _order(s: Record, lineup: np.ndarray, size: int, by: int, league_wide: bool) -> None:
    """Seeds from different groups, or a divisional bracket, can be equal; then the record decides."""
    for position in range(size):
        s.weight[lineup[position]] = -s.seed[lineup[position]] if by == BY_SEED else 0
    sort_by(s.weight, lineup, 0, size, BEST_FIRST)
    start = 0
    for end in range(1, size + 1):
        if end == size or s.weight[lineup[end]] != s.weight[lineup[start]]:
            if end - start > 1:
                rank(s, lineup, start, end, LEAGUE_TIEBREAK if league_wide else SEED_TIEBREAK, BEST_FIRST)
            start = end


@compiled
def _favoured(s: Record, round_: Record, team: int, other: int) -> int:
    """Who has home advantage."""
    if round_.head_start:
        return team
    if round_.advantage == BY_TOSS:
        return team if not s.is_simulated or uniform(draw(s)) < 0.5 else other
    if s.conference[team] != s.conference[other] and round_.host_conference != UNKNOWN:
        return team if s.conference[team] == round_.host_conference else other
    s.order[0], s.order[1] = team, other
    _order(s, s.order, 2, round_.advantage, round_.league_wide)
    return s.order[0]


@compiled
def _play_series(s: Record, fixtures: np.ndarray, number: int, one: int, two: int) -> int:
    round_ = s.rounds[number]
    if s.is_simulated:
        branch(s, number, one, two)
    team = _favoured(s, round_, one, two)
    other = one + two - team
    won, lost = (
        np.int64(s.series_wins[round_.stage, team, other]),
        np.int64(s.series_wins[round_.stage, other, team]),
    )
    to_win = round_.wins_needed - round_.head_start
    while s.is_simulated and won < to_win and lost < round_.wins_needed:
        listed = s.series_games[round_.stage, team, other, won + lost] if s.has_series_games else 0
        is_won = wins_series_game(s, team, other, round_.hosts[won + lost], fixtures, listed - 1)
        won, lost = won + is_won, lost + 1 - is_won
    winner = team if won >= to_win else other if lost >= round_.wins_needed else UNKNOWN
    if round_.stage == PLAYIN and not round_.round_robin:
        s.played_in[team] = s.played_in[other] = True
        s.finish[team] = s.finish[other] = OUT_IN_PLAYIN
    if not s.is_simulated:
        series = s.series[s.series_count]
        series.number, series.favoured, series.other, series.is_over = number, team, other, winner != UNKNOWN
        s.series_count += 1
    return winner


@compiled
def _play_round_robin(s: Record, fixtures: np.ndarray, number: int, lineup: np.ndarray) -> None:
    """Wins order the teams, level ones keep their order, and they take the seeds of their new places."""
    round_, is_known = s.rounds[number], True
    for position in range(round_.field_size):
        s.scored[lineup[position]] = 0
    for pair in range(round_.pair_count):
        winner = _play_series(s, fixtures, number, lineup[round_.pairs[pair, 0]], lineup[round_.pairs[pair, 1]])
        if winner == UNKNOWN:
            is_known = False
        else:
            s.scored[winner] += 1
    if not is_known:
        _leave_open(s, lineup, 0, round_.field_size)
        return
    for position in range(round_.field_size):
        s.weight[lineup[position]] = s.scored[lineup[position]]
    sort_by(s.weight, lineup, 0, round_.field_size, BEST_FIRST)
    for position in range(round_.field_size):
        s.seed[lineup[position]] = s.seed_at[position]
