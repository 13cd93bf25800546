"""What became of a table that the catalog no longer lists."""

from typing import Literal

from monitor import formats
from monitor.catalog.inventory import Catalog
from monitor.history.holdings import Holdings
from monitor.history.listings import Listings
from monitor.judge.view.format import Scope
from monitor.model.errors import ReadError
from monitor.model.location import Location
from monitor.model.tables import Table
from monitor.writers.names import is_staging_directory

# "dropped" left most of its files, and "emptied" did not.
Fate = Literal["dropped", "emptied"]
SAMPLED_PARTITIONS, SPREAD_SAMPLE = 3, 10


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
        if table.origin == "path":
            return None
        return "emptied" if _has_lost_most(table, root, holdings, listings) else "dropped"
    below = [root.child(name) for name in listings.directories(root)[:SAMPLED_PARTITIONS]]
    return None if any(map(listings.is_unread, [*places, *below])) else "emptied"


def _has_lost_most(table: Table, root: Location, holdings: Holdings, listings: Listings) -> bool:
    if Scope.DIRECTORIES not in formats.judge(table.format).scopes:
        return False
    paths = sorted(holdings)[:: max(len(holdings) // SPREAD_SAMPLE, 1)]
    places = [Location.parse(location) if (location := holdings[path].location) else root.child(path) for path in paths]
    listings.fetch(places)
    return 2 * sum(map(listings.is_missing, places)) > len(places)


def has_fresh_staging(table: Table, listings: Listings, since: float) -> bool:
    """In its directory or beside it, as while a job drops the table and makes it again."""
    if not table.location:
        return False
    directories = (*listings.of(table.location).directories, *listings.of(table.location.parent).directories)
    return any(time > since and is_staging_directory(name) for name, time in directories)
