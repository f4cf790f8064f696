"""`market-basic`: Michael Lopez's one-season state-space model of betting odds.

    logit(p_home) ~ Normal(home_advantage + theta[week, home] - theta[week, away], sigma_game)
    theta[1]      ~ Normal(0, sigma_season)
    theta[w]      ~ Normal(gamma_week * theta[w - 1], sigma_week)

with home_advantage (his alpha) ~ Normal(0, 100), gamma_week ~ Uniform(0, 1.5) and each 1 / sigma^2 ~ Uniform(0, 1000).
"""

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from numpyro.distributions import Uniform

from seedline.models.errors import MissingDataError
from seedline.models.fit import MODELS, Anchor, Diagnostics, Fit, Remember, forget
from seedline.models.games import REGULAR
from seedline.models.inference.chain import Collapsed
from seedline.models.inference.emulator import Deviance
from seedline.models.inference.sampler import Problem, sample
from seedline.models.inference.state_space import Dynamics, Evidence, States, filter_and_draw, noise_size, summarise
from seedline.models.odds import home_edge
from seedline.models.snapshot import Snapshot

SCALES = ("game", "week", "season")


def prior() -> Array:
    game, week, season = (numpyro.sample(f"precision_{scale}", Uniform(0, 1000)) for scale in SCALES)
    gamma_week = numpyro.sample("gamma_week", Uniform(0, 1.5))
    return jnp.stack([jnp.log(game), jnp.log(week / game), jnp.log(season / game), gamma_week])


def exact(points: Array, evidence: Evidence, noise: Array) -> tuple[Deviance, States]:
    game, (week, season), gamma_week = jnp.exp(points[0]), jnp.exp(points[0] + points[1:3]), points[3]
    is_first = (np.arange(len(evidence.teams)) == 0)[:, None]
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


def fit_evidence(
    evidence: Evidence, teams: int, random_seed: int, remember: Remember = forget, anchor: Anchor | None = None
) -> tuple[dict[str, np.ndarray], np.ndarray, Diagnostics, Anchor | None]:
    def keep(padded: np.ndarray, effects: np.ndarray) -> np.ndarray:
        strengths = padded[: evidence.weeks, :teams]
        centred = strengths - strengths.mean(axis=1, keepdims=True)
        return np.vstack([effects, centred.reshape(-1, centred.shape[-1])], dtype=np.float32).T

    problem = Problem(evidence, evidence.games - 1, *noise_size(evidence), keep)
    with jax.enable_x64(True):
        points, states, diagnostics, anchor = sample(MARKET_BASIC, problem, random_seed, remember, anchor)
    parameters = {
        "home_advantage": states[:, 0].astype(float),
        "gamma_week": points[:, 3],
        "sigma_game": np.exp(-points[:, 0] / 2),
        "sigma_week": np.exp(-(points[:, 0] + points[:, 1]) / 2),
        "sigma_season": np.exp(-(points[:, 0] + points[:, 2]) / 2),
    }
    return parameters, states[:, 1:].reshape(len(states), evidence.weeks, teams), diagnostics, anchor


def fit(snapshot: Snapshot, random_seed: int, remember: Remember = forget, anchor: Anchor | None = None) -> Fit:
    games = snapshot.games[snapshot.games.played & snapshot.games.is_priced]
    # The published model gives every regular-season game a host. It never met a neutral playoff, which has none.
    hosted = ~games.neutral | (games.stage == REGULAR)
    if not hosted.any():
        able = ", ".join(name for name, model in MODELS.items() if model.carries_over)
        raise MissingDataError(
            f"market-basic learns from one season's odds, and {snapshot.title} has no priced game played by "
            f"{snapshot.as_of}. Import odds, or choose a later date. "
            f"Models that forecast before the first game: {able or 'none in this version'}."
        )
    teams = len(snapshot.teams)
    evidence = summarise(snapshot.week_of(games.day), games.home, games.away, hosted, home_edge(games.fair), teams)
    parameters, paths, diagnostics, anchor = fit_evidence(evidence, teams, random_seed, remember, anchor)
    return Fit(parameters, paths, len(games), games.day.max(), diagnostics, anchor)
