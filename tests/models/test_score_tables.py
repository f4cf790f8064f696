"""The score models' distributions, against SciPy and against the simulator."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from seedline.models.forecast import Situation
from seedline.models.leagues import LEAGUES
from seedline.models.outlook import outlook_from
from seedline.models.score_tables import ScoreTables
from seedline.models.simulation import simulate
from seedline.models.snapshot import LOSS, OVERTIME_LOSS, TIED, known_on
from tests.support import assert_share, invented


def near(tables, *rates):
    """Log rates that lie on the tables' grid."""
    return [tables.log_rates[tables.cell(np.log([rate]))] for rate in rates]


def test_plain_poisson_scores():
    tables = ScoreTables(LEAGUES["epl"].scoring, 1.4, 0)
    home, away = near(tables, 2.1, 0.7)
    margin = stats.skellam(np.exp(home), np.exp(away))
    np.testing.assert_allclose(tables.chances(home, away).T, [margin.sf(0), margin.pmf(0), margin.cdf(-1)], atol=1e-7)
    expected = np.outer(*(stats.poisson(np.exp(rate)).pmf(np.arange(10)) for rate in (home, away)))
    np.testing.assert_allclose(tables.final_scores(home, away)[:10, :10], expected, atol=1e-8)


@pytest.mark.parametrize("shift", [0.2, 1.0])
def test_more_draws_leave_each_sides_goals_alone(shift):
    plain, shifted = (ScoreTables(LEAGUES["epl"].scoring, 1.4, each) for each in (0, shift))
    before, after = (tables.final_scores(*near(plain, 3.5, 0.4)) for tables in (plain, shifted))
    assert np.trace(after) > np.trace(before)
    for axis in (0, 1):
        np.testing.assert_allclose(after.sum(axis=axis), before.sum(axis=axis), atol=1e-12)


@pytest.mark.parametrize(("league", "margins", "totals"), [("nba", 12, 17.5), ("nfl", 13.5, 13.5), ("nhl", 2.4, 2.4)])
def test_each_sport_has_its_spreads_and_its_endings(league, margins, totals):
    sport = LEAGUES[league].scoring
    tables = ScoreTables(sport, sport.mean, 0.5)
    rates = near(tables, 1.04 * sport.mean, sport.mean)
    board = tables.final_scores(*rates)
    home, away = np.indices(board.shape)
    results = [board[home > away].sum(), np.trace(board), board[home < away].sum()]
    np.testing.assert_allclose(results, tables.chances(*rates)[0], atol=5e-4)
    assert (results[1] > 0) == (league == "nfl")
    for values, spread in ((home - away, margins), (home + away, totals)):
        assert np.sqrt((board * values**2).sum() - (board * values).sum() ** 2) == pytest.approx(spread, rel=0.05)


@pytest.mark.parametrize("league", ["nhl", "nba", "nfl", "epl"])
def test_simulated_seasons_have_the_tabulated_odds(league):
    season = invented(league, 2024)
    unpriced = replace(season, prices=season.prices[season.prices.game < 0])
    snapshot, random = known_on(unpriced, season.games.day[len(season.games) * 3 // 4].item()), np.random.default_rng(0)
    sport, size, seasons = snapshot.league.scoring, len(snapshot.teams), 8000
    unit, same = 1 / sport.log_odds_per_log_rate, np.ones(2000)
    draws = {name: np.outer(same, unit * random.normal(0, 0.4, size)) for name in ("strengths", "attack", "defence")}
    draws |= {
        "home_advantages": np.outer(same, unit * random.uniform(0, 0.8, size)),
        "intercept": same * np.log(sport.mean),
    }
    draws |= {"level_shift": 0.5 * same, "sigma_week": 0.15 * unit * same, "sigma_pace_week": 0.1 * unit * same}
    outlook, games = outlook_from(draws, snapshot), Situation(snapshot).upcoming
    results = simulate(Situation(snapshot), outlook, seasons, 0).results / seasons

    chances, played = outlook.game_chances(games), snapshot.games[snapshot.games.played]
    np.subtract.at(results, (np.column_stack([played.home, played.away]), played.results), 1)
    wins = np.bincount(games.home, chances[:, 0], size) + np.bincount(games.away, chances[:, 2], size)
    np.testing.assert_allclose(
        results[:, :TIED].sum(axis=1), wins, atol=5 * np.sqrt(2 * len(games) / size / 3 / seasons)
    )
    assert_share(results[:, TIED].sum() / 2 * seasons, len(games) * seasons, chances[:, 1].mean(), sigmas=8)
    overtime = results[:, OVERTIME_LOSS].sum() / results[:, LOSS:].sum()
    level = outlook.tables.level[tuple(map(outlook.tables.cell, outlook.log_rates(games.home, games.away, True)))]
    assert overtime == pytest.approx(level.mean() * (1 - sport.tie_share), rel=0.06)
