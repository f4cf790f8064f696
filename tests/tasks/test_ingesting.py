"""One game, one row, and no row lost, whatever the feeds do."""

import shutil
from datetime import date, timedelta

import pytest

from seedline.tasks.importing import import_files, undo_imports
from tests.replay.server import FAULTS, KEY
from tests.replay.world import morning_after
from tests.support import fetch, invented_rows, query, read_csv, workspace_in, write_csv

GAMES = (
    "SELECT game_id, date, stage, status, home, away, home_score, away_score, decided, neutral FROM games ORDER BY ALL"
)
CHANCES = "SELECT game_id, round(median(p_home), 2) FROM odds GROUP BY 1 ORDER BY 1"
NHL, NFL, EPL = invented_rows("nhl", 2024), invented_rows("nfl", 2024), invented_rows("epl", 2024)


def night(server, workspace, day=None, league="nhl"):
    if day:
        server.world.now = morning_after(day)
    server.requests.clear()
    return fetch(server, workspace.warehouse.root, league)


def on(server, day):
    return [game for game in server.world.games if str(game.day) == day]


def meetings(workspace, game):
    teams = f"IN ('{game.home}', '{game.away}')"
    return query(workspace, f"SELECT game_id, date, status FROM games WHERE home {teams} AND away {teams} ORDER BY 1")


@pytest.mark.parametrize(
    ("league", "year", "sources"),
    [
        ("nba", 2023, "espn"),
        ("nhl", 2019, "nhl"),
        ("mlb", 2020, "espn"),
        ("mlb", 2018, "mlb"),
        ("nfl", 2020, "nflverse,espn"),
        ("brasileirao", 2020, "espn,football-data"),
        ("ligue1", 2019, "football-data"),
    ],
)
def test_a_real_season_is_the_same_from_feeds_as_from_its_file_or_both(
    data, replay, workspace, tmp_path, monkeypatch, league, year, sources
):
    path = data / f"games/{league}/{year}.csv"
    import_files(filed := workspace_in(tmp_path / "filed"), [path])
    server = replay(read_csv(path), f"{year + 1}-12-01")
    monkeypatch.setenv(f"SEEDLINE_SOURCES__{league.upper()}", sources)
    assert fetch(server, workspace.warehouse.root, league, year).faults == []
    columns = GAMES.replace(" decided,", "") if sources == "mlb" else GAMES
    assert query(workspace, columns) == query(filed, columns)
    if sources not in ("nhl", "mlb"):
        ours, theirs = (dict(query(each, CHANCES.replace(", 2)", ", 6)"))) for each in (workspace, filed))
        assert len(ours) > 0.97 * len(theirs)  # ESPN's margins are held to a tighter limit than a file's
        assert ours == pytest.approx({game: theirs[game] for game in ours}, abs=1e-4)
    import_files(workspace, [path])
    assert query(workspace, GAMES) == query(filed, GAMES)


def test_misleading_prices_and_games_that_do_not_count_are_dropped(replay, workspace, monkeypatch):
    server = replay(NHL, "2024-09-15")
    monkeypatch.setenv("SEEDLINE_ODDS_API_KEY", KEY)
    night(server, workspace)
    server.world.now = on(server, "2024-09-16")[0].start + timedelta(hours=1)
    assert night(server, workspace).faults == []
    assert query(workspace, "SELECT count(*), max(date) FILTER (status = 'played')::TEXT FROM games") == [
        (1312, "2024-09-14")
    ]
    assert query(workspace, "SELECT DISTINCT book FROM odds ORDER BY 1") == [("draftkings",), ("fanduel",)]
    late = "SELECT count(*) FROM odds JOIN games USING (game_id) WHERE observed_at > start_time"
    assert query(workspace, late) == [(0,)]
    assert query(
        workspace, "SELECT max(gap) < 1e-9 FROM (SELECT max(p_home) - min(p_home) AS gap FROM odds GROUP BY game_id)"
    ) == [(True,)]


