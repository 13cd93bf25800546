"""An indexed image, from which any process can list directories as it would from a NameNode."""

import json
import mmap
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from monitor.model.access import Access
from monitor.model.errors import NoContentsError, NotFoundError, ReadError
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.storage.accounts import Entry
from monitor.storage.dump.spill import OUTSIDE
from monitor.storage.fsimage.inodes import INODE, Limits
from monitor.storage.interface import Storage
from monitor.storage.mounts import mount_tables
from monitor.storage.places import resolver
from monitor.storage.viewfs import ViewStorage

REMEMBERED_DIRECTORIES = 4096
# These fields lie side by side in an inode, so they can be compared and looked up as one run of bytes.
_ACCESS = np.dtype([(name, INODE[name]) for name in ("owner", "group", "mode", "has_acl", "replicas", "is_directory")])
_ACCESS_BYTES = _ACCESS.itemsize
_PACKED_ACCESS = np.dtype(
    {
        "names": ["access"],
        "formats": [f"V{_ACCESS_BYTES}"],
        "offsets": [dict(INODE.fields or {})["owner"][1]],
        "itemsize": INODE.itemsize,
    }
)


class Index(NamedTuple):
    """Where the index lies, and the few facts that are not in its files. An inode is known by its row."""

    folder: Path
    root: int
    # The time of the newest entry.
    newest: float
    owners: Mapping[int, str]
    quotas: Mapping[int, Limits]
    snapshotted: frozenset[int]
    # For a directory, its former children that only a snapshot keeps.
    deleted: Mapping[int, Sequence[int]]


class ImageStorage:
    """The files are mapped, so processes share one copy, and the system can page it out."""

    def __init__(self, folder: Path, root: int) -> None:
        self._root = root
        self.inodes = np.frombuffer(_mapped(folder / "inodes"), INODE)
        self._names = _mapped(folder / "names")
        self._name_bounds = np.frombuffer(_mapped(folder / "name_bounds"), np.int64)
        self._children = np.frombuffer(_mapped(folder / "children"), np.int32)
        self._child_bounds = np.frombuffer(_mapped(folder / "child_bounds"), np.int32)
        self._subdirectories = lru_cache(REMEMBERED_DIRECTORIES)(self._subdirectories_of)
        self._owners, self._groups = map(dict, json.loads((folder / "principals").read_text()))
        self._access = lru_cache(1 << 14)(self._access_of)

    def child_counts(self, directories: np.ndarray) -> np.ndarray:
        counts: np.ndarray = self._child_bounds[directories + 1] - self._child_bounds[directories]
        return counts

    def children(self, directories: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of their children, one directory after another, and how many each has."""
        starts, counts = self._child_bounds[directories], self.child_counts(directories)
        places = np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        return self._children[places], counts

    def names(self, rows: np.ndarray) -> list[str]:
        bounds = zip(self._name_bounds.take(rows).tolist(), self._name_bounds[1:].take(rows).tolist(), strict=True)
        names = self._names
        joined = b"/".join([names[start:end] for start, end in bounds])
        return joined.decode(errors="surrogateescape").split("/") if len(rows) else []

    def find(self, path: str) -> int | None:
        """The row of a directory."""
        row: int | None = self._root
        for name in path.split("/"):
            if name and row is not None:
                row = self._subdirectories(row).get(name)
        return row

    def list(self, path: str) -> Listing:
        if (row := self.find(path)) is not None:
            return self._listing(self._rows_in(row))
        parent, name = posixpath.split(path)
        if (row := self.find(parent)) is not None and name in (names := self.names(rows := self._rows_in(row))):
            return self._listing(rows[[names.index(name)]])
        raise NotFoundError("does not exist")

    def entries(self, path: str) -> Sequence[Entry]:
        if (row := self.find(path)) is None:
            raise NotFoundError("does not exist")
        rows = self._rows_in(row)
        columns = self.inodes.take(rows)[["is_directory", "size", "modified", "accessed", "is_open"]].tolist()
        return [
            Entry(name, is_directory, size, modified / 1000, accessed / 1000, is_open=is_open)
            for name, (is_directory, size, modified, accessed, is_open) in zip(self.names(rows), columns, strict=True)
        ]

    def read(self, path: str, limit: int) -> bytes:
        raise NoContentsError("a listing has no file contents")

    def _rows_in(self, directory: int) -> np.ndarray:
        return self._children[self._child_bounds[directory] : self._child_bounds[directory + 1]]

    def _subdirectories_of(self, directory: int) -> dict[str, int]:
        rows = self._rows_in(directory)
        rows = rows[self.inodes["is_directory"][rows]]
        return dict(zip(self.names(rows), rows.tolist(), strict=True))

    def _listing(self, rows: np.ndarray) -> Listing:
        inodes = self.inodes.take(rows)
        names, sizes, times = self.names(rows), inodes["size"].tolist(), (inodes["modified"] / 1000).tolist()
        access = self._access_in(inodes)
        is_directory = inodes["is_directory"].tolist()
        if True not in is_directory:
            return Listing(names, sizes, times, [], access)
        is_file = [not each for each in is_directory]
        directories = list(compress(zip(names, times, strict=True), is_directory))
        return Listing(
            [*compress(names, is_file)],
            [*compress(sizes, is_file)],
            [*compress(times, is_file)],
            directories,
            [*compress(access, is_file)],
            dict(compress(zip(names, access, strict=True), is_directory)),
        )

    def _access_in(self, inodes: np.ndarray) -> Sequence[Access]:
        """Most directories' children are all alike, which their bytes show at once."""
        packed = inodes.view(_PACKED_ACCESS)["access"].tobytes()
        if len(inodes) and packed == packed[:_ACCESS_BYTES] * len(inodes):
            return [self._access(packed[:_ACCESS_BYTES])] * len(inodes)
        return [self._access(packed[at : at + _ACCESS_BYTES]) for at in range(0, len(packed), _ACCESS_BYTES)]

    def _access_of(self, packed: bytes) -> Access:
        owner, group, mode, has_acl, replicas, is_directory = np.frombuffer(packed, _ACCESS)[0].item()
        return Access(is_directory, self._owners.get(owner, ""), self._groups.get(group, ""), mode, has_acl, replicas)


@dataclass
class ImageSource:
    """What a worker process needs to read an image. Tables may name it by a view, or by a NameNode's address."""

    folder: Path
    root: int
    filesystem: Location
    site: Mapping[str, str] = field(repr=False)

    def __post_init__(self) -> None:
        self._storage = ImageStorage(self.folder, self.root)
        self._resolve, self._mounts = resolver(self.site), mount_tables(self.site)

    def __reduce__(self) -> tuple[object, ...]:
        return ImageSource, (self.folder, self.root, self.filesystem, self.site)

    def open(self) -> "ImageSource":
        return self

    def get(self, filesystem: Location) -> Storage:
        if filesystem.scheme == "viewfs" and filesystem.authority in self._mounts:
            return ViewStorage(self._mounts[filesystem.authority], self.get)
        if not self._holds(self._resolve(filesystem)):
            raise ReadError(OUTSIDE)
        return self._storage

    def has_directory(self, location: Location) -> bool:
        place = self._resolve(location)
        return self._holds(place) and self._storage.find(place.path) is not None

    def _holds(self, place: Location) -> bool:
        return place.filesystem == self._resolve(self.filesystem).filesystem


def _mapped(file: Path) -> mmap.mmap:
    with file.open("rb") as opened:
        return mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
