from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from seedline.models.errors import SeedlineError
from seedline.models.forecast import Situation
from seedline.models.games import CANCELLED, DAY, POSTPONED, SCHEDULED, Prices
from seedline.models.leagues import LEAGUES
from seedline.models.snapshot import known_on
from seedline.tasks.seasons import load_season
from tests.support import invented, play, position, real


def without(season, dropped):
    nothing = Prices(*(column[:0] for column in vars(season.prices).values()))
    return replace(season, games=season.games[~dropped], prices=nothing)


def with_status(season, rows, status):
    changed = season.games.status.copy()
    changed[rows] = status
    return replace(season, games=replace(season.games, status=changed))


def day(season, count):
    return season.games.day[0].item() + timedelta(days=count)


def totals(situation):
    games, size = situation.snapshot.games, len(situation.snapshot.teams)
    upcoming = np.bincount(np.concatenate([situation.upcoming.home, situation.upcoming.away]), minlength=size)
    return set(games[games.played & games.in_table].per_team(size) + upcoming)


def test_unlisted_soccer_fixtures_are_exactly_the_missing_pairings():
    season = invented("epl", 2024)
    later = season.games.day > np.datetime64(day(season, 60))
    upcoming = Situation(known_on(without(season, later), day(season, 60))).upcoming
    assert sorted(upcoming.game_id) == sorted(season.games.game_id[later])
    assert np.isnat(upcoming.day).all()
    assert upcoming.week.max() > 25


def test_the_nba_cup_games_are_added_until_they_are_due():
    season = invented("nba", 2024)
    short = without(season, np.isin(season.games.day, np.unique(season.games.day)[-2:]))
    assert totals(Situation(known_on(short, day(season, 20)))) == {82}
    with pytest.raises(SeedlineError, match="Atlanta Hawks 80"):
        Situation(known_on(short, day(season, 100)))


def test_one_missing_game_is_added_between_the_teams_that_lack_it():
    season = invented("nhl", 2024)
    situation = Situation(known_on(without(season, np.arange(len(season.games)) == 900), day(season, 20)))
    added = situation.upcoming[np.isnat(situation.upcoming.day)]
    assert {*added.home, *added.away} == {season.games.home[900], season.games.away[900]}


@pytest.mark.parametrize("league", ["nhl", "nba", "nfl", "mlb"])
def test_half_a_schedule_is_refused_with_its_teams(league):
    season = invented(league, 2025)
    half = without(season, season.games.day > np.datetime64(day(season, 90)))
    with pytest.raises(SeedlineError, match=f"schedule is short.*{season.teams[-1].name}"):
        Situation(known_on(half, day(season, 30)))


def test_a_soccer_season_with_clubs_missing_is_refused():
    season = invented("epl", 2024)
    with pytest.raises(SeedlineError, match="has 20 teams, but its stored games name 2"):
        Situation(
            known_on(
                replace(
                    season,
                    teams=season.teams[:2],
                    games=season.games[season.games.between(0, 1)],
                    prices=without(season, season.games.neutral).prices,
                ),
                day(season, 0),
            )
        )


def test_overdue_results_are_stale_after_three_days():
    season = invented("nhl", 2024)
    due = np.unique(season.games.day)[20]
    stopped = with_status(season, season.games.day >= due, SCHEDULED)
    assert totals(Situation(known_on(stopped, (due + 3 * DAY).item()))) == {82}
    with pytest.raises(SeedlineError, match=f"stale.*{due} .* at .*last usable date is {due + 3 * DAY}"):
        Situation(known_on(stopped, (due + 4 * DAY).item()))


def test_one_stray_game_is_taken_as_postponed_and_declared_ones_are_no_fault():
    season = invented("nhl", 2024)
    situation = Situation(
        known_on(with_status(with_status(season, [5], SCHEDULED), [6, 7], POSTPONED), day(season, 40))
    )
    assert totals(situation) == {82}
    assert len(situation.notes) == 1
    assert "treated as postponed" in situation.notes[0]


def test_a_cancelled_game_is_not_played():
    season = invented("nhl", 2024)
    assert totals(Situation(known_on(with_status(season, [5], CANCELLED), day(season, 40)))) == {81, 82}


