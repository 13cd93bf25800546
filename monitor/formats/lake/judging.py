"""What the three lake formats are judged by alike. Each gives its own words and statements."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from zoneinfo import ZoneInfo

from monitor.config.policy import Policy
from monitor.formats.lake import (
    damage_check,
    deletes_check,
    maintenance,
    metadata_check,
    missing_check,
    orphans_check,
    snapshots_check,
)
from monitor.formats.lake.remedies import Remedied
from monitor.formats.lake.state import Disk, partition_state, state_of
from monitor.judge.checks.base import Check
from monitor.judge.fixes.planner import Planner
from monitor.judge.forecast.changes import Change, merged, rewriting_cost, worthwhile
from monitor.judge.forecast.workload import Forecast, Workload
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.contents import SHORTEST_PAUSE, merge_spans
from monitor.model.facts import Pile, TableFacts
from monitor.model.findings import Finding
from monitor.model.metric import Graph, Metric
from monitor.model.text import DAY, HOUR, MINUTE, duration

RECENT_BURSTS = 7
FEW_COMMITS, MANY_COMMITS = 5, 50
# Paimon keeps an hour of commits.
LONG_BURST = 45 * MINUTE
REMEMBERED = 15 * DAY
METRICS = (
    Metric("table_lake_delete_files", "Live delete files and deletion vectors."),
    Metric("table_lake_deleted_rows", "Rows of live files that position deletes and deletion vectors hide."),
    Metric("table_lake_snapshots", "Snapshots, or Delta commits, that are retained."),
    Metric("table_lake_manifests", "Manifests, or Delta commits after the checkpoint, that a reader opens."),
    Metric("table_lake_last_commit_timestamp_seconds", "When the table's current state was committed."),
    Metric("table_lake_disk_files", "Every file under the table's root, by why it is there.", ("use",)),
    Metric("table_lake_disk_size_bytes", "The size of those files.", ("use",)),
    Metric("table_lake_data_files_on_disk", "Data files on disk, live or not."),
)
_USES = "Expiry frees retained files, and orphan removal frees orphaned ones."
GRAPHS = (
    Graph("Files on disk", f"The NameNode pays for all of them. {_USES}", {"{{use}}": "table_lake_disk_files"}),
    Graph("Size on disk", _USES, {"{{use}}": "table_lake_disk_size_bytes"}, "bytes"),
    Graph(
        "Snapshots and manifests",
        "A steady climb means that nothing expires or merges them. For Delta, both count commits.",
        {"Snapshots": "table_lake_snapshots", "Manifests": "table_lake_manifests"},
    ),
    Graph(
        "Delete files",
        "Delete files and deletion vectors. A compacted table draws a sawtooth.",
        {"Delete files": "table_lake_delete_files"},
    ),
)


class LakeJudge(Remedied):
    scopes = frozenset({Scope.LOCATION, Scope.LIVE_FILES})
    checks: Sequence[Check] = (
        missing_check.CHECK,
        damage_check.CHECK,
        deletes_check.CHECK,
        snapshots_check.CHECK,
        metadata_check.CHECK,
        orphans_check.CHECK,
    )
    metrics: Sequence[Metric] = METRICS
    graphs: Sequence[Graph] = GRAPHS

    def policy_for(self, facts: TableFacts, policy: Policy) -> Policy:
        """Files are small only against the table's own target. A target that the user has set still stands."""
        if not (description := state_of(facts).description):
            return policy
        own: dict[str, object] = {
            "small_file_warning": min(policy.small_file_warning, description.small_size),
            "small_file_critical": min(policy.small_file_critical, description.small_size // 4),
        }
        if policy.target_file_size == Policy.model_fields["target_file_size"].default:
            own["target_file_size"] = description.target_file_size
        if description.is_in_utc:
            own["timezone"] = ZoneInfo("UTC")
        return policy.model_copy(update=own)

    def writer_title(self, view: TableView) -> str | None:
        return self.title

    def data_commits(self, view: TableView) -> Sequence[float] | None:
        """A stream's commits soon expire, and the times at which its partitions were written then stand for them."""
        if not (times := _loads(view)) or not _is_stream(times):
            return times and [burst[-1] for burst in _bursts(times)]
        spans = merge_spans(span for partition in view.partitions for span in partition.contents.spans)
        since = int(times[0] - REMEMBERED)
        earlier = (
            time
            for start, end in spans
            for time in range(max(int(start), since), int(min(end + 1, times[0])), SHORTEST_PAUSE)
        )
        return [*earlier, *times]

    def last_data(self, view: TableView) -> float | None:
        state = state_of(view.facts)
        return state.last_data if state.description else None

    def may_have_compacted(self, view: TableView, since: float) -> bool:
        description = state_of(view.facts).description
        return bool(description and (description.last("compaction") or 0) >= since)

    def obstacles(self, view: TableView, partition: PartitionView) -> Iterator[str]:
        if any((lost.partition or "") == partition.path for lost in state_of(view.facts).lost):
            yield f"{partition.path} has a live file that is missing or cut short"

    def time_travel(self, view: TableView, partitions: Sequence[str], moment: float) -> str | None:
        return maintenance.reinsertion(view, partitions, moment)

    def no_change(self, view: TableView) -> str | None:
        state = state_of(view.facts)
        if state.lost:  # A rewrite could drop the file for good, and expiry could take the snapshots that restore it.
            fault = "is cut short" if state.lost[0].kind == "short" else "does not exist"
            return f"the table needs {state.lost[0].example}, which {fault}; restore that first"
        if state.repeated:
            return f"the table lists {state.repeated[0].example} twice, which a rewrite would hide"
        return state.description.no_change if state.description else None

    def no_removal(self, view: TableView) -> str | None:
        description = state_of(view.facts).description
        if view.facts.unread or not description:
            return "part of the table could not be read"
        return self.no_change(view) or description.no_removal

    def caveats(self, view: TableView) -> Iterator[str]:
        description = state_of(view.facts).description
        if description and description.is_guess:
            yield (
                f"No catalog says which metadata file is current. This is judged by the newest, {description.version}, "
                "which may never have been committed."
            )

    def figures(self, view: TableView, partitions: Sequence[PartitionView]) -> dict[str, object]:
        state = state_of(view.facts)
        description, disk = state.description, state.disk
        deletes = [partition_state(partition.contents).deletes for partition in partitions]
        return {
            "delete_files": description and sum(each.files for each in deletes),
            "deleted_rows": description and sum(each.rows for each in deletes),
            "snapshots": description and description.snapshots,
            "version": description and description.version,
            "version_is_guess": description and description.is_guess,
            "files_on_disk": state.on_disk and state.on_disk.files,
            "bytes_on_disk": state.on_disk and state.on_disk.size,
            "disk": disk and {use: {"files": files, "bytes": size} for use, (files, size) in disk._asdict().items()},
        }

    def disk_use(self, view: TableView) -> Mapping[str, tuple[int, int]]:
        if not (disk := state_of(view.facts).disk):
            return {}
        return {
            "Live": disk.live,
            "Only in old versions": disk.retained,
            "Metadata": disk.metadata,
            "Orphaned": disk.orphaned,
            "New, or in doubt": disk.undecided,
        }

    def unused_files(self, facts: TableFacts) -> Mapping[str, Pile]:
        state = state_of(facts)
        return {kind: pile for kind, pile in (("retained", state.retained), ("orphaned", state.orphans)) if pile}

    def samples(self, view: TableView) -> Iterator[tuple[str, dict[str, str], float | None]]:
        state = state_of(view.facts)
        if not (description := state.description):
            return
        deletes = [partition_state(partition.contents).deletes for partition in view.partitions]
        yield "table_lake_delete_files", {}, sum(each.files for each in deletes)
        yield "table_lake_deleted_rows", {}, sum(each.rows for each in deletes)
        yield "table_lake_snapshots", {}, description.snapshots
        yield "table_lake_manifests", {}, description.manifests.files
        last_commit = max((commit.time for commit in description.commits), default=None)
        yield "table_lake_last_commit_timestamp_seconds", {}, last_commit
        yield "table_lake_data_files_on_disk", {}, state.on_disk.files if state.on_disk else None
        for use, tally in zip(Disk._fields, state.disk or (), strict=False):
            is_unknown = use == "orphaned" and description.doubt
            yield "table_lake_disk_files", {"use": use}, None if is_unknown else tally.files
            yield "table_lake_disk_size_bytes", {"use": use}, None if is_unknown else tally.size

    def changes(self, view: TableView, workload: Workload) -> list[Change]:
        forecast = merged(view, workload)
        found = list(self.property_changes(view, forecast))
        if _is_stream(_loads(view) or ()):
            cost = "Rows appear later. In Spark, lengthen the stream's trigger instead."
            settings = {"execution.checkpointing.interval": "10 min"}
            found.append(Change("roll-interval", "Commit less often", settings, None, cost))
        cost = f"{rewriting_cost(forecast)}, and the small files stay on disk until they expire."
        found.append(Change("rewrite", "Compact on a schedule, with `monitor plan`", {}, forecast, cost))
        return worthwhile(found, workload)

    @abstractmethod
    def property_changes(self, view: TableView, compacted: Forecast) -> Iterator[Change]:
        """The table's properties that would make fewer files."""

    def merge(self, planner: Planner, findings: Sequence[Finding]) -> None:
        maintenance.compact(planner, findings)

    def clean(self, planner: Planner) -> None:
        view, state = planner.view, state_of(planner.view.facts)
        if not (description := state.description):
            return
        if description.expiry.expirable:
            planner.attempt(None, "superseded", maintenance.removal_steps(planner, self.expiry_statements(view)))
        elif state.retained:
            retention = duration(description.expiry.retention)
            reason = f"no snapshot is past its retention of {retention} yet. To free them sooner, shorten that"
            planner.omit(None, "superseded", reason)
        if state.orphans:
            planner.attempt(None, "leftover", maintenance.removal_steps(planner, self.orphan_statements(view)))


def _loads(view: TableView) -> list[float] | None:
    description = state_of(view.facts).description
    return sorted(commit.time for commit in description.commits if commit.kind == "data") if description else None


def _bursts(loads: Sequence[float]) -> list[list[float]]:
    bursts: list[list[float]] = []
    for time in loads:
        if not bursts or time - bursts[-1][-1] >= HOUR:
            bursts.append([])
        bursts[-1].append(time)
    return bursts


def _is_stream(loads: Sequence[float]) -> bool:
    """A batch job can commit several times in a row too, but it soon stops."""
    bursts = _bursts(loads)
    is_all_one = len(bursts) == 1 and len(loads) >= MANY_COMMITS
    return is_all_one or any(
        len(each) >= FEW_COMMITS and each[-1] - each[0] >= LONG_BURST for each in bursts[-RECENT_BURSTS:]
    )
