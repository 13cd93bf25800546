"""Follows the manifests of a SymlinkTextInputFormat table. Each line is a file, a directory or a pattern."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from monitor.model.errors import NotFoundError, ReadError
from monitor.model.location import Location, fixed_part
from monitor.model.names import is_hidden
from monitor.storage.interface import Storage

if TYPE_CHECKING:
    from monitor.storage.workers.mapper import Mapper

MAX_MANIFEST_BYTES = 256 << 20
# A longer manifest lists files, and only their directories are kept.
FEW_LINES = 100


def linked_directories(pool: "Mapper", holdings: Iterable[Location]) -> set[Location]:
    """`holdings` are the directories that hold the manifests."""
    found, level = set(), list(holdings)
    while level:
        below: list[Location] = []
        for place, result in zip(level, pool.map(_follow, [(each, None) for each in level], None), strict=True):
            if isinstance(result, tuple):
                found |= {Location.parse(directory, place) for directory in result[0]}
                below += map(place.child, result[1])
            elif not isinstance(result, NotFoundError):
                raise ReadError(f"{place}: {result}")
        level = below
    return found


def _follow(storage: Storage, path: str, _argument: None, _shared: None) -> tuple[set[str], list[str]]:
    """The directories that one directory's manifests point into, and its subdirectories."""
    listing, directories = storage.list(path), set()
    for name in (each for each in listing.names if not is_hidden(each)):
        lines = storage.read(f"{path}/{name}", MAX_MANIFEST_BYTES).decode("utf-8-sig", "surrogateescape").splitlines()
        for line in filter(None, map(str.strip, lines)):
            is_one_of_many_files = len(lines) > FEW_LINES and fixed_part(line) == line
            directories.add(line.rpartition("/")[0] if is_one_of_many_files else fixed_part(line))
    return directories, [name for name, _ in listing.directories]
