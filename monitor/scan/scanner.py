"""Scans one table, again and again, keeping what spares the next scan its calls."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from monitor import formats
from monitor.config.policy import Policy
from monitor.model.blind_spots import BlindSpots
from monitor.model.errors import ReadError
from monitor.model.facts import Partition, TableFacts
from monitor.model.tables import Table
from monitor.scan.cache import Key
from monitor.scan.memory import Alarms, Memory
from monitor.scan.services import Services
from monitor.scan.visit import TableVisit


class TableScanner:
    def __init__(self, table: Table, policy: Policy, services: Services) -> None:
        self.table, self._policy, self._services = table, policy, services
        self.memory: Memory | None = None
        # Another object whenever the memory has changed in more than its time.
        self.revision = object()
        self._recalls = True
        # The directories that the scan in progress has listed.
        self._listed: set[Key] = set()

    @property
    def last(self) -> TableFacts | None:
        return self.memory.facts if self.memory else None

    @property
    def alarms(self) -> Alarms:
        return self.memory.alarms if self.memory else {}

    def resume(self, memory: Memory, recalls: bool = True) -> None:
        """Go on from an earlier process's scan, if that was of the same table.

        Unless it `recalls`, nothing from that scan stands in for what can no longer be read.
        """
        self._recalls = recalls
        if memory.facts.table == self.table:
            self.memory = memory

    def scan(self, now: float, focus: str | None = None) -> TableFacts:
        """With `focus`, read only the partitions under it and the most recently changed others."""
        self._listed = set()
        return self._visit(self.memory, now, focus)

    def scan_again(self, places: Collection[str] | None, now: float, focus: str | None) -> TableFacts | None:
        """Read these partitions afresh, or with None, all. Returns None if the scan has just done so."""
        doubting = self.memory and self.memory.doubting(places, self._listed)
        return self._visit(doubting, now, focus) if doubting else None

    def doubt_all(self) -> None:
        """Have the next scan read the whole table afresh."""
        if doubting := self.memory and self.memory.doubting(None, listed=()):
            self._keep(doubting)

    def conclude(self, alarms: Alarms) -> None:
        """End the scan. These need not be confirmed again while they last."""
        self._listed = set()
        if self.memory:
            self._keep(self.memory._replace(alarms=alarms))

    def _visit(self, before: Memory | None, now: float, focus: str | None) -> TableFacts:
        if self.table.error or not self.table.location:
            raise ReadError(self.table.error or "it has no location")
        with ThreadPoolExecutor(1) as aside:
            visit = TableVisit(self.table, self._policy, self._services, before, aside, now, focus)
            facts = formats.reader(visit.rules.format).read(visit)
        memory = visit.memory(facts)
        facts = replace(facts, partitions=self._reusing(facts.partitions), remembered=self._remembered(facts))
        self._keep(memory._replace(facts=facts))
        self._listed |= visit.listed
        return facts

    def _keep(self, memory: Memory) -> None:
        if not self.memory or memory.checked_at(0) != self.memory.checked_at(0):
            self.revision = object()
        self.memory = memory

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
