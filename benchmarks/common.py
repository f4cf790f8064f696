"""What the benchmarks share: the real seasons in a scratch warehouse, and the CPU time of a command."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from seedline.models.fit import Job
from seedline.tasks.compute import cache_fits, find_device
from seedline.tasks.importing import import_files
from seedline.tasks.settings import load_settings
from seedline.tasks.workspace import Workspace

SEEDLINE = Path(sys.executable).with_name("seedline")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("games", type=Path, help="a folder of LEAGUE/SEASON.csv files in the plain games format")
    return parser


@contextmanager
def scratch(files: Sequence[Path], *, is_cold: bool = False) -> Iterator[Workspace]:
    """A warehouse of these files, which commands in the block use. If `is_cold`, nothing is compiled yet."""
    with tempfile.TemporaryDirectory() as folder:
        names = {"SEEDLINE_WAREHOUSE": "warehouse", "PREFECT_HOME": "prefect"}
        names |= {"SEEDLINE_CACHE": "cache"} if is_cold else {}
        os.environ |= {variable: f"{folder}/{name}" for variable, name in names.items()}
        workspace = Workspace(load_settings())
        import_files(workspace, files)
        yield workspace


def job(random_seed: int = 0, **options: Any) -> Job:
    """For calling a model directly, on one thread and with the compilation cache, as the commands do."""
    find_device("cpu")
    threadpool_limits(1)
    return Job(random_seed, remember=cache_fits(load_settings().cache), **options)


class Timing(NamedTuple):
    cpu: float
    wall: float
    peak_mb: float
    output: str


def timed(*command: object, may_fail: bool = False) -> Timing:
    """CPU seconds include those of the processes that the command started."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status and not may_fail:
        raise SystemExit(f"{command} failed")
    return Timing(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024, output)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
