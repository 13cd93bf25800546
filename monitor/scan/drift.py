"""Matches directories to registered partitions by location, never by name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from monitor.formats.folders import Role
from monitor.model.blind_spots import BlindSpots
from monitor.model.facts import Declared, Missing, Partition
from monitor.model.file_endings import declared_format
from monitor.model.location import Location
from monitor.model.partition_time import period_of
from monitor.model.partitions import values_of
from monitor.scan import assemble
from monitor.scan.registry import Entry
from monitor.scan.walk import Node, Walker


@dataclass
class Match:
    partitions: list[Partition] = field(default_factory=list)
    unregistered: list[Node] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    # The directories that only the Metastore led to.
    elsewhere: list[Node] = field(default_factory=list)


def match(root: Node, entries: Mapping[str, Entry], walker: Walker, known_missing: set[Missing]) -> Match:
    """Pair up the walked tree and the entries, listing any registered location that the walk did not reach."""
    matcher = _Matcher(root, entries)
    unreached = matcher.pair_with_walked(known_missing)
    matcher.visit_unreached(unreached, walker)
    matcher.collect_walked()
    return matcher.result


class _Matcher:
    def __init__(self, root: Node, entries: Mapping[str, Entry]) -> None:
        self._root, self._entries = root, entries
        self._walked = {node.path: node for node in assemble.partition_nodes([root])}
        # A walked path -> the name that the Metastore has for it.
        self._names: dict[str, str] = {}
        # Each of several names for one directory -> all of them.
        self._aliased: dict[str, set[str]] = {}
        self.result = Match()

    def pair_with_walked(self, known_missing: set[Missing]) -> dict[str, Node]:
        """Returns the registered directories that the walk did not reach, by their names."""
        blind = BlindSpots(assemble.unread([self._root]))
        unreached: dict[Location, tuple[str, Node]] = {}
        for name, entry in self._entries.items():
            if entry.is_in_place and name in self._walked:
                if name in self._names:
                    self._join(name, self._names[name])
                self._names[name] = name
                continue
            location = self._root.location.child(name) if entry.is_in_place else entry.location
            path = location.relative_to(self._root.location) if location else name
            if path is not None and path in self._walked:
                self._names[path] = self._plainer(name, self._names.get(path), path)
            elif not location or (path is not None and blind.cover(path)):
                continue
            elif path == name and Missing(name, location) in known_missing:  # The walk would have met it.
                self.result.missing.append(Missing(name, location))
            else:
                if location.canonical in unreached:
                    other_name, _ = unreached[location.canonical]
                    name = self._plainer(name, other_name, location.name)
                unreached[location.canonical] = name, Node(location, path or name, Role.PARTITION)
        return dict(unreached.values())

    def visit_unreached(self, nodes: Mapping[str, Node], walker: Walker) -> None:
        self.result.elsewhere = list(nodes.values())
        walker.date(self.result.elsewhere)
        walker.walk(self.result.elsewhere)
        for name, node in nodes.items():
            if not node.folder and not node.error:
                self.result.missing.append(Missing(name, node.location))
            elif (twin := self._twin(node)) is not None:
                self._names[twin] = name
                node.folder, node.children = None, ()
            elif partition := assemble.partition_of(node):
                is_in_place = node.location == self._root.location.child(node.path)
                self.result.partitions.append(self._registered(partition, name, None if is_in_place else node.location))

    def collect_walked(self) -> None:
        # A partition that is registered below its usual directory, as in dt=1/v2, stands for that directory.
        replaced = {parent for node in self.result.elsewhere if node.folder for parent in self._ancestors(node)}
        # One that is registered on a filesystem that cannot be read may be its usual directory by another name.
        filesystem = self._root.location.filesystem
        replaced |= {
            node.path for node in self.result.elsewhere if node.error and node.location.filesystem != filesystem
        }
        for path, node in self._walked.items():
            if not (partition := assemble.partition_of(node)):
                continue
            if path in self._names:
                self.result.partitions.append(self._registered(partition, self._names[path], None))
            elif path not in replaced:
                self.result.partitions.append(partition)
                self.result.unregistered.append(node)

    def _registered(self, partition: Partition, name: str, location: Location | None) -> Partition:
        entry = self._entries[name]
        aliases = tuple(sorted(self._aliased[name] - {name})) if name in self._aliased else ()
        path, modified, contents = partition[:3]
        declared = _declared(entry.input_format, entry.buckets)
        return Partition(path, modified, contents, location, name, entry.tables, aliases, partition.access, declared)

    def _join(self, name: str, other: str) -> None:
        names = self._aliased.setdefault(other, {other})
        names.add(name)
        self._aliased[name] = names

    def _twin(self, node: Node) -> str | None:
        """The walked path that is the same directory by another way in, as its identical files show.

        That may be another host name or protocol, or a router, whose mounts no site file gives.
        """
        root = self._root.location
        path = root._replace(path=node.location.path).relative_to(root)
        if path is None and node.location.filesystem != root.filesystem and node.folder and node.folder.contents.files:
            path = node.path
        return path if path is not None and path in self._walked and self._walked[path].folder == node.folder else None

    def _ancestors(self, node: Node) -> list[str]:
        segments = (node.location.relative_to(self._root.location) or "").split("/")
        return ["/".join(segments[:length]) for length in range(1, len(segments))]

    def _plainer(self, name: str, other: str | None, path: str) -> str:
        """Of two names for one directory, the one that spells it or a time. The other is an alias, as dt=latest is."""
        if other is None:
            return name
        self._join(name, other)
        return max(other, name, key=lambda each: (values_of(each) == values_of(path), period_of(each) is not None))


@lru_cache(maxsize=256)
def _declared(input_format: str, buckets: int | None) -> Declared | None:
    return Declared(declared_format(input_format), buckets) if input_format else None
