import jax
import numpy as np
import pytest

from seedline.models.errors import MissingDataError, NotConvergedError
from seedline.models.fit import Diagnostics
from seedline.models.inference import sampler
from seedline.models.inference.diagnostics import mixing
from seedline.models.inference.market_basic import fit
from seedline.models.leagues import LEAGUES
from seedline.models.odds import home_edge
from seedline.models.synthetic import Truth, invent_season
from tests.models.inference.oracles import assert_same_moments, dense_posterior
from tests.support import after, at_end, eve_of, invented, job, opening_day


def observed(snapshot):
    games = snapshot.games[snapshot.games.played]
    return snapshot.week_of(games.day), games.home, games.away, home_edge(games.fair)


def quantities(result):
    """The precisions, whose moments exist even when the prior dominates, then gamma and the home advantage."""
    scales = [result.parameters[f"sigma_{scale}"] ** -2 for scale in ("game", "week", "season")]
    return np.column_stack([*scales, result.parameters["gamma_week"], result.parameters["home_advantage"]])


def test_the_posterior_matches_importance_sampling_on_dense_matrices():
    """Plain NUTS is no oracle here: it misses the funnel in which a game's noise is small."""
    snapshot = after(invented("epl", 2024), 41)
    ours, theirs = fit(snapshot, job(0)), dense_posterior(*observed(snapshot), teams=20, weeks=6)
    mine = np.hstack([quantities(ours), ours.paths["strengths"].reshape(ours.diagnostics.draws, -1)])
    assert_same_moments(mine, ours.diagnostics.min_ess, theirs)


def test_after_one_game_a_team_both_modes_get_their_share():
    """Noise and strength then have the same likelihood: y has variance sigma_game^2 + 2 sigma_season^2."""
    season, _ = invent_season(LEAGUES["nfl"], 2024, opening_day(LEAGUES["nfl"], 2024), 0, Truth(sigma_season=0.3))
    snapshot = after(season, 0)
    y, grid = observed(snapshot)[-1], np.exp(np.linspace(-2, np.log(1000), 1500))
    variance = 1 / grid[:, None] + 2 / grid
    density = variance ** (-(len(y) - 1) / 2) * np.exp(-len(y) * y.var() / (2 * variance)) * grid[:, None] * grid
    all_noise = density[grid[:, None] < grid].sum() / density.sum()
    result = fit(snapshot, job(0))
    share = (result.parameters["sigma_game"] > result.parameters["sigma_season"]).mean()
    assert 0.2 < all_noise < 0.8
    assert share == pytest.approx(all_noise, abs=4 * 0.5 / np.sqrt(result.diagnostics.min_ess))


def test_known_parameters_and_strengths_are_recovered():
    league, covered = LEAGUES["nhl"], []
    true = Truth()._asdict() | {"gamma_week": league.drift.gamma_week, "sigma_week": league.drift.sigma_week}
    for random_seed in (3, 4, 5):
        season, strengths = invent_season(league, 2024, opening_day(league, 2024), random_seed)
        result = fit(at_end(season), job(0))
        for name, value in true.items():
            assert abs(result.parameters[name].mean() - value) < 3.5 * result.parameters[name].std(), name
        low, high = np.quantile(result.paths["strengths"], [0.05, 0.95], axis=0)
        covered.append((low < strengths) & (strengths < high))
    assert np.mean(covered) == pytest.approx(0.9, abs=0.04)


def test_importance_weights_mend_a_wrong_emulator(monkeypatch):
    snapshot = after(invented("epl", 2024), 100)
    right, emulate = quantities(fit(snapshot, job(0))), sampler.emulate

    def tilted(*arguments):
        emulator = emulate(*arguments)
        return emulator._replace(freedom=emulator.freedom + 3)

    monkeypatch.setattr(sampler, "emulate", tilted)
    wrong = fit(snapshot, job(1))
    # Weights this uneven mean a tilt of a quarter of a standard deviation or more, ten times the Monte Carlo error.
    assert wrong.diagnostics.weight_efficiency < 0.95
    assert abs(quantities(wrong)[:, 0].mean() - right[:, 0].mean()) < 0.12 * right[:, 0].std()


def test_a_failing_fit_is_retried_with_more_effort_and_then_refused(monkeypatch):
    snapshot, faults = after(invented("epl", 2024), 20), Diagnostics.faults
    monkeypatch.setattr(Diagnostics, "faults", lambda self: faults(self) if self.draws > 2000 else ["too few"])
    assert fit(snapshot, job(0)).diagnostics.attempts == 3
    monkeypatch.setattr(sampler, "EFFORTS", sampler.EFFORTS[:2])
    with pytest.raises(NotConvergedError, match="2 attempts: too few"):
        fit(snapshot, job(0))


@pytest.mark.parametrize(
    "change",
    [
        {"min_ess": 399},
        {"min_ess": np.nan},
        {"max_rhat": 1.02},
        {"divergences": 1},
        {"weight_efficiency": 0.7},
        {"largest_weight": 11},
    ],
)
def test_each_diagnostic_can_fail_a_fit(change):
    good = Diagnostics(2000, 1500, 1.003, 0, 0.99, 1.2)
    assert not good.faults()
    assert len(good._replace(**change).faults()) == 1


def test_diagnostics_against_theory():
    noise, chains = np.random.default_rng(0).standard_normal((4, 5000, 1)), np.zeros((4, 5000, 1))
    for step in range(1, 5000):
        chains[:, step] = 0.6 * chains[:, step - 1] + noise[:, step]
    ess, rhat = mixing(noise, np.exp(chains))
    assert ess == pytest.approx(20_000 * 0.4 / 1.6, rel=0.1)
    assert rhat < 1.005
    assert mixing(noise, chains + np.arange(4)[:, None, None] / 4)[1] > 1.01
    assert mixing(noise * np.arange(1, 5)[:, None, None], chains)[1] > 1.01


def test_a_new_week_compiles_nothing():
    season, compiled = invented("epl", 2024), []
    fit(after(season, 10), job(0))

    def listen(event, *_, **__):
        compiled.append(event)

    jax.monitoring.register_event_duration_secs_listener(listen)
    fit(after(season, 17), job(1))
    fit(after(invented("bundesliga", 2024), 150), job(2))
    quiet = list(compiled)
    jax.jit(lambda x: x + 17)(1)
    jax.monitoring.unregister_event_duration_listener(listen)
    assert quiet == []
    assert compiled


def test_no_games_is_refused():
    with pytest.raises(MissingDataError, match=r"no priced game.*Models that forecast before the first game"):
        fit(eve_of(invented("nhl", 2024)), job(0))
