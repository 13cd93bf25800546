"""What a writer declares: its file names, its pace and its advice. Workers load this, so imports stay light."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, Protocol, TypeVar

from monitor.model.facts import File, Listing, Trace
from monitor.model.findings import Cause, Finding
from monitor.model.records import Definition, TableRecord

if TYPE_CHECKING:
    from monitor.config.policy import Policy

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# In `staging_beside`, stands for the name of the directory that is being loaded.
TARGET = "<target>"

Settings = Mapping[str, str]


class Context(Protocol):
    """As much of a table's view as most writers' advice needs."""

    policy: "Policy"
    zone: tzinfo


View = TypeVar("View", bound=Context, contravariant=True)


class Scratch(NamedTuple):
    title: str
    # What may still need it.
    risk: str
    # The setting that keeps it from filling up again.
    prevention: str = ""
    # The file, in each of its subdirectories, that can name files in the folders of earlier jobs.
    manifest: str | None = None


class Tuning(NamedTuple):
    """A change whose effect a listing cannot forecast."""

    name: str
    title: str
    settings: Settings
    cost: str


class Duplication(NamedTuple):
    """How a writer's names show that two files hold the same rows."""

    # Takes one directory's data files in time order.
    find: Callable[[Listing], Iterable[tuple[File, File]]]
    reason: str
    # What a message says of the two files.
    relation: str
    advice: str


class AdviceOn(Generic[View]):
    """What to do about a table, in its writer's own terms. These defaults suit a writer that is not known."""

    small_files = "Have the job write fewer and larger files to each partition. `monitor plan` prints the rewrites."
    # For a stream that already merges its own files.
    small_merged_files = small_files
    orphaned = "The writer left these behind. Find out whether their rows were written again before you remove them."
    # Why deleting its orphans is a risk. None if they must never be deleted.
    orphan_risk: str | None = None
    # Set if its orphans hold delivered rows, and so are closed and renamed. It says why that is a risk.
    recovery_risk: str | None = None
    # What a stall is called when no file has ever been finished.
    never_finished = "no file has ever been finished"
    staging = (
        "Make sure that the failed job was run again. `monitor plan` then prints the removal, if nothing still uses it."
    )
    # For staging that a stream fills and does not empty.
    unpublished = "Check that the job is running. Do not delete these files: they may be the only copy of their rows."
    unmerged = "Do not delete these: they hold rows that are in no visible file."
    late_commits = "Check the zone in which the job reads its partitions' times."
    stopped_title = "The writer has stopped finishing its files"
    # Why rewriting its files would break the table.
    no_rewrite: str | None = None
    # Why Hive, and only Hive, would change the timestamps in its Parquet files.
    hive_shifts_timestamps: str | None = None
    tuning: Tuning | None = None
    # The setting for a stream's number of subtasks, and those that make it merge its own files.
    parallelism_setting: str | None = None
    compaction_settings: Settings | None = None
    # Each takes the findings that no story has claimed yet, and returns their cause if it knows one.
    stories: Sequence[Callable[[View, Sequence[Finding]], Cause | None]] = ()

    def stalled(self, view: View) -> str:
        """For files that are begun and not finished."""
        return "Check that the job is running, and that it can finish its files."

    def uncommitted(self, view: View) -> str:
        """For the newest partitions, when they are not being committed."""
        return "Files are finished but not committed. Check the step that registers or marks partitions, and its log."

    def staging_advice(self, name: str) -> str:
        return self.staging

    def may_delete_staging(self, name: str) -> bool:
        return True

    def may_delete(self, orphan: str) -> bool:
        return self.orphan_risk is not None

    def merge_settings(self, target_size: int) -> Settings:
        """The settings that make a batch merge its output."""
        return {}

    def roll_settings(self, view: View, interval: float) -> Settings:
        """The settings that make a stream finish a file this often."""
        return {}

    def roll_cost(self, view: View, interval: float) -> str:
        """A clause on what else that costs, besides later rows."""
        return ""

    def roll_size(self, view: View) -> int:
        """The size at which a stream finishes a file now."""
        return view.policy.target_file_size

    def roller(self, view: View, interval: float, average_size: float) -> str:
        """A clause that says which setting finishes the files."""
        return ""

    def caveats(self, view: View) -> Iterator[str]:
        yield from ()


class Advice(AdviceOn[Context]):
    """The advice of a writer that needs no more than that."""


@dataclass(frozen=True)
class Writer:
    """Names are given as regular expressions, which are matched from the start of a name."""

    kind: str
    title: str
    # None where its names do not show it.
    pace: Literal["stream", "batch"] | None = None
    data: str | None = None
    # The part of a data file's name that shows which agent or source it is from, where each rolls its own files.
    stem: str | None = None
    # Open, or closed and waiting for a commit.
    unfinished: str | None = None
    # Takes the other hidden names and the data names of a directory, and returns the hidden ones that are unfinished.
    unfinished_among: Callable[[Sequence[str], Sequence[str]], set[str]] | None = None
    # The parts that an unfinished name loses when it is finished. They are searched for anywhere in it.
    wrapping: str | None = None
    # Committed, and hidden until the writer merges it into a file whose name starts with `merged_prefix`.
    unmerged: str | None = None
    merged_prefix: str | None = None
    staging_file: str | None = None
    # Staging lies inside the directory that is being loaded, or beside it, or in a work directory of its own.
    staging_directory: str | None = None
    staging_beside: str | None = None
    staging_elsewhere: str | None = None
    # The plain name of the directory above its staging. It counts only in a table, where nothing else explains it.
    staging_parent: str | None = None
    # Its staging directory rightly stays, empty, between jobs.
    staging_lasts: bool = False
    # Each job has a subdirectory there, so that a failed one is not hidden by those that follow.
    staging_is_shared: bool = False
    # It keeps delivered rows there while it runs, so files that stay may be their only copy.
    streams_through_staging: bool = False
    # The name of the directory in which it lists its committed files.
    log_directory: str | None = None
    # What a listing of that log lacks, if readers need it.
    find_log_gap: Callable[[Listing], str | None] | None = None
    # Takes a directory's name and its subdirectories, and says whether that is one of its checkpoints.
    checkpoint: Callable[[str, Collection[str]], Scratch | None] | None = None
    # The endings of side files, which are neither data nor a fault.
    side_suffixes: tuple[str, ...] = ()
    # The endings of its unfinished and staging files that are not hidden.
    visible_suffixes: tuple[str, ...] = ()
    # What the names of such files hold, where their endings vary.
    visible_mark: str | None = None
    # The name of a file that it keeps open for as long as it runs, and that lies outside any table.
    open_file: str | None = None
    # For names that show more than their writer. It takes them in time order, and returns None if none is its own.
    trace: Callable[[Sequence[str], Sequence[float]], Trace | None] | None = None
    # Whether all of a job's subtasks put one id in their names.
    shares_run_id: bool = False
    count_buckets: Callable[[Sequence[str]], int] | None = None
    duplication: Duplication | None = None
    # Corrects what a Metastore record seems to mean, where this engine keeps the truth in parameters.
    define: Callable[[TableRecord, Definition], Definition] | None = None
    advice: Callable[[], Advice] = Advice


def usual_gap(times: Sequence[float]) -> float | None:
    gaps = [later - earlier for earlier, later in pairwise(times) if later > earlier]
    return median(gaps) if gaps else None
