"""Lays a table's newest partitions on a calendar: days by hours, weeks by days, or years by months."""

import calendar
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from monitor.audit.snapshot import TableResult
from monitor.history.findings import lost_paths
from monitor.judge.habits.loads import start_of_label
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding
from monitor.model.partition_time import period_of
from monitor.model.text import DAY

# A cell shows the last of these that holds for any of its partitions.
STATES = ("no finding", "open", "silenced", "info", "unknown", "warning", "critical")


class Scale(NamedTuple):
    row_unit: str
    columns: tuple[str, ...]
    # A time's row and column.
    place: Callable[[datetime], tuple[int, int]]
    # When a row begins.
    start: Callable[[int], datetime]


HOURS = Scale(
    "day",
    tuple(f"{hour:02}" for hour in range(24)),
    lambda time: (time.toordinal(), time.hour),
    datetime.fromordinal,
)
DAYS = Scale(
    "week",
    tuple(calendar.day_abbr),
    lambda time: divmod(time.toordinal() - 1, 7),
    lambda row: datetime.fromordinal(7 * row + 1),
)
MONTHS = Scale(
    "year",
    tuple(calendar.month_abbr[1:]),
    lambda time: (time.year, time.month - 1),
    lambda row: datetime(row, 1, 1),
)


@dataclass(slots=True)
class Cell:
    state: str = STATES[0]
    partitions: int = 0
    files: int = 0
    size: int = 0
    checks: set[str] = field(default_factory=set)


class PartitionMap(NamedTuple):
    scale: Scale
    # Oldest first, by their first day. None where there is no partition.
    rows: dict[str, list[Cell | None]]
    # Partitions that are older, in the future, or without a time.
    left_out: int


def map_of(table: TableResult, max_rows: int) -> PartitionMap | None:
    """None unless the partitions spell a month or something finer."""
    view = table.view
    dated = [(each, each.period) for each in table.partitions if each.period and each.start <= view.now] if view else []
    if not view or not dated or (grain := dated[-1][1].grain) > 31 * DAY:
        return None
    scale = HOURS if grain < DAY else DAYS if grain == DAY else MONTHS
    starts = {partition.path: period.start for partition, period in dated}
    # What is missing may be newer than all that is there.
    now = datetime.fromtimestamp(view.now, view.zone).replace(tzinfo=None)
    marks = list(_marks(table, view, starts))
    last = scale.place(max([*starts.values(), *(time for time, _, _ in marks if time <= now)]))[0]
    first = max(scale.place(min(starts.values()))[0], last - max_rows + 1)
    since = scale.start(first)

    cells: defaultdict[tuple[int, int], Cell] = defaultdict(Cell)
    for partition, period in dated:
        if period.start >= since:
            cell = cells[scale.place(period.start)]
            cell.partitions += 1
            cell.files += partition.contents.files
            cell.size += partition.contents.size
            if view.is_open(partition):
                cell.state = "open"
    for time, state, check in marks:
        if time >= since:
            cell = cells[scale.place(time)]
            cell.state = max(cell.state, state, key=STATES.index)
            cell.checks.add(check)
    rows = {
        scale.start(row).date().isoformat(): [cells.get((row, column)) for column in range(len(scale.columns))]
        for row in range(first, last + 1)
    }
    return PartitionMap(scale, rows, len(table.partitions) - sum(cell.partitions for cell in cells.values()))


def _marks(table: TableResult, view: TableView, starts: dict[str, datetime]) -> Iterator[tuple[datetime, str, str]]:
    """The time, state and cause of each trouble, which may lie where no partition was seen."""

    def start_of(path: str) -> datetime | None:
        return starts.get(path) or ((period := period_of(path)) and period.start)

    for spot in view.facts.unread:
        if time := start_of(spot.path):
            yield time, "unknown", "could not be read"
    for finding in table.findings:
        state = "silenced" if finding.silenced else finding.severity
        paths = [finding.partition] if finding.partition else lost_paths(finding)
        for time in list(filter(None, map(start_of, paths))) or _periods_named(finding, view):
            yield time, state, finding.check


def _periods_named(finding: Finding, view: TableView) -> Iterator[datetime]:
    """A finding about no one partition gives its `period`, or the first and last of several."""
    evidence = finding.evidence
    time, end = (start_of_label(evidence.get(side) or evidence.get("period")) for side in ("from", "to"))
    step = timedelta(seconds=min(view.step or DAY, DAY))
    while time and end and time <= end:
        yield time
        time += step
