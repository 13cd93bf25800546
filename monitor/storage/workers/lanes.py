"""The one queue in which storage calls wait, and the lanes that serve it, one for each call in flight."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

# A big request waits up to this long per item, so that smaller ones go first and none starves.
PATIENCE_SECONDS = 0.01
# Big requests get one turn in this many, however many small ones wait.
TURNS_PER_BIG_BATCH = 4

# Sends one batch down the lane of the given number.
Job = Callable[[int], list[Any]]


class _Batch(NamedTuple):
    due: float
    arrival: int
    items: int
    job: Job
    future: Future[list[Any]]


class Lanes:
    """A request of one batch is small, and goes before the batches of big ones."""

    def __init__(self, lanes: int) -> None:
        self._threads = ThreadPoolExecutor(lanes, thread_name_prefix="lane")
        self._free = deque(range(lanes))
        self._small: deque[_Batch] = deque()
        self._big: list[_Batch] = []
        self._arrivals, self._turns = count(), count(1)
        self._lock = threading.Lock()
        # The items of all the batches that have not begun.
        self.waiting = 0

    def submit(self, request: list[tuple[int, Job]]) -> list[Future[list[Any]]]:
        """`request` has each batch's number of items, and its job."""
        total = sum(items for items, _ in request)
        due = time.monotonic() + PATIENCE_SECONDS * total
        with self._lock:
            batches = [_Batch(due, next(self._arrivals), items, job, Future()) for items, job in request]
            self.waiting += total
            if len(batches) == 1:
                self._small += batches
            else:
                for batch in batches:
                    heappush(self._big, batch)
        for _ in batches:
            self._threads.submit(self._run_next)
        return [batch.future for batch in batches]

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    def _run_next(self) -> None:
        with self._lock:
            is_turn_of_big = next(self._turns) % TURNS_PER_BIG_BATCH == 0 or not self._small
            batch = heappop(self._big) if self._big and is_turn_of_big else self._small.popleft()
            self.waiting -= batch.items
            lane = self._free.popleft()
        try:
            batch.future.set_result(batch.job(lane))
        except BaseException as error:
            batch.future.set_exception(error)
        finally:
            self._free.append(lane)
