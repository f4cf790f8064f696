"""The flows, through the installed command and a real Prefect server."""

import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import duckdb
import httpx
import pytest

from tests.flows.processes import SEEDLINE, marked, run, wait_for
from tests.support import invented_rows, write_csv

OUTPUTS = [
    "fits",
    "parameters",
    "strengths",
    "strength_paths",
    "strength_comparisons",
    "standings",
    "game_probabilities",
    "playoff_probabilities",
    "seed_probabilities",
]


def test_the_demo_prints_odds_from_a_warehouse_of_its_own_and_leaves_no_process(tmp_path):
    done = run("demo", "--format", "json", TEST_MARK="demo", SEEDLINE_WAREHOUSE=str(tmp_path / "real"))
    assert done.returncode == 0, done.stderr
    assert sum(row["make_playoffs"] for row in json.loads(done.stdout)) == pytest.approx(16)
    assert "simulated" in done.stderr
    assert "are simulated" in Path(done.stderr.rpartition("The report: ")[2].strip()).read_text()
    assert not (tmp_path / "real").exists()
    assert marked("demo") == []


def test_a_real_season_is_backfilled_for_every_monday(data, api, tmp_path):
    folder = ("--warehouse", tmp_path)
    run("import", data / "games/nhl/2017.csv", *folder)
    done = run("backfill", "nhl", "--seasons", 2017, "--simulations", 2000, "--offline", *folder, PREFECT_API_URL=api)
    assert done.returncode == 0, done.stderr
    assert "COMPLETED" in {flow["state_type"] for flow in httpx.post(f"{api}/flow_runs/filter").json()}

    with duckdb.connect(tmp_path / "warehouse.duckdb", read_only=True) as client:

        def distinct(sql):
            return set(client.execute(sql).fetchall())

        for table in OUTPUTS:
            assert distinct(
                f"SELECT count(DISTINCT as_of), list(DISTINCT dayname(as_of))[1], min(as_of)::TEXT FROM {table}"
            ) == {(35, "Monday", "2017-10-09")}
        assert distinct(
            "SELECT round(sum(probability), 9) FROM seed_probabilities WHERE seed > 0 GROUP BY as_of, seed_group, seed"
        ) == {(1,)}
        assert distinct("SELECT round(sum(probability), 9) FROM seed_probabilities GROUP BY as_of, team") == {(1,)}
        assert distinct(
            "SELECT event, round(sum(probability), 9) FROM playoff_probabilities "
            "WHERE event IN ('make_playoffs', 'win_title') GROUP BY as_of, event"
        ) == {("make_playoffs", 16), ("win_title", 1)}
        assert distinct("SELECT count(*) FROM game_probabilities ANTI JOIN games USING (game_id, home, away)") == {(0,)}
        assert distinct("SELECT min_ess >= 400 AND max_rhat <= 1.01 AND divergences = 0 FROM fits") == {(True,)}
        assert distinct("SELECT count(DISTINCT as_of) <= 3, max(as_of)::TEXT FROM draws") == {(True, "2018-06-04")}
        # What is settled stays so, and by the last Monday all but the title is.
        assert distinct(
            "SELECT count(DISTINCT probability) FROM playoff_probabilities WHERE is_settled GROUP BY team, event"
        ) == {(1,)}
        assert distinct(
            "SELECT event, count(*) FROM latest_playoff_probabilities "
            "WHERE NOT is_settled AND event <> 'first_pick' GROUP BY 1"
        ) == {("win_title", 2)}


def test_dates_that_fail_are_named_and_the_rest_are_published(api, seedline, tmp_path):
    rows = invented_rows("epl", 2024, through="2024-09-05")
    gap = [row | {"home_score": "", "away_score": ""} if row["date"] == rows[20]["date"] else row for row in rows]
    seedline("import", write_csv(tmp_path / "epl.csv", gap))
    done = run(
        "backfill",
        "epl",
        "--seasons",
        "2023-2024",
        "--games-only",
        "--offline",
        "--warehouse",
        tmp_path / "warehouse",
        PREFECT_API_URL=api,
    )
    assert done.returncode == 1
    assert "Skipped: No games of epl 2023" in done.stderr
    assert "2024-08-26: The epl 2024 data is stale" in done.stderr
    assert "Traceback" not in done.stderr
    sql = "SELECT fits.as_of, status FROM fits JOIN runs USING (run_id) ORDER BY 1"
    assert seedline("sql", sql, "--format", "csv").out.split() == [
        "as_of,status",
        "2024-08-12,failed",
        "2024-08-19,failed",
    ]


def test_an_unreachable_api_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = run("demo", PREFECT_API_URL=f"http://{address}/api")
    assert done.returncode == 1
    assert f"Cannot reach the Prefect API at {address}" in done.stderr


def test_a_killed_command_leaves_no_server_and_that_server_sends_no_telemetry():
    def servers():
        return [process for process in marked("killed") if "uvicorn" in process.info["cmdline"]]

    unset = {name: value for name, value in os.environ.items() if "TRACK" not in name and "ANALYTICS" not in name}
    with subprocess.Popen(
        [SEEDLINE, "demo"], env=unset | {"TEST_MARK": "killed"}, stderr=subprocess.DEVNULL
    ) as command:
        wait_for(servers)
        settings = servers()[0].info["environ"]
        command.send_signal(signal.SIGKILL)
    assert (settings["PREFECT_SERVER_ANALYTICS_ENABLED"].lower(), settings["DO_NOT_TRACK"]) == ("false", "1")
    wait_for(lambda: not marked("killed"))
