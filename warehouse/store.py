"""Reads and writes the Parquet files. Writers take turns under a file lock; readers take none."""

import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from seedline.models.errors import SeedlineError
from seedline.warehouse import catalog
from seedline.warehouse.manifest import MANIFEST, Manifest, stored_files, sync
from seedline.warehouse.schema import Table

KEEP_RETIRED_SECONDS = 3 * 24 * 3600  # for connections that were opened before a commit


def _partition(table: Table, where: dict[str, Any]) -> str:
    return "-".join(str(where[name]) for name in table.partition) or "all"


def _matches(rows: pa.Table, table: Table, where: dict[str, Any]) -> pa.Array:
    """A list in `where` stands for any of its values."""
    import pyarrow.compute as pc  # slow to load, and reading a whole file needs none

    matches = pa.repeat(True, rows.num_rows)
    for name, wanted in where.items():
        values = pa.array(wanted if isinstance(wanted, list) else [wanted], table.schema.field(name).type)
        matches = pc.and_(matches, pc.is_in(rows[name], values))
    return matches


class Reader:
    """The warehouse as of one commit."""

    def __init__(self, root: Path) -> None:
        self.root, self.manifest = root, Manifest.load(root)

    def read(self, table: Table, **where: Any) -> pa.Table:
        """The matching rows of one partition, which `where` must name."""
        rows = self._load(table, _partition(table, where))
        return rows if where.keys() <= {*table.partition} else rows.filter(_matches(rows, table, where))

    def seasons(self, table: Table, league: str) -> list[int]:
        partitions = (name.rpartition("-") for name in self.manifest.files.get(table.name, {}))
        return sorted(int(season) for owner, _, season in partitions if owner == league)

    def leagues(self, table: Table) -> list[str]:
        return sorted({name.rpartition("-")[0] for name in self.manifest.files.get(table.name, {})})

    def _load(self, table: Table, partition: str) -> pa.Table:
        path = self.manifest.files.get(table.name, {}).get(partition)
        if path is None:
            return pa.Table.from_batches([], table.schema)
        try:
            return pq.ParquetFile(self.root / path, page_checksum_verification=True).read()
        except (OSError, pa.ArrowInvalid) as error:
            raise SeedlineError(f"Cannot read {self.root / path} ({error}). Restore it from a backup.") from None


class Commit(Reader):
    """Changes that become visible together, or not at all. It reads its own writes."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._changed: dict[tuple[Table, str], pa.Table] = {}
        self.written: Counter[str] = Counter()

    def replace(self, table: Table, rows: pa.Table | None, **where: Any) -> None:
        """Delete the rows that match `where`, and add `rows`, which must all match it."""
        import pyarrow.compute as pc

        partition = _partition(table, where)
        stored = self._load(table, partition)
        kept = stored.filter(pc.invert(_matches(stored, table, where)))
        if rows is not None:
            if rows.filter(_matches(rows, table, where)).num_rows < rows.num_rows:
                raise ValueError(f"rows for {table.name} lie outside {where}")
            kept = pa.concat_tables([kept.cast(table.schema), rows])
            self.written[table.name] += rows.num_rows
        self._changed[table, partition] = kept

    def _load(self, table: Table, partition: str) -> pa.Table:
        changed = self._changed.get((table, partition))
        return super()._load(table, partition) if changed is None else changed

    def publish(self) -> None:
        for (table, _), rows in self._changed.items():
            table.check(rows)
        if not (self.root / MANIFEST).exists():
            self.manifest.save(self.root)  # so that data without a manifest always means damage
        self.manifest.commit = uuid.uuid4().hex[:12]
        now = time.time()
        try:
            for (table, partition), rows in self._changed.items():
                files = self.manifest.files.setdefault(table.name, {})
                files.pop(partition, None)
                if rows.num_rows:
                    files[partition] = self._write(table, partition, rows)
            unused = stored_files(self.root) - self.manifest.live
            self.manifest.retired = {path: self.manifest.retired.get(path, now) for path in unused}
            with catalog.rebuilt(self.root, self.manifest):
                self.manifest.save(self.root)
        except (OSError, SeedlineError):
            # On a full disk, what was written in vain would keep it full.
            if Manifest.load(self.root).commit != self.manifest.commit:
                for written in self.root.glob(f"data/*/*-{self.manifest.commit}.parquet"):
                    written.unlink()
            raise
        for path, since in self.manifest.retired.items():
            if now - since > KEEP_RETIRED_SECONDS:
                (self.root / path).unlink()

    def _write(self, table: Table, partition: str, rows: pa.Table) -> str:
        path = Path("data", table.name, f"{partition}-{self.manifest.commit}.parquet")
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(rows, self.root / path, compression="zstd", write_page_checksum=True)
        for written in (path, path.parent, path.parent.parent):
            sync(self.root / written)
        return path.as_posix()


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self._lock = FileLock(self.root / ".lock")

    def reader(self) -> Reader:
        return Reader(self.root)

    @contextmanager
    def commit(self, *, dry_run: bool = False) -> Iterator[Commit]:
        """Publishes when the block ends, unless it raises."""
        if dry_run:
            yield Commit(self.root)
            return
        self.root.mkdir(parents=True, exist_ok=True)
        with self._lock:
            commit = Commit(self.root)
            yield commit
            commit.publish()

    def turn(self, league: str) -> FileLock:
        """Held while a league is fetched or refreshed, so that a second run waits and then finds the work done."""
        return FileLock(self.root / ".locks" / league, is_singleton=True)

    def mend_catalog(self) -> None:
        """Rebuild the catalog if the folder has moved, or a crash left it a commit behind."""
        if (self.root / MANIFEST).exists() and not catalog.is_current(self.root, Manifest.load(self.root)):
            with self._lock:
                manifest = Manifest.load(self.root)
                if not catalog.is_current(self.root, manifest):
                    with catalog.rebuilt(self.root, manifest):
                        pass
