"""Chooses the partitions that get series of their own."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from monitor.audit.snapshot import TableResult
from monitor.judge.view.table import PartitionView
from monitor.model.findings import RANK

NEWEST_PER_TABLE = 12
WORST_PER_TABLE = 12


class Chosen(NamedTuple):
    table: TableResult
    partition: PartitionView
    severity: int


def choose(tables: Sequence[TableResult], limit: int) -> tuple[list[Chosen], int]:
    """At most `limit` partitions, and how many more were wanted. Tables take turns, so none crowds out the rest."""
    wanted = [(turn, chosen) for table in tables for turn, chosen in _wanted(table)]
    wanted.sort(key=lambda item: (item[0], -item[1].severity))
    return [chosen for _, chosen in wanted[:limit]], max(len(wanted) - limit, 0)


def crowded_out(tables: Sequence[TableResult], chosen: Sequence[Chosen]) -> int:
    """How many tables have a faulty partition, and got series for none. Losing older, sound ones is only thrift."""
    shown = {each.table.name for each in chosen if each.severity}
    faulty = (table for table in tables if table.name not in shown and table.severity in ("warning", "critical"))
    return sum(any(each.severity for _, each in _wanted(table)) for table in faulty)


def _wanted(table: TableResult) -> list[tuple[int, Chosen]]:
    severity: dict[str | None, int] = {}
    for finding in table.active_findings:
        severity[finding.partition] = max(RANK[finding.severity], severity.get(finding.partition, 0))
    newest = islice((each for each in reversed(table.partitions) if each.path), NEWEST_PER_TABLE)
    faulty = [each for each in reversed(table.partitions) if each.path and severity.get(each.path)] if severity else []
    worst = sorted(faulty, key=lambda each: -severity[each.path])[:WORST_PER_TABLE]
    turns: dict[str, tuple[int, Chosen]] = {}
    for queue in (newest, worst):
        for turn, partition in enumerate(queue):
            if partition.path not in turns or turn < turns[partition.path][0]:
                turns[partition.path] = turn, Chosen(table, partition, severity.get(partition.path, 0))
    return list(turns.values())
