"""`warehouse.duckdb`: commented views over the live files. It is derived, so it can always be built again."""

import glob
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa

from seedline.models.errors import SeedlineError
from seedline.warehouse.columns import MOMENT
from seedline.warehouse.manifest import Manifest, swap_in
from seedline.warehouse.schema import Table, View, comments
from seedline.warehouse.tables import TABLES
from seedline.warehouse.views import NEWEST_SEASONS, VIEWS

CATALOG = "warehouse.duckdb"
SQL_TYPES = {
    pa.string(): "VARCHAR",
    pa.int32(): "INTEGER",
    pa.int64(): "BIGINT",
    pa.float64(): "DOUBLE",
    pa.bool_(): "BOOLEAN",
    pa.date32(): "DATE",
    pa.list_(pa.float32()): "FLOAT[]",
    pa.list_(pa.float64()): "DOUBLE[]",
    MOMENT: "TIMESTAMPTZ",
}


class Rows(NamedTuple):
    columns: list[str]
    rows: list[tuple]

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def _literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def _connect() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"autoinstall_known_extensions": False})


def attached(root: Path) -> duckdb.DuckDBPyConnection:
    """Attaching sees the newest file, where connecting to a path would reuse one that this process has open."""
    connection = _connect()
    connection.execute(f"ATTACH {_literal(root / CATALOG)} AS warehouse (READ_ONLY); USE warehouse")
    return connection


def _select(table: Table, root: Path, manifest: Manifest, only: set[str] | None = None) -> str:
    files = sorted(manifest.files.get(table.name, {}).items())
    paths = [_literal(glob.escape(str(root / path))) for partition, path in files if only is None or partition in only]
    if paths:
        return f"SELECT * FROM read_parquet([{', '.join(paths)}], hive_partitioning = false)"
    nothing = (f'CAST(NULL AS {SQL_TYPES[column.type]}) AS "{column.name}"' for column in table.columns)
    return f"SELECT {', '.join(nothing)} WHERE false"


def _create(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    statements = [f"CREATE VIEW {view.name} AS {view.sql}", f"COMMENT ON VIEW {view.name} IS {_literal(view.comment)}"]
    statements += [f'COMMENT ON COLUMN {view.name}."{name}" IS {_literal(text)}' for name, text in view.columns.items()]
    connection.execute(";".join(statements))


def _digest(root: Path, manifest: Manifest) -> str:
    return hashlib.sha256(ascii((root, manifest.commit, TABLES, VIEWS)).encode()).hexdigest()


@contextmanager
def rebuilt(root: Path, manifest: Manifest) -> Iterator[None]:
    """Builds the catalog aside, and swaps it in after the block. Use it under the warehouse's lock."""
    aside = root / f".{CATALOG}.new"
    for leftover in root.glob(f"{aside.name}*"):
        leftover.unlink()
    version = View(
        "catalog_version",
        "What this catalog was built from.",
        f"SELECT {manifest.format_version} AS format_version, '{_digest(root, manifest)}' AS digest",
        {"format_version": "The version of the layout on disk.", "digest": "Changes with each commit, or a move."},
    )
    try:
        with _connect() as connection:
            connection.execute(f"ATTACH {_literal(aside)} AS warehouse (STORAGE_VERSION 'v1.0.0')")
            connection.execute("USE warehouse; BEGIN")
            for table in TABLES:
                _create(connection, View(table.name, table.comment, _select(table, root, manifest), comments(table)))
            newest = {partition for (partition,) in connection.execute(NEWEST_SEASONS).fetchall()}
            recent = {table.name: f"({_select(table, root, manifest, newest)})" for table in TABLES}
            for view in (*VIEWS, version):
                _create(connection, view._replace(sql=Template(view.sql).substitute(recent)))
            connection.execute("COMMIT; CHECKPOINT")
    except duckdb.Error as error:
        raise SeedlineError(f"Cannot build {root / CATALOG}. {error}{_remedy(error)}") from None
    yield
    # Read-only, because a client that wrote to it would leave a log that DuckDB replays onto the next catalog.
    aside.chmod(0o444)
    (root / f"{CATALOG}.wal").unlink(missing_ok=True)
    swap_in(aside, root / CATALOG)


def _remedy(error: duckdb.Error) -> str:
    is_damage = ".parquet" in str(error) and not isinstance(error, duckdb.BinderException | duckdb.ParserException)
    return "\nIf that file is the warehouse's, it is damaged. Restore it from a backup." if is_damage else ""


def is_current(root: Path, manifest: Manifest) -> bool:
    try:
        with attached(root) as connection:
            stored = connection.execute("SELECT digest FROM catalog_version").fetchall()
    except duckdb.Error:
        return False
    return stored == [(_digest(root, manifest),)]


def _only_reads(connection: duckdb.DuckDBPyConnection, sql: str) -> bool:
    """A read-only catalog would still let COPY overwrite a file, and a COPY can hide inside a SELECT or a PIVOT."""
    kinds = {statement.type for statement in connection.extract_statements(sql)}
    text = sql.encode().lower()
    has_copy = any(
        kind == duckdb.token_type.keyword and text.startswith(b"copy", at) for at, kind in duckdb.tokenize(sql)
    )
    return bool(kinds) and kinds <= {duckdb.StatementType.SELECT, duckdb.StatementType.MULTI} and not has_copy


def query(root: Path, sql: str, parameters: Sequence[object] = ()) -> Rows:
    """Run a query, refusing anything that writes."""
    if not (root / CATALOG).exists():
        raise SeedlineError(
            f"There is no warehouse in {root}. Start one with `seedline import FILE`, or try `seedline demo`."
        )
    try:
        with attached(root) as connection:
            if not _only_reads(connection, sql):
                raise SeedlineError("The warehouse is read-only here. Give a query: SELECT, DESCRIBE, SHOW or PIVOT.")
            connection.execute("SET lock_configuration = true")
            result = connection.execute(sql, parameters or None)
            return Rows([column[0] for column in result.description], result.fetchall())
    except duckdb.Error as error:
        raise SeedlineError(f"The query failed. {error}{_remedy(error)}") from None
