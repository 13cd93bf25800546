"""Whether what has gone from a table is a loss, and whether it is time to say so."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from monitor.config.policy import Policy
from monitor.history import retention
from monitor.history.holdings import MOST, Holdings, less_expired, size_of, time_of, writes_of
from monitor.history.record import Cut, Record
from monitor.model.tables import Table
from monitor.model.text import DAY, HOUR

# A smaller share of a period, or of a table with no periods, is a small tenant that has left.
NOTABLE = 0.1
# However busy a job looks, the table's readers have been without their data for this long.
LONGEST_WAIT = 12 * HOUR
SAME_TIME_OF_DAY, DIPS_COUNT_FOR = 2 * HOUR, 22 * DAY
_SCRATCH = re.compile(
    r"(^|[._])(tmp|scratch|sandbox)\d*([._]|$)|(^|_)temp\d*\.|_(bak|backup|old)[_\d]*$", re.IGNORECASE
)
# In a table's name it also stands for a temperature. Scratch is not written for this long.
_TEMP, LONG_LIVED = re.compile(r"(^|[._])temp\d*(_|$)", re.IGNORECASE), 7 * DAY


class Verdict(NamedTuple):
    # None if nothing is lost.
    reason: str | None
    lost: Holdings
    # Set if the table's oldest periods went, whether or not that was usual.
    cut: Cut | None = None


def matters(table: Table, policy: Policy, is_dormant: bool, written_for: float = 0.0) -> bool:
    """What the user has said of a table outranks what its name and its age suggest."""
    if policy.freshness or policy.ready_by or policy.priority_of(table) == "high":
        return True
    is_scratch = _SCRATCH.search(table.full_name) or (_TEMP.search(table.full_name) and written_for < LONG_LIVED)
    return not is_dormant and not is_scratch


def verdict_on(
    gone: Holdings, before: Holdings, after: Holdings, record: Record, policy: Policy, zone: tzinfo, now: float
) -> Verdict:
    before, after = (
        less_expired(before),
        {**less_expired(after), **{path: after[path] for path in gone if path in after}},
    )
    step, usual = retention.step_of(before), retention.usual_age(record.cuts, now)
    limit = min(filter(None, (policy.retention, usual)), default=None)
    lost = {
        path: each
        for path, each in gone.items()
        if not retention.is_past(now - _cut_at(path, gone, after), limit, step)
    }
    if not lost:
        cut = retention.cut_of(gone, step, now) if step and usual else None
        # It only renews the habit. Otherwise a slow deletion could wear the habit down.
        return Verdict(None, {}, cut and cut._replace(span=0.0, age=max(cut.age, usual or 0)))

    is_most = size_of(lost) > MOST * size_of(before)
    in_series = _in_series(before) if step else {}
    periods = _whole_periods({path: each for path, each in lost.items() if path in in_series}, in_series)
    kept = {path: each for path, each in _in_series(after).items() if path not in gone}
    if step and periods and retention.are_oldest(periods, kept, zone):
        cut = retention.cut_of(periods, step, now)
        if _is_usual(cut, record, step, is_most) and size_of(lost) - size_of(periods) <= MOST * size_of(before):
            return Verdict(None, {}, cut)
        return Verdict(_of_most(gone, before, after) if is_most else "unusual-cut", lost, cut)
    if is_most:
        return Verdict(_of_most(gone, before, after), lost)
    if periods:
        is_overwritten = all(
            path in after and after[path].last_write > each.last_write for path, each in periods.items()
        )
        return Verdict("overwritten" if is_overwritten else "periods-removed", lost)
    return (
        Verdict("unusual-cut", lost) if not step and size_of(lost) >= NOTABLE * size_of(before) else Verdict(None, {})
    )


def must_wait(record: Record, before: Holdings, is_job_at_work: bool, grace: float, now: float) -> bool:
    """One scan may have caught a swap or a commit half-way."""
    since = record.missing_since
    if since is None:
        return True
    if now - since < LONGEST_WAIT and is_job_at_work:
        return True
    return now - since < _usual_dip(record, before, since, grace)


def _usual_dip(record: Record, before: Holdings, since: float, grace: float) -> float:
    """How long to wait for a table that empties itself at about this time. Zero for any other."""
    recent = [dip for dip in record.dips if since - dip.time < DIPS_COUNT_FOR]
    is_due = _is_next([dip.time for dip in recent], since)
    # The longest is left out, so that one accident makes no habit.
    alike = sorted(dip.seconds for dip in recent if is_due or _is_same_time_of_day(dip.time, since))[:-1]
    if _is_reload_due(record, before, since):
        alike.append(0.0)
    return max(alike) + grace if alike else 0.0


def _is_reload_due(record: Record, before: Holdings, moment: float) -> bool:
    """Before history has seen a load replace another, the sign is that all the files came at this time yesterday."""
    loads = [each.first_write for each in record.overwrites]
    if _is_next(loads, moment) or (len(loads) > 1 and _is_same_time_of_day(loads[-1], moment)):
        return True
    first_write, last_write = writes_of(before)
    return last_write - first_write < SAME_TIME_OF_DAY and abs(moment - first_write - DAY) < SAME_TIME_OF_DAY


def _is_next(times: Sequence[float], moment: float) -> bool:
    """Whether the moment comes one usual interval after the last of these times."""
    if len(times) < 2:
        return False
    interval = median(later - earlier for earlier, later in pairwise(times))
    return interval > retention.SHORTEST_STEP and abs(moment - times[-1] - interval) < min(
        interval / 2, SAME_TIME_OF_DAY
    )


def _is_same_time_of_day(earlier: float, later: float) -> bool:
    days = round((later - earlier) / DAY)
    return days > 0 and abs(later - earlier - days * DAY) < SAME_TIME_OF_DAY


def _is_usual(cut: Cut, record: Record, step: float, is_most: bool) -> bool:
    unseen = cut.time - record.seen_at
    if is_most:
        return cut.span <= unseen + step
    is_first = not record.cuts and retention.may_be_first_run(cut, cut.time - record.first_seen)
    return is_first or retention.keeps_pace(cut, record.cuts, unseen, step)


def _cut_at(path: str, gone: Holdings, after: Holdings) -> float:
    """The time of the newest data that went. Where only old files went, that lies before the oldest that is left."""
    was, left = gone[path], after.get(path)
    return min(time_of(was), left.first_write) if left else time_of(was)


def _of_most(gone: Holdings, before: Holdings, after: Holdings) -> str:
    has_old_files = any(
        path not in gone or (path in after and after[path].size and after[path].first_write <= each.last_write)
        for path, each in before.items()
    )
    return "mostly-gone" if has_old_files else "emptied"


def _in_series(holdings: Holdings) -> Holdings:
    """The null partition of a dated table is no period, and removing it is the usual cure."""
    if dated := {path: each for path, each in holdings.items() if each.start}:
        return dated
    # Batches are alike in size. A partition that is tiny beside the others is a small tenant.
    least = NOTABLE * median([each.size for each in holdings.values()] or [0])
    return {path: each for path, each in holdings.items() if each.size >= least}


def _whole_periods(lost: Holdings, before: Holdings) -> Holdings:
    """Those of the lost partitions whose period has lost a notable share."""
    balance: Counter[float] = Counter()
    for each in lost.values():
        balance[time_of(each)] += each.size
    for each in before.values():
        balance[time_of(each)] -= int(NOTABLE * each.size)
    return {path: each for path, each in lost.items() if balance[time_of(each)] >= 0}
