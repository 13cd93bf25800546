"""When new data last arrived. A rewrite gives old data new files, and does not count."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from monitor.judge.habits.habit import MIN_RUNS, RECENT_RUNS, habit_of, runs_of
from monitor.judge.habits.loads import Load, loads_of, second_largest
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import stream_progress, writer_of


def last_data(view: TableView) -> float:
    """Zero if there is none."""
    if (committed := view.format.last_data(view)) is not None:
        return committed
    if view.derived(writer_of).is_streaming and (progress := view.derived(stream_progress)):
        return progress
    loads = view.derived(loads_of)
    if not loads:
        return max((partition.contents.last_write for partition in view.partitions), default=0.0)
    # A history table rewrites its current rows with every load. A few stray rows with that date are no load.
    least = view.policy.min_load_ratio * median_low(load.size for load in loads)
    sentinels = (each.contents for each in view.partitions if each.path in view.sentinels)
    current = [contents.last_write for contents in sentinels if contents.size >= least]
    return max([_last_load(view, loads), *current])


def _last_load(view: TableView, loads: Sequence[Load]) -> float:
    newest = next((load for load in reversed(loads) if load.size), loads[-1])
    if newest.last_write <= newest.end + view.derived(_latest_lag):
        return newest.last_write
    runs = runs_of(loads)
    # Some sources deliver late, and by a different time each time.
    lags = [run.last_write - run.end for run in runs[-RECENT_RUNS:-1]]
    is_often_late = len(lags) >= MIN_RUNS and median_low(lags) > view.derived(period_length)
    if is_often_late and newest.last_write <= newest.end + second_largest(lags) + view.derived(period_length):
        return newest.last_write
    if habit := view.derived(habit_of):
        return newest.end + max(habit.lag, 0)
    # With no habit, only older periods that were written along with it show that it was rewritten or backfilled.
    shares_its_run = len(loads) > 1 and (len(runs) < 2 or runs[-2] is not loads[-2])
    return newest.end if shares_its_run else newest.last_write


def is_rewritten(view: TableView, partition: PartitionView) -> bool:
    """Whether all of its files came later than any load of this table does."""
    return bool(partition.period) and partition.contents.first_write > partition.end + view.derived(_latest_lag)


def period_length(view: TableView) -> float:
    """The usual time from one period with data to the next, or zero for a table with no dates."""
    newest = view.dated[-1] if view.dated else None
    if newest and view.step and view.derived(writer_of).is_streaming:
        return view.step
    gaps = [later.start - earlier.start for earlier, later in pairwise(view.derived(loads_of)[-16:])]
    habit = view.derived(habit_of)
    # One gap shows no rhythm: it may be the distance to a stray date.
    usual_gap = median_low(gaps) if len(gaps) > 1 else 0
    return max(newest.end - newest.start if newest else 0, usual_gap, habit.interval if habit else 0)


def _latest_lag(view: TableView) -> float:
    """A load that is a whole period later than usual has been overtaken by the next."""
    habit = view.derived(habit_of)
    return max(habit.lag if habit else 0, 0) + view.derived(period_length)
