"""Leverage, what-if, series and the desk's views, on the NFL's 2017 season and the NHL's playoffs."""

import itertools

import numpy as np
import pytest

from seedline.cli.main import run
from tests.support import query, workspace_in

SEASONS, JSON = 40_000, ("--format", "json")


@pytest.fixture(scope="module")
def desk(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    for command in (
        ("import", data / "games/nfl/2017.csv", data / "games/nhl/2017.csv"),
        ("forecast", "nfl", "--as-of", "2017-11-27", "--simulations", 2000),
        ("forecast", "nfl", "--as-of", "2017-12-04", "--simulations", SEASONS),
        ("forecast", "nhl", "--as-of", "2018-04-16", "--simulations", SEASONS),
    ):
        assert run([*map(str, command), "--warehouse", str(folder)]) == 0
    return workspace_in(folder)


@pytest.fixture
def what_if(desk, seedline):
    def odds(league, *options):
        outcome = seedline("what-if", league, *options, "--simulations", SEASONS, *JSON, warehouse=desk.warehouse.root)
        return {(row["team"], row["event"]): row for row in outcome.rows}

    return odds


def test_conditional_odds_weighted_by_the_results_give_back_the_odds(desk):
    sql = """SELECT count(*),
            max(abs(probability - p_home * p_if_home - p_draw * coalesce(p_if_draw, 0) - p_away * p_if_away))
        FROM game_leverage JOIN playoff_probabilities USING (league, as_of, team, event) WHERE as_of > '2017-12-01'"""
    ((rows, gap),) = query(desk, sql)
    assert (rows > 16 * 32 * 3, gap) == (True, pytest.approx(0, abs=1e-12))
    sql = """SELECT max(abs(l.p_home - g.p_home)) FROM latest_game_leverage l
        JOIN game_probabilities g USING (league, as_of, game_id) WHERE league = 'nfl'"""
    assert query(desk, sql)[0][0] < 0.012


@pytest.mark.parametrize(("league", "event"), [("nfl", "make_playoffs"), ("nhl", "win_title")])
def test_a_what_if_agrees_with_the_leverage_table_and_stores_nothing(desk, what_if, league, event):
    commit = desk.warehouse.reader().manifest.commit
    sql = f"SELECT game_id FROM latest_game_importance WHERE league = '{league}' AND event = '{event}' ORDER BY rank"
    game = query(desk, sql)[0][0]
    odds = what_if(league, "--result", f"{game}=away")
    sql = f"""SELECT team, event, p_if_away, p_away, probability FROM latest_game_leverage
        JOIN playoff_probabilities USING (league, as_of, team, event) WHERE game_id = '{game}'"""
    for team, name, given, share, published in query(desk, sql):
        row = odds[team, name]
        assert row["before"] == published
        assert row["after"] == pytest.approx(given, abs=4.5 * np.sqrt(given * (1 - given) / (share * SEASONS)) + 2e-4)
    assert max(abs(row["change"]) for row in odds.values()) > 0.02
    assert desk.warehouse.reader().manifest.commit == commit


def test_a_fixed_result_is_evidence_about_strength(desk, what_if):
    """Winning out is worth more in the playoffs than the seed alone, and a tiny shift is not lost in noise."""
    won = what_if("nfl", "--wins-out", "Jaguars")
    assert won["Jacksonville Jaguars", "make_playoffs"]["after"] == pytest.approx(1)
    assert not won["Jacksonville Jaguars", "make_playoffs"]["is_settled"]
    assert won["Jacksonville Jaguars", "win_title"]["after"] > 1.5 * won["Jacksonville Jaguars", "win_title"]["before"]
    shifted = what_if("nfl", "--shift", "Ravens=0.01")
    assert 0 < shifted["Baltimore Ravens", "make_playoffs"]["change"] < 0.01
    eagles = shifted["Philadelphia Eagles", "bye"]
    assert abs(eagles["change"]) < eagles["mc_error"] / 10
    assert what_if("nfl", "--result", "Ravens lose to Steelers") == what_if("nfl", "--result", "regular:BAL@PIT:1=home")


def test_another_seasons_format(what_if):
    odds = what_if("nfl", "--rules", 2020)
    for event, before, after in (("make_playoffs", 12, 14), ("bye", 4, 2)):
        sums = [sum(row[when] for (_, name), row in odds.items() if name == event) for when in ("before", "after")]
        assert sums == pytest.approx([before, after])


def test_series_scores_match_an_enumeration_over_the_draws(desk, seedline):
    (row,) = seedline("matchup", "nhl", "PIT", "PHI", "--hosts", "1-2-2", *JSON, warehouse=desk.warehouse.root).rows
    teams = [team for (team,) in query(desk, "SELECT team_id FROM teams WHERE league = 'nhl' ORDER BY 1")]
    ours, theirs = (teams.index(team) + 1 for team in ("PIT", "PHI"))
    sql = f"""SELECT strengths[{ours}] - strengths[{theirs}], home_advantages[{ours}] + postseason_home,
        home_advantages[{theirs}] + postseason_home FROM draws WHERE league = 'nhl'"""
    gap, at_home, away = np.array(query(desk, sql)).T
    chances, expected = 1 / (1 + np.exp(-gap - [at_home, -away, -away, at_home, at_home])), {}
    for results in map(np.array, itertools.product((1, 0), repeat=5)):
        played = np.argmax(np.maximum(results.cumsum(), (1 - results).cumsum()) == 3) + 1
        score = results[:played].sum(), played - results[:played].sum()
        expected[score] = expected.get(score, 0) + np.where(results[:, None], chances, 1 - chances).prod(axis=0).mean()
    assert {(each["wins"], each["losses"]): each["probability"] for each in row["series"]} == pytest.approx(
        expected, abs=1e-3
    )
    assert (row["hosts"], row["home_advantage_worth"] > 0.02) == ("HAAHH", True)


def test_the_views(desk):
    def rows(sql):
        return query(desk, sql)

    # A team's fans root for it in its own games, and distant games are left out.
    own = "SELECT bool_and(root_for = team), count(*) > 20 FROM latest_rooting_guide WHERE team IN (home, away)"
    assert rows(f"{own} AND event = 'make_playoffs'") == [(True, True)]
    assert rows("FROM latest_rooting_guide WHERE team = 'Buffalo Bills' AND game_id = 'regular:DAL@NYG:1'") == []
    sql = """SELECT count(*), max(abs(m.week_change - m.probability + p.probability)) FROM latest_movers m
        JOIN playoff_probabilities p USING (league, team, event) WHERE p.as_of = '2017-11-27'"""
    assert rows(sql) == [(32 * 10, pytest.approx(0, abs=1e-12))]
    assert rows("SELECT sum(games_left), sum(home_games), count(*) FROM latest_schedule_strength") == [(128, 64, 32)]
    assert rows("SELECT so_far, for_50, for_99 FROM latest_totals_needed WHERE team = 'Buffalo Bills'") in (
        [(6, 9, 10)],
        [(6, 9, None)],
        [(6, 10, 10)],
        [(6, 10, None)],
    )
    sql = "SELECT status, since::TEXT FROM latest_clinches WHERE team = 'Cleveland Browns' AND event = 'win_division'"
    assert rows(sql) == [("eliminated", "2017-11-27")]
