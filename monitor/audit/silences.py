"""Which findings the configuration's silences cover."""

from collections.abc import Sequence

from monitor.config.policy import Silence
from monitor.config.settings import Settings
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding


def silenced(
    findings: Sequence[Finding], table: str, view: TableView | None, settings: Settings, now: float
) -> list[Finding]:
    """Where several cover a finding, one that names its check gives the reason, and then the last."""
    silences = [each for each in settings.silences_for(table) if each.is_active(now, settings.zone)]
    if not silences and not any(finding.silenced for finding in findings):
        return list(findings)
    silences.reverse()
    silences.sort(key=lambda silence: silence.check is None)
    ends = view.derived(_partition_ends) if view and any(each.partitions_older_than for each in silences) else {}

    def reason_for(finding: Finding) -> str | None:
        end = ends.get(finding.partition or "")
        age = None if end is None else now - end
        return next((silence.reason for silence in silences if _covers(silence, finding, age)), None)

    return [finding._replace(silenced=reason_for(finding)) for finding in findings]


def _covers(silence: Silence, finding: Finding, partition_age: float | None) -> bool:
    if silence.check not in (None, finding.check) or silence.finding_reason not in (None, finding.reason):
        return False
    older_than = silence.partitions_older_than
    return older_than is None or (partition_age is not None and partition_age > older_than)


def _partition_ends(view: TableView) -> dict[str, float]:
    """When each partition's time ended, or if it has none, when it was last written."""
    periods = {each.path(view.table.location): view.period_of(each.name) for each in view.facts.missing}
    ends = {path: view.timestamp(period.end) for path, period in periods.items() if period}
    for each in view.partitions:
        if each.path:
            ends[each.path] = each.end if each.period else each.closes - view.policy.quiet_period
    return ends
