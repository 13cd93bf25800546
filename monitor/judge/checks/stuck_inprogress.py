"""Files that a streaming writer began and never made visible."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.fixes.leases import lease_command
from monitor.judge.fixes.planner import Planner, Step, hdfs_command
from monitor.judge.fixes.quoting import glob, shell_word
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.unfinished import orphans_in, stalled_merges, stuck_age, unfinished_of
from monitor.judge.view.writer import stall_advice_of
from monitor.model import text
from monitor.model.facts import Pile
from monitor.model.findings import Finding, Severity
from monitor.model.location import Location
from monitor.writers.names import finished_name, holder_of


def run(view: TableView) -> Iterator[Finding]:
    def finding(reason: str, level: Severity, where: PartitionView, pile: Pile, message: str, advice: str) -> Finding:
        evidence = {
            "files": pile.files,
            "bytes": pile.size,
            "oldest_age_seconds": round(view.now - pile.oldest),
            "example": pile.example,
        }
        return Finding("stuck-inprogress", reason, level, where.path or None, message, advice, evidence)

    progress, stalled_since, waiting, orphaned = view.derived(unfinished_of)
    advice = view.derived(stall_advice_of)
    history = f"nothing finished for {view.ago(progress)}" if progress else advice.never_finished
    for partition, pile in waiting:
        message = f"{text.count(pile.files, 'in-progress file')} waiting for up to {view.ago(pile.oldest)}; {history}"
        # A job that still opens files is an outage today, however long ago it last finished one.
        began = max(stalled_since or 0, pile.oldest)
        yield finding("writer-stalled", view.aged("critical", began), partition, pile, message, advice.stalled(view))
    for partition, pile in stalled_merges(view):
        message = (
            f"rows in {text.count(pile.files, 'uncompacted file')} have been unreadable for {view.ago(pile.oldest)}"
        )
        yield finding(
            "compaction-stalled", view.aged("critical", pile.newest), partition, pile, message, advice.unmerged
        )
    for partition, pile in orphaned:
        message = f"{text.count(pile.files, 'in-progress file')} abandoned {view.ago(pile.newest)} ago"
        yield finding(
            "orphaned", view.aged("warning", pile.newest), partition, pile, message, _orphan_advice(view, partition)
        )


def _mend_orphans(planner: Planner, finding: Finding) -> Iterator[Step]:
    unfinished, partition = planner.view.derived(unfinished_of), planner.partition_of(finding)
    # A stalled job may yet come back for its files.
    if not partition or partition.contents.nested or unfinished.stalled_since:
        return
    # By name, never by pattern: the running job's files look the same.
    names = [pile.example for pile in orphans_in(planner.view, partition)]
    directory = planner.location_of(partition)
    lines_by_risk: dict[str, list[str]] = {}
    files_by_risk: dict[str, list[Location]] = {}
    for name in names:
        advice, location = planner.view.advice_for(holder_of(name)), directory.child(name)
        if advice.recovery_risk:
            rename = f"{hdfs_command('-mv', location)} {shell_word(glob(directory.child(finished_name(name))))}"
            lines_by_risk.setdefault(advice.recovery_risk, []).extend([lease_command(location), rename])
        elif advice.orphan_risk and advice.may_delete(name):
            files_by_risk.setdefault(advice.orphan_risk, []).append(location)
    more = f"; these are {len(names):,} of them" if len(names) != finding.evidence["files"] else ""
    for risk, lines in lines_by_risk.items():
        yield planner.step(finding.partition, finding.message + more, shell=lines, risk=risk)
    for risk, files in files_by_risk.items():
        yield planner.removal(finding, finding.message + more, files, stuck_age(planner.view), risk)


def _orphan_advice(view: TableView, partition: PartitionView) -> str:
    """Orphans may be older than the table's present writer, so their names decide. Any that hold rows come first."""
    advices = [view.advice_for(holder_of(pile.example)) for pile in orphans_in(view, partition)]
    return max(advices, key=lambda advice: bool(advice.recovery_risk)).orphaned


_HIDDEN: base.Summaries = {"critical": "has rows that its writer is not making visible"}
_ABANDONED: base.Summaries = {"warning": "has in-progress files that a restart abandoned"}

CHECK = base.Check(
    "stuck-inprogress",
    "Files were never finished",
    run,
    (
        base.Reason("writer-stalled", _HIDDEN, "page", measure="files", lack="late"),
        base.Reason("compaction-stalled", _HIDDEN, "page", measure="files", lack="late"),
        base.Reason("orphaned", _ABANDONED, "page", measure="files", stage_of="writer-stalled", fix=_mend_orphans),
    ),
    Scope.PLAIN_FILES,
    (base.newest_partitions,),
)
