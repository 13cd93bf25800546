"""Dates that are spelled otherwise than the table's. A query for the period does not find them."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from monitor.model.partition_time import Period, period_of
from monitor.model.partitions import values_of
from monitor.model.text import DAY, MINUTE

# A spelling that most of these latest dates have is the table's own, so one that changed for good is accepted.
RECENT_DATES, MIN_DATES = 14, 3

_ALIKE = str.maketrans("23456789", "1" * 8)
_NUMBER = re.compile(r"[0-9]+")
_NUMBER_OR_ESCAPE = re.compile(r"%..|[0-9]+")
_SHORT_YEAR = re.compile(r"[0-9]{2}([-/_.]?[0-9]{2}){2}")
_YEAR_LAST = re.compile(r"([0-9]{2})[-/_.]?([0-9]{2})[-/_.]?([0-9]{4})")


class Spelling(NamedTuple):
    # Each value with its numbers taken out, but for a mark where the year is.
    separators: tuple[str, ...]
    # Some number has one digit, and some number has a leading zero.
    is_short: bool
    is_padded: bool


class Misspelling(NamedTuple):
    meant: datetime
    # A name that is spelled as usual, and this one's in that spelling if it can be worked out.
    example: str
    right_name: str | None


def misspellings_of(
    names: Sequence[str], periods: Sequence[Period | None], integer_keys: frozenset[str]
) -> dict[int, Misspelling]:
    """By the positions of the names. Engines compare an integer key as a number, so its padding does not matter."""
    kinds = Counter((period.grain, period.levels) for period in periods[-200:] if period)
    if not kinds:
        return {}
    (grain, levels), _ = kinds.most_common(1)[0]
    shapes = [name.translate(_ALIKE) for name in names]
    spellings = {shape: _spelling_of(shape, levels, integer_keys) for shape in set(shapes)}
    if _agree(list(spellings.values())):
        return {}
    newest = max(period.start for period in periods if period)
    times = {
        position: time
        for position, (name, period) in enumerate(zip(names, periods, strict=True))
        if (time := _time_meant(name, period, grain, levels, newest))
    }
    spelled = {position: spellings[shapes[position]] for position in times}
    styles = _styles(spelled)
    recent = set(sorted({time.date() for time in times.values()})[-RECENT_DATES:])
    dated = {(styles[position], time.date()) for position, time in times.items() if time.date() in recent}
    votes, totals = Counter(style for style, _ in dated), Counter(styles.values())
    usual = max(votes, key=lambda style: (votes[style], totals[style]), default=None)
    fellows = [position for position in times if styles[position] == usual and periods[position]]
    if usual is None or len({times[position] for position in fellows}) < MIN_DATES:
        return {}
    example, began = max(fellows, key=times.__getitem__), min(times[position] for position in fellows)
    is_padded = not any(spelled[position].is_short for position in fellows)
    return {
        position: Misspelling(time, names[example], respelled(names[position], time, names[example], levels, is_padded))
        for position, time in times.items()
        # What came before the usual spelling is an earlier era, and what comes every day is some other source's habit.
        if time >= began and totals[style := styles[position]] < totals[usual]
        if votes[style] < RECENT_DATES / 2
    }


def respelled(name: str, time: datetime, example: str, levels: frozenset[int], is_padded: bool = True) -> str | None:
    """`name`, with its time replaced by this one as `example` would spell it."""
    segments, models = name.split("/"), example.split("/")
    if len(segments) != len(models):
        return None
    fields = list(time.timetuple()[:6])

    def fill(match: re.Match[str]) -> str:
        if match[0].startswith("%"):
            return match[0]
        if len(match[0]) <= 2:
            return f"{fields.pop(0):0{1 + is_padded}}"
        digits = ""
        while len(digits) < len(match[0]):
            digits += f"{fields.pop(0):02}"
        return digits

    with suppress(IndexError):  # Its levels repeat a field, as year=2026/dt=2026-05-01 does.
        for level in sorted(levels):
            key, sign, value = models[level].rpartition("=")
            segments[level] = key + sign + _NUMBER_OR_ESCAPE.sub(fill, value)
        period = period_of("/".join(segments), any_key=True)
        return "/".join(segments) if period and period.start == time else None
    return None


def _spelling_of(name: str, levels: frozenset[int], integer_keys: frozenset[str]) -> Spelling:
    values = [value for at, (key, value) in enumerate(values_of(name)) if at in levels and key not in integer_keys]
    numbers = _NUMBER.findall(" ".join(values))
    return Spelling(
        tuple(_NUMBER.sub(_mark_year, value) for value in values),
        is_short=any(len(number) == 1 for number in numbers),
        is_padded=any(len(number) == 2 and number[0] == "0" for number in numbers),
    )


def _mark_year(number: re.Match[str]) -> str:
    return "Y" if len(number[0]) >= 4 else ""


def _agree(spellings: Sequence[Spelling]) -> bool:
    mixes_padding = any(each.is_short for each in spellings) and any(each.is_padded for each in spellings)
    return len({each.separators for each in spellings}) == 1 and not mixes_padding


def _styles(spellings: dict[int, Spelling]) -> dict[int, tuple[tuple[str, ...], bool]]:
    """The separators of each, and whether it breaks the table's habit of padding. From 10 on, no number shows that."""
    short = sum(each.is_short and not each.is_padded for each in spellings.values())
    padded = sum(each.is_padded and not each.is_short for each in spellings.values())
    return {
        position: (each.separators, each.is_short if padded >= short else each.is_padded)
        for position, each in spellings.items()
    }


def _time_meant(
    name: str, period: Period | None, grain: int, levels: frozenset[int], near: datetime
) -> datetime | None:
    """None if it is no period of the table's own length, as a monthly total among days is not."""
    if period:
        is_midnight = grain == DAY and period.grain == MINUTE and not (period.start.hour or period.start.minute)
        return period.start if period.levels == levels and (period.grain == grain or is_midnight) else None
    values = [value for at, (_, value) in enumerate(values_of(name)) if at in levels]
    if grain != DAY or len(values) != 1:
        return None
    value = values[0].strip("'\" \t\r\n")
    readings = [value]
    if _SHORT_YEAR.fullmatch(value) and f"20{value}".startswith(str(near.year)):
        readings = [f"20{value}"]
    elif match := _YEAR_LAST.fullmatch(value):
        readings = [f"{match[3]}-{match[2]}-{match[1]}", f"{match[3]}-{match[1]}-{match[2]}"]
    days = [each.start for each in map(period_of, readings) if each and each.grain == DAY]
    return min((day for day in days if day < near + timedelta(days=31)), key=lambda day: abs(day - near), default=None)
