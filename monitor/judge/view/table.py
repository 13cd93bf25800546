"""One table at one moment: its facts, read under its policy."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta, tzinfo
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar

from monitor.config.policy import Policy
from monitor.judge.view.calendar import Reading, calendar_of, skew_of, timestamp_of, usual_reading
from monitor.judge.view.format import Format, Scope
from monitor.judge.view.memo import Memo
from monitor.judge.view.odd_dates import Window, lead_of, premature_of, sentinels_of, strays_of
from monitor.judge.view.spellings import Misspelling, misspellings_of
from monitor.judge.view.twelve_hours import filled_twice
from monitor.model import text
from monitor.model.commit_options import CommitOptions
from monitor.model.facts import Contents, Partition, TableFacts
from monitor.model.findings import Severity
from monitor.model.job import Job
from monitor.model.partition_time import Period
from monitor.model.partitions import NULL_NAMES, values_of
from monitor.writers.base import AdviceOn, Writer

Derived = TypeVar("Derived")


class PartitionView(NamedTuple):
    path: str
    # What spells its values: the Metastore's name where it has one.
    name: str
    contents: Contents
    facts: Partition
    period: Period | None
    # Its time window, corrected for any skew or lead. Both are zero when it has none.
    start: float
    end: float
    # When it closed, or will if nothing more is written.
    closes: float
    # The start of its time window, or its first write if it is no part of a sequence in time.
    began: float

    @property
    def first_write(self) -> float:
        return self.contents.first_write or self.facts.modified

    @property
    def order(self) -> tuple[float, float]:
        """Its place in the order of writing."""
        return self.began, self.first_write


class Expertise(NamedTuple):
    """What only the packages above this one know of a table."""

    format: Format
    options: CommitOptions
    # By the kind of writer, where its advice needs a whole view.
    advice: Mapping[str, AdviceOn["TableView"]]


def _names_of(facts: TableFacts) -> list[str]:
    return [partition.registered_as or partition.path for partition in facts.partitions]


class TableView:
    """What is derived without reading `now` is kept for as long as the facts stay the same.

    So code in this class may read `_now` only for an answer that no later moment can change, once `_is_past`.
    """

    partitions: list[PartitionView]
    step: int | None
    period_of: Reading
    sentinels: set[str]
    misspellings: dict[str, Misspelling]
    # The partitions that show a 12-hour clock, oldest first. A table that has any is judged as if it had no dates.
    filled_twice: list[Partition]
    skew_hours: int
    shift: float
    _usual: list[Period | None]
    _strays: dict[str, str]
    _is_past: bool

    def __init__(
        self,
        facts: TableFacts,
        expertise: Expertise,
        policy: Policy,
        default_zone: tzinfo,
        now: float,
        seen_active: float = 0.0,
        earlier: "TableView | None" = None,
    ) -> None:
        """Whatever still holds is taken from `earlier`, the table's view at its last scan."""
        self._now, self._seen_active = now, seen_active
        self.format, self.options, self._advice = expertise
        policy = self.format.policy_for(facts, policy)
        self.facts, self.table, self.policy = facts, facts.table, policy
        self.zone: tzinfo = policy.timezone or self.options.zone or default_zone
        if earlier and (earlier._now > now or earlier._basis() != self._basis()):
            earlier = None
        if earlier and earlier._is_past and earlier.facts.partitions == facts.partitions:
            self._take_calendar(earlier)
            self._memo: Memo = earlier._memo.timeless() if earlier.facts == facts else Memo()
        else:
            self._make_calendar(earlier)
            self._memo = Memo()
        if earlier and (earlier.table.changed_at, earlier.table.pointer) != (self.table.changed_at, self.table.pointer):
            self._memo = Memo()

    @property
    def now(self) -> float:
        self._memo.note_the_moment()
        return self._now

    @property
    def job(self) -> Job | None:
        return self.facts.whereabouts.job

    @property
    def seen_active(self) -> float:
        """When an earlier scan saw the table written, which counts if all its files have gone."""
        self._memo.note_the_moment()
        return self._seen_active

    def _basis(self) -> object:
        """All that the calendar rests on, but for the partitions and the clock."""
        return self.policy, self.table, self.facts.format, self.zone, datetime.fromtimestamp(self._now, self.zone).year

    def _take_calendar(self, earlier: "TableView") -> None:
        self._usual, self.step, self.period_of = earlier._usual, earlier.step, earlier.period_of
        self._strays, self.sentinels, self._is_past = earlier._strays, earlier.sentinels, True
        self.misspellings, self.filled_twice = earlier.misspellings, earlier.filled_twice
        self.skew_hours, self.shift, self.partitions = earlier.skew_hours, earlier.shift, earlier.partitions

    def _make_calendar(self, earlier: "TableView | None") -> None:
        facts, now, read = self.facts, self._now, usual_reading(self.options.extractor)
        names, contents = _names_of(facts), [partition.contents for partition in facts.partitions]
        # No cache of parsed names is large enough for a warehouse, so each table keeps its own periods.
        known = dict(zip(_names_of(earlier.facts), earlier._usual, strict=True)) if earlier else {}
        self._usual = [known[name] if name in known else read(name) for name in names]
        spelled, self.step, self.period_of = calendar_of(names, contents, read, self._usual, self.zone)
        strays = strays_of(names, spelled)
        sentinels = sentinels_of(names, spelled, datetime.fromtimestamp(now, self.zone).year)
        self._strays = {facts.partitions[position].path: key for position, key in strays.items()}
        self.sentinels = {facts.partitions[position].path for position in sentinels}
        periods = list(spelled)
        for position in (*strays, *sentinels):
            periods[position] = None
        is_spelled = Scope.DIRECTORIES in self.format.scopes  # Other formats spell their partitions themselves.
        misspelled = misspellings_of(names, periods, self.table.integer_keys) if is_spelled else {}
        self.misspellings = {facts.partitions[position].path: each for position, each in misspelled.items()}
        for position in misspelled:
            periods[position] = None
        self.filled_twice = [facts.partitions[position] for position in filled_twice(periods, contents)]
        if self.filled_twice:
            periods, self.step = [None] * len(periods), None
        kept = earlier._views_of(facts.partitions, periods) if earlier else [None] * len(periods)
        was_shifted = earlier.shift if earlier else 0
        windows = [
            (0.0, 0.0, each)
            if not period
            else (old.start - was_shifted, old.end - was_shifted, each)
            if old
            else (timestamp_of(period.start, self.zone), timestamp_of(period.end, self.zone), each)
            for each, period, old in zip(contents, periods, kept, strict=True)
        ]
        timed = [window for window in windows if window[0]]
        self.skew_hours = skew_of(timed)
        # Added to a partition's time to give the time at which it is written.
        self.shift = self.skew_hours * text.HOUR or -lead_of(timed, now)
        # Every partition's time has begun, so that the calendar will be the same at any later moment.
        self._is_past = max([start for start, _, _ in timed], default=0) + max(self.shift, 0) <= now
        views = [
            old if old and self.shift == was_shifted else self._view(partition, name, period, window)
            for old, partition, name, period, window in zip(
                kept, facts.partitions, names, periods, windows, strict=True
            )
        ]
        # Oldest first.
        self.partitions = sorted(views, key=attrgetter("order"))

    def _views_of(
        self, partitions: Sequence[Partition], periods: Sequence[Period | None]
    ) -> list[PartitionView | None]:
        """For a later view: this one's record of each partition that is the same, and whose time had begun."""
        own = {id(each.facts): each for each in self.partitions if each.start <= self._now}
        views = map(own.get, map(id, partitions))
        return [view if view and view.period == period else None for view, period in zip(views, periods, strict=True)]

    def derived(self, derive: Callable[["TableView"], Derived]) -> Derived:
        """`derive(self)`, worked out once however many checks ask, and kept for later scans while it must hold."""
        result: Derived = self._memo.get(derive, self)
        return result

    def advice_for(self, writer: Writer) -> AdviceOn["TableView"]:
        return self._advice.get(writer.kind) or writer.advice()

    def is_open(self, partition: PartitionView) -> bool:
        if self._now >= partition.closes:
            return False
        self._memo.note_the_moment()
        return True

    def aged(self, severity: Severity, began: float) -> Severity:
        """History should not page anyone."""
        if self._now - began > self.policy.history_after:
            return "info"
        self._memo.note_the_moment()
        return severity

    def timestamp(self, wall: datetime) -> float:
        """When a time that partition values spell comes, for this table's writer."""
        return timestamp_of(wall, self.zone) + self.shift

    def is_in_sequence(self, partition: PartitionView) -> bool:
        """In a dated table, one with no time or a stray one says nothing about how far the writer has come."""
        return not self.dated or bool(partition.period and partition.start <= self.dated[-1].start)

    def ago(self, timestamp: float) -> str:
        return text.duration(max(self.now - timestamp, 0))

    def when(self, timestamp: float) -> str:
        return text.moment(timestamp, self.zone)

    @property
    def not_begun(self) -> Sequence[PartitionView]:
        """The partitions whose time lies ahead."""
        return [] if self._is_past else [each for each in self.partitions if each.start > self.now]

    @cached_property
    def dated(self) -> Sequence[PartitionView]:
        """The partitions that have a time, less any that lie in the future or that were written as strays there."""
        begun = [partition for partition in self.partitions if partition.period and partition.start <= self._now]
        return begun[: len(begun) - premature_of((each.start, each.end, each.contents) for each in reversed(begun))]

    @cached_property
    def null_partitions(self) -> Sequence[tuple[PartitionView, str]]:
        """Each partition with a null value, or a stray one in place of its time, and the first key that has it."""
        names = {*NULL_NAMES, self.policy.default_partition_name, self.options.null_name, *self.format.null_names(self)}
        spellings = [name for name in names if name]
        every_path = "\n".join([partition.name for partition in self.partitions])
        if not self._strays and "%" not in every_path and not any(name in every_path for name in spellings):
            return []
        found = []
        for partition in self.partitions:
            null_keys = (key for key, value in values_of(partition.name) if value in names)
            if (key := next(null_keys, self._strays.get(partition.path))) is not None:
                found.append((partition, key))
        return found

    @cached_property
    def sees_newest(self) -> bool:
        """Whether all that could not be read is older than what could."""
        if not self.facts.unread:
            return True
        newest = next((each.period for each in reversed(self.dated) if each.contents.files), None)
        return newest is not None and not self.may_hide_after(newest.start - timedelta(seconds=1))

    def may_hide_after(self, wall: datetime) -> bool:
        """Whether what could not be read may hold a period that ends after this time."""
        return bool(self.facts.unread) and (self._unread_until is None or self._unread_until > wall)

    @cached_property
    def _unread_until(self) -> datetime | None:
        """None if some of it has no time."""
        periods = [self.period_of(spot.path) for spot in self.facts.unread]
        return max(period.end for period in periods if period) if all(periods) else None

    def _view(self, partition: Partition, name: str, period: Period | None, window: Window) -> PartitionView:
        start, end, contents = window
        if period and self.shift:
            start, end = start + self.shift, end + self.shift
        first = contents.first_write or partition.modified
        last = contents.last_write or partition.modified
        if contents.unfinished or contents.unmerged:
            last = max(last, *(pile.newest for pile in (*contents.unfinished, contents.unmerged) if pile))
        closes = max(end, last + self.policy.quiet_period)
        # A stray date in the future must not make every real partition look like history.
        began = start if period and start <= self._now else first or start
        return PartitionView(partition.path, name, contents, partition, period, start, end, closes, began)
