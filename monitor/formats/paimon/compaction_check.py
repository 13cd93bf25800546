"""A keyed table whose compaction has fallen behind. Where readers skip uncompacted files, that hides rows."""

from collections.abc import Iterator
from functools import partial

from monitor.formats.lake import maintenance
from monitor.formats.lake.remedies import Statement, description_of, is_compacted_regularly, remedies_of
from monitor.formats.paimon.state import Backlog, own
from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

finding = partial(Finding, "paimon-compaction")


def run(view: TableView) -> Iterator[Finding]:
    table, is_compacted = own(description_of(view)), is_compacted_regularly(view)
    advice = _advice(view)
    for partition, backlog in table.backlogs.items():
        if _hides_rows(view, backlog):
            age = view.ago(backlog.hidden_since)
            message = f"no reader sees the rows of {text.count(backlog.hidden_files, 'file')}; the oldest is {age} old"
            yield finding(
                "rows-hidden", "critical", partition or None, message, advice, {"files": backlog.hidden_files}
            )
        # A job of its own compacts a write-only table, and runs pile up between its turns.
        elif backlog.sorted_runs > table.options.stop_trigger and not (table.options.write_only and is_compacted):
            message = (
                f"a bucket has {backlog.sorted_runs:,} sorted runs; its stop trigger is {table.options.stop_trigger}"
            )
            yield finding(
                "lagging", "warning", partition or None, message, advice, {"sorted_runs": backlog.sorted_runs}
            )


def _hides_rows(view: TableView, backlog: Backlog) -> bool:
    grace = view.policy.paimon_hidden_after
    if not backlog.hidden_files or view.now - backlog.hidden_since <= grace:
        return False
    # Files that came after the last turn of a scheduled compaction are waiting for its next.
    last = description_of(view).last("compaction") or 0.0
    return not is_compacted_regularly(view) or backlog.hidden_since < last - grace


def _advice(view: TableView) -> str:
    table = own(description_of(view))
    if table.has_postponed:
        return "With bucket = -2, rows appear only once a job compacts them. Schedule sys.compact in Flink."
    if table.options.write_only:
        return "With write-only = true, only a separate job compacts. Start that job, or set write-only to false."
    return (
        "The writer's compaction cannot keep up. Give it more buckets or parallelism, or set write-only to true and "
        "compact in a job of its own."
    )


def compact(planner: Planner, found: Finding) -> Iterator[Step]:
    view = planner.view
    if not own(description_of(view)).has_postponed:
        sql = remedies_of(view).compaction(view, maintenance.filter_of(view, found.partition), files=2)
        yield from maintenance.steps(planner, [Statement("merge the sorted runs", sql)], found.partition)


CHECK = base.Check(
    "paimon-compaction",
    "Compaction has fallen behind",
    run,
    (
        base.Reason(
            "rows-hidden",
            {"critical": "has rows that no reader sees"},
            "page",
            measure="files",
            fix=compact,
            lack="late",
        ),
        base.Reason("lagging", {"warning": "is behind on compaction"}, "ticket", measure="sorted_runs", fix=compact),
    ),
    needs=(base.live_files,),
    before="stale-table",
)
