"""When a fault first showed, as far as its findings' evidence says."""

from collections.abc import Sequence

from monitor.judge.view.table import TableView
from monitor.model.findings import Finding

# Evidence that holds the moment at which something should have happened, or last did. The most telling is first.
MOMENTS = ("due", "expected", "last_data", "committed", "since", "lost_at")
AGE = "oldest_age_seconds"


def first_sign(view: TableView | None, findings: Sequence[Finding]) -> int | None:
    """The findings have one reason, and so the same kinds of evidence."""
    if findings[0].evidence.keys().isdisjoint((*MOMENTS, AGE)):
        return None
    moments: list[float] = []
    for evidence in (finding.evidence for finding in findings):
        moments += [moment for key in MOMENTS if isinstance(moment := evidence.get(key), int | float) and moment][:1]
        if view and isinstance(age := evidence.get(AGE), int | float):
            moments.append(view.now - age)
    return round(min(moments)) if moments else None
