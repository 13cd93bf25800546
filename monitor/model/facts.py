"""What a scan saw. Records per directory are named tuples, because millions cross process boundaries.

Times are seconds since the epoch, and sizes are bytes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from monitor.model.access import Access
from monitor.model.job import NOT_ASKED, Whereabouts
from monitor.model.location import Location
from monitor.model.tables import Table

MIB = 1 << 20
SUBTASK_SILENCE = 2 * 3600
SIZE_BOUNDS = (1 * MIB, 5 * MIB, 20 * MIB, 64 * MIB, 128 * MIB, 512 * MIB)
SIZE_CLASSES = ("<1MiB", "1-5MiB", "5-20MiB", "20-64MiB", "64-128MiB", "128-512MiB", ">=512MiB")


class Listing(NamedTuple):
    """One directory: its files as parallel columns, and its subdirectories with their modification times."""

    names: list[str]
    sizes: list[int]
    times: list[float]
    directories: list[tuple[str, float]]
    # One for each file, and one for each subdirectory by its name. Both are empty where the driver cannot say.
    access: Sequence[Access] = ()
    directory_access: Mapping[str, Access] = {}


class File(NamedTuple):
    name: str
    size: int
    time: float


class Pile(NamedTuple):
    """The totals of some files of one kind. `example` is the name of the oldest."""

    files: int
    size: int
    oldest: float
    newest: float
    example: str
    # For unfinished files: the agent that began them has finished no later one here.
    may_be_open: bool = False


class Truncated(NamedTuple):
    """Files too short for their format."""

    file_format: str
    pile: Pile


class Duplicates(NamedTuple):
    """Pairs of files whose names say that they hold the same rows."""

    # The kind of writer whose names these are.
    kind: str
    pairs: int
    # The pair that was completed last, and when.
    example: tuple[str, str]
    newest: float


class Trace(NamedTuple):
    """What a directory's file names and times say about its writer."""

    kind: str
    last_write: float
    parallelism: int | None = None
    # The ids that change when a job is submitted again, newest first.
    runs: tuple[str, ...] = ()
    roll_interval: float | None = None
    compacts: bool = False
    # The steady time between bursts of files, where the names do not show a stream.
    cadence: float | None = None
    # One bit for each numbered subtask that finished a file within `SUBTASK_SILENCE` of the last write.
    subtasks: int = 0


class Ending(NamedTuple):
    """The files, other than empty ones, whose names end in one way that states a format, such as `.csv.gz`."""

    text: str
    files: int


class BucketNames(NamedTuple):
    """What the names of a bucketed table's files say."""

    highest: int
    unnumbered: int


class Declared(NamedTuple):
    """How the Metastore says that a partition is stored, which can differ from its table."""

    file_format: str | None
    # None if the Metastore does not say.
    buckets: int | None


class Contents(NamedTuple):
    """The files of a directory or partition, folded to a size that does not depend on their number."""

    files: int = 0
    size: int = 0
    size_counts: tuple[int, ...] = (0,) * len(SIZE_CLASSES)
    small_files: int = 0
    small_size: int = 0
    # Files of different buckets cannot be merged. Zero when the names show no buckets.
    buckets: int = 0
    first_write: float = 0.0
    last_write: float = 0.0
    # The longest stretches between those two in which no file was finished, in order. Most partitions have none.
    pauses: tuple[tuple[float, float], ...] = ()
    # The bytes that came after the last pause, if there is one.
    last_burst_size: int = 0
    marker: float | None = None
    trace: Trace | None = None
    unfinished: tuple[Pile, ...] = ()
    unmerged: Pile | None = None
    truncated: tuple[Truncated, ...] = ()
    # Short files whose names state no format. The scan settles them once it knows the partition's.
    short: tuple[Pile, ...] = ()
    duplicates: Duplicates | None = None
    superseded: Pile | None = None
    # The compression of its newest file, if the name shows it.
    codec: str | None = None
    # Some of its files lie in subdirectories.
    nested: bool = False
    # Set where the format merges groups of files, and not single files.
    groups: int | None = None
    # What else the table's format knows of it. Only that format looks inside.
    state: object = None
    # Each owner, mode and replication that its data files and subdirectories have, the newest file's first.
    access: tuple[Access, ...] = ()
    endings: tuple[Ending, ...] = ()
    bucket_names: BucketNames | None = None
    # The data in each subdirectory that no engine makes by design. `example` is its path from the partition.
    subdirectories: tuple[Pile, ...] = ()

    @property
    def units(self) -> int:
        """What a merge counts: files, or the format's groups of them."""
        return self.files if self.groups is None else self.groups

    @property
    def spans(self) -> Sequence[tuple[float, float]]:
        """The stretches of time in which files were being finished."""
        if not self.pauses:
            return [(self.first_write, self.last_write)] if self.files else []
        stops, restarts = zip(*self.pauses, strict=True)
        return list(zip((self.first_write, *restarts), (*stops, self.last_write), strict=True))

    @property
    def unfinished_files(self) -> int:
        return sum(pile.files for pile in self.unfinished)