@pytest.mark.parametrize("watched", [True, False], ids=["night by night", "afterwards"])
@pytest.mark.parametrize("source", ["espn", "nhl"])
def test_postponed_games_keep_their_ids(replay, workspace, monkeypatch, source, watched):
    monkeypatch.setenv("SEEDLINE_SOURCES__NHL", source)
    server = replay(NHL, "2024-09-09")
    night(server, workspace)
    made_up, twice, waiting = on(server, "2024-09-10")[:3]
    before = {game.id: meetings(workspace, game) for game in (made_up, twice, waiting)}
    server.world.postpone(made_up, date(2025, 4, 1))
    second = server.world.postpone(twice, date(2024, 9, 11), announced=date(2024, 9, 10))
    server.world.postpone(second, date(2025, 4, 2), announced=date(2024, 9, 13)).makeup_of = twice
    waiting.called_off = "postponed"
    if not watched:
        shutil.rmtree(workspace.warehouse.root)
    for day in ("2024-09-10", "2024-09-11", "2024-09-12")[0 if watched else 2 :]:
        assert night(server, workspace, day).faults == []
        assert query(workspace, "SELECT count(*) FROM games") == [(1312,)]
    for game, now in (
        (made_up, (date(2025, 4, 1), "scheduled")),
        (twice, (date(2025, 4, 2), "scheduled")),
        (waiting, (waiting.day, "postponed")),
    ):
        expected = [(name, *now) if day == game.day else (name, day, status) for name, day, status in before[game.id]]
        assert meetings(workspace, game) == expected


def test_which_postponements_are_made_up_is_worked_out_over_the_whole_league(replay, workspace):
    """A and B each still wait for a game, so their own made-up meeting could pass for one that is owed."""
    server = replay(NHL, "2024-09-20")
    games = server.world.games
    done = games[60]
    waiting = [next(game for game in games if team in (game.home, game.away)) for team in (done.home, done.away)]
    server.world.postpone(done, date(2025, 4, 1), home=done.away, away=done.home)
    for game in waiting:
        game.called_off = "postponed"
    night(server, workspace)
    assert query(workspace, "SELECT count(*) FROM games") == [(1312,)]
    assert {row[0] for row in query(workspace, "SELECT home FROM games WHERE status = 'postponed'")} == {
        game.home for game in waiting
    }


def test_a_makeup_is_no_extra_game_while_the_nba_lists_eighty(replay, workspace):
    rows = invented_rows("nba", 2024)[:1200]
    server = replay(rows, "2024-10-14")
    server.world.postpone(server.world.games[0], date(2025, 4, 20))
    assert night(server, workspace, league="nba").faults == []
    assert query(workspace, "SELECT count(*), count(*) FILTER (status = 'postponed') FROM games") == [(1200, 0)]


def test_a_rainout_a_doubleheader_and_a_suspension_across_feeds_and_a_file(replay, workspace, tmp_path):
    rows = invented_rows("mlb", 2024)
    server = replay(rows, "2024-02-10")
    rained, suspended = server.world.games[:2]
    later = next(game for game in server.world.games[2:] if (game.home, game.away) == (rained.home, rained.away))
    server.world.postpone(rained, later.day, hour=13, score=(9, 8))
    later.number, suspended.called_off = 2, "suspended"
    night(server, workspace, league="mlb")
    assert query(workspace, "SELECT count(*), count(*) FILTER (status = 'postponed') FROM games") == [(2430, 1)]

    suspended.called_off = None
    server.fail("403", "/sports/")
    assert night(server, workspace, later.day, "mlb").covered
    # A file that numbers the two games the other way round, and swaps the sides of one.
    game = {"league": "mlb", "date": str(later.day)}
    sheet = [
        game | {"home": later.away, "away": later.home, "home_score": 8, "away_score": 9, "game_number": 2},
        game
        | {
            "home": later.home,
            "away": later.away,
            "home_score": later.score[0],
            "away_score": later.score[1],
            "game_number": 1,
        },
    ]
    import_files(workspace, [write_csv(tmp_path / "mine.csv", sheet)])
    assert query(workspace, "SELECT count(*), count(*) FILTER (status = 'postponed') FROM games") == [(2430, 0)]
    pair = f"SELECT home_score + away_score FROM games WHERE date = '{later.day}' AND '{later.home}' IN (home, away)"
    assert sorted(query(workspace, pair)) == sorted([(17,), (sum(later.score),)])


