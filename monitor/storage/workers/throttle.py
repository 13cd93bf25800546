"""Paces the calls to one filesystem, across all workers."""

import threading

# A healthy NameNode answers in a few milliseconds, and an object store in a few dozen.
SLOW_CALL_SECONDS = 0.25
LOWEST_SHARE = 0.02
# Recovery takes answers, so any slower would take minutes.
LOWEST_RATE = 10
RECOVERY_STEP = 0.02
MAX_BATCH = 64
BATCH_SECONDS = 0.5


class Throttle:
    """Halves its rate while the server is slow, and climbs back in small steps. A limit of zero means none."""

    def __init__(self, calls_per_second: float) -> None:
        self._limit = calls_per_second
        self._share = 1.0
        self._latency = 0.01
        self._free_at = 0.0
        self._lock = threading.Lock()

    @property
    def rate(self) -> float:
        return max(self._limit * self._share, min(self._limit, LOWEST_RATE))

    @property
    def batch_size(self) -> int:
        """Small enough to finish well within the deadline, and to burst for a tenth of a second at most."""
        size = min(MAX_BATCH, BATCH_SECONDS / self._latency, self.rate / 10 if self._limit else MAX_BATCH)
        return max(int(size), 1)

    def reserve(self, calls: int, now: float) -> float:
        """Book some calls, and return how long to wait before making them."""
        if not self._limit:
            return 0.0
        with self._lock:
            start = max(self._free_at, now)
            self._free_at = start + calls / self.rate
            return start - now

    def observe(self, calls: int, seconds: float) -> None:
        with self._lock:
            # Capped, so that one fail-over is not held against the server long after it.
            sample = min(seconds / max(calls, 1), 4 * SLOW_CALL_SECONDS)
            self._latency = max(0.7 * self._latency + 0.3 * sample, 1e-6)
            slow = self._latency > SLOW_CALL_SECONDS
            self._share = max(self._share / 2, LOWEST_SHARE) if slow else min(self._share + RECOVERY_STEP, 1.0)
