"""Values, such as regions, that every period has had and the newest ones lack."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from monitor.judge.habits.loads import MIN_HISTORY, Load, history_before, other_values
from monitor.model.partitions import NULL_NAMES

# A key's values come and go if some began or vanished in more periods than this, the present absence included.
MOST_CHANGES = 2
# Among those, a value is still missed if it was this many times as large as any other that has come or gone.
OUTWEIGHS = 2


class Absence(NamedTuple):
    key: str
    value: str
    # The loads that lack it, oldest first.
    loads: Sequence[Load]


def absences_of(loads: Sequence[Load]) -> Iterator[Absence]:
    """What the last of these loads lacks."""
    if not loads or not other_values(loads[-1].partitions[0]):
        return
    window = [*history_before(loads[:-1]), loads[-1]]
    present = [
        {pair for partition in load.partitions if partition.contents.size for pair in other_values(partition)}
        for load in window
    ]
    for key in sorted({key for key, _ in present[-1]}):
        values = [{value for other, value in pairs if other == key} - NULL_NAMES for pairs in present]
        # A value that came once, such as a typing mistake, says nothing about the others.
        recurring = {value for value, periods in Counter(chain(*values)).items() if periods > 1}
        known = accumulate(values, lambda seen, more: seen | more)
        changes = [
            (before - after | after - seen) & recurring
            for (before, after), seen in zip(pairwise(values), known, strict=False)
        ]
        come_and_go = sum(map(bool, changes)) > MOST_CHANGES
        for value in sorted(set().union(*values) - values[-1]):
            seen = [position for position, each in enumerate(values) if value in each]
            if len(seen) < MIN_HISTORY or len(seen) < seen[-1] - seen[0]:  # It may have missed one period.
                continue
            if not come_and_go or (seen[0] == 0 and _outweighs(window, key, value, set().union(*changes))):
                yield Absence(key, value, window[seen[-1] + 1 :])


def _outweighs(loads: Sequence[Load], key: str, value: str, changing: set[str]) -> bool:
    sizes: dict[str, Counter[float]] = defaultdict(Counter)
    for load in loads:
        for partition in load.partitions:
            sizes[dict(other_values(partition)).get(key, "")][load.start] += partition.contents.size
    usual = {each: median(by_period.values()) for each, by_period in sizes.items()}
    return usual[value] > OUTWEIGHS * max((usual[other] for other in changing - {value}), default=inf)
