"""The NumPyro model behind `poisson` and `poisson-dynamic`.

    log rate of i against j = intercept + attack[i] - defence[j] + (home_advantage + home[i] if i is at home)

Good teams tend to be good at both ends, so the priors are on quality = attack + defence and pace = attack - defence.
Each of these, and home, is a field: a value for each step and team, which sums to zero over the teams and has

    field[t] ~ Normal(persistence[t] * field[t - 1] + mean[t], sigma[kind of step t])

The model samples a field's shocks, which are independent and add up to it.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from numpyro.distributions import ImproperUniform, Normal, constraints

Numbers = np.ndarray | Array


class Scores(NamedTuple):
    """Padded with games whose exposure is 0."""

    sides: Numbers  # (2, game): home and away, each as step * slots + slot
    ground: Numbers  # (game,): the host's slot, or one past the last for no effect
    season: Numbers  # (game,)
    hosted: Numbers  # (game,)
    scored: Numbers  # (2, game)
    exposure: Numbers  # (2, game): the share of a whole game in which each side could score
    margin_weight: float  # how much more a margin says than a Poisson one would
    total_weight: float


class Walks(NamedTuple):
    """The priors of some fields with the same steps."""

    expected: Numbers  # (field, step, slot): with no shocks
    reach: Numbers  # (field, step, shock): what a shock of 1 adds to each step
    kinds: Numbers  # (shock, kind): 1 for the sigma that it has
    is_real: Numbers  # (slot,)
    log_usual: Numbers  # (field, kind): the median of each sigma
    doubt: Numbers  # (field, kind): the standard deviation of its log

    def sigmas(self, standard: Numbers) -> Array:
        return jnp.exp(self.log_usual + self.doubt * standard)

    def precisions(self, standard: Numbers) -> Array:
        """Of each field's shocks."""
        return (self.kinds / self.sigmas(standard)[:, None] ** 2).sum(axis=2)

    def centred(self, values: Numbers) -> Numbers:
        return self.is_real * (values - (values * self.is_real).sum(axis=-1, keepdims=True) / self.is_real.sum())

    def fields(self, shocks: Numbers) -> Array:
        return times(self.reach, shocks) + self.expected


class League(NamedTuple):
    """The prior of each season's intercept, and then of each one's home advantage."""

    mean: Numbers  # (2 * season,)
    root: Numbers  # of its precision


class Inputs(NamedTuple):
    games: Scores
    teams: Walks
    homes: Walks
    league: League


def times(left: Numbers, right: Numbers) -> Array:
    """The matrix product. For a single step that is a plain one, which XLA can fuse with its neighbours."""
    return jnp.multiply(left, right) if left.shape[-1] == 1 else jnp.matmul(left, right)


def _unbounded(name: str, shape: tuple[int, ...]) -> Array:
    return numpyro.sample(name, ImproperUniform(constraints.real, (), shape))


def _fields(name: str, walks: Walks) -> Array:
    """The shocks are Normal, on the plane where they sum to zero."""
    precision = walks.precisions(numpyro.sample(f"{name}_sigmas", Normal().expand(walks.doubt.shape)))
    shocks, freedom = _unbounded(name, walks.expected.shape), walks.is_real.sum() - 1
    numpyro.factor(f"{name}_prior", 0.5 * (freedom * jnp.log(precision) - precision * (shocks**2).sum(axis=2)).sum())
    return walks.fields(shocks)


def log_rates(games: Scores, teams: Numbers, homes: Numbers, league: Numbers) -> Array:
    """Shaped (2, game)."""
    quality, pace = (jnp.take(field.ravel(), games.sides, mode="clip") for field in teams)
    intercept, advantage = (
        jnp.take(values, games.season, mode="clip") if len(values) > 1 else values for values in league.reshape(2, -1)
    )
    advantage += jnp.take(jnp.append(homes, 0), games.ground, mode="clip")
    shared, gap = intercept + (pace[0] + pace[1]) / 2, (quality[0] - quality[1]) / 2
    return jnp.stack([shared + gap + games.hosted * advantage, shared - gap])


def model(games: Scores, teams: Walks, homes: Walks, league: League, is_poisson: bool) -> None:
    """Two Poisson scores are a Poisson total and a binomial split. Weighing those apart fits a sport's spreads."""
    level = _unbounded("league", league.mean.shape)
    numpyro.factor("seasons", -0.5 * ((league.root * (level - league.mean)).sum(axis=1) ** 2).sum())
    logs = log_rates(games, _fields("teams", teams), _fields("homes", homes), level)
    rates = games.exposure * jnp.exp(logs)
    both = (games.scored * logs - rates).sum()
    if is_poisson:
        numpyro.factor("scores", games.margin_weight * both)
        return
    expected = rates.sum(axis=0)
    totals = (games.scored.sum(axis=0) * jnp.log(expected + 1e-300) - expected).sum()
    numpyro.factor("scores", games.margin_weight * (both - totals) + games.total_weight * totals)
