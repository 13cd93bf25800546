"""Walks a table's directories, one level at a time, into a tree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from sys import intern

from monitor.formats.folders import Folder, Role, Rules
from monitor.model.access import Access, descend
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.scan import tasks
from monitor.scan.cache import FolderCache, Key
from monitor.storage.workers.mapper import Mapper

MAX_DEPTH = 32
MOVED = "the table's directory was moved or deleted during the scan"


@dataclass(slots=True)
class Node:
    # Its location or, if it is inside, the table's. Most nodes are never asked for their own, which is dear to build.
    base: Location
    path: str
    role: Role
    # Zero when unknown, since a directory's time comes from its parent's listing.
    modified: float = 0.0
    # Whether the walk reached it from the table's root, so that its path alone tells it from any other.
    is_inside: bool = False
    # Of each directory on the way down from the table's root, its own last, as their parents' listings show them.
    access: tuple[Access, ...] = ()
    # With neither of these, it does not exist.
    folder: Folder | None = None
    error: ReadError | None = None
    children: Sequence["Node"] = ()

    @property
    def location(self) -> Location:
        return self.base.child(self.path) if self.is_inside else self.base

    @property
    def key(self) -> Key:
        return self.path if self.is_inside else self.base

    def subtree(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.subtree()


@dataclass(frozen=True)
class Walker:
    pool: Mapper
    cache: FolderCache
    meter: Meter
    root: Node
    rules: Rules
    now: float
    # What `look_ahead` read, and the walk has yet to use.
    _ahead: dict[Key, tuple[Node, Folder | ReadError]] = field(default_factory=dict, init=False)

    def walk(self, nodes: Sequence[Node]) -> None:
        """Fill in these nodes and everything below them. A node that was read before is read again."""
        for _ in range(MAX_DEPTH):
            if not nodes:
                return
            self._read(nodes)
            nodes = [child for node in nodes if node.folder and node.folder.children for child in self.expand(node)]
        for node in nodes:
            node.error = ReadError(f"deeper than the limit of {MAX_DEPTH} directories")

    def expand(self, node: Node) -> Sequence[Node]:
        prefix = f"{node.path}/" if node.path else ""
        children = node.folder.children if node.folder else ()
        base, is_inside, above = node.base, node.is_inside, node.access
        node.children = [
            Node(
                base if is_inside else base.child(name),
                intern(prefix + name),
                role,
                time,
                is_inside,
                descend(above, access),
            )
            for name, time, role, access in children
        ]
        return node.children

    def look_ahead(self, nodes: Sequence[Node]) -> list[Folder | ReadError]:
        """List these directories now. A walk that then finds them with the same time makes no second call."""
        results = self._ask(nodes)
        self._ahead.update({node.key: (node, result) for node, result in zip(nodes, results, strict=True)})
        return results

    def keep_cache(self) -> None:
        """Leave the cache as a walk would, where `look_ahead` has shown that nothing has changed."""
        self.meter.add("cache", "hit", self.cache.keep_inside())
        self.meter.add("cache", "miss", len(self._ahead))
        self._list([node for node, _ in self._ahead.values()])

    def date(self, nodes: Sequence[Node]) -> None:
        """Learn the times of scattered directories from their parents, where one listing can spare several."""
        parents = [node.location._replace(path=node.location.path.rpartition("/")[0] or "/") for node in nodes]
        shared = [parent for parent, children in Counter(parents).items() if children > 2]
        times = dict(zip(shared, self.pool.map(tasks.read_times, [(each, None) for each in shared], None), strict=True))
        for node, parent in zip(nodes, parents, strict=True):
            if isinstance(siblings := times.get(parent), dict):
                node.modified = siblings.get(node.location.name, 0.0)

    def _read(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            node.folder = self.cache.get(node)
            node.error, node.children = None, ()
        unknown = [node for node in nodes if node.folder is None]
        self.meter.add("cache", "hit", len(nodes) - len(unknown))
        self.meter.add("cache", "miss", len(unknown))
        absent = [node for node in self._list(unknown) if self._moves_with_the_table(node)]
        if absent and self.root.folder:
            self._confirm_absent(absent)

    def _list(self, nodes: Sequence[Node]) -> list[Node]:
        """Returns those that were not found."""
        known = [self._seen_ahead(node) for node in nodes]
        fresh = iter(self._ask([node for node, result in zip(nodes, known, strict=True) if not result]))
        for node, result in zip(nodes, [each or next(fresh) for each in known], strict=True):
            if isinstance(result, Folder):
                node.folder = self.cache.put(node, result)
            elif not isinstance(result, NotFoundError):
                node.error = result
        return [node for node in nodes if not node.folder and not node.error]

    def _seen_ahead(self, node: Node) -> Folder | ReadError | None:
        seen, result = self._ahead.pop(node.key, (node, None))
        return result if (seen.modified, seen.role, seen.access) == (node.modified, node.role, node.access) else None

    def _ask(self, nodes: Sequence[Node]) -> list[Folder | ReadError]:
        return self.pool.map(tasks.read_folder, [(node.location, (node.path, node.role)) for node in nodes], self.rules)

    def _moves_with_the_table(self, node: Node) -> bool:
        """Staging directories are left out, since they come and go all the time."""
        return node.role is not Role.STAGING and node.location.relative_to(self.root.location) is not None

    def _confirm_absent(self, nodes: list[Node]) -> None:
        """While a whole table is renamed away, each of its directories looks deleted. It may be back by now."""
        error = self._root_error()
        if not error and (nodes := self._list(nodes)):
            error = self._root_error()
        for node in nodes:
            node.error = error

    def _root_error(self) -> ReadError | None:
        [times] = self.pool.map(tasks.read_times, [(self.root.location, None)], None)
        if isinstance(times, NotFoundError):
            return ReadError(MOVED)
        return times if isinstance(times, ReadError) else None
