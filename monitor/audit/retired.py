"""Tables that are meant to have stopped."""

import re
from collections.abc import Sequence
from dataclasses import replace

from monitor.audit.snapshot import TableResult
from monitor.model.findings import Finding

_OLD_COPY = re.compile(r"(.+)_(?:old|bak|backup)(?:_?\d+)?", re.IGNORECASE)


def with_retired_tables(results: Sequence[TableResult]) -> list[TableResult]:
    """Lower a stop to `info` where the table is marked deprecated, or is the old copy of a table that is active."""
    by_name = {result.name: result for result in results}
    revised = []
    for result in results:
        if any(map(_is_inferred_stop, result.findings)) and (why := _retirement(result, by_name)):
            findings = [
                each._replace(severity="info", message=f"{each.message}; {why}") if _is_inferred_stop(each) else each
                for each in result.findings
            ]
            result = replace(result, findings=findings)
        revised.append(result)
    return revised


def _is_inferred_stop(finding: Finding) -> bool:
    """A `freshness` is a promise, and still holds."""
    return finding.check == "stale-table" and finding.severity == "warning"


def _retirement(result: TableResult, by_name: dict[str, TableResult]) -> str | None:
    if result.table.is_deprecated:
        return "the table is marked deprecated"
    copy = _OLD_COPY.fullmatch(result.name)
    twin = by_name.get(copy[1]) if copy else None
    return f"{twin.name} has taken its place" if twin and twin.stage == "active" else None
