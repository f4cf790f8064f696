import json
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import nullcontext

import duckdb
import pytest

from seedline.models.errors import SeedlineError
from seedline.warehouse import catalog, store
from seedline.warehouse.manifest import stored_files
from seedline.warehouse.store import Warehouse
from seedline.warehouse.tables import FITS, STRENGTH_COMPARISONS, TABLES, TEAMS
from tests.warehouse.writer import BOTH, publish


def count(warehouse, sql=BOTH):
    return catalog.query(warehouse.root, sql).rows[0]


@pytest.fixture
def warehouse(tmp_path):
    publish(warehouse := Warehouse(tmp_path / "it's [a] key=value *"), "first")
    return warehouse


def test_a_rerun_replaces_its_rows_and_leaves_the_others(warehouse):
    publish(warehouse, "second")
    publish(warehouse, "first")
    assert count(warehouse) == (2, 2)


def test_a_commit_that_fails_changes_nothing(warehouse):
    def half():
        with warehouse.commit() as commit:
            commit.replace(TEAMS, None, league="nhl", season=2017)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        half()
    assert count(warehouse) == (1, 1)


@pytest.mark.parametrize(
    ("chance", "message"), [(1.5, "outside"), (float("nan"), "missing"), (float("inf"), "infinite")]
)
def test_an_impossible_number_is_never_published(warehouse, chance, message):
    with pytest.raises(ValueError, match=message):
        publish(warehouse, "second", chance)
    assert count(warehouse) == (1, 1)


def test_a_repeated_key_is_refused():
    rows = TEAMS.rows(
        {"team": ["A", "A"]}, league="nhl", season=1, team_id="A", conference=None, division=None, run_id="r"
    )
    with pytest.raises(ValueError, match="same key"):
        TEAMS.check(rows)


def test_an_open_reader_neither_blocks_the_writer_nor_sees_it(warehouse):
    with duckdb.connect(warehouse.root / "warehouse.duckdb", read_only=True) as reader:
        publish(warehouse, "second")
        assert reader.execute(BOTH).fetchall() == [(1, 1)]
        assert count(warehouse) == (2, 2)


def test_writers_killed_at_random_never_show_half_a_run(warehouse):
    chooser, seen = random.Random(0), 1
    for round_ in range(3):
        command = [sys.executable, "-m", "tests.warehouse.writer", str(warehouse.root)]
        writers = [subprocess.Popen([*command, f"{round_}{name}"], stdout=subprocess.PIPE, text=True) for name in "ab"]
        done = [writer.stdout.readline() for writer in writers]
        stop = time.monotonic() + chooser.uniform(0.3, 1)
        while time.monotonic() < stop:
            teams, comparisons = count(warehouse)
            assert teams == comparisons >= seen
            seen = teams
        for writer in writers:
            writer.kill()
            done += writer.communicate()[0].splitlines()
        warehouse.mend_catalog()
        stored = {team for (team,) in catalog.query(warehouse.root, "SELECT team FROM teams").rows}
        assert {name.strip() for name in done} <= stored
        assert count(warehouse) == (len(stored), len(stored))


def test_a_crash_after_the_commit_is_mended(warehouse, monkeypatch):
    monkeypatch.setattr(catalog, "rebuilt", lambda *_: nullcontext())
    publish(warehouse, "second")
    monkeypatch.undo()
    assert count(warehouse) == (1, 1)
    warehouse.mend_catalog()
    assert count(warehouse) == (2, 2)


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_warehouse_works_after_any_command(warehouse, relocate, seedline, tmp_path):
    relocate(warehouse.root, tmp_path / "new")
    assert seedline("show", "nhl", warehouse=tmp_path / "new").status == 1  # even one that fails
    shutil.rmtree(warehouse.root, ignore_errors=True)
    with duckdb.connect(tmp_path / "new" / "warehouse.duckdb", read_only=True) as client:
        assert client.execute(BOTH).fetchall() == [(1, 1)]


def test_every_table_is_a_commented_view_of_its_declared_types(warehouse):
    assert count(warehouse, "SELECT count(*) FROM duckdb_views() WHERE NOT internal AND comment IS NULL") == (0,)
    assert count(warehouse, "SELECT count(*) FROM duckdb_columns() WHERE NOT internal AND comment IS NULL") == (0,)
    with duckdb.connect(warehouse.root / "warehouse.duckdb", read_only=True) as client:
        for table in TABLES:
            schema = client.sql(f"SET TimeZone = 'UTC'; FROM {table.name}").to_arrow_table().schema
            assert schema.names == table.schema.names
            assert [str(kind).split("<")[0] for kind in schema.types] == [
                str(kind).split("<")[0] for kind in table.schema.types
            ]


@pytest.mark.skipif("OLD_DUCKDB_PYTHON" not in os.environ, reason="set OLD_DUCKDB_PYTHON to a Python with DuckDB 1.x")
def test_duckdb_1_reads_every_view(warehouse, tmp_path):
    script = """
import sys, duckdb
assert duckdb.__version__.startswith("1.")
client = duckdb.connect(sys.argv[1], read_only=True)
views = client.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal AND comment IS NOT NULL").fetchall()
rows = {name: len(client.execute(f"FROM {name}").fetchall()) for (name,) in views}
assert rows["teams"] == 1 and "latest_outlook" in rows
"""
    subprocess.run(
        [os.environ["OLD_DUCKDB_PYTHON"], "-c", script, warehouse.root / "warehouse.duckdb"], check=True, cwd=tmp_path
    )


@pytest.mark.parametrize(
    "sql",
    [
        "COPY (SELECT 1) TO '{}'",
        "SELECT 1; COPY (SELECT 1) TO '{}'; SELECT 1",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO '{}'",
        "WITH hidden AS (/* é */ Copy (SELECT 1) TO '{}') SELECT 1",
        "COPY (PIVOT teams ON team USING count(*)) TO '{}'",
        "DROP VIEW teams",
        "CREATE TABLE t AS SELECT 1; SELECT 1",
    ],
)
def test_a_query_cannot_write(warehouse, sql):
    with pytest.raises(SeedlineError, match="read-only"):
        catalog.query(warehouse.root, sql.format(str(warehouse.root / "manifest.json").replace("'", "''")))
    assert warehouse.reader().seasons(TEAMS, "nhl") == [2017]


def test_retired_files_outlive_open_readers_and_then_go(warehouse, monkeypatch):
    first = stored_files(warehouse.root)
    publish(warehouse, "second")
    assert first < stored_files(warehouse.root)
    monkeypatch.setattr(store, "KEEP_RETIRED_SECONDS", 0)
    publish(warehouse, "third")
    assert not first & stored_files(warehouse.root)
    assert count(warehouse) == (3, 3)


def test_a_newer_format_and_damage_are_refused(warehouse):
    manifest = warehouse.root / "manifest.json"
    content = json.loads(manifest.read_text())
    assert content["format_version"] == 1
    (warehouse.root / content["files"][STRENGTH_COMPARISONS.name]["nhl-2017"]).write_bytes(b"junk")
    with pytest.raises(SeedlineError, match=r"Cannot read .*parquet"):
        publish(warehouse, "second")
    for text, message in ((json.dumps(content | {"format_version": 2}), "format version 2.*Upgrade"), ("{", "damaged")):
        manifest.write_text(text)
        with pytest.raises(SeedlineError, match=message):
            warehouse.reader().read(FITS, league="nhl", season=2017)
    manifest.unlink()
    with pytest.raises(SeedlineError, match="missing, though the folder holds data"):
        publish(warehouse, "second")
