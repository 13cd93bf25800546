"""The `holidays` setting: codes of countries and markets, and single dates."""

from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from holidays import HolidayBase


class OddDays(NamedTuple):
    holidays: frozenset[date]
    # Days of the weekend that are worked, to make up for a holiday.
    make_up: frozenset[date]


def parse_holiday(value: object) -> str:
    entry = str(value).strip().upper()
    try:
        if entry[:1].isdigit():
            return date.fromisoformat(entry).isoformat()
        _calendar(entry, ())
    except (ValueError, NotImplementedError):
        raise ValueError(
            f"{value!r} is not a country, a market or a date; write it like CN, DE-BY, NYSE or 2027-03-08"
        ) from None
    return entry


@lru_cache(maxsize=256)
def odd_days(entries: tuple[str, ...], year: int) -> OddDays:
    """Those of a year. A day that any entry makes a holiday is not worked."""
    holidays: set[date] = set()
    make_up: set[date] = set()
    for entry in entries:
        if entry[0].isdigit():
            holidays.add(date.fromisoformat(entry))
        else:
            calendar = _calendar(entry, (year, year + 1))  # New Year's Day can be made up for in December.
            holidays.update(calendar)
            make_up.update(calendar.weekend_workdays)
    return OddDays(frozenset(holidays), frozenset(make_up - holidays))


def _calendar(code: str, years: tuple[int, ...]) -> "HolidayBase":
    import holidays  # It is slow to load, and most runs do not need it.
    from holidays.registry import EntityLoader

    name, _, subdivision = code.partition("-")
    if name in EntityLoader.get_financial_codes():
        return holidays.financial_holidays(name, subdivision or None, years)
    if name in EntityLoader.get_country_codes():
        return holidays.country_holidays(name, subdivision or None, years)
    raise ValueError(code)
