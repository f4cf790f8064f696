import numpy as np
import pytest
from scipy import stats

from seedline.models.leagues import LEAGUES
from seedline.models.odds import home_edge, logistic
from seedline.models.outlook import season_outcomes
from seedline.models.scoring import EDGES, EDGES_PER_BAND, Scoring, outcomes
from tests.support import real


@pytest.mark.parametrize("league", LEAGUES)
def test_scores_never_change_the_odds(league):
    sport = outcomes(LEAGUES[league].scoring)
    np.testing.assert_allclose(sport.p_home + sport.p_tie / 2, logistic(EDGES), atol=1e-12)
    assert sport.chances(EDGES).min() > -1e-12
    margins = np.sign(sport.scorelines[..., 0] - sport.scorelines[..., 1])
    assert (margins[:, 0] == 1).all()
    assert (margins[:, 2] == -1).all()
    assert (margins[:, 1] == 0).all() or not sport.p_tie.any()


def test_at_its_natural_draw_rate_it_is_independent_poisson():
    mean, tilt = 1.4, 0.3
    sport = outcomes(Scoring(mean=mean, level=stats.skellam.pmf(0, mean, mean)))
    margin = stats.skellam(mean * np.exp(tilt), mean * np.exp(-tilt))
    expected = np.array([[margin.sf(0), margin.pmf(0), margin.cdf(-1)]])
    assert sport.chances(home_edge(expected)) == pytest.approx(expected, abs=5e-4)
    assert sport.expected(home_edge(expected), away_sign=1) == pytest.approx(2 * mean * np.cosh(tilt), abs=0.03)


@pytest.mark.parametrize("league", ["nhl", "nba", "nfl", "mlb", "epl", "seriea"])
def test_margins_and_overtime_resemble_a_later_real_season(history, league):
    snapshot = real(history, league, 2018)
    games, sport = snapshot.games[snapshot.games.in_table], season_outcomes(snapshot, 0)
    games = games[~np.isnan(games.fair[:, 0])]
    edge = home_edge(games.fair)
    lines = sport.scorelines[np.abs(edge[:, None] - EDGES[::EDGES_PER_BAND]).argmin(axis=1)].astype(float)

    def expected(values):
        return (sport.chances(edge) * values.mean(axis=-1)).sum(axis=1).mean()

    margin = np.sqrt(expected((lines[..., 0] - lines[..., 1]) ** 2))
    assert margin == pytest.approx(np.sqrt(((games.home_score - games.away_score) ** 2).mean()), rel=0.15)
    assert expected(lines[..., 2] > 0) == pytest.approx((games.decided > 0).mean(), abs=0.03)
    assert sport.chances(edge)[:, 1].mean() == pytest.approx(np.nan_to_num(games.fair[:, 1]).mean(), abs=0.005)
