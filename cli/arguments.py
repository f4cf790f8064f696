"""Values as they are typed on the command line."""

import re
from datetime import date

from seedline.models.errors import SeedlineError
from seedline.tasks.readers import cells

_MOST_SEASONS = 200


def day(text: str) -> date:
    try:
        return cells.Dates([text]).read(text, "UTC")
    except ValueError:
        raise SeedlineError(f"{text!r} is not a date, or is ambiguous. Write it as 2018-04-08.") from None


def season(text: str) -> int:
    try:
        return cells.season(text)
    except ValueError as fault:
        raise SeedlineError(f"{text!r} {fault}.") from None


def seasons(text: str) -> list[int]:
    """Seasons and ranges, separated by commas. 2017-18 is one season, and 2017-2018 two."""
    years: set[int] = set()
    for part in text.split(","):
        span = re.fullmatch(r"\s*(\d{4}(?:[-/]\d\d)?)\s*(?:-|\.\.)\s*(\d{4}(?:[-/]\d\d)?)\s*", part)
        first, last = map(season, span.groups() if span else (part, part))
        if not 0 <= last - first < _MOST_SEASONS:
            raise SeedlineError(f"{part!r} is not a range of seasons. Write it as 2015-2019.")
        years.update(range(first, last + 1))
    return sorted(years)


def weeks(text: str) -> range:
    span = re.fullmatch(r"(\d+)(?:-(\d+))?", text.strip())
    if not span or not (chosen := range(int(span[1]), int(span[2] or span[1]) + 1)):
        raise SeedlineError(f"{text!r} is not a range of weeks. Write it as 20-26.")
    return chosen


def columns(texts: list[str]) -> dict[str, str]:
    pairs = [text.partition("=") for text in texts]
    named = {ours.strip(): theirs.strip() for ours, _, theirs in pairs}
    if len(named) < len(pairs) or not all(ours and equals for ours, equals, _ in pairs):
        raise SeedlineError("Write each --column once, as OURS=THEIRS: for example --column home_score=HG.")
    return named
