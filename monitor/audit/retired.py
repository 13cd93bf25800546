"""Tables that are meant to have stopped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from monitor.audit.known import reason_of
from monitor.audit.snapshot import TableResult
from monitor.model.findings import Finding

_OLD_COPY = re.compile(r"(.+)_(?:old|bak|backup)(?:_?\d+)?", re.IGNORECASE)


def with_retired_tables(results: Sequence[TableResult]) -> list[TableResult]:
    by_name = {result.name: result for result in results}
    return [retired(result, by_name) for result in results]


def retired(result: TableResult, by_name: Mapping[str, TableResult]) -> TableResult:
    """Lower a stop to `info` where the table is marked deprecated, or is the old copy of a table that is active."""
    if not any(map(_is_stop, result.findings)) or not (why := _retirement(result, by_name)):
        return result
    findings = [
        each._replace(severity="info", message=f"{each.message}; {why}") if _is_stop(each) else each
        for each in result.findings
    ]
    return replace(result, findings=findings)


def _is_stop(finding: Finding) -> bool:
    return finding.severity != "info" and reason_of(finding).is_stop


def _retirement(result: TableResult, by_name: Mapping[str, TableResult]) -> str | None:
    if result.table.is_deprecated:
        return "the table is marked deprecated"
    copy = _OLD_COPY.fullmatch(result.name)
    twin = by_name.get(copy[1]) if copy else None
    return f"{twin.name} has taken its place" if twin and twin.stage == "active" else None
