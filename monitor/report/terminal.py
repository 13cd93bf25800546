"""The report for a person at a terminal: worst tables first, like findings grouped."""

from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from monitor.audit.incidents.grouping import Incident
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.history.findings import restore_commands, without_commands
from monitor.model.findings import Finding
from monitor.model.text import count, printable
from monitor.report import digest, triage
from monitor.report.incidents import of_several_tables
from monitor.report.job import job_line

STYLES = {
    "critical": "bold red",
    "warning": "yellow",
    "info": "cyan",
    "unknown": "magenta",
    "healthy": "green",
}
DETAILED_TABLES = 40
LISTED_TABLES, LISTED_UNTIDY = 200, 10
NAMED_EXAMPLES = 3
# Past this the summary has scrolled away, so it is given again.
TABLES_PER_SCREEN = 3
INDENT = len("  critical ")
PIPE_WIDTH, WIDEST = 80, 110
# Wider than any name or command.
UNWRAPPED_WIDTH = 1_000_000


class Unwrapped(Padding):
    """Its lines may be longer than the screen, so that the names in them can be copied whole."""

    def __init__(self, content: str | Table, style: str = "", indent: int = 0) -> None:
        shown = Text(printable(content), style) if isinstance(content, str) else content
        super().__init__(shown, (0, 0, 0, indent), expand=False)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means findings.


def open_console(stderr: bool = False) -> Console:
    """Markup, emoji codes and highlighting are off, since names are untrusted."""
    console = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else PIPE_WIDTH
    return console


