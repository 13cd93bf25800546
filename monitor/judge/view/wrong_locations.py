"""Partitions that are registered at a directory which is named after another."""

from typing import NamedTuple

from monitor.judge.view.table import PartitionView, TableView
from monitor.model.partition_time import is_sentinel
from monitor.model.partitions import identity_of, values_of


class WrongLocation(NamedTuple):
    name: str
    # Where it is registered.
    directory: PartitionView
    # The directory that is named after it, if that has files.
    own: PartitionView | None


def wrong_locations(view: TableView) -> list[WrongLocation]:
    suspects = [
        (name, each)
        for each in view.partitions
        if each.facts.aliases or each.facts.location or each.name != each.path
        for name in (each.name, *each.facts.aliases)
    ]
    if not (crossed := [(name, each) for name, each in suspects if _names_another(view, name, each)]):
        return []
    # Directories may all be named after the day of their load, or in another time zone.
    if 2 * len(crossed) > sum(bool(each.facts.registered_as) + len(each.facts.aliases) for each in view.partitions):
        return []
    integers = view.table.integer_keys
    inside = (each for each in view.partitions if each.contents.files and not each.facts.location)
    directories = {identity_of(each.path, integers): each for each in inside}
    found = [WrongLocation(name, each, directories.get(identity_of(name, integers))) for name, each in crossed]
    # A region may be an alias of another on purpose, unless it has rows of its own that nobody can read.
    return [each for each in found if _is_another_period(view, each.name, each.directory) or _hides_its_own(each)]


def _hides_its_own(found: WrongLocation) -> bool:
    return found.own is not None and found.own.name == found.own.path and not found.own.facts.registered_as


def _spelled_by(partition: PartitionView) -> str:
    """The last levels of its directory, as many as the table has keys."""
    if location := partition.facts.location:
        return "/".join(location.path.split("/")[-len(values_of(partition.name)) :])
    return partition.path


def _names_another(view: TableView, name: str, partition: PartitionView) -> bool:
    directory, integers = _spelled_by(partition), view.table.integer_keys
    keys, directory_keys = ([key for key, _ in values_of(each)] for each in (name, directory))
    if keys != directory_keys:
        is_bare = not partition.facts.location and not any(directory_keys)
        return is_bare and _is_another_period(view, name, partition)
    return identity_of(name, integers) != identity_of(directory, integers)


def _is_another_period(view: TableView, name: str, partition: PartitionView) -> bool:
    """A far date stands for the current rows, as dt=latest does."""
    named, held = view.period_of(name), view.period_of(_spelled_by(partition))
    if not named or not held:
        return False
    year = min(named.start.year, held.start.year)
    if any(is_sentinel(value, year) for each in (name, _spelled_by(partition)) for _, value in values_of(each)):
        return False
    return named.end <= held.start or held.end <= named.start
