"""All that the monitor asks of a filesystem."""

from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Protocol

from monitor.model.errors import ReadError
from monitor.model.facts import Listing
from monitor.model.location import Location

# The NameNode returns a long directory in pages of this many entries, one call each.
ENTRIES_PER_CALL = 1000

# A driver that turns the pages itself calls this between them. It may wait, to keep to the rate limit.
before_next_page: ContextVar[Callable[[], None]] = ContextVar("before_next_page", default=lambda: None)

# A year short of the calendar's end, which leaves room for any zone and for the periods that checks add.
LATEST_TIME = datetime(9998, 12, 31, tzinfo=UTC).timestamp()

STANDBY = "this NameNode is the standby"


class NoLibhdfsError(ReadError):
    """The JVM or Hadoop's libhdfs could not be loaded."""


class Storage(Protocol):
    """Both methods raise NotFoundError, DeniedError or ReadError, worded without the path."""

    def list(self, path: str) -> Listing:
        """The direct children of a directory. A file lists as itself, as it does in HDFS."""

    def read(self, path: str, limit: int) -> bytes:
        """A whole file, or ReadError if it is longer than `limit`."""


class Drivers(Protocol):
    def get(self, filesystem: Location) -> Storage: ...


class Source(Protocol):
    """Where listings come from: live servers, or a dump. It is sent to each worker, which opens it."""

    def open(self) -> Drivers: ...


def printable_time(seconds: float) -> float:
    """A file can be given any time, as when milliseconds are taken for seconds. This is the nearest that has a date."""
    return min(max(seconds, 0.0), LATEST_TIME)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ReadError(f"{size:,} bytes is over the limit of {limit:,}")


def first_line(error: BaseException) -> str:
    """Drivers attach whole Java stack traces to their errors."""
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__
