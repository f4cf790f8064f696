"""`blend`'s filter, a day at a time, and its way back through the weeks.

Each team has a lasting strength and a form. The filter keeps their covariance within a team and drops that between
teams, which costs nothing measurable in a backtest and makes a game's cost independent of the league's size.
"""

import numba
import numpy as np

from seedline.models.circumstances import EFFECTS, TURNS
from seedline.models.engine import inlined
from seedline.models.engine.state import Record
from seedline.models.rules import MOST_TEAMS
from seedline.models.scoring import BIGGEST_SURPRISE, LINE_TAILS

NEWCOMER_SPREAD = 1.5  # in sigma_seasons
GAP_SPREAD = 2.0  # the variance that a missing season adds, in sigma_season's

# A line cannot tell a good home starter from a poor visiting one, but a low total says that one of them is good.
RUNS_PER_STARTER, STARTER_PER_RUN = 2.5, 0.07  # a starter's worth is in log-odds
PARK_RATE, RUNS_RATE, BIGGEST_RUNS = 0.08, 0.12, 2.0  # how a total's surprise, up to so many runs, is learnt

PARAMETERS = (
    *("sigma_game", "sigma_week", "sigma_form", "form_days", "sigma_season", "sigma_home"),
    *("gamma_season", "reaction"),
)
POINT = np.dtype([(name, float) for name in PARAMETERS])
SPORT = np.dtype([(name, float) for name in ("margin_sd", "margin_slope", "newcomer", "home_move", "starter_share")])
DAY = np.dtype(
    [
        ("first_game", int),
        ("end_game", int),
        ("seasons_passed", int),  # 0 unless a season begins
        ("is_new", np.int8, MOST_TEAMS),
        ("week", int),  # of the last season; -1 in an earlier one
    ]
)
GAME = np.dtype(
    [
        ("sides", int, 2),
        ("ground", int),
        ("line", float),  # NaN if unpriced
        ("total", float),  # the over/under line less the sport's usual total; NaN if there is none
        ("margin", float),  # NaN if unplayed
        ("effects", float, len(EFFECTS)),
        ("shares", float, (2, 3)),
    ]
)
BELIEFS = ("lasting", "form", "lasting_variance", "covariance", "form_variance", "reactions")
TEAM = np.dtype([*((name, float) for name in BELIEFS), ("starters", float, TURNS), ("runs", float), ("park", float)])
EFFECT = np.dtype([("mean", float), ("variance", float)])


@numba.njit(nogil=True, error_model="numpy")
def advance(
    points: np.ndarray,
    sport: np.ndarray,
    days: np.ndarray,
    games: np.ndarray,
    passes_time: bool,
    teams: np.ndarray,
    effects: np.ndarray,
    deviance: np.ndarray,
    weeks: np.ndarray,
    expected: np.ndarray,
) -> None:
    """Takes each lane's `teams` and `effects` through some days, and adds to the two parts of its `deviance`.

    `effects` holds EFFECTS and then the grounds. `weeks` is left with each week's last beliefs, and `expected` with
    the last lane's forecast of each line on the eve of its game.
    """
    for lane in range(len(points)):
        point, own, shared = points[lane], teams[lane], effects[lane]
        kept = np.exp(-1 / point.form_days)
        for index in range(len(days)):
            day = days[index]
            if day.seasons_passed:
                _begin_season(point, sport[0], day, own)
                shared[0].variance += day.seasons_passed * sport[0].home_move ** 2
            elif passes_time:
                _pass_day(own, kept, point.sigma_week**2 / 7, point.sigma_form**2 * (1 - kept**2))
            for game in range(day.first_game, day.end_game if lane == len(points) - 1 else 0):
                expected[game] = _expect(games[game], own, shared)
            for game in range(day.first_game, day.end_game):
                _observe(point, sport[0], games[game], own, shared, deviance[lane])
            if day.week >= 0 and (index == len(days) - 1 or days[index + 1].week != day.week):
                _note(own, weeks[lane, day.week])


