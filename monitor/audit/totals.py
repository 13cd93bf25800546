"""A table's figures, summed over its partitions."""

from collections.abc import Sequence
from typing import NamedTuple

from monitor.judge.view.merging import merges_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.facts import SIZE_CLASSES


class Totals(NamedTuple):
    partitions: int
    files: int
    size: int
    size_counts: tuple[int, ...]
    # The files are those on disk, live or not.
    on_disk: bool
    # The rest are None when we cannot tell which files are live.
    small_files: int | None = None
    # What compaction would gain, and how much it would rewrite.
    removable_files: int | None = None
    rewrite_size: int | None = None
    unfinished_files: int | None = None
    oldest_unfinished: float | None = None
    null_files: int | None = None
    null_size: int | None = None
    leftover_size: int | None = None
    superseded_size: int | None = None

    @property
    def average_size(self) -> int:
        return self.size // self.files if self.files else 0


def totals_of(view: TableView, selection: Sequence[PartitionView] | None = None) -> Totals:
    facts = view.facts
    partitions = [*facts.partitions, *facts.remembered] if selection is None else [each.facts for each in selection]
    contents = [partition.contents for partition in partitions]
    size_counts = zip(*[each.size_counts for each in contents], (0,) * len(SIZE_CLASSES), strict=True)
    counted = Totals(
        partitions=sum(1 for partition in partitions if partition.path),
        files=sum([each.files for each in contents]),
        size=sum([each.size for each in contents]),
        size_counts=tuple(map(sum, size_counts)),
        on_disk=facts.on_disk,
    )
    if facts.on_disk:
        return counted
    paths = {partition.path for partition in partitions}
    merges = [merge for merge in view.derived(merges_of) if merge.partition.path in paths]
    nulls = [partition.contents for partition, _ in view.null_partitions if partition.path in paths]
    unfinished = [pile for each in contents for pile in each.unfinished]
    return counted._replace(
        small_files=sum([each.small_files for each in contents]),
        removable_files=sum([merge.removable for merge in merges]),
        rewrite_size=sum([merge.size for merge in merges]),
        unfinished_files=sum(pile.files for pile in unfinished),
        oldest_unfinished=min((pile.oldest for pile in unfinished), default=None),
        null_files=sum(each.files for each in nulls),
        null_size=sum(each.size for each in nulls),
        leftover_size=sum(leftover.size for leftover in facts.leftovers),
        superseded_size=sum([each.superseded.size for each in contents if each.superseded]),
    )
