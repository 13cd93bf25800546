"""Hours that were formatted on a 12-hour clock. Such names do not say when their rows came."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import combinations, takewhile

from monitor.model.facts import Contents
from monitor.model.partition_time import Period
from monitor.model.text import HOUR

HALF_A_DAY = 12 * HOUR
MIN_HOURS_FILLED_TWICE = 3
RECENT = timedelta(days=2)


def filled_twice(periods: Sequence[Period | None], contents: Sequence[Contents]) -> list[int]:
    """The positions of the latest hours that got files again 12 hours later, while no afternoon had a partition."""
    if not any(period and period.grain <= HOUR for period in periods[-10:]):
        return []
    since = max(period.start for period in periods if period) - RECENT
    recent = [
        (each.start, at) for at, each in enumerate(periods) if each and each.start >= since and contents[at].files
    ]
    mornings = takewhile(lambda each: each[0].hour <= 12, sorted(recent, reverse=True))
    twice = [(start, at) for start, at in mornings if _has_bursts_half_a_day_apart(contents[at])]
    is_pattern = len({start.hour for start, _ in twice}) >= MIN_HOURS_FILLED_TWICE
    return [at for _, at in reversed(twice)] if is_pattern else []


def _has_bursts_half_a_day_apart(contents: Contents) -> bool:
    starts = [start for start, _ in contents.spans]
    return any(abs(later - earlier - HALF_A_DAY) < HOUR for earlier, later in combinations(starts, 2))
