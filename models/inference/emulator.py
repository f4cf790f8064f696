"""A cheap stand-in for the marginal likelihood of a linear Gaussian model.

That likelihood has ridges and cliffs, but is made of two gentle parts. Write a point as the log of one precision,
which scales every variance, followed by its "shape": ratios of precisions, and whatever else. Then

    -2 log likelihood = volume(shape) - freedom * log precision + precision * misfit(shape)

so only `volume` and the log of `misfit` need interpolating, and both are smooth and level off to straight lines.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.spatial.distance import cdist

KNOTS = 384
_LENGTHS = (1.0, 2.5, 6.0)  # of the multiquadric kernel, in standard deviations of the likely points
_MARGIN = 0.2  # how far beyond the training points to extrapolate, as a share of their range
_CUSHION = 1e-3  # keeps the log of the misfit finite when the data fit exactly, as one game does


class Deviance(NamedTuple):
    """The two parts of -2 log likelihood."""

    log_determinant: Array | np.ndarray
    quadratic: Array | np.ndarray

    @property
    def log_likelihood(self) -> Array | np.ndarray:
        return -0.5 * (self.log_determinant + self.quadratic)


class Emulator(NamedTuple):
    freedom: float
    low: np.ndarray  # (shape,); flat outside these bounds, so that its posterior is proper
    high: np.ndarray
    unit: np.ndarray  # (shape,)
    knots: np.ndarray  # (shape, KNOTS), in units
    weights: np.ndarray  # (2, KNOTS)
    trend: np.ndarray  # (2, 1 + shape, 1 + shape): a quadratic form in 1 and the shape less `centre`
    centre: np.ndarray  # (shape,), in units

    def log_likelihood(self, point: Array) -> Array:
        z = jnp.clip(point[1:], self.low, self.high) / self.unit
        bumps = jnp.sqrt(1 + ((z[:, None] - self.knots) ** 2).sum(axis=0))
        terms = jnp.append(1, z - self.centre)
        volume, log_misfit = (self.weights * bumps).sum(axis=1) + (self.trend * terms * terms[:, None]).sum(axis=(1, 2))
        return -0.5 * (volume - self.freedom * point[0] + jnp.exp(point[0]) * (jnp.exp(log_misfit) - _CUSHION))

    def least_known(self, points: np.ndarray, count: int) -> list[int]:
        """Which of these points would teach it most: each in turn the farthest from all that it knows."""
        z, known = points[:, 1:] / self.unit, self.knots.T[self.weights.any(axis=0)]
        distance, picked = cdist(z, known).min(axis=1), []
        for _ in range(count):
            picked.append(int(distance.argmax()))
            distance = np.minimum(distance, cdist(z, z[picked[-1:]])[:, 0])
        return picked


def emulate(points: np.ndarray, deviance: Deviance, log_posterior: np.ndarray, freedom: float, bends: bool) -> Emulator:
    """Interpolate exact values at up to KNOTS points, with the kernel that best predicts the likely ones.

    The trend beneath it `bends` only where the points stay near one mode.
    """
    ranked = np.argsort(-log_posterior)[: np.isfinite(log_posterior).sum()]
    # Beside the best points, the newest: a poor one was added because the emulator had a false peak there.
    best = 2 * KNOTS // 3
    usable = np.concatenate([ranked[:best], np.sort(ranked[best:])[best - KNOTS :]])
    log_precision, shapes = points[usable, 0], points[usable, 1:]
    quadratic = deviance.quadratic[usable] + _CUSHION * np.exp(log_precision)
    values = np.column_stack(
        [deviance.log_determinant[usable] + freedom * log_precision, np.log(quadratic) - log_precision]
    )
    depth = log_posterior[usable].max() - log_posterior[usable]
    likely = np.exp(-depth / max(4, np.sort(depth)[len(depth) // 4]))
    spread = np.sqrt(np.diag(np.cov(shapes.T, aweights=likely)))
    count, size, centre = len(shapes), 1 + shapes.shape[1], np.average(shapes, axis=0, weights=likely)
    rows, columns = (indices[: None if bends else size] for indices in np.triu_indices(size))
    terms = len(rows)

    def interpolate(length: float) -> tuple[float, np.ndarray, np.ndarray]:
        z = shapes / (length * spread)
        kernel = np.sqrt(1 + cdist(z, z, "sqeuclidean"))
        linear = np.column_stack([np.ones(count), z - centre / (length * spread)])
        linear = linear[:, rows] * linear[:, columns]
        # Hopeless points are only followed loosely, or they would bend the fit where it matters.
        slack = np.diag(1e-11 * (1 + (depth / 20) ** 4))
        system = np.block([[kernel - slack, linear], [linear.T, np.zeros((terms, terms))]])
        inverse = np.linalg.inv(system)
        solution = np.linalg.solve(system, np.pad(values, ((0, terms), (0, 0))))
        left_out = solution[:count] / np.diag(inverse)[:count, None]  # Rippa's (1999) leave-one-out errors
        error = np.abs(left_out[:, 0] + quadratic * left_out[:, 1])
        return float(np.average(np.log1p(error), weights=likely)), length * spread, solution

    _, unit, solution = min(map(interpolate, _LENGTHS), key=lambda fit: fit[0])
    margin, padding = _MARGIN * np.ptp(shapes, axis=0), ((0, 0), (0, KNOTS - count))
    trend = np.zeros((2, size, size))
    trend[:, rows, columns] = solution[count:].T
    return Emulator(
        freedom=float(freedom),
        low=shapes.min(axis=0) - margin,
        high=shapes.max(axis=0) + margin,
        unit=unit,
        knots=np.pad((shapes / unit).T, padding),
        weights=np.pad(solution[:count].T, padding),
        trend=trend,
        centre=centre / unit,
    )
