"""Guesses which tables wait for which, from the order in which their loads have arrived.

Unrelated jobs also run in a fixed order every night. What shows a wait is that one is later whenever the other is.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from math import sqrt
from statistics import StatisticsError, correlation

from monitor.audit.incidents.company import led_by_first, together
from monitor.audit.incidents.faults import Evidence, Fault, Link
from monitor.judge.habits.arrivals import arrivals_of, is_stream
from monitor.judge.view.table import TableView
from monitor.model.text import HOUR

WAITS = Evidence(
    "arrival_order",
    "It probably feeds {tables}, whose loads follow it, and are later when it is later.",
    is_guess=True,
)
PROCESSION = Evidence(
    "arrival_sequence", "It may feed {tables}, whose loads usually follow it, and failed in that order.", is_guess=True
)

COMPARED_LOADS, FEWEST_LOADS = 64, 6
# The share of those loads that must have come in order. A rerun of the source breaks the order once.
IN_ORDER = 0.85
NEXT_STEP, LONGEST_WAIT = 1.5 * HOUR, 8 * HOUR
# Student's t of the rank correlation. A long wait needs more, since many more tables could be its cause.
SUGGESTIVE, CONVINCING = 2.1, 5.0
# Jobs on a timetable show no wait. Only a long row of them, with no pause in it, is beyond coincidence.
SHORTEST_PROCESSION = 4
# These bound the work in an outage of the whole warehouse, which other evidence explains better.
MOST_FAULTS, CANDIDATES = 300, 12

# The end of each load's period -> when the load began.
Arrivals = Mapping[float, float]


def by_waiting(faults: Sequence[Fault]) -> Iterator[Link]:
    """`faults` are in order of onset. Each follows the earlier table that its loads have kept step with best."""
    late = [fault for fault in faults if fault.lack == "late"]
    if len(late) > MOST_FAULTS:
        return
    for position, follower in enumerate(late):
        earlier = late[max(position - CANDIDATES, 0) : position]
        scores = {}
        for leader in earlier:
            wait = follower.earliest - leader.latest
            score = _keeps_step(_arrivals(leader), _arrivals(follower)) if wait <= LONGEST_WAIT else 0
            if score >= (SUGGESTIVE if wait <= NEXT_STEP else CONVINCING):
                scores[leader] = score
        if scores:
            yield Link(max(scores, key=scores.__getitem__), follower, WAITS)


def by_procession(faults: Sequence[Fault]) -> Iterator[Link]:
    for run in together([fault for fault in faults if fault.lack == "late"], NEXT_STEP):
        first, *others = run
        procession = [first, *(each for each in others if _usually_follows(_arrivals(first), _arrivals(each)))]
        if len(procession) >= SHORTEST_PROCESSION:
            yield from led_by_first(procession, PROCESSION)


def _arrivals(fault: Fault) -> Arrivals:
    return fault.result.view.derived(_arrivals_in) if fault.result.view else {}


def _arrivals_in(view: TableView) -> Arrivals:
    """A table with no dates is taken to load the day that has just ended. A stream waits for nothing."""
    arrivals = () if view.derived(is_stream) else view.derived(arrivals_of)[-COMPARED_LOADS:]
    return {each.load.end if each.load else _midnight_before(view, each.time): each.time for each in arrivals}


def _midnight_before(view: TableView, moment: float) -> float:
    return datetime.fromtimestamp(moment, view.zone).replace(hour=0, minute=0, second=0, microsecond=0).timestamp()


def _usually_follows(leader: Arrivals, follower: Arrivals) -> bool:
    periods = leader.keys() & follower.keys()
    in_order = sum(leader[period] <= follower[period] for period in periods)
    return len(periods) >= FEWEST_LOADS and in_order >= IN_ORDER * len(periods)


def _keeps_step(leader: Arrivals, follower: Arrivals) -> float:
    """Ranks are compared, so that one bad night of the whole cluster proves nothing."""
    if not _usually_follows(leader, follower):
        return 0.0
    periods = sorted(leader.keys() & follower.keys())
    try:
        agreement = correlation(*(_ranks([each[period] - period for period in periods]) for each in (leader, follower)))
    except StatisticsError:  # One of them comes at the same second every day.
        return 0.0
    return agreement * sqrt((len(periods) - 2) / max(1 - agreement**2, 1e-6))


def _ranks(values: Sequence[float]) -> list[int]:
    ordered = sorted(values)
    return [bisect_left(ordered, value) for value in values]
