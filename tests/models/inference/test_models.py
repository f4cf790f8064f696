"""`market` and the score models. benchmarks/recovery.py and paper.py are the long forms of the first tests."""

from dataclasses import replace
from functools import partial

import jax
import numpy as np
import pytest
from numpyro.infer import MCMC, NUTS

from seedline.models.errors import MissingDataError
from seedline.models.fit import MODELS
from seedline.models.inference import market, poisson
from seedline.models.leagues import LEAGUES
from seedline.models.outlook import outlook_from
from seedline.models.snapshot import chapter_of
from seedline.models.teams import Team
from tests.models.inference.oracles import assert_same_moments, full_score_model
from tests.models.inference.truths import ranks
from tests.support import after, eve_of, invented, job, real


@pytest.mark.parametrize(("model", "seasons"), [("blend", 6), ("market", 3), ("poisson-dynamic", 4), ("poisson", 8)])
def test_intervals_cover_the_truth_at_their_rate(model, seasons):
    shares = ranks(model, seasons, job())
    by_team = np.concatenate([values for values in shares.values() if len(values) > seasons])
    league = np.concatenate([values for values in shares.values() if len(values) == seasons])
    # A team's weeks are much alike, so the error is that of about 200 independent values.
    assert (np.abs(by_team - 0.5) < 0.45).mean() == pytest.approx(0.9, abs=0.06)
    assert (np.abs(by_team - 0.5) < 0.25).mean() == pytest.approx(0.5, abs=0.1)
    assert (np.abs(league - 0.5) < 0.45).mean() > 0.7


def test_the_whitened_score_model_matches_plain_nuts():
    snapshot = after(invented("epl", 2024), 118)
    ours, games, league = poisson.fit_dynamic(snapshot, job()), snapshot.chapter.games, snapshot.league
    model = partial(
        full_score_model, games.week, games.home, games.away, games.scores, 20, 17, league.scoring, league.drift
    )
    with jax.enable_x64(True):
        plain = MCMC(NUTS(model), num_warmup=400, num_samples=2000, progress_bar=False)
        plain.run(jax.random.key(0))
    draws, names = plain.get_samples(), ("sigma_home", "intercept", "home_advantage")
    sigmas = ("sigma_start", "sigma_week", "sigma_pace_start", "sigma_pace_week")
    mine = [
        *(ours.parameters[name] for name in (*sigmas, *names)),
        ours.paths["attack"][:, 0],
        ours.paths["defence"][:, -1],
    ]
    theirs = [
        draws["sigmas"].reshape(-1, 4),
        *(draws[name] for name in names),
        draws["attack"][:, 0],
        draws["defence"][:, -1],
    ]
    assert_same_moments(np.column_stack(mine), ours.diagnostics.min_ess, np.column_stack(theirs))


@pytest.mark.parametrize("priors", ["default", "published"])
def test_poisson_fits_the_home_and_away_goal_means(history, priors):
    snapshot = real(history, "epl", 2023)
    fit, games = poisson.fit_static(snapshot, job(priors=priors)), snapshot.games
    outlook = outlook_from(fit.parameters | {name: path[:, -1] for name, path in fit.paths.items()}, snapshot)
    fitted = np.exp(outlook.log_rates(games.home, games.away, True)).mean(axis=(1, 2))
    np.testing.assert_allclose(fitted, [games.home_score.mean(), games.away_score.mean()], atol=0.02)
    for values in (
        outlook.strengths,
        outlook.paces,
        outlook.home_advantages - fit.parameters["home_advantage"][:, None],
    ):
        np.testing.assert_allclose(values.sum(axis=1), 0, atol=1e-5)


def test_a_club_that_wins_everything_and_one_that_never_scores():
    season = invented("epl", 2024)
    games = season.games
    scores = [
        np.select([own == 0, other == 0, own == 1], [5, 0, 0], score)
        for own, other, score in (
            (games.home, games.away, games.home_score),
            (games.away, games.home, games.away_score),
        )
    ]
    snapshot = after(replace(season, games=replace(games, home_score=scores[0], away_score=scores[1])), 40)
    means = {name: path[:, -1].mean(axis=0) for name, path in poisson.fit_static(snapshot, job()).paths.items()}
    assert [means[name].argmax() for name in ("strengths", "attack", "defence")] == [0, 0, 0]
    assert means["attack"].argmin() == 1
    with pytest.raises(MissingDataError, match="has not scored at home"):
        poisson.fit_static(snapshot, job(priors="published"))


@pytest.mark.parametrize("model", ["blend", "market", "poisson-dynamic"])
def test_strengths_carry_over_less_across_a_gap_and_a_promoted_club_starts_low(model):
    last, season = chapter_of(invented("epl", 2023)), invented("epl", 2024, random_seed=1)
    last = replace(last, teams=(Team("gone", "Gone"), *last.teams[1:]))
    next_year, after_a_gap = (
        MODELS[model]
        .load()(eve_of(replace(season, history=(replace(last, year=year),))), job())
        .paths["strengths"][:, -1]
        for year in (2023, 2020)
    )
    usual = LEAGUES["epl"].drift
    assert next_year[:, 0].mean() == pytest.approx(usual.newcomer, abs=0.15)
    slope = np.polyfit(next_year.mean(axis=0)[1:], after_a_gap.mean(axis=0)[1:], 1)[0]
    assert slope == pytest.approx(usual.gamma_season**3, abs=0.08)
    assert (after_a_gap.std(axis=0) > next_year.std(axis=0))[1:].all()


def test_results_without_prices_are_not_passed_off_as_last_seasons_strengths():
    season = invented("epl", 2024)
    unpriced = replace(
        season, prices=season.prices[season.prices.game < 0], history=(chapter_of(invented("epl", 2023)),)
    )
    with pytest.raises(MissingDataError, match="need no odds: blend, poisson-dynamic, poisson"):
        market.fit(after(unpriced, 30), job())


def test_a_night_without_a_refit_has_the_posterior_of_a_refit():
    season = invented("epl", 2024)
    anchor, later = market.fit(after(season, 100), job()).anchor, after(season, 106)
    filtered, refitted = market.fit(later, job(1, anchor=anchor)), market.fit(later, job(2))
    assert (filtered.diagnostics.attempts, filtered.anchor) == (0, None)
    ours, theirs = (
        np.column_stack([*fit.parameters.values(), fit.paths["strengths"][:, -1]]) for fit in (filtered, refitted)
    )
    assert_same_moments(ours, filtered.diagnostics.min_ess, theirs)
    assert market.fit(after(season, 250), job(anchor=anchor._replace(log_posterior=3 * anchor.log_posterior))).anchor


def test_batched_chains_as_on_a_gpu_agree():
    snapshot = after(invented("epl", 2024), 60)
    batched, plain = (poisson.fit_static(snapshot, each) for each in (job(1, is_batched=True), job(2)))
    ours, theirs = (np.column_stack([*fit.parameters.values(), fit.paths["attack"][:, 0]]) for fit in (batched, plain))
    assert_same_moments(ours, batched.diagnostics.min_ess, theirs)
