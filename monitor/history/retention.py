"""Tells the removal of a table's oldest periods at its usual pace from a loss."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta, tzinfo
from itertools import pairwise
from statistics import median

from monitor.history.holdings import Held, Holdings, time_of
from monitor.history.record import Cut
from monitor.model.text import DAY, MINUTE

REMEMBERED_CUTS, CUTS_COUNT_FOR = 12, 100 * DAY
# Partitions that have no dates are a series in time only if they were begun at least this far apart.
SHORTEST_STEP = 10 * MINUTE
STRAY_SHARE = 0.15
_NUMBER = re.compile(r"\d+")


def step_of(holdings: Holdings) -> float | None:
    """The usual time from one period to the next, or None if the partitions are no series in time."""
    dated = [each for each in holdings.values() if each.start]
    times = sorted({time_of(each) for each in dated or holdings.values()})
    if len(times) < 2:
        return dated[0].end - dated[0].start if dated else None
    step = median(later - earlier for earlier, later in pairwise(times))
    return step if dated or step > max(SHORTEST_STEP, median(each.writing_time for each in holdings.values())) else None


def usual_age(cuts: Sequence[Cut], now: float) -> float | None:
    """The age at which the table's periods are removed. It takes two days to make a habit."""
    ages = sorted(cut.age for cut in cuts if now - cut.time < CUTS_COUNT_FOR)
    return ages[1] if len(ages) > 1 else None


def is_past(age: float, limit: float | None, step: float | None) -> bool:
    """Jobs count an age in different ways, and do not run at the same minute each time."""
    return limit is not None and age >= limit - min(max(step or 0, DAY), limit / 4)


def are_oldest(lost: Holdings, kept: Holdings, zone: tzinfo) -> bool:
    """In the table as a whole, or in each of its regions, since each may have a retention of its own."""
    if _precede([*lost.values()], [*kept.values()], zone):
        return True
    kept_in = _by_region(kept)
    return all(_precede(own, kept_in[region], zone) for region, own in _by_region(lost).items())


def cut_of(lost: Holdings, step: float, now: float) -> Cut:
    times = {time_of(each) for each in lost.values()}
    return Cut(now, len(times) * step, now - max(times))


def with_cut(cuts: Sequence[Cut], cut: Cut) -> tuple[Cut, ...]:
    if cuts and cut.time - cuts[-1].time < DAY * 0.9:
        *cuts, today = cuts
        cut = today._replace(span=today.span + cut.span, age=min(today.age, cut.age))
    return (*cuts, cut)[-REMEMBERED_CUTS:]


def keeps_pace(cut: Cut, cuts: Sequence[Cut], unseen: float, step: float) -> bool:
    """Retention removes about as much time as has passed since it last ran, or since the table was last seen."""
    passed = max(unseen, cut.time - cuts[-1].time + cuts[-1].unseen) if cuts else unseen
    today = sum(each.span for each in cuts if cut.time - each.time < DAY * 0.9)
    return today + cut.span <= passed + 2 * max(step, DAY)


def may_be_first_run(cut: Cut, watched: float) -> bool:
    """Whether it is what a weekly or monthly job removes, whose last run came before the monitor's first scan."""
    is_whole = round(cut.span / DAY) in (7, 28, 29, 30, 31)
    return is_whole and watched <= cut.span + DAY and cut.span < cut.age / 3


def _by_region(holdings: Holdings) -> dict[str, list[Held]]:
    regions = defaultdict(list)
    for path, held in holdings.items():
        regions[_NUMBER.sub("", path)].append(held)
    return regions


def _precede(lost: Sequence[Held], kept: Sequence[Held], zone: tzinfo) -> bool:
    """Periods that a rule spares, such as the ends of months or Sundays, may be older still."""
    newest = max(map(time_of, lost))
    if not any(time_of(each) > newest for each in kept):
        return False
    older = {datetime.fromtimestamp(time_of(each), zone).date() for each in kept if time_of(each) <= newest}
    if datetime.fromtimestamp(newest, zone).date() in older:
        return False
    if _are_strays(older, lost, kept, zone):
        return True
    others = [day for day in older if 1 not in (day.day, (day + timedelta(days=1)).day)]
    return not others or (len(others) > 1 and len({day.weekday() for day in others}) == 1)


def _are_strays(older: set[date], lost: Sequence[Held], kept: Sequence[Held], zone: tzinfo) -> bool:
    """A job that removes one period a run leaves one behind for each run that it missed."""
    days = sorted({datetime.fromtimestamp(time_of(each), zone).date() for each in kept})
    if not older or len(older) > STRAY_SHARE * len(days):
        return False
    first_lost = datetime.fromtimestamp(min(map(time_of, lost)), zone).date()
    return (first_lost - max(older)).days > median((later - earlier).days for earlier, later in pairwise(days))
