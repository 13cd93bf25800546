"""Whether a load is much smaller than the table's usual ones, or twice as large because it ran twice."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import takewhile
from statistics import median, median_low
from typing import NamedTuple

from monitor.judge.habits.loads import MIN_HISTORY, Load, bursts_of, loads_of, other_values
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import writer_of
from monitor.model.text import DAY

SATURDAY = 5
PERIODS_COMPARED = 28
# Hours and minutes are compared over this long, so that each has been seen on the same day of the week.
SHORT_PERIODS_COMPARED_OVER = 8 * DAY
# A table that has been small for more periods than this has a new usual size. Nothing is never a usual size.
LONGEST_SHORTFALL = 7
# The bursts of a repeated load are alike, and together have this many times the usual files.
LEAST_BURST_RATIO, LEAST_FILES_RATIO = 0.4, 1.5


class Shortfall(NamedTuple):
    # Oldest first.
    loads: Sequence[Load]
    usual_size: float


def history_before(loads: Sequence[Load]) -> Sequence[Load]:
    """The newest of these that a later load is compared with. Empty if they are too few."""
    if len(loads) < MIN_HISTORY:
        return ()
    if loads[-1].period.grain >= DAY:
        return loads[-PERIODS_COMPARED:]
    recent = [load for load in loads if loads[-1].start - load.start < SHORT_PERIODS_COMPARED_OVER]
    return recent if recent[-1].start - recent[0].start >= 2 * DAY and len(recent) >= MIN_HISTORY else ()


def shortfall_of(loads: Sequence[Load], ratio: float) -> Shortfall | None:
    """The newest loads, if each is far smaller than those that came before them all."""
    empty = len(list(takewhile(lambda load: not load.size, reversed(loads))))
    for length in range(min(max(LONGEST_SHORTFALL, empty), len(loads)), 0, -1):
        history, newest = history_before(loads[:-length]), loads[-length:]
        if history and all(_is_small(load, history, ratio) for load in reversed(newest)):
            return Shortfall(newest, median(load.size for load in history))
    return None


def loaded_twice(loads: Sequence[Load], since: int = 0) -> Iterator[tuple[Load, PartitionView]]:
    """The partitions that seem to hold their rows more than once, in the loads from position `since` on."""
    for position, load in enumerate(loads[since:], since):
        for partition in load.partitions:
            if partition.contents.last_burst_size and _is_repeated(partition, load, history_before(loads[:position])):
                yield load, partition


def doubled_paths(view: TableView) -> set[str]:
    loads = [] if view.derived(writer_of).is_streaming else view.derived(loads_of)
    return {partition.path for _, partition in loaded_twice(loads)}


def _is_repeated(partition: PartitionView, load: Load, history: Sequence[Load]) -> bool:
    """Several bursts of the usual size, where the same region of the earlier periods had one."""
    contents, bursts = partition.contents, len(bursts_of(partition))
    if bursts < 2:
        return False
    smaller, larger = sorted(((contents.size - contents.last_burst_size) / (bursts - 1), contents.last_burst_size))
    if smaller < LEAST_BURST_RATIO * larger:
        return False
    values = other_values(partition)
    earlier = {each.start: each for past in history for each in past.partitions if other_values(each) == values}
    single = {start: each.contents for start, each in earlier.items() if len(bursts_of(each)) == 1}
    if len(single) < max(MIN_HISTORY - 1, 0.8 * len(earlier)):
        return False
    alike = [single[past.start] for past in _same_time_of_week(load, history) if past.start in single]
    usual = alike if len(alike) > 1 else list(single.values())
    has_more_files = contents.files >= LEAST_FILES_RATIO * median(each.files for each in usual)
    return has_more_files and smaller >= LEAST_BURST_RATIO * median(each.size for each in usual)


def _is_small(load: Load, history: Sequence[Load], ratio: float) -> bool:
    """Measured against the table's quiet days, so that a weekend or a holiday is no fault, and a spike no standard."""
    sizes = sorted(each.size for each in history)
    quiet = sizes[len(sizes) // 4]
    # A table that is often nearly empty has no usual size. One such load may have been a fault.
    rare = sizes[max(len(sizes) // 20, 1)]
    if load.size >= min(min(ratio, _spread(load, history) ** 2) * quiet, rare / 2):
        return False
    alike = [each.size for each in _same_time_of_week(load, history)]
    return not alike or load.size < ratio * median_low(alike)


def _spread(load: Load, history: Sequence[Load]) -> float:
    """The lower quartile over the upper, among working days or among weekends. Sizes that vary widely get more room."""
    is_weekend = load.period.start.weekday() >= SATURDAY
    sizes = sorted(each.size for each in history if (each.period.start.weekday() >= SATURDAY) == is_weekend)
    if len(sizes) < MIN_HISTORY or load.period.grain < DAY:  # Hours differ by the time of day, and not by chance.
        return 1.0
    return sizes[len(sizes) // 4] / max(sizes[-1 - len(sizes) // 4], 1)


def _same_time_of_week(load: Load, history: Sequence[Load]) -> list[Load]:
    return [each for each in history if not (load.period.start - each.period.start) % timedelta(weeks=1)]
