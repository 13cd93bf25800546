"""The steps of a walk that run in worker processes. Keep the imports light: every worker loads them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from monitor.model.errors import ReadError
from monitor.storage.accounts import Accounts, Details, Entry, Summary, ask, entries_of
from monitor.storage.interface import Storage, printable_time
from monitor.writers.names import is_kept_open


class Census(NamedTuple):
    """One directory, with its files folded into totals."""

    # By owner: how many files, and their size.
    files: dict[str | None, tuple[int, int]]
    last_write: float
    last_read: float
    directories: list[Entry]
    has_open_file: bool
    # The size of all replicas, and one file that has a single replica, as erasure-coded files seem to.
    replicated: int
    unreplicated: str | None


def read_top(storage: Storage, path: str, _argument: None, _shared: None) -> Entry:
    if not (entry := ask(storage, _entry, path)).is_directory:
        raise ReadError("is a file; give a directory")
    return entry


def read_census(storage: Storage, path: str, _argument: None, _shared: None) -> Census:
    return census_of(ask(storage, _entries, path))


def read_entries(storage: Storage, path: str, names: Collection[str] | None, _shared: None) -> list[Entry]:
    """Those with these names, or all."""
    return [entry for entry in ask(storage, _entries, path) if names is None or entry.name in names]


def census_of(entries: Sequence[Entry]) -> Census:
    files = [entry for entry in entries if not entry.is_directory]
    sizes: dict[str | None, list[int]] = {}
    for file in files:
        sizes.setdefault(file.owner, []).append(file.size)
    # Creating a file sets its access time too, and that is no read.
    reads = [file.accessed for file in files if file.accessed > file.modified]
    return Census(
        {owner: (len(each), sum(each)) for owner, each in sizes.items()},
        last_write=printable_time(max([file.modified for file in files], default=0.0)),
        last_read=printable_time(max(reads, default=0.0)),
        directories=[each._replace(modified=printable_time(each.modified)) for each in entries if each.is_directory],
        has_open_file=any(file.is_open or is_kept_open(file.name) for file in files),
        replicated=sum([file.size * max(file.replicas, 1) for file in files]),
        unreplicated=next((file.name for file in files if file.replicas <= 1 and file.size), None),
    )


def read_summary(storage: Storage, path: str, _argument: None, _shared: None) -> Summary | None:
    return ask(storage, _summary, path)


def _entry(driver: Storage, path: str) -> Entry:
    if isinstance(driver, Accounts):
        return driver.entry(path)
    (parent, _, name), listing, modified = path.rpartition("/"), driver.list(path), 0.0
    with suppress(ReadError):  # Only its parent's listing has a directory's time.
        modified = dict(driver.list(parent or "/").directories).get(name, 0.0)
    return Entry(name, is_directory=listing.names != [name] or bool(listing.directories), size=0, modified=modified)


def _entries(driver: Storage, path: str) -> Sequence[Entry]:
    return driver.entries(path) if isinstance(driver, Details) else entries_of(driver.list(path))


def _summary(driver: Storage, path: str) -> Summary | None:
    return driver.summary(path) if isinstance(driver, Accounts) else None
