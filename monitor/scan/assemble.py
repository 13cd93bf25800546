"""Reads partitions, leftovers and blind spots off a walked tree."""

from collections.abc import Iterable, Iterator

from monitor import formats
from monitor.formats.folders import Folder, Role
from monitor.formats.reading import Subdirectory
from monitor.model.contents import combine, combine_piles
from monitor.model.errors import DeniedError, SkippedError
from monitor.model.facts import Leftover, Partition, Pile, Unread
from monitor.scan.walk import Node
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
    if node.folder.format:
        subdirectories = [_subdirectory(part) for part in parts if part.folder]
        contents = contents._replace(state=formats.reader(node.folder.format).summarise(subdirectories))
    return Partition(node.path, node.modified, contents, access=node.access)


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
            access = node.access if node.role in (Role.LEVEL, Role.PARTITION) else ()
            yield Unread(node.path, str(node.error), isinstance(node.error, SkippedError), access)
        elif node.children:
            yield from unread(node.children)


def _blind(node: Node) -> bool:
    """Hive makes its staging directories private, which hides no data."""
    return node.error is not None and not (node.role is Role.STAGING and isinstance(node.error, DeniedError))


def _folders(node: Node) -> list[Folder]:
    return [each.folder for each in node.subtree() if each.folder]


def _subdirectory(node: Node) -> Subdirectory:
    contents = [folder.contents for folder in _folders(node)]
    size, last_write = sum(each.size for each in contents), max(each.last_write for each in contents)
    return Subdirectory(node.location.name, node.role, node.modified, size, last_write)
