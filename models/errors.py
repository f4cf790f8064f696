"""Failures that a user can mend. Each message names the cause and the remedy."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class SeedlineError(Exception):
    """Shown to the user as it is, with no traceback."""


class NotConvergedError(SeedlineError):
    """The sampler failed its diagnostics at every level of effort."""


class MissingDataError(SeedlineError):
    """There are no games, or no odds, to work from."""


class PartlyFailedError(SeedlineError):
    """Some of a run's leagues or dates failed. `summary` says how each part fared."""

    def __init__(self, message: str, summary: Sequence[dict] = ()) -> None:
        super().__init__(message)
        self.summary = summary


def some(items: Iterable[str], most: int = 8, separator: str = "; ") -> str:
    """List the first few items, and count the rest."""
    listed = list(items)
    rest = [f"and {len(listed) - most} more"] if len(listed) > most else []
    return separator.join(listed[:most] + rest)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A hint to append to a message about an unknown name; empty if nothing is close."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower_case, n=2)
    return f" (did you mean {' or '.join(by_lower_case[name] for name in close)}?)" if close else ""
