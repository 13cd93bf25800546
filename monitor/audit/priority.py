"""`priority`: how much a table matters changes the severity of its findings."""

from collections.abc import Iterable
from dataclasses import replace

from monitor.audit.known import reason_of
from monitor.audit.snapshot import TableResult
from monitor.model.findings import Finding, Priority


def prioritised(results: Iterable[TableResult]) -> list[TableResult]:
    """Results that have been through this before, as after a reload, start again from their checks' severities."""
    revised = []
    for result in results:
        findings = [_prioritised(finding, result.priority) for finding in result.findings]
        revised.append(result if findings == list(result.findings) else replace(result, findings=findings))
    return revised


def _prioritised(finding: Finding, priority: Priority) -> Finding:
    judged = finding.judged_severity
    severity = reason_of(finding).severity_at(priority, judged)
    if severity == finding.severity:
        return finding
    return finding._replace(severity=severity, before_priority=None if severity == judged else judged)