def show(console: Console, parts: Iterator[RenderableType]) -> None:
    """Print without the spaces that pad each line to the full width."""
    for part in parts:
        options = console.options.update_width(UNWRAPPED_WIDTH) if isinstance(part, Unwrapped) else console.options
        for segments in console.render_lines(part, options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            console.print(line, soft_wrap=True)


def paragraph(content: str, style: str = "", indent: int = 0) -> RenderableType:
    return Padding(Text(printable(content), style, overflow="fold"), (0, 0, 0, indent), expand=False)


def grid(headings: Sequence[str], right_aligned: Sequence[str] = ()) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        aligned = heading in right_aligned
        table.add_column(heading, justify="right" if aligned else "left", overflow="fold", no_wrap=aligned)
    return table


def render(snapshot: Snapshot, with_partitions: bool) -> Iterator[RenderableType]:
    yield from _summary(snapshot)
    if errors := digest.error_lines(snapshot, DETAILED_TABLES):
        yield from _section("Could not be read, so this report is incomplete", STYLES["unknown"], errors)
    incidents = of_several_tables(snapshot)
    for incident in incidents:
        yield from _incident(incident)
    is_large = len(snapshot.tables) >= triage.LARGE_WAREHOUSE
    yield from (_by_urgency if is_large else _every_table)(snapshot, incidents)
    for table in snapshot.worst_first() if with_partitions else ():
        if table.partitions:
            yield ""
            yield Unwrapped(partition_list(table, len(table.partitions)))
    yield ""
    yield from (paragraph(note, "dim") for note in digest.notes(snapshot))
    if sum(bool(table.findings) for table in snapshot.tables) > TABLES_PER_SCREEN:
        yield ""
        yield from _summary(snapshot)


def _incident(incident: Incident) -> Iterator[RenderableType]:
    yield ""
    yield paragraph(f"Incident: {count(len(incident.faults), 'table')}, {incident.severity}", STYLES[incident.severity])
    yield Unwrapped(f"Look here first: {incident.headline}", "bold", indent=2)
    yield from (paragraph(sentence, indent=2) for sentence in incident.reasons.values())
    others = incident.faults[1:]
    yield from (Unwrapped(fault.name, indent=4) for fault in others[:DETAILED_TABLES])
    if len(others) > DETAILED_TABLES:
        yield paragraph(f"and {len(others) - DETAILED_TABLES:,} more; --output json has them all", "dim", indent=4)


def _every_table(snapshot: Snapshot, incidents: Sequence[Incident]) -> Iterator[RenderableType]:
    detailed, others = digest.split_tables(snapshot, incidents, DETAILED_TABLES)
    fixes = digest.Fixes()
    for table in detailed:
        yield ""
        yield from findings_of(table, table.findings, fixes)
    yield from _fixed(snapshot)
    if others:
        yield ""
        yield from _table_list(others)


def _by_urgency(snapshot: Snapshot, incidents: Sequence[Incident]) -> Iterator[RenderableType]:
    today, can_wait, rest = triage.triage_of(snapshot, incidents)
    fixes = digest.Fixes()
    yield from _section(f"Needs action today: {count(len(today), 'table') if today else 'nothing'}", "bold reverse", [])
    for table in today[:DETAILED_TABLES]:
        yield ""
        yield from findings_of(table, triage.alarms(table), fixes)
    if others := today[DETAILED_TABLES:]:
        yield ""
        yield from _table_list(others)
    if can_wait:
        title = f"Can wait: {count(len(can_wait), 'untidy table')}"
        yield from _section(title, "bold reverse", [triage.by_check(can_wait)])
        yield ""
        yield from _table_list(can_wait, LISTED_UNTIDY)
    yield from _fixed(snapshot)
    if rest:
        yield from _section(f"The other {count(len(rest), 'table')}", "bold reverse", list(triage.folded(rest)))
        yield paragraph("--output html and --output csv list every table.", "dim", indent=2)


def _fixed(snapshot: Snapshot) -> Iterator[RenderableType]:
    if fixed := digest.fixed_lines(snapshot, DETAILED_TABLES):
        yield from _section("Fixed", "bold green", fixed)


def findings_of(table: TableResult, findings: Sequence[Finding], fixes: digest.Fixes) -> Iterator[RenderableType]:
    yield Unwrapped(table.name, "bold")
    yield paragraph(digest.figures(table), "dim", indent=2)
    if ownership := digest.ownership(table):
        yield paragraph(ownership, "dim", indent=2)
    yield from job_lines(table)
    for group in digest.group_findings(findings):
        lead = group.lead
        title = Text(group.title)
        title.stylize("bold", 0, len(lead.check))
        title.append(f" [{group.change}]" if group.change else "", "bold")
        yield _hanging(Text(f"  {group.label:<9}", STYLES.get(group.label, "dim")), title)
        if lead.silenced:
            yield paragraph(lead.silenced, "dim", INDENT)
            continue
        examples = group.examples(1 if group.partitions else NAMED_EXAMPLES)
        for example in examples:
            place = f"{example.partition}: " if example.partition else ""
            yield paragraph(place + digest.message_of(example), indent=INDENT)
        if group.partitions and not lead.partition:
            yield paragraph(f"newest {group.partitions[0]}, oldest {group.partitions[-1]}", "dim", INDENT)
        elif more := len(group.findings) - len(examples):
            oldest = f", back to {group.partitions[-1]}" if len(group.partitions) > 1 else ""
            yield paragraph(f"and {more:,} more{oldest}", "dim", INDENT)
        if fix := fixes.wording(table.name, lead):
            yield _hanging(Text("Fix: ".rjust(INDENT), "green"), Text(printable(without_commands(fix))))
            yield from restore_lines(group.findings, INDENT)


def restore_lines(findings: Sequence[Finding], indent: int) -> Iterator[RenderableType]:
    if commands := [command for each in findings for command in restore_commands(each)]:
        yield paragraph("To restore it, run:", indent=indent)
        yield from (Unwrapped(command, indent=indent) for command in commands)


def job_lines(table: TableResult) -> Iterator[RenderableType]:
    if table.job:
        yield paragraph(f"Flink job {job_line(table.job)}", "dim", indent=2)
        if table.job.url:
            yield Unwrapped(table.job.url, "dim", indent=2)


def partition_list(table: TableResult, newest: int) -> Table:
    rows = grid((printable(table.name), *digest.PARTITION_HEADINGS), digest.NUMBER_HEADINGS)
    for partition in table.partitions[-newest:]:
        rows.add_row(*digest.partition_row(table, partition))
    return rows


def _summary(snapshot: Snapshot) -> Iterator[RenderableType]:
    counts = digest.health_counts(snapshot)
    yield paragraph(digest.headline(snapshot), "bold")
    yield Text(", ").join(Text(f"{number:,} {word}", STYLES.get(word, "")) for word, number in counts.items())
    if snapshot.baseline:
        yield paragraph(digest.changes_line(snapshot))


def _section(title: str, style: str, lines: list[str]) -> Iterator[RenderableType]:
    yield ""
    yield paragraph(title, style)
    yield from (paragraph(line, indent=2) for line in lines)


def _hanging(label: Text, body: Text) -> RenderableType:
    line = Table.grid()
    line.add_column(width=INDENT, no_wrap=True)
    line.add_column(overflow="fold")
    line.add_row(label, body)
    return line


def _table_list(tables: list[TableResult], limit: int = LISTED_TABLES) -> Iterator[RenderableType]:
    cells = [digest.table_row(table) for table in tables[:limit] if table.totals]
    # The last column is the owner's, and a warehouse with no Metastore may have none.
    columns = len(digest.TABLE_HEADINGS) if any(row[-1] for row in cells) else -1
    rows = grid(digest.TABLE_HEADINGS[:columns], digest.NUMBER_HEADINGS)
    for name, word, *figures in (row[:columns] for row in cells):
        rows.add_row(name, Text(word, STYLES.get(word, "")), *figures)
    yield Unwrapped(rows)
    if len(tables) > limit:
        yield paragraph(f"and {len(tables) - limit:,} more; --output csv has them all", "dim")
