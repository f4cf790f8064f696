"""The refresh through the installed command, and on its schedule against a real Prefect server."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

from tests.flows.processes import SEEDLINE, marked, run, wait_for
from tests.replay.server import KEY
from tests.support import invented_rows, query, workspace_in

EPL, NFL = invented_rows("epl", 2024), invented_rows("nfl", 2024)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@pytest.fixture
def webhook(api):
    """A notification block that posts to this process."""
    from prefect.blocks.notifications import CustomWebhookNotificationBlock

    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        CustomWebhookNotificationBlock(name="desk", url=url, json_data={"text": "{{body}}"}).save(
            "desk", overwrite=True
        )
        yield received
        server.shutdown()


def test_one_league_fails_the_others_are_published_and_prefect_shows_it(api, replay, webhook, workspace):
    replay(EPL + NFL, "2024-09-20").fail("403", "games.csv|football/nfl")
    done = run(
        *("refresh", "nfl", "epl", "nhl", "--simulations", 1000, "--format", "json"),
        *("--warehouse", workspace.warehouse.root, "--report", site := workspace.warehouse.root / "site"),
        PREFECT_API_URL=api,
        PREFECT_LOGGING_EXTRA_LOGGERS="httpx",
        SEEDLINE_NOTIFY_BLOCK="custom-webhook/desk",
        SEEDLINE_ODDS_API_KEY=KEY,
    )
    assert done.returncode == 1
    assert [row["outcome"] for row in json.loads(done.stdout)] == ["not published", "published", "out of season"]
    assert "nfl: nflverse: 127.0.0.1" in done.stderr
    assert "Traceback" not in done.stderr
    assert query(workspace, "SELECT DISTINCT league, as_of::TEXT FROM latest_outlook") == [("epl", "2024-09-20")]
    assert "Fri 20 Sep 2024" in (site / "epl/index.html").read_text()
    assert ["answered 403" in message for message in webhook] == [True]

    artifacts = {
        each["key"]: json.loads(each["data"])
        for each in httpx.post(f"{api}/artifacts/filter").json()
        if each["type"] == "table"
    }
    assert sum(row["relegated"] for row in artifacts["epl-odds"]) == pytest.approx(3, abs=0.01)
    assert artifacts["epl-diagnostics"][0]["min_ess"] >= 400
    flow_runs, logs = (httpx.post(f"{api}/{what}/filter").text for what in ("flow_runs", "logs"))
    assert "FAILED" in flow_runs
    stored = b"".join(path.read_bytes() for path in workspace.warehouse.root.rglob("*") if path.is_file())
    tables = [query(workspace, f"FROM {table}") for table in ("runs", "sources")]
    assert KEY not in f"{done.stderr}{flow_runs}{logs}{stored}{tables}"


def test_the_flow_runs_where_an_event_loop_is_running_as_in_a_notebook(api, replay, workspace):
    from seedline.flows.refresh import refresh

    async def cell():
        return refresh(["epl"], simulations=100, warehouse=workspace.warehouse.root)

    replay(EPL, "2024-08-20")
    assert [row["outcome"] for row in asyncio.run(cell())] == ["published"]


def test_a_backfill_fetches_its_seasons(api, replay, workspace):
    replay([row for row in EPL if row["date"] < "2024-08-24"], "2026-01-01")
    where = "--warehouse", workspace.warehouse.root, "--format", "json"
    done = run("backfill", "epl", "--seasons", "2023-2024", "--games-only", *where, PREFECT_API_URL=api)
    assert [(row["season"], row["played"], row["priced"], row["dates"]) for row in json.loads(done.stdout)] == [
        (2024, 30, 30, 2)
    ]
    assert (done.returncode, "epl 2023: espn: It lists no games" in done.stderr) == (1, True)


def test_unreachable_feeds_are_named(api, replay, tmp_path):
    server, address = replay([], "2024-10-28"), f"127.0.0.1:{free_port()}"
    closed = {name: f"http://{address}" for name in server.environment if name.endswith("_URL")}
    done = run("refresh", "--warehouse", tmp_path, PREFECT_API_URL=api, **closed)
    assert done.returncode == 1
    assert all(words in done.stderr for words in (f"Cannot reach {address}", "seedline demo", "seedline import"))


def test_serve_and_a_work_pool_both_run_on_schedule(replay, tmp_path):
    replay(EPL, "2024-09-20")
    api = f"http://127.0.0.1:{(port := free_port())}/api"
    settings = 'follow = ["epl"]\nsimulations = 1000\nschedule = "* * * * *"\ntime_zone = "Asia/Tokyo"\n'
    for name in ("served", "pooled"):
        (tmp_path / f"{name}.toml").write_text(f'{settings}warehouse = "{name}"')
    environment = os.environ | {
        "TEST_MARK": "serve",
        "PREFECT_HOME": str(tmp_path / "prefect"),
        "PREFECT_RUNNER_POLL_FREQUENCY": "2",
        "PREFECT_WORKER_QUERY_SECONDS": "2",
    }
    del environment["SEEDLINE_WAREHOUSE"]
    prefect, remote = SEEDLINE.with_name("prefect"), environment | {"PREFECT_API_URL": api}

    def scheduled():
        try:
            deployments = {each["id"]: each for each in httpx.post(f"{api}/deployments/filter").json()}
            done = {"flow_runs": {"state": {"type": {"any_": ["COMPLETED"]}}}}
            runs = httpx.post(f"{api}/flow_runs/filter", json=done).json()
        except httpx.HTTPError:
            return None
        on_time = [deployments[each["deployment_id"]] for each in runs if each["auto_scheduled"]]
        return {(each["name"], each["schedules"][0]["schedule"]["timezone"]) for each in on_time}

    command = [SEEDLINE, "serve", "--port", str(port), "--config", "served.toml"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as serve:
        try:
            wait_for(lambda: scheduled() is not None)
            subprocess.run([prefect, "work-pool", "create", "seedline", "--type", "process"], env=remote, check=True)
            subprocess.run(
                [
                    prefect,
                    "--no-prompt",
                    "deploy",
                    "--all",
                    "--prefect-file",
                    Path(__file__).parents[2] / "deployments/prefect.yaml",
                ],
                cwd=tmp_path,
                env=remote | {"SEEDLINE_CONFIG": "pooled.toml"},
                check=True,
            )
            with subprocess.Popen([prefect, "worker", "start", "--pool", "seedline"], cwd="/", env=remote) as worker:
                try:
                    wait_for(lambda: scheduled() == {("nightly", "Asia/Tokyo"), ("nightly-pool", "Asia/Tokyo")}, 240)
                finally:
                    worker.send_signal(signal.SIGINT)
        finally:
            serve.terminate()
    wait_for(lambda: not marked("serve"))
    for name in ("served", "pooled"):
        assert query(workspace_in(tmp_path / name), "SELECT count(*) FROM latest_outlook") == [(20,)]
