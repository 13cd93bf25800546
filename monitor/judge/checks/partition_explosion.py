"""More partitions than the Metastore and the query planner handle well."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from statistics import median

from monitor.judge.checks import base
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.findings import Finding, Severity
from monitor.model.partitions import values_of

finding = partial(Finding, "partition-explosion")
RECENT_DAYS = 7
COARSER = "Partition by a coarser time, such as the day, or expire old partitions."


def run(view: TableView) -> Iterator[Finding]:
    policy = view.policy
    if len(view.partitions) < min(policy.max_partitions, policy.max_partitions_per_day, policy.over_partitioned_from):
        return
    partitions = [partition for partition in view.partitions if partition.path]
    key, distinct = _widest_key(partitions)
    severity: Severity = "warning" if key else "info"
    blame = f"; {key} has {distinct:,} values" if key else ""
    advice = f"Make {key} an ordinary column, or bucket or sort by it instead." if key else COARSER
    evidence = {"partitions": len(partitions), "key": key, "distinct_values": distinct}

    if len(partitions) > policy.max_partitions:
        yield finding("too-many", severity, None, f"{len(partitions):,} partitions{blame}", advice, evidence)
    if (per_day := _fan_out(view, partitions)) > policy.max_partitions_per_day:
        message = f"{per_day:,} new partitions a day{blame}"
        yield finding("fan-out", severity, None, message, advice, {**evidence, "partitions_per_day": per_day})
    sizes = sorted(partition.contents.size for partition in partitions if partition.contents.files)
    if len(sizes) >= policy.over_partitioned_from and sizes[len(sizes) * 9 // 10] < policy.small_file_warning:
        message = f"{len(sizes):,} partitions of about {text.size(median(sizes))}, too small for compaction to help"
        yield finding("over-partitioned", "info", None, message, advice, evidence)


def _widest_key(partitions: list[PartitionView]) -> tuple[str | None, int]:
    """The key with the most values, of those that are not time."""
    time_levels = {level for partition in partitions if partition.period for level in partition.period.levels}
    pairs = {
        (key or f"level {level + 1}", value)
        for partition in partitions
        for level, (key, value) in enumerate(values_of(partition.name))
        if level not in time_levels
    }
    widest = Counter(key for key, _ in pairs).most_common(1)
    return widest[0] if widest and widest[0][1] > 1 else (None, 0)


def _fan_out(view: TableView, partitions: list[PartitionView]) -> int:
    """Partitions per day. A backfill spreads over many dates, or without dates, lasts a day."""
    if view.dated:
        days = Counter(partition.period.start.date() for partition in view.dated if partition.period)
        return max(days[day] for day in sorted(days)[-RECENT_DAYS:])
    ages = Counter(int((view.now - each.began) // text.DAY) for each in partitions)
    return sorted(ages[age] for age in range(RECENT_DAYS))[-2]


_TOO_MANY: base.Summaries = {"warning": "has too many partitions"}

CHECK = base.Check(
    "partition-explosion",
    "There are too many partitions",
    run,
    (
        base.Reason("too-many", _TOO_MANY, "ticket", measure="partitions"),
        base.Reason("fan-out", _TOO_MANY, "ticket", measure="partitions_per_day"),
        base.Reason("over-partitioned", {}, "ticket", measure="partitions"),
    ),
)
