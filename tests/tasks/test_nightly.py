"""A league's nights, without Prefect."""

import random
import subprocess
import sys
import time
from datetime import date, timedelta

import pytest

from seedline.tasks.importing import import_files
from tests.replay.nights import disagreements, forecast_daily, refresh
from tests.replay.world import morning_after
from tests.support import invented_rows, query, read_csv, workspace_in, write_csv

EPL = invented_rows("epl", 2024)
FITS = "SELECT as_of::TEXT, refit_on::TEXT FROM fits ORDER BY 1"


def test_nights_of_refresh_agree_with_a_daily_backfill(data, replay, workspace, tmp_path):
    """benchmarks/nights.py does the same for thirty nights, through the installed command."""
    path, days = data / "games/epl/2023.csv", [date(2023, 12, 22) + timedelta(days=count) for count in range(10)]
    server = replay(read_csv(path), days[0])
    server.world.has_lines = False
    for day in days[:4] + days[7:]:
        assert refresh(server, workspace.warehouse.root, "epl", day).outcome == "published"
    import_files(backfilled := workspace_in(tmp_path / "backfilled"), [path])
    forecast_daily(backfilled, "epl", [days[0] - timedelta(days=1), *days])

    assert [as_of for as_of, _ in query(workspace, FITS)] == list(map(str, days))
    refits = "SELECT count(DISTINCT refit_on), count(*) FILTER (attempts = 0), max(as_of - refit_on) < 7 FROM fits"
    assert query(workspace, refits) == [(2, 8, True)]
    assert disagreements(workspace, backfilled, days) == {}


def test_a_rerun_changes_nothing_and_what_was_printed_outlives_a_correction(replay, workspace, seedline):
    server, root = replay(EPL, "2024-09-20"), workspace.warehouse.root
    refresh(server, root, "epl")
    files, printed = workspace.warehouse.reader().manifest.files, query(workspace, "FROM outlook ORDER BY team")
    assert refresh(server, root, "epl").outcome == "unchanged"
    assert workspace.warehouse.reader().manifest.files | {"runs": files["runs"]} == files

    server.world.games[60].score = (0, 9)
    assert refresh(server, root, "epl").outcome == "published"
    assert seedline("forecast", "epl", "--as-of", "2024-09-20", "--simulations", 50).status == 0
    assert query(workspace, "FROM outlook ORDER BY team") != printed
    assert query(workspace, f"FROM published_outlook WHERE run_id = '{printed[0][-1]}' ORDER BY team") == printed
    assert query(workspace, "SELECT count(*) FROM published_fits") == [(2,)]


def test_tonights_lines_count_in_a_refresh_even_in_the_playoffs(data, replay, workspace, seedline):
    server = replay(read_csv(data / "games/nfl/2023.csv"), "2024-02-10")
    final = server.world.games[-1]
    final.odds = (1.02, None, 19.0)
    night = refresh(server, workspace.warehouse.root, "nfl")
    assert query(workspace, "SELECT odds_cutoff FROM fits") == [(night.now,)]
    ((day, home, chance),) = query(workspace, "SELECT date, home, p_home FROM game_probabilities")
    line = 19 / 20.02
    assert (day, chance) == (final.day, pytest.approx(line if home == final.home else 1 - line, abs=1e-3))
    title = f"SELECT win_title FROM latest_outlook WHERE team = '{final.home}'"
    assert query(workspace, title)[0][0] == pytest.approx(line, abs=0.01)
    seedline("forecast", "nfl", "--as-of", "2024-02-10", "--simulations", 2000)
    assert query(workspace, title)[0][0] < 0.7

    # The season's end is published once, and after a week of rechecks the feeds are left alone.
    assert refresh(server, workspace.warehouse.root, "nfl", "2024-03-01").summary()["as_of"] == final.day
    server.requests.clear()
    assert refresh(server, workspace.warehouse.root, "nfl", "2024-03-02").outcome == "out of season"
    assert server.requests == []


@pytest.mark.parametrize(
    ("listed", "day", "asks"), [(False, "2024-07-05", 2), (True, "2024-07-05", 1), (True, "2025-06-20", 0)]
)
def test_a_league_out_of_season_is_skipped(replay, workspace, listed, day, asks):
    server, asked = replay(EPL if listed else [], day), 0
    for _ in range(2):
        server.requests.clear()
        night = refresh(server, workspace.warehouse.root, "epl")
        assert (night.status, night.outcome) == ("completed", "out of season")
        asked += bool(server.requests)
    assert asked == asks


