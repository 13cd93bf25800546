"""When a table's next data is due, by how long its peers waited for theirs."""

from bisect import bisect_right
from calendar import monthrange
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from monitor.judge.habits.arrivals import (
    MIN_RUNS,
    RECENT_RUNS,
    Arrival,
    arrivals_of,
    bursts_in,
    is_stream,
    last_data,
    pace_of,
)
from monitor.judge.habits.loads import MIN_HISTORY, Load
from monitor.judge.habits.peers import DAYS_COMPARED, WEEK, Calendar, Peers, peers_of, slot_of
from monitor.judge.habits.series import Series
from monitor.judge.habits.usual import Usual, usual_of
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model.partition_time import Period
from monitor.model.text import DAY, HOUR

# A table that is loaded less often than this has no slot of the day.
SPARSE = 1.5 * DAY
# Such a table may be late by this share of its interval.
GRACE_SHARE = 0.1
# A run that is off by up to this share of the interval has kept its schedule.
CLOSE_SHARE = 0.45
# A steady job is late before the run after the missed one is due.
LONGEST_GRACE_SHARE = 0.95
# A stream may miss this many of its own rolls.
MISSED_ROLLS = 3
MONTH_LENGTHS = (26 * DAY, 35 * DAY)
LONGEST_HOLIDAY = 31 * DAY


class Habit(NamedTuple):
    # The usual time between runs. Zero for a stream.
    interval: float
    # When the next data usually comes, and when it is late.
    expected: float
    deadline: float
    # Whether it keeps to a schedule. One that does not has a wide bound.
    is_steady: bool
    # What the next run should bring, in a table that has a run for each period.
    next_period: Period | None = None


def habit_of(view: TableView) -> Habit | None:
    """None if the table has had too few arrivals to show one."""
    arrivals = view.derived(arrivals_of)
    if not arrivals or arrivals[-1].until - arrivals[0].time < DAY - HOUR:
        return view.derived(habit_of_periods)
    if view.derived(is_stream):
        return _of_stream(view, arrivals)
    of_periods = view.derived(habit_of_periods)
    if arrivals[-1].load and (not of_periods or of_periods.is_steady):
        return of_periods
    # A job can keep its schedule although its periods do not, as when it starts at about midnight.
    bursts = view.derived(bursts_in)
    habit = _of_runs(view, bursts, bursts[-1].time) if len(bursts) > MIN_RUNS else None
    # A period's later runs count only if they keep a schedule of their own.
    is_sooner = habit and of_periods and habit.is_steady and habit.deadline < of_periods.deadline
    return habit if is_sooner or not of_periods else of_periods


def habit_of_periods(view: TableView) -> Habit | None:
    """When a dated table's next period is due."""
    pace = view.derived(pace_of)
    runs = [each.load for each in pace.arrivals if each.load]
    if len(runs) < MIN_RUNS:
        return None
    last = max(runs, key=lambda run: run.start)
    monthly = _in_next_month(runs[-RECENT_RUNS:], pace.interval)
    start = monthly or _next_start(view, runs, last, pace.interval)
    # In a wrong time zone the next period has come already, and only seems to lie in the future.
    if any(each.period and each.period.start == start and each.contents.files for each in view.not_begun):
        return None
    period = last.period._replace(start=start, end=start + (last.period.end - last.period.start))
    if monthly:
        habit = _monthly(view, runs[-RECENT_RUNS:], period, pace.interval)
    else:
        # A load that came early counts from when it was due.
        habit = _of_runs(view, pace.arrivals, max(pace.arrivals[-1].time, last.end + pace.lag))
    return habit and habit._replace(next_period=period)


