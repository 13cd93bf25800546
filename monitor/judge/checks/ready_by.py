"""A table that was promised for a time of day, and is not ready."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import partial

from monitor.judge.checks import base
from monitor.judge.habits import readiness
from monitor.judge.habits.arrivals import last_data, pace_of, period_length
from monitor.judge.habits.habit import Habit, habit_of_periods
from monitor.judge.habits.loads import label_of, loads_of
from monitor.judge.habits.peers import Calendar
from monitor.judge.habits.series import series_of
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model.findings import Finding
from monitor.model.partition_time import Period
from monitor.model.text import DAY, HOUR

finding = partial(Finding, "ready-by", "not-ready", "critical", None)
ADVICE = "Check the job's last run and its upstream tables, and tell the table's readers that it is late."
# A load that usually comes this long after the promised time of day is meant for the next day's promise.
LONGEST_USUAL_LATENESS = 12 * HOUR
# The same, where no date shows that the data was due: its day had not ended, or the table has no dates.
LONGEST_LATENESS_IN_DOUBT = 4 * HOUR


def run(view: TableView) -> Iterator[Finding]:
    promised = view.policy.ready_by
    assert promised is not None
    spelled = f"{promised:%H:%M} {view.zone}"
    if not view.derived(loads_of):
        yield from _undated(view, promised, spelled)
        return
    if not (period := _newest_due(view, promised)):
        return
    label = label_of(period)
    partitions = [each for each in view.dated if each.period and period.start <= each.period.start < period.end]
    if faults := list(readiness.faults(view, partitions, period, label)):
        evidence = {"period": label, "due": _deadline(view, period, promised)}
        yield finding(f"{label} should have been ready by {spelled}, but {faults[0]}", ADVICE, evidence)


def _undated(view: TableView, promised: time, spelled: str) -> Iterator[Finding]:
    deadline = _on_day_of(view, view.now, promised)
    deadline = deadline if deadline <= view.now else _on_day_of(view, view.now - DAY, promised)
    calendar = Calendar.of(view)
    if calendar.is_holiday(calendar.slot(deadline)):
        return
    previous, latest = _on_day_of(view, deadline - DAY, promised), view.derived(last_data)
    if not any(partition.contents.size for partition in view.partitions):
        fault = "it has no data"
    elif latest <= min(previous + LONGEST_LATENESS_IN_DOUBT, _on_day_of(view, previous, time.max)):
        fault = f"it was last written {view.ago(latest)} ago"
    else:
        return
    yield finding(f"it should be loaded by {spelled} each day, but {fault}", ADVICE, {"due": deadline})


def _newest_due(view: TableView, promised: time) -> Period | None:
    """The first period that has not come, if it is due, or else the newest that is due."""
    come = [_whole_day(load.period) for load in reversed(view.derived(loads_of))]
    return next((each for each in (_next(view, come[0]), *come) if _deadline(view, each, promised) <= view.now), None)


def _whole_day(period: Period) -> Period:
    """The promise is daily, so hours are taken a day at a time."""
    if period.grain >= DAY:
        return period
    start = datetime.combine(period.start.date(), time())
    return period._replace(start=start, end=start + timedelta(days=1), grain=DAY)


def _next(view: TableView, newest: Period) -> Period:
    habit, series = _schedule(view), view.derived(series_of)
    if habit and habit.next_period and habit.next_period.start >= newest.end:
        return _whole_day(habit.next_period)
    usual = series and series.next_usual(newest.end - series.step)
    start = usual or newest.start + timedelta(days=max(round(view.derived(period_length) / DAY), 1))
    start = datetime.combine(start.date(), time())
    return newest._replace(start=start, end=start + (newest.end - newest.start))


def _deadline(view: TableView, period: Period, promised: time) -> float:
    """The promised time on the day on which the period usually arrives."""
    habit = _schedule(view)
    arrival = view.timestamp(period.end)
    if habit and habit.next_period and not view.derived(writer_of).is_streaming:
        is_next = _whole_day(habit.next_period).start == period.start and habit.next_period.grain >= DAY
        # A day of hourly loads is complete only once it has ended.
        arrival = (
            habit.expected if is_next else arrival + (view.derived(pace_of).lag if habit.interval >= DAY - HOUR else 0)
        )
    deadline = _on_day_of(view, arrival, promised)
    lateness = LONGEST_USUAL_LATENESS if view.timestamp(period.end) <= deadline else LONGEST_LATENESS_IN_DOUBT
    return deadline if arrival - deadline <= lateness else _on_day_of(view, arrival + DAY, promised)


def _schedule(view: TableView) -> Habit | None:
    habit = view.derived(habit_of_periods)
    return habit if habit and habit.is_steady else None


def _on_day_of(view: TableView, timestamp: float, promised: time) -> float:
    return datetime.combine(datetime.fromtimestamp(timestamp, view.zone).date(), promised, view.zone).timestamp()


CHECK = base.Check(
    "ready-by",
    "The table is not ready at its promised time",
    run,
    (
        base.Reason(
            "not-ready", {"critical": "is not ready at its promised time"}, "page", subject="period", lack="late"
        ),
    ),
    needs=(base.live_files, base.locations, base.newest_partitions),
    is_wanted=lambda view: view.policy.ready_by is not None,
)
