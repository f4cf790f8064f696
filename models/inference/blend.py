"""`blend`: the market's view of each team from day to day, and how results move it.

    logit(p_home)  ~ StudentT(strength[home] - strength[away] + circumstances, sigma_game)
    strength       = lasting + form
    lasting        walks by sigma_week, and after each game moves by reaction * (margin - its line's) / margin_sd
    form           has the spread sigma_form, and fades over form_days

A game with no line is observed through its margin instead.
"""

from functools import lru_cache

import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from numpyro.distributions import Normal

from seedline.models.circumstances import EFFECTS, TURNS
from seedline.models.errors import MissingDataError
from seedline.models.fit import Fit, Job
from seedline.models.inference import daily
from seedline.models.inference.chain import CHAIN_LENGTH, Collapsed
from seedline.models.inference.programs import padded
from seedline.models.inference.sampler import Evaluated, Problem, located, sample
from seedline.models.inference.tape import Filter, Tape, tape_of
from seedline.models.league import Drift
from seedline.models.snapshot import Snapshot

# The priors' spreads around the league's usual values: of the logs, and for the last two, of the values.
DOUBTS = np.array([0.5, 0.4, 0.4, 0.3, 0.3, 0.5, 0.1, 0.02])
_LOGS = 6
_LEFT = 0.6  # of market's sigma_game and sigma_season, once form, rest and heavy tails have explained their part


def usual_values(usual: Drift) -> np.ndarray:
    game, season = _LEFT * usual.sigma_game, _LEFT * usual.sigma_season
    logs = np.log([game, usual.sigma_lasting, usual.sigma_form, usual.form_days, season, usual.sigma_home])
    return np.array([*logs, usual.gamma_season, usual.reaction])


def prior(usual: Array) -> Array:
    """No precision scales this likelihood, so the emulator's first coordinate is idle."""
    values = usual + DOUBTS * jnp.stack([numpyro.sample(name, Normal()) for name in daily.PARAMETERS])
    return jnp.concatenate([jnp.zeros(1), values])


BLEND = Collapsed("blend", prior, None, daily.PARAMETERS, start=(0.0,) * len(DOUBTS), reach=())


def parameters_at(values: np.ndarray) -> np.ndarray:
    return np.column_stack([np.exp(values[:, :_LOGS]), values[:, _LOGS:]])


def fit(snapshot: Snapshot, job: Job) -> Fit:
    chapters = [*(chapter for chapter in snapshot.history if len(chapter.games)), snapshot.chapter]
    if not chapters[0].games.is_played.any():
        raise MissingDataError(
            f"{snapshot.title} has no game played by {snapshot.as_of}, and no earlier season is stored for blend "
            "to carry over from. Import or fetch one, or choose a later date."
        )
    tape = tape_of(snapshot.league, chapters, snapshot.first_day, np.datetime64(snapshot.as_of))
    through = max(chapter.games.day[chapter.games.is_played].max(initial=np.datetime64(0, "D")) for chapter in chapters)
    return fit_tape(tape, job)._replace(data_through=through)


def fit_tape(tape: Tape, job: Job) -> Fit:
    usual, size, weeks = usual_values(tape.league.drift), tape.teams, int(tape.days["week"][-1]) + 1
    last_days, turns = int((tape.days["week"] == weeks - 1).sum()), TURNS * bool(tape.league.drift.starter_share)
    # The columns of the states. Diagnostics watch the first two groups.
    cuts = np.cumsum([size, len(EFFECTS), size, size, size * turns, size * weeks])
    carried: Filter | None = job.anchor.carried if job.anchor else None
    latest = None

    def evaluate(free: np.ndarray, draws_states: bool) -> Evaluated:
        nonlocal latest
        points, log_prior = located(BLEND, usual, free, job)
        goes_on = carried and job.anchor and free is job.anchor.sampled and tape.continues(carried.tape)
        latest = carried if carried and goes_on else Filter(parameters_at(points[:, 1:]), tape)
        _, effects, deviance = latest.read(tape)
        log_posterior = np.nan_to_num(log_prior - deviance.sum(axis=1) / 2, nan=-np.inf)
        states = np.empty((len(free), cuts[-1] * draws_states), np.float32)
        if draws_states:
            now, shared, homes, forms, starters, paths = np.split(states, cuts[:-1], axis=1)
            noise = _normals(job.random_seed, padded(len(free), 4 * CHAIN_LENGTH), padded(weeks + 1, 16), size)
            drawn = np.empty((len(free), weeks, size), np.float32)
            daily.draw_back(latest.points, latest.weeks, last_days, noise, forms, drawn)
            effects = effects[:, : len(EFFECTS) + size]
            normals = noise[-1, : len(free)].reshape(len(free), -1)[:, : effects.shape[1]]
            effects = effects["mean"] + np.sqrt(effects["variance"]) * normals
            now[:], paths[:], shared[:] = drawn[:, -1], drawn.reshape(len(free), -1), effects[:, : len(EFFECTS)]
            homes[:] = effects[:, :1] + effects[:, len(EFFECTS) :]
            # Without the lines on games to come, whose turns lie ahead.
            starters[:] = latest.beliefs.teams["starters"][:, :size, :turns].reshape(len(free), -1)
        return Evaluated(free, points, deviance[:, 0], deviance[:, 1], log_posterior, states)

    points, states, diagnostics, anchor = sample(BLEND, Problem(evaluate, 0, usual, watched=int(cuts[1])), job)
    _, shared, homes, forms, starters, paths = np.split(states, cuts[:-1], axis=1)
    parameters = dict(zip(daily.PARAMETERS, parameters_at(points[:, 1:]).T, strict=True))
    parameters |= dict(zip(EFFECTS, shared.T.astype(float), strict=True))
    parameters |= {"home_advantage": homes.mean(axis=1, dtype=float), "home_advantages": homes, "forms": forms}
    parameters |= {"starters": starters} if turns else {}
    strengths = {"strengths": paths.reshape(len(states), weeks, size)}
    anchor = anchor and anchor._replace(carried=latest)
    return Fit(parameters, strengths, len(tape.games), np.datetime64("NaT"), diagnostics, anchor)


@lru_cache(maxsize=1)
def _normals(random_seed: int, lanes: int, weeks: int, teams: int) -> np.ndarray:
    """The same from date to date, which saves drawing them, and keeps noise out of a night's changes."""
    shape = weeks, lanes, 2, max(teams, len(EFFECTS))
    return np.random.default_rng([random_seed, 2]).standard_normal(shape, np.float32)
