"""A table's periods as a regular series in time, which may skip some hours or days by design."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median_low

from monitor.judge.habits.loads import HISTORY, MAX_KEPT
from monitor.judge.habits.peers import WEEK, WEEK_DAYS, Calendar, around, slot_of, wall_of
from monitor.judge.view.calendar import timestamp_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.text import DAY

# A table that is nearly always there has one hole, and one more in this many periods, up to a few.
PERIODS_PER_HOLE, MOST_HOLES = 25, 4
# In another table, the periods this near in the day must never have been absent, beyond what luck would explain.
NEIGHBOURS, LUCK = 3, 0.05
# In the first kind, one other day may have lacked them, or one in this many.
DAYS_PER_HOLE = 10
# The peers on either side that show whether the table has taken up a new weekly rest.
NEAREST_WEEKS = 4
# With no other day to compare, a longer hole may be a night.
LONGEST_UNCOMPARED_GAP = 2


class Series:
    def __init__(self, view: TableView, partitions: Iterable[PartitionView]) -> None:
        """The view must have a step, and some of the partitions a time."""
        # The view keeps this object, and a reference back would leave both to the garbage collector's long pauses.
        self._calendar, self._shift = Calendar.of(view), view.shift
        self.step = timedelta(seconds=view.step or DAY)
        by_start = {partition.period.start: partition for partition in partitions if partition.period}
        self.last = max(by_start)
        since = self.last - min(timedelta(seconds=HISTORY), MAX_KEPT * self.step)
        self.present: dict[datetime, PartitionView] = {key: each for key, each in by_start.items() if key >= since}
        self.first = min(self.present)
        self._slots = set(map(slot_of, self.present))
        self._range = slot_of(self.first), slot_of(self.last)
        self._times = Counter(slot % DAY for slot in self._slots)
        self._days = {slot // DAY for slot in self._slots}

    def timestamp(self, start: datetime) -> float:
        return timestamp_of(start, self._calendar.zone) + self._shift

    def lacks(self, start: datetime) -> bool:
        return start not in self.present and self._exists(start)

    def is_usual(self, start: datetime) -> bool | None:
        """Whether most of its peers are there. None if it has no peers."""
        slot = slot_of(start)
        if self._calendar.holidays and any(map(self._calendar.is_holiday, (slot, slot + self._lag))):
            return False
        weekly = list(self._presence(around(slot, WEEK, HISTORY // WEEK)).values())
        rests = any(peers and 2 * sum(peers) <= len(peers) for peers in (weekly, weekly[:NEAREST_WEEKS]))
        if rests and not self._calendar.is_make_up(slot):
            return False
        if not weekly and slot // DAY in self._first_rest:
            return False
        if self.step.days:
            return not self._calendar.is_make_up(slot) or 2 * len(self._days) > (self.last - self.first).days
        daily = self._presence(peer for peer in around(slot, DAY, WEEK_DAYS) if peer // DAY in self._days)
        return 2 * sum(daily.values()) > len(daily) if daily else None

    def next_usual(self, after: datetime) -> datetime | None:
        starts = (after + number * self.step for number in range(1, min(MAX_KEPT, timedelta(weeks=3) // self.step)))
        return next((start for start in starts if self._exists(start) and self.is_usual(start)), None)

    def is_dependable(self, start: datetime) -> bool:
        """Whether the peers of a usual period are nearly always there, so that its absence is no chance."""
        has_few_holes = len(self.holes) <= min(1 + len(self.present) // PERIODS_PER_HOLE, MOST_HOLES)
        if self.step.days:
            return has_few_holes
        step, own = self.step.total_seconds(), slot_of(start)
        near = (own + number * step for number in range(-NEIGHBOURS, NEIGHBOURS + 1))
        slots = {peer for slot in near if slot % DAY in self._times for peer in around(slot, DAY, HISTORY // DAY)}
        peers = self._presence(slot for slot in slots if slot // DAY in self._days)
        lacking_days = {round((peer - own) / DAY) for peer, is_there in peers.items() if not is_there}
        if has_few_holes:
            return len(lacking_days) <= max(len(self._days) / DAYS_PER_HOLE, 1)
        return not lacking_days and len(self.holes) * self._chance ** len(peers) < LUCK

    @cached_property
    def _outage(self) -> tuple[float, float]:
        """The periods around its longest hole, if that outlasts any weekly rest. One outage is no habit."""
        before, after = max(pairwise(sorted(self._slots)), key=lambda pair: pair[1] - pair[0], default=(0, 0))
        return (before, after) if after - before > WEEK else (0, 0)

    @cached_property
    def _lag(self) -> float:
        """How long after its start a period is usually written. A job may rest on a holiday, whatever day it loads."""
        return median_low(each.first_write - each.start for each in self.present.values())

    @cached_property
    def _chance(self) -> float:
        """How likely a period is to be there, on the days and at the times of day that the table mostly has."""
        absent = (slot for slot in map(slot_of, self._absent()) if slot // DAY in self._days)
        missed = sum(2 * self._times[slot % DAY] > len(self._days) for slot in absent)
        return len(self._slots) / (len(self._slots) + missed)

    @cached_property
    def holes(self) -> list[list[datetime]]:
        """Each run of absent periods whose peers are mostly there."""
        holes = []
        for _, run in groupby(enumerate(self._absent()), key=lambda item: item[1] - item[0] * self.step):
            verdicts = {start: self.is_usual(start) for _, start in run}
            is_short = len(verdicts) <= LONGEST_UNCOMPARED_GAP
            if hole := [start for start, usual in verdicts.items() if usual or (usual is None and is_short)]:
                holes.append(hole)
        return holes

    @cached_property
    def _first_rest(self) -> set[int]:
        """Until it has come round again, the longest run of days off may be a weekly rest. One day is likelier lost."""
        days = range(int(min(self._days)), int(max(self._days)))
        rests = [set(run) for is_written, run in groupby(days, self._days.__contains__) if not is_written]
        return max((rest for rest in rests if len(rest) > 1), key=len, default=set())

    def _absent(self) -> Iterator[datetime]:
        steps = (self.last - self.first) // self.step
        if steps >= len(self.present):
            yield from filter(self.lacks, (self.first + number * self.step for number in range(steps)))

    def _presence(self, peers: Iterable[float]) -> dict[float, bool]:
        (first, last), (before, after) = self._range, self._outage
        known = (peer for peer in peers if first <= peer <= last and not before < peer < after)
        return {peer: peer in self._slots for peer in known if not self._calendar.is_odd(peer, peer)}

    def _exists(self, start: datetime) -> bool:
        """The hour that the clocks skip in spring has no partition."""
        calendar = self._calendar
        return bool(self.step.days) or wall_of(calendar.slot(timestamp_of(start, calendar.zone))) == start


def series_of(view: TableView) -> Series | None:
    """An empty directory is no period, unless someone has committed it to say that there were no rows."""
    present = [each for each in view.dated if _holds_anything(each) or each.facts.registered_as]
    return Series(view, present) if view.step and present else None


def _holds_anything(partition: PartitionView) -> bool:
    contents = partition.contents
    return bool(contents.files or contents.unfinished or contents.unmerged or contents.superseded or contents.marker)
