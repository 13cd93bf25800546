"""The namespace's total, split in several ways. Each split adds up to the total."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from monitor.usage.locations import Locations
from monitor.usage.namespace import Count, Directory, Namespace, total_of

OUTSIDE = "(outside any table)"
NO_TEAM = "(no team)"
UNKNOWN = "(unknown)"
# The groupings in which a table can change its row while its files stay as they are.
REASSIGNABLE = ("team", "table_owner")


class Holder(NamedTuple):
    """A table, as the groupings see it."""

    name: str
    database: str
    owner: str | None
    team: str | None

    def row_in(self, grouping: str) -> str:
        """For one of the `REASSIGNABLE` groupings."""
        return (self.team or NO_TEAM) if grouping == "team" else (self.owner or UNKNOWN)


def table_directories(namespace: Namespace, locations: Locations) -> dict[Directory, str]:
    """A directory that several tables share goes to one whose root it is, and then to the shortest name."""
    holdings = sorted(locations.holdings.items(), key=lambda item: (len(item[0]), item[0]))
    roots = [(name, places[0]) for name, places in holdings if places]
    others = [(name, place) for name, places in holdings for place in places[1:]]
    found: dict[Directory, str] = {}
    for name, place in roots + others:
        if directory := namespace.find(place):
            found.setdefault(directory, name)
    for top in namespace.tops:  # A path that was asked for may lie inside a table.
        above = [(len(place.path), name) for name, place in roots + others if top.location.relative_to(place)]
        if above:
            found.setdefault(top, max(above)[1])
    return found


def groups_of(
    namespace: Namespace, directories: Mapping[Directory, str], holders: Mapping[str, Holder]
) -> dict[str, dict[str, Count]]:
    """Each grouping's rows, largest first."""
    tables = _by_table(namespace, directories)

    def by(key: Callable[[Holder], str]) -> list[tuple[str, Count]]:
        return [(key(holders[name]) if name else OUTSIDE, count) for name, count in tables.items()]

    groupings = {
        "database": by(lambda holder: holder.database),
        "owner": [(owner or UNKNOWN, count) for owner, count in namespace.owners.items()],
        "team": by(lambda holder: holder.row_in("team")),
        "directory": _by_directory(namespace),
        "table": by(lambda holder: holder.name),
        "table_owner": by(lambda holder: holder.row_in("table_owner")),
    }
    return {name: _added(rows) for name, rows in groupings.items()}


def _by_table(namespace: Namespace, directories: Mapping[Directory, str]) -> dict[str | None, Count]:
    """A table inside another's directory is taken out of the outer one's count."""
    counts: dict[str | None, Count] = {None: namespace.total}
    waiting: list[tuple[Directory, str | None]] = [(top, None) for top in namespace.tops]
    while waiting:
        directory, outer = waiting.pop()
        if (table := directories.get(directory, outer)) != outer:
            counts[outer] = counts[outer].minus(directory.count)
            counts[table] = total_of([counts.get(table, Count()), directory.count])
        waiting += [(child, table) for child in directory.children.values()]
    return counts


def _by_directory(namespace: Namespace) -> list[tuple[str, Count]]:
    """Each top's own row holds itself and the files directly in it."""
    is_one_filesystem = len({top.location.filesystem for top in namespace.tops}) == 1
    rows = [(top, top.own_count) for top in namespace.tops]
    rows += [(child, child.count) for top in namespace.tops for child in top.children.values()]
    return [(each.location.path if is_one_filesystem else str(each.location), count) for each, count in rows]


def _added(rows: list[tuple[str, Count]]) -> dict[str, Count]:
    parts: dict[str, list[Count]] = {}
    for name, count in rows:
        parts.setdefault(name, []).append(count)
    totals = [(name, total_of(counts)) for name, counts in parts.items()]
    return dict(sorted((row for row in totals if row[1].inodes), key=lambda row: (-row[1].inodes, row[0])))
