"""Lays seasons of scores, and a league's usual values, out as the score model's data and priors."""

import numpy as np

from seedline.models.chapters import Timeline
from seedline.models.inference.programs import padded
from seedline.models.inference.score_model import Inputs, League, Scores, Walks
from seedline.models.league import Drift
from seedline.models.scoring import Scoring

KINDS = ("start", "season", "week")
DOUBTS = np.array([[0.5, 0.4, 0.4], [0.6, 0.6, 0.6]])  # of each log sigma: of quality, and of pace
USUAL_PACE, USUAL_HOME = 0.6, 0.1  # as shares of the quality's sigmas, and of its sigma_start
INTERCEPT_DOUBT, INTERCEPT_MOVE = 0.5, 0.04  # around the sport's usual score, and from one season to the next
HOME_DOUBT, HOME_MOVE = 0.25, 0.06  # the same for the league's home advantage, in log-odds
FLAT = 1000.0  # the published priors' standard deviation
_STEP_PADDING, _SLOT_PADDING, _SEASON_PADDING, _LEAST_STEPS, _LEAST_GAMES = 16, 4, 3, 32, 512


def inputs_for(line: Timeline, teams: int, sport: Scoring, usual: Drift, *, is_dynamic: bool, is_flat: bool) -> Inputs:
    """Padded, so that most weeks compile nothing. A padded step is a week to come, with no games."""
    slots, unit = padded(line.slots, _SLOT_PADDING), 1 / sport.log_odds_per_log_rate
    steps, seasons, kinds = 1, 1, 1
    if is_dynamic:
        steps, seasons, kinds = (
            max(padded(line.steps, _STEP_PADDING), _LEAST_STEPS),
            padded(len(line.years), _SEASON_PADDING),
            3,
        )
    passed = np.pad(line.seasons_passed, (0, steps - line.steps))
    weeks = np.pad(line.weeks_passed, (0, steps - line.steps), constant_values=1)
    persistence = usual.gamma_season**passed * usual.gamma_week**weeks
    carry = np.linalg.inv(np.eye(steps) - np.diag(persistence[1:], -1))
    means = _newcomers(line, unit * usual.newcomer, persistence)
    sigmas = unit * np.outer([1, USUAL_PACE], [usual.sigma_start, usual.sigma_season, usual.sigma_week])
    walks = Walks(
        expected=carry @ np.pad(means, [(0, 0), (0, steps - line.steps), (0, slots - line.slots)]),
        reach=np.array([carry * np.sqrt(np.maximum(passed + weeks, 1))] * 2),
        kinds=np.column_stack([np.arange(steps) == 0, passed > 0, weeks > 0])[:, :kinds].astype(float),
        is_real=1.0 * (np.arange(slots) < line.slots),
        log_usual=np.log(np.full((2, 1), FLAT * np.sqrt(2)) if is_flat else sigmas[:, :kinds]),
        doubt=DOUBTS[:, :kinds] * (not is_flat),
    )
    homes = Walks(
        expected=np.zeros((1, 1, slots)),
        reach=np.ones((1, 1, 1)),
        kinds=np.ones((1, 1)),
        is_real=1.0 * (np.arange(slots) < teams),
        log_usual=np.log([[FLAT if is_flat else USUAL_HOME * sigmas[0, 0]]]),
        doubt=walks.doubt[1:, :1],
    )
    years_apart = np.pad(np.diff(line.years), (1, seasons - len(line.years)), constant_values=1)
    spreads = np.outer([INTERCEPT_MOVE, unit * HOME_MOVE], np.sqrt(years_apart))
    spreads[:, 0] = FLAT if is_flat else (INTERCEPT_DOUBT, unit * HOME_DOUBT)
    changes = np.kron(np.eye(2), np.eye(seasons) - np.eye(seasons, k=-1))
    mean = np.repeat([np.log(sport.mean), unit * usual.home_advantage], seasons)
    return Inputs(_scores(line, teams, slots, sport), walks, homes, League(mean, changes / spreads.reshape(-1, 1)))


def _newcomers(line: Timeline, usual: float, persistence: np.ndarray) -> np.ndarray:
    """The mean of each step, shaped (field, step, slot).

    A newcomer carries on the path of the club whose slot it takes. Its mean takes that club's scoring record away and
    adds the usual newcomer's quality, so it starts there, and is as much less certain as that record was.
    """
    means = np.zeros((2, *line.is_new.shape))
    for season, step in enumerate(line.first_steps[1:]):
        games = line.games[line.season == season]
        sides = np.column_stack([games.home, games.away]).ravel()
        average = games.scores.mean() * np.bincount(sides, minlength=line.slots) + 5
        scored, conceded = (
            np.log((np.bincount(sides, scores.ravel(), line.slots) + 5) / average)
            for scores in (games.scores, games.scores[:, ::-1])
        )
        record = np.array([scored - conceded, scored + conceded])
        means[:, step] = line.is_new[step] * (np.array([[usual], [0]]) - persistence[step] * record)
    return means - means.mean(axis=2, keepdims=True)


def _scores(line: Timeline, teams: int, slots: int, sport: Scoring) -> Scores:
    games, exposure = line.games, np.ones((2, len(line.games)))
    exposure[0] -= sport.unplayed * (games.scores[:, 0] > games.scores[:, 1])
    padding = max(_LEAST_GAMES, 1 << (len(games) - 1).bit_length()) - len(games)
    columns = (
        games.week * slots + np.array([games.home, games.away]),
        np.where(line.ground < teams, line.ground, slots),
        line.season,
        1.0 * games.hosted,
        games.scores.T,
        exposure,
    )
    sides, ground, season, hosted, scored, exposure = (
        np.pad(c, [(0, 0)] * (c.ndim - 1) + [(0, padding)]) for c in columns
    )
    weights = float(sport.dispersion), 1 / (1 / sport.dispersion + 2 * sport.mean * sport.pace_sd**2)
    return Scores(sides, ground, season, hosted, scored, exposure, *weights)
