"""What history keeps of one table, besides its partitions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from monitor.config.settings import Settings
from monitor.history.holdings import Holdings
from monitor.model.job import Job
from monitor.model.tables import Table


class Cut(NamedTuple):
    """One day's removals of a table's oldest periods."""

    time: float
    # The stretch of time that they covered, and the age of the youngest.
    span: float
    age: float
    # For how long before `time` the table had not been seen.
    unseen: float = 0.0


class Dip(NamedTuple):
    """Data went, and new files took its place."""

    time: float
    seconds: float


class Overwrite(NamedTuple):
    """One load that was all that the table held."""

    first_write: float
    last_write: float
    size: int


class Loss(NamedTuple):
    reason: str
    # The last scan that saw the data, and the first that did not.
    seen_at: float
    lost_at: float
    reported_at: float
    # What is still missing, as it was.
    partitions: Holdings
    # What the whole table held.
    table_size: int


class Episode(NamedTuple):
    """A time in which a table had warnings or worse of one reason."""

    check: str
    reason: str
    severity: str
    message: str
    opened: float
    closed: float | None = None
    # The change that came just before it.
    preceded_by: str | None = None


class Change(NamedTuple):
    time: float
    kind: str
    summary: str
    # The column or option that changed.
    subject: str | None = None


@dataclass(frozen=True)
class Record:
    table: Table
    # The Metastore that defined it.
    source: str
    first_seen: float
    # When its partitions were last as they are stored.
    seen_at: float
    labels: Mapping[str, str] = field(default_factory=dict)
    files: int = 0
    size: int = 0
    writer: str | None = None
    is_stream: bool = False
    is_dormant: bool = False
    # It appeared while the monitor was watching.
    is_new: bool = False
    # When a scan first showed a loss that is not yet reported. Until that is settled, its stored partitions stand.
    missing_since: float | None = None
    dropped_at: float | None = None
    # The job that wrote it. Its engine soon forgets one that has ended.
    job: Job | None = None
    cuts: tuple[Cut, ...] = ()
    dips: tuple[Dip, ...] = ()
    overwrites: tuple[Overwrite, ...] = ()
    # The days on which it was emptied while it held only that day's data, counted from 1970.
    clearings: tuple[int, ...] = ()

    def is_of(self, table: Table, source: str) -> bool:
        """Another directory or another Metastore can have a table of the same name."""
        return self.table.location == table.location or (table.origin != "path" and is_same_source(self.source, source))


def source_of(settings: Settings) -> str:
    return f"{','.join(sorted(settings.metastore.uris))} {settings.metastore.catalog or ''}".strip()


def is_same_source(one: str, other: str) -> bool:
    """A Metastore stays the same when a server is added to it."""
    (uris, _, catalog), (other_uris, _, other_catalog) = one.partition(" "), other.partition(" ")
    return catalog == other_catalog and not set(uris.split(",")).isdisjoint(other_uris.split(","))
