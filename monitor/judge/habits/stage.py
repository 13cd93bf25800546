"""Whether a table is still being written, has broken its habit, or has been left alone for long."""

from statistics import median
from typing import Literal

from monitor.config.policy import Policy
from monitor.judge.habits.arrivals import RECENT_RUNS, last_data, period_length
from monitor.judge.habits.habit import habit_of
from monitor.judge.habits.loads import loads_of
from monitor.judge.habits.usual import STEADY_REACH
from monitor.judge.view.table import TableView
from monitor.model.text import DAY

Stage = Literal["active", "stopped", "dormant"]

DORMANT_AFTER = 30 * DAY
DORMANT_PERIODS = 3


def stage_of(view: TableView) -> Stage | None:
    """None if too little could be read to tell."""
    if view.facts.on_disk or not view.sees_newest or not view.derived(last_activity):
        return None
    if view.derived(looks_dormant):
        return "dormant"
    if freshness := view.policy.freshness:
        return "stopped" if view.now - view.derived(last_data) > freshness else "active"
    habit = view.derived(habit_of)
    return "stopped" if habit and view.now > habit.deadline and not running_since(view) else "active"


def running_since(view: TableView) -> float | None:
    """When a job began whose staging is fresh, and which has not yet had a usual run's time."""
    staged = [each for each in view.facts.leftovers if view.now - each.touched < view.policy.batch_grace]
    if not staged:
        return None
    began = min(each.oldest or each.touched for each in staged)
    durations = [load.last_write - load.first_write for load in view.derived(loads_of)[-RECENT_RUNS:]]
    return began if view.now - began < max(view.policy.batch_grace, STEADY_REACH * median(durations or [0])) else None


def looks_dormant(view: TableView) -> bool:
    """By what could be read. A table that someone has made a promise about is never dormant."""
    policy, latest = view.policy, view.derived(last_activity)
    lacks_metadata = view.facts.on_disk and view.facts.unread
    if policy.freshness or policy.ready_by or not latest or lacks_metadata:
        return False
    quiet = view.now - latest
    return quiet > dormant_after(policy) and quiet > DORMANT_PERIODS * view.derived(period_length)


def dormant_after(policy: Policy) -> float:
    """A longer `history_after` asks that old trouble be reported for longer."""
    return policy.dormant_after or max(DORMANT_AFTER, policy.history_after)


def last_activity(view: TableView) -> float:
    """The last sign of a writer, or zero. Rows that it cannot finish or cannot date show it too."""
    times = [view.derived(last_data)]
    for partition in view.partitions:
        contents = partition.contents
        if contents.unfinished or contents.unmerged:
            times += [pile.newest for pile in (*contents.unfinished, contents.unmerged) if pile]
        if not partition.period and view.dated:
            times.append(contents.last_write)
    return max(*times, _last_registered(view)) if any(times) else _without_files(view)


def _last_registered(view: TableView) -> float:
    """When the newest period ended whose directory has gone, so that deleting the new data makes no table dormant."""
    names = [*(each.name for each in view.facts.missing), *view.facts.lost_names]
    ends = [view.timestamp(period.end) for period in map(view.period_of, names) if period]
    return max((min(end, view.now) for end in ends if end <= view.now + DAY), default=0.0)


def _without_files(view: TableView) -> float:
    """Only the Metastore and earlier scans can say when it was last in use."""
    emptied = min(view.dated[-1].end, view.now) if view.dated else 0.0
    # A stream writes for years without touching the table's definition.
    defined = 0.0 if view.options.given else view.table.changed_at
    return max(view.seen_active, emptied, _last_registered(view), defined)
