"""NUTS for a model whose states are integrated out, at about one exact likelihood a draw.

1. The exact likelihood, around the mode and scattered widely, trains an emulator. A tempered chain looks for
   places where the emulator is wrong, and those join its training until it is right.
2. NUTS samples the hyperparameters under the real prior and the emulated likelihood.
3. The exact likelihood of each draw gives its importance weight, and the same pass draws its states.
4. Draws are resampled by weight, so what is returned follows the exact posterior, not the emulated one.

A fit that fails its diagnostics is run again, with more training, more chains and smaller steps.

Steps 3 and 4 alone carry an earlier fit's draws on to a later date, for as long as they pass the diagnostics.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.optimize import minimize

from seedline.models.errors import NotConvergedError
from seedline.models.fit import Anchor, Diagnostics, Job
from seedline.models.inference.chain import CHAIN_LENGTH, Chain, Collapsed, Pace, guide_from, run_chain
from seedline.models.inference.diagnostics import mixing
from seedline.models.inference.emulator import Deviance, Emulator, emulate
from seedline.models.inference.programs import call, run_chains

BATCH, GPU_BATCH = 16, 256  # points a call; one shape means one compiled program
_SCOUT = Pace(thinning=1, step=0.8, temper=0.45)
_MOST_SCOUTS = 8
_GOOD_ERROR = 0.15  # in log likelihood, where the posterior is
_FAIR_ERROR = 1.5  # enough with one mode, where the points that are checked lie far out in its tails


class Effort(NamedTuple):
    chains: int
    pace: Pace


EFFORTS = (Effort(4, Pace(1, 0.7)), Effort(4, Pace(2, 0.3)), Effort(8, Pace(3, 0.12)), Effort(12, Pace(6, 0.05)))


class Evaluated(NamedTuple):
    free: np.ndarray  # (draw, site), unconstrained
    points: np.ndarray
    log_determinant: np.ndarray
    quadratic: np.ndarray
    log_posterior: np.ndarray
    states: np.ndarray  # (draw, state), as `Problem.keep` arranged them

    def emulator(self, freedom: int, bends: bool) -> Emulator:
        return emulate(self.points, Deviance(self.log_determinant, self.quadratic), self.log_posterior, freedom, bends)

    def joined(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(*map(np.concatenate, zip(self, other, strict=True)))


class Problem(NamedTuple):
    evaluate: Callable[[np.ndarray, bool], Evaluated]  # of unconstrained values, and whether the states are wanted
    freedom: int  # the observations, less the effects whose prior is as good as flat
    usual: np.ndarray = np.zeros(0)  # for the model's `prior`
    watched: int | None = None  # how many of the states the diagnostics cover, if not all


def _locate(model: Collapsed, free: Array, usual: Array) -> tuple[Array, Array]:
    return jax.vmap(model.locate, (None, 0))(usual, free)


def _batches(free: np.ndarray, lanes: int) -> np.ndarray:
    return np.resize(free, (-(-len(free) // lanes), lanes, free.shape[1]))


def located(model: Collapsed, usual: np.ndarray, free: np.ndarray, job: Job) -> list[np.ndarray]:
    """The points that unconstrained values stand for, and their log prior densities."""
    parts = [call(_locate, model, batch, usual, job=job) for batch in _batches(free, CHAIN_LENGTH)]
    return [np.concatenate(column)[: len(free)] for column in zip(*parts, strict=True)]


def _evaluate_batch(model: Collapsed, free: Array, usual: Array, data: Any, noise: Array) -> tuple[Any, ...]:
    assert model.exact
    points, log_prior = _locate(model, free, usual)
    deviance, states = model.exact(points.T, data, noise)
    log_posterior = deviance.log_likelihood + log_prior
    return points, *deviance, jnp.where(jnp.isnan(log_posterior), -jnp.inf, log_posterior), states


def in_batches(
    model: Collapsed, usual: np.ndarray, data: Any, sizes: tuple[int, int], keep: Callable[..., np.ndarray], job: Job
) -> Callable[[np.ndarray, bool], Evaluated]:
    """A Problem's `evaluate`, by the model's `exact`.

    That takes `sizes[0]` Normal variates a draw, of which the first `sizes[1]` matter. `keep` turns a batch of its
    padded states, array by array, into a (draw, state) array.
    """
    with jax.enable_x64(True):
        data = jax.device_put(data)
    random, lanes = np.random.default_rng([job.random_seed, 2]), GPU_BATCH if job.is_batched else BATCH
    noise = np.zeros((sizes[0], lanes), np.float32)

    def evaluate(free: np.ndarray, draws_states: bool) -> Evaluated:
        parts = []
        for batch in _batches(free, lanes):
            if draws_states:
                random.standard_normal(out=noise[: sizes[1]], dtype=np.float32)
            results = call(_evaluate_batch, model, batch, usual, data, noise, job=job)
            parts.append((batch, *results[:4], keep(*results[4:]) if draws_states else batch[:, :0]))
        return Evaluated(*(np.concatenate(column)[: len(free)] for column in zip(*parts, strict=True)))

    return evaluate


class Sample(NamedTuple):
    """Equally weighted draws, chain after chain."""

    points: np.ndarray
    states: np.ndarray
    diagnostics: Diagnostics
    anchor: Anchor | None


def sample(model: Collapsed, problem: Problem, job: Job) -> Sample:
    random, size = np.random.default_rng(job.random_seed), len(model.sites)

    def evaluate(free: np.ndarray) -> Evaluated:
        return problem.evaluate(free, False)

    def weighed(free: np.ndarray, log_proposal: np.ndarray, divergences: int, attempt: int) -> Sample:
        return _weighed(problem.evaluate(free, True), log_proposal, problem.watched, random, divergences, attempt)

    def run(pace: Pace, chains: int) -> Chain:
        return Chain(*run_chains(run_chain, model, random, chains, problem.usual, emulator, guide, pace, job=job))

    if (anchor := job.anchor) and anchor.sampled.shape[1] == size:
        filtered = weighed(anchor.sampled, anchor.log_posterior, divergences=0, attempt=0)
        if not filtered.diagnostics.faults():
            return filtered._replace(anchor=None)

    mode, root = _laplace(lambda free: evaluate(free).log_posterior, np.array(model.start))
    spread = [mode + 1.5 * random.standard_normal(((2 * size - 3) * BATCH, size)) @ root.T]
    if model.reach:
        spread.append(model.start + model.reach * random.uniform(-1, 1, (3 * BATCH, size)))
    design = evaluate(np.vstack(spread))
    guide = guide_from(design.free, design.log_posterior / 2, random)

    for attempt, effort in enumerate(EFFORTS, 1):
        for _ in range(_MOST_SCOUTS):
            emulator = design.emulator(problem.freedom, bends=not model.reach)
            scout = run(_SCOUT, 1)
            picked = emulator.least_known(scout.points, 3 * BATCH)
            checked = evaluate(scout.free[picked])
            design = design.joined(checked)
            if _error(checked.log_posterior, scout.emulated[picked]) < (_GOOD_ERROR if model.reach else _FAIR_ERROR):
                break
            guide = guide_from(design.free, design.log_posterior / 2, random)
        emulator = design.emulator(problem.freedom, bends=not model.reach)
        guide = guide_from(scout.free, (0.75 - _SCOUT.temper) * scout.emulated, random)

        chains = run(effort.pace, effort.chains)
        fitted = weighed(chains.free, chains.emulated, int(chains.divergences.sum()), attempt)
        if not (faults := fitted.diagnostics.faults()):
            return fitted
        design = design.joined(evaluate(chains.free[emulator.least_known(chains.points, 3 * BATCH)]))
    raise NotConvergedError(f"The fit did not converge in {len(EFFORTS)} attempts: {'; '.join(faults)}.")


def _weighed(
    drawn: Evaluated,
    log_proposal: np.ndarray,
    watched: int | None,
    random: np.random.Generator,
    divergences: int,
    attempt: int,
) -> Sample:
    error = drawn.log_posterior - log_proposal
    weights = np.exp(error - error.max())
    chosen = _resample(weights, random)
    points, states = drawn.points[chosen], drawn.states[chosen]
    diagnostics = Diagnostics(
        len(chosen),
        *mixing(
            *(
                draws.reshape(len(chosen) // CHAIN_LENGTH, CHAIN_LENGTH, -1)
                for draws in (drawn.free[chosen], states[:, :watched])
            )
        ),
        divergences=divergences,
        weight_efficiency=float(weights.mean() ** 2 / (weights**2).mean()),
        largest_weight=float(1 / weights.mean()),
        attempts=attempt,
        chains=len(chosen) // CHAIN_LENGTH,
    )
    return Sample(points, states, diagnostics, Anchor(drawn.free, log_proposal))


def _error(exact: np.ndarray, emulated: np.ndarray) -> float:
    """The emulator's root mean square error, counted most where either density is high."""
    highest = np.maximum(exact, emulated)
    return float(np.sqrt(np.average((exact - emulated) ** 2, weights=np.exp((highest - highest.max()) / 2))))


