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
        self._by_glob: dict[str, list[TableResult]] = {}
        self._views_of: dict[str, list[TableResult]] = {}
        for result in results:
            for glob in result.policy.depends_on:
                self._by_glob.setdefault(glob, []).append(result)
            for source in self.read_by(result):
                self._views_of.setdefault(source.name, []).append(result)
        self._globs = list(self._by_glob)
        self._matcher = Globs(self._globs)

    def read_by(self, view: TableResult) -> list[TableResult]:
        return [self._by_name[name] for name in sorted(view.table.reads) if name in self._by_name]

    def links(self, faults: Sequence[Fault]) -> Iterator[Link]:
        """`faults` are in order of onset. Each one takes all that lies downstream of it, so the earliest leads."""
        by_name = {fault.name: fault for fault in faults}
        taken: set[str] = set()
        for source in faults:
            if source.name in taken:
                continue
            seen, reached = {source.name}, [(source.result, source, DEPENDS_ON)]
            while reached:
                table, leader, way = reached.pop()
                for reader, evidence in self._readers(table):
                    if reader.name in seen:
                        continue
                    evidence = way if way is THROUGH_VIEW else evidence
                    fault = by_name.get(reader.name)
                    if fault and reader.name not in taken and _may_follow(fault, leader):
                        taken.add(reader.name)
                        seen.add(reader.name)
                        yield Link(leader, fault, evidence)
                        reached.append((reader, fault, DEPENDS_ON))
                    elif not fault and not _has_moved_on(reader, leader):
                        seen.add(reader.name)
                        reached.append((reader, leader, evidence))

    def _readers(self, source: TableResult) -> Iterator[tuple[TableResult, Evidence]]:
        for name in source.table.full_names:
            for position in self._matcher.matching(name):
                yield from ((reader, DEPENDS_ON) for reader in self._by_glob[self._globs[position]])
        yield from ((view, THROUGH_VIEW) for view in self._views_of.get(source.name, ()))


def _may_follow(follower: Fault, source: Fault) -> bool:
    """It was sound until its source failed, and failed at its next load."""
    view = follower.result.view
    next_load = source.latest + DAY + (view.derived(period_length) if view else DAY)
    return source.earliest - SLACK <= follower.latest and follower.earliest <= next_load


def _has_moved_on(between: TableResult, source: Fault) -> bool:
    """A table that has been loaded in full since its source failed does not pass the fault on."""
    return bool(between.view and between.view.derived(last_data) > source.latest + SLACK)