@inlined
def _note(teams: np.ndarray, week: np.ndarray) -> None:
    """A row for each of BELIEFS, which lets `draw_back` take several teams at a time."""
    for slot in range(week.shape[1]):
        team = teams[slot]
        week[0, slot], week[1, slot], week[2, slot] = team.lasting, team.form, team.lasting_variance
        week[3, slot], week[4, slot], week[5, slot] = team.covariance, team.form_variance, team.reactions


@inlined
def _pass_day(teams: np.ndarray, kept: float, lasting_noise: float, form_noise: float) -> None:
    for slot in range(len(teams)):
        team = teams[slot]
        team.form *= kept
        team.covariance *= kept
        team.lasting_variance += lasting_noise
        team.form_variance = kept * kept * team.form_variance + form_noise


@inlined
def _begin_season(point: Record, sport: Record, day: Record, teams: np.ndarray) -> None:
    kept, noise = point.gamma_season**day.seasons_passed, 1 + GAP_SPREAD * (day.seasons_passed - 1)
    for slot in range(len(teams)):
        team = teams[slot]
        team.lasting = sport.newcomer if day.is_new[slot] else kept * team.lasting
        team.lasting_variance = (
            (NEWCOMER_SPREAD * point.sigma_season) ** 2
            if day.is_new[slot]
            else kept**2 * team.lasting_variance + noise * point.sigma_season**2
        )
        team.form, team.covariance, team.form_variance, team.reactions = 0, 0, point.sigma_form**2, 0
        for turn in range(TURNS):
            team.starters[turn] = 0


@inlined
def _starter(game: Record, side: int, team: Record) -> float:
    shares = game.shares
    return shares[side, 0] * team.starters[3] + shares[side, 1] * team.starters[4] + shares[side, 2] * team.starters[5]


@inlined
def _expect(game: Record, teams: np.ndarray, effects: np.ndarray) -> float:
    home, away = teams[game.sides[0]], teams[game.sides[1]]
    edge = home.lasting + home.form - away.lasting - away.form + _starter(game, 0, home) - _starter(game, 1, away)
    for effect in range(len(EFFECTS)):
        edge += game.effects[effect] * effects[effect].mean
    return edge + game.effects[0] * effects[game.ground].mean


@inlined
def _learn(effect: Record, size: float, error: float, weight: float) -> None:
    shared = size * effect.variance
    effect.mean += shared * weight * error
    effect.variance -= shared * shared * weight


@inlined
def _observe(
    point: Record, sport: Record, game: Record, teams: np.ndarray, effects: np.ndarray, deviance: np.ndarray
) -> None:
    edge, doubt = _expect(game, teams, effects), game.effects[0] * effects[game.ground].variance
    for effect in range(len(EFFECTS)):
        doubt += game.effects[effect] ** 2 * effects[effect].variance
    for side in range(2):
        team = teams[game.sides[side]]
        doubt += team.lasting_variance + 2 * team.covariance + team.form_variance

    is_priced = not np.isnan(game.line)
    if is_priced:
        error, noise = game.line - edge, point.sigma_game**2
        deviance[0] += np.log(doubt + noise)
        squared = error**2 / (doubt + noise)
        deviance[1] += (LINE_TAILS + 1) * np.log(1 + squared / LINE_TAILS)
        noise *= (LINE_TAILS + squared) / (LINE_TAILS + 1)  # a wild line is more likely a star resting than news
        edge = game.line
    surprise = 0.0 if np.isnan(game.margin) else (game.margin - sport.margin_slope * edge) / sport.margin_sd
    surprise = min(max(surprise, -BIGGEST_SURPRISE), BIGGEST_SURPRISE)
    if not is_priced:
        noise = (sport.margin_sd / sport.margin_slope) ** 2
        error = surprise * sport.margin_sd / sport.margin_slope
        deviance[0] += np.log(doubt + noise)
        deviance[1] += error**2 / (doubt + noise)

    weight = 1 / (doubt + noise)
    _learn(effects[game.ground], game.effects[0], error, weight)
    for effect in range(len(EFFECTS)):
        _learn(effects[effect], game.effects[effect], error, weight)
    for side in range(2):
        team, sign = teams[game.sides[side]], 1 - 2 * side
        lasting, form = team.lasting_variance + team.covariance, team.covariance + team.form_variance
        team.lasting += sign * (lasting * weight * error + point.reaction * surprise)
        team.reactions += sign * point.reaction * surprise
        team.form += sign * form * weight * error
        team.lasting_variance -= lasting * lasting * weight
        team.covariance -= lasting * form * weight
        team.form_variance -= form * form * weight
    if sport.starter_share:
        _turn_rotations(game, teams[game.sides[0]], teams[game.sides[1]], is_priced * sport.starter_share * error)


