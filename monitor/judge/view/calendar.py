"""Places a table's partitions in time."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache, partial
from heapq import nlargest
from itertools import pairwise
from math import ceil, floor
from statistics import median
from typing import NamedTuple

from monitor.model.commit_options import TimeExtractor
from monitor.model.facts import Contents
from monitor.model.partition_time import Period, epoch_grain, epoch_period_of, period_of
from monitor.model.text import DAY, HOUR, MINUTE

SKEW_SAMPLE = 24
MIN_SKEW_SAMPLE = 4
LARGEST_ZONE_DIFFERENCE = 20
CLOCK_TOLERANCE = 15 * MINUTE
# Values that only may be times are taken as such if this many of the newest agree with their files' times.
AGREEMENT_SAMPLE, MIN_AGREEMENT = 12, 3
LONGEST_PLAUSIBLE_LAG = 3 * DAY

Reading = Callable[[str], Period | None]


class Calendar(NamedTuple):
    # One for each partition; all None unless most partitions spell a time.
    periods: Sequence[Period | None]
    # The usual time from one partition to the next, where that is a day or less.
    step: int | None
    # Reads another name in the same way.
    read: Reading


def usual_reading(extractor: TimeExtractor | None) -> Reading:
    return partial(_with_extractor, extractor) if extractor else period_of


def calendar_of(
    names: Sequence[str], contents: Sequence[Contents], read: Reading, periods: Sequence[Period | None], zone: tzinfo
) -> Calendar:
    """`periods` are the names as `read` reads them."""
    if guess := _better_reading(names, contents, periods, zone):
        read, periods = guess, [guess(name) for name in names]
    dated = [period for period in periods if period]
    if 2 * len(dated) < len(periods) or not dated:
        return Calendar([None] * len(periods), None, read)
    grain = Counter(period.grain for period in dated[-50:]).most_common(1)[0][0]
    if grain > DAY and _come_weekly(periods, contents):
        return Calendar([None] * len(periods), None, lambda _: None)
    if grain == DAY and any(period.grain < DAY for period in dated):
        periods = [_without_subdirectory(name, period, read) for name, period in zip(names, periods, strict=True)]
    if grain >= DAY:
        return Calendar(periods, DAY if grain == DAY else None, read)
    # Values such as hr=00, hr=06 or min=15 name the start of a longer stretch.
    starts = sorted({period.start for period in dated})[-50:]
    gaps = Counter(int((later - earlier).total_seconds()) for earlier, later in pairwise(starts))
    usual, times = gaps.most_common(1)[0] if gaps else (grain, 0)
    if usual == grain or times < 3 or usual != min(gaps) or DAY % usual:
        return Calendar(periods, grain, read)
    length = timedelta(seconds=usual)
    return Calendar([period and period._replace(end=period.start + length) for period in periods], usual, read)


def _come_weekly(periods: Sequence[Period | None], contents: Sequence[Contents]) -> bool:
    """A year's first twelve weeks are spelled like its months, as 2026-03 or 202603."""
    began = {period: each.first_write for period, each in zip(periods, contents, strict=True) if period and each.files}
    gaps = [later - earlier for earlier, later in pairwise(sorted(began.values())[-AGREEMENT_SAMPLE:])]
    return len(gaps) >= MIN_AGREEMENT and 4 * DAY < median(gaps) < 10 * DAY


def _without_subdirectory(name: str, period: Period | None, read: Reading) -> Period | None:
    """Among days, a bare number below the date is one branch of a union, and no hour."""
    parent, _, last = name.rpartition("/")
    return read(parent) if period and period.grain < DAY and last.isdigit() else period


def _with_extractor(extractor: TimeExtractor, name: str) -> Period | None:
    return extractor.period_of(name, period_of(name))


def _better_reading(
    names: Sequence[str], contents: Sequence[Contents], usual: Sequence[Period | None], zone: tzinfo
) -> Reading | None:
    """A key's name cannot tell a time from an id or a shard, but the times of the files can."""
    newest = nlargest(AGREEMENT_SAMPLE, range(len(names)), key=lambda position: contents[position].last_write)
    newest = [position for position in newest if contents[position].files]
    sample, written = [names[each] for each in newest], [contents[each].first_write for each in newest]
    known = [period for position in newest if (period := usual[position])]
    any_key = partial(period_of, any_key=True)
    if 2 * len(known) > len(newest):
        return any_key if _has_steady_finer_level(map(any_key, sample), written, known[0], zone) else None
    for read in (any_key, partial(epoch_period_of, grain=epoch_grain(sample), zone=zone)):
        agreeing = [
            period
            for period, time in zip(map(read, sample), written, strict=True)
            if period and _is_plausible(period, time, zone)
        ]
        if len(set(agreeing)) >= MIN_AGREEMENT and _are_spread_in_time(written, agreeing):
            return read
    return None


def _is_plausible(period: Period, written: float, zone: tzinfo) -> bool:
    start, end = timestamp_of(period.start, zone), timestamp_of(period.end, zone)
    return start - DAY <= written <= end + max(LONGEST_PLAUSIBLE_LAG, end - start)


def _are_spread_in_time(written: Sequence[float], periods: Sequence[Period]) -> bool:
    """A few ids can spell the last three days by chance, but they are not also written day by day."""
    starts = [period.start for period in periods]
    return max(written) - min(written) >= (max(starts) - min(starts)).total_seconds() / 2


def _has_steady_finer_level(
    periods: Iterable[Period | None], written: Sequence[float], known: Period, zone: tzinfo
) -> bool:
    """Whether a number below the date is the hour, which it is if each is written the same time after it begins."""
    finer = [(each, time) for each, time in zip(periods, written, strict=True) if each and each.grain < known.grain]
    if len({period.start.time() for period, _ in finer}) < AGREEMENT_SAMPLE / 2:
        return False
    lags = sorted(time - timestamp_of(period.start, zone) for period, time in finer)
    return lags[-2] - lags[1] < min(period.grain for period, _ in finer)


@lru_cache(maxsize=1 << 16)
def timestamp_of(wall: datetime, zone: tzinfo) -> float:
    return wall.replace(tzinfo=zone).timestamp()


def skew_of(windows: Sequence[tuple[float, float, Contents]]) -> int:
    """The whole hours by which writing trails the partitions' times, or zero.

    Only a partition that filled over its whole window counts, so a backfill or a next-day load is no skew.
    """
    recent = sorted((window for window in windows if window[2].files), key=lambda window: window[0])[-SKEW_SAMPLE:]
    offsets = Counter(
        hours
        for start, end, contents in recent
        if contents.last_write - contents.first_write >= min(end - start, DAY) / 3
        and (hours := floor((contents.first_write - start + MINUTE) / HOUR))
        == ceil((contents.last_write - end - CLOCK_TOLERANCE) / HOUR)
    )
    hours, times = offsets.most_common(1)[0] if offsets else (0, 0)
    steady = times >= max(MIN_SKEW_SAMPLE, 0.75 * (len(recent) - 1))
    return hours if steady and abs(hours) <= LARGEST_ZONE_DIFFERENCE else 0
