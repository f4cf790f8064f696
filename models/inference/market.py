"""`market`: the state-space model of Lopez, Matthews and Baumer (2018), made fit for daily use.

    logit(p_home)    ~ Normal(home_advantage[season] + a[ground] + theta[w, home] - theta[w, away], sigma_game)
    theta[w]         ~ Normal(gamma_week * theta[w - 1], sigma_week)
    theta[new season] ~ Normal(gamma_season * theta[last week], sigma_season)
    theta[1]         ~ Normal(0, sigma_start)
    a[ground]        ~ Normal(0, sigma_home)

The paper has one home_advantage (its alpha) for all seasons, sigma_start = sigma_season, and no newcomers.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from numpyro.distributions import Normal, Uniform

from seedline.models.chapters import Chapter, timeline_of
from seedline.models.errors import MissingDataError
from seedline.models.fit import SCORES_HINT, Fit, Job
from seedline.models.games import WEEK
from seedline.models.inference.chain import Collapsed
from seedline.models.inference.emulator import Deviance
from seedline.models.inference.programs import padded
from seedline.models.inference.sampler import Problem, in_batches, sample
from seedline.models.inference.state_space import Dynamics, Evidence, States, filter_and_draw, noise_size, summarise
from seedline.models.league import Drift
from seedline.models.odds import logit
from seedline.models.snapshot import Snapshot

SIGMAS = ("sigma_game", "sigma_week", "sigma_season", "sigma_home", "sigma_start")
# The priors' spreads around the league's usual values: of each log sigma, of gamma_week and of logit gamma_season.
DOUBTS = dict(zip(SIGMAS, (0.7, 0.4, 0.3, 0.6, 0.4), strict=True)) | {"gamma_week": 0.01, "gamma_season": 0.5}
HOME_DOUBT, HOME_MOVE = 1.0, 0.3  # of the league's home advantage, and of its change in a season, in sigma_games
NEWCOMER_SPREAD = 1.5  # in sigma_seasons
WEEKS_OF_A_SEASON = 30  # for the drift in one that is missing
_STEP_PADDING, _EFFECT_PADDING = 128, 40


class Data(NamedTuple):
    evidence: Evidence
    seasons_passed: np.ndarray  # (step,)
    is_new: np.ndarray  # (step, slot)
    newcomer: float
    effect_spread: np.ndarray  # (effect,), in sigma_games; 0 for a ground's, which is sigma_home
    first_kept: int


def usual_prior(usual: Array) -> Array:
    """The emulator's first coordinate is left idle: it would extrapolate along a precision that has no bound."""
    values = usual + np.array(list(DOUBTS.values())) * jnp.stack([numpyro.sample(name, Normal()) for name in DOUBTS])
    return jnp.concatenate([jnp.zeros(1), -2 * values[:5], values[5:6], jax.nn.sigmoid(values[6:])])


def published_prior(_: Array) -> Array:
    """The bound is 10,000 in the code behind the paper's results, though its text says 1,000."""
    precisions = jnp.stack([numpyro.sample(name, Uniform(0, 10_000)) for name in SIGMAS[:4]])
    gammas = numpyro.sample("gamma_week", Uniform(0, 1.5)), numpyro.sample("gamma_season", Uniform(0, 1))
    return jnp.concatenate([jnp.log(precisions[:1]), jnp.log(precisions[1:] / precisions[0]), jnp.stack(gammas)])


def _log_precisions(points: Any) -> list[Any]:
    """Of SIGMAS, from either prior's points, shaped (coordinate, lane). The paper has no sigma_start."""
    first, *rest = points[:-2]
    return rest if len(rest) == len(SIGMAS) else [first, *(first + ratio for ratio in rest)]


def exact(points: Array, data: Data, noise: Array) -> tuple[Deviance, States]:
    log_game, *others = _log_precisions(points)
    game, (week, season, home, *start) = jnp.exp(log_game), (jnp.exp(-each) for each in others)  # variances
    gamma_week, gamma_season = points[-2:]
    passed, is_new = data.seasons_passed[:, None, None], data.is_new[..., None]
    # Each season that is missing adds its own drift, and shrinks what came before.
    steps = jnp.expm1(2 * passed * jnp.log(gamma_season)) / jnp.expm1(2 * jnp.log(gamma_season))
    variance = jnp.where(passed > 0, season * steps + WEEKS_OF_A_SEASON * week * (steps - 1), week)
    variance = jnp.where(is_new, NEWCOMER_SPREAD**2 * season, variance).at[0].set(start[0] if start else season)
    persistence = jnp.where(is_new, 0, jnp.where(passed > 0, gamma_season**passed, gamma_week)).at[0].set(0)
    spread = data.effect_spread[:, None]
    effects = jnp.where(spread > 0, game / spread**2, 1 / home)
    dynamics = Dynamics(game, persistence, 1 / variance, effects, data.newcomer * data.is_new)
    return filter_and_draw(dynamics, data.evidence, noise, data.first_kept)


