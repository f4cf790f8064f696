"""Finds the table in a file, however it was saved: as delimited text, a workbook or Parquet."""

import csv
import gzip
import io
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

import pyarrow as pa
import pyarrow.parquet as pq
from bs4.dammit import UnicodeDammit

from seedline.models.errors import SeedlineError
from seedline.models.teams import slug

MOST_BYTES = 50_000_000  # also once unpacked; ten leagues' whole history is about a quarter of this
MOST_CELLS = 10_000_000
_MOST_TITLE_ROWS = 50

Lines = Iterator[tuple[int, list[str]]]


class Sheet(NamedTuple):
    content: bytes
    header: list[str]
    rows: list[tuple[int, list[str]]]  # each with its line number
    layout: int  # which of those that were looked for

    def records(self) -> list[tuple[int, dict[str, str]]]:
        blank = dict.fromkeys(self.header, "")
        return [(line, blank | dict(zip(self.header, row, strict=False))) for line, row in self.rows]


def column_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return slug(heading).replace("-", "")


def read_sheet(path: Path, layouts: Sequence[set[str]], column_name: Callable[[str], str]) -> Sheet:
    with path.open("rb") as file:
        return find_sheet(_within_limit(file.read(MOST_BYTES + 1), str(path)), str(path), layouts, column_name)


def find_sheet(content: bytes, path: str, layouts: Sequence[set[str]], column_name: Callable[[str], str]) -> Sheet:
    """The header is the first row that has all the columns of a layout. Messages describe the last layout."""
    closest, found = set[str](), list[Sheet]()
    try:
        for lines in _tables(content, path):
            for _, cells in islice(lines, _MOST_TITLE_ROWS):
                header = [column_name(cell) for cell in cells]
                if fitting := [index for index, required in enumerate(layouts) if required <= set(header)]:
                    rows = [(line, row) for line, row in lines if any(row) and row != cells]
                    found.append(Sheet(content, header, rows, fitting[0]))
                    break
                closest = max(closest, layouts[-1] & set(header), key=len)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ParseError, pa.ArrowException, OSError) as error:
        raise SeedlineError(f"{path} is damaged, or is no CSV, xlsx or Parquet file ({error}).") from None
    if sum(bool(sheet.rows) for sheet in found) > 1:
        raise SeedlineError(f"{path} has such a table on more than one sheet. Save each as a file of its own.")
    if found:
        return max(found, key=lambda sheet: len(sheet.rows))
    raise MissingColumnsError(
        f"{path} has no header with the columns {', '.join(sorted(layouts[-1]))}: "
        f"{', '.join(sorted(layouts[-1] - closest))} cannot be found in its first {_MOST_TITLE_ROWS} lines."
    )


class MissingColumnsError(SeedlineError):
    """No row can be the header."""


def _within_limit(content: bytes, path: str, when: str = "") -> bytes:
    if len(content) > MOST_BYTES:
        raise _too_large(path, f"{MOST_BYTES // 10**6} MB{when}")
    return content


def _too_large(path: str, limit: str) -> SeedlineError:
    return SeedlineError(f"{path} is over the limit of {limit}. Split it by season.")


def _tables(content: bytes, path: str) -> Iterator[Lines]:
    """Each way of reading the file as a table."""
    if content.startswith(b"\x1f\x8b"):
        content = _within_limit(gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_BYTES + 1), path, " unpacked")
    if content.startswith(b"PK\x03\x04"):
        yield from _worksheets(content, path)
    elif content.startswith(b"PAR1"):
        yield _as_text(_parquet(content, path), path)
    else:
        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
        if text is None or "\0" in text:
            raise SeedlineError(f"{path} is not a text file, an xlsx workbook or Parquet. Save it as one of those.")
        yield from (_delimited(text, separator, path) for separator in ",;\t|")


def _delimited(text: str, separator: str, path: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        if separator in text[:10_000]:  # otherwise it is only the wrong guess
            raise SeedlineError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote.") from None


def _worksheets(content: bytes, path: str) -> Iterator[Lines]:
    import openpyxl  # slow to load

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_BYTES:
        raise _too_large(path, f"{MOST_BYTES // 10**6} MB unpacked")
    with warnings.catch_warnings(action="ignore"):  # about styles and other things that are not read
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            yield _as_text(sheet.iter_rows(values_only=True), path)


def _parquet(content: bytes, path: str) -> Iterator[Sequence[object]]:
    file = pq.ParquetFile(pa.BufferReader(content))
    about = file.metadata
    if about.num_rows * about.num_columns > MOST_CELLS:
        raise _too_large(path, f"{MOST_CELLS:,} cells")
    if sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)) > MOST_BYTES:
        raise _too_large(path, f"{MOST_BYTES // 10**6} MB unpacked")
    yield file.schema_arrow.names
    for batch in file.iter_batches(100):  # a few rows at a time, since each can repeat a huge value
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _as_text(rows: Iterable[Sequence[object]], path: str) -> Lines:
    cells = size = 0
    for line, row in enumerate(rows, 1):
        texts = [_text(value) for value in row]
        cells, size = cells + len(texts) + 1, size + sum(map(len, texts))
        if cells > MOST_CELLS or size > MOST_BYTES:
            raise _too_large(path, f"{MOST_CELLS:,} cells or {MOST_BYTES // 10**6} MB unpacked")
        yield line, texts


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return str(value.date())
    return "" if value is None else str(value).strip()
