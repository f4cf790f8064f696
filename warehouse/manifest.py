"""The list of live files. Replacing it is the commit, for all tables at once."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from seedline.models.errors import SeedlineError
from seedline.warehouse.tables import TABLES

FORMAT_VERSION = 1
MANIFEST, SPARE = "manifest.json", "manifest.spare.json"


@dataclass
class Manifest:
    format_version: int = FORMAT_VERSION
    commit: str = ""
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # table, partition, path from the root
    retired: dict[str, float] = field(default_factory=dict)  # path, and since when no new reader can see it

    @classmethod
    def load(cls, root: Path) -> "Manifest":
        path = root / MANIFEST
        remedy = f"Copy {SPARE} over it." if (root / SPARE).exists() else "Restore it from a backup."
        if not path.exists():
            if stored_files(root):
                raise SeedlineError(f"{path} is missing, though the folder holds data. {remedy}")
            return cls()
        try:
            content = json.loads(path.read_bytes())
            if content["format_version"] > FORMAT_VERSION:
                raise SeedlineError(
                    f"The warehouse in {root} has format version {content['format_version']}, and this Seedline "
                    f"reads up to {FORMAT_VERSION}. Upgrade Seedline."
                )
            return cls(**{name: content[name] for name in vars(cls())})
        except (ValueError, KeyError, TypeError) as error:
            raise SeedlineError(f"{path} is damaged ({error!r}). {remedy}") from None

    def save(self, root: Path) -> None:
        """Twice, since it is the one file without which no other can be read."""
        asides = {name: root / f".{name}.new" for name in (MANIFEST, SPARE)}
        content = json.dumps(vars(self), indent=1, sort_keys=True)
        for aside in asides.values():
            aside.write_text(content, encoding="utf-8")
        for name, aside in asides.items():
            swap_in(aside, root / name)

    @property
    def live(self) -> set[str]:
        return {path for partitions in self.files.values() for path in partitions.values()}


def stored_files(root: Path) -> set[str]:
    """Live, retired and never committed alike."""
    return {
        path.relative_to(root).as_posix() for table in TABLES for path in (root / "data" / table.name).glob("*.parquet")
    }


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def swap_in(aside: Path, path: Path) -> None:
    """Replace a file so that a reader, or a crash, finds either the old one or the new."""
    sync(aside)
    aside.replace(path)
    sync(path.parent)
