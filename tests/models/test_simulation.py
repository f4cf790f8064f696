"""Invariants in every league, and simulated shares against closed forms."""

from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from seedline.models.forecast import Situation
from seedline.models.games import SCHEDULED
from seedline.models.leagues import LEAGUES
from seedline.models.odds import logistic
from seedline.models.rules import Decider, Round, Tier
from seedline.models.rulings import LotteryBar, Rulings
from seedline.models.simulation import simulate
from seedline.models.snapshot import known_on
from seedline.models.standings import Standings
from seedline.tasks.seasons import load_season
from tests.support import assert_share, at_end, eve_of, fixed_outlook, invented, play, position, real, season_of

ERAS = [(name, year) for name, league in LEAGUES.items() for year in league.eras if not league.rules(year).stoppage]


def whole(league, year):
    season = invented(league, year)
    return replace(season, league=replace(season.league, rulings=Rulings()))


def places(league, year):
    """How many teams each event has, from the leagues' own formats."""
    if league in ("nhl", "nba"):
        playoffs, divisions = 16, 4 if league == "nhl" and year >= 2013 else 6
    elif league == "nfl":
        playoffs, divisions = 14 if year >= 2020 else 12, 8
    elif league == "mlb":
        playoffs, divisions = 16 if year == 2020 else 8 if year < 2012 else 10 if year < 2022 else 12, 6
    else:
        bands = LEAGUES[league].rules(year).places
        return {"win_title": 1, "best_record": 1, "worst_record": 1} | {
            name: b - a + 1 for name, (a, b) in bands.items()
        }
    rounds = {"make_playoffs": playoffs, "make_quarterfinal": 8, "make_semifinal": 4, "make_final": 2, "win_title": 1}
    optional = {"bye": 16 - playoffs if playoffs > 8 else 0, "make_playin": 8 * (league == "nba" and year >= 2020)}
    return (
        rounds
        | {"win_division": divisions, "best_record": 1, "worst_record": 1}
        | {k: v for k, v in optional.items() if v}
    )


@pytest.mark.parametrize(("league", "year"), ERAS)
def test_each_round_sums_to_its_places(league, year):
    snapshot = eve_of(whole(league, year))
    strengths = np.random.default_rng(year).normal(0, 0.4, (50, len(snapshot.teams)))
    simulated = play(snapshot, 500, strengths=strengths, home_advantage=0.2, gamma_week=0.99, sigma_week=0.05)
    totals = {name: event.sum() / 500 for name, event in simulated.events.items() if name != "first_pick"}
    assert totals == places(league, year)
    assert (simulated.results.sum(axis=1) == 500 * snapshot.rules.games).all()
    assert (simulated.places.sum(axis=1) == 500).all()
    if snapshot.rules.draft:
        assert (simulated.picks.sum(axis=1) == 500).all()
        assert simulated.picks.shape[1] > len(snapshot.teams) or (simulated.picks.sum(axis=0) == 500).all()


@pytest.mark.parametrize("league", LEAGUES)
@settings(max_examples=4)
@given(seed=st.integers(0, 2**32), level=st.sampled_from([1.0, 0.9, 0.0]))
def test_ranks_are_a_permutation_even_if_every_game_is_level(league, seed, level):
    season, random = whole(league, 2018), np.random.default_rng(seed)
    home = 1 + (random.random(len(season.games)) >= level) * random.choice([-1, 1], len(season.games))
    snapshot = at_end(replace(season, games=replace(season.games, home_score=home, away_score=home * 0 + 1)))
    standings = Standings(snapshot)
    for column, groups in (("group_rank", standings.format.group), ("division_rank", standings.format.division)):
        for group in set(groups):
            ranks = np.array(standings.table[column])[groups == group]
            assert sorted(ranks) == list(range(1, len(ranks) + 1))
    by_place = play(snapshot, 50).places.sum(axis=0)
    assert (by_place % 50 == 0).all()
    assert by_place.sum() == 50 * len(snapshot.teams)


