"""Groups and sums that the reports for people share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC
from typing import NamedTuple

from monitor.audit.incidents.grouping import Incident
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.judge.view.table import PartitionView
from monitor.model import text
from monitor.model.findings import PRIORITY_RANK, RANK, Finding

TABLE_HEADINGS = ("Table", "Health", "Partitions", "Files", "Size", "Average", "Owner")
PARTITION_HEADINGS = ("Files", "Size", "Average", "In progress", "State")
NUMBER_HEADINGS = ("Partitions", "Files", "Size", "Average", "In progress")
EXPLAINED_PARTITIONS = 8
HEALTH_WORDS = ("critical", "warning", "unknown", "silenced", "healthy", "dormant", "not judged", "gone", "skipped")


class Group(NamedTuple):
    """Findings alike in all but their partition."""

    # The whole-table finding if there is one, else that of the newest partition.
    lead: Finding
    findings: list[Finding]

    @property
    def partitions(self) -> list[str]:
        """Newest first."""
        return list(dict.fromkeys(finding.partition for finding in reversed(self.findings) if finding.partition))

    @property
    def label(self) -> str:
        return "silenced" if self.lead.silenced else self.lead.severity

    @property
    def title(self) -> str:
        partitions = len(self.partitions)
        return f"{self.lead.check}: {self.lead.reason}" + (f" in {partitions:,} partitions" if partitions > 1 else "")

    @property
    def change(self) -> str | None:
        """Only if it is new or worse, and not silenced."""
        return None if self.lead.silenced or self.lead.change == "unchanged" else self.lead.change

    def examples(self, limit: int) -> list[Finding]:
        return [self.lead, *(each for each in reversed(self.findings) if each is not self.lead)][:limit]


def group_findings(findings: Iterable[Finding]) -> list[Group]:
    """Worst first, and within a severity in the checks' own order. What is new or worse leads."""
    alike: dict[object, list[Finding]] = {}
    for each in findings:
        change = None if each.silenced else each.change
        alike.setdefault((each.check, each.reason, each.severity, each.silenced, change), []).append(each)
    groups = [Group(min(reversed(same), key=lambda each: bool(each.partition)), same) for same in alike.values()]
    return sorted(groups, key=lambda group: (bool(group.lead.silenced), not group.change, -RANK[group.lead.severity]))


def message_of(finding: Finding) -> str:
    return finding.message + (f" (was {finding.was})" if finding.was else "")


class Fixes:
    """Gives each fix in full only once in a report."""

    def __init__(self) -> None:
        self._first_given: dict[str, tuple[str, str]] = {}
        self._given: set[tuple[str, str]] = set()

    def wording(self, table: str, finding: Finding) -> str | None:
        """None if this table has had it already."""
        if (table, finding.advice) in self._given:
            return None
        self._given.add((table, finding.advice))
        first, check = self._first_given.setdefault(finding.advice, (table, finding.check))
        return finding.advice if first == table else f"As for {check} in {first}."


def health(table: TableResult) -> str:
    """One word for a table. What could not be read, is dormant or is only silenced is never called healthy."""
    if table.severity in ("critical", "warning"):
        return table.severity
    if table.status != "ok":
        return "skipped" if table.status == "skipped" else "unknown"
    if any(finding.severity != "info" for finding in table.findings):
        return "silenced"
    if table.gone_since:
        return "gone"
    if table.stage == "dormant":
        return "dormant"
    return "not judged" if table.totals and table.totals.on_disk else "healthy"


def health_counts(snapshot: Snapshot) -> dict[str, int]:
    counts = Counter(map(health, snapshot.tables))
    return {word: counts[word] for word in HEALTH_WORDS if counts[word]}


