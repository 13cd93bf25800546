"""A table's partitions as a regular series in time, which may skip nights or weekends by design."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from monitor.judge.view.calendar import timestamp_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.text import DAY

LOOK_BACK_STEPS = 24 * 63
LOOK_BACK = timedelta(days=63)
SATURDAY = 5


class Series:
    def __init__(self, view: TableView, partitions: Iterable[PartitionView]) -> None:
        """The view must have a step, and some of the partitions a time."""
        # The view keeps this object, and a reference back would leave both to the garbage collector's long pauses.
        self._zone, self._shift = view.zone, view.shift
        self.step = timedelta(seconds=view.step or DAY)
        by_start = {partition.period.start: partition for partition in partitions if partition.period}
        self._days_written = {start.date() for start in by_start}
        self.last = max(by_start)
        since = self.last - min(LOOK_BACK, LOOK_BACK_STEPS * self.step)
        self.present: dict[datetime, PartitionView] = {key: each for key, each in by_start.items() if key >= since}
        self.first = min(self.present)

    def timestamp(self, slot: datetime) -> float:
        return timestamp_of(slot, self._zone) + self._shift

    def absent(self) -> Iterator[datetime]:
        steps = (self.last - self.first) // self.step
        if steps >= len(self.present):
            slots = (self.first + number * self.step for number in range(steps))
            yield from (slot for slot in slots if self.lacks(slot))

    def lacks(self, slot: datetime) -> bool:
        return slot not in self.present and self._exists(slot)

    def is_usual(self, slot: datetime) -> bool | None:
        """Whether the table usually has a partition at this time of the week. None if history cannot say."""
        weekly = self._peers(slot, timedelta(weeks=1), 8)
        if weekly and 2 * sum(peer in self.present for peer in weekly) <= len(weekly):
            return False
        if not weekly and slot.weekday() >= SATURDAY and not self._writes_on(slot):
            return False
        if self.step.days:
            return True
        daily = [peer for peer in self._peers(slot, timedelta(days=1), 7) if self._writes_on(peer)]
        return sum(peer in self.present for peer in daily) >= 0.75 * len(daily) if daily else None

    def next_usual(self, after: datetime) -> datetime | None:
        steps = min(LOOK_BACK_STEPS, timedelta(weeks=1) // self.step)  # What is usual comes back every week.
        slots = (after + number * self.step for number in range(1, steps + 1))
        return next((slot for slot in slots if self._exists(slot) and self.is_usual(slot)), None)

    def _peers(self, slot: datetime, cycle: timedelta, cycles: int) -> list[datetime]:
        others = (slot + number * cycle for number in range(-cycles, cycles + 1) if number)
        return [other for other in others if self.first <= other <= self.last]

    def _writes_on(self, slot: datetime) -> bool:
        return slot.date() in self._days_written

    def _exists(self, slot: datetime) -> bool:
        """The hour that the clocks skip in spring has no partition."""
        zone = self._zone
        return bool(self.step.days) or datetime.fromtimestamp(timestamp_of(slot, zone), zone).hour == slot.hour


def series_of(view: TableView) -> Series | None:
    """An empty directory is no period, unless someone has committed it to say that there were no rows."""
    present = [each for each in view.dated if _holds_anything(each) or each.facts.registered_as]
    return Series(view, present) if view.step and present else None


def _holds_anything(partition: PartitionView) -> bool:
    contents = partition.contents
    return bool(contents.files or contents.unfinished or contents.unmerged or contents.superseded or contents.marker)
