"""Whether a load's size is unusual. Sizes are compared as logarithms, so that only their ratios count."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from math import expm1, inf, log, log1p
from statistics import median
from typing import NamedTuple

from monitor.judge.habits.arrivals import is_rewritten
from monitor.judge.habits.loads import MIN_HISTORY, MIN_KEPT, Load, bursts_of, history_before, loads_of, only_like
from monitor.judge.habits.peers import WEEK, WEEK_DAYS, Calendar, Peers, peers_of, slot_of
from monitor.judge.habits.usual import STEADY_SHARE, Usual, usual_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import writer_of

ALIKE = log(1.12)
# However steady a table is, a load between these shares of its usual size is no fault.
SMALL, LARGE = 0.6, 6
# Where sizes swing widely, the usual size is taken as no more than this many of the table's small loads.
WIDEST_SWING = 3
# Until a new kind of load has a usual size of its own, it may be this much further below `min_load_ratio`.
NEW_KIND_SHRINKS = 5
# A table that has been small for more periods than this has a new usual size. Nothing is never a usual size.
LONGEST_SHORTFALL = 7
# The bursts of a repeated load are alike, and together have this many times the usual files.
LEAST_BURST_RATIO, LEAST_FILES_RATIO = 0.4, 1.5
# Equal copies show a frozen source if there are this many, and so long a standstill is this unlikely by chance.
FROZEN_COPIES, FROZEN_CHANCE = 3, 0.01


class Shortfall(NamedTuple):
    # Oldest first.
    loads: Sequence[Load]
    usual_size: float


def usual_size(view: TableView, load: Load, earlier: Sequence[Load]) -> Usual | None:
    """Of the logarithm of its bytes. In a table that grows steadily, each peer counts as large as it would be now."""
    if growth := _growth(earlier):
        grown = _peers(view, load, earlier, lambda each: log1p(each.size) + growth * (load.start - each.start))
        if (usual := usual_of(grown, ALIKE)) and usual.is_steady:
            return usual
    return usual_of(_peers(view, load, earlier, lambda each: log1p(each.size)), ALIKE)


def _growth(loads: Sequence[Load]) -> float:
    """Per second. Loads are compared seven apart, so that a daily table's weekly cycle is no growth."""
    pairs = list(zip(loads, loads[WEEK_DAYS:], strict=False))[-MIN_KEPT:]
    return median([(log1p(new.size) - log1p(old.size)) / (new.start - old.start) for old, new in pairs] or [0])


def shortfall_of(view: TableView, loads: Sequence[Load]) -> Shortfall | None:
    """The newest loads, if each is too small beside those that came before them all."""
    limit = view.policy.min_load_ratio * max((load.size for load in loads), default=0)
    small = len(list(takewhile(lambda load: load.size < limit, reversed(loads))))
    empty = len(list(takewhile(lambda load: not load.size, reversed(loads))))
    for length in range(max(min(small, LONGEST_SHORTFALL), empty, 1), 0, -1):
        earlier, newest = loads[:-length], loads[-length:]
        if history_before(earlier) and all(sizes := [_missed_size(view, load, earlier) for load in newest]):
            return Shortfall(newest, sizes[-1])
    return None


def _missed_size(view: TableView, load: Load, earlier: Sequence[Load]) -> float:
    """The usual size, if the load is too far below it. Otherwise zero."""
    ratio = view.policy.min_load_ratio
    if load.size >= max(ratio, SMALL) * max(each.size for each in earlier) or (load.size and _is_holiday(view, load)):
        return 0
    alike = _of_its_kind(view, load, earlier)
    if not (usual := usual_size(view, load, alike or earlier)):
        return 0
    typical = expm1(min(usual.median, usual.low - usual.below + log(WIDEST_SWING)))
    floor = ratio * typical / (1 if alike else NEW_KIND_SHRINKS)
    learned = min(usual.low + log(SMALL), usual.low - usual.reach_below) if _spans_a_week(load, alike) else -inf
    is_small = load.size + 1 < floor or log1p(load.size) < learned
    return expm1(usual.median) if is_small else 0


