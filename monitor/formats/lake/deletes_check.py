"""Deletes that every read must apply, and that no compaction takes away."""

from collections.abc import Iterator

from monitor.formats.lake import maintenance
from monitor.formats.lake.remedies import Statement, compaction_period, is_compacted_regularly, remedies_of
from monitor.formats.lake.state import partition_state
from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding, Severity

# Fewer deleted rows than this slow no query, whatever their share.
MIN_ROWS = 1_000


def run(view: TableView) -> Iterator[Finding]:
    policy, is_compacted = view.policy, is_compacted_regularly(view)
    for partition in view.partitions:
        rows, deletes = partition_state(partition.contents)
        share = min(deletes.rows / rows, 1.0) if rows else 0.0
        # One delete file or vector for each data file is what a well-kept table has.
        is_many = deletes.files >= policy.lake_max_delete_files and (
            deletes.files > partition.contents.files or not deletes.rows
        )
        is_old = view.now - deletes.oldest > compaction_period(view)
        if not (share >= policy.lake_deleted_share or is_many) or (is_compacted and not is_old):
            continue
        severity: Severity = "warning" if is_old and (is_many or deletes.rows >= MIN_ROWS) else "info"
        files = text.count(deletes.files, "delete file")
        message = f"every read applies {files}" if is_many else f"{share:.0%} of its rows are deleted, by {files}"
        yield Finding(
            CHECK.name,
            "many-delete-files" if is_many else "deleted-rows",
            severity,
            partition.path or None,
            f"{message}; the oldest is {view.ago(deletes.oldest)} old",
            remedies_of(view).deletes_advice,
            {"delete_files": deletes.files, "deleted_rows": deletes.rows, "rows": rows},
        )


def purge(planner: Planner, finding: Finding) -> Iterator[Step]:
    view = planner.view
    where = maintenance.filter_of(view, finding.partition)
    sql = "\n".join(remedies_of(view).purge(view, where))
    statement = Statement("rewrite the files without their deleted rows", sql)
    yield from maintenance.steps(planner, [statement], finding.partition if where else None)


_PILING_UP: base.Summaries = {"warning": "has deletes that no compaction removes"}

CHECK = base.Check(
    "lake-deletes",
    "Deletes are piling up",
    run,
    (
        base.Reason("deleted-rows", _PILING_UP, "ticket", measure="deleted_rows", fix=purge),
        base.Reason("many-delete-files", _PILING_UP, "ticket", measure="delete_files", fix=purge),
    ),
    needs=(base.live_files,),
)
