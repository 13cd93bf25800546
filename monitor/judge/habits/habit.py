"""When a batch table's next load is due, by the loads that came before it.

One run of a job may write several periods: Monday's may bring the weekend too. Each run is known by its newest period.
"""

from calendar import monthrange
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from monitor.judge.habits.loads import Load, loads_of
from monitor.judge.habits.series import Series
from monitor.judge.view.table import TableView
from monitor.model.partition_time import Period
from monitor.model.text import DAY

RECENT_RUNS = 16
MIN_RUNS = 3
# The share of the recent runs that must have followed the habit.
STEADY = 0.8
# A job that runs less often than daily may be late by this share of its interval.
GRACE_SHARE = 0.1
SHORTEST_SPARSE_INTERVAL = 1.5 * DAY
MONTH_LENGTHS = (26 * DAY, 35 * DAY)


class Habit(NamedTuple):
    # The usual time between runs.
    interval: float
    # How long after its period has ended a load begins. Negative if sooner.
    lag: float
    next_period: Period
    expected: float
    deadline: float


def habit_of(view: TableView) -> Habit | None:
    loads = view.derived(loads_of)
    runs = runs_of(loads)
    if len(runs) < MIN_RUNS:
        return None
    recent = runs[-RECENT_RUNS:]
    interval = median_low(later.end - earlier.end for earlier, later in pairwise(recent))
    timely = _timely(recent, tolerance=max(0.45 * interval, view.policy.batch_grace / 2))
    if not timely:
        return None
    lags = [_lag(run) for run in timely]
    lag = median(lags)
    # With a rolling rewrite, a period's files are those of the last run that covered it, and only the newest are new.
    early_by = round((lag - _lag(runs[-1])) / interval) * interval
    is_rolling = early_by > 0 and runs[-1].end - runs[-2].end >= early_by
    if is_rolling:
        lag -= early_by
    since = runs[0] if timely[0] is recent[0] else timely[0]
    pattern = [run for run in (loads if is_rolling else runs) if run.start >= since.start]
    if not (start := _next_start(view, pattern, loads[-1], interval)):
        return None
    if _has_come_early(view, start):
        return None

    last = loads[-1].period
    period = last._replace(start=start, end=start + (last.end - last.start))
    next_lag = _lag_on_weekday(pattern, start, lag) if view.step == DAY and not is_rolling else lag
    expected = view.timestamp(period.end) + next_lag
    return Habit(interval, lag, period, expected, expected + _grace(view, lags, interval))


def runs_of(loads: Sequence[Load]) -> list[Load]:
    """The newest load of each run. Two periods share a run if they were written much closer than they lie."""
    if len(loads) < 2:
        return list(loads)
    usual = median_low(later.start - earlier.start for earlier, later in pairwise(loads))
    ends_a_run = [
        load
        for load, later in pairwise(loads)
        if abs(later.first_write - load.first_write) >= min(usual, later.start - load.start) / 2
    ]
    return [*ends_a_run, loads[-1]]


def _lag(run: Load) -> float:
    return run.first_write - run.end


def _lag_on_weekday(runs: Sequence[Load], start: datetime, usual: float) -> float:
    """Friday's data may always wait for Monday. A longer wait than a weekend was a rewrite."""
    lags = [_lag(run) for run in runs[-4 * RECENT_RUNS :] if run.period.start.weekday() == start.weekday()]
    lag = median_low(lags) if lags else usual
    return lag if DAY / 2 < lag - usual < 3 * DAY else usual


def _grace(view: TableView, lags: Sequence[float], interval: float) -> float:
    share = GRACE_SHARE * interval if interval > 2 * DAY else 0
    return max(view.policy.batch_grace, 2 * (max(lags) - median(lags)), share)


def _has_come_early(view: TableView, start: datetime) -> bool:
    """In a wrong time zone the next period has come already, and only seems to lie in the future."""
    future = (each for each in view.partitions if each.start > view.now and each.contents.files)
    return any(each.period and each.period.start == start for each in future)


def _timely(runs: Sequence[Load], tolerance: float) -> list[Load]:
    """The runs that share the usual lag. The newest are tried first, since a rewrite makes older ones look late."""
    for sample in (runs[-MIN_RUNS:], runs):
        usual = median_low(map(_lag, sample))
        agreeing = sum(abs(_lag(run) - usual) <= tolerance for run in sample)
        if agreeing >= max(MIN_RUNS, len(sample) / 2):
            return [run for run in runs if abs(_lag(run) - usual) <= tolerance]
    return []


def _next_start(view: TableView, runs: Sequence[Load], last: Load, interval: float) -> datetime | None:
    """The period that the next run should reach, if the recent runs could have been foretold in the same way."""
    steps = list(pairwise(run.period.start for run in runs[-RECENT_RUNS:]))
    if view.step and interval <= 7 * DAY + DAY / 2:
        series = Series(view, (run.partitions[0] for run in runs))
        foretold = sum(
            later - earlier == series.step or series.next_usual(earlier) == later for earlier, later in steps
        )
        if foretold >= STEADY * len(steps):
            return series.next_usual(last.period.start)
    steady = sum(abs((later - earlier).total_seconds() - interval) <= 0.2 * interval for earlier, later in steps)
    if interval < SHORTEST_SPARSE_INTERVAL or steady < STEADY * len(steps):
        return None
    days = {run.period.start.day for run in runs[-RECENT_RUNS:]}
    if MONTH_LENGTHS[0] <= interval <= MONTH_LENGTHS[1] and max(days) - min(days) < 7:
        return _in_next_month(last.period.start, days)
    return last.period.start + timedelta(days=round(interval / DAY))


def _in_next_month(last: datetime, days: set[int]) -> datetime:
    """A day that varies, such as the last working day, may come a weekend later than any so far."""
    month = last.replace(day=1) + timedelta(days=31)
    day = max(days) + (2 if len(days) > 1 else 0)
    return month.replace(day=min(day, monthrange(month.year, month.month)[1]))
