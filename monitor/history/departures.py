"""What became of a table that the catalog no longer lists."""

from collections.abc import Sequence
from typing import Literal

from monitor.catalog.inventory import Catalog
from monitor.history.holdings import Holdings
from monitor.history.listings import Listings
from monitor.model.errors import ReadError
from monitor.model.location import Location
from monitor.model.tables import Table

# "dropped" left its files, and "emptied" did not.
Fate = Literal["dropped", "emptied"]
SAMPLED_PARTITIONS = 3


def fate_of(table: Table, holdings: Holdings, catalog: Catalog, listings: Listings) -> Fate | None:
    """None if that cannot be told, or if the table is still there and the settings now pass over it."""
    root = table.location
    try:
        if not root or catalog.current(table):
            return None
    except ReadError:
        return None
    largest = sorted(holdings.values(), key=lambda each: -each.size)[:SAMPLED_PARTITIONS]
    places = [root, *(Location.parse(each.location) for each in largest if each.location)]
    if any(listings.newest_data(place) is not None for place in places):
        return None if table.origin == "path" else "dropped"
    below = [root.child(name) for name in listings.directories(root)[:SAMPLED_PARTITIONS]]
    return None if any(map(listings.is_unread, [*places, *below])) else "emptied"


def successor_of(table: Table, listed: Sequence[Table], appeared: Sequence[Table]) -> str | None:
    """The table's new name, by the catalog alone. `appeared` are new tables that this monitor does not scan."""
    same_place = (each for each in listed if each.location == table.location and each.columns == table.columns)
    same_shape = (each for each in appeared if _shape(each) == _shape(table))
    successor = next(same_place, None) or next(same_shape, None)
    return successor.full_name if successor else None


def _shape(table: Table) -> object:
    return table.columns, table.partition_keys, table.owner
