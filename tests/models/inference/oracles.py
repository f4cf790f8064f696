"""The models written the slow and obvious ways."""

import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro.diagnostics import effective_sample_size
from numpyro.distributions import LogNormal, Normal, Poisson, Uniform
from scipy.linalg import block_diag, solve_triangular

from seedline.models.inference import score_priors as priors


def assert_same_moments(ours, ess, theirs):
    """Each column's mean and variance, within Monte Carlo error."""
    centre = theirs.mean(axis=0)
    for power in (1, 2):
        first, second = (ours - centre) ** power, (theirs - centre) ** power
        # Draws that alternate pin a mean down better than a variance.
        ours_worth = ess if power == 1 else np.minimum(ess, effective_sample_size(first[None]))
        variance = first.var(axis=0) / ours_worth + second.var(axis=0) / effective_sample_size(second[None])
        assert np.abs((first.mean(axis=0) - second.mean(axis=0)) / np.sqrt(variance)).max() < 4.5


def dense(week, home, away, effects, teams, persistence, step, mean, effect):
    """The prior mean and covariance of (effects, strengths), and their design matrix."""
    states, count = np.eye(len(step)), effects.shape[1]
    carry = np.linalg.inv(states - np.diag(persistence[teams:], -teams))
    design = np.hstack([effects, states[week * teams + home] - states[week * teams + away]])
    return np.r_[np.zeros(count), carry @ mean], block_diag(np.diag(1 / effect), carry / step @ carry.T), design


def dense_posterior(week, home, away, y, teams, weeks, proposals=40_000, draws=1500):
    """`market-basic`'s precisions, gamma_week, home advantage and centred strengths, resampled from a wide box."""
    random, hosted = np.random.default_rng(0), np.ones((len(y), 1))
    points = np.exp(random.uniform(np.log([25, 10, 8, 0.5]), np.log([1000, 1000, 150, 1.3]), (proposals, 4)))
    sides = np.eye(teams)[home] - np.eye(teams)[away]
    shared, lag = sides @ sides.T, np.arange(weeks)[:, None] - np.arange(weeks)
    log_weights = np.log(points).sum(axis=1)  # the priors are flat in the values, and the box in their logs
    for index, (game, step, first, gamma) in enumerate(points):
        carry = np.tril(gamma ** np.abs(lag))
        by_week = carry / np.r_[first, [step] * (weeks - 1)] @ carry.T
        root = np.linalg.cholesky(by_week[week][:, week] * shared + 100**2 + np.eye(len(y)) / game)
        log_weights[index] -= np.log(root.diagonal()).sum() + (solve_triangular(root, y, lower=True) ** 2).sum() / 2
    running, rows = np.exp(log_weights - log_weights.max()).cumsum(), []
    for point in points[running.searchsorted((np.arange(draws) + 0.5) * running[-1] / draws)]:
        game, step, first, gamma = point
        steps = np.repeat([first] + [step] * (weeks - 1), teams)
        _, prior, design = dense(week, home, away, hosted, teams, 0 * steps + gamma, steps, 0 * steps, np.array([1e-4]))
        root = np.linalg.cholesky(np.linalg.inv(prior) + game * design.T @ design)
        half = solve_triangular(root, game * design.T @ y, lower=True) + random.normal(size=len(prior))
        advantage, *strengths = solve_triangular(root.T, half)
        strengths = np.reshape(strengths, (weeks, teams))
        rows.append([*point, advantage, *(strengths - strengths.mean(axis=1, keepdims=True)).ravel()])
    return np.array(rows)


def full_model(week, home, away, y, teams, weeks):
    """Every state is sampled. They are written non-centred, which is the form that plain NUTS does best on."""
    game, step, first = numpyro.sample("precisions", Uniform(0, 1000).expand([3])) ** -0.5
    gamma = numpyro.sample("gamma_week", Uniform(0, 1.5))
    advantage = numpyro.sample("home_advantage", Normal(0, 100))
    shocks = numpyro.sample("shocks", Normal().expand([weeks, teams])) * jnp.full(weeks, step).at[0].set(first)[:, None]
    lag = np.arange(weeks)[:, None] - np.arange(weeks)
    theta = jnp.where(lag >= 0, gamma ** np.abs(lag), 0) @ shocks
    numpyro.deterministic("centred", theta - theta.mean(axis=1, keepdims=True))
    numpyro.sample("y", Normal(advantage + theta[week, home] - theta[week, away], game), obs=y)


def full_score_model(week, home, away, scores, teams, weeks, sport, usual):
    """One season of `poisson-dynamic` in soccer, with every state sampled, non-centred."""
    unit, shares = 1 / sport.log_odds_per_log_rate, np.array([[1], [priors.USUAL_PACE]])
    medians = unit * shares * [usual.sigma_start, usual.sigma_week]
    sigmas = numpyro.sample("sigmas", LogNormal(np.log(medians), priors.DOUBTS[:, ::2]))
    sigma_home = numpyro.sample("sigma_home", LogNormal(np.log(priors.USUAL_HOME * medians[0, 0]), priors.DOUBTS[1, 0]))
    intercept = numpyro.sample("intercept", Normal(np.log(sport.mean), priors.INTERCEPT_DOUBT))
    advantage = numpyro.sample("home_advantage", Normal(unit * usual.home_advantage, unit * priors.HOME_DOUBT))
    grounds = sigma_home * numpyro.sample("grounds", Normal().expand([teams]))
    shocks = (
        numpyro.sample("shocks", Normal().expand([2, weeks, teams])) * sigmas[:, np.minimum(np.arange(weeks), 1), None]
    )
    lag = np.arange(weeks)[:, None] - np.arange(weeks)
    quality, pace = np.where(lag >= 0, usual.gamma_week ** np.abs(lag), 0) @ (
        shocks - shocks.mean(axis=2, keepdims=True)
    )
    attack = numpyro.deterministic("attack", (quality + pace) / 2)
    defence = numpyro.deterministic("defence", (quality - pace) / 2)
    ours = attack[week, home] - defence[week, away] + advantage + (grounds - grounds.mean())[home]
    logs = intercept + jnp.stack([ours, attack[week, away] - defence[week, home]], axis=1)
    numpyro.sample("scores", Poisson(jnp.exp(logs)), obs=scores)
