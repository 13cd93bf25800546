"""The time that a partition's values spell, in the usual conventions."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from monitor.model.partitions import values_of
from monitor.model.text import DAY, HOUR, MINUTE

# A time is read as up to five numbers: year, month, day, hour and minute.
_SEPARATED = re.compile(
    r"(\d{4})[-/_.](\d\d?)(?:[-/_.](\d\d?)(?:(?:--|[-/_T ])(\d\d?)(?:[-/_:]?(\d\d)(?:[-:]?\d\d(?:\.\d+)?)?)?)?)?",
    re.ASCII,
)
_COMPACT = re.compile(r"(\d{4})(?:(\d\d)(?:(\d\d)(?:[-_T ]?(\d\d)(?:(\d\d)(?:\d\d)?)?)?)?)?", re.ASCII)
_CLOCK = re.compile(r"(\d\d)[-:]?(\d\d)(?:[-:]?\d\d)?", re.ASCII)
_UNIT_KEYS = (
    {"", "year", "yr", "y", "yy", "yyyy"},
    {"", "month", "mon", "mo", "mth", "m", "mm"},
    {"", "day", "d", "dd"},
    {"", "hour", "hr", "h", "hh", "dh"},
    {"", "minute", "min", "mi", "m", "mm"},
)
_MONTH_KEYS = _UNIT_KEYS[1] | {"dt", "ds", "pt", "ym", "yyyymm", "date"}
_CLOCK_KEYS = {"hm", "hhmm", "time", "tm"} | _UNIT_KEYS[3] | _UNIT_KEYS[4]
_NOT_TIME_KEYS = {"id", "no", "num", "code", "key"}
_YEARS = range(1969, 3000)
# Digits in a time since 1970 -> its unit in seconds.
_EPOCH_UNITS = {5: DAY, 10: 1, 13: 0.001}
_SENTINEL = re.compile(r"(\d{4})[-/_.]?(?:12[-/_.]?31|01[-/_.]?01|99[-/_.]?99)|([2-9]999|2099)", re.ASCII)
SENTINEL_YEARS_AHEAD = 10
_NO_TIME = re.compile(r"(?i)null|none|nil|nan|undefined|invalid date|0000-00-00|.*(\$|\{\{|%[ymd]|yyyy).*", re.DOTALL)
_TIME_ZERO = re.compile(r"1970[-/_.]?0?1[-/_.]?0?1(?!\d$)|1969[-/_.]?12[-/_.]?31|(1970|1969)$", re.ASCII)
_GRAINS = (365 * DAY, 30 * DAY, DAY, HOUR, MINUTE)


class Period(NamedTuple):
    """A stretch of wall-clock time, in no zone yet."""

    start: datetime
    end: datetime
    # The nominal length of its finest unit, in seconds.
    grain: int
    # The positions of the values that spell it.
    levels: frozenset[int]


@lru_cache(maxsize=1 << 16)
def period_of(path: str, any_key: bool = False) -> Period | None:
    """With `any_key`, a value is taken for a time whatever its key is called, as it may be an id or a shard."""
    numbers: list[int] = []
    levels = set()
    for level, (key, value) in enumerate(values_of(path)):
        if finer := _refine(numbers, "" if any_key else key.rpartition("_")[2], value):
            numbers = finer
            levels.add(level)
    start = _start(numbers)
    if start is None:
        return None
    grain = _GRAINS[len(numbers) - 1]
    # A year or month ends on the first of a month, which a few spare days always reach.
    end = (start + timedelta(seconds=grain, days=5)).replace(day=1) if grain > DAY else start + timedelta(seconds=grain)
    return Period(start, end, grain, _shared(frozenset(levels)))


def epoch_grain(paths: Sequence[str]) -> int:
    """A count since 1970 does not show the length of its period, but the distances between such counts do."""
    times = sorted({found[1] for path in paths if (found := _epoch(path))})
    gap = median(later - earlier for earlier, later in pairwise(times)) if len(times) > 1 else DAY
    return next((grain for grain in (DAY, HOUR) if gap >= 0.8 * grain), MINUTE)


def epoch_period_of(path: str, grain: int, zone: tzinfo) -> Period | None:
    """For a value that counts days, seconds or milliseconds since 1970."""
    if not (found := _epoch(path)):
        return None
    level, seconds, unit = found
    # A count of days names a date, which is the same in every zone.
    wall = datetime(1970, 1, 1) + timedelta(seconds=seconds) if unit == DAY else datetime.fromtimestamp(seconds, zone)
    start = datetime(
        wall.year, wall.month, wall.day, wall.hour if grain < DAY else 0, wall.minute if grain < HOUR else 0
    )
    return Period(start, start + timedelta(seconds=grain), grain, frozenset({level}))


def is_sentinel(value: str, this_year: int) -> bool:
    """A far date, such as 9999-12-31, under which a history table keeps the rows that are still valid."""
    match = _SENTINEL.match(value)
    return match is not None and int(match[1] or match[2]) >= this_year + SENTINEL_YEARS_AHEAD


def is_failed_time(value: str) -> bool:
    """What a job writes when it has no time: a word for null, or a variable that was not replaced."""
    return _NO_TIME.fullmatch(value) is not None


def is_time_zero(value: str) -> bool:
    """What a null timestamp becomes, east or west of Greenwich."""
    return _TIME_ZERO.match(value) is not None


def _epoch(path: str) -> tuple[int, float, float] | None:
    """The level, the seconds since 1970, and the unit of the first value that may be such a count."""
    for level, (_, value) in enumerate(values_of(path)):
        if value.isascii() and value.isdigit() and (unit := _EPOCH_UNITS.get(len(value))):
            return level, int(value) * unit, unit
    return None


def _refine(known: list[int], key: str, value: str) -> list[int] | None:
    """The numbers after one more value, or None if it does not make the time more exact."""
    if key in _NOT_TIME_KEYS:
        return None
    candidates = []
    if match := _SEPARATED.fullmatch(value) or _COMPACT.fullmatch(value):
        numbers = [int(number) for number in match.groups() if number]
        names_it = len(numbers) > 2 or not value.isdigit() or key in (_UNIT_KEYS[0], _MONTH_KEYS)[len(numbers) - 1]
        if names_it and len(numbers) > len(known) and numbers[: len(known)] == known:
            candidates.append(numbers)
    if 0 < len(known) < len(_UNIT_KEYS) and key in _UNIT_KEYS[len(known)] and re.fullmatch(r"[0-9]{1,2}", value):
        candidates.append([*known, int(value)])
    if len(known) in (3, 4) and key in _CLOCK_KEYS and (clock := _CLOCK.fullmatch(value)):
        candidates.append([*known[:3], int(clock[1]), int(clock[2])])
    return next((numbers for numbers in candidates if _start(numbers)), None)


def _start(numbers: list[int]) -> datetime | None:
    if not numbers or numbers[0] not in _YEARS:
        return None
    year, month, day, hour, minute = [*numbers, *(0, 1, 1, 0, 0)[len(numbers) :]]
    try:
        return datetime(year, month, day, hour, minute)
    except ValueError:
        return None


@lru_cache(maxsize=256)
def _shared(levels: frozenset[int]) -> frozenset[int]:
    """A set is larger than all the rest of a period, and nearly all are the same few."""
    return levels
