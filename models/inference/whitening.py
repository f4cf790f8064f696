"""Coordinates in which the score model's posterior is close to a standard Normal, whatever its sigmas.

If every team played the same games, the Laplace approximation would give each team's path the same banded precision:
the prior's, plus the information in each step's games. Write a path as a few jumps, one as each season begins, and
modes of weekly drift that the games inform separately. Its factors for any sigmas then take only arithmetic, so the
funnel between sigmas and strengths is undone inside every step of NUTS. This is only a change of variables: the
posterior stays exact however rough it is.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.optimize import minimize

from seedline.models.inference.lanes import invert
from seedline.models.inference.score_model import Inputs, Numbers, Walks, times


class Modes(NamedTuple):
    """The games' information on the shocks, of which the first few are the jumps."""

    with_jumps: Numbers  # (field, shock, jump)
    of_modes: Numbers  # (field, mode): the rest of it, which is diagonal
    pull: Numbers  # (field, shock, slot): precision times mean
    centre: Numbers  # (field, kind): the likeliest standardised sigmas
    scale: Numbers  # (field, kind): and their spread

    def unwhiten(self, walks: Walks, for_sigmas: Array, for_shocks: Array) -> tuple[Array, Array, Array]:
        """The standardised sigmas, the shocks, and what the change of variables adds to the log density."""
        standard, count = for_sigmas * self.scale + self.centre, self.with_jumps.shape[2]
        prior, used = walks.precisions(standard)[..., None], walks.centred(for_shocks)
        variance = 1 / (self.of_modes[..., None] + prior[:, count:])
        coupling, drift_pull = self.with_jumps[:, count:], self.pull[:, count:]
        gain = (variance * coupling).swapaxes(1, 2)
        precision = np.eye(count) * prior[:, :count] + self.with_jumps[:, :count] - times(gain, coupling)
        covariance, root, wobble = invert(jnp.moveaxis(precision, 0, -1), jnp.moveaxis(used[:, :count], 0, -1))
        jumps = times(jnp.moveaxis(covariance, -1, 0), self.pull[:, :count] - times(gain, drift_pull))
        jumps += jnp.moveaxis(wobble, -1, 0)
        modes = variance * (drift_pull - times(coupling, jumps)) + jnp.sqrt(variance) * used[:, count:]
        log_volume = (walks.is_real.sum() - 1) * (jnp.log(variance).sum() / 2 - jnp.log(root).sum())
        # The shocks' means and padding are not the model's, so they are left a standard Normal.
        spare = ((for_shocks - used) ** 2).sum() / 2
        return standard, jnp.concatenate([jumps, modes], axis=1), log_volume - spare


class Whitening(NamedTuple):
    teams: Modes
    homes: Modes
    league_centre: Numbers
    league_root: Numbers  # of its covariance


