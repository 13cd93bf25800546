"""Hands out the lanes, one for each call in flight."""

import threading
from collections import deque
from concurrent.futures import Future


class Lanes:
    """First come, first served. From a plain queue, a busy thread takes its lane back before a waiting one wakes."""

    def __init__(self, count: int) -> None:
        self._free = deque(range(count))
        self._waiting: deque[Future[int]] = deque()
        self._lock = threading.Lock()

    def ask(self) -> Future[int]:
        turn: Future[int] = Future()
        with self._lock:
            if self._free:
                turn.set_result(self._free.popleft())
            else:
                self._waiting.append(turn)
        return turn

    def give_back(self, lane: int) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set_result(lane)
            else:
                self._free.append(lane)
