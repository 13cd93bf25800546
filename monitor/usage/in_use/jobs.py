"""What running jobs need: their checkpoints, their in-progress files and their staging folders."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from monitor.audit import wiring
from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.judge.fixes.targets import Target
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.usage.namespace import Directory, Namespace
from monitor.writers.flink import is_flinks_own
from monitor.writers.scratch import application_in, checkpoint_in


@dataclass(frozen=True)
class RunningJobs:
    """Each mapping gives the job's title."""

    namespace: Namespace | None = None
    # Flink names a job's checkpoint folder after its id.
    by_id: Mapping[str, str] = field(default_factory=dict)
    # The paths of the checkpoints that they would restore from, and of every folder above those.
    by_path: Mapping[str, str] = field(default_factory=dict)
    by_table: Mapping[str, str] = field(default_factory=dict)
    applications: frozenset[str] = frozenset()
    # Why more may be running.
    doubt: str | None = None

    def obstacle(self, target: Target) -> str | None:
        if self.namespace is None or target.rule.is_by_procedure:
            return None
        location = target.location
        if job := self.by_path.get(location.path):
            return f"{job} is running, and would restore from it"
        directory = self.namespace.find(location)
        folders = list(directory.subtree()) if directory else []
        names = {*location.path.split("/"), *(each.location.name for each in folders)}
        if job := _first(self.by_id, names):
            return f"{job} is running, and keeps its checkpoints there"
        applications = set(filter(None, map(application_in, names)))
        if application := min(applications & self.applications, default=None):
            return f"{application} is running"
        is_in_progress = is_flinks_own(location.name)
        if is_in_progress and (job := _first(self.by_table, target.own)):
            return f"{job} is running, and may come back for its in-progress files"
        if self.doubt and (is_in_progress or applications or any(map(_is_a_checkpoint, folders))):
            return f"a running job may need it, and {self.doubt}"
        return None


def running_jobs(settings: Settings, namespace: Namespace, results: Sequence[TableResult]) -> RunningJobs:
    if not settings.flink.is_configured:
        return RunningJobs()
    # These are slow to load.
    from monitor.flink.jobs.census import take_census
    from monitor.flink.jobs.matching import Index, clues_of

    with closing(wiring.flink_session(settings, Meter())) as session:
        census = session.submit(take_census(session.new_client())).result()
    index = Index(census.jobs)
    by_table = {}
    for result in results:
        # Any job that may be the table's counts here, even where the match is ambiguous.
        clues = clues_of(result.view.facts, result.policy) if result.view else None
        if clues and (jobs := index.candidates(clues)):
            by_table[result.name] = jobs[0].title
    return RunningJobs(
        namespace,
        by_id={job.summary.jid: job.title for job in census.jobs},
        by_path={path: job.title for job, checkpoints in census.jobs.items() for path in _paths_of(checkpoints)},
        by_table=by_table,
        applications=frozenset(census.applications),
        doubt=min(census.doubts, default=None),
    )


def _paths_of(checkpoints: Iterable[str]) -> Iterator[str]:
    for checkpoint in checkpoints:
        if "/" in checkpoint:  # One that is kept in memory has a placeholder.
            location = Location.parse(checkpoint)
            yield from (place.path for place in (location, *location.ancestors))


def _first(titles: Mapping[str, str], keys: Iterable[str]) -> str | None:
    return min((titles[key] for key in keys if key in titles), default=None)


def _is_a_checkpoint(folder: Directory) -> bool:
    return bool(folder.children and checkpoint_in(folder.location.name, folder.children))
