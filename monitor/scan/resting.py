"""Which periods are old enough to rest: to be read in turn, and not in every scan."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from monitor.model.partition_time import period_of
from monitor.model.text import MINUTE

# The rest of the hour that the manual promises is left for the wait until the next scan.
REST_FOR = 50 * MINUTE
# Late rows go to the periods just before the newest.
LATE_ROWS = timedelta(days=1)
# Partition values are wall-clock times, and no zone is further ahead of UTC.
_FURTHEST_ZONE = timedelta(hours=14)


def old_among(paths: Iterable[str], now: float) -> set[str]:
    """The paths whose period ended well before the newest one began. A path that spells no time is never old."""
    periods = {path: period for path in paths if (period := period_of(path))}
    clock = datetime.fromtimestamp(now, UTC).replace(tzinfo=None)
    begun = [period.start for period in periods.values() if period.start <= clock + _FURTHEST_ZONE]
    if not begun:
        return set()
    horizon = min(max(begun), clock) - LATE_ROWS
    return {path for path, period in periods.items() if period.end <= horizon}
