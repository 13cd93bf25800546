"""One table's registered partitions. Names are read again in every scan, or the recent ones are. Locations are kept."""

import threading
from collections.abc import Collection, Mapping
from contextlib import nullcontext
from functools import lru_cache
from itertools import islice
from statistics import mode
from sys import intern
from typing import NamedTuple

from monitor.model.batches import batches
from monitor.model.location import Location
from monitor.model.metastore import PARTITIONS_PER_CALL, Metastore
from monitor.model.partitions import is_bare_time, values_of
from monitor.model.tables import Table
from monitor.scan.resting import old_among
from monitor.storage.places import Resolve, respell

# Big tables fetch their locations this many at a time, which leaves a connection free for the small ones.
_BULK_CALLS = threading.Semaphore(3)
BULK_PARTITIONS = 200
# With fewer partitions, or more recent periods, one call for all the names costs less than a call for each period.
RESTING_PARTITIONS = 1000
MOST_RECENT_PERIODS = 4


class Entry(NamedTuple):
    # None where it is in place, or where there is nothing to list: a partition archived into a HAR file.
    location: Location | None
    tables: tuple[str, ...]
    input_format: str = ""
    # It lies where its name says, as most do. These hold no location, and so can all be one object.
    is_in_place: bool = False
    buckets: int | None = None


class Registry(NamedTuple):
    # By the partition's name.
    entries: dict[str, Entry]
    expires: float = 0.0
    # The names under each recent value of the first key, such as dt=2026-05-01. The others are not read until then.
    recent: Mapping[str, frozenset[str]] = {}
    rests_until: float = 0.0
    # The names whose locations the next read must fetch again.
    doubted: frozenset[str] = frozenset()

    def expired(self) -> "Registry":
        return Registry(self.entries)

    def doubting(self, names: Collection[str]) -> "Registry":
        return Registry(self.entries, self.expires, doubted=frozenset(names))

    def still_holds(self, metastore: Metastore, table: Table, now: float, unregistered: Collection[str]) -> bool:
        """Whether the old periods may rest, and the recent ones have the same names as before."""
        if now >= min(self.rests_until, self.expires):
            return False
        return all(_first_level(path) in self.recent for path in unregistered) and all(
            names == set(metastore.partition_names_under(table.database, alias, values_of(level)[0][1]))
            for level, names in self.recent.items()
            for alias in table.registers_in
        )

    def read(
        self, metastore: Metastore, table: Table, now: float, refresh: Collection[str], resolve: Resolve
    ) -> dict[str, Entry]:
        """The entries as they are now. The locations of the names in `refresh` are fetched again."""
        refresh = self.doubted.union(refresh)
        kept = {} if now >= self.expires else {name: each for name, each in self.entries.items() if name not in refresh}
        entries: dict[str, Entry] = {}
        for alias in table.registers_in:
            names = metastore.partition_names(table.database, alias)
            unknown = [name for name in names if name not in kept]
            for batch in batches(unknown, PARTITIONS_PER_CALL):
                with _BULK_CALLS if len(unknown) > BULK_PARTITIONS else nullcontext():
                    kept |= _locations(metastore, table, alias, batch, resolve)
            alone = (alias,)
            for name in map(intern, names):
                if entry := kept.get(name):  # Else it was dropped between the two calls.
                    tables = entries[name].tables + alone if name in entries else alone
                    entries[name] = entry if entry.tables == tables else _listed_in(entry, tables)
        return entries


def recent_names(entries: dict[str, Entry], now: float) -> dict[str, frozenset[str]]:
    """For Registry.recent. It is empty if all the names must be read in every scan."""
    if len(entries) < RESTING_PARTITIONS:
        return {}
    levels: dict[str, list[str]] = {}
    for name in entries:
        levels.setdefault(_first_level(name), []).append(name)
    recent = {level: frozenset(levels[level]) for level in levels.keys() - old_among(levels, now)}
    # A new period is noticed by its directory, so the table must be one that keeps them where their names say.
    is_in_place = all(entries[name].is_in_place for names in recent.values() for name in names)
    return recent if is_in_place and len(recent) <= min(MOST_RECENT_PERIODS, len(levels) // 2) else {}


def _first_level(name: str) -> str:
    return name.partition("/")[0]


def bare_levels(entries: dict[str, Entry], root: Location) -> int:
    """How deep the partitions lie if most are bare times such as 2026/05/01, which no key leads to. Else zero."""
    newest = [each for each in islice(reversed(entries.values()), 50) if each.location or each.is_in_place]
    paths = (each.location and each.location.relative_to(root) for each in newest)
    depths = [path.count("/") + 1 if path and all(map(is_bare_time, path.split("/"))) else 0 for path in paths]
    return mode(depths) if depths else 0


@lru_cache(maxsize=64)
def _listed_in(entry: Entry, tables: tuple[str, ...]) -> Entry:
    return entry._replace(tables=tables)


def _locations(metastore: Metastore, table: Table, alias: str, names: list[str], resolve: Resolve) -> dict[str, Entry]:
    name_by_values = {tuple(value for _, value in values_of(name)): name for name in names}
    locations = {}
    for record in metastore.partitions(table.database, alias, names):
        if name := name_by_values.get(record.values):
            location = Location.parse(record.location, table.location) if record.location else None
            if location and table.location:
                location = respell(location, table.location, name, resolve)
            listable = location if location and location.scheme != "har" else None
            is_in_place = bool(listable and table.location and listable == table.location.child(name))
            elsewhere = None if is_in_place else listable
            locations[name] = Entry(elsewhere, (), intern(record.input_format), is_in_place, record.buckets)
    return locations
