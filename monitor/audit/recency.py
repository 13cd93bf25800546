"""Tells a fault that is going on now from one that the table has left behind."""

from monitor.audit.known import is_tidiness, pages, reason_of
from monitor.judge.habits.loads import start_of_label
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding
from monitor.model.text import DAY

# A daily table's last two loads are recent, since a gap shows only when the load after it has come.
RECENT = 1.5 * DAY


def is_debt(finding: Finding, view: TableView | None) -> bool:
    """Whether a baseline may accept it: it is untidiness or old history, and does not page."""
    if reason_of(finding).lack == "lost" or pages(finding):
        return False
    return is_tidiness(finding) or is_history(finding, view)


def is_live_lack(finding: Finding, view: TableView | None) -> bool:
    """Whether readers lack data now, which makes it part of an incident."""
    return bool(reason_of(finding).lack) and not is_history(finding, view)


def is_history(finding: Finding, view: TableView | None) -> bool:
    """Whether it concerns only older data. A finding with no place in time is taken to hold now."""
    if finding.severity == "info":
        return True
    if not view or reason_of(finding).lack in ("late", "lost"):
        return False
    if view.dated and (start := period_start(finding, view)):
        return view.dated[-1].start - start > RECENT
    written = view.derived(_last_writes).get(finding.partition or "")
    return bool(finding.partition and written and view.now - written > RECENT)


def period_start(finding: Finding, view: TableView) -> float | None:
    """When the newest period that it is about began."""
    if finding.partition and (period := view.period_of(finding.partition)):
        return view.timestamp(period.start)
    start = start_of_label(finding.evidence.get("to") or finding.evidence.get("period"))
    return view.timestamp(start) if start else None


def _last_writes(view: TableView) -> dict[str, float]:
    return {each.path: each.contents.last_write for each in view.partitions if not each.period}
