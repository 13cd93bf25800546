"""What the HTML report's script is told about each table. Unlike the JSON report, this may change at any time."""

from typing import Any

from monitor.audit.onset import first_sign
from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.history.findings import restore_commands, without_commands
from monitor.judge.contract import judge_of
from monitor.judge.habits.arrivals import last_data
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.text import printable
from monitor.report import digest
from monitor.report.habit import recent_of, sentence_of
from monitor.report.html.advice import advice_for
from monitor.report.html.partition_map import STATES, Cell, PartitionMap, map_of
from monitor.report.job import job_line

# For the worst tables, and for the rest.
MAP_ROWS = {True: 14, False: 3}
EXAMPLES = {True: 50, False: 3}
FULLEST_PARTITIONS = 8


def table_data(table: TableResult, settings: Settings, with_partitions: bool, in_depth: bool) -> dict[str, Any]:
    totals, examples = table.totals, EXAMPLES[in_depth]
    calendar = None if totals and totals.on_disk else map_of(table, MAP_ROWS[in_depth])
    judged = table.view if totals and not totals.on_disk else None
    partitions = [partition for partition in table.partitions if partition.path]
    if not with_partitions:
        fullest = [] if calendar else sorted(partitions, key=lambda partition: -partition.contents.files)
        partitions = fullest[:FULLEST_PARTITIONS]
    return {
        "name": printable(table.name),
        "database": printable(table.table.database),
        "aliases": [printable(f"{table.table.database}.{alias}") for alias in table.table.aliases],
        "team": printable(table.labels.get(settings.usage.team_label, "")) or None,
        "format": table.format,
        "zone": str(table.view.zone if table.view else table.policy.timezone or settings.defaults.timezone or "UTC"),
        "health": digest.health(table),
        "read": table.last_success,
        "unread": _unread(table),
        "labels": [printable(f"{key}={value}") for key, value in table.labels.items()],
        "changes": digest.change_counts([table]),
        "partitions": totals and totals.partitions,
        "files": totals and totals.files,
        "removable": totals and totals.removable_files,
        "size": totals and totals.size,
        "average": totals.average_size if totals and totals.files else None,
        "sizes": totals and totals.size_counts,
        "cautions": [printable(line) for line in _cautions(table)],
        "facts": {name: printable(value) for name, value in _facts(table).items() if value},
        "habit": judged and judged.derived(sentence_of),
        "lastData": judged and judged.derived(last_data),
        "disk": [(use, *amounts) for use, amounts in judge_of(judged).disk_use(judged).items()] if judged else [],
        "job": table.job and {"line": job_line(table.job), "url": table.job.url},
        "groups": [_group(table, group, examples) for group in digest.group_findings(table.findings)],
        "explanation": advice_for(table, settings, in_depth),
        "fixed": [printable(group.title) for group in digest.group_findings(table.fixed)],
        "restore": [line for finding in table.findings for line in restore_commands(finding)],
        "map": calendar and _map(calendar),
        "arrivals": _arrivals(table),
        "rows": [digest.partition_row(table, partition) for partition in partitions],
    }


def _unread(table: TableResult) -> str | None:
    """Its health word shows only its worst finding, which may be left from an earlier scan."""
    if table.status in ("ok", "skipped"):
        return None
    return {"partial": "partly read", "pending": "not read yet"}.get(table.status, "not read")


def _group(table: TableResult, group: digest.Group, examples: int) -> dict[str, Any]:
    return {
        "label": group.label,
        "check": group.lead.check,
        "reason": group.lead.reason,
        "title": group.title,
        "began": printable(_oldest_partition(table, group)),
        "since": first_sign(table.view, group.findings),
        "change": group.change,
        "count": len(group.findings),
        "examples": [
            (printable(each.partition or ""), printable(digest.message_of(each))) for each in group.examples(examples)
        ],
        "advice": printable(group.lead.silenced or without_commands(group.lead.advice)),
    }


def _oldest_partition(table: TableResult, group: digest.Group) -> str:
    """A table's partitions are in order of time. One that has no directory is placed by its name."""
    paths = set(group.partitions)
    return next((each.path for each in table.partitions if each.path in paths), min(paths, default=""))


def _map(calendar: PartitionMap) -> dict[str, Any]:
    rows = [(first_day, [cell and _cell(cell) for cell in cells]) for first_day, cells in calendar.rows.items()]
    scale = calendar.scale
    return {"unit": scale.row_unit, "columns": scale.columns, "rows": rows, "leftOut": calendar.left_out}


def _arrivals(table: TableResult) -> dict[str, Any] | None:
    recent = table.view.derived(recent_of) if table.view and not table.view.facts.on_disk else None
    if not recent:
        return None
    points = [(label, round(value)) for label, value in recent.points]
    return {"unit": recent.unit, "points": points, "low": recent.low, "high": recent.high, "range": recent.range}


def _cell(cell: Cell) -> tuple[object, ...]:
    """Cells are most of a large report's bytes, so the usual one stops after its figures."""
    figures = cell.partitions, cell.files, cell.size
    return figures if cell.state == STATES[0] else (*figures, cell.state, *sorted(cell.checks))


def _cautions(table: TableResult) -> list[str]:
    lines = [f"Could not be read: {error}" for error in table.errors]
    if table.status == "pending":
        lines.append("It is waiting to be read, since the monitor has just started, reloaded or found it.")
    if table.status in ("failed", "pending") and table.view:
        lines.append(f"What follows is from the scan of {table.view.when(table.view.now)} {table.view.zone}.")
    if table.status == "partial" and any(finding.check in table.not_run for finding in table.findings):
        lines.append("Findings that could not be checked again are left from an earlier scan.")
    if table.table.skip_reason:
        lines.append(f"Skipped: {table.table.skip_reason}.")
    if table.totals and table.totals.on_disk:
        lines.append("These are the files on disk, live or not, so they are not judged.")
    if table.unverified:
        lines.append(f"{text.count(len(table.unverified), 'finding')} of the baseline could not be checked again.")
    return lines


def _facts(table: TableResult) -> dict[str, str | None]:
    facts = {"Location": str(table.table.location or ""), "Format": table.format if table.view else None}
    view, totals = table.view, table.totals
    if not view or not totals or totals.on_disk:
        return facts
    writer = view.derived(writer_of)
    habits = (
        writer.kind != "unknown" and writer.kind,
        writer.is_streaming and writer.parallelism and f"parallelism {writer.parallelism}",
        writer.is_streaming and writer.roll_interval and f"a file every {text.duration(writer.roll_interval)}",
    )
    return facts | {
        "Writer": ", ".join(str(habit) for habit in habits if habit),
        "In progress": text.count(totals.unfinished_files, "file") if totals.unfinished_files else None,
        "Merging removes": text.count(totals.removable_files, "file") if totals.removable_files else None,
        "Average file": text.size(totals.average_size) if totals.files else None,
        "Stage": table.stage,
        "Priority": None if table.priority == "normal" else table.priority,
        "Owner": table.owner,
        "Labels": ", ".join(f"{key}={value}" for key, value in table.labels.items()),
        "Not run": "; ".join(_not_run(table, reason) for reason in dict.fromkeys(table.not_run.values())),
    }


def _not_run(table: TableResult, reason: str) -> str:
    return f"{', '.join(check for check in table.not_run if table.not_run[check] == reason)} ({reason})"
