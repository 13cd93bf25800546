"""New partitions whose owners, modes or replication fall short of their siblings'.

The checks report these. The scan looks for them too, to ask about what its listings leave open.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from monitor.model.access import Access
from monitor.model.facts import Contents, Partition, TableFacts
from monitor.model.partition_time import period_of
from monitor.model.partitions import Values, values_of

SIBLINGS, MIN_SIBLINGS = 14, 2
_READ, _ENTER = 0o4, 0o1


class Reader(NamedTuple):
    kind: Literal["everyone", "group", "user"]
    name: str = ""


class ShutOut(NamedTuple):
    partition: Partition
    # The widest circle that can read its siblings and not it, and the directories and files that stop them.
    reader: Reader
    barriers: Sequence[Access]
    # One that they can read.
    sibling: Partition


class FewReplicas(NamedTuple):
    partition: Partition
    usual: int


def shut_out(facts: TableFacts, new_for: float) -> Iterator[ShutOut]:
    """A partition is new if it was written within `new_for` of the newest. It need not be readable by the monitor."""
    denied = [Partition(each.path, each.modified, Contents(), access=each.access) for each in facts.unread]
    partitions = [each for each in facts.partitions if each.contents.access] + [each for each in denied if each.access]
    # Nearly always, all of a table has the same owners and modes.
    kinds = {(each.access, each.contents.access): each for each in partitions}
    if len({_readers_of(each, facts.above) for each in kinds.values()}) < 2:
        return
    for partition, siblings in _with_siblings(partitions, new_for):
        can_read = {reader: each for each in siblings for reader in _readers_of(each, facts.above)}
        votes = Counter(reader for each in siblings for reader in _readers_of(each, facts.above))
        for reader in sorted(reader for reader, count in votes.items() if 2 * count > len(siblings)):
            if barriers := _barriers(partition, reader):
                yield ShutOut(partition, reader, barriers, can_read[reader])
                break


def few_replicas(facts: TableFacts, new_for: float) -> Iterator[FewReplicas]:
    counts = {access.replicas for kind in {each.contents.access for each in facts.partitions} for access in kind}
    if 1 not in counts or max(counts) == 1:
        return
    partitions = [each for each in facts.partitions if _replicas(each)]
    if len(partitions) == 1:  # Its older files are all that there is to compare with.
        if _replicas(partitions[0])[0] == 1:
            yield FewReplicas(partitions[0], max(counts))
        return
    for partition, siblings in _with_siblings(partitions, new_for):
        usual = sorted(min(_replicas(each)) for each in siblings)[(len(siblings) - 1) // 2]
        if usual > 1 and 1 in _replicas(partition):
            yield FewReplicas(partition, usual)


def written(partition: Partition) -> float:
    return partition.contents.last_write or partition.modified


def _replicas(partition: Partition) -> list[int]:
    return [each.replicas for each in partition.contents.access if each.replicas]


def _with_siblings(partitions: Sequence[Partition], new_for: float) -> Iterator[tuple[Partition, Sequence[Partition]]]:
    """Each new partition, and those that show what is usual: earlier periods of its own region, if it has enough."""
    in_order = sorted(partitions, key=lambda each: (written(each), each.path))
    since = written(in_order[-1]) - new_for
    regions = defaultdict(list)
    for partition in in_order:
        regions[_region_of(partition)].append(partition)
    of_table = _established(in_order, since)
    for region in regions.values():
        siblings = _established(region, since) or of_table
        for partition in region:
            if siblings and written(partition) >= since and partition not in siblings:
                yield partition, siblings


def _established(in_order: Sequence[Partition], since: float) -> Sequence[Partition]:
    """The latest that are no longer new, so that a fault does not become usual by repeating for a few days."""
    old = [each for each in in_order if written(each) < since]
    chosen = old[-SIBLINGS:] if len(old) >= MIN_SIBLINGS else in_order[: (len(in_order) + 1) // 2][:SIBLINGS]
    return chosen if len(chosen) >= MIN_SIBLINGS else ()


def _region_of(partition: Partition) -> Values:
    period = period_of(partition.path, any_key=True)
    return tuple(pair for at, pair in enumerate(values_of(partition.path)) if not period or at not in period.levels)


def _readers_of(partition: Partition, above: Sequence[Access]) -> frozenset[Reader]:
    """Those whom the modes let all the way in. Nothing here says who is in which group."""
    own = (*partition.access, *partition.contents.access)
    candidates = {
        Reader("everyone"),
        *(Reader("group", each.group) for each in (*above, *own)),
        *(Reader("user", each.owner) for each in (*above, *own)),
    }
    return frozenset(
        reader
        for reader in candidates
        if all(_admits(each, reader, _ENTER) for each in above) and not _barriers(partition, reader, _admits)
    )


def _admits(access: Access, reader: Reader, needed: int) -> bool:
    is_owner, is_member = reader == ("user", access.owner), reader == ("group", access.group)
    return access.mode >> (6 if is_owner else 3 if is_member else 0) & needed == needed


def _may_admit(access: Access, reader: Reader, needed: int) -> bool:
    """A user may be in any group."""
    as_member = reader.kind == "user" and _admits(access, Reader("group", access.group), needed)
    return as_member or _admits(access, reader, needed)


def _barriers(
    partition: Partition, reader: Reader, admits: Callable[[Access, Reader, int], bool] = _may_admit
) -> list[Access]:
    """A reader passes through the upper levels, lists the partition's own directory, and reads its files."""
    needs = [(each, _ENTER) for each in partition.access[:-1]]
    own = (*partition.access[-1:], *partition.contents.access)
    needs += [(each, _READ | _ENTER if each.is_directory else _READ) for each in own]
    return [access for access, needed in needs if not admits(access, reader, needed)]
