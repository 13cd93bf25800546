"""Which tables the catalog lists, whichever shard has them, and which of them have appeared lately."""

from collections.abc import Collection
from itertools import chain

from monitor.catalog.inventory import Inventory
from monitor.model.tables import Table
from monitor.model.text import DAY


class Census:
    def __init__(self, remembered: Collection[str]) -> None:
        self.tables: dict[str, Table] = {}
        self.appeared_at: dict[str, float] = {}
        self._remembered = remembered
        self._others: list[Table] = []

    def take(self, inventory: Inventory, now: float) -> None:
        tables = {table.full_name: table for table in (*inventory.tables, *inventory.others)}
        if self.tables:
            appeared = list(tables.keys() - self.tables.keys())
        else:  # At the first start every table is unknown, and none is new.
            appeared = [
                each.full_name
                for each in inventory.tables
                if self._remembered and each.full_name not in self._remembered
            ]
        lately = {name: time for name, time in self.appeared_at.items() if now - time < DAY}
        self.tables, self._others, self.appeared_at = tables, inventory.others, lately | dict.fromkeys(appeared, now)

    def successor_of(self, table: Table, last_seen: float) -> str | None:
        """A missing table's new name. Another shard's files are not read, so there a like definition has to do."""
        same_place = (each for each in self.tables.values() if each.location == table.location)
        new = (each for each in self._others if self.appeared_at.get(each.full_name, 0.0) >= last_seen)
        alike = (each for each in chain(same_place, new) if _shape(each) == _shape(table))
        return next((each.full_name for each in alike), None)


def _shape(table: Table) -> object:
    return table.columns, table.partition_keys, table.owner