def test_the_first_refresh_brings_the_history_and_forecasts_before_the_opener(replay, workspace):
    server = replay(invented_rows("epl", 2023) + EPL, "2024-08-01")
    night = refresh(server, workspace.warehouse.root, "epl")
    assert (night.status, night.outcome) == ("completed", "published")
    assert query(workspace, "SELECT games, data_through < '2024-07-01' FROM fits") == [(380, True)]
    server.requests.clear()
    refresh(server, workspace.warehouse.root, "epl")
    assert not [path for path in server.requests if "2324" in path or "dates=202310" in path]


def test_status_follows_failures_and_silence(replay, workspace, seedline, monkeypatch):
    server, root = replay(EPL, "2024-09-20"), workspace.warehouse.root
    assert "holds no league" in seedline("status").err
    server.fail("empty")
    assert "lists no games" in refresh(server, root, "epl").faults[0]
    server.fail(None)
    refresh(server, root, "epl")
    (row,) = seedline("status", "--format", "json").rows
    assert (row["state"], row["as_of"], row["priced"]) == ("ok", "2024-09-20", row["played"])

    server.fail("500")
    refresh(server, root, "epl", "2024-09-21")
    assert seedline("status").status == 1
    assert "answered 500" in seedline("status").err
    assert query(workspace, "SELECT DISTINCT as_of::TEXT FROM latest_outlook") == [("2024-09-20",)]
    assert [run["status"] for run in seedline("runs", "--format", "json").rows] == ["failed", "completed", "failed"]
    server.fail(None)
    refresh(server, root, "epl")
    monkeypatch.setenv("SEEDLINE_NOW", morning_after("2024-09-23").isoformat())
    assert "epl (stale)" in seedline("status").err


def test_without_espn_soccer_is_dated_by_its_last_known_result(replay, workspace):
    server = replay(EPL, "2024-09-20")
    server.world.lag = timedelta(days=4)
    server.fail("403", "scoreboard")
    night = refresh(server, workspace.warehouse.root, "epl")
    last = max(game.day for game in server.world.games if game.day <= date(2024, 9, 16))
    assert (night.status, night.summary()["as_of"]) == ("failed", last)


def test_prices_that_stop_are_a_failure(replay, workspace):
    rows = [row | {"home_odds": ""} if row["date"] > "2024-09-01" else row for row in EPL]
    night = refresh(replay(rows, "2024-09-20"), workspace.warehouse.root, "epl")
    assert (night.outcome, night.status) == ("published", "failed")
    assert "have no prices" in night.faults[0]


def test_a_league_without_feeds_is_refreshed_from_its_files(replay, workspace, tmp_path, monkeypatch):
    server = replay([], "2024-09-20")
    monkeypatch.setenv("SEEDLINE_SOURCES__EPL", ",")
    import_files(workspace, [write_csv(tmp_path / "epl.csv", EPL)])
    assert (refresh(server, workspace.warehouse.root, "epl").outcome, server.requests) == ("published", [])


def test_killed_and_simultaneous_runs_lose_nothing(replay, workspace, tmp_path):
    """Each kill comes a random moment after a random request, so some fall in the fetch and some in a commit."""
    server, chance = replay(EPL, "2024-09-20"), random.Random(0)
    refresh(server, workspace.warehouse.root, "epl")
    command = [sys.executable, "-m", "tests.replay.nights", server.url, workspace.warehouse.root, "epl"]
    results = "SELECT game_id, home_score FROM games WHERE status = 'played'"
    for days in range(1, 5):
        before = set(query(workspace, results)), set(query(workspace, "FROM published_fits"))
        server.world.now += timedelta(days=1)
        server.requests.clear()
        with subprocess.Popen(command) as run:
            while len(server.requests) < (5 if days == 1 else 13) and run.poll() is None:
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.15 * days**2))
            run.kill()
        workspace.warehouse.mend_catalog()
        assert before[0] <= set(query(workspace, results))
        assert before[1] <= set(query(workspace, "FROM published_fits"))
    server.world.now += timedelta(days=1)
    assert [run.wait() for run in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    outcomes = query(workspace, "SELECT outcome FROM runs WHERE as_of = '2024-09-25' ORDER BY 1")
    assert outcomes == [("published",), ("unchanged",)]
    assert query(workspace, "SELECT count(*), count(DISTINCT as_of) FROM published_fits") == [(6, 6)]
    assert query(workspace, "SELECT count(*) FROM runs WHERE status = 'running'") == [(0,)]
    refresh(server, tmp_path / "fresh", "epl")
    assert sorted(query(workspace, results)) == sorted(query(workspace_in(tmp_path / "fresh"), results))
