"""Partition times that disagree with the clock."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from monitor.judge.checks import base
from monitor.judge.fixes import moves
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.calendar import CLOCK_TOLERANCE
from monitor.judge.view.commits import steady_commit_lag
from monitor.judge.view.format import Scope
from monitor.judge.view.spellings import respelled
from monitor.judge.view.table import TableView
from monitor.judge.view.week_years import in_week_based_year
from monitor.judge.view.writer import stall_advice_of, writer_of
from monitor.model.findings import Finding
from monitor.model.text import DAY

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
    yield from _wrong_patterns(view)
    explained = {partition.path for partition, _ in view.derived(in_week_based_year)}
    for partition in view.not_begun:
        if (
            partition.path not in explained
            and partition.start > view.now + CLOCK_TOLERANCE
            and partition.contents.files
        ):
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


def _wrong_patterns(view: TableView) -> Iterator[Finding]:
    if twice := view.filled_twice:
        yield finding(
            "twelve-hour-clock",
            view.aged("warning", twice[-1].contents.last_write),
            None,
            f"hours seem to be formatted on a 12-hour clock (hh): {twice[-1].path} and others were filled twice, 12 h "
            "apart, and no afternoon has a partition",
            "Use HH in the job's pattern, not hh. Then load the affected days again from the rows' own times.",
            {"partitions": len(twice), "example": twice[-1].path},
        )
    for partition, meant in view.derived(in_week_based_year):
        yield finding(
            "week-based-year",
            view.aged("warning", partition.contents.last_write),
            partition.path,
            f"it was written for {meant:%Y-%m-%d}, so the year seems to be formatted as a week-based year (YYYY)",
            "Use yyyy in the job's pattern, not YYYY. Then rename the partition, or load both years' days again.",
            {"meant": f"{meant:%Y-%m-%d}"},
        )


def _correct_year(planner: Planner, found: Finding) -> Iterator[Step]:
    view = planner.view
    for partition, meant in view.derived(in_week_based_year):
        # Files from a year ago are the named day's own, and must stay.
        is_unmixed = partition.contents.first_write >= view.timestamp(meant) - DAY
        if partition.path == found.partition and partition.period and is_unmixed:
            name = respelled(partition.name, meant, partition.name, partition.period.levels)
            if Scope.DIRECTORIES in view.format.scopes:
                yield from moves.rename(planner, found, partition, name)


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


def _dates(view: TableView) -> str | None:
    return None if view.filled_twice else base.dates(view)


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
        base.Reason("twelve-hour-clock", _DISAGREE, "page"),
        base.Reason("week-based-year", _DISAGREE, "page", fix=_correct_year),
    ),
    needs=(base.live_files, _dates),
)
