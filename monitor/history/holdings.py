"""What each partition held, and which partitions have lost it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import log2
from typing import NamedTuple

from monitor.judge.view.table import PartitionView, TableView
from monitor.model.blind_spots import BlindSpots
from monitor.model.partitions import values_of
from monitor.model.text import DAY

# Shares of what a partition held. Another codec alone can make text twenty times smaller.
ALMOST_NOTHING, ALMOST_NOTHING_RECODED, MOST = 0.1, 0.01, 0.5
# A rerun need not match the lost load to the byte.
BACK = 0.8
# Fewer files that are this many times larger have been merged. Merging can save any share of the bytes.
MERGED = 2
# Removing the copy that a rerun appended leaves about half.
CLEARLY_UNDER_HALF = 0.45


class Held(NamedTuple):
    files: int
    size: int
    first_write: float = 0.0
    last_write: float = 0.0
    # Its period. Both are zero if it has none.
    start: float = 0.0
    end: float = 0.0
    codec: str | None = None
    is_registered: bool = False
    # Set when it is not at its path under the table's root.
    location: str | None = None

    @property
    def writing_time(self) -> float:
        return self.last_write - self.first_write


class Circumstances(NamedTuple):
    """What is known of the table that bears on why a partition has shrunk."""

    is_stream: bool = False
    # It has lately been given another format or codec.
    is_recoded: bool = False
    # Its format's own compactor may have run.
    is_compacted: bool = False


# By the partition's path, which is empty for an unpartitioned table.
Holdings = Mapping[str, Held]
NOTHING = Held(0, 0)


def time_of(held: Held) -> float:
    return held.start or held.last_write


def size_of(holdings: Holdings) -> int:
    return sum(each.size for each in holdings.values())


def writes_of(holdings: Holdings) -> tuple[float, float]:
    """When the oldest and the newest file were written."""
    first = min((each.first_write for each in holdings.values()), default=0.0)
    return first, max((each.last_write for each in holdings.values()), default=0.0)


def holdings_of(partitions: Iterable[PartitionView], now: float) -> dict[str, Held]:
    return {each.path: _held(each, now) for each in partitions if each.contents.files}


def _held(partition: PartitionView, now: float) -> Held:
    contents, location = partition.contents, partition.facts.location
    period = (partition.start, partition.end) if partition.start <= now + DAY else (0.0, 0.0)
    written = contents.files, contents.size, contents.first_write, contents.last_write
    return Held(*written, *period, contents.codec, bool(partition.facts.registered_as), location and str(location))


def seen_in(view: TableView, before: Holdings, now: float) -> dict[str, Held]:
    """What the table holds now. Where this scan could not look, that is what it held before."""
    facts, after = view.facts, holdings_of(view.partitions, now)
    blind = BlindSpots(facts.unread)
    for path, held in before.items():
        if path in after:
            if facts.metastore_error or not view.table.registers_in:
                after[path] = after[path]._replace(is_registered=held.is_registered)
        elif (facts.unread and (not path or blind.touch(path))) or (facts.metastore_error and held.location):
            after[path] = held
    return after


def less_expired(holdings: Holdings) -> Holdings:
    """Without the old directories that retention has dropped from the Metastore and left on disk."""
    oldest = min((time_of(each) for each in holdings.values() if each.is_registered and each.start), default=0.0)
    oldest = oldest or min((time_of(each) for each in holdings.values() if each.is_registered), default=0.0)
    return {path: each for path, each in holdings.items() if each.is_registered or time_of(each) >= oldest}


def shortfall(before: Holdings, after: Holdings, circumstances: Circumstances) -> dict[str, Held]:
    """The partitions whose data has gone, and has not turned up under another name, as they were."""
    lost = {
        path: held
        for path, held in less_expired(before).items()
        if held.size and has_gone(held, after.get(path, NOTHING), circumstances)
    }
    lost = lost and _not_replaced(lost, [held for path, held in after.items() if path not in before])
    return {} if lost and _is_regrouped(lost, after) else lost


def has_gone(before: Held, after: Held, circumstances: Circumstances) -> bool:
    if not after.size or (before.is_registered and not after.is_registered):
        return True
    if _is_merged(before, after, circumstances.is_compacted):
        return False
    is_only_removal = after.last_write <= before.last_write and not circumstances.is_compacted
    if is_only_removal and after.size < CLEARLY_UNDER_HALF * before.size:
        return True
    if circumstances.is_recoded or after.codec != before.codec:
        return after.size < ALMOST_NOTHING_RECODED * before.size
    if after.size < ALMOST_NOTHING * before.size:
        return True
    # One load that replaces another may well be smaller. That is for `load-size` to judge.
    is_rerun = after.first_write > before.last_write and not _has_many_loads(before, circumstances.is_stream)
    return not is_rerun and after.size < MOST * before.size and after.files < MOST * before.files


def _is_merged(before: Held, after: Held, is_compacted: bool) -> bool:
    growth_of_files = (after.size / after.files) / (before.size / before.files)
    if is_compacted:  # Each file may have held a version of the same rows, and then the merged one is no larger.
        return after.files <= before.files and growth_of_files >= ALMOST_NOTHING
    # The merged file is the newest, also where an earlier scan saw it beside its sources.
    return after.files < before.files and growth_of_files >= MERGED and after.last_write >= before.last_write


def is_back(lost: Held, now: Held, is_stream: bool) -> bool:
    """Later loads can fill a partition to its old size without bringing anything back."""
    if lost.is_registered and not now.is_registered:
        return False
    if not _has_many_loads(lost, is_stream):
        return now.size >= MOST * lost.size
    has_old_files = now.first_write <= lost.first_write
    return now.size >= BACK * lost.size and (has_old_files or now.writing_time <= lost.writing_time / 2)


def _has_many_loads(held: Held, is_stream: bool) -> bool:
    return held.writing_time > (0 if is_stream else DAY)


def _not_replaced(lost: Holdings, new: list[Held]) -> dict[str, Held]:
    """A renamed partition has the same files. One that was loaded again under another name has the same period."""
    renamed = {(each.files, each.size, each.last_write) for each in new}
    left = {path: each for path, each in lost.items() if (each.files, each.size, each.last_write) not in renamed}
    gains: Counter[tuple[float, float]] = Counter()
    for each in new:
        gains[each.start, each.end] += each.size
    for (start, end), gain in gains.items():
        inside = {path: each for path, each in left.items() if start <= each.start and each.end <= end}
        if gain >= MOST * size_of(inside):
            for path in inside:
                del left[path]
    return left


def _is_regrouped(lost: Holdings, after: Holdings) -> bool:
    """Whether the same time is now held under other keys, or in longer or shorter periods, as days become a month."""
    keys, grains = set(map(_keys_of, lost)), set(map(_grain_of, lost.values()))
    start, end = min(each.start for each in lost.values()), max(each.end for each in lost.values())
    written = min(each.last_write for each in lost.values())

    def may_hold_it(path: str, held: Held) -> bool:
        if not (start and held.start):
            return _keys_of(path) not in keys
        return held.start < end and held.end > start and (_grain_of(held) not in grains or _keys_of(path) not in keys)

    later = {path: each for path, each in after.items() if each.last_write >= written and may_hold_it(path, each)}
    return size_of(later) >= MOST * size_of(lost)


def _keys_of(path: str) -> tuple[str, ...]:
    return tuple(key for key, _ in values_of(path))


def _grain_of(held: Held) -> int:
    """The same for every month, and for days on which the clocks change."""
    return int(log2(1 + max(held.end - held.start, 0)))
