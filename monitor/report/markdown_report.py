"""The short report for a ticket, in GitHub's Markdown."""

from collections.abc import Iterator

from monitor.audit.snapshot import Snapshot, TableResult
from monitor.report import digest
from monitor.report.incidents import of_several_tables
from monitor.report.markdown import bullets, code, grid, prose

DETAILED_TABLES = 10
# Further tables get a line each, until the report would no longer fit a ticket.
BRIEF_TABLES = 250
LISTED_TABLES = 30
NAMED_ERRORS = 10


def render(snapshot: Snapshot, with_partitions: bool) -> str:
    return "\n\n".join(filter(None, _blocks(snapshot, with_partitions))) + "\n"


def _blocks(snapshot: Snapshot, with_partitions: bool) -> Iterator[str]:
    tally = digest.tally(digest.health_counts(snapshot))
    yield f"## Warehouse health, {digest.moment(snapshot.as_of)}"
    yield digest.headline(snapshot) + (f": **{tally}**." if tally else ".")
    yield digest.changes_line(snapshot)
    if errors := digest.error_lines(snapshot, NAMED_ERRORS):
        yield "**Could not be read, so this report is incomplete:**"
        yield bullets(map(prose, errors))
    incidents, fixes = of_several_tables(snapshot), digest.Fixes()
    for incident in incidents:
        yield f"### Incident: look at {code(incident.first.name)} first"
        yield f"**{incident.severity}** {prose(incident.summary)}"
        yield "The others: " + ", ".join(code(fault.name) for fault in incident.faults[1:])
    with_findings, others = digest.split_tables(snapshot, incidents, DETAILED_TABLES + BRIEF_TABLES)
    detailed, brief = with_findings[:DETAILED_TABLES], with_findings[DETAILED_TABLES:]
    for table in detailed:
        yield f"### {code(table.name)}"
        yield digest.figures(table) + (f"; {prose(ownership)}" if (ownership := digest.ownership(table)) else "")
        yield bullets(_findings(table, fixes))
    if brief:
        yield "### More findings"
        yield bullets(_briefly(table, fixes) for table in brief)
    if fixed := digest.fixed_lines(snapshot, LISTED_TABLES):
        yield "### Fixed"
        yield bullets(map(prose, fixed))
    if others:
        yield "### Other tables" if detailed or fixed else ""
        yield grid(digest.TABLE_HEADINGS, map(digest.table_row, others[:LISTED_TABLES]))
    if len(others) > LISTED_TABLES:
        yield f"And {len(others) - LISTED_TABLES:,} more; `--output html` has them all."
    for table in snapshot.worst_first() if with_partitions else ():
        if table.partitions:
            yield f"### Partitions of {code(table.name)}"
            rows = (digest.partition_row(table, partition) for partition in table.partitions)
            yield grid(("Partition", *digest.PARTITION_HEADINGS), rows)
    yield " ".join(map(prose, digest.notes(snapshot)))


def _findings(table: TableResult, fixes: digest.Fixes) -> Iterator[str]:
    for group in digest.group_findings(table.findings):
        lines = [_title(group), _what(group)]
        if not group.lead.silenced and (fix := fixes.wording(table.name, group.lead)):
            lines.append(f"Fix: {prose(fix)}")
        yield "\n  - ".join(lines)


def _briefly(table: TableResult, fixes: digest.Fixes) -> str:
    """With only the fixes that the report has not given yet."""
    lines = [code(table.name)]
    for group in digest.group_findings(table.findings):
        is_new = not group.lead.silenced and fixes.wording(table.name, group.lead) == group.lead.advice
        lines.append(f"{_title(group)}. {_what(group)}" + (f". Fix: {prose(group.lead.advice)}" if is_new else ""))
    return "\n  - ".join(lines)


def _title(group: digest.Group) -> str:
    return f"**{group.label}** {group.title}" + (f" (**{group.change}**)" if group.change else "")


def _what(group: digest.Group) -> str:
    lead = group.lead
    if lead.silenced:
        return prose(lead.silenced)
    place = f"{code(lead.partition)}: " if lead.partition else ""
    more = f" (and {len(group.findings) - 1:,} more)" if len(group.findings) > 1 else ""
    return place + prose(digest.message_of(lead)) + more
