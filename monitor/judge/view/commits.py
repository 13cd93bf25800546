"""When each partition should have been committed, by what its own writer promised."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import median
from typing import Literal, NamedTuple

from monitor.judge.view.calendar import CLOCK_TOLERANCE, MIN_SKEW_SAMPLE, SKEW_SAMPLE
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import RECENT_PARTITIONS, writer_of
from monitor.model.text import HOUR

CommitPolicy = Literal["success-file", "metastore"]
MarkerUse = Literal["promised", "inferred", "none"]
UNMARKED_TO_CHANGE_OUR_MIND = 3


class Overdue(NamedTuple):
    partition: PartitionView
    due: float
    # Nothing newer has been committed either.
    stalled: bool


def is_marked(partition: PartitionView) -> bool:
    return partition.contents.marker is not None


def is_registered(partition: PartitionView) -> bool:
    return partition.facts.registered_as is not None


def marker_use(view: TableView) -> MarkerUse:
    setting = view.policy.success_marker
    if setting == "off" or Scope.PLAIN_FILES not in view.format.scopes:
        return "none"
    if setting == "required":
        return "promised"
    written = [partition for partition in view.partitions if partition.path and partition.contents.files]
    if "success-file" in view.options.policies:  # A sink commits nothing in an unpartitioned table.
        return "promised" if any(partition.path for partition in view.partitions) else "none"
    marked = [position for position, partition in enumerate(written) if is_marked(partition)]
    if not marked or 2 * len(marked) <= marked[-1] + 1:
        return "none"
    # A stalled job registers nothing either, so registered partitions without markers mean another writer.
    moved_on = sum(map(is_registered, written[marked[-1] + 1 :])) >= UNMARKED_TO_CHANGE_OUR_MIND
    return "none" if moved_on else "inferred"


def promised_time(view: TableView, partition: PartitionView) -> float | None:
    """When the writer's trigger should fire for a partition, if the options say."""
    options = view.options
    if not options.promises_commits:
        return None
    if options.trigger == "process-time":
        return partition.contents.first_write + options.delay
    if not options.extractor or not partition.period:
        return None
    wall = options.extractor.time_of(partition.name) or partition.period.start
    return view.timestamp(wall) + options.delay


def marker_lags(partitions: Iterable[PartitionView]) -> list[float]:
    """How long after its time window each of these was marked. Negative if while it was still filling."""
    return [marker - each.end for each in partitions if each.period and (marker := each.contents.marker) is not None]


def _usual_marker_lag(view: TableView) -> float | None:
    """The marker of a later rewrite shows no habit."""
    lags = marker_lags(each for each in view.dated[-RECENT_PARTITIONS:] if each.contents.first_write <= each.end)
    return median(lags) if len(lags) >= 3 else None


def steady_commit_lag(view: TableView) -> int:
    """The whole hours by which every commit trails its promise, or zero."""
    if view.options.trigger != "partition-time":
        return 0
    marked = [partition for partition in view.dated if partition.contents.marker][-SKEW_SAMPLE:]
    lags = [
        marker - promised
        for partition in marked
        # A marker soon after the last file may only be late data committing again.
        if (marker := partition.contents.marker)
        and (promised := promised_time(view, partition))
        and marker - partition.contents.last_write > HOUR - CLOCK_TOLERANCE
    ]
    whole = Counter(int(lag // HOUR) for lag in lags if lag % HOUR < CLOCK_TOLERANCE)
    hours, times = whole.most_common(1)[0] if whole else (0, 0)
    return hours if hours > 0 and times >= max(MIN_SKEW_SAMPLE, 0.75 * len(marked)) else 0


def due_time(view: TableView, partition: PartitionView, policy: CommitPolicy) -> float:
    promised = promised_time(view, partition) if policy in view.options.policies else None
    if promised is None:
        # The job may have a delay that only it knows of, which its earlier markers show.
        lag = view.derived(_usual_marker_lag)
        if lag is None or not partition.period:
            return partition.closes
        return max(partition.closes, partition.end + lag + view.policy.commit_grace)
    # A commit waits for a checkpoint, and those can be further apart than the grace.
    grace = max(view.policy.commit_grace, 1.5 * (view.derived(writer_of).roll_interval or 0))
    return max(promised, partition.contents.first_write) + grace


def overdue(view: TableView, policy: CommitPolicy, is_committed: Callable[[PartitionView], bool]) -> Iterator[Overdue]:
    """The partitions that have data and whose commit is due, but has not happened."""
    uncommitted = [each for each in view.partitions if not is_committed(each) and each.contents.files]
    if not uncommitted:
        return
    # A partition that is registered ahead of its data shows nothing about the writer.
    committed = (each for each in reversed(view.partitions) if is_committed(each) and each.contents.files)
    newest = next(filter(view.is_in_sequence, committed), None)
    for partition in uncommitted:
        if view.now > (due := due_time(view, partition, policy)):
            yield Overdue(partition, due, _is_among_newest(view, partition, newest))


def _is_among_newest(view: TableView, partition: PartitionView, newest_committed: PartitionView | None) -> bool:
    if partition.path in view.sentinels:  # It holds the current rows.
        return not view.facts.unread
    if not view.is_in_sequence(partition):
        return newest_committed is None and view.sees_newest
    if not partition.period:
        return view.sees_newest and (newest_committed is None or partition.order > newest_committed.order)
    # What could not be read may be newer and committed. One region of the newest period is as bad as all of it.
    is_passed = newest_committed is not None and newest_committed.start > partition.start
    return not is_passed and not view.may_hide_after(partition.period.end)
