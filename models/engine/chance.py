"""Random numbers, drifting strengths and single games.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Each season's stream depends only on the random
seed and the season's number, so results are the same however seasons are shared among threads.
"""

import numpy as np

from seedline.models.engine import compiled, inlined
from seedline.models.engine.state import NORMAL_BITS, Record
from seedline.models.score_tables import RATE_CELLS, SCORE_QUANTILES
from seedline.models.scoring import EDGES, OVERTIME, REGULATION, SHOOTOUT, WIDEST_EDGE

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_CELLS = len(EDGES) - 1
_NORMALS_PER_DRAW = 4


@inlined
def mix(key: np.uint64, count: int) -> np.uint64:
    """The `count`-th number of the stream that starts at `key`."""
    bits = key + np.uint64(count) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def draw(s: Record) -> np.uint64:
    s.stream += _GOLDEN
    return mix(s.stream, 0)


@inlined
def uniform(bits: np.uint64) -> float:
    return (bits >> np.uint64(11)) * 2.0**-53


@compiled
def drift(s: Record, weeks: int) -> None:
    for _ in range(weeks if s.sigma_week > 0 or s.gamma_week != 1 else 0):
        _step(s, s.strength, s.sigma_week)
        if s.plays_scores:
            _step(s, s.pace, s.sigma_pace_week)


@inlined
def _step(s: Record, values: np.ndarray, sigma: float) -> None:
    gamma = s.gamma_week
    for first in range(0, s.teams, _NORMALS_PER_DRAW):
        bits = np.int64(draw(s))
        for lane in range(_NORMALS_PER_DRAW):
            normal = s.normals[(bits >> (16 * lane)) & ((1 << NORMAL_BITS) - 1)]
            values[first + lane] = gamma * values[first + lane] + sigma * normal


@inlined
def cell_of(edge: float) -> int:
    """The nearest of EDGES."""
    return int(min(max((edge + WIDEST_EDGE) * (_CELLS / (2 * WIDEST_EDGE)) + 0.5, 0.0), _CELLS))


@inlined
def _rate_cell(sport: Record, log_rate: float) -> int:
    return int(min(max((log_rate - sport.lowest_log_rate) * sport.cells_per_log_rate + 0.5, 0.0), RATE_CELLS - 1))


@compiled
def play_scores(s: Record, home: int, away: int, hosted: float) -> tuple[int, int, int]:
    """A score model's game: each side's score, and how it was decided."""
    sport, bits = s.sport, np.int64(draw(s))
    shared = (
        s.intercept + (s.pace[home] + s.pace[away]) / 2 + sport.pace_sd * s.normals[bits & ((1 << NORMAL_BITS) - 1)]
    )
    gap, advantage = (s.strength[home] - s.strength[away]) / 2, hosted * s.home_advantage[home]
    home_cell, away_cell = _rate_cell(sport, shared + gap + advantage), _rate_cell(sport, shared - gap)
    ours = int(sport.scores[home_cell, (bits >> 16) & (SCORE_QUANTILES - 1)])
    theirs = int(sport.scores[away_cell, (bits >> 32) & (SCORE_QUANTILES - 1)])
    if abs(ours - theirs) == 1 and sport.level_shift > 0:
        reverse = np.exp((theirs - ours) * (sport.natural[home_cell] - sport.natural[away_cell]))
        if uniform(draw(s)) < sport.level_shift * min(reverse, 1.0):
            ours = theirs = ours if bits & (1 << 48) else theirs
    if ours != theirs:
        return ours, theirs, REGULATION
    ending, chance = uniform(draw(s)), uniform(draw(s))
    if ending < sport.overtime:
        loser, margin = ours + sport.overtime_scores, sport.overtime_margin
        is_won = chance * (1 + np.exp(-2 * gap - advantage)) < 1
        return loser + margin * is_won, loser + margin * (not is_won), OVERTIME
    if ending < sport.overtime + sport.shootout:
        return ours + (chance < 0.5), theirs + (chance >= 0.5), SHOOTOUT
    return ours, theirs, REGULATION


@inlined
def wins_game(s: Record, team: int, other: int, venue: int) -> bool:
    """Play one game that must have a winner. `venue` is 1 at the team's home, -1 away and 0 if neutral."""
    s.games_simulated += 1
    home, away = (team, other) if venue >= 0 else (other, team)
    if s.plays_scores:
        scored, conceded, _ = play_scores(s, home, away, float(abs(venue)))
        return uniform(draw(s)) < 0.5 if scored == conceded else (scored > conceded) == (home == team)
    cell = cell_of(venue * s.home_advantage[home] + s.strength[team] - s.strength[other])
    # The sum of the two thresholds, against a draw of one more bit, gives each side half of the ties.
    return int(draw(s) >> np.uint64(31)) < int(s.thresholds[cell, 0]) + int(s.thresholds[cell, 1])