VARIANTS = {
    "default": Collapsed("market", usual_prior, exact, tuple(DOUBTS), start=(0.0,) * 7, reach=()),
    "published": Collapsed(
        "market-published",
        published_prior,
        exact,
        sites=(*SIGMAS[:4], "gamma_week", "gamma_season"),
        start=(-5.7, -4.0, -5.7, -1.5, 0.65, 0.5),
        reach=(1.5, 2.0, 2.0, 2.5, 0.2, 1.5),
    ),
}


def fit_chapters(chapters: Sequence[Chapter], usual: Drift, job: Job, *, keep_all: bool = False) -> Fit:
    """The paths are of the last season, unless `keep_all`, which takes seasons of the same teams."""
    line, teams, is_published = timeline_of(chapters), len(chapters[-1].teams), job.priors == "published"
    games, seasons = line.games, np.arange(1 if is_published else len(chapters))
    # The league's home advantage in the first season, then its change in each later one, and then each ground's own.
    width = padded(len(seasons) + line.grounds + 1, _EFFECT_PADDING) - 1
    effects, spread = np.zeros((len(games), width)), np.zeros(width)
    effects[:, seasons] = line.season[:, None] >= seasons
    effects[np.arange(len(games)), len(seasons) + line.ground] = 1
    spread[seasons] = 500 if is_published else [HOME_DOUBT, *HOME_MOVE * np.sqrt(np.diff(line.years))]
    y = games.edge - games.hosted * usual.home_advantage
    effects *= games.hosted[:, None]
    evidence = summarise(games.week, games.home, games.away, effects, y, line.slots, line.steps, _STEP_PADDING)
    padding = np.subtract(evidence.cross.shape[:2], line.is_new.shape)
    is_new = np.pad(line.is_new & (not is_published), [(0, padding[0]), (0, padding[1])])
    first_kept = 0 if keep_all else int(line.first_steps[-1])
    data = Data(
        evidence, np.pad(line.seasons_passed, (0, padding[0])), is_new, float(usual.newcomer), spread, first_kept
    )
    weeks = line.steps - first_kept

    def keep(strengths: np.ndarray, drawn: np.ndarray) -> np.ndarray:
        homes = usual.home_advantage + drawn[seasons].sum(axis=0) + drawn[len(seasons) :][:teams]
        centred = strengths[:weeks, :teams] - strengths[:weeks, :teams].mean(axis=1, keepdims=True)
        return np.vstack([homes, centred.reshape(-1, centred.shape[-1])], dtype=np.float32).T

    centres = np.array(
        [*np.log([getattr(usual, name) for name in SIGMAS]), usual.gamma_week, logit(np.array(usual.gamma_season))]
    )
    evaluate = in_batches(model := VARIANTS[job.priors], centres, data, noise_size(evidence, weeks), keep, job)
    points, states, diagnostics, anchor = sample(model, Problem(evaluate, len(games) * is_published, centres), job)
    homes = states[:, :teams].astype(float)
    parameters = {
        "home_advantage": homes.mean(axis=1),
        "gamma_week": points[:, -2],
        "gamma_season": points[:, -1],
        **dict(zip(SIGMAS, np.exp(-np.array(_log_precisions(points.T)) / 2), strict=False)),
        "home_advantages": homes,
    }
    paths = {"strengths": states[:, teams:].reshape(len(states), weeks, teams)}
    through = games.day[games.is_played].max() if games.is_played.any() else games.day.min()
    return Fit(parameters, paths, len(games), through, diagnostics, anchor)


def fit(snapshot: Snapshot, job: Job) -> Fit:
    """A line on a game still to come is evidence of today's strengths too."""
    *earlier, current = (chapter.only(chapter.games.is_priced) for chapter in (*snapshot.history, snapshot.chapter))
    earlier, results = [chapter for chapter in earlier if len(chapter.games)], snapshot.games.day[snapshot.games.played]
    if not len(current.games) and len(results) and (not earlier or results.max() - results.min() > WEEK):
        raise MissingDataError(
            f"market learns from odds, and {snapshot.title} has no priced game by {snapshot.as_of}. "
            f"Import its odds, or choose another --model. {SCORES_HINT}."
        )
    if not earlier and not current.games.is_played.any():
        raise MissingDataError(
            f"{snapshot.title} has no priced game played by {snapshot.as_of}, and no earlier season with odds is "
            "stored for market to carry over from. Import or fetch one, or choose a later date."
        )
    return fit_chapters([*earlier, current], snapshot.league.drift, job)
