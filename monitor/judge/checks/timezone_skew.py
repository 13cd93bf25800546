"""Partition times that disagree with the clock."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from monitor.judge.checks import base
from monitor.judge.view.calendar import CLOCK_TOLERANCE
from monitor.judge.view.commits import steady_commit_lag
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import stall_advice_of, writer_of
from monitor.model.findings import Finding

finding = partial(Finding, "timezone-skew")
MIN_TABLES_TO_BLAME_OURSELVES = 3


def run(view: TableView) -> Iterator[Finding]:
    if hours := view.skew_hours:
        side = "behind" if hours > 0 else "ahead of"
        yield finding(
            "constant-offset",
            "warning",
            None,
            f"partition times are {abs(hours)} h {side} their files' times in {view.zone}",
            "If the job formats its partition values in the wrong zone, set its table.local-time-zone. If that zone "
            "is intended, set this table's `timezone`.",
            {"offset_hours": hours, "timezone": str(view.zone)},
        )
    for partition in view.not_begun:
        if partition.start > view.now + CLOCK_TOLERANCE and partition.contents.files:
            yield finding(
                "future-partition",
                view.aged("warning", partition.contents.last_write),
                partition.path,
                f"has data, although its time is {view.when(partition.start - view.shift)} in {view.zone}",
                "Look for a wrong time zone or a bad event time upstream, such as milliseconds read as seconds.",
                {"starts": partition.start, "timezone": str(view.zone)},
            )
    if lag := view.derived(steady_commit_lag):
        yield finding(
            "commit-lag",
            "warning",
            None,
            f"every partition is committed {lag} h later than its delay promises",
            view.derived(stall_advice_of).late_commits,
            {"lag_hours": lag},
        )


def shared_offset(views: Sequence[TableView]) -> Finding | None:
    """When most streamed tables are off by the same hours, the monitor's own zone is the likelier fault."""
    offsets = Counter(
        view.skew_hours for view in views if view.dated and (view.skew_hours or view.derived(writer_of).is_streaming)
    )
    hours, tables = offsets.most_common(1)[0] if offsets else (0, 0)
    if not hours or tables < MIN_TABLES_TO_BLAME_OURSELVES or 2 * tables <= offsets.total():
        return None
    zone = next(view.zone for view in views if view.skew_hours == hours)
    return finding(
        "monitor-zone",
        "warning",
        None,
        f"{tables} tables are all {abs(hours)} h off, so {zone} is probably not this warehouse's time zone",
        "Set defaults.timezone, or pass --timezone.",
        {"offset_hours": hours, "tables": tables, "timezone": str(zone)},
    )


_DISAGREE: base.Summaries = {"warning": "has partition times that disagree with the clock"}

CHECK = base.Check(
    "timezone-skew",
    "Partition times and the clock disagree",
    run,
    (
        base.Reason("constant-offset", _DISAGREE, "page"),
        base.Reason("monitor-zone", _DISAGREE, "page"),
        base.Reason("future-partition", _DISAGREE, "page"),
        base.Reason("commit-lag", _DISAGREE, "page"),
    ),
    needs=(base.live_files, base.dates),
)
