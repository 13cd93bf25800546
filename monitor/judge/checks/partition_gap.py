"""A period that is absent from an otherwise regular series."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from monitor.judge.checks import base
from monitor.judge.habits.series import Series, series_of
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

MIN_PERIODS = 5
PERIODS_PER_GAP = 8
# With no other day to compare, a longer hole may be a night.
LONGEST_UNCOMPARED_GAP = 2
ADVICE = "Find out whether the job missed this period or the source had no data, and backfill it if needed."


def run(view: TableView) -> Iterator[Finding]:
    series = view.derived(series_of)
    if not series or len(series.present) < MIN_PERIODS:
        return
    gaps = list(_gaps(series))
    if not gaps or len(gaps) > max(1, len(series.present) // PERIODS_PER_GAP) or _comes_at_random(series):
        return
    spelling = "%Y-%m-%d" if series.step.days else "%Y-%m-%d %H:%M"
    for before, gap, after in gaps:
        # Loads can land out of order, and one stray old partition is no series.
        followed_at = series.present[after].first_write
        if view.now - followed_at < view.policy.quiet_period or (before == series.first and len(gap) > 2):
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


def _comes_at_random(series: Series) -> bool:
    """An irregular table can have one weekday filled by chance, but many of its loads fit no pattern."""
    recent = sorted(series.present)[-4 * PERIODS_PER_GAP :]
    return 3 * sum(series.is_usual(slot) is False for slot in recent) > len(recent)


def _gaps(series: Series) -> Iterator[tuple[datetime, list[datetime], datetime]]:
    """Each run of absent periods that the table usually has, with the present ones on either side."""
    present = None
    for _, run in groupby(enumerate(series.absent()), key=lambda item: item[1] - item[0] * series.step):
        slots = [slot for _, slot in run]
        verdicts = [series.is_usual(slot) for slot in slots]
        short = len(slots) <= LONGEST_UNCOMPARED_GAP
        if gap := [slot for slot, usual in zip(slots, verdicts, strict=True) if usual or (usual is None and short)]:
            present = present or sorted(series.present)
            after = next(position for position, slot in enumerate(present) if slot > gap[-1])
            yield present[after - 1], gap, present[after]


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
