"""Builds the namespace by listing every directory, through the workers and under their limits."""

from collections.abc import Collection, Iterable, Sequence

from monitor.model.errors import NotFoundError, ReadError
from monitor.model.location import Location
from monitor.storage.accounts import Summary
from monitor.storage.workers.pool import Pool
from monitor.usage import tasks
from monitor.usage.namespace import Count, Directory, Namespace, Quota, total_of

# A home directory, /user/NAME, is this far below the root.
QUOTA_DEPTH = 2


class Walk:
    def __init__(self, pool: Pool, summarised: Collection[Location] = (), limit: int | None = None) -> None:
        """A directory in `summarised` costs one content summary, and is not entered. `limit` counts directories."""
        self._pool, self._summarised, self._limit = pool, summarised, limit
        self._namespace = Namespace([])

    def read(self, paths: Sequence[Location], must_exist: bool = True) -> Namespace:
        namespace = self._namespace
        for path, entry in zip(paths, self._pool.map(tasks.read_top, _items(paths), None), strict=True):
            if not isinstance(entry, ReadError):
                namespace.tops.append(Directory(path, entry.owner, entry.modified))
            elif must_exist or not isinstance(entry, NotFoundError):
                namespace.errors.append(f"{path}: {entry}")
        return self._descend()

    def read_below(self, tops: Sequence[Directory]) -> None:
        """Fill in directories that their parents' listings have shown."""
        self._namespace.tops += tops
        self._descend()

    def _descend(self) -> Namespace:
        namespace = self._namespace
        level: list[tuple[Directory | None, Directory]] = [(None, top) for top in namespace.tops]
        visited = 0
        while level:
            visited += len(level)
            if self._limit and visited > self._limit:
                namespace.errors.append(f"the walk stopped at usage.max_directories, which is {self._limit:,}")
                for _, directory in level:
                    directory.partial = True
                break
            level = [(parent, child) for parent in self._read(level) for child in parent.children.values()]
        namespace.add_up()
        return namespace

    def _read(self, level: list[tuple[Directory | None, Directory]]) -> list[Directory]:
        """Gives those that still exist."""
        whole = [pair for pair in level if pair[1].location.canonical in self._summarised]
        entered = [pair for pair in level if pair[1].location.canonical not in self._summarised]
        results = [
            *self._pool.map(tasks.read_summary, _items(each.location for _, each in whole), None),
            *self._pool.map(tasks.read_census, _items(each.location for _, each in entered), None),
        ]
        present = []
        for (parent, directory), result in zip(whole + entered, results, strict=True):
            if isinstance(result, NotFoundError) and parent:  # It was deleted during the walk.
                del parent.children[directory.location.name]
                continue
            present.append(directory)
            self._count(directory.owner, Count(directories=1))
            if isinstance(result, tasks.Census):
                self._fill(directory, result)
            elif isinstance(result, Summary):
                directory.count = Count(result.files, result.directories, 0, result.size)
                self._namespace.quotas += _quotas(directory.location, result)
            else:
                directory.partial = True
                self._namespace.errors.append(f"{directory.location}: {result or 'it has no content summary'}")
        return present

    def _fill(self, directory: Directory, census: tasks.Census) -> None:
        counts = {owner: Count(files=files, size=size) for owner, (files, size) in census.files.items()}
        for owner, count in counts.items():
            self._count(owner, count)
        directory.count = total_of([directory.count, *counts.values()])
        note_files(directory, census)
        for entry in census.directories:
            directory.children[entry.name] = Directory(
                directory.location.child(entry.name), entry.owner, entry.modified
            )

    def _count(self, owner: str | None, count: Count) -> None:
        self._namespace.owners[owner] = total_of([self._namespace.owners.get(owner, Count()), count])


def note_files(directory: Directory, census: tasks.Census) -> None:
    directory.last_write, directory.last_read = census.last_write, census.last_read
    directory.touched = max(directory.touched, census.last_write)
    directory.has_open_file = census.has_open_file
    directory.replicated, directory.unreplicated = census.replicated, census.unreplicated


def shallow_directories(namespace: Namespace, roots: Collection[Location]) -> list[Location]:
    """Those near the top, where quotas are usually set. The `roots` of tables are not entered."""
    found, level = [], namespace.tops
    for _ in range(QUOTA_DEPTH + 1):
        found += [directory.location for directory in level]
        level = [child for each in level if each.location.canonical not in roots for child in each.children.values()]
    # To summarise the root, a NameNode would walk all that it holds in one call.
    return [location for location in found if location.path != "/"]


def read_quotas(pool: Pool, locations: Sequence[Location]) -> tuple[list[Quota], dict[Location, ReadError]]:
    """The quotas of those that have one, and what could not be read. A listing does not show quotas."""
    quotas, errors = [], {}
    for location, summary in zip(locations, pool.map(tasks.read_summary, _items(locations), None), strict=True):
        if isinstance(summary, Summary):
            quotas += _quotas(location, summary)
        elif summary and not isinstance(summary, NotFoundError):
            errors[location] = summary
    return [quota for quota in quotas if not _is_borrowed(quota, quotas)], errors


def _is_borrowed(quota: Quota, quotas: Sequence[Quota]) -> bool:
    """A router adds up the mounts below a path, and gives the last one's quota with the sum."""
    limits = quota.inode_quota, quota.space_quota
    return quota.fullness > 1 and any(
        other.location.relative_to(quota.location) and (other.inode_quota, other.space_quota) == limits
        for other in quotas
    )


def _quotas(location: Location, summary: Summary) -> list[Quota]:
    if summary.inode_quota is None and summary.space_quota is None:
        return []
    return [
        Quota(location, summary.inode_quota, summary.files + summary.directories, summary.space_quota, summary.space)
    ]


def _items(locations: Iterable[Location]) -> list[tuple[Location, None]]:
    return [(location, None) for location in locations]
