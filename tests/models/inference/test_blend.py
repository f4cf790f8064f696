"""`blend`'s filter against a plain one, and what it makes of the schedule. test_models.py has its recovery."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from scipy import stats

from seedline.models.circumstances import effects_of, starter_shares, starters_ahead
from seedline.models.forecast import Situation, carry_forward
from seedline.models.games import PLAYOFF
from seedline.models.inference import blend, tape
from seedline.models.leagues import LEAGUES
from seedline.models.outlook import outlook_from
from seedline.models.scoring import LINE_TAILS
from seedline.models.simulation import simulate
from seedline.models.snapshot import known_on
from seedline.tasks.seasons import load_season
from tests.support import after, assert_share, invented, job


def tape_on(snapshot):
    return tape.tape_of(snapshot.league, [snapshot.chapter], snapshot.first_day, np.datetime64(snapshot.as_of))


def usual_point(league):
    return blend.parameters_at(blend.usual_values(league.drift)[None])


def plain_filter(read, point):
    """A Kalman filter on whole matrices, which forgets the covariance between teams after each game."""
    game_sd, week_sd, form_sd, form_days, _, home_sd, _, reaction = point
    size, usual, (sport,) = read.teams, read.league.drift, read.sport
    mean = np.r_[np.zeros(2 * size), usual.home_advantage, np.zeros(3 + size)]
    covariance = np.diag(np.repeat([usual.sigma_start, form_sd, 0.1, home_sd], [size, size, 4, size]) ** 2)
    owner = np.r_[np.arange(size), np.arange(size), size + np.arange(4 + size)]
    kept, log_likelihood = np.repeat([1, np.exp(-1 / form_days), 1], [size, size, 4 + size]), 0
    noise = np.repeat([week_sd**2 / 7, form_sd**2 * (1 - kept[size] ** 2), 0], [size, size, 4 + size])
    for day in read.days:
        mean, covariance = kept * mean, np.outer(kept, kept) * covariance + np.diag(noise)
        for game in read.games[day["first_game"] : day["end_game"]]:
            sides = np.eye(size)[game["sides"]].T @ [1, -1]
            design = np.r_[sides, sides, game["effects"], game["effects"][0] * np.eye(size)[game["sides"][0]]]
            error, doubt = game["line"] - design @ mean, design @ covariance @ design
            log_likelihood += stats.t.logpdf(error, LINE_TAILS, scale=np.sqrt(doubt + game_sd**2))
            weight = (LINE_TAILS + 1) / (LINE_TAILS + error**2 / (doubt + game_sd**2))
            gain = covariance @ design / (doubt + game_sd**2 / weight)
            mean, covariance = mean + gain * error, covariance - np.outer(gain, design @ covariance)
            covariance *= owner[:, None] == owner
            surprise = (game["margin"] - sport["margin_slope"] * game["line"]) / sport["margin_sd"]
            mean[:size] += sides * reaction * np.clip(surprise, -4, 4)
    return mean[:size] + mean[size : 2 * size], log_likelihood - len(read.games) * stats.t.logpdf(0, LINE_TAILS)


def test_the_filter_matches_a_plain_one():
    read, point = tape_on(after(invented("nhl", 2024), 40)), usual_point(LEAGUES["nhl"])
    teams, _, deviance = tape.Filter(point, read).read(read)
    strengths, log_likelihood = plain_filter(read, point[0])
    np.testing.assert_allclose(teams["lasting"][0] + teams["form"][0], strengths, atol=1e-10)
    assert -deviance.sum() / 2 == pytest.approx(log_likelihood)


def test_a_filter_that_goes_on_is_where_a_fresh_one_gets_to_unless_the_past_has_changed():
    season = invented("mlb", 2024)
    early, late = (tape_on(after(season, days)) for days in (20, 33))
    (carried := tape.Filter(usual_point(season.league), early)).read(early)
    assert late.continues(early)
    fresh = tape.Filter(usual_point(season.league), late)
    for ours, theirs in zip(carried.read(late), fresh.read(late), strict=True):
        np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_array_equal(carried.weeks[:, :5], fresh.weeks[:, :5])
    corrected = replace(season, games=replace(season.games, home_score=season.games.home_score + 1))
    assert not tape_on(after(corrected, 33)).continues(early)


def test_rest_and_the_rotation_follow_the_schedule():
    day, home, away = np.datetime64("2024-04-01") + np.array([0, 1, 5]), np.array([0, 2, 0]), np.array([1, 0, 1])
    effects = effects_of(day, home, away, day > day[0], day > day[1])
    np.testing.assert_allclose(effects[1:], [[1, 0, -1, np.log(14 / 2)], [1, 1, 0, np.log(4 / 5)]])
    # Team 0's ace pitched yesterday, and with a game every day is due again in the fifth and tenth.
    day, home, away = np.datetime64("2024-04-01") + np.arange(16), np.zeros(16, int), np.ones(16, int)
    worth = starters_ahead(np.eye(6)[:2] * [[1], [0]], starter_shares(day, home, away)[6:], home[6:], away[6:])
    assert np.argsort(-worth)[:2].tolist() == [4, 9]


@pytest.fixture(scope="module")
def nba(history):
    snapshot = known_on(load_season(history, LEAGUES["nba"], 2017, "blend"), date(2018, 2, 5))
    draws = carry_forward(blend.fit(snapshot, job()), snapshot, 0).draws()
    return Situation(snapshot), outlook_from(draws, snapshot), draws


def test_the_real_market_punishes_back_to_backs_and_reacts_to_margins(nba):
    *_, draws = nba
    assert np.quantile(draws["back_to_back"], 0.99) < -0.1
    assert np.quantile(draws["reaction"], 0.01) > 0.02


def test_game_odds_agree_with_the_simulated_seasons(nba):
    situation, outlook, _ = nba
    games, chances, simulated = (
        situation.games,
        outlook.game_chances(situation.games),
        simulate(situation, outlook, 8000, 0),
    )
    assert_share(simulated.leverage.results[:, 0], 8000, chances[simulated.leverage.rows, 0])
    expected = np.bincount(games.home, chances[:, 0]) + np.bincount(games.away, chances[:, 2])
    wins = simulated.results[:, :3].sum(axis=1) / 8000 - situation.standings.table["wins"]
    np.testing.assert_allclose(wins, expected, atol=0.25)


def test_only_a_postseason_game_gets_the_postseasons_home_advantage(nba):
    situation, outlook, draws = nba
    regular = situation.games[np.array([0])]
    both = outlook.game_chances(regular + replace(regular, stage=regular.stage + PLAYOFF))[:, 0]
    without = replace(outlook, effects=outlook.effects * [1, 0, 1, 1]).game_chances(regular)[0, 0]
    assert both[0] == without
    assert np.diff(np.log(both / (1 - both)))[0] == pytest.approx(draws["postseason_home"].mean(), rel=0.1)
