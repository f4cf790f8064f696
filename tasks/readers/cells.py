"""Numbers, dates and seasons as people type them. Each raises ValueError with the cause."""

import re
import warnings
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any, Literal
from unicodedata import normalize
from zoneinfo import ZoneInfo

from dateutil import parser

from seedline.models.teams import slug

DateOrder = Literal["dmy", "mdy"]

BLANKS = {"", "-", "--", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n", "nl"}
_NUMERIC_DATE = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d{2})\b(.*)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def read(name: str, text: str, reader: Callable[[str], Any], *, is_required: bool = False) -> Any:
    """None for a blank. The fault names the column and the text."""
    if text.lower() in BLANKS:
        if is_required:
            raise ValueError(f"no {name}")
        return None
    try:
        return reader(text)
    except ValueError as fault:
        raise ValueError(f"{name} {text[:60]!r} {fault}") from None


def number(text: str) -> float:
    plain = (
        re.sub(r"\s", "", normalize("NFKC", text.replace("\u00bd", ".5"))).replace("\u2212", "-").replace("\u2013", "-")
    )
    plain = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", plain)  # as accounting formats write a negative
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", plain):
        raise ValueError("is not a number")
    return float(plain.replace(",", "."))


def _ungrouped(text: str) -> str:
    """For a value that is never under 100 in size, where a mark after one or two digits can only group thousands."""
    return re.sub(r"^(\D?\d{1,2})[,.'\s](\d{3})\b", r"\1\2", text)


def whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        value = number(text)
        if not (value.is_integer() and least <= value <= most):
            raise ValueError(f"is not a whole number from {least} to {most}")
        return int(value)

    return read


def moneyline(text: str) -> float:
    if text.lower() in ("even", "evens", "evs", "ev"):
        return 100
    value = number(_ungrouped(text))
    if not 100 <= abs(value) <= 1_000_000:
        raise ValueError("is an impossible price: a moneyline is +100 or more, or -100 or less")
    return value


def decimal_odds(text: str) -> float:
    won, slash, staked = text.partition("/")
    if text.lower() in ("even", "evens", "evs"):
        return 2
    value = (1 + number(won) / number(staked) if number(staked) > 0 else 0) if slash else number(text)
    if not 1 < value <= 10_000:
        raise ValueError("is an impossible price: decimal odds are above 1")
    return value


def share(text: str) -> float:
    if not 0 <= (value := number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) <= 1:
        raise ValueError("is impossible: a probability lies between 0 and 1, or has a % sign")
    return value


def probability(text: str) -> float:
    if not 1e-6 <= (value := share(text)) <= 1 - 1e-6:
        raise ValueError("is an impossible price: no game is certain")
    return value


def handicap(text: str) -> float:
    value = 0 if text.lower() in ("pk", "pick", "even") else number(text)
    if abs(value) > 70:
        raise ValueError("is an impossible price: a spread is at most 70 points")
    return value


def total(text: str) -> float:
    if not 0 < (value := number(text)) < 1000:
        raise ValueError("is an impossible price: a total lies between 0 and 1000")
    return value


def one_of(meanings: dict[object, str]) -> Callable[[str], object]:
    """Each meaning has a pattern for its spellings, without case, spaces or punctuation."""

    def read(text: str) -> object:
        plain = slug(re.sub(r"[.,]0+$", "", text)).replace("-", "")
        for meaning, pattern in meanings.items():
            if re.fullmatch(pattern, plain):
                return meaning
        raise ValueError(f"is none of {', '.join(map(str, meanings))}")

    return read


yes = one_of({True: "1|t(rue)?|y(es)?", False: "0|f(alse)?|no?"})


def season(text: str) -> int:
    """2017, 2017-18, 2017/2018 and 20172018 are all the season 2017."""
    match = re.fullmatch(r"([12]\d{3})(?:[.,]0+|\s*[-/\u2013]?\s*(\d{2}|\d{4}))?", _ungrouped(text.strip()))
    if not match or (match[2] and not str(int(match[1]) + 1).endswith(match[2])):
        raise ValueError("is not a season; write 2017 or 2017-18")
    return int(match[1])


@lru_cache(maxsize=20_000)
def moment(text: str, order: DateOrder) -> datetime:
    try:
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            return _SPREADSHEET_EPOCH + timedelta(days=number(text))
        if match := _NUMERIC_DATE.fullmatch(text):
            first, second, year, rest = match.groups()
            month, day = (second, first) if order == "dmy" else (first, second)
            text = f"{'' if len(year) == 4 else '19' if int(year) >= 70 else '20'}{year}-{month}-{day}{rest}"
        # A part that the text lacks would be taken from the default, so two defaults show it up.
        with warnings.catch_warnings(action="ignore"):
            one, two = (parser.parse(text, default=day) for day in (datetime(2000, 1, 1), datetime(2004, 3, 3)))
    except (ValueError, OverflowError):
        raise ValueError("is not a date") from None
    # dateutil would swap a month over 12 with its day.
    written = re.match(r"\d{4}[-/.](\d{1,2})[-/.]", text)
    if written and int(written[1]) != one.month:
        raise ValueError("is not a date")
    if one != two:
        raise ValueError("is not a whole date: it needs a day, a month and a year")
    return one


class Dates:
    """Reads a column of dates, settling from all of them whether the day or the month comes first."""

    def __init__(self, column: Iterable[str], order: DateOrder | None = None, usual: DateOrder | None = None) -> None:
        texts = sorted(set(column))
        numeric = [match for text in texts if (match := _NUMERIC_DATE.fullmatch(text))]
        day_first, month_first = (sum(int(match[part]) > 12 for match in numeric) for part in (1, 2))
        order = order or (None if day_first or month_first else usual)
        self.order: DateOrder = order or ("dmy" if day_first >= month_first else "mdy")
        self.is_settled = bool(order) or bool(day_first) != bool(month_first)
        self._is_mixed = bool(day_first and month_first)
        # Tools write plain dates as midnight UTC, which is not the evening before.
        self._has_times = any(re.search(r"\d:\d", text) and self._time(text) != time() for text in texts)

    def read(self, text: str, time_zone: str, written_in: str | None = None) -> date:
        match = _NUMERIC_DATE.fullmatch(text)
        if match and not self.is_settled and int(match[1]) != int(match[2]) and max(map(int, match.group(1, 2))) <= 12:
            cause = "mixes day-first and month-first dates" if self._is_mixed else "never shows which comes first"
            raise ValueError(f"is ambiguous, and the column {cause}; pass --date-order dmy or --date-order mdy")
        when = moment(text, self.order)
        if not 1900 < when.year < 2200:
            raise ValueError("is not a date of any season")
        if written_in and not when.tzinfo and re.search(r"\d:\d", text):
            when = when.replace(tzinfo=ZoneInfo(written_in))
        return (when.astimezone(ZoneInfo(time_zone)) if when.tzinfo and self._has_times else when).date()

    def _time(self, text: str) -> time:
        try:
            return moment(text, self.order).time()
        except ValueError:
            return time()
