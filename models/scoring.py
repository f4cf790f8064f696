"""How a sport turns an edge in strength into wins, ties, overtime and scores.

Each side's regulation score is Conway-Maxwell-Poisson, which is Poisson at dispersion 1 and also fits
basketball (narrower) and football (wider). Tilting the two distributions apart makes one side the favourite,
and level scores are reweighted to the sport's own rate. The tilt is chosen so that the chance of a win, plus
half that of a tie, is exactly the one asked for: scores decorate the odds and never change them.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from seedline.models.odds import logistic, logit

REGULATION, OVERTIME, SHOOTOUT = range(3)
DECIDED = ("REG", "OT", "SO")
HOME_WIN, TIE, AWAY_WIN = range(3)

WIDEST_EDGE = 8.0
EDGES = np.linspace(-WIDEST_EDGE, WIDEST_EDGE, 2049)
EDGES_PER_BAND = 32  # scorelines given the result vary slowly, so they are tabulated more coarsely
SCORELINES = 512
LINE_TAILS = 5.0  # the degrees of freedom of a line around what strengths imply, in blend
BIGGEST_SURPRISE = 4.0  # in standard deviations of a margin


@dataclass(frozen=True)
class Scoring:
    mean: float  # a side's regulation score between equal teams
    level: float  # the share of their games that regulation leaves level
    dispersion: float = 1.0  # about the mean over the variance
    overtime: float = 0.0  # the share of level games that overtime settles...
    shootout: float = 0.0  # ...and that a shoot-out does; the rest are ties
    overtime_margin: int = 1
    overtime_scores: int = 0  # what the loser adds in overtime
    pace_sd: float = 0.0  # of a game's own pace, in the log of both sides' scores
    unplayed: float = 0.0  # the share of its turns that a home side which wins does not need

    def __post_init__(self) -> None:
        if not (0.3 <= self.mean <= 400 and 0.05 <= self.dispersion <= 20 and 0 < self.level < 0.8):
            raise ValueError("scoring needs a mean of 0.3 to 400, a dispersion of 0.05 to 20, a level of 0 to 0.8")
        if min(self.overtime, self.shootout) < 0 or self.overtime + self.shootout > 1 + 1e-9:
            raise ValueError("overtime and shootout are shares that sum to at most 1")
        if not (0 <= self.pace_sd <= 0.5 and 0 <= self.unplayed <= 0.5):
            raise ValueError("pace_sd and unplayed lie within 0 to 0.5")

    def as_poisson(self) -> "Scoring":
        """Where points come in bunches, plain Poisson would make a touchdown's lead a certainty, so those stay wide."""
        return replace(self, dispersion=min(self.dispersion, 1.0), pace_sd=0.0, unplayed=0.0)

    @property
    def log_odds_per_log_rate(self) -> float:
        """Roughly, between even teams: what the log of the ratio of their expected scores is worth."""
        return 1.6 * float(np.sqrt(self.mean * self.dispersion / 2))

    @property
    def margin_sd(self) -> float:
        return float(np.sqrt(2 * self.mean / self.dispersion))

    @property
    def tie_share(self) -> float:
        return round(1 - self.overtime - self.shootout, 9)

    @property
    def three_way(self) -> bool:
        """Whether level games simply end level, so that the draw is a market of its own."""
        return self.tie_share == 1


class Outcomes(NamedTuple):
    p_home: np.ndarray  # (edge,)
    p_tie: np.ndarray  # (edge,)
    scorelines: np.ndarray  # (band, result, SCORELINES, 3): equally likely home score, away score, decided

    def chances(self, edge: np.ndarray) -> np.ndarray:
        """Home win, tie and away win, along a new last axis."""
        home, tie = np.interp(edge, EDGES, self.p_home), np.interp(edge, EDGES, self.p_tie)
        return np.stack([home, tie, 1 - home - tie], axis=-1)

    def mean_chances(self, edge: np.ndarray) -> np.ndarray:
        """`chances` averaged over the last axis. The nearest tabulated edge is enough, as the errors cancel."""
        cell = np.clip((edge - EDGES[0]) / (EDGES[1] - EDGES[0]) + 0.5, 0, len(EDGES) - 1).astype(int)
        home, tie = self.p_home[cell].mean(axis=-1), self.p_tie[cell].mean(axis=-1)
        return np.stack([home, tie, 1 - home - tie], axis=-1)

    def expected(self, edge: np.ndarray, away_sign: int) -> np.ndarray:
        """The expected total, with an `away_sign` of 1, or the home side's margin, with -1."""
        bands = EDGES[::EDGES_PER_BAND]
        by_result = (self.scorelines[..., 0] + away_sign * self.scorelines[..., 1]).mean(axis=-1)
        return np.interp(edge, bands, (self.chances(bands) * by_result).sum(axis=1))

    def blurred(self, sigma: float) -> "Outcomes":
        """Average over what the market will know on the day (injuries, goalies): Normal noise on the edge."""
        nodes, weights = np.polynomial.hermite_e.hermegauss(15)
        chances = np.tensordot(weights / weights.sum(), self.chances(EDGES + sigma * nodes[:, None]), 1)
        return self._replace(p_home=chances[:, HOME_WIN], p_tie=chances[:, TIE])


