"""The tables that only their own metadata makes known, such as those of a filesystem catalog."""

from collections.abc import Collection, Container, Iterable
from functools import cache

from monitor import formats
from monitor.model.errors import ReadError
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.model.names import is_hidden
from monitor.storage.interface import Storage
from monitor.storage.workers.pool import Pool
from monitor.usage import tasks
from monitor.usage.namespace import Namespace


def formats_on_disk(pool: Pool, namespace: Namespace, others: Iterable[Location]) -> dict[Location, str]:
    """The format of each table in the namespace, or at one of the `others`."""
    inside = [
        directory.location
        for directory in namespace.directories()
        if not _metadata_names().isdisjoint(directory.children) and "/.Trash/" not in f"{directory.location.path}/"
    ]
    places = sorted({*others, *inside})
    found = pool.map(_format_at, [(place, None) for place in places], None)
    return {place: name for place, name in zip(places, found, strict=True) if name and not isinstance(name, ReadError)}


def strangers_in(pool: Pool, parents: Collection[Location], roots: Container[Location]) -> list[Location]:
    """The directories in these that are no known table's root. `roots` are canonical."""
    listings = pool.map(tasks.read_entries, [(parent, None) for parent in parents], None)
    children = (
        parent.child(entry.name)
        for parent, entries in zip(parents, listings, strict=True)
        if not isinstance(entries, ReadError)
        for entry in entries
        if entry.is_directory and not is_hidden(entry.name)
    )
    return [child for child in children if child.canonical not in roots]


@cache
def _metadata_names() -> frozenset[str]:
    return frozenset(name for reader in formats.readers() for name in reader.opened_directories)


def _format_at(storage: Storage, path: str, _argument: None, _shared: None) -> str | None:
    def list_child(name: str) -> Listing:
        return storage.list(f"{path.rstrip('/')}/{name}")

    return formats.on_disk(storage.list(path), list_child)
