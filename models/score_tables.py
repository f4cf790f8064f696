"""From two sides' expected scores to the chances of every result, as the score models see them.

Each side's regulation score is Conway-Maxwell-Poisson. Both rates share a game's own pace. Dixon and Coles's (1997)
correction then makes level scores likelier without changing either side's distribution: here at every score, a share
`level_shift` of the likelihood that k+1 to k and k to k+1 have in common goes to k-k and to k+1-k+1.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from seedline.models.odds import logistic, logit
from seedline.models.scoring import Scoring, score_distributions

RATE_CELLS, SCORE_QUANTILES = 512, 1024
GAMES_OF_LEVEL_HABIT = 800  # the weight of the sport's declared share of level games


class ScoreTables:
    """By each side's log rate, in RATE_CELLS cells that reach far to both sides of the league's mean."""

    def __init__(self, sport: Scoring, mean: float, level_shift: float) -> None:
        self.sport, self.level_shift = sport, level_shift
        highest = mean + 8 * np.sqrt(mean / sport.dispersion)
        self.log_rates = np.linspace(np.log(mean) - 2 * np.log(highest / mean), np.log(highest), RATE_CELLS)
        self.scores = np.arange(int(highest + 5 * np.sqrt(highest / sport.dispersion)))
        self.shares, self.natural = score_distributions(np.exp(self.log_rates), sport.dispersion, self.scores)
        one_ahead = self.shares[:, 1:] @ self.shares[:, :-1].T
        self.movable = np.minimum(one_ahead, one_ahead.T)
        self.level = self.shares @ self.shares.T + 2 * level_shift * self.movable
        ahead = self.shares[:, 1:] @ self.shares.cumsum(axis=1)[:, :-1].T - level_shift * self.movable
        in_overtime = logistic(self.log_rates[:, None] - self.log_rates)
        self.p_home = ahead + self.level * (sport.overtime * in_overtime + sport.shootout / 2)
        self.p_tie = self.level * sport.tie_share

    @property
    def cells_per_log_rate(self) -> float:
        return 1 / (self.log_rates[1] - self.log_rates[0])

    def cell(self, log_rate: np.ndarray) -> np.ndarray:
        return np.clip((log_rate - self.log_rates[0]) * self.cells_per_log_rate + 0.5, 0, RATE_CELLS - 1).astype(
            np.int32
        )

    def _pair(self, home: np.ndarray, away: np.ndarray) -> np.ndarray:
        return self.cell(home) * RATE_CELLS + self.cell(away)

    def chances(self, home: np.ndarray, away: np.ndarray) -> np.ndarray:
        """Home win, tie and away win along a new last axis, from log rates. A game's pace barely changes them."""
        win, tie = self.p_home.take(pair := self._pair(home, away)), self.p_tie.take(pair)
        return np.stack([win, tie, np.maximum(1 - win - tie, 0)], axis=-1)

    def strengths(self, intercept: np.ndarray, attack: np.ndarray, defence: np.ndarray) -> np.ndarray:
        """Centred log-odds against an average team on neutral ground, from draws shaped (draw, week, team)."""
        edges = logit(np.clip(self.p_home + self.p_tie / 2, 1e-6, 1 - 1e-6)).astype(np.float32)
        level = intercept[:, None, None].astype(np.float32)
        strengths = edges.take(self._pair(level + attack, level - defence))
        return strengths - strengths.mean(axis=-1, keepdims=True)

    def quantiles(self) -> np.ndarray:
        """Equally likely scores, shaped (cell, SCORE_QUANTILES)."""
        steps = (np.arange(SCORE_QUANTILES) + 0.5) / SCORE_QUANTILES
        return np.array([running.searchsorted(steps) for running in self.shares.cumsum(axis=1)])

    def final_scores(self, home: np.ndarray, away: np.ndarray) -> np.ndarray:
        """The chance of each home and away score, overtime included, averaged over draws of the log rates."""
        sport, size = self.sport, len(self.scores)
        nodes, weights = np.polynomial.hermite_e.hermegauss(9 if sport.pace_sd else 1)
        final = np.zeros((size + sport.overtime_scores + sport.overtime_margin + 1,) * 2)
        for pace, weight in zip(sport.pace_sd * nodes, weights / weights.sum() / len(home), strict=True):
            ours, theirs = self.shares[self.cell(home + pace)], self.shares[self.cell(away + pace)]
            moved = self.level_shift * np.minimum(ours[:, 1:] * theirs[:, :-1], ours[:, :-1] * theirs[:, 1:])
            level = ours * theirs + np.pad(moved, [(0, 0), (1, 0)]) + np.pad(moved, [(0, 0), (0, 1)])
            joint = ours.T @ theirs - np.diag(moved.sum(axis=0), 1) - np.diag(moved.sum(axis=0), -1)
            np.fill_diagonal(joint, sport.tie_share * level.sum(axis=0))
            final[:size, :size] += weight * joint
            loser = self.scores + sport.overtime_scores
            for board, wins in ((final, logistic(home - away)), (final.T, logistic(away - home))):
                board[loser + sport.overtime_margin, loser] += weight * sport.overtime * (wins @ level)
                board[self.scores + 1, self.scores] += weight * sport.shootout / 2 * level.sum(axis=0)
        return np.maximum(final, 0)


_tables = lru_cache(maxsize=4)(ScoreTables)


def score_tables(sport: Scoring, parameters: Mapping[str, np.ndarray]) -> ScoreTables:
    """Of a fit. Without a level_shift it is `poisson`'s."""
    mean = float(np.exp(np.round(np.median(parameters["intercept"]), 1)))
    if "level_shift" in parameters:
        return _tables(sport, mean, float(parameters["level_shift"][0]))
    return _tables(sport.as_poisson(), mean, 0.0)


def fitted_level_shift(sport: Scoring, log_rates: np.ndarray, scores: np.ndarray) -> float:
    """What makes as many games level as were, pulled to the sport's habit. `log_rates` is shaped (2, game)."""
    plain = _tables(sport, float(np.exp(np.round(log_rates.mean(), 1))), 0.0)
    cells, even = tuple(plain.cell(log_rates)), (plain.cell(np.log(sport.mean)),) * 2
    lacking = (scores[:, 0] == scores[:, 1]).sum() - plain.level[cells].sum()
    lacking += GAMES_OF_LEVEL_HABIT * (sport.level - plain.level[even])
    room = 2 * (plain.movable[cells].sum() + GAMES_OF_LEVEL_HABIT * plain.movable[even])
    return round(float(np.clip(lacking / room, 0, 1)), 3)