class _Waits:
    """How long after a slot the table's next data came."""

    def __init__(self, view: TableView, arrivals: Sequence[Arrival], interval: float) -> None:
        self.calendar = calendar = Calendar.of(view)
        self.interval = interval
        # How far from a slot the same run, or a stream's same pause, may lie on another day.
        self.leeway = interval / 2 or HOUR
        self.close = max(interval * CLOSE_SHARE, view.policy.batch_grace) if interval else HOUR
        self.starts = [calendar.slot(each.time) for each in arrivals]
        self.ends = self.starts if interval else [calendar.slot(each.until) for each in arrivals]

    def usual(self, slot: float) -> Usual | None:
        earlier = self.ends[1:-1] if self.interval else self._spaced_ends()
        return usual_of(peers_of(partial(self._wait, slot), slot, [self.starts[0], *earlier]), self.close)

    def _spaced_ends(self) -> list[float]:
        """Slots within `leeway` of each other see the same pause, which must count only once."""
        spaced: list[float] = []
        for end in reversed(self.ends[:-1]):
            if not spaced or spaced[-1] - end > self.leeway:
                spaced.append(end)
        return spaced[::-1]

    def _wait(self, judged: float, slot: float) -> float | None:
        first, last = bisect_right(self.starts, slot), bisect_right(self.ends, slot + self.leeway)
        if last == len(self.ends):
            return None
        # A pause counts once, where it began. Only a weekly rest also speaks for the same slot of another week.
        since = slot - self.ends[last - 1] if last else 0
        if abs(since) > min(self.leeway, DAY / 2) if self.interval else since > DAY:
            is_rest = self.interval <= SPARSE and self.starts[last] - self.ends[last - 1] < WEEK
            if not is_rest or round(judged - slot) % WEEK:
                return None
        wait = 0.0
        for at in range(max(first, 1), last + 1):
            pause = self.starts[at] - self.ends[at - 1]
            wait = max(wait, self.starts[at] - slot if self.interval or pause > self.leeway else pause)
        return None if self.calendar.is_odd(slot - self.interval, slot + wait) else wait

    def next_after(self, slot: float, behind: float) -> tuple[float, Usual] | None:
        """The slot from which to wait, and the usual wait. A run brings the data of `behind` seconds before."""
        calendar, limit = self.calendar, slot + LONGEST_HOLIDAY
        while usual := self.usual(slot):
            due = slot + usual.median
            if make_up := self._on_make_up_day(slot, due, behind):
                return make_up - usual.median, usual
            is_off = calendar.is_holiday(due) or calendar.is_holiday(due - behind)
            if not is_off or slot > limit or self._works_on_holidays():
                return slot, usual
            if self.interval > WEEK + DAY / 2:  # A rare run is put off, and not left out.
                slot += DAY
            else:
                slot = due + (0 if self.interval else self.leeway)
        return None

    def _on_make_up_day(self, slot: float, due: float, behind: float) -> float | None:
        if not self.calendar.holidays or self.interval > SPARSE:
            return None
        # A job that runs on Saturday for Friday follows the calendar of its data, and any other that of its runs.
        behind = behind if any(map(self.calendar.is_weekend, self.starts)) else 0
        sooner = (due - days * DAY for days in range(int((due - slot - self.leeway) // DAY), 0, -1))
        return next((each for each in sooner if self.calendar.is_make_up(each - behind)), None)

    def _works_on_holidays(self) -> bool:
        """It has not rested for a single day, although a holiday has passed."""
        stretches = zip(self.starts, self.ends, strict=True)
        worked = {day for start, end in stretches for day in range(int(start // DAY), int(end // DAY) + 1)}
        days = range(max(min(worked), max(worked) - 2 * DAYS_COMPARED), max(worked) - 1)
        return worked.issuperset(days) and any(self.calendar.is_holiday(day * DAY) for day in days)


def _of_stream(view: TableView, arrivals: Sequence[Arrival]) -> Habit | None:
    waits, latest = _Waits(view, arrivals, 0), view.derived(last_data)
    if not (found := waits.next_after(waits.calendar.slot(latest), 0)):
        return None
    slot, usual = found
    roll = view.derived(writer_of).usual_gap or 0
    expected = max(waits.calendar.timestamp(slot + usual.median), latest)
    # Short pauses are its pace. After a long one, it has a usual time at which it wakes.
    pace = max(roll, usual.high) if usual.high <= waits.leeway else roll
    grace = max(view.policy.quiet_period, MISSED_ROLLS * pace - min(usual.high, pace), usual.reach_above)
    return Habit(0, expected, expected + usual.high - usual.median + grace, usual.is_steady)


def _of_runs(view: TableView, arrivals: Sequence[Arrival], since: float) -> Habit | None:
    recent = arrivals[-RECENT_RUNS - 1 :]
    interval = median_low(later.time - earlier.time for earlier, later in pairwise(recent))
    waits = _Waits(view, arrivals, max(interval, 1))
    behind = median(each.time - (each.load.start + each.load.end) / 2 if each.load else 0 for each in recent)
    if not (found := waits.next_after(waits.calendar.slot(since), behind if interval <= SPARSE else 0)):
        return None
    slot, usual = found
    if not usual.is_steady and len(arrivals) < MIN_HISTORY:
        return None
    return _habit(view, waits.calendar, slot, usual, interval)


def _monthly(view: TableView, runs: Sequence[Load], period: Period, interval: float) -> Habit | None:
    """Months differ in length, so the wait is counted from the end of the period."""
    lags = [run.first_write - run.end for run in reversed(runs)]
    usual = usual_of(Peers(lags, lags, [(lag, lags) for lag in lags]), interval / 2)
    calendar = Calendar.of(view)
    assert usual
    end = period.end if period.grain <= DAY else (period.start + timedelta(days=31)).replace(day=1)
    slot = slot_of(end) + view.shift
    while calendar.is_holiday(slot + usual.median):
        slot += DAY
    return _habit(view, calendar, slot, usual, interval)


def _habit(view: TableView, calendar: Calendar, slot: float, usual: Usual, interval: float) -> Habit:
    least = max(view.policy.batch_grace, GRACE_SHARE * interval if interval > SPARSE else 0)
    reach = usual.high - usual.median + usual.reach_above
    if usual.is_steady:
        reach = min(reach, max(LONGEST_GRACE_SHARE * interval, 2 * least))
    expected = calendar.timestamp(slot + usual.median)
    return Habit(interval, expected, expected + max(reach, least + usual.high - usual.median), usual.is_steady)


def _next_start(view: TableView, runs: Sequence[Load], last: Load, interval: float) -> datetime:
    length = timedelta(seconds=view.step or DAY)
    steps = max(round(interval / length.total_seconds()), 1)
    series = Series(view, (run.partitions[0] for run in runs))
    usual = view.step and series.next_usual(last.period.start + steps // 2 * length)
    return usual or last.period.start + steps * length


def _in_next_month(runs: Sequence[Load], interval: float) -> datetime | None:
    """A day that varies, such as the last working day, may come a weekend later than any so far."""
    days = {run.period.start.day for run in runs}
    if not MONTH_LENGTHS[0] <= interval <= MONTH_LENGTHS[1] or max(days) - min(days) >= 7:
        return None
    month = runs[-1].period.start.replace(day=1) + timedelta(days=31)
    day = max(days) + (2 if len(days) > 1 else 0)
    return month.replace(day=min(day, monthrange(month.year, month.month)[1]))
