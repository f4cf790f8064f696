"""The filter against a dense solve."""

import jax
import numpy as np
import pytest
from scipy import stats

from seedline.models.inference.state_space import Dynamics, filter_and_draw, noise_size, summarise
from tests.models.inference.oracles import dense

TEAMS, WEEKS, GAMES = 3, 6, 40


@pytest.mark.parametrize(
    ("game", "gamma", "step", "effects", "first_kept"),
    [(80, 1.0, 400, 2, 0), (3, 0.2, 900, 2, 0), (900, 1.45, 2, 2, 2), (80, 0.9, 100, 9, 3)],
)
def test_likelihood_and_draws_match_a_dense_solve(game, gamma, step, effects, first_kept):
    random = np.random.default_rng(game)
    week = np.sort(random.choice([0, 1, 2, 4, 5], GAMES))  # one week has no games
    home = random.integers(TEAMS, size=GAMES)
    away = (home + random.integers(1, TEAMS, GAMES)) % TEAMS
    columns, y = 1.0 * (random.random((GAMES, effects)) < 0.6), random.normal(0.2, 0.4, GAMES)
    evidence = summarise(week, home, away, columns, y, TEAMS, WEEKS)
    persistence, steps, means = (np.full(evidence.teams.shape[:2], float(value)) for value in (gamma, step, 0))
    persistence[0], persistence[2], steps[0] = 0, gamma / 2, 20
    persistence[3, 1], steps[3, 1], means[3, 1] = 0, 7, -0.5  # a newcomer
    effect = np.r_[1e-4, np.full(effects - 1, 30)]

    # A draw is linear in the noise, so zeros give the mean, and the identity a square root of the covariance.
    padded, used = noise_size(evidence, WEEKS - first_kept)
    noise = np.hstack([np.zeros((padded, 1)), np.eye(padded, used)])
    lanes = [np.repeat(np.asarray(each, float)[..., None], used + 1, -1) for each in (game, persistence, steps, effect)]
    with jax.enable_x64(True):
        deviance, states = jax.device_get(
            jax.jit(filter_and_draw)(Dynamics(*lanes, means), evidence, noise, first_kept)
        )
    draws = np.vstack([states.effects, states.strengths[: WEEKS - first_kept, :TEAMS].reshape(-1, used + 1)])
    mean, root = draws[:, 0], draws[:, 1:] - draws[:, :1]

    by_state = (each[:WEEKS, :TEAMS].ravel() for each in (persistence, steps, means))
    centre, prior, design = dense(week, home, away, columns, TEAMS, *by_state, effect)
    marginal = stats.multivariate_normal(design @ centre, design @ prior @ design.T + np.eye(GAMES) / game)
    posterior = np.linalg.inv(np.linalg.inv(prior) + game * design.T @ design)
    expected, kept = centre + posterior @ design.T @ (y - design @ centre) * game, np.ones(len(prior), bool)
    kept[effects : effects + first_kept * TEAMS] = False
    assert deviance.log_likelihood[0] == pytest.approx(marginal.logpdf(y), rel=1e-7)
    np.testing.assert_allclose(mean, expected[kept], atol=1e-4)
    np.testing.assert_allclose(root @ root.T, posterior[kept][:, kept], rtol=1e-3, atol=1e-5 * posterior.max())
