"""Keeps the facts of directories that cannot have changed, so that a repeat scan costs what changed."""

import zlib
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import lru_cache
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from monitor import formats
from monitor.formats.folders import Folder, Role, Rules
from monitor.model.access import Access
from monitor.model.facts import Contents
from monitor.model.location import Location
from monitor.scan.resting import REST_FOR, old_among

if TYPE_CHECKING:
    from monitor.scan.walk import Node

# An object store has no directories, and so no directory times to trust.
SCHEMES_WITH_DIRECTORY_TIMES = ("hdfs", "viewfs", "file")

# A directory's path in its table, or its location if only the Metastore led to it.
Key = str | Location
# Its time and its contents; then its role, its access, what its format knew of it, and the rest of its Folder.
# A million of these are held, so it is a plain tuple, and the last four are one object that most directories share.
# For that reason the subdirectories in the Folder lack their times, which are in their own entries.
Entry = tuple[float, Contents, tuple[Role, tuple[Access, ...], Hashable, tuple[Any, ...]]]
_NO_FILES = Contents()
Value = TypeVar("Value", bound=Hashable)


def next_refresh(key: str, now: float, period: float) -> float:
    """A time within one period. Each key has its own phase, so that refreshes roll and never come all at once."""
    if not period:
        return now
    phase = zlib.crc32(key.encode(errors="surrogateescape")) / 2**32 * period
    return now + period - (now - phase) % period


def _due_among(keys: Iterable[Key], root: Location, since: float, now: float, period: float) -> set[Key]:
    """The keys whose phase has come round. This is `next_refresh` for a million of them at a time."""
    if not period or now == since:
        return set()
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
    # Directories with no subdirectories. Their own time shows all but an append.
    leaves: Mapping[Key, Entry]
    # Directories of old periods in which all is settled. Their time does not show a change further down.
    branches: Mapping[Key, Entry]
    # What the table's format had read before the walk.
    state: object
    # When all the entries were last known to hold.
    checked: float
    # Those that the next walk must list, whatever their time says.
    doubted: Collection[Key] = ()

    def keys(self) -> set[Key]:
        return {*self.leaves, *self.branches}

    def holds(self, key: Key) -> bool:
        return key in self.leaves or key in self.branches

    def doubting(self, keys: Iterable[Key]) -> "Settled":
        return self._replace(doubted={*self.doubted, *keys})


