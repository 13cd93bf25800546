"""A median and one robust bound of some measure, over an arrival's peers."""

from collections.abc import Iterable, Sequence
from heapq import nlargest
from statistics import median_high
from typing import NamedTuple

from monitor.judge.habits.peers import Peers

# A measure is steady if this share of the earlier arrivals were close to their own peers, and one at most was far off.
STEADY_SHARE = 0.75
FAR_OFF = 10
# The bound lies this many times as far out as the earlier arrivals strayed.
STEADY_REACH, IRREGULAR_REACH = 2, 6


class Usual(NamedTuple):
    median: float
    # The peers' middle values. They differ where the peers are few, or where the table has lately changed.
    low: float
    high: float
    # How far earlier arrivals strayed below and above their own peers, with one odd one set aside.
    below: float
    above: float
    is_steady: bool

    @property
    def reach_below(self) -> float:
        return STEADY_REACH * self.below if self.is_steady else IRREGULAR_REACH * max(self.below, self.above)

    @property
    def reach_above(self) -> float:
        return STEADY_REACH * self.above if self.is_steady else self.reach_below


def usual_of(peers: Peers, close: float) -> Usual | None:
    """Values that differ by no more than `close` are alike. None if there are no peers."""
    if not peers.closest:
        return None
    errors = [_error(value, others) for value, others in peers.trials if others]
    below, above = second_largest([0, 0, *(-error for error in errors)]), second_largest([0, 0, *errors])
    strays = sum(abs(error) > close for error in errors)
    is_steady = strays <= max((1 - STEADY_SHARE) * len(errors), 1) and above <= FAR_OFF * close
    low, high = _middle(peers.closest)
    median, recent = high, median_high(peers.recent)
    # Where its slot is like any other, the last few days say more than the earlier weeks.
    if abs(recent - median) <= max(close, min(below, above)):
        median, low, high = recent, min(low, recent), max(high, recent)
    return Usual(median, low, high, below, above, is_steady)


def second_largest(values: Iterable[float]) -> float:
    """The largest, once one odd value is set aside."""
    return min(nlargest(2, values))


def _middle(values: Sequence[float]) -> tuple[float, float]:
    ordered = sorted(values)
    return ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]


def _error(value: float, others: Sequence[float]) -> float:
    low, high = _middle(others)
    return value - low if value < low else value - high if value > high else 0.0