@pytest.mark.parametrize("is_listed", [True, False])
def test_the_abandoned_game_of_2022_counts_until_it_was_called_off(is_listed):
    league = LEAGUES["nfl"]
    season = invented(league, 2022)
    shift = np.datetime64("2023-01-08") - season.games.day[-1]
    games = replace(season.games, day=season.games.day + shift)
    rivals = [season.teams[games.home[0]].team_id, season.teams[games.away[0]].team_id]
    ruling = replace(league.rulings.cancellations[0], teams=tuple(rivals))
    season = replace(
        season, games=games, league=replace(league, rulings=replace(league.rulings, cancellations=(ruling,)))
    )
    season = with_status(season, [0], POSTPONED) if is_listed else without(season, np.arange(len(games)) == 0)
    assert totals(Situation(known_on(season, date(2023, 1, 4)))) == {17}
    assert totals(Situation(known_on(season, date(2023, 1, 5)))) == {16, 17}


def test_a_rained_out_game_is_on_the_schedule_until_the_season_ends(history):
    assert totals(Situation(real(history, "mlb", 2016, "2016-06-01"))) == {162}
    assert totals(Situation(real(history, "mlb", 2016, "2016-10-02"))) == {161, 162}


def test_a_baseball_makeup_lapses_without_a_ruling():
    season = with_status(invented("mlb", 2025), [5], POSTPONED)
    last = season.games.day[-1].item()
    assert totals(Situation(known_on(season, last - timedelta(days=1)))) == {162}
    assert totals(Situation(known_on(season, last))) == {161, 162}


def test_silence_is_stale_where_no_schedule_says_what_is_due(history):
    with pytest.raises(SeedlineError, match="last usable date is 2026-05-18"):
        Situation(real(history, "brasileirao", 2026, "2026-06-30"))
    season = load_season(history, LEAGUES["nhl"], 2017)
    with pytest.raises(SeedlineError, match="postseason games are missing"):
        Situation(known_on(without(season, season.games.stage > 0), date(2018, 5, 20)))


def test_playoffs_can_begin_before_the_last_games_that_cannot_matter(history):
    situation = Situation(snapshot := real(history, "nhl", 2020, "2021-05-17"))
    assert (len(situation.upcoming), len(situation.bracket.series), situation.bracket.is_seeded) == (2, 8, False)
    assert sorted(set(play(snapshot, 200).events["make_playoffs"])) == [0, 200]


def test_a_hole_in_the_playoffs_is_refused(history):
    season = load_season(history, LEAGUES["nhl"], 2017)
    hole = (season.games.day == np.datetime64("2018-04-17")) & season.games.between(
        season.find("VGK"), season.find("LAK")
    )
    assert hole.sum() == 1
    with pytest.raises(SeedlineError, match="do not fit the bracket"):
        Situation(known_on(without(season, hole), date(2018, 5, 1)))


@pytest.mark.parametrize(
    ("league", "before", "after"),
    [("nhl", "2020-01-06", "2020-07-06"), ("nba", "2020-01-06", "2020-08-03"), ("ligue1", "2020-01-06", "2020-05-04")],
)
def test_stopped_seasons_are_marked_as_hindsight(history, league, before, after):
    assert [Situation(real(history, league, 2019, as_of)).snapshot.is_hindsight for as_of in (before, after)] == [
        True,
        False,
    ]


def test_a_price_counts_only_if_seen_by_the_day_and_before_the_game():
    season = invented("nhl", 2024)
    game, start = 100, season.games.day[100]
    seen = start + DAY * np.array([-5, -2, 1])
    fair = np.array([[chance, np.nan, 1 - chance] for chance in (0.1, 0.2, 0.3)])
    season = replace(season, prices=Prices(np.full(3, game), np.zeros(3, int), seen, fair, np.full(3, np.nan)))
    lines = [known_on(season, (start + DAY * count).item()).games.fair[game, 0] for count in (-6, -5, -1, 9)]
    np.testing.assert_array_equal(lines, [np.nan, 0.1, 0.2, 0.2])


def test_a_forfeit_by_both_sides(history):
    snapshot = real(history, "brasileirao", 2016)
    game = snapshot.games[
        snapshot.games.between(position(snapshot, "chapecoense-sc"), position(snapshot, "atletico-mg"))
    ]
    assert (game.scored[-1].tolist(), game.conceded[-1].tolist()) == ([0, 0], [3, 3])
