"""A tree of directories, each with the totals of all that lies below it. Files are counted, and not kept."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from monitor.model.location import Location


class Count(NamedTuple):
    files: int = 0
    directories: int = 0
    blocks: int = 0
    size: int = 0

    @property
    def inodes(self) -> int:
        return self.files + self.directories

    def minus(self, other: "Count") -> "Count":
        return Count(*(ours - theirs for ours, theirs in zip(self, other, strict=True)))


def total_of(counts: Iterable[Count]) -> Count:
    return Count(*map(sum, zip(*counts, strict=True)))


class Quota(NamedTuple):
    location: Location
    inode_quota: int | None
    inodes: int
    space_quota: int | None
    space: int

    @property
    def fullness(self) -> float:
        """The share that is used of whichever quota is nearer its end."""
        pairs = (self.inodes, self.inode_quota), (self.space, self.space_quota)
        return max(used / limit if limit else 1.0 for used, limit in pairs if limit is not None)


@dataclass(slots=True, eq=False)
class Directory:
    """Until `Namespace.add_up` runs, its figures are those of the directory itself and the files directly in it."""

    location: Location
    owner: str | None
    # When any entry last changed, directories included.
    touched: float
    count: Count = Count(directories=1)  # noqa: RUF009 -- It is immutable.
    # Of files only. Zero if there is none.
    last_write: float = 0.0
    # These four are always of the files directly in it. The first is zero if no read after a write is on record.
    last_read: float = 0.0
    has_open_file: bool = False
    # The size of all replicas, and the name of one file that has a single replica.
    replicated: int = 0
    unreplicated: str | None = None
    # Something in it could not be read.
    partial: bool = False
    children: dict[str, "Directory"] = field(default_factory=dict)

    @property
    def own_count(self) -> Count:
        return self.count.minus(total_of(child.count for child in self.children.values()))

    def subtree(self) -> Iterator["Directory"]:
        """Each directory comes before those below it."""
        waiting = [self]
        while waiting:
            yield (directory := waiting.pop())
            waiting += directory.children.values()


@dataclass
class Namespace:
    # The directories that were asked for. None lies in another.
    tops: list[Directory]
    # By the HDFS owner of each inode, which is None where the source does not give it.
    owners: dict[str | None, Count] = field(default_factory=dict)
    quotas: list[Quota] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # Only an fsimage shows these three.
    has_blocks: bool = False
    only_in_snapshots: Count | None = None
    snapshotted: list[Location] = field(default_factory=list)

    @property
    def total(self) -> Count:
        return total_of(top.count for top in self.tops)

    def add_up(self) -> None:
        for top in self.tops:
            for directory in reversed([each for each in top.subtree() if each.children]):
                children = directory.children.values()
                directory.count = total_of([directory.count, *(child.count for child in children)])
                directory.touched = max(directory.touched, *(child.touched for child in children))
                directory.last_write = max(directory.last_write, *(child.last_write for child in children))
                directory.partial = directory.partial or any(child.partial for child in children)

    def directories(self) -> Iterator[Directory]:
        return (directory for top in self.tops for directory in top.subtree())

    def covers(self, location: Location) -> bool:
        return any(location.relative_to(top.location) is not None for top in self.tops)

    def find(self, location: Location) -> Directory | None:
        for top in self.tops:
            if (path := location.relative_to(top.location)) is not None:
                directory: Directory | None = top
                for name in path.split("/") if path else ():
                    directory = directory and directory.children.get(name)
                return directory
        return None


def outermost(locations: Iterable[Location]) -> list[Location]:
    """Leave out those that lie in another, so that nothing is counted twice."""
    kept: list[Location] = []
    for location in sorted(locations, key=lambda each: (each.filesystem, each.path.split("/"))):
        if not kept or location.relative_to(kept[-1]) is None:
            kept.append(location)
    return kept
