"""What the monitor has learned of a table: one sentence, and its recent arrivals against their usual range."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from monitor.judge.habits.arrivals import Arrival, arrivals_of, is_stream
from monitor.judge.habits.habit import SPARSE, Habit, habit_of
from monitor.judge.habits.loads import finished_loads
from monitor.judge.habits.peers import DAYS_COMPARED, LATEST_COMPARED, WEEK, WEEK_DAYS, Calendar
from monitor.judge.habits.usual import second_largest
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.text import DAY, HOUR

DRAWN = 14
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Recent(NamedTuple):
    # "bytes", or where those are unknown, "seconds" since the arrival before.
    unit: str
    # Each arrival's period or time, and its value. Oldest first.
    points: Sequence[tuple[str, float]]
    # The range of the earlier ones, with one odd one on each side set aside.
    low: float
    high: float

    def spell(self, value: float) -> str:
        return text.size(value) if self.unit == "bytes" else text.duration(value)

    @property
    def range(self) -> str:
        low, high = self.spell(self.low), self.spell(self.high)
        return f"about {high}" if low == high else f"{low.removesuffix(' ' + high.partition(' ')[2])} to {high}"


def recent_of(view: TableView) -> Recent | None:
    arrivals = view.derived(arrivals_of)[-LATEST_COMPARED:]
    points: list[tuple[str, float]]
    if loads := view.derived(finished_loads)[-LATEST_COMPARED:]:
        unit, points = "bytes", [(load.label, load.size) for load in loads]
    elif all(each.size is not None for each in arrivals):
        unit, points = "bytes", [(view.when(each.time), each.size or 0) for each in arrivals]
    else:
        unit, points = "seconds", [(view.when(b.time), b.time - a.until) for a, b in pairwise(arrivals)]
    earlier = [value for _, value in points[:-1]]
    if len(earlier) < 2:
        return None
    low, high = sorted((-second_largest(-value for value in earlier), second_largest(earlier)))
    return Recent(unit, points[-DRAWN:], low, high)


def sentence_of(view: TableView) -> str | None:
    """Such as "loads on working days at about 03:10, of 41 to 47 GiB; the next is due by 06:00"."""
    if view.facts.on_disk or not view.sees_newest or not (habit := view.derived(habit_of)):
        return None
    arrivals, recent = view.derived(arrivals_of), view.derived(recent_of)
    pace = f"loads {_schedule(view, habit, arrivals)}" if habit.interval else f"streams {_days(view, arrivals)}"
    if recent and recent.unit == "bytes":
        is_per_load = not view.derived(is_stream) and (arrivals[-1].load or not view.dated)
        pace += f", of {recent.range}" if is_per_load else f", with {recent.range} in a period"
    if view.policy.freshness:
        return f"{pace}; its freshness is {text.duration(view.policy.freshness)}"
    due = view.when(habit.deadline)
    if view.now > habit.deadline:
        return f"{pace}; the next was due by {due}"
    return f"{pace}; the next is due by {due.removeprefix(view.when(view.now).partition(' ')[0]).strip()}"


def _schedule(view: TableView, habit: Habit, arrivals: Sequence[Arrival]) -> str:
    if not habit.is_steady:
        return f"irregularly, about every {text.duration(habit.interval)}"
    if habit.interval < DAY - 4 * HOUR:
        return f"about every {text.duration(habit.interval)}, {_days(view, arrivals)}"
    at = f"at about {datetime.fromtimestamp(round(habit.expected / 300) * 300, view.zone):%H:%M}"
    is_weekly = habit.interval <= SPARSE or abs(habit.interval - WEEK) < DAY / 2
    return f"{_days(view, arrivals)} {at}" if is_weekly else f"about every {text.duration(habit.interval)}, {at}"


def _days(view: TableView, arrivals: Sequence[Arrival]) -> str:
    """The days of the week on which it is mostly written."""
    slot, since = Calendar.of(view).slot, arrivals[-1].until - DAYS_COMPARED * DAY
    stretches = ((slot(max(each.time, since)), slot(each.until)) for each in arrivals if each.until > since)
    days = {day for start, end in stretches for day in range(int(start // DAY), int(end // DAY) + 1)}
    span = range(min(days), max(days) + 1)
    # 1970 began on a Thursday.
    written, passed = (Counter((day + 3) % WEEK_DAYS for day in each) for each in (days, span))
    shares = {day: count / passed[day] for day, count in written.items()}
    usual = sorted(day for day, share in shares.items() if 2 * share >= max(shares.values()))
    # A single day without data was more likely lost than taken off.
    if len(usual) == WEEK_DAYS or len(span) <= max(WEEK_DAYS, len(days) + 1):
        return "every day"
    if usual == [0, 1, 2, 3, 4]:
        return "on working days"
    if len(usual) > WEEK_DAYS / 2:
        return "every day but " + " and ".join(name for day, name in enumerate(WEEKDAYS) if day not in usual)
    return "on " + " and ".join(f"{WEEKDAYS[day]}s" for day in usual)
