"""Gives a year to dates that have none, such as 4-Oct: from a `year` column, or else from the season."""

import re
from collections.abc import Callable
from datetime import date
from itertools import pairwise

from seedline.models.league import League
from seedline.tasks.readers import cells
from seedline.tasks.readers.layout import Record, Records

_YEARLESS = re.compile(
    r"(?:[a-z]+,? )?(\d{1,2}[-/. ]+[a-z]{3,9}|[a-z]{3,9}[-/. ]+\d{1,2})\.?|\d{1,2}([-/.])\d{1,2}\.?", re.I
)
_LEAP_YEAR = 2000


def with_years(records: Records, season: int | None, league_of: Callable[[Record], League]) -> Records:
    days = {line: day for line, record in records if (day := _day_and_month(record))}
    years = {line: cells.read("year", record.get("year", ""), cells.season) for line, record in records if line in days}
    months = [(years[line], day.month) for line, day in days.items() if isinstance(day, date)]
    # One value that runs from December into January names a season, by its first year or its last.
    names_seasons = any(one[0] == two[0] and {one[1], two[1]} == {12, 1} for one, two in pairwise(months))
    for line, record in records:
        if line not in days:
            continue
        day, year = days[line], None if names_seasons else years[line]
        if year is None and isinstance(day, date):
            stated = cells.read("season", record.get("season", ""), cells.season) or season
            if stated is None and not re.fullmatch(r"\d{4}\D\d+", record.get("year", "")):
                cause = "its year column runs through New Year" if names_seasons and years[line] else "it has no year"
                raise ValueError(f"the date {record['date']!r} on line {line} is unclear, since {cause}. Give --season")
            first = league_of(record).window(stated or years[line] or 0)[0]
            year = first.year + ((day.month, day.day) < (first.month, first.day))
        if year:
            record["date"] = f"{year}-{day:%m-%d}" if isinstance(day, date) else f"{day}{year}"
    return records


def _day_and_month(record: Record) -> date | str | None:
    """In a year that means nothing; or as text that awaits its year, if the two could be either way round."""
    text = record["date"]
    try:
        if match := _YEARLESS.fullmatch(text):
            return (
                f"{text.rstrip('.')}{match[2]}" if match[2] else cells.moment(f"{match[1]} {_LEAP_YEAR}", "dmy").date()
            )
        # A spreadsheet gives 4-Oct the year in which it was typed.
        if record.get("year") and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            day = date.fromisoformat(text)
            return day if not 0 <= day.year - cells.season(record["year"]) + 1 <= 2 else None
    except ValueError:
        pass  # the row's own check names the fault
    return None
