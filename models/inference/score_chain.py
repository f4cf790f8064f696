"""NUTS on the whitened score model."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from numpyro.infer import NUTS
from numpyro.infer.util import log_density

from seedline.models.inference.score_model import Inputs, log_rates, model
from seedline.models.inference.whitening import Whitening

WARMUP = 40


class Variant(NamedTuple):
    name: str
    length: int  # of a chain
    is_poisson: bool


class Draws(NamedTuple):
    team_sigmas: Any  # (draw, field, kind)
    home_sigmas: Any
    teams: Any  # (draw, field, step, slot)
    homes: Any
    league: Any  # (draw, 2 * season)
    fitted: Any  # (1, 2, game): the log rates at the chain's mean
    divergences: Any  # (1,), after warm-up


def _shapes(inputs: Inputs) -> list[tuple[int, ...]]:
    _, teams, homes, league = inputs
    return [teams.doubt.shape, teams.expected.shape, homes.doubt.shape, homes.expected.shape, league.mean.shape]


def _sites(inputs: Inputs, whitening: Whitening, free: Array) -> tuple[dict[str, Array], Array]:
    ends = np.cumsum([np.prod(shape) for shape in _shapes(inputs)])
    parts = list(map(jnp.reshape, jnp.split(free, ends[:-1]), _shapes(inputs)))
    team_sigmas, teams, team_volume = whitening.teams.unwhiten(inputs.teams, *parts[:2])
    home_sigmas, homes, home_volume = whitening.homes.unwhiten(inputs.homes, *parts[2:4])
    league = (parts[4] * whitening.league_root).sum(axis=1) + whitening.league_centre
    sites = {"teams_sigmas": team_sigmas, "homes_sigmas": home_sigmas, "teams": teams, "homes": homes}
    return sites | {"league": league}, team_volume + home_volume


def potential(variant: Variant, inputs: Inputs, whitening: Whitening, free: Array) -> Array:
    sites, log_volume = _sites(inputs, whitening, free)
    return -log_density(model, (*inputs, variant.is_poisson), {}, sites)[0] - log_volume


def run_chain(
    variant: Variant, seed: Array, inputs: Inputs, whitening: Whitening, thinning: Array, step: Array
) -> Draws:
    """Leapfrog steps of size h on a standard Normal conserve an energy that is off by a share h^2 / 4 in every
    dimension, which with thousands of them forces tiny steps. Pushing harder by the right factor cancels that. NUTS
    weighs its points by the true energy, so it stays exact under any force.
    """
    size, harder = int(sum(map(np.prod, _shapes(inputs)))), 2 * (1 - jnp.sqrt(1 - step**2)) / step**2

    @jax.jit  # traced once for its several uses
    def energy(free: Array) -> Array:
        value = potential(variant, inputs, whitening, free)
        return harder * value - (harder - 1) * lax.stop_gradient(value)

    kernel = NUTS(potential_fn=energy, step_size=step, adapt_step_size=False, adapt_mass_matrix=False, max_tree_depth=6)
    start_key, chain_key = jax.random.split(jax.random.key(seed))
    state = kernel.init(chain_key, 0, jax.random.normal(start_key, (size,)))

    def advance(index: Array, carry: tuple[Any, Array, Array]) -> tuple[Any, Array, Array]:
        state, kept, divergences = carry
        # The first steps are short, since the start is not yet a draw from the posterior.
        # On a retry they start far shorter: in a lopsided league it can lie high on the exponential's wall.
        short = jnp.where(thinning > 1, 1.25 ** (index - WARMUP + 5.0), jnp.where(index < WARMUP // 2, 0.5, 1))
        adapted = state.adapt_state._replace(step_size=step * jnp.minimum(short, 1))
        state = kernel.sample(state._replace(adapt_state=adapted), (), {})
        kept = kept.at[jnp.maximum(index - WARMUP, 0) // thinning].set(state.z)
        return state, kept, divergences + (state.diverging & (index >= WARMUP))

    start = state, jnp.zeros((variant.length, size)), jnp.zeros((), int)
    _, kept, divergences = lax.fori_loop(0, WARMUP + variant.length * thinning, advance, start)
    sites, _ = jax.vmap(partial(_sites, inputs, whitening))(kept)
    teams, homes = inputs.teams.fields(sites["teams"]), inputs.homes.fields(sites["homes"])
    return Draws(
        inputs.teams.sigmas(sites["teams_sigmas"]),
        inputs.homes.sigmas(sites["homes_sigmas"]),
        teams.astype(jnp.float32),
        homes,
        sites["league"],
        log_rates(inputs.games, teams.mean(axis=0), homes.mean(axis=0), sites["league"].mean(axis=0))[None],
        divergences[None],
    )
