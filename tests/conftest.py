import gc
import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import get_args

import pytest
from filelock import FileLock
from hypothesis import settings

from seedline.tasks.settings import Host

# Nothing here may touch a developer's own warehouse, settings or Prefect server.
_HOME = Path(tempfile.mkdtemp(prefix="seedline-tests-"))
DATA = Path(os.environ.get("SEEDLINE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()
for name in [name for name in os.environ if name.startswith(("SEEDLINE_", "PREFECT_"))]:
    del os.environ[name]
os.environ["SEEDLINE_TEST_DATA"] = str(DATA)  # for the workers
(_HOME / "settings.toml").touch()
os.environ |= {
    "SEEDLINE_CONFIG": str(_HOME / "settings.toml"),
    "SEEDLINE_WAREHOUSE": str(_HOME / "warehouse"),
    "SEEDLINE_CACHE": str(Path(__file__).parents[1] / "build" / "test-cache"),
    "XDG_DATA_HOME": str(_HOME / "data"),
    "PREFECT_HOME": str(_HOME / "prefect"),
    "OPENBLAS_NUM_THREADS": "1",
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
}
# A test that forgets the replay server must not reach a real feed.
os.environ |= {f"SEEDLINE_{host.upper()}_URL": "http://127.0.0.1:1" for host in get_args(Host)}

gc.set_threshold(200_000)  # as the command does

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _compile_once():
    from seedline.models.engine.kernel import play_seasons
    from seedline.tasks.compute import cache_fits, cache_kernels, find_device

    cache = Path(os.environ["SEEDLINE_CACHE"])
    find_device("cpu")
    cache_fits(cache)
    cache_kernels(cache)
    play_seasons.compile = FileLock(cache / "simulator.lock")(play_seasons.compile)  # the others then load it
    yield
    shutil.rmtree(_HOME)
    gc.freeze()


@pytest.fixture(scope="session")
def data():
    if not (DATA / "games").is_dir():
        pytest.skip(f"the real seasons are not in {DATA}; set SEEDLINE_TEST_DATA")
    return DATA


@pytest.fixture(scope="session")
def history(data, tmp_path_factory, worker_id):
    """A workspace with every real season. Tests only read it."""
    from seedline.tasks.importing import import_files
    from tests.support import workspace_in

    shared = tmp_path_factory.getbasetemp().parent if worker_id != "master" else tmp_path_factory.getbasetemp()
    workspace = workspace_in(shared / "history")
    with FileLock(shared / "history.lock"):
        if not workspace.warehouse.root.exists():
            import_files(workspace, sorted(data.glob("games/*/*.csv")))
    return workspace


@pytest.fixture
def workspace(tmp_path):
    from tests.support import workspace_in

    return workspace_in(tmp_path / "warehouse")


@pytest.fixture
def replay(monkeypatch):
    """Starts the feeds' server for some rows on the morning after a day, and points the settings at it."""
    from tests.replay.server import Replay
    from tests.replay.world import World, morning_after

    with ExitStack() as stack:

        def start(rows, day):
            server = stack.enter_context(Replay(World(rows, morning_after(day))))
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            return server

        yield start


@pytest.fixture
def seedline(tmp_path, capsys):
    """Runs a command in this process, on a warehouse of its own."""
    from seedline.cli.main import run
    from tests.support import Outcome

    def command(*arguments, warehouse=tmp_path / "warehouse"):
        capsys.readouterr()
        status = run([*map(str, arguments), "--warehouse", str(warehouse)])
        return Outcome(status, *capsys.readouterr())

    return command