def score_distributions(means: np.ndarray, dispersion: float, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Conway-Maxwell-Poisson shares of consecutive `scores`, shaped (mean, score), and each one's natural parameter."""
    base, natural = -dispersion * np.cumsum(np.log(np.maximum(scores, 1))), dispersion * np.log(means)
    for _ in range(12):  # Newton's method on the log of the mean
        log_weight = base + natural[:, None] * scores
        shares = np.exp(np.maximum(log_weight - log_weight.max(axis=1, keepdims=True), -200))
        shares /= shares.sum(axis=1, keepdims=True)
        mean = shares @ scores
        if np.abs(error := np.log(means / mean)).max() < 1e-9:
            break
        natural = natural + error * mean / (shares @ scores**2 - mean**2)
    return shares, natural


class _Game:
    """Every way in which a game can end, and its probability at a given tilt."""

    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring
        self.sd = np.sqrt(scoring.mean / scoring.dispersion)
        self.scores = np.arange(max(0, int(scoring.mean - 6 * self.sd)), int(scoring.mean + 6 * self.sd) + 7)
        self.log_weight = np.log(score_distributions(np.array([scoring.mean]), scoring.dispersion, self.scores)[0][0])
        natural = (self._side(np.zeros(1)) ** 2).sum()
        self.level_boost = scoring.level / (1 - scoring.level) * (1 - natural) / natural

        home, away = (grid.ravel() for grid in np.meshgrid(self.scores, self.scores, indexing="ij"))
        level, loser = self.scores, self.scores + scoring.overtime_scores
        endings = [
            (home, away, REGULATION),
            (loser + scoring.overtime_margin, loser, OVERTIME),
            (loser, loser + scoring.overtime_margin, OVERTIME),
            (level + 1, level, SHOOTOUT),
            (level, level + 1, SHOOTOUT),
        ]
        self.endings = np.concatenate([np.column_stack(np.broadcast_arrays(*ending)) for ending in endings])
        self.result = TIE - np.sign(self.endings[:, 0] - self.endings[:, 1])

    def _side(self, tilt: np.ndarray) -> np.ndarray:
        log_weight = self.log_weight + tilt[:, None] * self.scores
        weight = np.exp(log_weight - log_weight.max(axis=1, keepdims=True))
        return weight / weight.sum(axis=1, keepdims=True)

    def probabilities(self, tilt: np.ndarray) -> np.ndarray:
        """Shaped (tilt, ending)."""
        scoring, home, away = self.scoring, self._side(tilt), self._side(-tilt)
        regulation = home[:, :, None] * away[:, None, :]
        level = home * away * self.level_boost
        np.einsum("tii->ti", regulation)[:] = level * scoring.tie_share
        ahead = logistic(2 * scoring.overtime_margin * tilt)[:, None]
        overtime, shootout = level * scoring.overtime, level * scoring.shootout / 2
        weight = np.hstack(
            [regulation.reshape(len(tilt), -1), overtime * ahead, overtime * (1 - ahead), shootout, shootout]
        )
        return weight / weight.sum(axis=1, keepdims=True)


@lru_cache(maxsize=32)
def outcomes(scoring: Scoring) -> Outcomes:
    game = _Game(scoring)
    tilts = np.linspace(-3, 3, 121) / game.sd
    home, tie, _ = (game.probabilities(tilts) @ np.eye(3)[game.result]).T
    edge = logit(np.clip(home + tie / 2, 1e-12, 1 - 1e-12))
    # As a share of the most that the edge leaves room for, so that no chance turns negative in the tails.
    room = np.interp(EDGES, edge, tie / (logistic(edge) * logistic(-edge)))
    p_tie = np.minimum(room, 2 / logistic(np.abs(EDGES))) * logistic(EDGES) * logistic(-EDGES)

    bands = np.interp(EDGES[::EDGES_PER_BAND], edge, tilts)
    scorelines = np.zeros((len(bands), 3, SCORELINES, 3), np.int16)
    quantiles = (np.arange(SCORELINES) + 0.5) / SCORELINES
    by_band = game.probabilities(bands)
    # Sorted by ending and margin, so that the quantiles get those right, which tiebreaks rely on.
    order = np.lexsort((game.endings[:, 0] - game.endings[:, 1], game.endings[:, 2]))
    for result in (HOME_WIN, TIE, AWAY_WIN):
        endings = order[game.result[order] == result]
        for band, running in enumerate(by_band[:, endings].cumsum(axis=1)):
            scorelines[band, result] = game.endings[endings[running.searchsorted(quantiles * running[-1])]]
    return Outcomes(np.maximum(logistic(EDGES) - p_tie / 2, 0), p_tie, scorelines)
