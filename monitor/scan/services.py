"""What the scans of all tables share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from monitor.model.metastore import Metastore
from monitor.model.meter import Meter
from monitor.model.tables import Table
from monitor.scan.neighbours import Neighbours
from monitor.storage.places import Resolve
from monitor.storage.workers.mapper import Mapper


@dataclass(frozen=True)
class Services:
    pool: Mapper
    metastore: Metastore | None
    meter: Meter
    # Reads a table's definition again.
    current: Callable[[Table], Table | None]
    resolve: Resolve
    relist_after: float
    neighbours: Neighbours = field(default_factory=Neighbours, kw_only=True)
