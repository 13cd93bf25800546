"""The directories on the map of the namespace, each with what can be reclaimed below it."""

import heapq
from itertools import count

from monitor.model import text
from monitor.report.usage.document import Record
from monitor.usage.namespace import Directory
from monitor.usage.result import Usage

# These keep the page of a large namespace quick to open.
MAP_DIRECTORIES = 20_000
MAP_CHILDREN = 200


def map_nodes(usage: Usage) -> list[Record]:
    """The largest directories. Each names its parent, which comes before it, by its place in the list."""
    reclaimable, whole = _reclaimable(usage)
    order = count()
    waiting = [(-top.count.inodes, next(order), top, -1) for top in usage.namespace.tops]
    heapq.heapify(waiting)
    nodes: list[Record] = []
    while waiting and len(nodes) < MAP_DIRECTORIES:
        _, _, directory, parent = heapq.heappop(waiting)
        for child in heapq.nlargest(MAP_CHILDREN, directory.children.values(), key=lambda each: each.count.inodes):
            heapq.heappush(waiting, (-child.count.inodes, next(order), child, len(nodes)))
        node = {
            "parent": parent,
            "name": text.printable(directory.location.name if parent >= 0 else str(directory.location)),
            "inodes": directory.count.inodes,
            "size": text.size(directory.count.size),
            "folders": len(directory.children),
            "owner": text.printable(directory.owner or ""),
            "table": text.printable(usage.tables.get(directory, "")),
            "reclaim": reclaimable.get(directory),
            "goes": whole.get(directory),
        }
        nodes.append({key: value for key, value in node.items() if value or key == "parent"})
    return nodes


def _reclaimable(usage: Usage) -> tuple[dict[Directory, dict[str, int]], dict[Directory, str]]:
    """For each directory, the objects below it by kind of claim. Also the kind of each that goes as a whole."""
    find = usage.namespace.find
    below: dict[Directory, dict[str, int]] = {}
    whole: dict[Directory, str] = {}

    def add(directory: Directory, kind: str, inodes: int) -> None:
        kinds = below.setdefault(directory, {})
        kinds[kind] = kinds.get(kind, 0) + inodes

    for claim in usage.claims:
        for part in claim.parts:
            if (directory := find(part.location)) and part.inodes >= directory.count.inodes:
                whole[directory] = claim.kind
            if holder := directory or find(part.location.parent):
                add(holder, claim.kind, part.inodes)
    for top in usage.namespace.tops:
        for directory in reversed(list(top.subtree())):
            for child in directory.children.values():
                for kind, inodes in below.get(child, {}).items():
                    add(directory, kind, inodes)
    return below, whole
