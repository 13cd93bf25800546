"""What an arrival is fairly compared with. Only this module knows about weeks and holidays.

A slot is a time on the table's wall clock, in seconds since 1970, so that every day is 24 hours long.
"""

from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from monitor.config.holidays import odd_days
from monitor.judge.view.calendar import timestamp_of
from monitor.judge.view.table import TableView
from monitor.model.text import DAY, HOUR

WEEK_DAYS = 7
WEEK = WEEK_DAYS * DAY
DAYS_COMPARED = 5 * WEEK_DAYS
LATEST_COMPARED = 4 * WEEK_DAYS
_EPOCH = datetime(1970, 1, 1)

# Some figure of what came at a slot, or None where that says nothing.
Measure = Callable[[float], float | None]


class Peers(NamedTuple):
    """The measures of a slot's peers, newest first."""

    # The same slot of the week, else of the day, else the latest few.
    closest: Sequence[float]
    # The last seven days, or the latest few. They follow a change sooner.
    recent: Sequence[float]
    # Earlier slots, each with its own closest peers. They show how far the table strays by chance.
    trials: Sequence[tuple[float, Sequence[float]]]


def peers_of(measure: Measure, slot: float, earlier: Sequence[float]) -> Peers:
    """`earlier` are the slots of the arrivals before this one, oldest first."""
    days_known = min(int((slot - earlier[0]) / DAY + 0.5), DAYS_COMPARED)
    days = [measure(slot - back * DAY) for back in range(1, days_known + 1)]
    daily = [value for value in days if value is not None]
    weeks = [[value for value in days[day::WEEK_DAYS] if value is not None] for day in range(WEEK_DAYS)]
    trials = [(week[at], _without(week, at) or daily) for week in weeks for at in range(len(week))]
    latest: list[float] = []
    if len(daily) < min(LATEST_COMPARED / 2, len(earlier)):
        known = {each: value for each in earlier[::-1][:LATEST_COMPARED] if (value := measure(each)) is not None}
        latest = list(known.values())
        if len(latest) > len(trials):
            trials = [
                (value, _same_slot(measure, each, earlier[0], slot) or _without(latest, at))
                for at, (each, value) in enumerate(known.items())
            ]
    closest = weeks[-1] or (daily if 2 * len(daily) > days_known else latest or daily)
    return Peers(closest, (daily or latest)[:WEEK_DAYS], trials)


def _same_slot(measure: Measure, slot: float, first: float, last: float) -> list[float]:
    for cycle in WEEK, DAY:
        others = (other for other in around(slot, cycle, WEEK_DAYS // 2) if first <= other < last)
        if values := [value for value in map(measure, others) if value is not None]:
            return values
    return []


def around(slot: float, cycle: float, cycles: int) -> list[float]:
    """Nearest first."""
    return [slot + side * number * cycle for number in range(1, cycles + 1) for side in (-1, 1)]


def _without(values: list[float], position: int) -> list[float]:
    return values[:position] + values[position + 1 :]


class Calendar(NamedTuple):
    zone: tzinfo
    holidays: tuple[str, ...]

    @classmethod
    def of(cls, view: TableView) -> "Calendar":
        return cls(view.zone, view.policy.holidays)

    def slot(self, timestamp: float) -> float:
        return timestamp + _offset(self.zone, timestamp // (HOUR / 2) * (HOUR / 2))

    def timestamp(self, slot: float) -> float:
        return timestamp_of(wall_of(slot // HOUR * HOUR), self.zone) + slot % HOUR

    def is_holiday(self, slot: float) -> bool:
        return bool(self.holidays) and (day := _date(slot)) in odd_days(self.holidays, day.year).holidays

    def is_make_up(self, slot: float) -> bool:
        return bool(self.holidays) and (day := _date(slot)) in odd_days(self.holidays, day.year).make_up

    def is_odd(self, first: float, last: float) -> bool:
        """Whether any day of this stretch is unlike its weekday, and so no one's peer."""
        days = range(int(first // DAY), int(last // DAY) + 1) if self.holidays else ()
        return any(self.is_holiday(day * DAY) or self.is_make_up(day * DAY) for day in days)

    def is_weekend(self, slot: float) -> bool:
        """As the countries with make-up days have it. No other verdict knows one weekday from another."""
        return _date(slot).isoweekday() > 5 and not self.is_make_up(slot)


def slot_of(wall: datetime) -> float:
    return (wall - _EPOCH).total_seconds()


def wall_of(slot: float) -> datetime:
    return _EPOCH + timedelta(seconds=slot)


def _date(slot: float) -> date:
    return wall_of(slot).date()


@lru_cache(maxsize=1 << 14)
def _offset(zone: tzinfo, timestamp: float) -> float:
    return (datetime.fromtimestamp(timestamp, zone).utcoffset() or timedelta()).total_seconds()
