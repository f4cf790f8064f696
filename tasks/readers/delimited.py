"""Finds the table in a delimited text file, however it was saved."""

import csv
import io
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from seedline.models.errors import SeedlineError
from seedline.models.teams import slug

MOST_BYTES = 50_000_000  # ten leagues' whole history is about a quarter of this
_MOST_TITLE_ROWS = 50


class Sheet(NamedTuple):
    content: bytes
    header: list[str]
    rows: list[tuple[int, list[str]]]  # each with its line number


def read_sheet(path: Path, required: set[str], column_name: Callable[[str], str]) -> Sheet:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise SeedlineError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB. Split it by season.")
    return find_sheet(content, str(path), required, column_name)


def find_sheet(content: bytes, path: str, required: set[str], column_name: Callable[[str], str]) -> Sheet:
    """The header is the first row that, split by some separator, has the `required` columns."""
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise SeedlineError(f"{path} is not a text file. Save it as CSV, in UTF-8.")

    closest: set[str] = set()
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            for _, cells in zip(range(_MOST_TITLE_ROWS), reader, strict=False):
                header = [column_name(slug(cell).replace("-", "_")) for cell in cells]
                if required <= set(header):
                    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
                    repeated = [cell.strip() for cell in cells]
                    return Sheet(content, header, [(line, row) for line, row in rows if any(row) and row != repeated])
                closest = max(closest, required & set(header), key=len)
        except csv.Error as error:
            raise SeedlineError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote.") from None
    raise SeedlineError(
        f"{path} has no header with the columns {', '.join(sorted(required))}: "
        f"{', '.join(sorted(required - closest))} cannot be found in its first {_MOST_TITLE_ROWS} lines."
    )
