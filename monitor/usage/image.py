"""Builds the namespace from an indexed fsimage, one level of directories at a time."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import numpy as np

from monitor.model.location import Location
from monitor.storage.fsimage.index import ImageStorage, Index
from monitor.usage.namespace import Count, Directory, Namespace, Quota, total_of

# Keeps the arrays in flight to some tens of megabytes.
INODES_AT_ONCE = 250_000


def read_namespace(index: Index, paths: Sequence[Location]) -> Namespace:
    reader = _Reader(index)
    for path in paths:
        reader.add(path)
    reader.namespace.add_up()
    return reader.namespace


class _Reader:
    def __init__(self, index: Index) -> None:
        self._index, self._image = index, ImageStorage(index.folder, index.root)
        self.namespace = Namespace([], has_blocks=True, only_in_snapshots=Count())
        self._noted: set[int] = set()

    def add(self, path: Location) -> None:
        if (top := self._image.find(path.path)) is None:
            self.namespace.errors.append(f"{path}: the fsimage has no such directory")
            return
        for above in map(str, PurePosixPath(path.path).parents):  # Their quotas and snapshots bind it too.
            if (row := self._image.find(above)) is not None:
                self._note(row, path._replace(path=above))
        level = dict(zip([top], self._directories(self._image.inodes[[top]], [path]), strict=True))
        self.namespace.tops.append(level[top])
        self._count_owners(self._image.inodes[[top]])
        deleted: list[int] = []
        while level:
            for row, directory in level.items():
                self._note(row, directory.location)
                deleted += self._index.deleted.get(row, ())
            level = dict(child for rows in self._slices(np.array(list(level))) for child in self._fill(rows, level))
        kept = map(_count, self._subtrees(deleted))
        self.namespace.only_in_snapshots = total_of([self.namespace.only_in_snapshots or Count(), *kept])

    def _fill(self, rows: np.ndarray, level: dict[int, Directory]) -> Iterator[tuple[int, Directory]]:
        """Count the files in these directories, and give their subdirectories."""
        child_rows, counts = self._image.children(rows)
        inodes = self._image.inodes.take(child_rows)
        self._count_owners(inodes)
        is_file, modified, accessed = ~inodes["is_directory"], inodes["modified"], inodes["accessed"]
        parents = [level[row] for row in rows[counts > 0].tolist()]
        counts = counts[counts > 0]
        starts = np.cumsum(counts) - counts
        files, blocks, sizes = (
            np.add.reduceat(column, starts, dtype=np.int64).tolist()
            for column in (is_file, inodes["blocks"], inodes["size"])
        )
        writes, reads = (
            (np.maximum.reduceat(times, starts) / 1000).tolist()
            for times in (modified * is_file, accessed * (accessed > modified))
        )
        open_files = np.logical_or.reduceat(inodes["is_open"], starts).tolist()
        for place, parent in enumerate(parents):
            parent.has_open_file = open_files[place]
            parent.count = Count(files[place], 1, blocks[place], sizes[place])
            parent.last_write, parent.last_read = writes[place], reads[place]
            parent.touched = max(parent.touched, parent.last_write)

        places = np.flatnonzero(~is_file)
        holders = [parents[each] for each in (np.searchsorted(starts, places, side="right") - 1).tolist()]
        names = self._image.names(child_rows[places])
        locations = [holder.location.child(name) for holder, name in zip(holders, names, strict=True)]
        children = self._directories(inodes[places], locations)
        for holder, name, child in zip(holders, names, children, strict=True):
            holder.children[name] = child
        return zip(child_rows[places].tolist(), children, strict=True)

    def _directories(self, inodes: np.ndarray, locations: list[Location]) -> list[Directory]:
        owners = map(self._index.owners.get, inodes["owner"].tolist())
        return list(map(Directory, locations, owners, (inodes["modified"] / 1000).tolist()))

    def _count_owners(self, inodes: np.ndarray) -> None:
        owners = self.namespace.owners
        order = np.argsort(inodes["owner"], kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(inodes["owner"][order])) + 1) if len(order) else ():
            name = self._index.owners.get(int(inodes["owner"][group[0]]))
            owners[name] = total_of([owners.get(name, Count()), _count(inodes.take(group))])

    def _note(self, row: int, location: Location) -> None:
        """Record a directory's snapshots and quotas. A quota is charged for what its snapshots keep, too."""
        if (row not in self._index.snapshotted and row not in self._index.quotas) or row in self._noted:
            return
        self._noted.add(row)
        if row in self._index.snapshotted:
            self.namespace.snapshotted.append(location)
        if row in self._index.quotas:
            limits, inodes, space = self._index.quotas[row], 0, 0
            for batch in self._subtrees([row]):
                inodes, space = inodes + len(batch), space + int(batch["space"].sum())
            self.namespace.quotas.append(Quota(location, limits.inodes, inodes, limits.space, space))

    def _subtrees(self, tops: Sequence[int]) -> Iterator[np.ndarray]:
        """These inodes and all below them, with those that only a snapshot keeps."""
        waiting = [np.array(tops, np.int64)]
        while waiting:
            rows = waiting.pop()
            yield (inodes := self._image.inodes.take(rows))
            if len(directories := rows[inodes["is_directory"]]):
                waiting += [self._image.children(part)[0] for part in self._slices(directories)]
                deleted = [child for row in directories.tolist() for child in self._index.deleted.get(row, ())]
                waiting.append(np.array(deleted, np.int64))

    def _slices(self, directories: np.ndarray) -> list[np.ndarray]:
        slice_numbers = np.cumsum(self._image.child_counts(directories)) // INODES_AT_ONCE
        return np.split(directories, np.flatnonzero(np.diff(slice_numbers)) + 1)


def _count(inodes: np.ndarray) -> Count:
    directories = int(inodes["is_directory"].sum())
    return Count(len(inodes) - directories, directories, int(inodes["blocks"].sum()), int(inodes["size"].sum()))
