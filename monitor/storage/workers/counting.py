"""The storage that a task is given: it counts every call, and asks leave for each that was not booked."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from monitor.model.facts import Listing
from monitor.storage.interface import ENTRIES_PER_CALL, LATEST_TIME, Storage, before_next_page, printable_time
from monitor.storage.workers.messages import Progress

Result = TypeVar("Result")


class CountedStorage:
    def __init__(self, storage: Storage, ask_leave: Callable[[Progress], None]) -> None:
        self._storage, self._ask_leave = storage, ask_leave
        self.calls = 0
        self.seconds = 0.0
        self._is_booked = False
        self._started = 0.0
        self._pages = 0
        before_next_page.set(self._next_page)

    def begin_item(self) -> None:
        """The pool books one call for each item."""
        self._is_booked = True

    def list(self, path: str) -> Listing:
        listing = self._call(self._storage.list, path)
        if not self._pages:  # The driver turned them out of our sight.
            self.calls += (len(listing.names) + len(listing.directories)) // ENTRIES_PER_CALL
        return _with_printable_times(listing)

    def read(self, path: str, limit: int) -> bytes:
        return self._call(self._storage.read, path, limit)

    def ask(self, question: Callable[[Storage, str], Result], path: str) -> Result:
        """For what only some drivers can answer."""
        return self._call(question, self._storage, path)

    def _call(self, call: Callable[..., Result], *arguments: Any) -> Result:
        self._pages = 0
        self._begin_call()
        try:
            return call(*arguments)
        finally:
            self._end_call()

    def _next_page(self) -> None:
        self._pages += 1
        self._end_call()
        self._begin_call()

    def _begin_call(self) -> None:
        if not self._is_booked:
            self._ask_leave(Progress(self.calls, self.seconds))
            self.calls, self.seconds = 0, 0.0
        self._is_booked, self._started = False, time.monotonic()

    def _end_call(self) -> None:
        self.calls += 1
        self.seconds += time.monotonic() - self._started


def _with_printable_times(listing: Listing) -> Listing:
    times = listing.times + [modified for _, modified in listing.directories]
    if not times or (min(times) >= 0 and max(times) <= LATEST_TIME):
        return listing
    directories = [(name, printable_time(modified)) for name, modified in listing.directories]
    return listing._replace(times=[printable_time(each) for each in listing.times], directories=directories)
