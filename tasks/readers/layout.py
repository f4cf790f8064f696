"""What a layout is."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from seedline.tasks.readers.cells import DateOrder
from seedline.tasks.readers.sheets import Sheet

Record = dict[str, str]
Records = list[tuple[int, Record]]  # each with its line

UNMARKED = "unmarked"  # a stage, where a file runs on into the postseason and does not say so


class Hints(NamedTuple):
    """What the user has said, and a way to tell the user something."""

    path: Path
    league: str | None
    season: int | None
    note: Callable[[str], None]


class Layout(NamedTuple):
    name: str
    required: set[str]  # headings, as `column_key` writes them
    records: Callable[[Sheet, Hints], Records]
    # Nobody edits a download, so its defects are left out and named, where a typed file is refused.
    is_download: bool = True
    date_order: DateOrder | None = None  # unless the column shows otherwise
    time_zone: str | None = None  # of its times, if not the league's
    has_sound_scores: bool = True
