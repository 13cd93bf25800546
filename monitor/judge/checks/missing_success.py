"""A partition whose commit is due has data and no marker."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.fixes.planner import INCOMPLETE, Planner, Step
from monitor.judge.fixes.quoting import UnspellableError
from monitor.judge.view.commits import is_marked, marker_use, overdue
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.judge.view.unfinished import awaits_rows
from monitor.judge.view.writer import stall_advice_of
from monitor.model import text
from monitor.model.findings import Finding, Severity

LOST = "Later partitions are marked, so this commit was lost or a rewrite removed it. Check the rows, then mark it."


def run(view: TableView) -> Iterator[Finding]:
    use = view.derived(marker_use)
    if use == "none":
        return
    late = list(overdue(view, "success-file", is_marked))
    stall_began = min((each.due for each in late if each.stalled), default=0.0)
    for partition, due, stalled in late:
        severity: Severity = "critical" if stalled and use == "promised" else "warning"
        yield Finding(
            "missing-success",
            "commit-stalled" if stalled else "lost-commit",
            # A mere habit that stopped weeks ago is history, even in today's partition.
            view.aged(severity, stall_began if stalled and use == "inferred" else due),
            partition.path or None,
            f"{text.count(partition.contents.files, 'file')} and no {view.options.marker}, {view.ago(due)} overdue",
            view.derived(stall_advice_of).uncommitted(view) if stalled else LOST,
            {"marker": view.options.marker, "marker_use": use, "due": due, "files": partition.contents.files},
        )


def _mark(planner: Planner, finding: Finding) -> Iterator[Step]:
    if partition := planner.partition_of(finding):
        if awaits_rows(planner.view, partition):
            raise UnspellableError("it still has unfinished files, so a marker would tell readers what is not true")
        yield planner.step(finding.partition, finding.message, shell=[planner.mark_command(partition)], risk=INCOMPLETE)


_STOPPED: base.Summaries = {"critical": "has stopped marking its partitions as complete"}
_UNMARKED: base.Summaries = {"warning": "has partitions without a success marker"}

CHECK = base.Check(
    "missing-success",
    "Partitions have no marker",
    run,
    (
        base.Reason("commit-stalled", {**_STOPPED, **_UNMARKED}, "page", measure="files", fix=_mark, lack="late"),
        base.Reason("lost-commit", _UNMARKED, "page", measure="files", stage_of="commit-stalled", fix=_mark),
    ),
    Scope.PLAIN_FILES,
    (base.newest_partitions,),
)