class Partition(NamedTuple):
    """A partition's directory. An unpartitioned table has one, with an empty path."""

    path: str
    modified: float
    contents: Contents
    # Set when it is not at `path` under the table's root.
    location: Location | None = None
    # Its name in the Metastore, and the tables there that list it.
    registered_as: str | None = None
    registered_in: tuple[str, ...] = ()
    # The table's other partitions, such as dt=latest, that are registered at the same directory.
    aliases: tuple[str, ...] = ()
    # Of each directory on the way down from the table's root, its own last. Empty if no listing showed them.
    access: tuple[Access, ...] = ()
    declared: Declared | None = None


class UpperLevel(NamedTuple):
    """A directory that has both data files and further levels of partitions, or that should have the latter."""

    path: str
    contents: Contents
    # Of the first few of those files.
    names: tuple[str, ...]


class Leftover(NamedTuple):
    """A staging directory or file. Beside the table, its path starts with `../`. `measured` is false if unreadable."""

    path: str
    files: int
    size: int
    touched: float
    measured: bool = True
    # The time of its oldest file.
    oldest: float = 0.0

    @property
    def is_beside(self) -> bool:
        return self.path.startswith("../")


class Missing(NamedTuple):
    """A registered partition, or with an empty name the table itself, whose directory does not exist."""

    name: str
    location: Location

    def path(self, root: Location | None) -> str:
        """As a finding names it: where it should be in the table, or else by its name."""
        return (root and self.location.relative_to(root)) or self.name


class Unread(NamedTuple):
    path: str
    cause: str
    # The configuration says to leave it unread, so it is unknown but no failure.
    accepted: bool = False
    # As for a partition, if it is one or a level of them, and the monitor was denied.
    access: tuple[Access, ...] = ()
    modified: float = 0.0


@dataclass(frozen=True)
class TableFacts:
    table: Table
    format: str
    partitions: tuple[Partition, ...] = ()
    leftovers: tuple[Leftover, ...] = ()
    missing: tuple[Missing, ...] = ()
    # When the table's own directory is missing, the partitions that it had.
    lost_names: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()
    # What an earlier scan saw where this one could not read. It is counted, and never judged.
    remembered: tuple[Partition, ...] = ()
    metastore_error: str | None = None
    # What the table's format knows of the whole table. Only that format looks inside.
    state: object = None
    # The files are all those on disk, because we cannot tell which are live.
    on_disk: bool = False
    # The writer that keeps a log of its files in the table.
    logged_by: str | None = None
    # What an engine says of the job that writes it. It is added after the scan, and never cached.
    whereabouts: Whereabouts = NOT_ASKED
    # The time and bytes of each earlier load that has been overwritten since, which only history knows. Oldest first.
    overwritten: tuple[tuple[float, int], ...] = ()
    # What that log lacks.
    log_gap: str | None = None
    upper_levels: tuple[UpperLevel, ...] = ()
    # Of the database's directory and the table's own. They are read only when a partition seems to shut readers out.
    above: tuple[Access, ...] = ()
