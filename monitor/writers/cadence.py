"""Whether files arrive at a steady pace, judged by their times alone."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median

from monitor.model.text import HOUR, MINUTE

# Anything that writes less often is judged as a batch.
SLOWEST_CADENCE = 2.5 * HOUR
SHORTEST_STRETCH = 20 * MINUTE
MIN_PERIODS = 3
# A pace is steady if this share of its periods are within the tolerance of the usual one.
STEADY_SHARE = 0.75
TOLERANCE = 0.3


def cadence_of(times: Sequence[float]) -> float | None:
    """The steady time from one burst of files to the next, if there is one. The times are in order."""
    if len(times) <= MIN_PERIODS or times[-1] - times[0] < SHORTEST_STRETCH:
        return None
    # A few long pauses are outages, and say nothing about the pace.
    gaps = sorted(later - earlier for earlier, later in pairwise(times) if later - earlier <= SLOWEST_CADENCE)
    # Most gaps may lie inside bursts, but most of the time passes between them.
    half = sum(gaps) / 2
    between = next((gap for gap, total in zip(gaps, accumulate(gaps), strict=True) if total > half), 0)
    starts = [later for earlier, later in pairwise(times) if later - earlier > between / 2]
    periods = [later - earlier for earlier, later in pairwise([times[0], *starts])]
    if len(periods) < MIN_PERIODS:
        return None
    usual = median(periods)
    steady = sum(abs(period - usual) <= TOLERANCE * usual for period in periods)
    return usual if usual <= SLOWEST_CADENCE and steady >= STEADY_SHARE * len(periods) else None