def test_a_moved_nfl_game_changes_its_id_in_the_feed_and_not_here(replay, workspace):
    server = replay(NFL, "2024-07-12")
    night(server, workspace, league="nfl")
    game = server.world.games[40]
    before = meetings(workspace, game)
    game.day = date(2025, 1, 20)
    night(server, workspace, league="nfl")
    assert [name for name, day, _ in meetings(workspace, game) if day == game.day] == [
        min(before, key=lambda row: row[1])[0]
    ]
    assert query(workspace, "SELECT count(*) FROM games") == [(272,)]


def test_soccer_results_do_not_wait_for_football_data_and_a_moved_match_is_one(replay, workspace):
    server = replay(EPL, "2024-08-13")
    server.world.lag = timedelta(days=4)
    assert night(server, workspace, league="epl").faults == []
    moved = server.world.games[10]
    moved.day = date(2024, 8, 17)
    night(server, workspace, "2024-08-19", "epl")
    played = sum(game.day <= date(2024, 8, 19) for game in server.world.games)
    assert query(workspace, "SELECT count(*), count(home_score) FROM games") == [(380, played)]
    assert query(workspace, "SELECT count(*) FROM teams") == [(20,)]


def test_a_club_under_two_names_is_refused_until_it_has_an_alias(replay, workspace, monkeypatch):
    server = replay(EPL, "2024-08-20")
    night(server, workspace, league="epl")
    for game in server.world.games:
        game.home, game.away = (name.replace("Arsenal", "Woolwich") for name in (game.home, game.away))
    server.fail("403", "/scoreboard")
    assert any("`aliases`" in fault for fault in night(server, workspace, "2024-08-26", "epl").faults)
    server.fail(None)
    monkeypatch.setenv("SEEDLINE_ALIASES", '{"epl": {"Woolwich": "Arsenal"}}')
    assert night(server, workspace, league="epl").faults == []
    assert query(workspace, "SELECT count(*), count(DISTINCT home) FROM games") == [(380, 20)]


def test_a_score_is_rechecked_for_a_week_and_then_left_alone(replay, workspace, tmp_path):
    server = replay(NHL, "2024-09-29")
    game, mine = on(server, "2024-09-29")[:2]
    night(server, workspace)
    sheet = {"league": "nhl", "date": mine.day, "home": mine.home, "away": mine.away, "home_score": 18, "away_score": 0}
    import_files(workspace, [write_csv(tmp_path / "mine.csv", [sheet])])
    game.score, game.decided, mine.score, mine.decided = (19, 0), "REG", (17, 0), "REG"
    assert night(server, workspace, "2024-10-07").change["changed"]
    assert query(workspace, "SELECT home_score FROM games WHERE home_score > 16 ORDER BY 1") == [(18,), (19,)]
    assert night(server, workspace).change == {}
    assert not [path for path in server.requests if "dates=202409" in path or str(game.id) in path]


def test_a_backfill_resumes_and_the_archive_alone_rebuilds_the_tables(data, replay, workspace, monkeypatch):
    monkeypatch.setenv("SEEDLINE_SOURCES__NFL", "espn")
    server, root = replay(read_csv(data / "games/nfl/2023.csv"), "2024-12-01"), workspace.warehouse.root
    server.fail("500", "events/401000[12]")
    assert "500" in fetch(server, root, "nfl", 2023).faults[0]
    server.fail(None)
    server.requests.clear()
    assert fetch(server, root, "nfl", 2023).faults == []
    assert len(server.requests) == 285 - 100
    before = query(workspace, GAMES), query(workspace, CHANCES)
    undo_imports(workspace, ["espn#nfl-2023"])
    server.requests.clear()
    fetch(server, root, "nfl", 2023)
    assert (server.requests, query(workspace, GAMES), query(workspace, CHANCES)) == ([], *before)


