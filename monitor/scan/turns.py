"""Shares threads and calls so that small work never waits long behind big work."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from queue import PriorityQueue
from typing import Any

from monitor.model.batches import batches
from monitor.model.errors import ReadError
from monitor.model.location import Location
from monitor.storage.interface import Storage
from monitor.storage.workers.mapper import Argument, Result, Shared
from monitor.storage.workers.pool import Pool
from monitor.storage.workers.throttle import MAX_BATCH

# Under a rate limit, big requests book calls no further ahead than this.
BOOKED_SECONDS = 0.2
# A request gives way to smaller ones for this long for each of its items, and then no longer, so that none starves.
PATIENCE_SECONDS = 0.01


class RankedThreads:
    """A pool of threads that starts the waiting job of lowest rank, and of those the earliest."""

    def __init__(self, threads: int, name: str) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._waiting: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]] = PriorityQueue()
        self._arrivals = count()

    def submit(self, rank: float, job: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._waiting.put((rank, next(self._arrivals), job, future))
        self._threads.submit(self._run_next)
        return future

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    def _run_next(self) -> None:
        _, _, job, future = self._waiting.get()
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)


class Turns:
    """Stands before a pool. A small request goes straight through, and a big one in slices, smallest request first."""

    def __init__(self, pool: Pool, calls_in_flight: int) -> None:
        self._pool, self._lanes = pool, calls_in_flight
        self._slices = RankedThreads(calls_in_flight, "slice")

    def map(
        self,
        task: Callable[[Storage, str, Argument, Shared], Result],
        items: Sequence[tuple[Location, Argument]],
        shared: Shared,
    ) -> list[Result | ReadError]:
        size = self._slice_size()
        if len(items) <= size:
            return self._pool.map(task, items, shared) if items else []
        rank = time.monotonic() + PATIENCE_SECONDS * len(items)
        slices = [
            self._slices.submit(rank, partial(self._pool.map, task, batch, shared)) for batch in batches(items, size)
        ]
        return [result for each in slices for result in each.result()]

    def close(self) -> None:
        self._slices.close()

    def _slice_size(self) -> int:
        sizes = [int(rate * BOOKED_SECONDS / self._lanes) for rate in self._pool.rates().values()]
        return max(min([MAX_BATCH, *sizes]), 1)
