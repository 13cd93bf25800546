"""A model of what the writer does now, from which the files under other settings follow."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from math import ceil
from statistics import median
from typing import NamedTuple

from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import RECENT_PARTITIONS, WriterProfile, writer_of
from monitor.model.text import DAY

# A job has changed once this many periods have had this many times more, or fewer, files than those before.
SETTLED_PERIODS, CHANGE = 3, 5


class Load(NamedTuple):
    """What one partition receives."""

    files: float
    size: float
    # How many subtasks really write to it at once. A keyed stream can reach it through only one.
    writers: float
    # The stretches of time in which it receives rows.
    spans: Sequence[tuple[float, float]]

    def rolls(self, interval: float) -> float:
        """The files that one subtask makes: one to begin with, and one for each interval that holds rows."""
        busy = sum(end - start for start, end in self.spans)
        pauses = (later[0] - earlier[1] for earlier, later in pairwise(self.spans))
        return 1 + (busy + sum(min(pause, interval) for pause in pauses)) / interval


class Forecast(NamedTuple):
    files: float
    size: float
    # False when the data has no pace, and `files` counts the whole table.
    per_day: bool

    @property
    def average(self) -> float:
        return self.size / self.files


class Workload(NamedTuple):
    loads: Sequence[Load]
    # The time that they cover. None when partitions have no time and the writer no pace.
    seconds: float | None
    # False when it is scaled up from a partition that is still filling.
    measured: bool

    @property
    def now(self) -> Forecast:
        return self._forecast(sum(load.files for load in self.loads))

    def streamed(self, interval: float, writers: float, largest: int) -> Forecast:
        counts = (max(min(load.writers, writers) * load.rolls(interval), load.size / largest) for load in self.loads)
        return self._forecast(sum(counts))

    def merged(self, target: int, fewest: int = 1) -> Forecast:
        counts = (min(max(ceil(load.size / target), fewest), load.files) for load in self.loads)
        return self._forecast(sum(counts))

    def _forecast(self, files: float) -> Forecast:
        scale = DAY / self.seconds if self.seconds else 1
        return Forecast(files * scale, sum(load.size for load in self.loads) * scale, per_day=bool(self.seconds))


def workload_of(view: TableView) -> Workload | None:
    writer = view.derived(writer_of)
    written = _written_by(view, writer)
    if not written:
        return None
    if whole := _whole_periods(view, writer, written):
        return Workload([_load(each, writer) for each in whole], whole[-1].end - whole[0].start, measured=True)
    if not writer.roll_interval:
        return Workload([_load(each, writer) for each in written], None, measured=True)
    latest = max(written, key=lambda each: each.contents.last_write)
    length = latest.end - latest.start if latest.period else DAY
    active = [
        each
        for each in written
        if each.start == latest.start and latest.contents.last_write - each.contents.last_write < length
    ]
    return Workload([_scaled(each, writer, writer.roll_interval, length) for each in active], length, measured=False)


def _written_by(view: TableView, writer: WriterProfile) -> list[PartitionView]:
    """A rewritten partition says nothing about the stream that first wrote it."""
    written = [each for each in view.dated or view.partitions if each.contents.files]
    if not writer.is_streaming:
        return written
    return [each for each in written if each.contents.trace and each.contents.trace.kind == writer.kind]


def _whole_periods(view: TableView, writer: WriterProfile, written: Sequence[PartitionView]) -> list[PartitionView]:
    """The recent partitions that have passed, and that the present job wrote from their beginning."""
    if not view.dated:
        return []
    passed = [each for each in written if each.end <= view.now]
    if writer.is_streaming:
        others = [each.start for each in written if _has_earlier_run(each, writer) or is_backlog(each, writer)]
        began = max(others, default=written[0].start)
        passed = [each for each in passed if began < each.start < written[-1].start]
    starts = sorted({each.start for each in passed})[-RECENT_PARTITIONS:]
    recent = [each for each in passed if each.start >= starts[0]]
    return recent if writer.is_streaming else _since_the_last_change(recent)


def _since_the_last_change(partitions: list[PartitionView]) -> list[PartitionView]:
    """A batch job that now makes far more or far fewer files is described by what it does now."""
    files: Counter[float] = Counter()
    for each in partitions:
        files[each.start] += each.contents.files
    newest_first = sorted(files, reverse=True)
    if len(newest_first) <= SETTLED_PERIODS:
        return partitions
    usual = median(files[start] for start in newest_first[:SETTLED_PERIODS])
    alike = list(takewhile(lambda start: 1 / CHANGE < files[start] / usual < CHANGE, newest_first))
    return [each for each in partitions if each.start >= alike[-1]] if len(alike) >= SETTLED_PERIODS else partitions


def is_backlog(partition: PartitionView, writer: WriterProfile) -> bool:
    """A stream that catches up fills a past partition in a burst, which shows nothing of its usual pace."""
    contents, length = partition.contents, partition.end - partition.start
    if not (writer.is_streaming and writer.roll_interval and partition.period):
        return False
    is_late = contents.first_write > partition.end + 2 * writer.roll_interval
    return is_late and contents.last_write - contents.first_write + writer.roll_interval < length / 2


def _has_earlier_run(partition: PartitionView, writer: WriterProfile) -> bool:
    return bool(writer.run and partition.contents.trace and partition.contents.trace.runs != (writer.run,))


def _load(partition: PartitionView, writer: WriterProfile) -> Load:
    contents = partition.contents
    load = Load(contents.units, contents.size, 1, contents.spans)
    rolls = load.rolls(writer.roll_interval) if writer.roll_interval else 1
    return load._replace(writers=load.files / rolls)


def _scaled(partition: PartitionView, writer: WriterProfile, interval: float, length: float) -> Load:
    contents, trace = partition.contents, partition.contents.trace
    load = _load(partition, writer)
    if trace and (_has_earlier_run(partition, writer) or not partition.period):  # It has files from other settings.
        load = load._replace(writers=1 if writer.compacts else trace.parallelism or 1)
    size = contents.size * length / (contents.last_write - contents.first_write + interval)
    load = load._replace(size=size, spans=[(0, length)])
    return load._replace(files=load.writers * load.rolls(interval))
