"""The loads of a table whose keys name runs and not dates, such as batch ids or weeks."""

from bisect import bisect
from collections import defaultdict

from monitor.judge.habits.arrivals import arrivals_of, is_stream
from monitor.judge.habits.habit import habit_of
from monitor.judge.habits.loads import MAX_KEPT, Load, load_of
from monitor.judge.habits.peers import Calendar, wall_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.partition_time import Period
from monitor.model.text import DAY, HOUR, MINUTE


def undated_loads(view: TableView) -> list[Load]:
    """Oldest first, each dated by its run. Empty unless the runs keep a schedule, and each has its own partitions."""
    runs = view.derived(arrivals_of)[-MAX_KEPT:]
    if view.dated or not runs or view.derived(is_stream):
        return []
    if not (habit := view.derived(habit_of)) or not habit.is_steady:
        return []
    starts = [run.time for run in runs]
    by_run: dict[int, list[PartitionView]] = defaultdict(list)
    for partition in view.partitions:
        if partition.contents.files and (number := bisect(starts, partition.contents.last_write)):
            if partition.contents.first_write < starts[number - 1]:
                return []
            by_run[number - 1].append(partition)
    if len(by_run) < len(runs):
        return []
    grain = next((each for each in (DAY, HOUR) if habit.interval > 0.8 * each), MINUTE)
    calendar, loads = Calendar.of(view), []
    newest = calendar.slot(starts[-1])
    for number, time in enumerate(starts):
        # Counted back from the newest, so that a run at about midnight stays on its side of it.
        slot = (newest // grain + round((calendar.slot(time) - newest) / grain)) * grain
        period = Period(wall_of(slot), wall_of(slot + grain), grain, frozenset({0}))
        loads.append(load_of(period, by_run[number])._replace(start=time, end=time + grain))
    return loads
