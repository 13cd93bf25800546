"""Weighs the evidence, strongest first, and puts each fault in one incident."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from monitor.audit.incidents import arrival_order, company
from monitor.audit.incidents.faults import Evidence, Fault, Link, fault_of, in_order_of_onset
from monitor.audit.incidents.lineage import Lineage
from monitor.audit.snapshot import Snapshot
from monitor.judge.checks.base import Lack
from monitor.model import text
from monitor.model.findings import PRIORITY_RANK, RANK, Severity

TROUBLE: Mapping[Lack, str] = {
    "late": "is late",
    "short": "has less data than usual",
    "missing": "is missing data",
    "lost": "has lost data",
}


class Incident(NamedTuple):
    # The one to look at first, and then the others in order of onset.
    faults: Sequence[Fault]
    # How many tables each piece of evidence ties in.
    evidence: Mapping[Evidence, int]

    @property
    def first(self) -> Fault:
        return self.faults[0]

    @property
    def id(self) -> str:
        """It stays the same as more tables join, and after a restart."""
        return f"{self.first.name}/{datetime.fromtimestamp(self.first.earliest, UTC):%Y-%m-%d}"

    @property
    def severity(self) -> Severity:
        return max((each.severity for fault in self.faults for each in fault.findings), key=RANK.__getitem__)

    @property
    def reasons(self) -> dict[Evidence, str]:
        return {
            each: each.wording.format(tables=text.count(tables, "other table"), shared=each.shared)
            for each, tables in self.evidence.items()
        }

    @property
    def headline(self) -> str:
        return f"{self.first.name} {TROUBLE[self.first.lack]}."

    @property
    def summary(self) -> str:
        if len(self.faults) == 1:
            return self.headline
        opening = f"{len(self.faults):,} tables lack data. Look here first: {self.headline}"
        return " ".join([opening, *self.reasons.values()])


def incidents_of(snapshot: Snapshot) -> list[Incident]:
    """Worst first. A fault that nothing ties to another is an incident of one table."""
    faults = in_order_of_onset([fault for each in snapshot.tables if (fault := fault_of(each, snapshot.as_of))])
    forest = _Forest(faults)
    if len(faults) > 1:
        lineage = Lineage(snapshot.tables)
        shared = company.Company(snapshot.tables, faults, lineage)
        forest.add(lineage.links(faults))
        forest.add(company.by_loss(faults))
        forest.join(company.by_job)
        forest.add(arrival_order.by_waiting(faults))
        forest.join(shared.by_view)
        forest.join(shared.by_owner)
        forest.join(shared.by_location)
        # A longer chain has its explanation already. A link between two tables may be chance.
        forest.add(arrival_order.by_procession([each.first for each in forest.incidents() if len(each.faults) <= 2]))
    return sorted(forest.incidents(), key=_urgency, reverse=True)


class _Forest:
    """A fault follows at most one other, so a table that two broken sources feed does not make them one incident."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self._faults = faults
        self._links: dict[Fault, Link] = {}
        self._known_leaders: set[Fault] = set()

    def add(self, links: Iterable[Link]) -> None:
        """A guess never puts another table before one that is known to lead."""
        for link in links:
            overrules = link.evidence.is_guess and link.follower in self._known_leaders
            if overrules or link.follower in self._links or self._root(link.leader) is link.follower:
                continue
            self._links[link.follower] = link
            if not link.evidence.is_guess:
                self._known_leaders.add(link.leader)

    def join(self, find_links: Callable[[Sequence[Fault]], Iterable[Link]]) -> None:
        """Only among faults that follow no other, since what follows from one fault is no further coincidence."""
        self.add(find_links([fault for fault in self._faults if fault not in self._links]))

    def incidents(self) -> list[Incident]:
        members = {fault: [fault] for fault in self._faults if fault not in self._links}
        for fault in self._faults:
            if fault in self._links:
                members[self._root(fault)].append(fault)
        return [
            Incident(faults, Counter(self._links[fault].evidence for fault in faults[1:]))
            for faults in members.values()
        ]

    def _root(self, fault: Fault) -> Fault:
        while fault in self._links:
            fault = self._links[fault].leader
        return fault


def _urgency(incident: Incident) -> tuple[int, int, int]:
    priority = max(PRIORITY_RANK[fault.result.priority] for fault in incident.faults)
    return RANK[incident.severity], priority, len(incident.faults)