def change_counts(tables: Iterable[TableResult]) -> dict[str, int]:
    """Findings by how they compare with the baseline. Silenced ones are in none of these."""
    counts = dict.fromkeys(("new", "worse", "fixed", "unchanged", "unverified"), 0)
    for table in tables:
        for finding in table.active_findings:
            if finding.change:
                counts[finding.change] += 1
        counts["fixed"] += len(table.fixed)
        counts["unverified"] += len(table.unverified)
    return counts


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {word}" for word, number in counts.items() if number)


def changes_line(snapshot: Snapshot) -> str:
    if not (baseline := snapshot.baseline):
        return ""
    since = moment(baseline.as_of) if baseline.as_of else "the baseline"
    return f"Findings since {since}: {tally(change_counts(snapshot.tables)) or 'none, then or now'}."


def fixed_lines(snapshot: Snapshot, limit: int) -> list[str]:
    groups = ((table, group) for table in snapshot.tables for group in group_findings(table.fixed))
    return at_most(limit, [f"{table.name}: {group.title}" for table, group in groups])


def by_incident(worst_first: Sequence[TableResult], incidents: Sequence[Incident]) -> list[TableResult]:
    """The tables of each incident come together, at the place of its worst, with the one to look at first leading."""
    members = {incident.first.name: [fault.result for fault in incident.faults] for incident in incidents}
    leaders = {fault.name: incident.first.name for incident in incidents for fault in incident.faults}
    ordered = []
    for table in worst_first:
        ordered += members.pop(leaders[table.name], []) if table.name in leaders else [table]
    return ordered


def split_tables(
    snapshot: Snapshot, incidents: Sequence[Incident], limit: int
) -> tuple[list[TableResult], list[TableResult]]:
    """The tables to give in detail, and the others that have figures. A baseline's old debt is only listed."""
    tables = by_incident(snapshot.worst_first(), incidents)
    detailed = [table for table in tables if (table.outstanding if snapshot.baseline else table.findings)][:limit]
    shown = {table.name for table in detailed}
    others = [table for table in tables if table.name not in shown and table.totals]
    # A comparison is about findings, so it leaves out the tables that have none.
    return detailed, [table for table in others if not snapshot.baseline or health(table) in ("critical", "warning")]


def moment(timestamp: float) -> str:
    return f"{text.moment(timestamp, UTC)} UTC"


def headline(snapshot: Snapshot) -> str:
    totals = [table.totals for table in snapshot.tables if table.totals]
    files, size = sum(each.files for each in totals), sum(each.size for each in totals)
    amounts = f", {text.count(files, 'file')}, {text.size(size)}" if totals else ""
    return text.count(len(snapshot.tables), "table") + amounts


def figures(table: TableResult) -> str:
    totals = table.totals
    if not totals:
        return ""
    parts = [text.count(totals.partitions, "partition")] if totals.partitions else []
    parts += [text.count(totals.files, "file") + (" on disk" if totals.on_disk else ""), text.size(totals.size)]
    if totals.files:
        parts.append(f"average {text.size(totals.average_size)}")
    if table.stage == "dormant":
        gain = f": merging would remove {text.count(totals.removable_files, 'file')}" if totals.removable_files else ""
        parts.append(f"dormant{gain}")
    return ", ".join(parts if table.format == "hive" else [table.format, *parts])


def label_list(table: TableResult) -> str:
    return "; ".join(f"{name}={value}" for name, value in table.labels.items())


def ownership(table: TableResult) -> str:
    priority = "" if table.priority == "normal" else f"{table.priority} priority"
    return "; ".join(filter(None, (table.owner and f"owner {table.owner}", label_list(table), priority)))


def table_row(table: TableResult) -> list[str]:
    totals = table.totals
    assert totals
    amounts = _amounts(totals.files, totals.size)
    return [
        text.printable(table.name),
        health(table),
        f"{totals.partitions:,}" if totals.partitions else "-",
        *amounts,
        text.printable(ownership(table).removeprefix("owner ")),
    ]