def test_prices_that_an_outage_hid_are_found_later(replay, workspace):
    server = replay(NHL, "2024-09-30")
    server.fail("404", "/odds")
    night(server, workspace)
    server.fail(None)
    night(server, workspace)
    assert query(workspace, "SELECT count(*) FROM games ANTI JOIN odds USING (game_id) WHERE status = 'played'") == [
        (0,)
    ]


def test_a_month_that_fills_its_page_is_read_day_by_day(replay, workspace):
    server = replay(NHL, "2024-09-14")
    server.fail("full", "dates=202410&")
    assert night(server, workspace).faults == []
    assert query(workspace, "SELECT count(*) FROM games") == [(1312,)]


@pytest.mark.parametrize(("league", "rows"), [("nhl", NHL), ("nfl", NFL), ("epl", EPL)], ids=["nhl", "nfl", "epl"])
def test_no_fault_loses_a_row_and_the_next_run_recovers(replay, workspace, tmp_path, monkeypatch, league, rows):
    monkeypatch.setenv("SEEDLINE_FEED_TIMEOUT", "0.5")
    monkeypatch.setenv(f"SEEDLINE_FALLBACKS__{league.upper()}", ",")
    server = replay(rows, rows[40]["date"])
    night(server, workspace, league=league)
    before = query(workspace, GAMES), query(workspace, CHANCES)
    for fault in sorted(set(FAULTS) - {"silence"} - ({"full"} if league == "nfl" else set())):
        server.fail(fault)
        intake = night(server, workspace, league=league)
        assert intake.faults, fault
        assert intake.through != date.max, fault
        assert (query(workspace, GAMES), query(workspace, CHANCES)) == before, fault
    server.fail(None)
    server.world.has_lines = False
    assert night(server, workspace, rows[100]["date"], league).faults == []
    night(server, fresh := workspace_in(tmp_path / "fresh"), league=league)
    assert (query(workspace, GAMES), query(workspace, CHANCES)) == (query(fresh, GAMES), query(fresh, CHANCES))


def test_a_past_month_that_was_empty_at_first_is_asked_for_again(replay, workspace, monkeypatch):
    monkeypatch.setenv("SEEDLINE_FALLBACKS__NHL", ",")
    server = replay(NHL, "2024-10-20")
    server.fail("empty", "dates=202409|/odds")
    assert "schedule is short" in night(server, workspace).faults[0]
    server.fail("empty", "/odds")
    assert night(server, workspace).faults == []
    assert query(workspace, "SELECT count(*) FROM games") == [(1312,)]


def test_an_answer_that_rewrites_many_results_is_refused(replay, workspace):
    server = replay(NFL, "2024-08-10")
    night(server, workspace, league="nfl")
    before = query(workspace, GAMES)
    for game in server.world.games:
        game.score = game.score[::-1]
    server.fail("403", "/scoreboard")
    assert "would change" in night(server, workspace, league="nfl").faults[0]
    assert query(workspace, GAMES) == before


def test_the_fallback_stands_in_and_stands_down(replay, workspace):
    server = replay(NHL, "2024-09-11")
    night(server, workspace)
    assert not [path for path in server.requests if "/v1/schedule" in path]
    server.fail("403", "/sports/")
    intake = night(server, workspace, "2024-09-15")
    assert (intake.status, intake.through) == ("degraded", date.max)
    server.fail(None)
    moved = on(server, "2024-09-16")[0]
    moved.day = date(2025, 4, 1)
    assert night(server, workspace, "2024-09-17").status == "completed"
    late = "SELECT count(*), count(*) FILTER (status <> 'played' AND date <= '2024-09-17') FROM games"
    assert query(workspace, late) == [(1312, 0)]
