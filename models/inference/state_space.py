"""A linear Gaussian model of drifting strengths, with the states integrated out.

    y[game]  ~ Normal(theta[week, home] - theta[week, away] + x[game] . effects, 1 / game_precision)
    theta[w] ~ Normal(persistence[w] * theta[w - 1] + fresh_mean[w], 1 / step_precision[w]),  persistence[0] = 0
    effects  ~ Normal(0, 1 / effect_precision)

The states' posterior precision is block tridiagonal, with a border for the effects. One pass of block elimination
over weekly sufficient statistics gives the marginal likelihood, and its factors give an exact draw of the states.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.scipy.linalg import solve_triangular

from seedline.models.inference.emulator import Deviance
from seedline.models.inference.lanes import gram, invert, multiply, product
from seedline.models.inference.programs import padded

# Shapes are padded to multiples of these, so that a new week, or a league of about the same size, compiles nothing.
WEEK_PADDING, TEAM_PADDING = 64, 4


class Evidence(NamedTuple):
    """Each week's products of the columns: teams, and then the border, which is the effects followed by y."""

    teams: np.ndarray | Array  # (week, team, team)
    cross: np.ndarray | Array  # (week, team, border)
    border: np.ndarray | Array  # (border, border), over all weeks
    games: int
    weeks: int


class Dynamics(NamedTuple):
    """The hyperparameters, a set in each lane."""

    game_precision: Array  # (lane,)
    persistence: Array  # (week, team or 1, lane)
    step_precision: Array  # (week, team or 1, lane)
    effect_precision: Array  # (effect, lane)
    fresh_mean: Array | None = None  # (week, team); 0 wherever the persistence is not


class States(NamedTuple):
    strengths: Array  # (kept week, team, lane)
    effects: Array  # (effect, lane)


class _Pass(NamedTuple):
    """The forward pass after some week."""

    covariance: Array  # of that week's strengths, given the next week's and the effects
    solved: Array  # that covariance times its border
    log_root: Array  # of the determinant so far
    border: Array  # (lane, border, border): what is left of its own block
    covariances: Array  # every kept week's; single precision is plenty for drawing states
    offsets: Array  # every kept week's `solved`, and a draw with its covariance


def summarise(
    week: np.ndarray,
    home: np.ndarray,
    away: np.ndarray,
    effects: np.ndarray,
    y: np.ndarray,
    teams: int,
    weeks: int,
    week_padding: int = WEEK_PADDING,
) -> Evidence:
    """A padded team has no games, so it adds as much to the posterior's determinant as to the prior's."""
    shape = padded(weeks, week_padding), padded(teams, TEAM_PADDING)
    border = np.column_stack([effects, y])
    products, cross = np.zeros((*shape, shape[1])), np.zeros((*shape, border.shape[1]))
    for team, other, sign in ((home, away, 1), (away, home, -1)):
        np.add.at(products, (week, team, team), 1)
        np.add.at(products, (week, team, other), -1)
        np.add.at(cross, (week, team), sign * border)
    return Evidence(products, cross, border.T @ border, len(y), weeks)


def noise_size(evidence: Evidence, kept_weeks: int) -> tuple[int, int]:
    """How many Normal variates a draw of the states takes, and how many of those are not for padded weeks."""
    _, teams, width = evidence.cross.shape
    return padded(kept_weeks, WEEK_PADDING) * teams + width - 1, kept_weeks * teams + width - 1


