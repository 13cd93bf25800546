"""What merging a partition's small files would gain."""

from math import ceil
from typing import NamedTuple

from monitor.judge.view.table import PartitionView, TableView


class Merge(NamedTuple):
    partition: PartitionView
    # Files, or the format's groups of them.
    units: int
    removable: int
    # The bytes to rewrite.
    size: int
    # The partition's average is fine, and only its small files are counted here.
    hidden: bool


def merges_of(view: TableView) -> list[Merge]:
    """Every partition in which merging would remove a file, oldest first."""
    if view.facts.on_disk:
        return []
    small, target, declared_buckets = view.policy.small_file_warning, view.policy.target_file_size, view.table.buckets
    merges = []
    for partition in view.partitions:
        contents = partition.contents
        units = contents.units
        hidden = contents.size >= small * units
        if hidden and 2 * contents.small_files <= units:
            continue
        mergeable, size = (contents.small_files, contents.small_size) if hidden else (units, contents.size)
        removable = mergeable - max(ceil(size / target), contents.buckets, declared_buckets, 1)
        if removable > 0:
            merges.append(Merge(partition, units, removable, size, hidden))
    return merges
