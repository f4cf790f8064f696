"""The last good answer to each request, byte for byte, so that a mended parser needs no new download.

A file is gzip, and its header holds the time of the download. An empty one stands for "nothing there".
"""

import gzip
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from seedline.models.errors import SeedlineError
from seedline.tasks.feeds.client import Client, Request
from seedline.tasks.feeds.listings import FeedError

Parsed = TypeVar("Parsed")
_MISREAD = (ValueError, LookupError, TypeError, SeedlineError)


class Document(NamedTuple, Generic[Parsed]):
    name: str  # its path in the archive
    request: Request
    parse: Callable[[bytes], Parsed]
    absent: Parsed


class Answer(NamedTuple, Generic[Parsed]):
    content: Parsed
    seen: datetime


class Archive:
    """One league's answers from one feed. A download replaces the archived one only once it is kept."""

    def __init__(self, folder: Path, client: Client, now: datetime) -> None:
        self.folder, self.client, self.now = folder, client, now
        self.not_found: list[Request] = []
        self._pending: dict[str, bytes] = {}

    def stored(self, document: Document[Parsed]) -> Answer[Parsed] | None:
        """None if it has to be downloaded: it is missing or damaged, or today's parser refuses it."""
        try:
            with gzip.open(self.folder / f"{document.name}.gz") as file:
                body = file.read()
                seen = datetime.fromtimestamp(file.mtime or 0, UTC)
            return Answer(document.parse(body) if body else document.absent, seen)
        except (OSError, EOFError, zlib.error, *_MISREAD):
            return None

    def names(self, folder: str) -> Iterator[str]:
        return (f"{folder}/{path.stem}" for path in sorted((self.folder / folder).glob("*.gz")))

    def download(self, document: Document[Parsed]) -> Parsed:
        body = self.client.get(document.request)
        if body is None:
            self.not_found.append(document.request)
            self._pending[document.name] = b""
            return document.absent
        try:
            content = document.parse(body)
        except _MISREAD as fault:
            self._write(f"refused/{document.name}", body)
            cause = "it is a web page" if body.lstrip()[:1] == b"<" else str(fault)[:200] if body else "it is empty"
            cause = f"it lacks {cause}" if isinstance(fault, KeyError) else cause.rstrip(".")
            raise FeedError(f"{self.client.describe(document.request)} gave an unreadable answer: {cause}.") from None
        self._pending[document.name] = body
        return content

    def keep(self, *, is_good: bool = True) -> None:
        """Archive the downloads so far. Bad ones go aside, for whoever looks into it."""
        while self._pending:
            name, body = self._pending.popitem()
            self._write(name if is_good else f"refused/{name}", body)

    def _write(self, name: str, body: bytes) -> None:
        # No fsync: gzip's checksum shows up a torn file, which is then downloaded again.
        path = self.folder / f"{name}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        (aside := path.with_suffix(".new")).write_bytes(gzip.compress(body, 4, mtime=int(self.now.timestamp())))
        aside.replace(path)
