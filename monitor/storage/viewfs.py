"""viewfs://, read through the driver of whichever filesystem each path is mounted on."""

from collections.abc import Callable

from monitor.model.errors import NotFoundError, ReadError
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.storage.interface import Storage
from monitor.storage.mounts import MountTable


class ViewStorage:
    def __init__(self, table: MountTable, driver: Callable[[Location], Storage]) -> None:
        self._table, self._driver = table, driver

    def list(self, path: str) -> Listing:
        mounted = self._table.mounted_below(path)
        try:
            listing = self._list_target(path) if self._table.target(path) or not mounted else Listing([], [], [], [])
        except NotFoundError:
            if not mounted:
                raise
            listing = Listing([], [], [], [])
        # A mount point hides a directory of its name, and has no time of its own.
        visible = [(name, time) for name, time in listing.directories if name not in mounted]
        access = {name: each for name, each in listing.directory_access.items() if name not in mounted}
        directories = visible + [(name, 0.0) for name in sorted(mounted)]
        return listing._replace(directories=directories, directory_access=access)

    def read(self, path: str, limit: int) -> bytes:
        storage, target = self._follow(path)
        return storage.read(target, limit)

    def _list_target(self, path: str) -> Listing:
        storage, target = self._follow(path)
        return storage.list(target)

    def _follow(self, path: str) -> tuple[Storage, str]:
        if target := self._table.target(path):
            return self._driver(target.filesystem), target.path
        if self._table.needs_hadoop(path):
            return self._driver(Location("viewfs", self._table.name, "/")), path
        # Not "does not exist": this host's mount table may lack what the writers' one has.
        raise ReadError(f"no link of the mount table {self._table.name} covers it")
