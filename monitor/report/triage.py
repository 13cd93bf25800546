"""Sorts a large warehouse by when someone should look at each table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from monitor.audit.incidents.grouping import Incident
from monitor.audit.known import is_tidiness
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.model import text
from monitor.model.findings import PRIORITY_RANK, Finding
from monitor.report import digest

# From this many tables, a report that names them all buries the few that matter.
LARGE_WAREHOUSE = 50


class Triage(NamedTuple):
    """Each is worst first. Against a baseline, the untidiness and old history that it had do not count."""

    # Data is hidden, late or wrong.
    today: list[TableResult]
    # They are only untidy.
    can_wait: list[TableResult]
    rest: list[TableResult]


def triage_of(snapshot: Snapshot, incidents: Sequence[Incident] = ()) -> Triage:
    triage = Triage([], [], [])
    for table in snapshot.worst_first():
        if urgent_findings(table):
            triage.today.append(table)
        elif alarms(table):
            triage.can_wait.append(table)
        else:
            triage.rest.append(table)
    triage.today.sort(key=lambda table: not any(each.severity == "critical" for each in urgent_findings(table)))
    triage.can_wait.sort(key=lambda table: (-PRIORITY_RANK[table.priority], -_removable([table])))
    return triage._replace(today=digest.by_incident(triage.today, incidents))


def alarms(table: TableResult) -> list[Finding]:
    return [finding for finding in table.outstanding if finding.severity != "info"]


def urgent_findings(table: TableResult) -> list[Finding]:
    return [finding for finding in alarms(table) if not is_tidiness(finding)]


def by_check(tables: Sequence[TableResult]) -> str:
    """How many of these tables each check has something to say about."""
    counts = Counter(check for table in tables for check in {finding.check for finding in table.active_findings})
    return ", ".join(
        f"{check} in {tables:,}" for check, tables in sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    )


def folded(tables: Sequence[TableResult]) -> Iterator[str]:
    """A line for each kind of table that needs nothing now."""
    kinds: dict[str, list[TableResult]] = {}
    for table in tables:
        kinds.setdefault(digest.health(table), []).append(table)
    for health, alike in kinds.items():
        is_debt = health in ("critical", "warning")
        line = f"{text.count(len(alike), 'table')} {f'{health}, as in the baseline' if is_debt else health}."
        if checks := by_check(alike):
            line += f" {'Findings' if is_debt else 'Remarks'}: {checks}."
        if removable := _removable(alike):
            line += f" Merging would remove {text.count(removable, 'file')}."
        yield line


def _removable(tables: Sequence[TableResult]) -> int:
    return sum(table.totals.removable_files or 0 for table in tables if table.totals)
