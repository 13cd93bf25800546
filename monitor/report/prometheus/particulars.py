"""The words that a notification needs, as labels of series that no alert takes its identity from.

There is at most one for each series of findings. None holds an age, which would make a new series at every scan.
"""

from collections.abc import Sequence
from math import inf

from monitor.audit.known import reason_of
from monitor.audit.onset import first_sign
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding
from monitor.model.text import printable

LONGEST = 300


def of_findings(view: TableView | None, alike: Sequence[Finding]) -> dict[str, str]:
    """`alike` share their check, reason and severity, and the newest is the last."""
    newest, began = alike[-1], first_sign(view, alike)
    lack = reason_of(newest).lack
    # The time is that of the first to be late, so the partition must be too.
    named = min(alike, key=lambda each: first_sign(view, [each]) or inf) if began and lack == "late" else newest
    labels = {
        "lack": lack or "",
        "partition": _partition(view, named),
        "since": f"{view.when(began)} {view.zone}" if view and began else "",
        "amount": named.message if lack in ("short", "lost") else "",
    }
    return {name: printable(value)[:LONGEST] for name, value in labels.items()}


def _partition(view: TableView | None, finding: Finding) -> str:
    if named := finding.partition or finding.evidence.get("period") or finding.evidence.get("to"):
        return str(named)
    return f"{view.dated[-1].path} (the newest)" if view and view.dated and reason_of(finding).lack == "late" else ""
