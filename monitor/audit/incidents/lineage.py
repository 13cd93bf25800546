"""Links a table to one that it is built from, as `depends_on` and the Metastore's views declare."""

from collections.abc import Iterator, Sequence

from monitor.audit.incidents.faults import Evidence, Fault, Link
from monitor.audit.snapshot import TableResult
from monitor.config.globs import Globs
from monitor.judge.habits.arrivals import last_data, period_length
from monitor.model.text import DAY, HOUR

DEPENDS_ON = Evidence("depends_on", "By depends_on, it feeds {tables}.", is_guess=False)
THROUGH_VIEW = Evidence("view", "Through a view in the Metastore, it feeds {tables}.", is_guess=False)
# Onsets are estimates, and a table can still take in what its source had delivered.
SLACK = HOUR


class Lineage:
    def __init__(self, results: Sequence[TableResult]) -> None:
        self._by_name = {name.lower(): result for result in results for name in result.table.full_names}
        # Many tables share a glob, so each glob is matched once.
        by_glob: dict[str, list[TableResult]] = {}
        self._views_of: dict[str, list[TableResult]] = {}
        for result in results:
            for glob in result.policy.depends_on:
                by_glob.setdefault(glob, []).append(result)
            for source in self.read_by(result):
                self._views_of.setdefault(source.name, []).append(result)
        self._matcher, self._dependants = Globs(by_glob), list(by_glob.values())

    def read_by(self, view: TableResult) -> list[TableResult]:
        return [self._by_name[name] for name in sorted(view.table.reads) if name in self._by_name]

    def links(self, faults: Sequence[Fault]) -> Iterator[Link]:
        """`faults` are in order of onset, so a table follows the earliest of its broken sources."""
        faulty = {fault.name for fault in faults}
        unexplained = {fault.name: fault for fault in faults}
        tried = set()
        for source in faults:
            # A thousand sources under one glob, which failed in one hour, explain no more than the first of them.
            reach = self._globs_over(source.result), source.earliest // SLACK, source.latest // SLACK
            if reach in tried and source.name not in self._views_of:
                continue
            tried.add(reach)
            for name, evidence in self._downstream(source, faulty):
                if name in unexplained and name != source.name and _may_follow(unexplained[name], source):
                    yield Link(source, unexplained.pop(name), evidence)

    def _globs_over(self, table: TableResult) -> frozenset[int]:
        return frozenset(position for name in table.table.full_names for position in self._matcher.matching(name))

    def _downstream(self, source: Fault, faulty: set[str]) -> Iterator[tuple[str, Evidence]]:
        """The nearest faulty tables. Those between are views, or are not yet due, or cannot be judged."""
        passed: set[str] = set()
        followed: set[int] = set()
        reached = [(source.result, DEPENDS_ON)]
        while reached:
            table, way = reached.pop()
            globs = self._globs_over(table)
            readers = [(each, way) for position in sorted(globs - followed) for each in self._dependants[position]]
            readers += [(view, THROUGH_VIEW) for view in self._views_of.get(table.name, ())]
            followed |= globs
            for reader, evidence in readers:
                if (name := reader.name) in faulty:
                    yield name, evidence
                elif name not in passed and not _has_moved_on(reader, source):
                    passed.add(name)
                    reached.append((reader, evidence))


def _may_follow(follower: Fault, source: Fault) -> bool:
    """It was sound until its source failed, and failed at its next load."""
    view = follower.result.view
    next_load = source.latest + DAY + (view.derived(period_length) if view else DAY)
    return source.earliest - SLACK <= follower.latest and follower.earliest <= next_load


def _has_moved_on(between: TableResult, source: Fault) -> bool:
    """A table that has been loaded in full since its source failed does not pass the fault on."""
    return bool(between.view and between.view.derived(last_data) > source.latest + SLACK)
