"""Who does a backfill's work: this process, a pool of new ones, or a Dask cluster, each as an Executor."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from seedline.models.errors import SeedlineError
from seedline.tasks.console import tell
from seedline.tasks.settings import Settings

Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_GO_ON = "What was published stays. Run the backfill again to go on."


class Crew(NamedTuple):
    executor: Executor | None
    size: int
    settings: dict[str, Any]  # all that a worker is told, so no API key leaves this process

    def map(self, work: Callable[..., Result], jobs: Iterable[tuple]) -> Iterator[Result]:
        """In order, and only a little ahead of the reader, so that finished tables do not pile up in memory."""
        pending = deque[Future[Result]]()
        for job in jobs:
            if self.executor is None:
                yield work(self.settings, *job)
                continue
            pending.append(self.executor.submit(work, self.settings, *job))
            if len(pending) > 2 * self.size:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def hired(settings: Settings, workers: int, cluster: str | None) -> Iterator[Crew]:
    told = settings.model_dump(include={"priors", "device", "cache", "threads"})
    if cluster and workers > 1:
        raise SeedlineError("A cluster has workers of its own. Give either --workers or --cluster.")
    if cluster:
        with _cluster(cluster) as (executor, size):
            yield Crew(executor, size, {"priors": settings.priors, "device": settings.device, "threads": 1})
    elif workers > 1:
        with _pool(workers) as executor:
            yield Crew(executor, workers, told | {"threads": max(settings.threads // workers, 1)})
    else:
        yield Crew(None, 1, told)


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    """Spawned, because JAX does not survive a fork."""
    before = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        try:
            yield pool
        except BaseException as error:
            for worker in set(multiprocessing.active_children()) - before:
                worker.kill()
            if isinstance(error, BrokenExecutor):
                raise SeedlineError(f"A worker was killed, perhaps for lack of memory. {_GO_ON}") from None
            raise


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the command, and ends when that does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():

        def follow() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=follow, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise SeedlineError("--cluster needs Dask: `pip install 'seedline[dask]'`, here and on its workers.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SeedlineError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not (size := sum(client.nthreads().values())):
            tell(f"The cluster at {address} has no workers yet. The backfill waits for some.")
        try:
            yield client.get_executor(pure=False), max(size, 2)
        except KilledWorker:
            raise SeedlineError(f"The cluster's workers kept dying, perhaps for lack of memory. {_GO_ON}") from None
