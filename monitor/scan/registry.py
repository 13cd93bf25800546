"""One table's registered partitions. Names are cheap and read every scan; locations are dear, and kept."""

import threading
from collections.abc import Collection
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
from monitor.storage.places import Resolve, respell

# Big tables fetch their locations this many at a time, which leaves a connection free for the small ones.
_BULK_CALLS = threading.Semaphore(3)
BULK_PARTITIONS = 200


class Entry(NamedTuple):
    # None where it is in place, or where there is nothing to list: a partition archived into a HAR file.
    location: Location | None
    tables: tuple[str, ...]
    input_format: str = ""
    # It lies where its name says, as most do. These hold no location, and so can all be one object.
    is_in_place: bool = False


class Registry(NamedTuple):
    # By the partition's name.
    entries: dict[str, Entry]
    expires: float = 0.0

    def read(
        self, metastore: Metastore, table: Table, now: float, refresh: Collection[str], resolve: Resolve
    ) -> dict[str, Entry]:
        """The entries as they are now. The locations of the names in `refresh` are fetched again."""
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
            locations[name] = Entry(None if is_in_place else listable, (), intern(record.input_format), is_in_place)
    return locations
