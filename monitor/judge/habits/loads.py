"""A dated table's recent periods, each with all of its partitions taken together."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import dropwhile, groupby
from math import inf
from operator import attrgetter
from typing import NamedTuple

from monitor.judge.habits.peers import LATEST_COMPARED, WEEK
from monitor.judge.habits.usual import second_largest
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import writer_of
from monitor.model.contents import Span
from monitor.model.partition_time import Period
from monitor.model.partitions import Values, values_of
from monitor.model.text import DAY

HISTORY = 63 * DAY
MIN_KEPT, MAX_KEPT = 64, 24 * 63
# A table needs this many earlier loads before one can be called unusual.
MIN_HISTORY = 7


class Load(NamedTuple):
    period: Period
    start: float
    end: float
    # Those that have files.
    partitions: Sequence[PartitionView]
    files: int
    size: int
    first_write: float
    last_write: float

    @property
    def label(self) -> str:
        return label_of(self.period)

    @property
    def path(self) -> str | None:
        """The directory that holds all of it, if one does."""
        depth = max(self.period.levels) + 1
        paths = {"/".join(each.path.split("/")[:depth]) for each in self.partitions}
        if len(self.partitions) == 1:
            return self.partitions[0].path
        return paths.pop() if len(paths) == 1 else None


def label_of(period: Period) -> str:
    spelling = "%Y-%m-%d %H:%M" if period.grain < DAY else "%Y-%m-%d" if period.grain == DAY else "%Y-%m"
    return period.start.strftime(spelling)


def start_of_label(label: object) -> datetime | None:
    """None for anything that `label_of` would not give."""
    for spelling in ("%Y-%m-%d %H:%M", "%Y-%m-%d", "%Y-%m"):
        with suppress(ValueError):
            return datetime.strptime(str(label), spelling)
    return None


def loads_of(view: TableView) -> list[Load]:
    """Oldest first."""
    loads: list[Load] = []
    written = (each for each in reversed(view.dated) if each.contents.files)
    for start, group in groupby(written, key=attrgetter("start")):
        if len(loads) >= MAX_KEPT or (len(loads) >= MIN_KEPT and loads[0].start - start > HISTORY):
            break
        partitions = list(group)[::-1]
        if period := partitions[0].period:
            loads.append(load_of(period, partitions))
    return loads[::-1]


def finished_loads(view: TableView) -> list[Load]:
    return finished(view, view.derived(loads_of))


def finished(view: TableView, loads: Sequence[Load]) -> list[Load]:
    """The loads, less the newest while they may still be arriving, by how long the earlier ones took."""
    durations = sorted(load.last_write - load.first_write for load in loads[-2 * MIN_HISTORY - 1 : -1])
    if not durations:
        return []
    usual, period = durations[len(durations) // 2], max(loads[-1].end - loads[-1].start, DAY)
    # A load that took a whole period longer was mended later, and the longest of the rest may have been topped up.
    longest = second_largest([each for each in durations if each < usual + period])
    takes = min(longest + (longest - usual), usual + period)
    quiet, is_streaming = view.policy.quiet_period, view.derived(writer_of).is_streaming

    def may_be_arriving(load: Load) -> bool:
        window_end = load.end if is_streaming else 0
        return view.now < max(load.first_write + takes, load.last_write, window_end) + quiet

    return list(dropwhile(may_be_arriving, reversed(loads)))[::-1]


def history_before(loads: Sequence[Load]) -> Sequence[Load]:
    """The newest of these, which a later load is compared with. Empty if they are too few."""
    recent = [load for load in loads if loads[-1].start - load.start < WEEK + DAY]
    recent = max(recent, list(loads[-LATEST_COMPARED:]), key=len)
    return recent if len(recent) >= MIN_HISTORY and recent[-1].start - recent[0].start >= 2 * DAY else ()


def other_values(partition: PartitionView) -> Values:
    return values_besides(partition.period, partition.name)


def values_besides(period: Period | None, name: str) -> Values:
    """The keys and values that do not spell a partition's time, such as its region."""
    levels = period.levels if period else ()
    return tuple(pair for level, pair in enumerate(values_of(name)) if level not in levels)


def only_like(loads: Sequence[Load], partitions: Sequence[PartitionView]) -> list[Load]:
    """The loads, cut down to the regions that these partitions belong to."""
    wanted = set(map(other_values, partitions))
    groups = ([each for each in load.partitions if other_values(each) in wanted] for load in loads)
    return [load_of(load.period, group) for load, group in zip(loads, groups, strict=True) if group]


def loads_by_region(view: TableView) -> dict[Values, list[Load]]:
    regions = defaultdict(list)
    for load in view.derived(loads_of):
        for partition in load.partitions:
            regions[other_values(partition)].append(load_of(load.period, [partition]))
    return regions


def load_of(period: Period, partitions: Sequence[PartitionView]) -> Load:
    files, size, first, last = 0, 0, inf, -inf
    for partition in partitions:
        contents = partition.contents
        began = bursts_of(partition)[0][0] if contents.pauses else contents.first_write
        files, size = files + contents.files, size + contents.size
        first, last = min(first, began), max(last, contents.last_write)
    return Load(period, partitions[0].start, partitions[0].end, partitions, files, size, first, last)


def bursts_of(partition: PartitionView) -> Sequence[Span]:
    """When it was loaded. A file that was copied in with a time long before the partition's own is no load."""
    spans = partition.contents.spans
    return [span for span in spans if span[1] >= partition.start - DAY] or spans
