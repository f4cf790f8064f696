"""Random numbers, drifting strengths and single games.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Each season's stream depends only on the random
seed and the season's number, so results are the same however seasons are shared among threads.
"""

import numpy as np

from seedline.models.engine import compiled, inlined
from seedline.models.engine.state import NORMAL_BITS, TEAMS, Record
from seedline.models.score_tables import RATE_CELLS, SCORE_QUANTILES
from seedline.models.scoring import AWAY_WIN, EDGES, HOME_WIN, OVERTIME, REGULATION, SHOOTOUT, WIDEST_EDGE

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
def branch(s: Record, round_: int, one: int, other: int) -> None:
    """Starts a stream for one series, so that its luck is the same however the rest of the season went."""
    s.stream = mix(s.key, (round_ * (TEAMS + 1) + one) * TEAMS + other + 2)


@inlined
def uniform(bits: np.uint64) -> float:
    return (bits >> np.uint64(11)) * 2.0**-53


@compiled
def drift(s: Record, weeks: int) -> None:
    for _ in range(weeks if s.sigma_week > 0 or s.gamma_week != 1 else 0):
        _step(s, s.strength, s.gamma_week, s.sigma_week)
        if s.plays_scores:
            _step(s, s.pace, s.gamma_week, s.sigma_pace_week)
        if s.form_step > 0:
            for team in range(s.teams):
                s.strength[team] -= s.form[team]
            _step(s, s.form, s.form_kept, s.form_step)
            for team in range(s.teams):
                s.strength[team] += s.form[team]


@inlined
def _step(s: Record, values: np.ndarray, gamma: float, sigma: float) -> None:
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


@inlined
def _rate_cells(s: Record, home: int, away: int, hosted: float, pace: float) -> tuple[int, int]:
    shared, gap = s.intercept + (s.pace[home] + s.pace[away]) / 2 + pace, (s.strength[home] - s.strength[away]) / 2
    return _rate_cell(s.sport, shared + gap + hosted * s.home_advantage[home]), _rate_cell(s.sport, shared - gap)


@compiled
def play_scores(s: Record, home: int, away: int, hosted: float) -> tuple[int, int, int]:
    """A score model's game: each side's score, and how it was decided."""
    sport, key = s.sport, draw(s)  # one draw however the game goes, so that later games keep their luck
    bits = np.int64(key)
    pace = sport.pace_sd * s.normals[bits & ((1 << NORMAL_BITS) - 1)]
    home_cell, away_cell = _rate_cells(s, home, away, hosted, pace)
    ours = int(sport.scores[home_cell, (bits >> 16) & (SCORE_QUANTILES - 1)])
    theirs = int(sport.scores[away_cell, (bits >> 32) & (SCORE_QUANTILES - 1)])
    if abs(ours - theirs) == 1 and sport.level_shift > 0:
        reverse = np.exp((theirs - ours) * (sport.natural[home_cell] - sport.natural[away_cell]))
        if uniform(mix(key, 1)) < sport.level_shift * min(reverse, 1.0):
            ours = theirs = ours if bits & (1 << 48) else theirs
    if ours != theirs:
        return ours, theirs, REGULATION
    ending, chance = uniform(mix(key, 2)), uniform(mix(key, 3))
    if ending < sport.overtime:
        loser, margin = ours + sport.overtime_scores, sport.overtime_margin
        is_won = chance * (1 + np.exp((away_cell - home_cell) / sport.cells_per_log_rate)) < 1
        return loser + margin * is_won, loser + margin * (not is_won), OVERTIME
    if ending < sport.overtime + sport.shootout:
        return ours + (chance < 0.5), theirs + (chance >= 0.5), SHOOTOUT
    return ours, theirs, REGULATION


@inlined
def thresholds(s: Record, home: int, away: int, hosted: float, tilt: float) -> tuple[int, np.uint32, np.uint32]:
    """The nearest of EDGES, and the 32-bit draws below which the home side wins, and does not lose."""
    if s.plays_scores:
        home_cell, away_cell = _rate_cells(s, home, away, hosted, 0.0)
        home_below, away_from = s.sport.thresholds[home_cell, away_cell, 0], s.sport.thresholds[home_cell, away_cell, 1]
        chance = (np.float64(home_below) + away_from + 1) / 2**33
        return cell_of(np.log(chance / (1 - chance))), home_below, away_from
    cell = cell_of(hosted * s.home_advantage[home] + s.strength[home] - s.strength[away] + tilt)
    return cell, s.thresholds[cell, 0], s.thresholds[cell, 1]


@compiled
def win_chance(s: Record, team: int, other: int, venue: int, home_bonus: float) -> float:
    """In a game that must have a winner. `venue` is 1 at the team's home, -1 away and 0 if neutral."""
    home, away = (team, other) if venue >= 0 else (other, team)
    _, home_below, away_from = thresholds(s, home, away, float(abs(venue)), abs(venue) * home_bonus)
    chance = (np.float64(home_below) + away_from) / 2**33
    return chance if home == team else 1 - chance


@inlined
def wins_series_game(s: Record, team: int, other: int, venue: int, fixtures: np.ndarray, row: int) -> bool:
    """`row` is the game's among the fixtures, or -1 if it was not certain to be played."""
    s.games_simulated += 1
    chance, luck = win_chance(s, team, other, venue, s.postseason_home), uniform(draw(s))
    is_won = luck < chance
    if row >= 0:
        game = fixtures[row]
        is_home = game.home == team
        if game.posted_cell >= 0:
            chance = (np.float64(game.posted[0]) + game.posted[1]) / 2**33
            chance = chance if is_home else 1 - chance
        is_won = luck < chance if game.fixed < 0 else (game.fixed == HOME_WIN) == is_home
        if game.fixed >= 0:
            s.likelihood *= chance if is_won else 1 - chance
        s.watched[game.watched] = HOME_WIN if is_won == is_home else AWAY_WIN
    react(s, team, other, s.margin_per_win * (is_won - chance))
    return is_won


@inlined
def react(s: Record, team: int, other: int, surprise: float) -> None:
    """The market rates a team higher after a better margin than it expected, so good runs feed themselves."""
    s.strength[team] += s.reaction * surprise
    s.strength[other] -= s.reaction * surprise
