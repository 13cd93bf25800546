"""The tables that only their own metadata makes known, such as those of a filesystem catalog."""

from collections.abc import Iterable
from functools import cache

from monitor import formats
from monitor.model.errors import ReadError
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.storage.interface import Storage
from monitor.storage.workers.pool import Pool
from monitor.usage.namespace import Namespace


def formats_on_disk(pool: Pool, namespace: Namespace, starts: Iterable[Location]) -> dict[Location, str]:
    """The format of each table in the namespace or above one of the `starts`, which may be a part of that table."""
    above = {place for start in starts for place in start.ancestors}
    inside = [
        directory.location
        for directory in namespace.directories()
        if not _metadata_names().isdisjoint(directory.children) and "/.Trash/" not in f"{directory.location.path}/"
    ]
    places = sorted({*above, *inside})
    found = pool.map(_format_at, [(place, None) for place in places], None)
    return {place: name for place, name in zip(places, found, strict=True) if name and not isinstance(name, ReadError)}


@cache
def _metadata_names() -> frozenset[str]:
    return frozenset(name for reader in formats.readers() for name in reader.opened_directories)


def _format_at(storage: Storage, path: str, _argument: None, _shared: None) -> str | None:
    def list_child(name: str) -> Listing:
        return storage.list(f"{path.rstrip('/')}/{name}")

    return formats.on_disk(storage.list(path), list_child)
