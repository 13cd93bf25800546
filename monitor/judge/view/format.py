"""What a view needs to know of its table's format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from monitor.config.policy import Policy
from monitor.model.facts import Pile, TableFacts
from monitor.model.tables import Table

if TYPE_CHECKING:
    from monitor.judge.view.table import PartitionView, TableView


class Scope(Enum):
    """What a check takes for granted of a table. It runs on the formats that offer that."""

    LOCATION = auto()
    # The scan knows which files readers read.
    LIVE_FILES = auto()
    # A partition is a directory, which readers see once the Metastore lists it.
    DIRECTORIES = auto()
    # A file is visible as soon as it has its final name.
    PLAIN_FILES = auto()


class Format:
    """Where a method returns None, the table's files and their writer give the answer."""

    scopes: frozenset[Scope] = frozenset({Scope.LOCATION})
    # What says which files are live.
    metadata = "the table's metadata"
    # What merging counts.
    unit = "file"
    # Whether files stay on disk after readers have stopped reading them.
    supersedes = False
    # The check that compares its partitions with the Metastore's, and whether that also reports the missing ones.
    registration_check = "unregistered-partition"
    reports_missing_partitions = False
    small_files_advice: str | None = None
    # Set where the format hides who wrote its files, and stands for the writer in reports.
    writer_kind: str | None = None

    def policy_for(self, facts: TableFacts, policy: Policy) -> Policy:
        """The user's policy, with what the table declares of itself."""
        return policy

    def writer_title(self, view: "TableView") -> str | None:
        return None

    def flink_job_id(self, facts: TableFacts) -> str | None:
        """The id of the Flink job that made its latest commit, where commits record that."""
        return None

    def flink_operator(self, table: Table) -> re.Pattern[str] | None:
        """Fits the name of its Flink sink's operator, where that names the table."""
        return None

    def null_names(self, view: "TableView") -> Sequence[str]:
        """Its own spellings of a null partition value."""
        return ()

    def data_commits(self, view: "TableView") -> Sequence[float] | None:
        """The times of the commits that brought new data, oldest first."""
        return None

    def last_data(self, view: "TableView") -> float | None:
        commits = self.data_commits(view)
        return None if commits is None else max(commits, default=0.0)

    def may_have_compacted(self, view: "TableView", since: float) -> bool:
        """Whether its own compactor may have run since then. That drops the rows that updates have replaced."""
        return False

    def caveats(self, view: "TableView") -> Iterator[str]:
        """Where its own evidence is thin."""
        yield from ()

    def figures(self, view: "TableView", partitions: Sequence["PartitionView"]) -> dict[str, object]:
        """Its own fields in a table's JSON record."""
        return {}

    def unused_files(self, facts: TableFacts) -> Mapping[str, Pile]:
        """Files on disk that no reader of the current state needs, by kind. A kind that is unknown is left out."""
        return {}

    def time_travel(self, view: "TableView", partitions: Sequence[str], moment: float) -> str | None:
        """A Spark statement that adds back the rows that these partitions had at a moment, if the format keeps them."""
        return None

    def no_change(self, view: "TableView") -> str | None:
        """Why no statement at all may be run on the table as it is."""
        return None

    def no_removal(self, view: "TableView") -> str | None:
        """Why its own cleaner must not be run."""
        return None

    def obstacles(self, view: "TableView", partition: "PartitionView") -> Iterator[str]:
        """Its own reasons why a partition is not ready to be read."""
        yield from ()

    def samples(self, view: "TableView") -> Iterator[tuple[str, dict[str, str], float | None]]:
        """The name, labels and value of each of its metrics. A value of None is unknown."""
        yield from ()
