"""The order in which tables are scanned."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from queue import PriorityQueue

from monitor.audit.snapshot import TableResult

QUICK_TABLES_AT_ONCE = 16
# These mostly wait for their turn at the servers. There are many, so that a small table among big ones is soon found.
OTHER_TABLES_AT_ONCE = 64
QUICK_SECONDS = 5.0
# The share of its interval by which a table that is being written goes before others.
HEAD_START = 0.5


class _RankedThreads:
    """A pool of threads that starts the waiting job of lowest rank, and of those the earliest."""

    def __init__(self, threads: int, name: str) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._waiting: PriorityQueue[tuple[float, int, Callable[[], None], Future[None]]] = PriorityQueue()
        self._arrivals = count()

    def submit(self, rank: float, job: Callable[[], None]) -> Future[None]:
        future: Future[None] = Future()
        self._waiting.put((rank, next(self._arrivals), job, future))
        self._threads.submit(self._run_next)
        return future

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    def _run_next(self) -> None:
        _, _, job, future = self._waiting.get()
        try:
            job()
            future.set_result(None)
        except BaseException as error:
            future.set_exception(error)


class TableQueue:
    """Tables that are known to be quick have threads of their own, which a big or a new table can never fill."""

    def __init__(self) -> None:
        self._quick = _RankedThreads(QUICK_TABLES_AT_ONCE, "table")
        self._other = _RankedThreads(OTHER_TABLES_AT_ONCE, "big-table")

    def submit(self, job: Callable[[], None], last: TableResult, interval: float, cost: float | None) -> Future[None]:
        """`cost` is the seconds that its scan should take, if that is known. The soonest due again starts first."""
        rank = time.monotonic() + interval * (1 - HEAD_START if last.stage == "active" else 1) + (cost or 0)
        threads = self._quick if cost is not None and cost < QUICK_SECONDS else self._other
        return threads.submit(rank, job)

    def close(self) -> None:
        self._quick.close()
        self._other.close()
