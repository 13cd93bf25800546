"""A period that is absent from an otherwise regular series."""

from bisect import bisect
from collections.abc import Iterator
from datetime import datetime

from monitor.judge.checks import base
from monitor.judge.habits.series import Series, series_of
from monitor.judge.habits.stage import running_since
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

MIN_PERIODS = 5
RECENT_PERIODS = 32
ADVICE = "Find out whether the job missed this period or the source had no data, and backfill it if needed."


def run(view: TableView) -> Iterator[Finding]:
    series = view.derived(series_of)
    if not series or len(series.present) < MIN_PERIODS:
        return
    gaps = list(_gaps(series))
    if not gaps or (series.step.days and _comes_at_random(series)):
        return
    spelling = "%Y-%m-%d" if series.step.days else "%Y-%m-%d %H:%M"
    for before, gap, after in gaps:
        # Loads can land out of order, and one stray old partition is no series.
        followed_at = series.present[after].first_write
        is_stray = before == series.first and after - before > 3 * series.step
        if view.now - followed_at < view.policy.quiet_period or is_stray:
            continue
        # A backfill that is running has written the period before the gap, and is on its way through it.
        if running_since(view) and view.now - series.present[before].contents.last_write < view.policy.batch_grace:
            continue
        if running_since(view) and any(_is_staged(view, each) for each in gap):
            continue
        first, last = gap[0].strftime(spelling), gap[-1].strftime(spelling)
        yield Finding(
            "partition-gap",
            "missing-period",
            view.aged("warning", series.timestamp(after)),
            None,
            f"no partition for {first}" + (f" to {last} ({text.count(len(gap), 'period')})" if len(gap) > 1 else ""),
            ADVICE,
            {"from": first, "to": last, "after": series.present[before].path, "before": series.present[after].path},
        )


def _is_staged(view: TableView, start: datetime) -> bool:
    """An overwrite empties the period's directory, or stages its files in it."""
    paths = [
        *(each.path for each in view.facts.leftovers),
        *(each.path for each in view.dated if not each.contents.files),
    ]
    return any(period and period.start == start for period in map(view.period_of, paths))


def _comes_at_random(series: Series) -> bool:
    """An irregular table can have one weekday filled by chance, but many of its loads fit no pattern."""
    recent = sorted(series.present)[-RECENT_PERIODS:]
    return 3 * sum(series.is_usual(slot) is False for slot in recent) > len(recent)


def _gaps(series: Series) -> Iterator[tuple[datetime, list[datetime], datetime]]:
    """Each hole where the table is nearly always there, with the present periods on either side."""
    present = sorted(series.present)
    for hole in series.holes:
        if any(map(series.is_dependable, hole)):
            after = bisect(present, hole[-1])
            yield present[after - 1], hole, present[after]


CHECK = base.Check(
    "partition-gap",
    "A period is missing",
    run,
    (
        base.Reason(
            "missing-period", {"warning": "lacks a period that it usually has"}, "page", subject="from", lack="missing"
        ),
    ),
    needs=(base.locations, base.every_partition, base.dates),
)
