"""A partition whose commit is due has data that no registered partition points at, so queries cannot see it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from monitor import writers
from monitor.judge.checks import base
from monitor.judge.fixes import statements
from monitor.judge.fixes.planner import INCOMPLETE, Planner, Step
from monitor.judge.fixes.quoting import literal
from monitor.judge.habits.loads import loads_by_region, loads_of, other_values
from monitor.judge.habits.retention import expired_in_metastore
from monitor.judge.habits.sizes import doubled_paths, shortfall_of
from monitor.judge.habits.stage import looks_dormant
from monitor.judge.view.commits import is_marked, is_registered, marker_use, overdue
from monitor.judge.view.duplicates import registered_twins
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.unfinished import awaits_rows
from monitor.judge.view.writer import stall_advice_of, writer_of
from monitor.judge.view.wrong_locations import WrongLocation, wrong_locations
from monitor.model import text
from monitor.model.findings import Finding, Severity

LOST = "Check that the partition is complete, then register it; `monitor plan` prints the ADD PARTITION."
DUPLICATE = (
    "Queries read only the registered directory. First make sure that the two paths are not one directory, as a mount "
    "or a link can make them. Then compare the rows, and move any that only this one has."
)
EXPIRED = (
    "Either retention dropped these on purpose and left their files, or they were never registered. Ask the table's "
    "owner which, before you register or delete any."
)
WRONG_LOCATION = (
    "Correct the job that registers it. Then point it at its own directory with SET LOCATION, which `monitor plan` "
    "prints if that directory has files. ADD IF NOT EXISTS would do nothing."
)
MAYBE_EXPIRED = "it is older than every registered partition, so retention may have dropped it on purpose"


def run(view: TableView) -> Iterator[Finding]:
    if not view.table.registers_in:
        return
    if expired := view.derived(expired_in_metastore):
        yield _expired(expired)
    crossed = view.derived(wrong_locations)
    yield from (_wrong_location(view, each) for each in crossed)
    explained = {*view.misspellings, *(each.path for each in expired), *(each.own.path for each in crossed if each.own)}
    for partition, due, stalled in overdue(view, "metastore", is_registered):
        if partition.path in explained:
            continue
        contents = partition.contents
        data = f"{text.count(contents.files, 'file')} ({text.size(contents.size)})"
        message = f"{data} that queries cannot see: not registered, {view.ago(due)} overdue"
        evidence: dict[str, object] = {"due": due, "files": contents.files, "bytes": contents.size}
        severity: Severity = "warning"
        if twin := view.derived(registered_twins).get(partition.path):
            reason, advice = "duplicate", DUPLICATE
            message = f"{data} that queries cannot see: the same values are registered at {twin}"
            evidence["registered_location"] = str(twin)
        elif stalled:
            reason, severity = "commit-stalled", "critical"
            advice = view.derived(stall_advice_of).uncommitted(view) if view.options.policies else LOST
        else:
            reason, advice = "lost-commit", LOST
        yield Finding("unregistered-partition", reason, severity, partition.path, message, advice, evidence)


def _wrong_location(view: TableView, found: WrongLocation) -> Finding:
    directory, own = found.directory, found.own
    place = str(directory.facts.location or directory.path)
    message = f"registered at {place}, so queries for it return the rows of another partition"
    if own:
        message += f", and not its own {text.count(own.contents.files, 'file')}"
    period = view.period_of(found.name)
    times = [(own or directory).contents.last_write, view.timestamp(period.end) if period else 0.0]
    severity, evidence = view.aged("critical", max(times)), {"registered_location": place}
    return Finding("unregistered-partition", "wrong-location", severity, found.name, message, WRONG_LOCATION, evidence)


def _set_location(planner: Planner, finding: Finding) -> Iterator[Step]:
    view = planner.view
    for name, _, own in view.derived(wrong_locations):
        if name == finding.partition and own:
            action = f"SET LOCATION {literal(str(planner.location_of(own)))}"
            statement = statements.alter_partition(planner.dialect, view.table, name, action)
            yield planner.step(name, finding.message, [statement], risk=_doubt(view, own, is_stalled=False))


def _expired(partitions: Sequence[PartitionView]) -> Finding:
    oldest, newest = partitions[0].path, partitions[-1].path
    files, size = sum(each.contents.files for each in partitions), sum(each.contents.size for each in partitions)
    message = (
        f"the oldest {len(partitions):,} partitions ({text.size(size)}, from {oldest} to {newest}) are on disk and not "
        "registered: they have expired, or were never repaired"
    )
    evidence = {"partitions": len(partitions), "oldest": oldest, "newest": newest, "files": files, "bytes": size}
    return Finding("unregistered-partition", "expired", "info", None, message, EXPIRED, evidence)


def _register(planner: Planner, finding: Finding) -> Iterator[Step]:
    if partition := planner.partition_of(finding):
        statement = _add_partition(planner, partition)
        if not (risk := _doubt(planner.view, partition, is_stalled=finding.reason == "commit-stalled")):
            planner.added.add(partition.path)
        yield planner.step(partition.path, finding.message, [statement], risk=risk)


def _register_expired(planner: Planner, finding: Finding) -> Iterator[Step]:
    additions = [_add_partition(planner, partition) for partition in planner.view.derived(expired_in_metastore)]
    yield planner.step(None, finding.message, additions, risk=MAYBE_EXPIRED)


def _add_partition(planner: Planner, partition: PartitionView) -> str:
    return statements.add_partition(planner.dialect, planner.view.table, partition.path, planner.location_of(partition))


def _doubt(view: TableView, partition: PartitionView, is_stalled: bool) -> str | None:
    """Registering publishes the rows, so any other reading of the directory keeps the statement commented out."""
    contents = partition.contents
    if view.is_open(partition) or awaits_rows(view, partition):
        return INCOMPLETE
    is_streamed = view.options.policies or view.derived(writer_of).is_streaming
    if is_stalled and is_streamed and not is_marked(partition):
        return f"this only hides the stall, for which see `monitor explain`; {INCOMPLETE}"
    # A batch marks its files before they are registered. A stream does both at once, and loses both.
    is_batch = not is_streamed and not (contents.trace and contents.trace.kind in writers.STREAMING)
    lacks_marker = is_batch and view.derived(marker_use) != "none" and not is_marked(partition)
    is_broken = contents.truncated or not contents.size or partition.path in view.derived(_staged)
    if lacks_marker or is_broken or _is_small(view, partition):
        return "the load that wrote it may have failed half way"
    if partition.path in view.derived(doubled_paths):
        return "it seems to have been loaded twice"
    if not view.is_in_sequence(partition) and partition.path not in view.sentinels:
        return "its value is not one of the table's dates, so it may be a copy or a mistake"
    is_old = view.now - partition.end > view.policy.history_after
    if partition.period and is_old and partition.start < view.derived(_first_registered):
        return MAYBE_EXPIRED
    if view.derived(looks_dormant):
        return "the table is dormant, and its last loads may have been left out on purpose"
    return None


def _staged(view: TableView) -> set[str]:
    return {leftover.path.rpartition("/")[0] for leftover in view.facts.leftovers}


def _is_small(view: TableView, partition: PartitionView) -> bool:
    """Its period, or its own region of it, is far smaller than in the periods before."""
    region = view.derived(loads_by_region).get(other_values(partition), ())
    return any(
        shortfall_of(view, [load for load in loads if load.start <= partition.start])
        for loads in (region, view.derived(loads_of))
    )


def _first_registered(view: TableView) -> float:
    """Where the registered periods begin. Retention may have spared one that stands alone."""
    registered = {each.start for each in view.dated if is_registered(each)}
    starts = sorted({each.start for each in view.dated})
    pairs = (start for start, following in pairwise(starts) if start in registered and following in registered)
    return next(pairs, max(registered, default=0.0))


_NEW: base.Summaries = {"critical": "has new partitions that queries cannot see"}
_CROSSED: base.Summaries = {"critical": "has a partition registered at another's directory"}
_OLDER: base.Summaries = {"warning": "has older partitions that queries cannot see"}

CHECK = base.Check(
    "unregistered-partition",
    "Partitions are not registered",
    run,
    (
        base.Reason("commit-stalled", _NEW, "page", measure="files", fix=_register, lack="late"),
        base.Reason(
            "lost-commit", _OLDER, "page", measure="files", stage_of="commit-stalled", fix=_register, lack="missing"
        ),
        base.Reason("expired", {}, "ticket", fix=_register_expired),
        base.Reason("duplicate", _OLDER, "page", measure="files"),
        base.Reason("wrong-location", _CROSSED, "page", fix=_set_location),
    ),
    Scope.DIRECTORIES,
    (base.metastore,),
)
