"""How long a stream may be quiet, by the pauses that it has made before at this time of day."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from monitor.judge.habits.series import SATURDAY
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model.contents import Span, merge_spans
from monitor.model.text import DAY, HOUR

HISTORY = 15 * DAY
# A stream is quiet for too long after this many of its usual pauses.
USUAL_PAUSES = 3
# With fewer days than this, one past outage cannot be told from a habit.
DAYS_TO_TELL_A_HABIT = 3
MIN_COMMITS = 10


class Patience(NamedTuple):
    usual_pause: float
    allowed: float


def writing_spans(view: TableView, latest: float) -> list[Span]:
    """When the stream was writing, if that covers at least a day."""
    kind = view.derived(writer_of).kind
    spans = merge_spans(
        span
        for partition in view.partitions
        if partition.contents.trace and partition.contents.trace.kind == kind
        for span in partition.contents.spans
        if latest - HISTORY < span[1] <= latest
    )
    return spans if spans and latest - spans[0][0] >= DAY - HOUR else []


def commit_spans(commits: Sequence[float], latest: float) -> list[Span]:
    """The same from a format's own commits, if there are enough of them to show a habit."""
    recent = [time for time in commits if time > latest - HISTORY]
    is_enough = len(recent) >= MIN_COMMITS and latest - recent[0] >= DAY - HOUR
    return merge_spans((time, time) for time in recent) if is_enough else []


def patience_of(view: TableView, latest: float, spans: Sequence[Span]) -> Patience:
    """For a stream that has been quiet since `latest`."""
    usual = max(_usual_pause(view, latest, spans), view.derived(writer_of).usual_gap or 0)
    allowed = max(USUAL_PAUSES * usual, view.policy.quiet_period)
    reaches_a_weekend = _is_weekend(view, latest + allowed) or _is_weekend(view, latest + usual)
    if reaches_a_weekend and _may_skip_weekends(view, latest, spans):
        allowed += 2 * DAY
    return Patience(usual, allowed)


def _usual_pause(view: TableView, latest: float, spans: Sequence[Span]) -> float:
    longest_by_days_ago: dict[int, float] = {}
    for (_, start), (end, _) in pairwise(spans):
        if _covers_this_hour(view, latest, start, end):
            days_ago = round((latest - start) / DAY)
            longest_by_days_ago[days_ago] = max(longest_by_days_ago.get(days_ago, 0), end - start)
    lengths = sorted(longest_by_days_ago.values())
    if _days_known(latest, spans) >= DAYS_TO_TELL_A_HABIT:
        lengths = lengths[:-1]  # The longest may have been an outage.
    a_week_ago = longest_by_days_ago.get(7, 0)
    return max([*lengths, a_week_ago])


def _covers_this_hour(view: TableView, latest: float, start: float, end: float) -> bool:
    """Whether a pause covered the time of day at which the stream has now stopped, give or take an hour."""
    # A weekend off covers every hour of the day, and excuses only another weekend.
    is_weekend_off = DAY < end - start < 4 * DAY and _is_weekend(view, (start + end) / 2)
    cycle = 7 * DAY if is_weekend_off else DAY
    return (latest + HOUR - start) % cycle <= end - start + 2 * HOUR


def _may_skip_weekends(view: TableView, latest: float, spans: Sequence[Span]) -> bool:
    """It has not yet been seen through a weekend."""
    active_hours = (time for start, end in spans for time in range(int(start), int(end) + 1, HOUR))
    return _days_known(latest, spans) < 7 and not any(_is_weekend(view, time) for time in active_hours)


def _days_known(latest: float, spans: Sequence[Span]) -> float:
    first_start, _ = spans[0]
    return (latest - first_start) / DAY


def _is_weekend(view: TableView, timestamp: float) -> bool:
    return datetime.fromtimestamp(timestamp, view.zone).weekday() >= SATURDAY
