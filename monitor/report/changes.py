"""`monitor changes`, as lines for a terminal, as JSON, and as a summary in Markdown."""

from collections import Counter
from collections.abc import Iterator

from monitor.audit.changes import Changes, Incident, TableRow
from monitor.model import text
from monitor.model.text import printable
from monitor.report import digest, json_report
from monitor.report.markdown import bullets, code, grid, prose

LISTED = 50
# A summary counts these. Its incidents already tell of the findings.
ROUTINE = ("partitions-removed", "partitions-rewritten", "finding-opened", "finding-closed")


def as_json(changes: Changes) -> str:
    return json_report.dump(changes.model_dump(mode="json"))


def as_text(changes: Changes) -> str:
    """Oldest first, so that the newest is next to the prompt."""
    width = max((len(each.table) for each in changes.changes), default=0)
    lines = [
        printable(f"{each.time:%Y-%m-%d %H:%M}  {each.table:{width}}  {each.kind:20}  {each.summary}")
        for each in reversed(changes.changes)
    ]
    changed = {each.table for each in changes.changes}
    tables = f"{len(changed):,} of {text.count(len(changes.tables), 'table')}"
    amounts = f"{text.count(len(changes.changes), 'change')} in {tables}"
    return "\n".join([*lines, f"{amounts} since {digest.moment(changes.since.timestamp())}.", ""])


def as_markdown(changes: Changes) -> str:
    return "\n\n".join(filter(None, _blocks(changes))) + "\n"


def _blocks(changes: Changes) -> Iterator[str]:
    tables, incidents = changes.tables, changes.incidents
    yield f"## Warehouse summary, {changes.since:%Y-%m-%d} to {digest.moment(changes.as_of.timestamp())}"
    still_open = sum(not each.closed for each in incidents)
    on_time = sum(each.days_on_time == each.days_watched for each in tables)
    yield (
        f"{text.count(len(incidents), 'incident')}, {still_open:,} still open. "
        f"{on_time:,} of {text.count(len(tables), 'table')} were never late. "
        f"Files: {sum(each.files for each in tables):,} ({sum(each.files_added for each in tables):+,})."
    )
    if incidents:
        yield "### Incidents"
        worst = sorted(incidents, key=lambda each: (each.severity != "critical", -each.seconds))
        yield bullets(map(_incident, worst[:LISTED]))
        yield _more(len(worst))
    if notable := [each for each in changes.changes if each.kind not in ROUTINE]:
        yield "### Changes"
        yield bullets(f"{each.time:%Y-%m-%d} {code(each.table)}: {prose(each.summary)}" for each in notable[:LISTED])
        yield _more(len(notable))
    kinds = Counter(each.kind for each in changes.changes)
    if removed_or_rewritten := kinds["partitions-removed"] + kinds["partitions-rewritten"]:
        yield f"Partitions were removed or rewritten {text.count(removed_or_rewritten, 'time')}."
    if tables:
        yield "### Tables"
        latest_first = sorted(tables, key=lambda each: (each.days_on_time - each.days_watched, -each.files_added))
        yield grid(("Table", "Days on time", "Files", "Files added", "Size"), map(_row, latest_first))


def _incident(incident: Incident) -> str:
    length = text.duration(incident.seconds)
    lasted = f"lasted {length}" if incident.closed else f"**still open** after {length}"
    what = f"**{prose(incident.severity)}** {code(incident.table)}, {prose(', '.join(incident.checks))}"
    return f"{what}: began {incident.opened:%Y-%m-%d %H:%M}, {lasted}. {prose(incident.summary)}"


def _row(table: TableRow) -> list[str]:
    on_time = f"{table.days_on_time} of {table.days_watched}"
    return [table.name, on_time, f"{table.files:,}", f"{table.files_added:,}", text.size(table.bytes)]


def _more(total: int) -> str:
    return f"And {total - LISTED:,} more; `--output json` has them all." if total > LISTED else ""
