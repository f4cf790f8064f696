"""How good probabilities turned out, with intervals from resampling groups of cases that rise and fall together."""

from typing import NamedTuple

import numpy as np

RESAMPLES = 2000
BINS = 10
LEAST_CHANCE = 1e-4  # in a log loss: a sampled or rounded 0 would make it infinite
COVERAGES = (50, 80, 95)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def scores(chances: np.ndarray, outcomes: np.ndarray) -> dict[str, np.ndarray]:
    """Of each case, from chances shaped (case, outcome) with the outcomes in their natural order."""
    happened = np.eye(chances.shape[1])[outcomes]
    given = (chances * happened).sum(axis=1)
    return {
        "log_loss": -np.log(np.maximum(given, LEAST_CHANCE)),
        "brier": ((chances - happened) ** 2).sum(axis=1) / 2,  # with two outcomes, the usual squared error
        "rps": ((chances - happened).cumsum(axis=1)[:, :-1] ** 2).mean(axis=1),
        "mean_probability": given,
    }


def coverage(below: np.ndarray, at: np.ndarray) -> dict[str, np.ndarray]:
    """Whether central intervals held a total that had the chance `at`, with `below` on lower ones.

    Totals are whole numbers, so this is the expectation over the randomised probability integral transform.
    """
    at = np.maximum(at, 1e-12)

    def share_under(level: float) -> np.ndarray:
        return ((level - below) / at).clip(0, 1)

    return {f"coverage_{width}": share_under(0.5 + width / 200) - share_under(0.5 - width / 200) for width in COVERAGES}


class Resampler:
    """The same resamples serve every score, so that differences between forecasters are paired."""

    def __init__(self, groups: np.ndarray) -> None:
        _, self.group = np.unique(groups, return_inverse=True)
        count = self.group.max() + 1
        self.times = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(float)
        self.times[0] = 1

    def means(self, values: np.ndarray, counted: np.ndarray | None = None) -> np.ndarray:
        """The mean itself, and then that of each resample; NaN for one with no counted case."""
        counted = np.ones(len(values)) if counted is None else counted
        cases = self.times @ np.bincount(self.group, counted)
        return self.times @ np.bincount(self.group, values * counted) / np.where(cases > 0, cases, np.nan)

    def summary(self, chances: np.ndarray, outcomes: np.ndarray) -> dict[str, np.ndarray]:
        means = {metric: self.means(values) for metric, values in scores(chances, outcomes).items()}
        return means | {"geometric_mean": np.exp(-means["log_loss"])}


def estimate(means: np.ndarray) -> Estimate:
    return Estimate(float(means[0]), *np.nanquantile(means, [0.025, 0.975]).tolist())


def calibration(
    chances: np.ndarray, happened: np.ndarray, groups: np.ndarray
) -> list[tuple[int, int, float, Estimate]]:
    """Each bin's number, cases, mean probability and frequency."""
    bins, resampler = np.minimum(chances * BINS, BINS - 1).astype(int), Resampler(groups)
    return [
        (int(each) + 1, int(chosen.sum()), float(chances[chosen].mean()), estimate(resampler.means(happened, chosen)))
        for each in np.unique(bins)
        for chosen in [bins == each]
    ]
