"""Links faults that came at one time to tables with something in common: a job, a view, an owner or a location."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from monitor.audit.incidents.faults import Evidence, Fault, Link
from monitor.audit.incidents.lineage import Lineage
from monitor.audit.snapshot import TableResult
from monitor.model.text import HOUR

JOB = Evidence("job", "Its Flink job, {shared}, also writes {tables}.", is_guess=False)
LOSS = Evidence("loss", "Data also went from {tables} at about that time, which suggests one cause.", is_guess=True)
_WITH_MOST = "It failed together with {tables}, which makes most of the active tables %s. They may share a cause."
VIEW = Evidence("shared_view", _WITH_MOST % "that the view {shared} reads", is_guess=True)
OWNER = Evidence("owner", _WITH_MOST % "of the owner {shared}", is_guess=True)
LOCATION = Evidence("location", _WITH_MOST % "under {shared}", is_guess=True)

# The tables of one job or one scheduler are due at different times, so they show one failure hours apart.
SAME_MOMENT, SAME_RUN = HOUR, 3 * HOUR
# Two faults at once are an everyday coincidence.
BEYOND_COINCIDENCE = 3
MOST = 2 / 3

Traits = Callable[[TableResult], Iterable[str]]


def by_job(faults: Sequence[Fault]) -> Iterator[Link]:
    for job, alike in _sharing(faults, _jobs).items():
        for run in together(alike, SAME_RUN):
            yield from led_by_first(run, JOB._replace(shared=job))


def by_loss(faults: Sequence[Fault]) -> Iterator[Link]:
    for run in together([fault for fault in faults if fault.lack == "lost"], SAME_MOMENT):
        if len(run) >= BEYOND_COINCIDENCE:
            yield from led_by_first(run, LOSS)


class Company:
    """Sharing an owner means little while most of that owner's tables are well."""

    def __init__(self, results: Sequence[TableResult], faults: Sequence[Fault], lineage: Lineage) -> None:
        faulty = {fault.name for fault in faults}
        self._active = [each for each in results if each.name in faulty or each.stage == "active"]
        self._views: dict[str, list[str]] = {}
        for view in results:
            for table in lineage.read_by(view):
                self._views.setdefault(table.name, []).append(view.name)

    def by_view(self, faults: Sequence[Fault]) -> Iterator[Link]:
        return self._most_of(faults, lambda table: self._views.get(table.name, ()), VIEW, SAME_MOMENT, least=2)

    def by_owner(self, faults: Sequence[Fault]) -> Iterator[Link]:
        return self._most_of(faults, lambda table: filter(None, [table.owner]), OWNER, SAME_RUN, BEYOND_COINCIDENCE)

    def by_location(self, faults: Sequence[Fault]) -> Iterator[Link]:
        return self._most_of(faults, _folders, LOCATION, SAME_RUN, BEYOND_COINCIDENCE)

    def _most_of(
        self, faults: Sequence[Fault], traits: Traits, evidence: Evidence, within: float, least: int
    ) -> Iterator[Link]:
        active = Counter(trait for table in self._active for trait in traits(table))
        for trait, alike in _sharing(faults, traits).items():
            for lack in dict.fromkeys(fault.lack for fault in alike):
                for run in together([fault for fault in alike if fault.lack == lack], within):
                    # One more sound table is counted, since three of four can well be chance.
                    if len(run) >= max(least, MOST * (active[trait] + 1)):
                        yield from led_by_first(run, evidence._replace(shared=trait))


def together(faults: Sequence[Fault], within: float) -> list[list[Fault]]:
    """Splits faults that are in order of onset wherever a longer time than `within` passed."""
    runs: list[list[Fault]] = []
    for fault in faults:
        if runs and fault.latest - runs[-1][-1].latest <= within:
            runs[-1].append(fault)
        else:
            runs.append([fault])
    return runs


def led_by_first(faults: Sequence[Fault], evidence: Evidence) -> Iterator[Link]:
    return (Link(faults[0], fault, evidence) for fault in faults[1:])


def _sharing(faults: Sequence[Fault], traits: Traits) -> Mapping[str, list[Fault]]:
    groups: dict[str, list[Fault]] = {}
    for fault in faults:
        for trait in traits(fault.result):
            groups.setdefault(trait, []).append(fault)
    return groups


def _jobs(table: TableResult) -> list[str]:
    name = table.job.name if table.job else table.policy.flink_job
    return [name] if name else []


def _folders(table: TableResult) -> list[str]:
    location = table.table.location
    return [str(location).rpartition("/")[0]] if location else []
