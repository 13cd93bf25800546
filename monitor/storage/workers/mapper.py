"""All that a scan asks of the workers."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from monitor.model.errors import ReadError
from monitor.model.location import Location
from monitor.storage.interface import Storage

Argument = TypeVar("Argument")
Shared = TypeVar("Shared")
Result = TypeVar("Result")


class Mapper(Protocol):
    def map(
        self,
        task: Callable[[Storage, str, Argument, Shared], Result],
        items: Sequence[tuple[Location, Argument]],
        shared: Shared,
    ) -> list[Result | ReadError]:
        """Run `task` on each item. The results are in the items' order."""
