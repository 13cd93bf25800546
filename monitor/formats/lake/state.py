"""What a scan keeps of a lake table, for the checks to judge. Times are seconds since the epoch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from monitor.model.facts import Contents, Pile, TableFacts


class Tally(NamedTuple):
    files: int = 0
    size: int = 0


class Disk(NamedTuple):
    """Every file under the table's root, by why it is there."""

    # Data, delete and index files that the current snapshot uses.
    live: Tally
    # Those that only older snapshots, tags, branches or tombstones use.
    retained: Tally
    metadata: Tally
    # Nothing refers to them, and they are too old to belong to a write in flight.
    orphaned: Tally
    # Nothing that was read refers to them, but they are new, or there is a doubt about the table.
    undecided: Tally


class Deletes(NamedTuple):
    """Delete files and deletion vectors, which every read must apply."""

    files: int = 0
    # Only rows that are known to be deleted. An equality delete may match no row.
    rows: int = 0
    oldest: float = 0.0


class PartitionState(NamedTuple):
    # In its data files, deleted or not. Zero if the metadata does not say.
    rows: int
    deletes: Deletes


class Commit(NamedTuple):
    time: float
    # "data" added rows, "compaction" rewrote files, and "other" did neither.
    kind: Literal["data", "compaction", "other"]


class Expiry(NamedTuple):
    """What the table's own retention no longer asks for: snapshots or, where the format expires those, files."""

    retention: float = 0.0
    expirable: int = 0
    # Those that a cleaner which runs on a schedule would have removed by now.
    overdue: int = 0
    oldest: float = 0.0
    has_ever_run: bool = False


class Lost(NamedTuple):
    """Files that the table's current state names, and that do not exist, are cut short, or are named twice."""

    kind: Literal["pointer", "metadata", "data", "short", "repeated"]
    files: int
    example: str
    partition: str | None = None


@dataclass(frozen=True)
class Description:
    """What a table's metadata says of the table as a whole."""

    # The metadata file or the number of the commit that is current.
    version: str
    snapshots: int
    # Those that led to the current state and are still known, oldest first.
    commits: tuple[Commit, ...]
    target_file_size: int
    # The key of each level of partition names that is simply a column's value -> that column.
    columns: Mapping[str, str]
    expiry: Expiry
    # The manifests that a reader of the current state opens, or for Delta the commits after the checkpoint.
    manifests: Tally
    # The format's own record.
    own: object
    # The columns that identify a row, if the table declares any.
    row_keys: tuple[str, ...] = ()
    # How old a file must be before the format's own cleaner takes it for an orphan.
    orphan_age: float = 0.0
    # When a cleaner last started, if that is known.
    cleaned: float = 0.0
    # Where replaced files become orphans by design: how long they may wait for a cleaner that runs on a schedule.
    cleaning_period: float = 0.0
    # The current state was chosen without the catalog that knows it.
    is_guess: bool = False
    # Why a file that nothing refers to may still be in use.
    doubt: str | None = None
    # Why no statement that removes files may be suggested.
    no_removal: str | None = None
    # Why no statement at all may be suggested.
    no_change: str | None = None
    # Its partitions are named after times in UTC, whatever the writer's zone.
    is_in_utc: bool = False

    @property
    def small_size(self) -> int:
        """The formats' own compactors leave a file alone from 70% or 75% of its target size."""
        return self.target_file_size * 7 // 10

    def last(self, kind: str) -> float | None:
        return max((commit.time for commit in self.commits if commit.kind == kind), default=None)


@dataclass(frozen=True)
class LakeState:
    # None if the current state could not be read.
    description: Description | None = None
    # None if a directory could not be listed.
    disk: Disk | None = None
    # The data files on disk, live or not: what a listing alone would count.
    on_disk: Tally | None = None
    retained: Pile | None = None
    orphans: Pile | None = None
    # Orphans that lie among the metadata.
    orphaned_metadata: int = 0
    lost: tuple[Lost, ...] = ()
    repeated: tuple[Lost, ...] = ()
    # An upper limit where the commit that brought it has expired. Zero for a table that has no data.
    last_data: float = 0.0
    # What spares the next scan its reads.
    memory: object = field(default=None, compare=False, repr=False)


def state_of(facts: TableFacts) -> LakeState:
    return facts.state if isinstance(facts.state, LakeState) else LakeState()


def partition_state(contents: Contents) -> PartitionState:
    return contents.state if isinstance(contents.state, PartitionState) else PartitionState(0, Deletes())
