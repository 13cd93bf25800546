"""What each partition held, and which partitions have lost it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from monitor.judge.view.table import PartitionView, TableView
from monitor.model.blind_spots import BlindSpots
from monitor.model.text import DAY

# Shares of what a partition held. Another codec alone can make text twenty times smaller.
ALMOST_NOTHING, ALMOST_NOTHING_RECODED, MOST = 0.1, 0.01, 0.5
# A rerun need not match the lost load to the byte.
BACK = 0.8
# Fewer files that are this many times larger have been merged. Merging can save any share of the bytes.
MERGED = 2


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


# By the partition's path, which is empty for an unpartitioned table.
Holdings = Mapping[str, Held]
NOTHING = Held(0, 0)


def size_of(holdings: Holdings) -> int:
    return sum(each.size for each in holdings.values())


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


def shortfall(before: Holdings, after: Holdings, is_stream: bool) -> dict[str, Held]:
    """The partitions whose data has gone, and has not turned up under another name, as they were."""
    registered_from = min((each.start for each in before.values() if each.is_registered), default=0.0)
    lost = {
        path: held
        for path, held in before.items()
        # Directories that retention dropped from the Metastore earlier were no longer part of the table.
        if held.size and (held.is_registered or held.start >= registered_from)
        if has_gone(held, after.get(path, NOTHING), is_stream)
    }
    return _not_replaced(lost, [held for path, held in after.items() if path not in before]) if lost else lost


def has_gone(before: Held, after: Held, is_stream: bool) -> bool:
    if not after.size or (before.is_registered and not after.is_registered):
        return True
    if after.files < before.files and after.size / after.files >= MERGED * before.size / before.files:
        return False
    if after.codec != before.codec:
        return after.size < ALMOST_NOTHING_RECODED * before.size
    if after.size < ALMOST_NOTHING * before.size:
        return True
    # One load that replaces another may well be smaller. That is for `load-size` to judge.
    is_rerun = after.first_write > before.last_write and not _has_many_loads(before, is_stream)
    return not is_rerun and after.size < MOST * before.size and after.files < MOST * before.files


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
    """A renamed partition has the same files. One that was regrouped, as hours into a day, has the same period."""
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