def _laplace(log_posterior: Callable[[np.ndarray], np.ndarray], start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mode, and a square root of the covariance there. With so few parameters, differences beat autodiff."""
    size, step = len(start), 1e-3
    axes, (rows, columns) = np.eye(size), np.triu_indices(size, 1)
    stencil = step * np.vstack([np.zeros(size), axes, -axes, axes[rows] + axes[columns]])
    seen: dict[bytes, tuple[float, np.ndarray, np.ndarray]] = {}

    def expand(free: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        if free.tobytes() not in seen:
            energy = np.minimum(-log_posterior(free + stencil), 1e12)
            here, up, down, across = np.split(energy, [1, 1 + size, 1 + 2 * size])
            hessian = np.diag(up + down - 2 * here)
            hessian[rows, columns] = hessian[columns, rows] = across - up[rows] - up[columns] + here
            seen[free.tobytes()] = here[0], (up - down) / (2 * step), hessian / step**2
        return seen[free.tobytes()]

    mode = minimize(
        lambda free: expand(free)[:2],
        start,
        jac=True,
        hess=lambda free: expand(free)[2],
        method="trust-exact",
        options={"gtol": 0.05, "maxiter": 60, "max_trust_radius": 3},
    ).x
    bends, directions = np.linalg.eigh(expand(mode)[2])
    return mode, directions / np.sqrt(np.maximum(bends, 0.25))


def _resample(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Systematic resampling. It keeps the draws in order, so a repeated draw shows as autocorrelation."""
    running = weights.cumsum()
    return running.searchsorted((np.arange(len(weights)) + random.random()) * running[-1] / len(weights))
