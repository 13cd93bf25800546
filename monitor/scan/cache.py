"""Keeps the facts of directories that cannot have changed, so that a repeat scan costs what changed."""

import zlib
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple, TypeVar

from monitor import formats
from monitor.formats.folders import Folder, Role, Rules
from monitor.model.facts import Contents
from monitor.model.location import Location

# An object store has no directories, and so no directory times to trust.
SCHEMES_WITH_DIRECTORY_TIMES = ("hdfs", "viewfs", "file")

# A directory's path in its table, or its location if only the Metastore led to it.
Key = str | Location
# Its time, its contents, its role, what its format knew of it, and the rest of its Folder. A million of these are held,
# so it is a plain tuple, and the last three are one object that most directories share.
Entry = tuple[float, Contents, tuple[Role, Hashable, tuple[Any, ...]]]
Value = TypeVar("Value", bound=Hashable)


def next_refresh(key: str, now: float, period: float) -> float:
    """A time within one period. Each key has its own phase, so that refreshes roll and never come all at once."""
    if not period:
        return now
    phase = zlib.crc32(key.encode(errors="surrogateescape")) / 2**32 * period
    return now + period - (now - phase) % period


def _due_among(keys: Iterable[Key], root: Location, since: float, now: float, period: float) -> set[Key]:
    """The keys whose phase has come round. This is `next_refresh` for a million of them at a time."""
    seed, scale = zlib.crc32(f"{root.path}/".encode(errors="surrogateescape")), period / 2**32
    threshold = period - (now - since)
    return {
        key
        for key in keys
        if (since - zlib.crc32(str(key).encode("utf-8", "surrogateescape"), seed) * scale) % period >= threshold
    }


class Settled(NamedTuple):
    """What one walk leaves for the next. It is never changed afterwards."""

    # The settings that the directories were folded and found quiet under.
    basis: object
    entries: Mapping[Key, Entry]
    # When all the entries were last known to hold.
    checked: float


class FolderCache:
    """For one walk of one table. Entries that it does not ask for or keep are not passed on."""

    def __init__(
        self,
        earlier: Settled | None,
        root: Location,
        rules: Rules,
        now: float,
        relist_after: float,
        quiet_period: float,
    ) -> None:
        self._rules, self._now, self._relist_after, self._quiet_period = rules, now, relist_after, quiet_period
        self._reader = formats.reader(rules.format)
        self._basis = rules._replace(state=None), rules.state is None, quiet_period
        is_usable = earlier and earlier.basis == self._basis and relist_after
        self._previous, checked = (earlier.entries, earlier.checked) if earlier and is_usable else ({}, now)
        # Those whose turn it is to be listed again, whatever their time says.
        self._due = _due_among(self._previous, root, checked, now, relist_after)
        self._current: dict[Key, Entry] = {}

    @property
    def is_cold(self) -> bool:
        return not self._previous

    def settled(self) -> Settled:
        return Settled(self._basis, self._current, self._now)

    def get(self, key: Key, path: str, role: Role, modified: float) -> Folder | None:
        """A directory that is asked for again in one walk is in doubt, and so is not served."""
        entry = self._previous.get(key)
        if self._current.pop(key, None) or entry is None or key in self._due:
            return None
        was_modified, contents, (was_role, known, rest) = entry
        if modified != was_modified or role is not was_role or known != self._known(path):
            return None
        self._current[key] = entry
        return Folder(contents, *rest)

    def due(self) -> dict[str, tuple[Role, float, Folder]]:
        """The directories inside the table that will not be served, as they were last seen."""
        entries = [(key, self._previous[key]) for key in self._due if isinstance(key, str)]
        return {key: (role, time, Folder(contents, *rest)) for key, (time, contents, (role, _, rest)) in entries}

    def keep_inside(self) -> int:
        """Pass on the entries inside the table, which are known to be unchanged. Returns how many were not due."""
        self._current = {key: entry for key, entry in self._previous.items() if isinstance(key, str)}
        return len(self._current) - len(self._current.keys() & self._due)

    def put(self, key: Key, scheme: str, path: str, role: Role, modified: float, folder: Folder) -> Folder:
        """Returns an equal folder, which shares what it can with others."""
        if not (self._relist_after and modified and self._is_settled(scheme, modified, folder)):
            return folder
        earlier, rest = self._previous.get(key), folder[1:]
        contents = earlier[1] if earlier and earlier[1] == folder.contents else _lean(folder.contents)
        modified = contents.last_write if modified == contents.last_write else modified
        self._current[key] = modified, contents, _shared((role, self._known(path), rest))
        return Folder(contents, *rest)

    def _known(self, path: str) -> Hashable:
        state = self._rules.state
        return None if state is None else self._reader.version_of(path, state)

    def _is_settled(self, scheme: str, modified: float, folder: Folder) -> bool:
        """A directory's time moves when a child comes or goes, but not when one is written, closed or nested."""
        contents = folder.contents
        may_be_open = contents.unfinished or contents.unmerged or contents.truncated
        last_change = max(modified, contents.last_write, folder.staged.newest if folder.staged else 0)
        return (
            scheme in SCHEMES_WITH_DIRECTORY_TIMES
            and not (folder.children or may_be_open or folder.may_change)
            and self._now - last_change > self._quiet_period
        )


@lru_cache(maxsize=1 << 14)
def _shared(value: Value) -> Value:
    """The first equal value that was seen."""
    return value


def _lean(contents: Contents) -> Contents:
    """A record comes from a worker with a copy of its own of each number, and the same few times are most of them."""
    times = {contents.first_write: contents.first_write, contents.last_write: contents.last_write}
    trace = contents.trace
    return contents._replace(
        size_counts=_shared(contents.size_counts),
        access=_shared(contents.access),
        first_write=times[contents.first_write],
        marker=contents.marker and times.get(contents.marker, contents.marker),
        trace=trace
        and trace._replace(
            kind=intern(trace.kind), last_write=times.get(trace.last_write, trace.last_write), runs=_shared(trace.runs)
        ),
    )
