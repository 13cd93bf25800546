"""Reads partitions, leftovers and blind spots off a walked tree."""

from collections.abc import Iterable, Iterator, Sequence

from monitor import formats
from monitor.formats.folders import Folder, Role
from monitor.formats.reading import Subdirectory
from monitor.model.contents import combine, combine_piles
from monitor.model.errors import DeniedError, SkippedError
from monitor.model.facts import Leftover, Partition, Pile, Unread, UpperLevel
from monitor.scan.walk import Node
from monitor.writers.hive import unexplained_subdirectories
from monitor.writers.names import stager_of

_OWN_DIRECTORIES = (Role.NESTED, Role.SUPERSEDED)


def partition_nodes(nodes: Iterable[Node]) -> list[Node]:
    found = []
    for node in nodes:
        if node.folder and node.folder.is_partition:
            found.append(node)
        if node.children:
            found += partition_nodes(node.children)
    return found


def partition_of(node: Node) -> Partition | None:
    """None if part of it could not be read, since a part would be misjudged as the whole."""
    if node.folder is None:
        return None
    parts = node.children and [child for child in node.children if child.role in _OWN_DIRECTORIES]
    if not parts:
        return Partition(node.path, node.modified, node.folder.contents, access=node.access)
    if any(_blind(each) for part in parts for each in part.subtree()):
        return None
    nested = [folder.contents for part in parts for folder in _folders(part)]
    contents = combine(node.folder.contents, nested)
    below = (each.access[-1] for part in parts if part.role is Role.NESTED for each in part.subtree() if each.access)
    contents = contents._replace(access=tuple(dict.fromkeys([*contents.access, *below])))
    if not node.folder.format:
        contents = contents._replace(subdirectories=_unexplained(parts))
    else:
        subdirectories = [_subdirectory(part) for part in parts if part.folder]
        contents = contents._replace(state=formats.reader(node.folder.format).summarise(subdirectories))
    return Partition(node.path, node.modified, contents, access=node.access)


def _unexplained(parts: Sequence[Node]) -> tuple[Pile, ...]:
    names = set(unexplained_subdirectories([part.location.name for part in parts]))
    piles = []
    for part in (each for each in parts if each.location.name in names):
        # As in dt=1/hr=2/dt=1/hr=2, the files may lie at the end of a chain of directories.
        path = part.location.name
        while part.folder and not part.folder.contents.files and len(part.children) == 1:
            [part] = part.children
            path += f"/{part.location.name}"
        written = (folder.contents for folder in _folders(part) if folder.contents.size)
        piles.append(
            combine_piles(Pile(each.files, each.size, each.first_write, each.last_write, path) for each in written)
        )
    return tuple(filter(None, piles))


def upper_levels(nodes: Iterable[Node]) -> Iterator[UpperLevel]:
    for node in nodes:
        if node.folder and node.folder.loose_files:
            yield UpperLevel(node.path, node.folder.contents, node.folder.loose_files)
        if node.children:
            yield from upper_levels(node.children)


def log_gap(root: Node) -> str | None:
    return next((node.folder.log_gap for node in root.children if node.folder and node.folder.log_gap), None)


def format_shown(nodes: Iterable[Node]) -> str | None:
    """A format that shows only inside partitions."""
    return next((node.folder.format for node in partition_nodes(nodes) if node.folder and node.folder.format), None)


def leftovers(nodes: Iterable[Node]) -> Iterator[Leftover]:
    for node in nodes:
        if node.role is not Role.STAGING:
            if node.folder and (pile := node.folder.staged):
                yield Leftover(f"{node.path}/{pile.example}".lstrip("/"), pile.files, pile.size, pile.newest)
            if node.children:
                yield from leftovers(node.children)
        elif node.folder or node.error:
            is_shared = node.children and stager_of(node.location.name).staging_is_shared
            yield from map(_leftover, node.children if is_shared else [node])


def _leftover(node: Node) -> Leftover:
    tree = list(node.subtree())
    pile = combine_piles(each.folder.staged for each in tree if each.folder) or Pile(0, 0, 0.0, 0.0, "")
    touched = max(pile.newest, *(each.modified for each in tree))
    return Leftover(node.path, pile.files, pile.size, touched, not any(each.error for each in tree), pile.oldest)


def unread(nodes: Iterable[Node]) -> Iterator[Unread]:
    for node in nodes:
        if node.error and _blind(node):
            spot = Unread(node.path, str(node.error), accepted=isinstance(node.error, SkippedError))
            is_closed = isinstance(node.error, DeniedError) and node.role is Role.LEVEL and not spot.accepted
            yield spot._replace(access=node.access, modified=node.modified) if is_closed else spot
        elif node.children:
            yield from unread(node.children)


def _blind(node: Node) -> bool:
    """Hive makes its staging directories private. Neither they nor a writer's log hide any data."""
    may_be_private = node.role in (Role.STAGING, Role.LOG)
    return node.error is not None and not (may_be_private and isinstance(node.error, DeniedError))


def _folders(node: Node) -> list[Folder]:
    return [each.folder for each in node.subtree() if each.folder]


def _subdirectory(node: Node) -> Subdirectory:
    contents = [folder.contents for folder in _folders(node)]
    size, last_write = sum(each.size for each in contents), max(each.last_write for each in contents)
    return Subdirectory(node.location.name, node.role, node.modified, size, last_write)
