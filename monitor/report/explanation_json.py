"""`monitor explain --output json`."""

from typing import Any

from monitor import formats
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.judge.explain.explanation import Explanation
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Forecast
from monitor.model.findings import Cause
from monitor.report import digest, json_report


def render(snapshot: Snapshot, table: TableResult, explanation: Explanation, priority_advice: str | None = None) -> str:
    writer = explanation.writer
    return json_report.dump(
        {
            **_record(snapshot, table),
            "writer": {
                "kind": formats.judge(table.format).writer_kind or writer.kind,
                "parallelism": writer.parallelism,
                "roll_interval_seconds": _rounded(writer.roll_interval or explanation.commit_interval),
                "compacts": writer.compacts,
                "commit_lag_seconds": _rounded(explanation.commit_lag),
                "lateness_seconds": _rounded(explanation.lateness),
                "last_data": json_report.iso(explanation.last_data),
                **_forecast_record(explanation.now),
            },
            "causes": [_cause_record(cause) for cause in explanation.causes],
            "changes": [_change_record(change) for change in explanation.changes],
            "caveats": explanation.caveats,
            "priority_advice": priority_advice,
            "recent_partitions": [
                json_report.partition_record(table, partition)
                for partition in table.partitions[-digest.EXPLAINED_PARTITIONS :]
            ],
        }
    )


def render_unread(snapshot: Snapshot, table: TableResult) -> str:
    """The same fields, for a table of which nothing has been read."""
    nothing: dict[str, object] = {"writer": None, "causes": [], "changes": [], "caveats": [], "recent_partitions": []}
    return json_report.dump(_record(snapshot, table) | nothing | {"priority_advice": None})


def _record(snapshot: Snapshot, table: TableResult) -> dict[str, Any]:
    return {
        "schema_version": json_report.SCHEMA_VERSION,
        "complete": snapshot.complete,
        "as_of": json_report.iso(snapshot.as_of),
        **json_report.table_record(table, with_partitions=False),
    }


def _forecast_record(forecast: Forecast | None) -> dict[str, Any]:
    return {
        "files_per_day": round(forecast.files, 1) if forecast and forecast.per_day else None,
        "average_file_bytes": round(forecast.average) if forecast else None,
    }


def _cause_record(cause: Cause) -> dict[str, Any]:
    return {
        "cause": cause.name,
        "severity": cause.severity,
        "title": cause.title,
        "reasoning": cause.reasoning,
        "fix": cause.fix,
        "checks": list(dict.fromkeys(finding.check for finding in cause.findings)),
    }


def _change_record(change: Change) -> dict[str, Any]:
    return {
        "change": change.name,
        "title": change.title,
        "settings": change.settings,
        **_forecast_record(change.forecast),
        "added_delay_seconds": _rounded(change.added_delay),
        "cost": change.cost,
    }


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 3)
