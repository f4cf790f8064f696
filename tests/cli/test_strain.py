"""A full disk, damage and interruptions each give a message, and lose nothing that was published."""

import errno
import os
import shutil

import pyarrow.parquet as pq
import pytest

from seedline.cli.main import run
from seedline.warehouse import manifest
from tests.support import invented_rows, write_csv

FORECAST = "forecast", "epl", "--simulations", 100, "--as-of"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    path = write_csv(folder / "epl.csv", invented_rows("epl", 2024))
    for command in (("import", path), (*FORECAST, "2024-09-01")):
        assert run([*map(str, command), "--warehouse", str(folder / "warehouse")]) == 0
    return folder / "warehouse"


@pytest.fixture
def root(original, seedline, tmp_path):
    """A copy, whose published odds must be the same after the test."""
    shutil.copytree(original, tmp_path / "warehouse")
    published = seedline("show", "epl", "--format", "json").rows
    yield tmp_path / "warehouse"
    assert seedline("show", "epl", "--format", "json").rows == published


@pytest.mark.parametrize(
    ("where", "fault", "message"),
    [
        ((pq, "write_table"), OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "Free some space"),
        ((manifest, "swap_in"), OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "Free some space"),
        ((pq, "write_table"), OSError(errno.EROFS, os.strerror(errno.EROFS)), "Read-only file system"),
        ((pq, "write_table"), KeyboardInterrupt(), "Interrupted"),
    ],
)
def test_a_commit_that_cannot_finish(root, seedline, monkeypatch, where, fault, message):
    files, real, calls = manifest.stored_files(root), getattr(*where), []

    def failing(*arguments, **options):
        calls.append(1)
        if len(calls) > 3 * (where[0] is pq):
            raise fault
        real(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(*where, failing)
        outcome = seedline(*FORECAST, "2024-09-08")
    assert (outcome.status > 0, message in outcome.err) == (True, True)
    assert manifest.stored_files(root) == files or message == "Interrupted"


@pytest.mark.parametrize("table", ["games", "strengths"])
def test_a_damaged_parquet_file_is_named(root, seedline, table):
    (path,) = (root / "data" / table).iterdir()
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])
    for command in ((*FORECAST, "2024-09-08"), ("sql", f"FROM {table}")):
        outcome = seedline(*command)
        assert (outcome.status, path.name in outcome.err, "Restore it" in outcome.err) == (1, True, True)
    path.write_bytes(content)


def test_a_damaged_manifest_has_a_spare(root, seedline):
    (root / "manifest.json").write_text('{"format_version": 1, "fil')
    assert "Copy manifest.spare.json over it" in seedline("show", "epl").err
    shutil.copy(root / "manifest.spare.json", root / "manifest.json")


@pytest.mark.parametrize("content", [None, b"no database"])
def test_a_deleted_or_damaged_catalog_is_rebuilt(root, seedline, content):
    (root / "warehouse.duckdb").unlink()
    if content:
        (root / "warehouse.duckdb").write_bytes(content)
    assert seedline("sql", "SELECT count(*) AS teams FROM latest_outlook", "--format", "json").rows == [{"teams": 20}]


@pytest.mark.parametrize(
    ("text", "message"), [("simulations = ", "as TOML"), ("simulation = 5", "simulation: unknown key")]
)
def test_a_bad_settings_file(root, seedline, tmp_path, text, message):
    (tmp_path / "settings.toml").write_text(text)
    assert message in seedline(*FORECAST, "2024-09-08", "--config", tmp_path / "settings.toml").err


def test_sql_cannot_write_through_a_table_function(root, seedline):
    before = sorted(root.rglob("*"))
    for sql in (
        f"FROM enable_logging(storage = 'file', storage_path = '{root}/log.csv'); SELECT 1",
        f"FROM enable_profiling(save_location := '{root}/manifest.json', format := 'json'); SELECT 1",
        f"FROM query('FROM enable_' || 'logging(storage = ''file'', storage_path = ''{root}/log.csv'')')",
    ):
        assert seedline("sql", sql).status == 1
    assert sorted(root.rglob("*")) == before
