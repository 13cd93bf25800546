"""What one scan of a table leaves for the next, and how to make the next one doubt it."""

from collections.abc import Collection, Mapping
from heapq import nlargest
from typing import NamedTuple

from monitor.model.facts import Partition, TableFacts
from monitor.model.findings import RANK
from monitor.scan.cache import Key, Settled
from monitor.scan.comparison import Compared
from monitor.scan.outline import Outline

# A writer that only appends moves no directory's time, and is most likely to be where it wrote last.
LAST_WRITTEN = 3
# Of those with a critical finding. A table that has more must not cost a cold scan each time.
WATCHED_PARTITIONS = 10

# The check, reason and partition of each warning or critical finding -> the rank of its severity.
Alarms = Mapping[tuple[str, str, str | None], int]


class Memory(NamedTuple):
    facts: TableFacts
    settled: Settled | None
    compared: Compared
    # How many levels of bare times, such as 2026/05/01, stand in for the table's keys.
    bare_levels: int
    # Set if the facts would be the same again, for as long as these directories and the Metastore read the same.
    outline: Outline | None
    # Those that fresh listings have confirmed.
    alarms: Alarms

    def checked_at(self, time: float) -> "Memory":
        return self._replace(settled=self.settled and self.settled._replace(checked=time))

    def watched(self) -> set[Key]:
        """What is listed in every scan while an alarm stands, so that the alarm ends as soon as its cause does."""
        if not self.alarms:
            return set()
        places = {place for _, _, place in self.alarms}
        appended = {each.location or each.path for each in self._last_written(1) if places & {None, each.path}}
        critical = {place for (_, _, place), rank in self.alarms.items() if place and rank == RANK["critical"]}
        return appended.union(*map(_levels, nlargest(WATCHED_PARTITIONS, critical)))

    def doubting(self, places: Collection[str] | None, listed: Collection[Key]) -> "Memory | None":
        """With these partitions, the last written and every resting branch in doubt, or with None, the whole table.

        What was just `listed` is not doubted. Returns None if that leaves nothing, so that no scan could say more.
        """
        if not self.settled:
            return None
        doubted, registry = self.settled.keys().difference(listed), self.compared.registry
        if places is None:
            registry = registry.expired()
        else:
            named = [each for each in self.facts.partitions if each.path in places or each.registered_as in places]
            suspects = [*named, *self._last_written(LAST_WRITTEN)]
            paths = {*places, *(path for each in suspects for path in self._paths_of(each))}
            doubted = {key for key in doubted if key in self.settled.branches or _lies_in(key, paths)}
            registry = registry.doubting({each.registered_as for each in suspects if each.registered_as})
        if not doubted:
            return None
        compared = self.compared._replace(registry=registry)
        return self._replace(settled=self.settled.doubting(doubted), compared=compared)

    def _last_written(self, count: int) -> list[Partition]:
        return nlargest(count, self.facts.partitions, key=lambda partition: partition.contents.last_write)

    def _paths_of(self, partition: Partition) -> tuple[str, str]:
        """In the table, and on its filesystem. It is kept by the second if only the Metastore led to it."""
        assert self.facts.table.location
        return partition.path, (partition.location or self.facts.table.location.child(partition.path)).path


def _lies_in(key: Key, paths: set[str]) -> bool:
    return not paths.isdisjoint(_levels(key if isinstance(key, str) else key.path))


def _levels(path: str) -> list[str]:
    """The path, and each one above it."""
    levels = [path]
    while path := path.rpartition("/")[0]:
        levels.append(path)
    return levels