class Due(NamedTuple):
    """A directory that will not be served, as it was last seen."""

    role: Role
    modified: float
    access: tuple[Access, ...]
    folder: Folder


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
        if not (earlier and earlier.basis == self._basis and relist_after):
            earlier = Settled(self._basis, {}, {}, rules.state, now)
        if earlier.state != rules.state:  # A commit may have written into any period.
            earlier = earlier._replace(branches={})
        self._earlier = earlier
        # Those that are listed again, whatever their time says.
        self._due = _due_among(earlier.leaves, root, earlier.checked, now, relist_after)
        self._due |= _due_among(earlier.branches, root, earlier.checked, now, min(relist_after, REST_FOR))
        self._due.update(filter(earlier.holds, earlier.doubted))
        self._leaves: dict[Key, Entry] = {}
        self._branches: dict[Key, Entry] = {}
        # Branches that will rest if all below them turns out to be settled, and if they were listed, to be old.
        self._candidates: dict[str, Entry] = {}
        self._listed_branches: set[str] = set()
        self.listed: set[Key] = set()

    @property
    def is_cold(self) -> bool:
        return not self._earlier.leaves

    def settled(self) -> Settled:
        """Call it when the walk is over."""
        recent = self._listed_branches - old_among(self._listed_branches, self._now)
        for path in sorted(self._candidates, key=len, reverse=True):  # Each comes after all that lie below it.
            entry = self._candidates.pop(path)
            _, _, (_, _, _, (children, *_)) = entry
            below = (f"{path}/{name}" for name, _, _ in children)
            if path not in recent and all(child in self._leaves or child in self._branches for child in below):
                self._branches[path] = entry
        return Settled(self._basis, self._leaves, self._branches, self._rules.state, self._now)

    def get(self, node: "Node") -> Folder | None:
        """A directory that is asked for again in one walk is in doubt, and so is not served."""
        key = node.key
        entry = self._earlier.leaves.get(key) or self._earlier.branches.get(key)
        is_asked_again = self._leaves.pop(key, None) or (node.is_inside and self._candidates.pop(node.path, None))
        if is_asked_again or entry is None or key in self._due:
            return None
        modified, _, (role, access, known, _) = entry
        if (modified, role, access, known) != (node.modified, node.role, node.access, self._known(node.path)):
            return None
        folder = self._folder_of(node.path, entry)
        if folder.children:
            self._candidates[node.path] = entry
        else:
            self._leaves[key] = entry
        return folder

    def due(self) -> dict[str, Due]:
        """Those inside the table, by their paths."""
        due = {}
        for path in self._due:
            if isinstance(path, str):
                modified, _, (role, access, _, _) = entry = self._entry_at(path)
                due[path] = Due(role, modified, access, self._folder_of(path, entry))
        return due

    def keep_inside(self) -> int:
        """Pass on the entries inside the table, which are known to be unchanged. Returns how many were not due."""
        self._leaves = {key: entry for key, entry in self._earlier.leaves.items() if isinstance(key, str)}
        self._branches = dict(self._earlier.branches)
        return len(self._leaves) + len(self._branches) - sum(isinstance(key, str) for key in self._due)

    def put(self, node: "Node", folder: Folder) -> Folder:
        """Returns an equal folder, which shares what it can with others."""
        key, may_rest = node.key, node.is_inside and node.role is not Role.STAGING
        self.listed.add(key)
        if folder.children and may_rest and self._relist_after:
            self._listed_branches.add(node.path)
        if not self._is_settled(node, folder) or (folder.children and not may_rest):
            return folder
        earlier = self._earlier.leaves.get(key) or self._earlier.branches.get(key)
        contents = earlier[1] if earlier and earlier[1] == folder.contents else _lean(folder.contents)
        modified = contents.last_write if node.modified == contents.last_write else node.modified
        children = tuple([(name, role, access) for name, _, role, access in folder.children])
        entry = modified, contents, _shared((node.role, node.access, self._known(node.path), (children, *folder[2:])))
        if children:
            self._candidates[node.path] = entry
        else:
            self._leaves[key] = entry
        return Folder(contents, *folder[1:])

    def _entry_at(self, path: str) -> Entry:
        return self._earlier.leaves.get(path) or self._earlier.branches[path]

    def _folder_of(self, path: str, entry: Entry) -> Folder:
        _, contents, (_, _, _, rest) = entry
        if not rest[0]:
            return Folder(contents, *rest)
        children = [(name, self._entry_at(f"{path}/{name}")[0], role, access) for name, role, access in rest[0]]
        return Folder(contents, tuple(children), *rest[1:])

    def _known(self, path: str) -> Hashable:
        state = self._rules.state
        return None if state is None else self._reader.version_of(path, state)

    def _is_settled(self, node: "Node", folder: Folder) -> bool:
        """A directory's time moves when a child comes or goes, but not when one is written, closed or nested."""
        contents = folder.contents
        has_time = node.modified and node.base.scheme in SCHEMES_WITH_DIRECTORY_TIMES
        may_be_open = contents.unfinished or contents.unmerged or contents.truncated
        if not self._relist_after or not has_time or may_be_open or folder.may_change:
            return False
        last_change = max(node.modified, contents.last_write, folder.staged.newest if folder.staged else 0)
        return self._now - last_change > self._quiet_period


@lru_cache(maxsize=1 << 14)
def _shared(value: Value) -> Value:
    """The first equal value that was seen."""
    return value


def _lean(contents: Contents) -> Contents:
    """A record comes from a worker with a copy of its own of each number, and the same few times are most of them."""
    if contents == _NO_FILES:
        return _NO_FILES
    times = {contents.first_write: contents.first_write, contents.last_write: contents.last_write}
    trace = contents.trace
    return contents._replace(
        size_counts=_shared(contents.size_counts),
        codec=contents.codec and intern(contents.codec),
        endings=_shared(contents.endings),
        access=_shared(contents.access),
        first_write=times[contents.first_write],
        marker=contents.marker and times.get(contents.marker, contents.marker),
        trace=trace
        and trace._replace(
            kind=intern(trace.kind), last_write=times.get(trace.last_write, trace.last_write), runs=_shared(trace.runs)
        ),
    )
