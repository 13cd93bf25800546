"""Scans one table, again and again, keeping what spares the next scan its calls."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from monitor import formats
from monitor.config.policy import Policy
from monitor.model.blind_spots import BlindSpots
from monitor.model.errors import ReadError
from monitor.model.facts import Partition, TableFacts
from monitor.model.metastore import Metastore
from monitor.model.meter import Meter
from monitor.model.tables import Table
from monitor.scan.cache import Settled
from monitor.scan.comparison import Compared, Comparison
from monitor.scan.neighbours import Neighbours
from monitor.scan.outline import Outline
from monitor.scan.visit import TableVisit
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
    neighbours: Neighbours = field(default_factory=Neighbours, kw_only=True)


class Memory(NamedTuple):
    """All that one scan of a table leaves for the next."""

    facts: TableFacts
    settled: Settled | None
    compared: Compared
    bare_levels: int
    # Set if the facts would be the same again, for as long as these directories and the Metastore read the same.
    outline: Outline | None

    def checked_at(self, time: float) -> "Memory":
        return self._replace(settled=self.settled and self.settled._replace(checked=time))


class TableScanner:
    def __init__(self, table: Table, policy: Policy, relist_after: float, services: Services) -> None:
        self.table, self.policy, self.services = table, policy, services
        self.relist_after = relist_after
        self.settled: Settled | None = None
        self.comparison = Comparison(services.metastore, relist_after, policy.quiet_period, services.resolve)
        self.last: TableFacts | None = None
        # How many levels of bare times, such as 2026/05/01, stand in for the table's keys.
        self.bare_levels = 0
        self.memory: Memory | None = None
        # Another object whenever the memory has changed in more than its time.
        self.revision = object()
        self._recalls = True

    def resume(self, memory: Memory, recalls: bool = True) -> None:
        """Go on from an earlier process's scan, if that was of the same table.

        Unless it `recalls`, nothing from that scan stands in for what can no longer be read.
        """
        self._recalls = recalls
        if memory.facts.table == self.table:
            self.memory = memory
            self.last, self.settled, compared, self.bare_levels, _ = memory
            self.comparison.resume(compared)

    def scan(self, now: float, focus: str | None = None) -> TableFacts:
        """With `focus`, read only the partitions under it and the most recently changed others."""
        if self.table.error or not self.table.location:
            raise ReadError(self.table.error or "it has no location")
        before = self.memory
        # A scan that fails half-way can leave the cache or the comparison ahead of the last facts.
        self.memory = before and before._replace(outline=None)
        with ThreadPoolExecutor(1) as aside:
            registration = aside.submit(self.comparison.read, self.table, now) if self.table.registers_in else None
            visit = TableVisit(self, self.table.location, before, registration, now, focus)
            facts = formats.reader(visit.rules.format).read(visit)
        self.last = replace(facts, partitions=self._reusing(facts.partitions), remembered=self._remembered(facts))
        memory = Memory(self.last, self.settled, self.comparison.outcome(), self.bare_levels, visit.outline_for(facts))
        if not before or memory.checked_at(0) != before.checked_at(0):
            self.revision = object()
        self.memory = memory
        return self.last

    def _reusing(self, partitions: tuple[Partition, ...]) -> tuple[Partition, ...]:
        """A partition that has not changed stays the same object, so that what was worked out from it can be kept."""
        if not self.last or partitions is self.last.partitions:
            return partitions
        earlier = {id(each.contents): each for each in self.last.partitions}
        return tuple([old if (old := earlier.get(id(new.contents), new)) == new else new for new in partitions])

    def _remembered(self, facts: TableFacts) -> tuple[Partition, ...]:
        if not facts.unread or not self.last or not self._recalls:
            return ()
        read, blind = {partition.path for partition in facts.partitions}, BlindSpots(facts.unread)
        earlier = (*self.last.partitions, *self.last.remembered)
        return tuple(partition for partition in earlier if partition.path not in read and blind.touch(partition.path))
