"""`market-basic`: Michael Lopez's one-season state-space model of betting odds.

    logit(p_home) ~ Normal(home_advantage + theta[week, home] - theta[week, away], sigma_game)
    theta[1]      ~ Normal(0, sigma_season)
    theta[w]      ~ Normal(gamma_week * theta[w - 1], sigma_week)

with home_advantage (his alpha) ~ Normal(0, 100), gamma_week ~ Uniform(0, 1.5) and each 1 / sigma^2 ~ Uniform(0, 1000).
"""

import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from numpyro.distributions import Uniform

from seedline.models.errors import MissingDataError
from seedline.models.fit import PRESEASON_HINT, SCORES_HINT, Fit, Job
from seedline.models.games import REGULAR
from seedline.models.inference.chain import Collapsed
from seedline.models.inference.emulator import Deviance
from seedline.models.inference.sampler import Problem, in_batches, sample
from seedline.models.inference.state_space import Dynamics, Evidence, States, filter_and_draw, noise_size, summarise
from seedline.models.odds import home_edge
from seedline.models.snapshot import Snapshot

SCALES = ("game", "week", "season")


def prior(_: Array) -> Array:
    game, week, season = (numpyro.sample(f"precision_{scale}", Uniform(0, 1000)) for scale in SCALES)
    gamma_week = numpyro.sample("gamma_week", Uniform(0, 1.5))
    return jnp.stack([jnp.log(game), jnp.log(week / game), jnp.log(season / game), gamma_week])


def exact(points: Array, evidence: Evidence, noise: Array) -> tuple[Deviance, States]:
    game, (week, season), gamma_week = jnp.exp(points[0]), jnp.exp(points[0] + points[1:3]), points[3]
    is_first = (np.arange(len(evidence.teams)) == 0)[:, None, None]
    advantage = jnp.full((1, len(game)), 1 / 100**2)
    dynamics = Dynamics(game, jnp.where(is_first, 0, gamma_week), jnp.where(is_first, season, week), advantage)
    return filter_and_draw(dynamics, evidence, noise)


MARKET_BASIC = Collapsed(
    "market-basic",
    prior,
    exact,
    sites=(*(f"precision_{scale}" for scale in SCALES), "gamma_week"),
    start=(-2.5, -1.5, -2.5, 0.65),
    reach=(5.0, 5.0, 5.0, 2.0),
)


def fit(snapshot: Snapshot, job: Job) -> Fit:
    games, teams = snapshot.games[snapshot.games.played & snapshot.games.is_priced], len(snapshot.teams)
    # The published model gives every regular-season game a host. It never met a neutral playoff, which has none.
    hosted = ~games.neutral | (games.stage == REGULAR)
    if not hosted.any():
        raise MissingDataError(
            f"market-basic learns from one season's odds, and {snapshot.title} has no priced game played by "
            f"{snapshot.as_of}. Import odds, or choose a later date. "
            f"{SCORES_HINT if snapshot.games.played.any() else PRESEASON_HINT}."
        )
    week = snapshot.week_of(games.day)
    evidence = summarise(week, games.home, games.away, hosted, home_edge(games.fair), teams, int(week.max()) + 1)

    def keep(padded: np.ndarray, effects: np.ndarray) -> np.ndarray:
        strengths = padded[: evidence.weeks, :teams]
        centred = strengths - strengths.mean(axis=1, keepdims=True)
        return np.vstack([effects, centred.reshape(-1, centred.shape[-1])], dtype=np.float32).T

    evaluate = in_batches(MARKET_BASIC, np.zeros(0), evidence, noise_size(evidence, evidence.weeks), keep, job)
    points, states, diagnostics, anchor = sample(MARKET_BASIC, Problem(evaluate, evidence.games - 1), job)
    parameters = {
        "home_advantage": states[:, 0].astype(float),
        "gamma_week": points[:, 3],
        "sigma_game": np.exp(-points[:, 0] / 2),
        "sigma_week": np.exp(-(points[:, 0] + points[:, 1]) / 2),
        "sigma_season": np.exp(-(points[:, 0] + points[:, 2]) / 2),
    }
    paths = {"strengths": states[:, 1:].reshape(len(states), evidence.weeks, teams)}
    return Fit(parameters, paths, len(games), games.day.max(), diagnostics, anchor)
