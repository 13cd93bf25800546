"""Narrows a scan to one partition, and enough others to judge it by."""

from collections.abc import Callable
from operator import attrgetter

from monitor.formats.folders import Role
from monitor.model.partitions import values_of
from monitor.scan.registry import Entry
from monitor.scan.walk import Node

# Judging one partition takes the writer's recent habits, but not the table's whole history.
CONTEXT_DIRECTORIES = 14
# Enough to find the newest date behind a sentinel and the null partition.
NEWEST_DIRECTORIES = 3

IsWanted = Callable[[str, Entry], bool]


def narrow(root: Node, focus: str | None) -> IsWanted:
    """Prune the root's children for `focus`, and return the matching test for registered partitions."""
    levels = [node for node in root.children if node.role is Role.LEVEL]
    if not focus or not _names_first_level(focus, levels):
        return lambda _name, _entry: True
    wanted = values_of(focus)[0][1]
    in_order = sorted(values_of(node.path)[0][1] for node in levels)
    recently_changed = sorted(levels, key=attrgetter("modified", "path"))[-CONTEXT_DIRECTORIES:]
    just_before = [value for value in in_order if value < wanted][-CONTEXT_DIRECTORIES:]
    kept = {wanted, *just_before, *in_order[-NEWEST_DIRECTORIES:]}
    kept |= {values_of(node.path)[0][1] for node in recently_changed}
    root.children = [
        node for node in root.children if node.role is not Role.LEVEL or values_of(node.path)[0][1] in kept
    ]

    def is_wanted(name: str, entry: Entry) -> bool:
        path = entry.location and entry.location.relative_to(root.location)
        return any(values_of(spelling)[0][1] in kept for spelling in (name, path) if spelling)

    return is_wanted


def _names_first_level(focus: str, levels: list[Node]) -> bool:
    """A day of a table that is partitioned by region first lies under every one of the root's children."""
    key, _ = values_of(focus)[0]
    first_keys = {values_of(node.path)[0][0] for node in levels}
    return not key or not any(first_keys) or key in first_keys
