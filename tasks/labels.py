"""How events, chances and records are written for people, in a terminal, on a page and in a spreadsheet."""

import csv
import re
from collections.abc import Sequence
from typing import Any, TextIO

_FORMULA = re.compile(r"[=@\t\r]|[+-](?!\d*\.?\d+$)")

# In order of interest: the first that a league has also shows its change.
EVENT_LABELS = {
    "make_playoffs": "Playoffs",
    "make_playin": "Play-in",
    "win_division": "Division",
    "bye": "Bye",
    "make_final": "Final",
    "win_title": "Title",
    "champions_league": "Champions League",
    "libertadores": "Libertadores",
    "relegated": "Relegated",
    "first_pick": "First pick",
}


def percent(probability: float, is_settled: bool = False) -> str:
    """A sampled 0 or 1 is no proof, so only a settled outcome is shown as certain."""
    if is_settled:
        return "100%" if probability else "-"
    return ">99.9%" if probability > 0.999 else "<0.1%" if probability < 0.001 else f"{probability:.1%}"


def signed(value: float, digits: int = 2) -> str:
    return f"{round(value, digits) + 0.0:+.{digits}f}"  # adding 0 turns -0.0 into 0.0


def record_columns(rows: Sequence[dict[str, Any]]) -> dict[str, str]:
    """The parts of a record that a league has, in its own order, with their initials."""
    names = ["wins", "losses", *(name for name in ("ties", "overtime_losses") if any(row[name] for row in rows))]
    if rows[0]["points"] is not None and "ties" in names:
        return {"wins": "W", "ties": "D", "losses": "L"}
    return {name: "OTL" if name == "overtime_losses" else name[0].upper() for name in names}


def write_csv(file: TextIO, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(map(_for_spreadsheet, row) for row in (columns, *rows))


def _for_spreadsheet(value: Any) -> Any:
    """A spreadsheet would run a team named =1+1; a leading apostrophe keeps it text."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
