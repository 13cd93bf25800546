"""A registered partition or table that points at nothing."""

from collections.abc import Iterator, Sequence

from monitor.judge.checks import base
from monitor.judge.fixes import statements
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.habits.retention import expired_on_disk
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.model.batches import batches
from monitor.model.findings import Cause, Finding, with_reasons

EXPIRED = "A retention job probably deletes the files only. Drop these partitions, and have the job drop them too."
PARTITIONS_PER_STATEMENT = 100
RISK = "forgets the partition; look for its files in .Trash first"


def run(view: TableView) -> Iterator[Finding]:
    expired = [] if view.format.reports_missing_partitions else view.derived(expired_on_disk)
    if expired:
        oldest, newest = expired[0].name, expired[-1].name
        message = f"the oldest {len(expired):,} partitions are registered and gone, from {oldest} to {newest}"
        evidence = {"partitions": len(expired), "oldest": oldest, "newest": newest}
        yield Finding("missing-location", "expired", "info", None, message, EXPIRED, evidence)
    by_retention = set(expired)
    for missing in view.facts.missing:
        name, location = missing
        if missing in by_retention or (name and view.format.reports_missing_partitions):
            continue
        what = "partition" if name else "table"
        inside = view.table.location and location.relative_to(view.table.location)
        yield Finding(
            "missing-location",
            f"{what}-missing",
            "warning",
            missing.path(view.table.location) or None,
            "registered, but its directory does not exist"
            if inside
            else f"registered at {location}, which does not exist",
            f"Restore the files (look in .Trash), point the {what} at their new place, or drop it if they are gone.",
            {"location": str(location)},
        )


def _table_gone(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    """The daemon reports this with no Metastore too."""
    if not (missing := with_reasons(findings, "table-missing")):
        return None
    return Cause("missing-location", "The table's directory is gone", "", missing[0].advice, missing)


def _drop(planner: Planner, finding: Finding) -> Iterator[Step]:
    for name in planner.view.derived(_missing_names).get((finding.partition, finding.evidence["location"]), ()):
        drop = statements.drop_empty_partitions(planner.dialect, planner.view.table, [name])
        yield planner.step(finding.partition, finding.message, drop, risk=RISK, unregisters=True)


def _drop_expired(planner: Planner, finding: Finding) -> Iterator[Step]:
    names = [each.name for each in planner.view.derived(expired_on_disk)]
    groups = batches(names, PARTITIONS_PER_STATEMENT)
    table = planner.view.table
    drops = [each for batch in groups for each in statements.drop_empty_partitions(planner.dialect, table, batch)]
    yield planner.step(None, finding.message, drops, risk=RISK, unregisters=True)


def _missing_names(view: TableView) -> dict[tuple[str | None, object], list[str]]:
    """The Metastore's names for what a missing-location finding calls its partition and location."""
    names: dict[tuple[str | None, object], list[str]] = {}
    for missing in view.facts.missing:
        if missing.name:
            names.setdefault((missing.path(view.table.location), str(missing.location)), []).append(missing.name)
    return names


_MISSING: base.Summaries = {"warning": "is registered at directories that do not exist"}

CHECK = base.Check(
    "missing-location",
    "The Metastore points at nothing",
    run,
    (
        base.Reason("partition-missing", _MISSING, "page", fix=_drop, lack="missing"),
        base.Reason("expired", {}, "ticket", fix=_drop_expired),
        base.Reason("table-missing", _MISSING, "page", lack="missing"),
    ),
    Scope.LOCATION,
    (base.metastore,),
    story=_table_gone,
)