def partition_row(table: TableResult, partition: PartitionView) -> list[str]:
    contents = partition.contents
    states = {
        "open": table.view and table.view.is_open(partition),
        "marked": contents.marker is not None,
        "unregistered": table.knows_registration and not partition.facts.registered_as,
    }
    return [
        text.printable(partition.path or "(unpartitioned)"),
        *_amounts(contents.files, contents.size),
        f"{contents.unfinished_files:,}",
        ", ".join(state for state, holds in states.items() if holds),
    ]


def errors_by_cause(snapshot: Snapshot) -> dict[str, list[str]]:
    """Each cause once, with the tables that it affects, so that a dead server is one line."""
    causes: dict[str, list[str]] = {error: [] for error in snapshot.errors}
    shared = Counter(_by_server(table, error) for table in snapshot.tables for error in table.errors)
    for table in snapshot.tables:
        for error in table.errors:
            cause = _by_server(table, error)
            causes.setdefault(cause if shared[cause] > 1 else error, []).append(table.name)
    return causes


def error_line(cause: str, tables: list[str]) -> str:
    return (f"{len(tables):,} tables: " if len(tables) > 1 else "".join(f"{name}: " for name in tables)) + cause


def error_lines(snapshot: Snapshot, limit: int) -> list[str]:
    return at_most(limit, [error_line(cause, tables) for cause, tables in errors_by_cause(snapshot).items()])


def notes(snapshot: Snapshot) -> Iterator[str]:
    """What the reader should know about how far the audit went."""
    if silenced := [count for table in snapshot.tables if (count := len(table.findings) - len(table.active_findings))]:
        yield f"Silenced: {text.count(sum(silenced), 'finding')} in {text.count(len(silenced), 'table')}."
    if (baseline := snapshot.baseline) and baseline.unseen_tables:
        tables = text.count(baseline.unseen_tables, "table")
        yield f"The baseline lacks all or part of {tables}; findings that it lacks count as new."
    if baseline and baseline.absent_tables:
        yield f"Not compared: {text.count(baseline.absent_tables, 'table')} that only the baseline has."
    if odd := [table for table in snapshot.tables if table.table.priority.lower() not in ("", *PRIORITY_RANK)]:
        yield (
            f"The property that `priority_from` names is not high, normal or low in {text.count(len(odd), 'table')}, "
            f"such as {odd[0].name}, where it is {odd[0].table.priority!r}."
        )
    if formats := sorted({table.format for table in snapshot.tables if table.totals and table.totals.on_disk}):
        yield f"Tables that are not judged ({', '.join(formats)}) count the files on disk, live or not."
    skipped: dict[str, list[str]] = {}
    not_run: dict[str, tuple[set[str], set[str]]] = {}
    for table in snapshot.tables:
        if table.table.skip_reason:
            skipped.setdefault(table.table.skip_reason, []).append(table.name)
        for check, reason in table.not_run.items():
            checks, affected = not_run.setdefault(reason, (set(), set()))
            checks.add(check)
            affected.add(table.name)
    for reason, names in skipped.items():
        yield f"Skipped {names[0]}{f' and {len(names) - 1:,} more' if len(names) > 1 else ''}: {reason}."
    for reason, (checks, affected) in not_run.items():
        yield f"Not run on {text.count(len(affected), 'table')}: {', '.join(sorted(checks))} ({reason})."
    yield f"Partition times were read in {snapshot.timezone}, unless a table has its own zone."


def _amounts(files: int, size: int) -> list[str]:
    return [f"{files:,}", text.size(size), text.size(size / files) if files else "-"]


def at_most(limit: int, lines: list[str], hint: str = "; --output json has them all") -> list[str]:
    more = len(lines) - limit
    return [*lines[:limit], f"and {more:,} more{hint}"] if more > 0 else lines


def _by_server(table: TableResult, error: str) -> str:
    location = table.table.location
    return error.replace(f"{location}:", f"{location.filesystem}:", 1) if location and location.authority else error
