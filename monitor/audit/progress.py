"""How far a scan has come, how long the rest will take, and whether the rate limit is what sets that."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from monitor.audit.queueing import OTHER_TABLES_AT_ONCE
from monitor.model import text
from monitor.model.meter import Meter
from monitor.storage.workers.pool import Pool

# The pace is that of the last so many seconds, and is not known before the first few have passed.
PACE_SECONDS = 20
FIRST_SECONDS = 3
# A filesystem that gets this share of the calls that it may get is held back by the limit.
LIMITED_SHARE = 0.8
LOG_SECONDS = 30

log = logging.getLogger(__name__)


class Progress:
    def __init__(
        self, title: str, meter: Meter, pool: Pool, limit: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        """`limit` is the configured rate, which the pool lowers while a server is slow."""
        self._meter, self._pool, self._limit, self._clock = meter, pool, limit, clock
        self._title = title
        self._calls_before = sum(self._calls().values())
        self._samples = deque([(clock(), self._calls())])
        self._done = self._total = 0

    def note(self, done: int, total: int) -> None:
        """How many tables are finished."""
        self._done, self._total = done, total

    def line(self) -> str:
        calls, paces = self._sample()
        parts = [f"{self._done:,} of {text.count(self._total, 'table')}"] if self._total else []
        parts.append(text.count(calls, "call"))
        if (pace := sum(paces.values())) and (left := self._calls_left(calls)):
            seconds = max(round(left / pace), 1)
            parts.append(f"{'about' if self._total else 'at least'} {text.duration(seconds)} left")
        return f"{self._title}: {', '.join(parts)}{self._reason(paces)}"

    def _reason(self, paces: dict[str, float]) -> str:
        rates = [rate for server, rate in self._pool.rates().items() if paces.get(server, 0) >= LIMITED_SHARE * rate]
        if not rates:
            return ""
        if min(rates) < self._limit:
            return f"; slowed to {min(rates):,.0f} calls a second, because the server is slow"
        return f"; the limit of {self._limit:,g} calls a second sets the pace (--calls-per-second)"

    def _calls(self) -> dict[str, float]:
        return {server: calls for server, calls in self._meter.totals("calls").items() if server != "metastore"}

    def _sample(self) -> tuple[int, dict[str, float]]:
        """The calls so far, and each filesystem's recent calls a second."""
        now, calls = self._clock(), self._calls()
        self._samples.append((now, calls))
        while now - self._samples[1][0] >= PACE_SECONDS:
            self._samples.popleft()
        since, earlier = self._samples[0]
        total = round(sum(calls.values()) - self._calls_before)
        if now - since < FIRST_SECONDS:
            return total, {}
        return total, {server: (count - earlier.get(server, 0)) / (now - since) for server, count in calls.items()}

    def _calls_left(self, calls: int) -> float:
        """The tables that have not begun are taken to be like those that have."""
        known = calls + self._pool.waiting()
        begun = min(self._done + OTHER_TABLES_AT_ONCE, self._total)
        return known * (self._total / begun if begun else 1) - calls


@contextmanager
def logging_progress(line: Callable[[], str]) -> Iterator[None]:
    """A short scan logs nothing."""
    ended = threading.Event()

    def tick() -> None:
        while not ended.wait(LOG_SECONDS):
            log.info("%s", line())

    threading.Thread(target=tick, name="progress", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
