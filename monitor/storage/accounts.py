"""What HDFS knows beyond names, sizes and times: owners, reads and quotas."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

from monitor.model.facts import Listing
from monitor.storage.interface import Storage

Answer = TypeVar("Answer")


class Entry(NamedTuple):
    name: str
    is_directory: bool
    size: int
    modified: float
    # Zero and None where the filesystem does not say.
    accessed: float = 0.0
    owner: str | None = None
    replicas: int = 0
    # Only an fsimage marks the files that are being written.
    is_open: bool = False


def entries_of(listing: Listing) -> list[Entry]:
    files = [Entry(name, False, size, time) for name, size, time in zip(*listing[:3], strict=True)]
    return files + [Entry(name, True, 0, time) for name, time in listing.directories]


class Summary(NamedTuple):
    """All that lies below a directory, the directory itself and its snapshots included."""

    files: int
    directories: int
    size: int
    # With replicas and parity, as a space quota counts it.
    space: int
    inode_quota: int | None
    space_quota: int | None


@runtime_checkable
class Details(Protocol):
    """A driver may offer this besides `Storage`. It raises the same errors."""

    def entries(self, path: str) -> Sequence[Entry]: ...


@runtime_checkable
class Accounts(Details, Protocol):
    """What only a live NameNode offers."""

    def entry(self, path: str) -> Entry: ...

    def summary(self, path: str) -> Summary:
        """One call, but the NameNode walks the whole subtree to answer it."""

    def has_acl(self, path: str) -> bool: ...


@runtime_checkable
class Counted(Protocol):
    """The storage that a worker gives its task stands in front of the driver."""

    def ask(self, question: Callable[[Storage, str], Answer], path: str) -> Answer:
        """Put a question to the driver itself, as one counted call."""


def ask(storage: Storage, question: Callable[[Storage, str], Answer], path: str) -> Answer:
    return storage.ask(question, path) if isinstance(storage, Counted) else question(storage, path)
