"""Asks what listings leave open about a partition that seems to shut readers out, or to have one replica.

A table with no such partition costs no call.
"""

from collections.abc import Iterable
from dataclasses import replace

from monitor.model.access import Access
from monitor.model.access_changes import few_replicas, shut_out, written
from monitor.model.errors import ReadError
from monitor.model.facts import Partition, TableFacts
from monitor.model.location import Location
from monitor.scan import access_tasks
from monitor.storage.workers.mapper import Mapper

# For each owner and mode. Older partitions that look the same are taken to be like the last one asked about.
MAX_QUESTIONS = 4


def settle_access(facts: TableFacts, pool: Mapper, new_for: float) -> TableFacts:
    root = facts.table.location
    if not root:
        return facts
    doubts = {each.partition.path: (each.partition, list[Access]()) for each in few_replicas(facts, new_for)}
    for partition, vague in doubts.values():
        vague += [each for each in partition.contents.access if each.may_be_striped]
    if any(shut_out(facts, new_for)):
        # Those whom the table or its database keeps out have lost nothing.
        place = facts.table.place_of(root)
        above = pool.map(access_tasks.read_access, [(each.parent, each.name) for each in (place.parent, place)], None)
        facts = replace(facts, above=tuple(each for each in above if isinstance(each, Access)))
        for partition, _, barriers, _ in shut_out(facts, new_for):
            _, vague = doubts.setdefault(partition.path, (partition, []))
            vague += [each for each in barriers if each.has_acl is None]
    if not (answers := _answers(facts, root, doubts.values(), pool)):
        return facts

    def settled(path: str, seen: tuple[Access, ...]) -> tuple[Access, ...]:
        return tuple(answers.get((path, each), each) for each in seen)

    def settled_partition(old: Partition) -> Partition:
        contents = old.contents._replace(access=settled(old.path, old.contents.access))
        return old._replace(access=settled(old.path, old.access), contents=contents)

    return replace(
        facts,
        partitions=tuple(settled_partition(each) if each.path in doubts else each for each in facts.partitions),
        unread=tuple(each._replace(access=settled(each.path, each.access)) for each in facts.unread),
    )


def _answers(
    facts: TableFacts, root: Location, doubts: Iterable[tuple[Partition, list[Access]]], pool: Mapper
) -> dict[tuple[str, Access], Access]:
    """By a partition's path and what its listing showed."""
    answers = {}
    asked: dict[Access, list[Access]] = {}
    for partition, vague in sorted(doubts, key=lambda doubt: -written(doubt[0])):
        for access in dict.fromkeys(vague):
            earlier = asked.setdefault(access, [])
            if len(earlier) < MAX_QUESTIONS:
                earlier.append(_ask(facts, root, partition, access, pool))
            answers[partition.path, access] = earlier[-1]
    return answers


def _ask(facts: TableFacts, root: Location, partition: Partition, access: Access, pool: Mapper) -> Access:
    if access in partition.access:
        levels = partition.path.split("/")[: partition.access.index(access) + 1]
        task, location = access_tasks.settle_directory, root.child("/".join(levels))
    else:
        task, location = access_tasks.settle_inside, partition.location or root.child(partition.path)
    [answer] = pool.map(task, [(facts.table.place_of(location), access)], None)
    return access if isinstance(answer, ReadError) else answer
