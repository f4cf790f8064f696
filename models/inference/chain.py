"""One NUTS chain on a NumPyro model whose likelihood is emulated."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array, lax
from numpyro import handlers
from numpyro.infer import NUTS
from numpyro.infer.util import constrain_fn, potential_energy

from seedline.models.inference.emulator import Deviance, Emulator

CHAIN_LENGTH, WARMUP = 500, 100
_LANDINGS, _NEIGHBOURS, _CANDIDATES = 64, 16, 16


class Collapsed(NamedTuple):
    """A model in two parts: its prior, and its likelihood with the states integrated out."""

    name: str
    prior: Callable[[Array], Array]  # given the league's usual values, samples `sites`; returns a point for `Emulator`
    exact: Callable[[Array, Any, Array], tuple[Deviance, Any]] | None  # of points, data and noise, if it is in JAX
    sites: tuple[str, ...]
    start: tuple[float, ...]  # unconstrained
    reach: tuple[float, ...]  # how far from the start to look for other modes; empty if there is only one

    def model(self, usual: Array, log_likelihood: Callable[[Array], Array]) -> None:
        """The NumPyro model that NUTS samples."""
        numpyro.factor("likelihood", log_likelihood(self.prior(usual)))

    def potential(self, usual: Array, log_likelihood: Callable[[Array], Array], free: Array) -> Array:
        return potential_energy(self.model, (usual, log_likelihood), {}, dict(zip(self.sites, free, strict=True)))

    def locate(self, usual: Array, free: Array) -> tuple[Array, Array]:
        """The point that unconstrained values stand for, and their log prior density."""
        values = constrain_fn(self.prior, (usual,), {}, dict(zip(self.sites, free, strict=True)))
        return handlers.substitute(self.prior, values)(usual), -self.potential(usual, lambda _: jnp.zeros(()), free)


class Pace(NamedTuple):
    thinning: int
    step: float  # as a share of the adapted step size
    temper: float = 1.0  # the power to which the posterior is raised


class Chain(NamedTuple):
    free: Any  # (draw, site), unconstrained
    points: Any
    emulated: Any  # (draw,): the log posterior
    divergences: Any  # (chain,), after warm-up


class Guide(NamedTuple):
    """A rough picture of the posterior: its place and size, and in those units a mixture of Normals to jump to."""

    centre: np.ndarray  # (site,)
    scale: np.ndarray  # (site,)
    landings: np.ndarray  # (landing, site)
    spreads: np.ndarray  # (landing, site)

    def unscale(self, z: Array) -> Array:
        return self.centre + self.scale * z

    def propose(self, key: Array, count: int) -> Array:
        which_key, noise_key = jax.random.split(key)
        which = jax.random.randint(which_key, (count,), 0, len(self.landings))
        landings = jnp.asarray(self.landings)[which]
        return landings + jnp.asarray(self.spreads)[which] * jax.random.normal(noise_key, landings.shape)

    def log_density(self, z: Array) -> Array:
        """Of `propose`, up to a constant."""
        distance = (((z[:, None] - self.landings.T) / self.spreads.T) ** 2).sum(axis=0)
        return jax.nn.logsumexp(-0.5 * distance, b=1 / self.spreads.prod(axis=1))


def guide_from(free: np.ndarray, log_weights: np.ndarray, random: np.random.Generator) -> Guide:
    # Flattened until enough points count, or a lucky few would make the picture too narrow.
    log_weights = log_weights - log_weights.max()
    weights = np.exp(log_weights / max(1, -np.sort(log_weights)[-3 * _NEIGHBOURS] / 2))
    weights /= weights.sum()
    centre = weights @ free
    scale = np.sqrt(weights @ (free - centre) ** 2 + 1e-10)
    z = (free - centre) / scale
    landings, likely = z[random.choice(len(z), _LANDINGS, p=weights)], z[weights > weights.max() / 50]
    offsets = likely - landings[:, None]
    nearest = np.argsort((offsets**2).sum(axis=2), axis=1)[:, :_NEIGHBOURS, None]
    spreads = np.sqrt((np.take_along_axis(offsets, nearest, axis=1) ** 2).mean(axis=1))
    return Guide(centre, scale, landings, np.maximum(spreads, 0.05))


def run_chain(model: Collapsed, seed: Array, usual: Array, emulator: Emulator, guide: Guide, pace: Pace) -> Chain:
    """Warm up, and keep CHAIN_LENGTH draws.

    With one game a team, the data cannot tell noise from strength, and the posterior has a mode for each.
    NUTS would stay in one, so each transition starts with a jump among points that the guide proposes.
    """

    @jax.jit  # traced once for its several uses
    def potential(z: Array) -> Array:
        return pace.temper * model.potential(usual, emulator.log_likelihood, guide.unscale(z))

    kernel = NUTS(potential_fn=potential, adapt_mass_matrix=False, max_tree_depth=7)
    start_key, chain_key, jump_key = jax.random.split(jax.random.key(seed), 3)
    state = kernel.init(chain_key, WARMUP, guide.propose(start_key, 1)[0])

    def step(index: Array, carry: tuple[Any, Array, Array]) -> tuple[Any, Array, Array]:
        state, kept, divergences = carry
        where_key, choice_key = jax.random.split(jax.random.fold_in(jump_key, index))
        # The present point among fresh ones, chosen by importance weight: this leaves the posterior invariant.
        candidates = guide.propose(where_key, _CANDIDATES).at[0].set(state.z)
        log_weights = jax.vmap(lambda z: -potential(z) - guide.log_density(z))(candidates)
        z = candidates[jax.random.categorical(choice_key, jnp.nan_to_num(log_weights, nan=-jnp.inf))]
        energy, gradient = jax.value_and_grad(potential)(z)
        # Warm-up suits the step to the main mode, and a lesser one can be much stiffer.
        step_size = state.adapt_state.step_size * jnp.where(index == WARMUP, pace.step, 1)
        adapted = state.adapt_state._replace(step_size=step_size)
        state = kernel.sample(
            state._replace(z=z, potential_energy=energy, z_grad=gradient, adapt_state=adapted), (), {}
        )
        slot = jnp.maximum(index - WARMUP, 0) // pace.thinning
        kept = kept.at[slot].set(jnp.append(state.z, state.potential_energy))
        return state, kept, divergences + (state.diverging & (index >= WARMUP))

    start = state, jnp.zeros((CHAIN_LENGTH, len(model.sites) + 1)), jnp.zeros((), int)
    _, kept, divergences = lax.fori_loop(0, WARMUP + CHAIN_LENGTH * pace.thinning, step, start)
    free = guide.unscale(kept[:, :-1])
    return Chain(free, jax.vmap(model.locate, (None, 0))(usual, free)[0], -kept[:, -1] / pace.temper, divergences[None])
