"""Finds that a table's directories are as they were, at the cost of the calls alone.

Most tables do not change between two scans. A settled directory's time is in its parent's listing, so if every listed
directory reads as before, then so does the whole tree, and nothing need be built from it again.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from monitor.formats.folders import Folder, Role
from monitor.model.access import Access
from monitor.model.facts import Contents
from monitor.scan.walk import Node, Walker

# Most directories above partitions hold nothing else, and share this record.
_EMPTY = Folder(Contents())


class Seen(NamedTuple):
    # These three come from the parent's listing, whose hash checks them.
    role: Role
    modified: float
    access: tuple[Access, ...]
    # Without its subdirectories, whose list would take as much memory as their facts.
    folder: Folder
    # Another process hashes names in another way, and so walks the table once.
    children_hash: int


# The directories that every scan must list, by their paths.
Outline = Mapping[str, Seen]


def outline_of(walker: Walker) -> Outline | None:
    """None if part of the tree was not read, or if none of it is settled, which leaves nothing to spare."""
    settled, nodes = walker.cache.settled(), [walker.root]
    for node in nodes:  # All that lies below a resting branch is settled too.
        nodes += [child for child in node.children if not settled.holds(child.path)]
    outline = {node.path: _seen_at(node, node.folder) for node in nodes if node.folder}
    return outline if settled.leaves and len(outline) == len(nodes) else None


def still_holds(outline: Outline, walker: Walker) -> bool:
    """List what a walk would, up to the first level that has changed."""
    root = walker.root
    if walker.cache.is_cold or not root.folder or _seen_at(root, root.folder) != outline[root.path]:
        return False
    due = {path: _seen(*each) for path, each in walker.cache.due().items()}
    # What is due has seldom changed, so it need not wait for its parent's listing.
    levels = defaultdict(dict, {0: due})
    for path, seen in outline.items():
        if path:
            levels[path.count("/")][path] = seen
    for _, level in sorted(levels.items()):
        nodes = [
            Node(root.base, path, seen.role, seen.modified, is_inside=True, access=seen.access)
            for path, seen in level.items()
        ]
        for node, folder in zip(nodes, walker.look_ahead(nodes), strict=True):
            if not isinstance(folder, Folder) or _seen_at(node, folder) != level[node.path]:
                return False
    return True


def _seen_at(node: Node, folder: Folder) -> Seen:
    return _seen(node.role, node.modified, node.access, folder)


def _seen(role: Role, modified: float, access: tuple[Access, ...], folder: Folder) -> Seen:
    rest = Folder(folder.contents, (), *folder[2:])
    return Seen(role, modified, access, _EMPTY if rest == _EMPTY else rest, hash(folder.children))
