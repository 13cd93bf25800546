"""Partitions of a dated table that are no part of its sequence: strays, sentinels and dates in the future."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil
from statistics import median

from monitor.model.facts import Contents
from monitor.model.partition_time import Period, is_failed_time, is_sentinel, is_time_zero
from monitor.model.partitions import values_of
from monitor.model.text import DAY, HOUR

# A table with real dates before this year may have real ones in 1970 too.
FIRST_RECENT_YEAR = 1980
MIN_PERIODS_AHEAD = 3
# A lead of up to this is a wrong time zone, and no forecast.
LONGEST_ZONE_LEAD = 20 * HOUR
LONGEST_HOLE_IN_GAPS = 4

Window = tuple[float, float, Contents]


def strays_of(names: Sequence[str], periods: Sequence[Period | None]) -> dict[int, str]:
    """The positions of the names that have a failed time where the others have a real one, and the key of that."""
    levels = _usual_levels(periods)
    odd = [at for at, each in enumerate(periods) if not each or each.levels != levels or each.start.year <= 1970]
    if not odd or not levels:
        return {}
    years = {period.start.year for period in periods if period}
    zero_is_stray = max(years) >= FIRST_RECENT_YEAR and not years.intersection(range(1971, FIRST_RECENT_YEAR))
    strays: dict[int, str] = {}
    for position in odd:
        for level, (key, value) in enumerate(values_of(names[position])):
            if level in levels and (is_failed_time(value) or (zero_is_stray and is_time_zero(value))):
                strays.setdefault(position, key)
    return strays


def sentinels_of(names: Sequence[str], periods: Sequence[Period | None], this_year: int) -> set[int]:
    """The positions of the names that have a far date in place of a time."""
    far = [position for position, period in enumerate(periods) if not period or period.start.year > this_year]
    levels = _usual_levels(periods) if far else frozenset()
    return {
        position
        for position in far
        for level, (_, value) in enumerate(values_of(names[position]))
        if level in levels and is_sentinel(value, this_year)
    }


def lead_of(windows: Sequence[Window], now: float) -> float:
    """How far ahead a table is written by habit, as forecasts are, in whole days. Zero for any other table."""
    if not any(start > now and contents.files for start, _, contents in windows):
        return 0.0
    by_start = {start: (end, contents) for start, end, contents in windows if contents.files}
    starts = sorted(by_start)
    past = [start for start in starts if start <= now]
    ahead = _unbroken(starts, first=max(len(past) - 1, 0))
    future = [start for start in ahead if start > now]
    if not future:
        return 0.0
    newest_end, newest = by_start[future[-1]]
    written_early = sum(by_start[start][1].first_write < start for start in past[-2 * MIN_PERIODS_AHEAD :])
    is_habit = len(future) >= MIN_PERIODS_AHEAD or written_early >= MIN_PERIODS_AHEAD
    if not is_habit or newest_end - newest.last_write <= LONGEST_ZONE_LEAD + HOUR:
        return 0.0
    return ceil((newest_end - newest.last_write) / DAY) * DAY


def premature_of(newest_first: Iterable[Window]) -> int:
    """How many of the newest were written long before their time, in a table that is not written ahead by habit.

    They were stray dates in the future, and their day has come.
    """
    early: list[float] = []
    for start, _, contents in newest_first:
        if not 0 < contents.last_write < start - DAY or contents.unfinished or contents.unmerged:
            return len(early) if len(set(early)) < MIN_PERIODS_AHEAD else 0
        early.append(start)
    return 0


def _unbroken(starts: Sequence[float], first: int) -> list[float]:
    """The starts from `first` on, up to the first long hole."""
    gaps = [later - earlier for earlier, later in pairwise(starts)]
    longest = LONGEST_HOLE_IN_GAPS * median(gaps) if gaps else 0
    end = next((position + 1 for position in range(first, len(gaps)) if gaps[position] > longest), len(starts))
    return list(starts[first:end])


def _usual_levels(periods: Sequence[Period | None]) -> frozenset[int]:
    counts = Counter(period.levels for period in periods[-200:] if period) or Counter(
        period.levels for period in periods if period
    )
    return counts.most_common(1)[0][0] if counts else frozenset()