def whiten(inputs: Inputs) -> tuple[Inputs, Whitening]:
    """From the likelihood's slope and curvature where every team is average. The inputs' shocks become the modes."""
    games, teams, homes, league = inputs
    (_, steps, slots), seasons = teams.expected.shape, len(league.mean) // 2
    scored, exposure = np.asarray(games.scored), np.asarray(games.exposure)
    usual = (scored.sum() + np.exp(league.mean[0])) / (exposure.sum() + 1)
    size = usual * exposure.sum(axis=0)  # a game's expected total
    information = np.array([games.margin_weight * size / 4, games.total_weight * size])
    surprise = scored - usual * exposure
    slope = np.array([games.margin_weight * (surprise[0] - surprise[1]) / 2, games.total_weight * surprise.sum(axis=0)])

    # How the league's parameters move each game's log ratio of rates, and its log total.
    season, hosted = np.eye(seasons)[games.season], np.asarray(games.hosted)[:, None]
    design = np.array([np.hstack([0 * season, hosted * season]), np.hstack([season, hosted * season / 2])])
    prior, origin = league.root.T @ league.root, np.repeat([np.log(usual), 0], seasons)
    covariance = np.linalg.inv(prior + np.einsum("kg,kgi,kgj->ij", information, design, design, optimize=True))
    shift = covariance @ (np.einsum("kg,kgi->i", slope, design) + prior @ (league.mean - origin))
    slope -= information * (design @ shift)

    def per_team(home: np.ndarray, away: np.ndarray) -> np.ndarray:
        return np.bincount(np.ravel(games.sides), np.concatenate([home, away]), steps * slots).reshape(steps, slots)

    def per_ground(values: np.ndarray) -> np.ndarray:
        return np.bincount(games.ground, games.hosted * values, slots + 1)[None, None, :slots]

    def explained(fields: Numbers) -> np.ndarray:
        quality, pace = np.reshape(fields, (2, -1))[:, games.sides]
        return information * [quality[0] - quality[1], (pace[0] + pace[1]) / 2]

    left = slope - explained(teams.expected)
    teams, by_team, shocks = _modes(
        teams,
        seasons,
        np.array([per_team(information[0], information[0]), per_team(information[1], information[1]) / 4]),
        np.array([per_team(left[0], -left[0]), per_team(left[1], left[1]) / 2]),
    )
    left -= explained(teams.reach @ shocks)
    homes, by_ground, _ = _modes(
        homes, 1, per_ground(information[0] + information[1] / 4), per_ground(left[0] + left[1] / 2)
    )
    return Inputs(games, teams, homes, league), Whitening(
        by_team, by_ground, origin + shift, np.linalg.cholesky(covariance)
    )


def _modes(walks: Walks, jumps: int, information: np.ndarray, slope: np.ndarray) -> tuple[Walks, Modes, np.ndarray]:
    """From arrays shaped (field, step, slot). Also returns the shocks' approximate posterior means."""
    real = np.asarray(walks.is_real, bool)
    slope = real * (slope - slope[..., real].mean(axis=-1, keepdims=True))
    # There is a fixed number of jumps, so a few weekly shocks may have to serve as such.
    order = np.argsort(walks.kinds[:, -1], kind="stable")
    reach, kinds, fields, means = np.asarray(walks.reach)[..., order], np.asarray(walks.kinds)[order], [], []
    for field, weights in enumerate(information[..., real].mean(axis=2)):
        # Turning independent shocks of one sigma leaves their prior as it was.
        drift = reach[field, :, jumps:]
        reach[field, :, jumps:] = drift @ np.linalg.eigh(drift.T * weights @ drift)[1]
        informed, pull = reach[field].T * weights @ reach[field], reach[field].T @ slope[field]
        usual = kinds * np.exp(-2 * walks.log_usual[field])
        centre, scale, mean = _likeliest(usual, np.asarray(walks.doubt[field]), informed, pull, real.sum() - 1)
        fields.append((informed[:, :jumps], np.diag(informed)[jumps:], pull, centre, scale))
        means.append(mean)
    return walks._replace(reach=reach, kinds=kinds), Modes(*map(np.array, zip(*fields, strict=True))), np.array(means)


def _likeliest(
    usual: np.ndarray, doubt: np.ndarray, informed: np.ndarray, pull: np.ndarray, freedom: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mode and spread of the standardised sigmas with the shocks integrated out, and the shocks' mean there."""

    def prior_at(standard: np.ndarray) -> np.ndarray:
        return usual @ np.exp(-2 * doubt * standard)

    def deviance(standard: np.ndarray) -> float:
        posterior = informed + np.diag(prior := prior_at(standard))
        volume = np.linalg.slogdet(posterior)[1] - np.log(prior).sum()
        return freedom * volume - (pull * np.linalg.solve(posterior, pull)).sum() + standard @ standard

    best = minimize(deviance, np.zeros(len(doubt)), bounds=[(-8, 8)] * len(doubt), options={"ftol": 1e-5})
    bends = [(deviance(best.x + step) + deviance(best.x - step)) / 2 - best.fun for step in np.eye(len(doubt))]
    return best.x, np.maximum(bends, 0.5) ** -0.5, np.linalg.solve(informed + np.diag(prior_at(best.x)), pull)
