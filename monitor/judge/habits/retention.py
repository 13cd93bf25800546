"""The oldest partitions, where a retention job has removed them from only one of storage and the Metastore."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from monitor.judge.habits.loads import values_besides
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.facts import Missing
from monitor.model.partition_time import Period
from monitor.model.partitions import Values


class _Entry(NamedTuple):
    name: str
    period: Period
    is_kept: bool
    is_read: bool = True


def expired_on_disk(view: TableView) -> list[Missing]:
    """Registered partitions whose directories were deleted. Oldest first."""
    gone = {each.name: (each, period) for each in view.facts.missing if (period := view.period_of(each.name))}
    if not gone:
        return []
    kept = (_Entry(each.name, each.period, True) for each in view.dated if each.period and each.contents.files)
    expired = _oldest_runs(view, [*kept, *(_Entry(name, period, False) for name, (_, period) in gone.items())])
    return [gone[name][0] for name in expired]


def expired_in_metastore(view: TableView) -> list[PartitionView]:
    """Directories whose partitions were dropped, as DROP PARTITION leaves an external table. Oldest first."""
    if all(each.facts.registered_as for each in view.dated):
        return []
    written = {each.path: each for each in view.dated if each.contents.files}
    entries = [
        _Entry(path, each.period, bool(each.facts.registered_as)) for path, each in written.items() if each.period
    ]
    # What could not be read may be the registered partitions that follow the run.
    unread = ((spot.path, view.period_of(spot.path)) for spot in view.facts.unread)
    entries += [_Entry(path, period, is_kept=True, is_read=False) for path, period in unread if period]
    return [written[name] for name in _oldest_runs(view, entries)]


def _oldest_runs(view: TableView, entries: Sequence[_Entry]) -> list[str]:
    """In the table as a whole, or in one region of it, since each may have a retention of its own."""
    regions: dict[Values, list[_Entry]] = defaultdict(list)
    for entry in entries:
        regions[values_besides(entry.period, entry.name)].append(entry)
    expired = {entry for group in (entries, *regions.values()) for entry in _oldest_run(view, group)}
    return [entry.name for entry in sorted(expired, key=lambda entry: (entry.period.start, entry.name))]


def _oldest_run(view: TableView, entries: Sequence[_Entry]) -> list[_Entry]:
    if not (cutoff := _first_retained(entries)):
        return []
    run = [entry for entry in entries if not entry.is_kept and entry.period.start < cutoff]
    ends = {entry.period.end for entry in run}
    is_old = bool(ends) and view.now - view.timestamp(min(ends)) > view.policy.history_after
    return run if is_old and len(ends) > 1 else []


def _first_retained(entries: Sequence[_Entry]) -> datetime | None:
    """Where the kept periods begin. One that a rule has spared, such as a month's end, does not end the run."""
    is_kept: dict[datetime, bool] = defaultdict(bool)
    for entry in entries:
        is_kept[entry.period.start] |= entry.is_kept
    starts = sorted(is_kept)
    alone = [start for start, following in pairwise(starts) if is_kept[start] and not is_kept[following]]
    spared = {start for start in alone if 1 in (start.day, (start + timedelta(days=1)).day)}
    spared.update(*((one, other) for one, other in pairwise(alone) if _is_same_day(one, other)))
    kept = [start for start in starts if is_kept[start]]
    certain = {entry.period.start for entry in entries if entry.is_kept and entry.is_read} - spared
    return min(certain, default=kept[-1]) if kept else None


def _is_same_day(one: datetime, other: datetime) -> bool:
    return one.weekday() == other.weekday() or one.day == other.day
