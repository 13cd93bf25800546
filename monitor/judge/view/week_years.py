"""Dates that were formatted with the year of their week, which differs from their own around New Year."""

from datetime import datetime

from monitor.judge.view.calendar import LONGEST_PLAUSIBLE_LAG
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.text import DAY

# The days that can lie in a week of the next year, or of the last, wherever weeks begin.
FIRST_DAY_IN_DECEMBER, LAST_DAY_IN_JANUARY = 26, 3


def in_week_based_year(view: TableView) -> list[tuple[PartitionView, datetime]]:
    """Days around New Year that are named a year away from when they were written, and the times meant."""
    candidates = [
        (each, meant)
        for each in view.partitions
        if each.period
        and each.period.start.month in (12, 1)
        and each.period.grain <= DAY
        and (meant := _in_calendar_year(each.period.start))
        and 0 <= each.contents.last_write - view.timestamp(meant) + DAY <= LONGEST_PLAUSIBLE_LAG + 2 * DAY
    ]
    if not candidates:
        return []
    # A forecast for next year, or a reload of the last, comes beside this year's partition and beside other days.
    present = {each.period.start for each in view.partitions if each.period and each.contents.files}
    written = {each.period.start.date() for each, _ in candidates if each.period}
    is_alone = not any(
        each.period and each.period.start.date() not in written and _is_written_with(each, candidates[-1][0])
        for each in view.partitions
    )
    return [(each, meant) for each, meant in candidates if is_alone and meant not in present]


def _in_calendar_year(named: datetime) -> datetime | None:
    if named.month == 12 and named.day >= FIRST_DAY_IN_DECEMBER:
        return named.replace(year=named.year - 1)
    return named.replace(year=named.year + 1) if named.month == 1 and named.day <= LAST_DAY_IN_JANUARY else None


def _is_written_with(partition: PartitionView, other: PartitionView) -> bool:
    is_near = abs(partition.start - other.start) < 7 * DAY
    return is_near and abs(partition.contents.last_write - other.contents.last_write) < LONGEST_PLAUSIBLE_LAG
