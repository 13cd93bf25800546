"""Tells unfinished files that wait for a stalled writer from those that it has left behind."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import newest_partitions, stream_progress, writer_of
from monitor.model.contents import combine_piles
from monitor.model.facts import Pile
from monitor.writers.names import holder_of

USUAL_GAPS_IN_A_STALL = 5


class Unfinished(NamedTuple):
    # When the writer last finished a file, or zero.
    progress: float
    # When the wait began. None unless the writer has stalled.
    stalled_since: float | None
    # Only filled in a stall.
    waiting: list[tuple[PartitionView, Pile]]
    orphaned: list[tuple[PartitionView, Pile]]


def stuck_age(view: TableView) -> float:
    """A row-format file is rightly open for as long as the rollover interval."""
    return max(view.policy.stuck_after, 2 * (view.options.longest_open or 0))


def unfinished_of(view: TableView) -> Unfinished:
    holders = [partition for partition in view.partitions if partition.contents.unfinished]
    if not holders:
        return Unfinished(0.0, None, [], [])
    progress = _progress(view, holders)
    waiting_since = _waiting_since(holders, progress)
    # The writer has passed the files that are older than this.
    passed = progress
    if waiting_since is not None:
        # Subtasks reach a checkpoint at different moments, so one can begin a file before another closes its last.
        passed -= view.derived(writer_of).roll_interval or 0
    abandoned = min(passed, view.now - stuck_age(view))
    orphaned = _gather(holders, lambda each, pile: pile.newest < abandoned and not _may_be_open(view, each, pile))
    if waiting_since is None or view.now - waiting_since <= _patience(view):
        return Unfinished(progress, None, [], orphaned)
    return Unfinished(progress, waiting_since, _gather(holders, lambda _, pile: pile.newest >= passed), orphaned)


def _may_be_open(view: TableView, partition: PartitionView, pile: Pile) -> bool:
    """Where agents work alone, a quiet one keeps its file open while the others finish many."""
    if not holder_of(pile.example).stem:
        return False
    age, rolls = view.now - pile.newest, 2 * (view.derived(writer_of).roll_interval or 0)
    has_passed = partition.period and view.now > partition.end + stuck_age(view)
    return age <= rolls or (pile.may_be_open and not has_passed and age <= view.policy.leftover_after)


def _progress(view: TableView, holders: Sequence[PartitionView]) -> float:
    """Another writer that has moved on to newer partitions has taken the table over, so its files count too."""
    newest_held = max(partition.start for partition in holders)
    later = [each.contents.last_write for each in view.derived(newest_partitions) if each.start > newest_held]
    return max([view.derived(stream_progress), *later])


def _waiting_since(holders: Sequence[PartitionView], progress: float) -> float | None:
    """The oldest file begun since the last progress. The first after a lull is young; a crash loop's are not."""
    piles = [pile for partition in holders for pile in partition.contents.unfinished if pile.newest >= progress]
    return min((pile.oldest if pile.oldest >= progress else pile.newest for pile in piles), default=None)


def _patience(view: TableView) -> float:
    gap = view.derived(writer_of).usual_gap
    return max(view.policy.stall_after, USUAL_GAPS_IN_A_STALL * gap) if gap else stuck_age(view)


def _gather(
    holders: Sequence[PartitionView], is_wanted: Callable[[PartitionView, Pile], bool]
) -> list[tuple[PartitionView, Pile]]:
    totals = (
        (each, combine_piles(pile for pile in each.contents.unfinished if is_wanted(each, pile))) for each in holders
    )
    return [(partition, pile) for partition, pile in totals if pile]


def orphans_in(view: TableView, partition: PartitionView) -> list[Pile]:
    total = view.derived(_orphans_by_path).get(partition.path)
    piles = (pile for pile in partition.contents.unfinished if total and pile.newest <= total.newest)
    return [pile for pile in piles if not _may_be_open(view, partition, pile)]


def _orphans_by_path(view: TableView) -> dict[str, Pile]:
    return {partition.path: pile for partition, pile in view.derived(unfinished_of).orphaned}


def awaits_rows(view: TableView, partition: PartitionView) -> bool:
    """Whether it has hidden files that may yet become visible. Orphans never will, unless they are recovered."""
    lost = (pile for pile in orphans_in(view, partition) if not view.advice_for(holder_of(pile.example)).recovery_risk)
    orphans = sum(pile.files for pile in lost)
    return partition.contents.unmerged is not None or partition.contents.unfinished_files > orphans


def job_has_stopped(view: TableView) -> bool:
    """A job whose checkpoints fail still begins files in each new partition. One that is not running begins none."""
    progress, _, waiting, _ = view.derived(unfinished_of)
    window_end = max((partition.end for partition, _ in waiting), default=0.0)
    last_begun = max((pile.newest for _, pile in waiting), default=0.0)
    return bool(progress and window_end) and view.now > max(window_end, last_begun) + view.policy.stall_after


def stalled_merges(view: TableView) -> list[tuple[PartitionView, Pile]]:
    """Checkpointed files that the writer's own compaction should have made visible long ago."""
    return [
        (partition, pile)
        for partition in view.partitions
        if (pile := partition.contents.unmerged) and view.now - pile.oldest > view.policy.stuck_after
    ]
