"""Looks for lost data in the trash and in snapshots, and writes the commands that restore it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import NamedTuple

from monitor import formats
from monitor.history.holdings import Held
from monitor.history.listings import Listings, is_hidden
from monitor.history.record import Loss
from monitor.judge.fixes.quoting import UnspellableError, glob, shell_word
from monitor.judge.view.format import Scope
from monitor.model import text
from monitor.model.batches import batches
from monitor.model.location import Location
from monitor.model.tables import Table

MAX_HOMES, MAX_SNAPSHOTS, MAX_PARTITIONS = 1000, 10, 500
PATHS_PER_COMMAND = 50
# The trash adds the time in milliseconds to a name that it already has.
_REPEATED = re.compile(r"(\d{13})?")


class WayBack(NamedTuple):
    summary: str
    commands: Sequence[str] = ()
    # The trash keeps it at least this long, if that is known.
    trash_until: float | None = None
    # One of the copies. The commands are out of date once it has moved.
    copy: Location | None = None


class Source(NamedTuple):
    """`copy` may hold what was below `original`."""

    copy: Location
    original: Location
    is_trash: bool


class Search:
    """For one loss. None of its commands replaces a file: `-mv` and `-cp` refuse a name that exists."""

    def __init__(self, listings: Listings, present: Listings, table: Table, root: Location, loss: Loss) -> None:
        """`listings` are for the copies, and `present` for the places to restore into."""
        self._listings, self._present, self._table, self._root, self._loss = listings, present, table, root, loss
        # By the command, and the directory to restore into.
        self._moves: dict[tuple[str, Location], list[Location]] = defaultdict(list)
        self._renames: list[tuple[str, Location, Location]] = []
        self._used: dict[Source, Location] = {}
        self._closed_trashes = 0
        self._aside: Location | None = None

    def run(self, trash_interval: float | None, zone: tzinfo) -> WayBack:
        sources, lost = [*self._trashes(), *self._snapshots()], self._loss.partitions
        largest = max(lost, key=lambda path: lost[path].size)
        # A table that is more than its partitions needs its metadata back too.
        is_whole = self._present.is_missing(self._root) or (self._loss.reason == "emptied" and self._has_metadata)
        if is_whole and self._restore_table(largest, sources):
            found = len(lost)
        else:
            found = sum(self._restore_partition(path, sources) for path in sorted(lost, reverse=True)[:MAX_PARTITIONS])
        if not found:
            closed = f" {text.count(self._closed_trashes, 'trash folder')} could not be read, so look as a superuser."
            return WayBack(
                "No copy was found in the trash or in a snapshot." + (closed if self._closed_trashes else "")
            )
        return self._described(found, trash_interval, zone)

    @property
    def _has_metadata(self) -> bool:
        return Scope.DIRECTORIES not in formats.judge(self._table.format).scopes

    def _described(self, found: int, trash_interval: float | None, zone: tzinfo) -> WayBack:
        share = (
            "It is" if found == len(self._loss.partitions) else f"{text.count(found, 'partition')} of it can be found"
        )
        sentences = [f"{share} in {' and '.join(source.copy.path for source in list(self._used)[:3])}."]
        if self._aside:
            sentences.append(
                f"Its directory has metadata of its own now, so the command puts the copy at {self._aside.path}. "
                "Stop the writer and swap the two directories, or copy the rows."
            )
        until = None
        if not all(source.is_trash for source in self._used):
            sentences.append("A snapshot lacks what was written after it was taken.")
        if any(source.is_trash for source in self._used):
            until = self._loss.seen_at + trash_interval if trash_interval else None
            sentences.append(
                f"The trash keeps it until at least {text.moment(until, zone)} {zone}."
                if until
                else "The trash keeps it for the NameNode's fs.trash.interval, which the site files do not give."
            )
        try:
            return WayBack(" ".join(sentences), list(self._commands()), until, next(iter(self._used.values())))
        except UnspellableError as error:
            return WayBack(" ".join([*sentences, f"No command can restore it, because {error}."]), (), until)

    def _place(self, path: str) -> Location:
        elsewhere = self._loss.partitions[path].location
        return Location.parse(elsewhere) if elsewhere else self._root.child(path)

    def _trashes(self) -> Iterator[Source]:
        """Each user's, in their home or at the root of an encryption zone."""
        listings, top = self._listings, self._root._replace(path="/")
        users = sorted(listings.directories(top.child("user")), key=lambda user: user != self._table.owner)
        trashes = [top.child(f"user/{user}/.Trash") for user in users[:MAX_HOMES]]
        for above in self._root.ancestors:
            trashes += [above.child(f".Trash/{user}") for user in listings.directories(above.child(".Trash"))]
        listings.fetch(trashes)
        self._closed_trashes = sum(map(listings.is_unread, trashes))
        # "Current" sorts after the checkpoints, whose names are times.
        folders = [trash.child(name) for trash in trashes for name in listings.directories(trash)]
        yield from (Source(each, top, True) for each in sorted(folders, key=lambda each: each.name, reverse=True))

    def _snapshots(self) -> Iterator[Source]:
        for above in (self._root, *self._root.ancestors):
            taken = self._listings.of(above.child(".snapshot")).directories
            for name, _ in sorted(taken, key=lambda each: (each[1], each[0]), reverse=True)[:MAX_SNAPSHOTS]:
                yield Source(above.child(f".snapshot/{name}"), above, False)

    def _restore_table(self, largest: str, sources: Sequence[Source]) -> bool:
        root, sample = self._root, "" if self._has_metadata else largest
        if not (found := self._find(root, sample, self._loss.partitions[largest], sources)):
            return False
        command, copy = found
        # Two tables' commits must never be mixed in one log.
        if self._has_metadata and set(self._listings.directories(copy)) & set(self._present.directories(root)):
            self._aside = root.parent.child(f"{root.name}-restored")
            self._renames.append((command, copy, self._aside))
        else:
            self._merge(command, copy, root, since=0)
        return True

    def _restore_partition(self, path: str, sources: Sequence[Source]) -> bool:
        place, held = self._place(path), self._loss.partitions[path]
        if found := self._find(place, "", held, sources):
            self._merge(*found, place, since=0 if self._has_metadata else held.first_write)
        return bool(found)

    def _find(self, place: Location, sample: str, held: Held, sources: Sequence[Source]) -> tuple[str, Location] | None:
        """The command and the first copy whose files at `sample` are the lost ones, and not another load's."""
        for source in sources:
            for copy in self._copies(source, place):
                newest = self._listings.newest_data(copy.child(sample))
                if newest is not None and (self._has_metadata or held.first_write <= newest <= self._latest(held)):
                    self._used[source] = copy
                    return "-mv" if source.is_trash else "-cp -ptp", copy
        return None

    def _latest(self, held: Held) -> float:
        """A writer may have added files after the last scan that saw the partition."""
        return max(held.last_write, self._loss.lost_at)

    def _copies(self, source: Source, place: Location) -> list[Location]:
        path = place.relative_to(source.original)
        if path is None:
            return []
        copies = [source.copy]
        for name in filter(None, path.split("/")):
            copies = [
                parent.child(found)
                for parent in copies
                for found in sorted(self._listings.directories(parent), reverse=True)
                if found.startswith(name) and _REPEATED.fullmatch(found, len(name))
            ]
        return copies

    def _merge(self, command: str, copy: Location, place: Location, since: float) -> None:
        """Files older than `since` are of earlier loads, which an overwrite put in the same folder of the trash."""
        listings = self._listings
        saved, present = listings.of(copy), self._present.of(place)
        files = zip(saved.names, saved.sizes, saved.times, strict=True)
        wanted = [(name, size) for name, size, time in files if time >= since or is_hidden(name)]
        if self._present.is_missing(place) and copy.name == place.name and len(wanted) == len(saved.names):
            self._moves[command, place.parent].append(copy)
            return
        sizes, directories = dict(zip(present.names, present.sizes, strict=True)), dict(present.directories)
        for name, size in wanted:
            if name not in sizes:
                self._moves[command, place].append(copy.child(name))
            elif size != sizes[name] and not self._has_metadata and not is_hidden(name):
                self._renames.append((command, copy.child(name), place.child(f"restored-{name}")))
        for name in listings.directories(copy):
            if name in directories:
                self._merge(command, copy.child(name), place.child(name), since)
            else:
                self._moves[command, place].append(copy.child(name))

    def _commands(self) -> Iterator[str]:
        for directory in dict.fromkeys(directory for _, directory in self._moves):
            if self._present.is_missing(directory):
                yield f"hdfs dfs -mkdir -p {shell_word(str(directory))}"
        for (command, directory), copies in self._moves.items():
            for batch in batches(copies, PATHS_PER_COMMAND):
                yield _command(command, *batch, directory)
        yield from (_command(*rename) for rename in self._renames)


def _command(command: str, *locations: Location) -> str:
    return " ".join(["hdfs dfs", command, *(shell_word(glob(each)) for each in locations)])
