"""What the pool and its workers send each other."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from monitor.model.location import Location
from monitor.storage.interface import Storage


class Batch(NamedTuple):
    filesystem: Location
    # Called as task(storage, path, argument, shared).
    task: Callable[[Storage, str, Any, Any], Any]
    items: Sequence[tuple[str, Any]]
    shared: Any
    # No further item is begun after this long, so that slow answers do not add up to what looks like none.
    seconds: float


class Progress(NamedTuple):
    """The calls answered since the last message. The item needs one more, and the worker waits for leave to make it."""

    calls: int
    seconds: float


class Reply(NamedTuple):
    # A task's result, or its ReadError, for each item up to where the batch's time ran out.
    results: list[Any]
    # Since the last Progress.
    calls: int
    seconds: float


class Probe(NamedTuple):
    """Asks, beside a call that has stalled, whether its server answers anything. It comes back if it does."""

    server: Location
    sent: float
    # On its way back: the results that the stalled batch has so far.
    results: Sequence[Any] = ()