def filter_and_draw(
    dynamics: Dynamics, evidence: Evidence, noise: Array, first_kept: int = 0
) -> tuple[Deviance, States]:
    """For each lane, the marginal likelihood of y, and one joint draw of the effects and the weeks from `first_kept`.

    `noise` is standard Normal, shaped (noise_size, lane): the effects' first, and then week by week.
    """
    (padded_weeks, teams, width), lanes = evidence.cross.shape, noise.shape[1]
    products, cross = jnp.asarray(evidence.teams)[..., None], jnp.asarray(evidence.cross)[..., None]
    effect_noise, week_noise = noise[: width - 1], noise[width - 1 :].reshape(-1, teams, 1, lanes)
    precision, week = dynamics.game_precision, jnp.arange(padded_weeks)[:, None, None]
    # What ties each week to the next; nothing follows the last.
    ahead = jnp.where(week + 1 < evidence.weeks, jnp.roll(dynamics.persistence, -1, axis=0), 0)
    coupling = ahead * jnp.roll(dynamics.step_precision, -1, axis=0)
    diagonal, behind = dynamics.step_precision + ahead * coupling, jnp.roll(coupling, 1, axis=0)
    # A prior mean works as one more observation of that state.
    means = jnp.zeros((padded_weeks, 1, 1)) if dynamics.fresh_mean is None else dynamics.fresh_mean[..., None]
    pulls, is_y = dynamics.step_precision * means, np.arange(width)[:, None] == width - 1

    def eliminate(w: Array, last: _Pass) -> _Pass:
        tie, kept = behind[w][:, None], jnp.maximum(w - first_kept, 0)
        block = precision * products[w] + diagonal[w] * np.eye(teams)[..., None] - tie * behind[w] * last.covariance
        # The barriers stop XLA from working these out again inside each of their uses.
        covariance, root, wobble = invert(lax.optimization_barrier(block), week_noise[kept].astype(float))
        covariance = lax.optimization_barrier(covariance)
        border = precision * cross[w] + tie * last.solved + is_y * pulls[w][:, None]
        solved = product(covariance, border)
        return _Pass(
            covariance,
            solved,
            last.log_root + jnp.log(root),
            last.border - gram(border, solved),
            last.covariances.at[kept].set(covariance.astype(jnp.float32)),
            last.offsets.at[kept].set(jnp.concatenate([solved, wobble], axis=1).astype(jnp.float32)),
        )

    start = _Pass(
        covariance=jnp.zeros((teams, teams, lanes)),
        solved=jnp.zeros((teams, width, lanes)),
        log_root=jnp.zeros(lanes),
        border=(precision[:, None, None] * evidence.border).at[:, -1, -1].add((pulls * means).sum(axis=(0, 1))),
        covariances=jnp.zeros((len(week_noise), teams, teams, lanes), jnp.float32),
        offsets=jnp.zeros((len(week_noise), teams, width + 1, lanes), jnp.float32),
    )
    done = lax.fori_loop(0, evidence.weeks, eliminate, start)

    root = jnp.linalg.cholesky(done.border[:, :-1, :-1] + np.eye(width - 1) * dynamics.effect_precision.T[:, None])
    half = solve_triangular(root, done.border[:, :-1, -1:], lower=True)
    effects = solve_triangular(root, half + effect_noise.T[..., None], lower=True, trans="T")[..., 0].T
    log_root = done.log_root + jnp.log(jnp.diagonal(root, axis1=1, axis2=2)).sum(axis=1)
    log_prior_determinant = jnp.log(dynamics.effect_precision).sum(axis=0) + teams * (
        jnp.where(week < evidence.weeks, jnp.log(dynamics.step_precision), 0).mean(axis=1).sum(axis=0)
    )
    deviance = Deviance(
        2 * log_root - log_prior_determinant - evidence.games * jnp.log(precision / (2 * np.pi)),
        done.border[:, -1, -1] - (half**2).sum(axis=(1, 2)),
    )

    shares = jnp.concatenate([-effects, jnp.ones((2, lanes))])[:, None].astype(jnp.float32)

    def step_back(back: Array, carry: tuple[Array, Array]) -> tuple[Array, Array]:
        (later, strengths), w = carry, evidence.weeks - 1 - back
        pull = (coupling[w][:, None] * later).astype(jnp.float32)
        state = multiply(done.offsets[w - first_kept], shares) + multiply(done.covariances[w - first_kept], pull)
        return state, strengths.at[w - first_kept].set(state[:, 0])

    nothing = jnp.zeros((teams, 1, lanes), jnp.float32), jnp.zeros((len(week_noise), teams, lanes), jnp.float32)
    return deviance, States(lax.fori_loop(0, evidence.weeks - first_kept, step_back, nothing)[1], effects)
