"""When the files at a path were last written or read, and whether one is open."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low

from monitor.judge.fixes.targets import Target
from monitor.model import text
from monitor.model.errors import ReadError
from monitor.model.location import Location
from monitor.storage.accounts import Entry
from monitor.storage.workers.pool import Pool
from monitor.usage import tasks
from monitor.usage.in_use.open_files import have_open_files
from monitor.usage.namespace import Count, Directory, Namespace
from monitor.usage.walk import Walk, note_files

OPEN = "a file in it is still open"
LOADS_TO_MISS = 3
RECENT_INTERVALS = 5
# Longer than any schedule. Such a gap lies between two uses of one directory.
LONGEST_INTERVAL = 400 * text.DAY
# Two loads a quarter apart may begin a schedule. Two that lie further apart show none.
LONGEST_SINGLE_INTERVAL = 100 * text.DAY


class Activity:
    def __init__(self, pool: Pool, namespace: Namespace, now: float, opened: Container[Location] = ()) -> None:
        """What `namespace` lacks is listed now. The monitor itself reads the files in the `opened` directories."""
        self._pool, self._namespace, self._now, self._opened = pool, namespace, now, opened

    def signs(self, targets: Sequence[Target]) -> list[str | None]:
        """For each target, a sign of use or why it could not be read."""
        seen = self._look_at([target.location for target in targets])
        signs = [
            self._sign_in(found, target) if isinstance(found, Directory) else f"it could not be read: {found}"
            for target, found in zip(targets, seen, strict=True)
        ]
        quiet = {place: found for place, found in enumerate(seen) if isinstance(found, Directory) and not signs[place]}
        for place, is_open in zip(quiet, have_open_files(self._pool, list(quiet.values())), strict=True):
            if isinstance(is_open, ReadError):
                signs[place] = f"it could not be checked for open files: {is_open}"
            elif is_open:
                signs[place] = OPEN
        return signs

    def last_read(self, directory: Directory) -> float:
        """Of any file below it but the metadata that the monitor opens."""
        return max([each.last_read for each in self._without_metadata(directory)], default=0.0)

    def _sign_in(self, directory: Directory, target: Target) -> str | None:
        if directory.partial:
            return "part of it could not be read"
        if any(each.has_open_file for each in directory.subtree()):
            return OPEN
        idle = max(self._now - directory.touched, 0)
        if idle < target.quiet:
            return f"it was written {text.duration(idle)} ago"
        if target.rule.counts_reads and self._now - (last_read := self.last_read(directory)) < target.quiet:
            return f"it was read {text.duration(max(self._now - last_read, 0))} ago"
        if target.rule.waits_for_next_load:
            return awaited_load((each.last_write for each in directory.subtree() if not each.children), self._now)
        return None

    def _without_metadata(self, directory: Directory) -> Iterator[Directory]:
        waiting = [directory]
        while waiting:
            if (directory := waiting.pop()).location not in self._opened:
                yield directory
                waiting += directory.children.values()

    def _look_at(self, locations: Sequence[Location]) -> list[Directory | ReadError]:
        """A file is given as a directory with itself as its one file."""
        found: dict[Location, Directory | ReadError] = {}
        names_in: dict[Location, set[str]] = {}
        for location in locations:
            if directory := self._namespace.find(location):
                found[location] = directory
            else:
                names_in.setdefault(location.parent, set()).add(location.name)
        unwalked = []
        for parent, entries in zip(
            names_in, self._pool.map(tasks.read_entries, list(names_in.items()), None), strict=True
        ):
            if isinstance(entries, ReadError):
                found |= dict.fromkeys(map(parent.child, names_in[parent]), entries)
                continue
            for entry in entries:
                found[parent.child(entry.name)] = node = node_of(parent, entry)
                unwalked += [node] if entry.is_directory else []
        if unwalked:
            Walk(self._pool).read_below(unwalked)
        return [found.get(location, ReadError("it is no longer there")) for location in locations]


def node_of(parent: Location, entry: Entry) -> Directory:
    node = Directory(parent.child(entry.name), entry.owner, entry.modified)
    if not entry.is_directory:
        node.count = Count(files=1, size=entry.size)
        note_files(node, tasks.census_of([entry]))
    return node


def awaited_load(write_times: Iterable[float], now: float) -> str | None:
    """Says so if it is loaded so seldom that it has not yet missed three loads."""
    times = sorted(filter(None, write_times))
    gaps = [later - earlier for earlier, later in pairwise(times) if text.DAY < later - earlier < LONGEST_INTERVAL]
    if len(gaps) == 1 and gaps[0] > LONGEST_SINGLE_INTERVAL:
        return None
    if not gaps or now - times[-1] >= LOADS_TO_MISS * (interval := median_low(gaps[-RECENT_INTERVALS:])):
        return None
    return f"it is written about every {text.duration(interval)}, most recently {text.duration(now - times[-1])} ago"
