"""A table that has changed its team or its owner since the baseline takes its objects along. That is no growth."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from monitor.model.text import printable
from monitor.usage.groups import OUTSIDE, REASSIGNABLE, Holder
from monitor.usage.namespace import Count, total_of
from monitor.usage.result import Usage


class Move(NamedTuple):
    table: str
    grouping: str
    before: str
    after: str
    # What the table held at the baseline.
    inodes: int
    bytes: int


def holders_by_row(usage: Usage) -> dict[str, Holder]:
    """By names as a report prints them, which is how a baseline has them."""
    return {printable(name): holder for name, holder in usage.holders.items()}


def tables_moved(usage: Usage) -> Iterator[Move]:
    """None are known from a baseline that does not say whose each table was."""
    holders = holders_by_row(usage)
    for row in usage.growth.tables if usage.growth else ():
        for grouping in REASSIGNABLE if row.name in holders else ():
            before, after = getattr(row, grouping), printable(holders[row.name].row_in(grouping))
            if before and before != after:
                yield Move(row.name, grouping, before, after, row.restored().inodes, row.bytes)


def net_moves(usage: Usage, grouping: str) -> dict[str, Count]:
    """What each row would have had more at the baseline, if its tables had then belonged where they do now."""
    earlier = usage.growth.earlier(grouping) if usage.growth and grouping in REASSIGNABLE else None
    if not usage.growth or not earlier:
        return {}
    holders = holders_by_row(usage)
    net = {name: Count().minus(count) for name, count in earlier.items() if name != OUTSIDE}
    for row in usage.growth.tables:
        holder = holders.get(row.name)
        if name := printable(holder.row_in(grouping)) if holder else getattr(row, grouping):
            net[name] = total_of([net.get(name, Count()), row.restored()])
    return _balanced(net)


def _balanced(net: Mapping[str, Count]) -> dict[str, Count]:
    """No more can have moved out than moved in. The rest was in dropped tables whose row the baseline does not give."""
    moves = {name: count for name, count in net.items() if count.inodes > 0}
    arrived = total_of([Count(), *moves.values()])
    for name, count in sorted(net.items(), key=lambda item: item[1].inodes):
        if count.inodes < 0 < arrived.inodes:
            moves[name] = count if -count.inodes <= arrived.inodes else Count().minus(arrived)
            arrived = total_of([arrived, moves[name]])
    return moves
