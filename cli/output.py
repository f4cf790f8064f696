"""Prints rows as a table for people, or as CSV or JSON for programs."""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from seedline.tasks.labels import write_csv

OutputFormat = Literal["table", "csv", "json"]

_MOST_TABLE_ROWS = 2_000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], output: OutputFormat) -> None:
    if output == "json":
        objects = [dict(zip(columns, map(_for_json, row), strict=True)) for row in rows]
        print(json.dumps(objects, ensure_ascii=False, default=str))
    elif output == "csv":
        write_csv(sys.stdout, columns, rows)
    else:
        more = len(rows) - _MOST_TABLE_ROWS
        caption = f"{more:,} more rows; --format csv prints them all." if more > 0 else None
        print_table(columns, [rows[:_MOST_TABLE_ROWS]], caption=caption)


def print_dicts(rows: Sequence[dict[str, Any]], output: OutputFormat) -> None:
    print_rows(list(rows[0]), [list(row.values()) for row in rows], output)


def print_table(
    columns: Sequence[str],
    sections: Iterable[Sequence[Sequence[Any]]],
    title: str | None = None,
    caption: str | None = None,
) -> None:
    """Never cut to the terminal's width: half a number is a wrong number."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    groups = [[[_for_people(value) for value in row] for row in rows] for rows in sections]
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for index, column in enumerate(columns):
        is_text = any(re.search(r"[^\W\de]", row[index]) for rows in groups for row in rows)
        table.add_column(_for_people(column), justify="left" if is_text else "right", no_wrap=True)
    for rows in groups:
        # A whole column in each cell, since Rich takes a second over ten thousand cells.
        table.add_row(*("\n".join(column) for column in zip(*rows, strict=True)), end_section=True)
    console = Console(markup=False, highlight=False, emoji=False, width=100_000)
    for part in (title, table, caption):
        if part:
            console.print(part)


def _for_people(value: Any) -> str:
    text = "" if value is None else f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e5 else str(value)
    return _CONTROL.sub(" ", text)


def _for_json(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return [_for_json(each) for each in value]
    if isinstance(value, dict):
        return {str(key): _for_json(each) for key, each in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
