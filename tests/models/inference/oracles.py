"""The models written the slow and obvious ways."""

import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro.diagnostics import effective_sample_size
from numpyro.distributions import LogNormal, Normal, Poisson, Uniform
from scipy.linalg import block_diag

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
