"""Directories that spell the values of a partition registered somewhere else."""

from monitor.judge.view.table import TableView
from monitor.model.location import Location
from monitor.model.partitions import identity_of


def registered_twins(view: TableView) -> dict[str, Location]:
    """Unregistered path -> the location that the Metastore has for its values."""
    root = view.table.location
    if root is None:
        return {}
    integers = view.table.integer_keys
    registered = {identity_of(each.name, integers): each.location for each in view.facts.missing} | {
        identity_of(each.name, integers): each.facts.location or root.child(each.path)
        for each in view.partitions
        if each.facts.registered_as
    }
    return {
        each.path: twin
        for each in view.partitions
        if not each.facts.registered_as and (twin := registered.get(identity_of(each.path, integers)))
    }
