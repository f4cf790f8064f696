"""Messages and progress bars. They go to standard error, which leaves standard output to results."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from rich.console import Console

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 10
_console = Console(stderr=True, markup=False, highlight=False, emoji=False)


def tell(message: str) -> None:
    _console.print(message, soft_wrap=True)


def track(items: Sequence[Item], description: str) -> Iterable[Item]:
    from rich import progress

    return progress.track(items, description, console=_console, disable=not _console.is_terminal)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a way to say how much of something is done. Where no bar can be drawn, a log gets a line now and then."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=_console, disable=not _console.is_terminal, speed_estimate_period=600) as bar:
        task, told = bar.add_task("", total=None, visible=False), -math.inf

        def show(description: str, done: int, total: int) -> None:
            nonlocal told
            bar.update(task, description=description, completed=done, total=total, visible=True)
            if not _console.is_terminal and (bar.get_time() - told > _SECONDS_BETWEEN_LINES or done == total):
                left, told = bar.tasks[0].time_remaining, bar.get_time()
                tell(f"{description}: {done} of {total} dates" + (f", {timedelta(seconds=left)} left" if left else ""))

        yield show
