"""Lists single directories for history. Keep the imports light: every worker loads them."""

from collections.abc import Sequence

from monitor.model.errors import NotFoundError, ReadError
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.storage.interface import Storage
from monitor.storage.workers.mapper import Mapper

EMPTY = Listing([], [], [], [])
# A lake table keeps its files up to this far below its root.
MAX_DEPTH, MAX_WIDTH = 8, 8


def list_directory(storage: Storage, location: str, _argument: None, _shared: None) -> Listing:
    return storage.list(location)


class Listings:
    """Lists each directory once."""

    def __init__(self, pool: Mapper) -> None:
        self._pool = pool
        self._seen: dict[Location, Listing | ReadError] = {}

    def fetch(self, locations: Sequence[Location]) -> None:
        new = [each for each in dict.fromkeys(locations) if each not in self._seen]
        self._seen.update(zip(new, self._pool.map(list_directory, [(each, None) for each in new], None), strict=True))

    def of(self, location: Location) -> Listing:
        """Empty if it cannot be read."""
        found = self._answer(location)
        return found if isinstance(found, Listing) else EMPTY

    def directories(self, location: Location) -> list[str]:
        return [name for name, _ in self.of(location).directories]

    def is_missing(self, location: Location) -> bool:
        return isinstance(self._answer(location), NotFoundError)

    def is_unread(self, location: Location) -> bool:
        return isinstance(self._answer(location), ReadError) and not self.is_missing(location)

    def newest_data(self, location: Location, depth: int = MAX_DEPTH) -> float | None:
        """The newest time among the first data files that a search from here meets, or None if it meets none."""
        listing = self.of(location)
        files = zip(listing.names, listing.sizes, listing.times, strict=True)
        if times := [time for name, size, time in files if size and not is_hidden(name)]:
            return max(times)
        below = sorted((name for name in self.directories(location) if not is_hidden(name)), reverse=True)
        found = (self.newest_data(location.child(name), depth - 1) for name in below[:MAX_WIDTH] if depth)
        return next((time for time in found if time is not None), None)

    def _answer(self, location: Location) -> Listing | ReadError:
        if location not in self._seen:
            self.fetch([location])
        return self._seen[location]


def is_hidden(name: str) -> bool:
    return name.startswith(("_", "."))