@pytest.mark.parametrize("league", LEAGUES)
def test_equal_teams_get_equal_odds(league):
    """Each team hosts the next in its division, and the order of play is rotated so that nobody's is special."""
    template, times, seasons = whole(league, 2024), Counter(), 0
    ids = [
        [team.team_id for team in template.teams if team.division == name]
        for name in dict.fromkeys(t.division for t in template.teams)
    ]
    for shift in range(size := len(ids[0])):
        ring = [
            f"{members[index - shift]} v {members[(index - shift - 1) % size]}"
            for members in ids
            for index in range(size)
        ]
        season = season_of(template.league, 2024, *ring, games=2, round_robin=False)
        simulated = play(eve_of(season), 20_000 // size, shift, home_advantage=0.3)
        seasons += simulated.seasons
        for name, event in simulated.events.items():
            times[name] += event
    for count in times.values():
        assert_share(count, seasons, np.full(len(count), count.mean() / seasons))


@pytest.mark.parametrize("league", LEAGUES)
def test_the_thread_count_changes_nothing_and_the_random_seed_does(league):
    snapshot = eve_of(whole(league, 2024))
    strengths = np.random.default_rng(0).normal(0, 0.4, (7, len(snapshot.teams)))
    one, three, other = (
        play(snapshot, 1001, seed, threads, strengths=strengths, sigma_week=0.1)
        for seed, threads in ((5, 1), (5, 3), (6, 1))
    )
    np.testing.assert_equal(one._asdict(), three._asdict())
    assert (one.totals != other.totals).any()


def test_compiled_and_plain_ranking_agree_on_real_seasons(history):
    for league, year in product(LEAGUES, (2015, 2018, 2019, 2020, 2024)):
        snapshot = real(history, league, year)
        assert (play(snapshot, 1).places.argmax(axis=1) + 1).tolist() == Standings(snapshot).table["group_rank"]


def test_wins_are_binomial_and_favour_the_strong_and_the_host():
    snapshot = eve_of(
        season_of(
            "nba",
            2018,
            *["BOS v MIA"] * 10,
            groups={"": {"": ("BOS", "MIA")}},
            games=10,
            seeds=(Tier(best=2),),
            rounds=(),
            draft=None,
        )
    )
    simulated = play(snapshot, 100_000, strengths=[0.5, 0], home_advantage=0.25)
    assert_share(simulated.totals[0, :11].sum(axis=1), 100_000, stats.binom.pmf(range(11), 10, logistic(0.75)))


def test_game_probabilities_agree_with_drifting_simulations():
    snapshot = eve_of(whole("epl", 2024))
    upcoming, strengths = (
        Situation(snapshot).upcoming,
        np.random.default_rng(1).normal(np.linspace(-1, 1, 20), 0.2, (500, 20)),
    )
    outlook = fixed_outlook(snapshot, strengths, home_advantage=0.3, gamma_week=0.97, sigma_week=0.1)
    chances, expected = outlook.game_chances(upcoming), np.zeros(20)
    np.add.at(expected, upcoming.home, chances[:, 0] + chances[:, 1] / 2)
    np.add.at(expected, upcoming.away, chances[:, 2] + chances[:, 1] / 2)
    results = simulate(Situation(snapshot), outlook, 40_000, 0).results / 40_000
    # Over 38 games: four standard errors are 0.1, and the Normal-logistic approximation adds a little.
    np.testing.assert_allclose(results[:, 0] + results[:, 3] / 2, expected, atol=0.15)


def test_a_posted_line_prices_its_game():
    snapshot = eve_of(season_of("epl", 2024, "a v b", "b v a", clubs=2, games=2, seeds=(Tier(best=2),), places={}))
    upcoming = (situation := Situation(snapshot)).upcoming
    upcoming.fair[:] = [[0.1, 0.2, 0.7], [0.7, 0.2, 0.1]]
    outlook = fixed_outlook(snapshot, [3.0, -3.0])
    np.testing.assert_allclose(outlook.game_chances(upcoming), upcoming.fair)
    assert_share(simulate(situation, outlook, 20_000, 0).results[0, [0, 3, 4]], 40_000, [0.1, 0.2, 0.7])


def test_a_series_in_progress_goes_on_from_its_score_and_venue(history):
    snapshot = real(history, "nhl", 2017, "2018-06-04")  # Washington lead 3-1, and Vegas host games 5 and 7
    strengths = np.zeros(31)
    strengths[vegas := position(snapshot, "VGK")] = 0.25
    titles = play(snapshot, 100_000, strengths=strengths, home_advantage=0.5).events["win_title"]
    assert_share(titles[vegas], 100_000, logistic(0.75) ** 2 * logistic(-0.25))
    assert titles[vegas] + titles[position(snapshot, "WSH")] == 100_000


def test_series_odds_match_enumeration():
    outlook = fixed_outlook(eve_of(whole("nhl", 2024)), np.linspace(0.3, -0.3, 32), home_advantage=0.2)
    game = logistic(0.6 + 0.2 * np.array([1, 1, -1, -1, 1, -1, 1]))
    by_hand = sum(np.where(won, game, 1 - game).prod() for won in product([0, 1], repeat=7) if sum(won) >= 4)
    assert outlook.series_chance(0, 31, "HHAAHAH") == pytest.approx(by_hand, abs=1e-5)


def test_the_play_in_gives_seven_and_eight_two_chances(history):
    snapshot = real(history, "nba", 2023, "2024-04-14")
    seeds, playoffs = np.array(Standings(snapshot).table["seed"]), play(snapshot, 20_000).events["make_playoffs"]
    assert_share(playoffs, 20_000, np.select([seeds == 0, seeds <= 6, seeds <= 8], [0, 1, 0.75], 0.25))


def test_ninth_had_to_win_twice_in_the_bubble(history):
    snapshot = real(history, "nba", 2019, "2020-08-14")
    events = play(snapshot, 20_000).events
    assert_share(events["make_playoffs"][position(snapshot, "MEM")], 20_000, 0.25)
    assert {snapshot.teams[team].team_id for team in np.flatnonzero(events["make_playin"])} == {"POR", "MEM"}


@pytest.mark.parametrize(
    ("level", "cut", "expected"),
    [
        (2, 1, [1 / 2, 1 / 2]),
        (3, 1, [1 / 4, 1 / 4, 1 / 2]),
        (3, 2, [3 / 4, 3 / 4, 1 / 2]),
        (4, 1, [1 / 4] * 4),
        (4, 3, [3 / 4] * 4),
    ],
)
def test_tiebreaker_games_form_a_ladder(level, cut, expected):
    names = "abcd"[:level]  # each beats a team of its own, by a margin that orders them
    results = [f"{name} {9 - index}-0 {name}{name}" for index, name in enumerate(names)]
    season = season_of(
        "epl",
        2024,
        *results,
        clubs=2 * level,
        games=1,
        round_robin=False,
        seeds=(Tier(best=cut),),
        places={},
        deciders=(Decider(cut),),
    )
    assert_share(play(at_end(season), 20_000).places[::2, :cut].sum(axis=1), 20_000, expected)


def test_reseeding_sends_the_worst_seed_left_to_the_best():
    """Six seeds: 6 always beats 3, and only seed 1 can beat 6... so who reaches the final shows who met whom."""
    results = [f"{name} {9 - index}-0 {name}{name}" for index, name in enumerate("abcdef")]
    strengths = np.repeat([40.0, 10, 0, 20, 0, 30], 2)

    def finalists(reseed):
        rounds = Round(((3, 6), (4, 5))), Round(((1, 4), (2, 3)), reseed=reseed), Round(((1, 2),))
        season = season_of(
            "epl", 2024, *results, clubs=12, games=1, round_robin=False, seeds=(Tier(best=6),), places={}, rounds=rounds
        )
        snapshot = at_end(season)
        times = play(snapshot, 200, strengths=strengths).events["make_final"]
        return {snapshot.teams[team].team_id for team in np.flatnonzero(times > 190)}

    assert (finalists(None), finalists("seed")) == ({"a", "f"}, {"a", "d"})


def worst_first(snapshot):
    table = Standings(snapshot).table
    return np.argsort(table["wins"] if table["points"][0] is None else table["points"], kind="stable")


def test_nhl_worst_team_picks_first_a_quarter_of_the_time(history):
    snapshot = real(history, "nhl", 2023)
    picks = play(snapshot, 100_000).picks[worst_first(snapshot)]
    assert_share(picks[0, :3], 100_000, [0.255, 0.188, 0.557], sigmas=5)  # as the league publishes them
    assert picks[11:, 0].sum() == 0


def test_nba_lottery_matches_the_published_odds_and_level_teams_share(history):
    snapshot = real(history, "nba", 2018)  # Cleveland and Phoenix, second and third worst, were level
    picks = play(snapshot, 100_000).picks
    assert_share(picks[position(snapshot, "NYK"), :6], 100_000, [0.14, 0.134, 0.127, 0.12, 0.479, 0], sigmas=5)
    level = [position(snapshot, team) for team in ("NOP", "MEM", "DAL")]
    assert_share(picks[level, 0], 100_000, [0.06] * 3)


def test_a_barred_baseball_team_drops_its_chances(history):
    snapshot = real(history, "mlb", 2025)
    picks = play(snapshot, 100_000).picks
    assert_share(picks[position(snapshot, "CWS"), 0], 100_000, 165 / 595)
    assert [picks[position(snapshot, team)].argmax() + 1 for team in ("COL", "WSH", "LAA")] == [10, 11, 12]


def test_level_baseball_teams_pick_by_the_season_before(history):
    snapshot = real(history, "mlb", 2017)  # Detroit and San Francisco were 64-98, after 86 and 87 wins
    assert play(snapshot, 100).events["first_pick"][position(snapshot, "DET")] == 100


def test_the_three_two_one_lottery(history):
    season = load_season(history, LEAGUES["nba"], 2023)
    rules = LEAGUES["nba"].rules(2026)
    snapshot = known_on(replace(season, league=replace(season.league, eras={2023: rules})), date(2024, 7, 1))
    picks = play(snapshot, 100_000).picks
    balls = dict.fromkeys(["DET", "WAS"], 2) | dict.fromkeys(["SAS", "TOR", "HOU", "UTA"], 3)
    balls |= dict.fromkeys(["CHI", "ATL", "SAC", "GSW"], 2) | {"MIA": 1, "NOP": 1, "LAL": 0, "PHI": 0}
    assert_share(picks[[position(snapshot, team) for team in balls], 0], 100_000, np.array(list(balls.values())) / 37)
    assert picks[position(snapshot, "DET"), 12:].sum() == 0 < picks[position(snapshot, "SAS"), 15]

    barred = replace(
        season.league,
        eras={2023: rules},
        rulings=Rulings(lottery_bars=(LotteryBar(season=2023, team="DET", earliest_pick=6),)),
    )
    detroit = play(known_on(replace(season, league=barred), date(2024, 7, 1)), 2000).picks[position(snapshot, "DET")]
    assert detroit[5:12].sum() == 2000


def test_an_unplayed_game_can_still_end_any_way_that_the_rules_need():
    season = whole("nhl", 2024)
    snapshot = eve_of(replace(season, games=replace(season.games, status=season.games.status * 0 + SCHEDULED)))
    results = play(snapshot, 200).results.sum(axis=0) / (200 * len(season.games))
    np.testing.assert_allclose(results, [0.76, 0.24 * 0.64, 0.24 * 0.36, 0, 0.76, 0.24], atol=0.005)