@inlined
def _turn_rotations(game: Record, home: Record, away: Record, gap: float) -> None:
    ours, theirs = _starter(game, 0, home), _starter(game, 1, away)
    runs = game.total - home.park - home.runs - away.runs + RUNS_PER_STARTER * (ours + theirs)
    runs = 0.0 if np.isnan(runs) else game.effects[0] * min(max(runs, -BIGGEST_RUNS), BIGGEST_RUNS)
    home.park += PARK_RATE * runs
    for team, starter in ((home, ours + gap), (away, theirs - gap)):
        team.runs += RUNS_RATE * runs
        for turn in range(TURNS - 1, 0, -1):
            team.starters[turn] = team.starters[turn - 1]
        team.starters[0] = starter - STARTER_PER_RUN * runs


@numba.njit(nogil=True, error_model="numpy", fastmath=True)
def draw_back(
    points: np.ndarray, weeks: np.ndarray, last_days: int, noise: np.ndarray, forms: np.ndarray, paths: np.ndarray
) -> None:
    """Draws today's `forms` and the `paths` of strength, (lane, week, team), as if each week's games ended it.

    `noise` is standard Normal, shaped (weeks back, lane, 2, team). The last week has had `last_days`.
    """
    lanes, count, size = paths.shape
    later = np.zeros((2, size))  # next week's lasting strength less its reactions, and its form
    for lane in range(lanes):
        point = points[lane]
        for back in range(count):
            days = last_days if back == 1 else 7
            kept, is_known = np.exp(-days / point.form_days), 1.0 * (back > 0)
            lasting_noise, form_noise = point.sigma_week**2 * days / 7, point.sigma_form**2 * (1 / kept**2 - 1)
            then, normals, path = weeks[lane, count - 1 - back], noise[back, lane], paths[lane, count - 1 - back]
            for team in range(size):
                # Next week's two draws are two more observations.
                lasting, form, a, b, c = then[0, team], then[1, team], then[2, team], then[3, team], then[4, team]
                error, weight = later[0, team] + then[5, team] - lasting, is_known / (a + lasting_noise)
                lasting, form = lasting + a * weight * error, form + b * weight * error
                a, b, c = a - a * a * weight, b - a * b * weight, c - b * b * weight
                error, weight = later[1, team] / kept - form, is_known / (c + form_noise)
                lasting, form = lasting + b * weight * error, form + c * weight * error
                a, b, c = a - b * b * weight, b - b * c * weight, c - c * c * weight
                shared = normals[0, team] / np.sqrt(a)
                lasting += a * shared
                form += b * shared + np.sqrt(abs(c - b * b / a)) * normals[1, team]
                later[0, team], later[1, team], path[team] = lasting - then[5, team], form, lasting + form
            _centre(path, path)
            if not back:
                _centre(later[1], forms[lane])


@inlined
def _centre(values: np.ndarray, centred: np.ndarray) -> None:
    total = 0.0
    for team in range(len(values)):
        total += values[team]
    for team in range(len(values)):
        centred[team] = values[team] - total / len(values)
