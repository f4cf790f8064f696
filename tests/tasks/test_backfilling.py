"""A backfill without Prefect: what it skips, what it cannot know, and who does the work."""

import os
import signal
import threading
from datetime import date

import pytest

from seedline.models.errors import SeedlineError
from seedline.models.fit import MODELS
from seedline.tasks import backfilling
from seedline.tasks.forecaster import Order
from seedline.tasks.importing import import_files
from tests.support import backfill, invented, invented_rows, outputs, query, workspace_in, write_csv

EPL = invented_rows("epl", 2024, through="2024-11-15")


def stored(folder, rows=EPL):
    folder.mkdir(exist_ok=True)
    import_files(workspace := workspace_in(folder / "warehouse"), [write_csv(folder / "games.csv", rows)])
    return workspace


@pytest.fixture(scope="module")
def in_one_process(tmp_path_factory):
    workspace = stored(tmp_path_factory.mktemp("one"))
    backfill(workspace, "epl", [2024])
    assert query(workspace, "SELECT count(*), count(*) FILTER (attempts = 0) > 5 FROM fits") == [(14, True)]
    return outputs(workspace)


def test_it_resumes_skips_what_is_unchanged_and_redoes_what_follows_a_correction(in_one_process, tmp_path, monkeypatch):
    def counts(**options):
        (row,) = backfill(workspace, "epl", [2024], **options).summary
        return row["dates"], row["skipped"]

    def dying(told, order, dates, digest):
        if dates[0] > date(2024, 10, 1):
            raise KeyboardInterrupt
        return work(told, order, dates, digest)

    workspace, work = stored(tmp_path), backfilling.forecast_stretch
    with monkeypatch.context() as patch:
        patch.setattr(backfilling, "SECONDS_BETWEEN_COMMITS", 0)
        patch.setattr(backfilling, "forecast_stretch", dying)
        with pytest.raises(KeyboardInterrupt):
            counts()
    assert counts() == (4, 10)
    assert outputs(workspace) == in_one_process
    assert counts() == counts(simulations=None) == (0, 14)
    late = next(row for row in EPL if row["date"] > "2024-10-28")
    import_files(workspace, [write_csv(tmp_path / "fix.csv", [late | {"home_score": 9}])])
    assert counts() == (2, 12)


@pytest.mark.parametrize("model", MODELS)
def test_scrambling_what_follows_a_date_changes_nothing_up_to_it(tmp_path, model):
    rows, cut = invented_rows("epl", 2024, through="2024-08-31"), "2024-08-19"
    later = {"home_score": 3, "away_score": 1, "home_odds": 1.2, "draw_odds": 8, "away_odds": 20}
    scrambled = [row | later if cut < row["date"] <= "2024-08-31" else row for row in rows]
    both = [stored(tmp_path / name, games) for name, games in (("real", rows), ("scrambled", scrambled))]
    for workspace in both:
        assert backfill(workspace, "epl", [2024], model=model).failures == []
    real, other = (outputs(workspace, f"as_of <= '{cut}'") for workspace in both)
    assert len(real["fits"]) == 2
    assert real | {"draws": 0} == other | {"draws": 0}
    assert outputs(both[0])["strengths"] != outputs(both[1])["strengths"]


def test_a_pool_gives_the_one_process_result(in_one_process, tmp_path):
    backfill(workspace := stored(tmp_path), "epl", [2024], workers=2)
    assert outputs(workspace) == in_one_process


def test_so_does_a_dask_cluster_that_loses_a_worker(in_one_process, tmp_path):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        pids, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            while not (busy := [address for address, tasks in client.processing().items() if tasks]):
                threading.Event().wait(0.05)
            os.kill(pids[busy[0]], signal.SIGKILL)
            killed.append(busy[0])

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        backfill(workspace := stored(tmp_path), "epl", [2024], cluster=cluster.scheduler_address)
    assert killed
    assert outputs(workspace) == in_one_process


def test_a_worker_with_other_code_is_refused():
    order = Order(invented("epl", 2024), "blend", None, 0, "run", True)
    with pytest.raises(SeedlineError, match="another version"):
        backfilling.forecast_stretch({}, order, [date(2024, 9, 2)], "another digest")
