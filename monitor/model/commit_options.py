"""What a table's options promise about the commits of its partitions."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Protocol

from monitor.model.partition_time import Period


class TimeExtractor(Protocol):
    """How the writer itself reads a partition's time."""

    def time_of(self, name: str) -> datetime | None:
        """None where the writer fails to read it."""

    def period_of(self, name: str, usual: Period | None) -> Period | None:
        """`usual` is what the name spells by the usual conventions."""


@dataclass(frozen=True)
class CommitOptions:
    # The kind of writer that takes these options.
    writer: str
    given: Mapping[str, str]
    # Whether they say when a partition should be committed.
    promises_commits: bool
    # The delay counts from the partition's first file under "process-time", and from its time under "partition-time".
    trigger: str
    delay: float
    # What a commit does: "metastore", "success-file" or "custom".
    policies: frozenset[str]
    marker: str
    null_name: str | None
    # The zone of the partition values, if the options tell it.
    zone: tzinfo | None
    # None when it is the job's own code, or cannot be followed here.
    extractor: TimeExtractor | None
    # How long a file may rightly stay open, if the options say.
    longest_open: float | None
