"""The report for programs. Fields may be added, and never changed."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from monitor.audit.incidents.grouping import incidents_of
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.judge.fixes.targets import Withheld
from monitor.judge.habits.habit import habit_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.facts import SIZE_CLASSES
from monitor.model.findings import Finding
from monitor.model.job import Job
from monitor.model.text import INVALID_UTF8, printable
from monitor.report import incidents
from monitor.report.digest import change_counts
from monitor.report.habit import sentence_of

SCHEMA_VERSION = 1

_NOT_ASCII = re.compile("[^\x00-\x7e]+")
_FIGURES = {
    "partitions": "partitions",
    "files": "files",
    "bytes": "size",
    "average_file_bytes": "average_size",
    "inprogress_files": "unfinished_files",
    "small_files": "small_files",
    "removable_files": "removable_files",
    "default_partition_files": "null_files",
    "default_partition_bytes": "null_size",
    "leftover_bytes": "leftover_size",
    "superseded_bytes": "superseded_size",
}


def dump(document: object) -> str:
    """JSON that any parser accepts, in ASCII, which neither a terminal nor a shell's code page can misread."""
    encoded = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    encoded = INVALID_UTF8.sub(lambda match: "\\" + printable(match[0]), encoded)
    return _NOT_ASCII.sub(lambda match: json.dumps(match[0])[1:-1], encoded) + "\n"


def render(snapshot: Snapshot, with_partitions: bool) -> str:
    document: dict[str, object] = {
        "schema_version": SCHEMA_VERSION,
        "complete": snapshot.complete,
        "as_of": iso(snapshot.as_of),
        "timezone": snapshot.timezone,
        "errors": snapshot.errors,
        "incidents": [incidents.record(each) for each in incidents_of(snapshot)],
    }
    records = [table_record(table, with_partitions) for table in snapshot.tables]
    if baseline := snapshot.baseline:
        document["baseline"] = baseline._asdict() | {"as_of": iso(baseline.as_of)} | change_counts(snapshot.tables)
        for record, table in zip(records, snapshot.tables, strict=True):
            record["fixed_findings"] = [finding_record(finding) for finding in table.fixed]
            record["unverified_findings"] = [finding_record(finding) for finding in table.unverified]
    return dump(document | {"tables": records})


def table_record(result: TableResult, with_partitions: bool) -> dict[str, Any]:
    """What could not be read is null, never zero."""
    totals, view, is_pending = result.totals, result.view, result.status == "pending"
    record = {
        "name": result.name,
        "location": str(result.table.location) if result.table.location else None,
        "format": result.format,
        # Programs know four statuses. They pass over a skipped table, and `complete` tells them that more is to come.
        "status": "skipped" if is_pending else result.status,
        "pending": is_pending,
        "gone_since": iso(result.gone_since),
        **{field: getattr(totals, attribute) if totals else None for field, attribute in _FIGURES.items()},
        "counted": totals and ("on-disk" if totals.on_disk else "live"),
        "size_distribution": totals and dict(zip(SIZE_CLASSES, totals.size_counts, strict=True)),
        "stage": result.stage,
        "habit": view and _habit_record(view),
        "owner": result.owner,
        "labels": result.labels,
        "job": result.job and job_record(result.job),
        "priority": result.priority,
        "aliases": [f"{result.table.database}.{alias}" for alias in result.table.aliases],
        "timezone": str(view.zone) if view else None,
        "last_success": iso(result.last_success),
        "skip_reason": "it has not been read yet" if is_pending else result.table.skip_reason,
        "errors": result.errors,
        "not_run": result.not_run,
        "findings": [finding_record(finding) for finding in result.findings],
    }
    if view:
        record |= view.format.figures(view, result.partitions)
    if with_partitions:
        record["partition_details"] = [partition_record(result, each) for each in result.partitions]
    return record


def job_record(job: Job) -> dict[str, Any]:
    return {
        "id": job.id,
        "name": job.name,
        "state": job.state,
        "url": job.url,
        "application": job.application,
        "started": iso(job.started),
        "state_since": iso(job.since),
        "parallelism": job.parallelism,
        "checkpoint_interval_seconds": job.checkpoint_interval,
        "last_checkpoint": iso(job.checkpoints.last_completed) if job.checkpoints else None,
    }


def _habit_record(view: TableView) -> dict[str, Any] | None:
    summary, habit = view.derived(sentence_of), view.derived(habit_of)
    if not summary or not habit:
        return None
    times = {"expected": iso(habit.expected), "due": iso(habit.deadline)}
    return {"summary": summary, "steady": habit.is_steady, "interval_seconds": round(habit.interval) or None, **times}


def finding_record(finding: Finding) -> dict[str, Any]:
    record = finding._asdict()
    if not finding.change:
        del record["change"], record["was"]
    if not finding.before_priority:
        del record["before_priority"]
    return record


def partition_record(result: TableResult, partition: PartitionView) -> dict[str, Any]:
    contents = partition.contents
    return {
        "partition": partition.path or None,
        "files": contents.files,
        "bytes": contents.size,
        "average_file_bytes": contents.size // contents.files if contents.files else 0,
        "inprogress_files": contents.unfinished_files,
        "marker": contents.marker is not None,
        "registered": partition.facts.registered_as is not None if result.knows_registration else None,
        "open": result.view and result.view.is_open(partition),
        "last_write": iso(contents.last_write),
        "size_distribution": dict(zip(SIZE_CLASSES, contents.size_counts, strict=True)),
    }


def iso(timestamp: float | None) -> str | None:
    return datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="seconds") if timestamp else None


def withheld_record(item: Withheld) -> dict[str, Any]:
    table = item.table and printable(item.table)
    return {"kind": item.kind, "path": printable(str(item.location)), "table": table, "reason": printable(item.reason)}
