"""Finds the tables under a path."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from monitor import formats
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.location import Location
from monitor.model.names import is_hidden
from monitor.model.tables import Table
from monitor.storage.interface import Storage
from monitor.writers.names import is_staging_directory
from monitor.writers.scratch import checkpoint_in, holds_no_table

if TYPE_CHECKING:
    from monitor.storage.workers.pool import Pool

MAX_DEPTH = 8


def find_roots(
    top: Location, pool: "Pool", known: Mapping[Location, float]
) -> tuple[dict[Location, float], dict[Location, str]]:
    """The table roots under `top` with their directories' times, and the directories that could not be read.

    A root in `known` is still a table while its time is the same, and is not listed just to learn that again.
    """
    roots: dict[Location, float] = {}
    unreadable = {}
    # A time of zero is unknown: the top has no parent's listing to give one, and an object store keeps none.
    level = {top: 0.0}
    for _ in range(MAX_DEPTH + 1):
        roots |= {location: time for location, time in level.items() if time and known.get(location) == time}
        unsure = [location for location in level if location not in roots]
        below: dict[Location, float] = {}
        for location, found in zip(unsure, pool.map(survey, [(each, None) for each in unsure], None), strict=True):
            if isinstance(found, ReadError):
                if location == top or not isinstance(found, NotFoundError):
                    unreadable[location] = str(found)
            elif found is None or (not found and location.path.rpartition("/")[0].endswith(".db")):
                roots[location] = level[location]
            else:
                below |= {location.child(name): time for name, time in sorted(found)}
        level = {location: time for location, time in below.items() if not holds_no_table(location.path, top.path)}
    unreadable |= dict.fromkeys(level, f"no table within the limit of {MAX_DEPTH} levels below {top}")
    return roots, unreadable


def trace_lost(
    known: Iterable[Location], roots: Collection[Location], unreadable: Mapping[Location, str], pool: "Pool"
) -> tuple[list[Location], list[Location]]:
    """Of the known roots that were not found again, those that may still be tables, and those that have vanished."""
    blind = {place for place, cause in unreadable.items() if cause != "does not exist"}
    standing, vanished, unsure = [], [], []
    for root in known:
        if any(place in roots for place in lineage(root)):
            continue
        if blind.isdisjoint(lineage(root)):
            unsure.append(root)
        else:
            standing.append(root)
    for root, found in zip(unsure, pool.map(survey, [(each, None) for each in unsure], None), strict=True):
        if isinstance(found, NotFoundError) or found == []:
            vanished.append(root)
        elif found is None or isinstance(found, ReadError):
            standing.append(root)
    return standing, vanished


def lineage(location: Location) -> list[Location]:
    """The location, and each directory above it."""
    segments = location.path.split("/")
    paths = {"/".join(segments[:length]) or "/" for length in range(1, len(segments) + 1)}
    return [Location(location.scheme, location.authority, path) for path in paths]


def survey(storage: Storage, path: str, _argument: None, _shared: None) -> list[tuple[str, float]] | None:
    """Runs in a worker. None if the directory is a table, else the subdirectories that might hold some."""
    listing = storage.list(path)
    if listing.names == [path.rpartition("/")[2]] and not listing.directories:
        raise ReadError("is a file; give a table's directory, or one above it")
    if formats.on_disk(listing, lambda name: storage.list(f"{path}/{name}")):
        return None
    if checkpoint_in(path.rpartition("/")[2], dict(listing.directories)):
        return []
    if not path.endswith(".db") and any(reader.resembles(listing) for reader in formats.readers()):
        return None
    return [
        (name, time) for name, time in listing.directories if not is_hidden(name) and not is_staging_directory(name)
    ]


def name_tables(roots: Collection[Location]) -> list[Table]:
    """Name each after its parent, less `.db`, and itself. Two that clash take their whole parent path."""

    def table(root: Location, whole_path: bool) -> Table:
        parent = root.path.rpartition("/")[0]
        database = f"{root.authority}{parent}".strip("/") if whole_path else parent.rpartition("/")[2]
        return Table(database.removesuffix(".db") or root.authority or "default", root.name or "root", root)

    uses = Counter(table(root, whole_path=False).full_name for root in roots)
    return [table(root, whole_path=uses[table(root, whole_path=False).full_name] > 1) for root in roots]
