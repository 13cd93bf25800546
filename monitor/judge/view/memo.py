"""What has been derived from one view, and which of it depends on the moment."""

from collections.abc import Callable
from typing import Any


class Memo:
    def __init__(self) -> None:
        # A function -> its result, and whether it looked at the clock, by itself or through another.
        self._results: dict[object, tuple[Any, bool]] = {}
        # Another object after each look. A second thread's looks can only make more results count as timed.
        self._last_look = object()

    def note_the_moment(self) -> None:
        self._last_look = object()

    def get(self, derive: Callable[[Any], Any], view: object) -> Any:
        if derive not in self._results:
            before = self._last_look
            result = derive(view)
            self._results[derive] = result, self._last_look is not before
        result, is_timed = self._results[derive]
        if is_timed:
            self.note_the_moment()
        return result

    def timeless(self) -> "Memo":
        """The results that hold at any later moment."""
        kept = Memo()
        kept._results = {derive: entry for derive, entry in self._results.copy().items() if not entry[1]}
        return kept