def exceeded_size(view: TableView, loads: Sequence[Load]) -> float:
    """The usual size, if the newest load is far above it and above any spike of the past. Otherwise zero."""
    load, earlier = loads[-1], loads[:-1]
    if not earlier or load.size <= 2 * max(each.size for each in earlier):
        return 0
    alike = _of_its_kind(view, load, earlier)
    usual = usual_size(view, load, alike) if _spans_a_week(load, alike) else None
    is_large = usual and usual.is_steady and log1p(load.size) > usual.high + max(log(LARGE), usual.reach_above)
    return expm1(usual.median) if usual and is_large else 0


def frozen_copies(view: TableView, loads: Sequence[Load]) -> Sequence[Load]:
    """The newest loads, if they are equal to the byte, in a table that used to grow and never stood still so long."""
    working = (load for load in loads if not _is_holiday(view, load))
    *before, copies = [list(run) for _, run in groupby(working, lambda load: load.size)] or [[]]
    if len(copies) < FROZEN_COPIES or not copies[0].size or len(before) < MIN_HISTORY:
        return ()
    growths = [later[0].size > earlier[0].size for earlier, later in pairwise(before)]
    stood_still = 1 - len(before) / sum(map(len, before))
    is_unusual = len(copies) > max(map(len, before)) and stood_still ** (len(copies) - 1) < FROZEN_CHANCE
    return copies if is_unusual and sum(growths) >= STEADY_SHARE * len(growths) else ()


def _of_its_kind(view: TableView, load: Load, earlier: Sequence[Load]) -> Sequence[Load]:
    """Another writer, format or codec starts a new usual size. A compaction's own files do not."""
    kind = _kind(load)
    alike = [each for each in earlier if _kind(each) == kind or not load.size or is_rewritten(view, each.partitions[0])]
    return alike if history_before(alike) else ()


def _kind(load: Load) -> object:
    contents = load.partitions[0].contents
    return contents.trace and contents.trace.kind, contents.codec, {each.text for each in contents.endings}


def _spans_a_week(load: Load, earlier: Sequence[Load]) -> bool:
    return bool(earlier) and slot_of(load.period.start) - slot_of(earlier[0].period.start) >= WEEK


def _is_holiday(view: TableView, load: Load) -> bool:
    if not view.policy.holidays or load.period.grain >= WEEK:
        return False
    return Calendar.of(view).is_holiday(slot_of(load.period.start))


def _peers(view: TableView, load: Load, earlier: Sequence[Load], measure: Callable[[Load], float]) -> Peers:
    measures = {slot_of(each.period.start): measure(each) for each in earlier if not _is_holiday(view, each)}
    return peers_of(measures.get, slot_of(load.period.start), list(measures) or [slot_of(load.period.start)])


def loaded_twice(view: TableView, loads: Sequence[Load], since: int = 0) -> Iterator[tuple[Load, PartitionView]]:
    """The partitions that seem to hold their rows more than once, in the loads from position `since` on."""
    for position, load in enumerate(loads[since:], since):
        for partition in load.partitions:
            if partition.contents.last_burst_size and _is_repeated(view, partition, load, loads[:position]):
                yield load, partition


def doubled_paths(view: TableView) -> set[str]:
    loads = [] if view.derived(writer_of).is_streaming else view.derived(loads_of)
    return {partition.path for _, partition in loaded_twice(view, loads)}


def _is_repeated(view: TableView, partition: PartitionView, load: Load, earlier: Sequence[Load]) -> bool:
    """Several bursts of the usual size, where the same region of the earlier periods had one."""
    contents, bursts = partition.contents, len(bursts_of(partition))
    # The hour that the clocks repeat in autumn is rightly loaded twice.
    if bursts < 2 or load.end - load.start >= 1.5 * (load.period.end - load.period.start).total_seconds():
        return False
    smaller, larger = sorted(((contents.size - contents.last_burst_size) / (bursts - 1), contents.last_burst_size))
    if smaller < LEAST_BURST_RATIO * larger:
        return False
    region = only_like(history_before(earlier), [partition])
    single = [each for each in region if len(bursts_of(each.partitions[0])) == 1]
    if len(single) < max(MIN_HISTORY - 1, 0.8 * len(region)):
        return False
    files = _peers(view, load, single, lambda each: each.files).closest or [inf]
    sizes = _peers(view, load, single, lambda each: each.size).closest or [inf]
    return contents.files >= LEAST_FILES_RATIO * median(files) and smaller >= LEAST_BURST_RATIO * median(sizes)
