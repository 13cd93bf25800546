"""A dump's entries in a temporary database, from which workers list directories as they would from a NameNode."""

import posixpath
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from monitor.model.errors import NoContentsError, NotFoundError, ReadError
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.storage.accounts import Entry, entries_of
from monitor.storage.dump import access, tree

OUTSIDE = "not in the listing"


class Part(IntEnum):
    # The directory's own line, which is all that an empty one has.
    ITSELF = 0
    FILES = 1
    DIRECTORIES = 2
    # Marks a directory above all that was listed, which may hold more than the dump shows.
    INCOMPLETE = 3
    # Subdirectories that do not exist: each is the line of one whose name ends in a space, which was taken for padding.
    MISREAD = 4
    # Files that were read after they were written, each with the time of that read.
    READS = 5


# A directory, and some of its entries as name/size/time/access/name/size/time/access. No name can hold a slash.
Chunk = tuple[str, Part, str]


def write(file: Path, chunks: Iterable[Chunk]) -> list[str]:
    """Returns the top directories: those where the dump begins."""
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA page_size = 32768")
        database.execute("CREATE TABLE chunks (directory TEXT, part INTEGER, entries TEXT)")
        database.executemany("INSERT INTO chunks VALUES (?, ?, ?)", chunks)
        database.execute("CREATE INDEX by_directory ON chunks (directory, part)")
        return _join_up(database)


def _join_up(database: sqlite3.Connection) -> list[str]:
    """Give every directory below the tops a line of its own, dated by its newest entry."""
    rows = database.execute("SELECT directory FROM chunks GROUP BY directory HAVING min(part) > ?", [Part.ITSELF])
    unlisted = {path for (path,) in rows}
    if not unlisted:
        return []
    only_files = not database.execute("SELECT 1 FROM chunks WHERE part = ? LIMIT 1", [Part.ITSELF]).fetchone()
    tops = tree.tops_of(unlisted, only_files)
    add = "INSERT INTO chunks VALUES (?, ?, ?)"
    if only_files:
        shared = posixpath.commonpath(list(unlisted))
        above = [posixpath.dirname(path) for path in tree.implied([shared], tops)]
        database.executemany(add, [(path, Part.INCOMPLETE, "") for path in above])
    for path in tree.implied(unlisted, tops):
        if Part.ITSELF not in _parts(database, path):
            parent, name = posixpath.split(path)
            entries = _entries(database, path, Part.FILES) | _entries(database, path, Part.DIRECTORIES)
            newest = max(int(time) for _, time, _ in entries.values())
            database.executemany(add, [(path, Part.ITSELF, ""), (parent, Part.DIRECTORIES, f"{name}/0/{newest}/")])
            if path != path.rstrip() and _parts(database, path.rstrip()) == {Part.ITSELF}:
                database.execute(add, (parent, Part.MISREAD, f"{name.rstrip()}/0/0/"))
    return sorted(tops)


def _parts(database: sqlite3.Connection, directory: str) -> set[int]:
    return {part for (part,) in database.execute("SELECT DISTINCT part FROM chunks WHERE directory = ?", [directory])}


def _entries(database: sqlite3.Connection, directory: str, part: Part) -> dict[str, tuple[str, str, str]]:
    """Sizes, times and access by name, so that a line that stands twice counts once."""
    chunks = database.execute("SELECT entries FROM chunks WHERE directory = ? AND part = ?", [directory, part])
    fields = [field for (entries,) in chunks for field in entries.split("/")]
    return dict(zip(fields[::4], zip(fields[1::4], fields[2::4], fields[3::4], strict=True), strict=True))


class Spill(NamedTuple):
    """What a worker process needs to read a dump."""

    file: Path
    filesystem: Location

    def open(self) -> "Spill":
        return self

    def get(self, filesystem: Location) -> "SpilledStorage":
        if filesystem != self.filesystem.filesystem:
            raise ReadError(OUTSIDE)
        return SpilledStorage(self.file)

    def has_directory(self, location: Location) -> bool:
        return location.filesystem == self.filesystem.filesystem and SpilledStorage(self.file).has_directory(
            location.path
        )


class SpilledStorage:
    def __init__(self, file: Path) -> None:
        self._database = sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)

    def list(self, path: str) -> Listing:
        if not self.has_directory(path):
            return self._not_a_directory(path)
        files, directories = (_entries(self._database, path, part) for part in (Part.FILES, Part.DIRECTORIES))
        misread = _entries(self._database, path, Part.MISREAD) if directories else {}
        names = sorted(files)
        directories = {name: entry for name, entry in sorted(directories.items()) if name not in misread}
        return Listing(
            names,
            [int(files[name][0]) for name in names],
            [float(files[name][1]) for name in names],
            [(name, float(time)) for name, (_, time, _) in directories.items()],
            [access.parse(files[name][2], False) for name in names],
            {name: access.parse(columns, True) for name, (_, _, columns) in directories.items() if columns},
        )

    def entries(self, path: str) -> Sequence[Entry]:
        listing, reads = self.list(path), _entries(self._database, path, Part.READS)
        return [
            entry._replace(accessed=float(reads[entry.name][1])) if entry.name in reads else entry
            for entry in entries_of(listing)
        ]

    def read(self, path: str, limit: int) -> bytes:
        raise NoContentsError("a listing has no file contents")

    def has_directory(self, path: str) -> bool:
        query = "SELECT 1 FROM chunks WHERE directory = ? LIMIT 1"
        return self._database.execute(query, [path]).fetchone() is not None

    def _not_a_directory(self, path: str) -> Listing:
        parent, name = posixpath.split(path)
        if self.has_directory(parent) and (file := _entries(self._database, parent, Part.FILES).get(name)):
            return Listing([name], [int(file[0])], [float(file[1])], [], [access.parse(file[2], False)])
        # The dump can vouch that something is absent only below a directory that it lists.
        while not self.has_directory(parent):
            if parent == "/":
                raise ReadError(OUTSIDE)
            parent = posixpath.dirname(parent)
        if Part.INCOMPLETE in _parts(self._database, parent):
            raise ReadError(OUTSIDE)
        raise NotFoundError("does not exist")
