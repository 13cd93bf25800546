"""A Hudi table is judged by its timeline, and mended only by its own services."""

import re
from collections.abc import Iterator, Sequence

from monitor.formats.hudi import procedures, sync_check, timeline_check
from monitor.formats.hudi.state import groups_of, timeline_of
from monitor.judge.contract import Judge
from monitor.judge.fixes.merging import wanted_merges
from monitor.judge.fixes.planner import Planner
from monitor.judge.forecast import changes
from monitor.judge.forecast.changes import USUAL_PARALLELISM, Change
from monitor.judge.forecast.workload import Workload
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.findings import Finding
from monitor.model.metric import Graph, Metric
from monitor.model.tables import Table

# Before 0.12, Hudi called its null partition `default`.
FIRST_VERSION_WITH_HIVE_NULLS = 5


class HudiJudge(Judge):
    scopes = frozenset({Scope.LOCATION, Scope.LIVE_FILES})
    checks = (sync_check.CHECK, timeline_check.CHECK)
    cleaner_advice = timeline_check.CLEANER
    metrics = (
        Metric("table_hudi_last_commit_timestamp_seconds", "When the newest Hudi commit completed."),
        Metric(
            "table_hudi_oldest_pending_timestamp_seconds", "When the oldest pending Hudi write or compaction began."
        ),
        Metric("table_hudi_active_commits", "Completed commits in Hudi's active timeline."),
    )
    graphs = (
        Graph(
            "Hudi timeline",
            "The age of the newest commit, and of the oldest pending write or compaction.",
            {
                "Last commit": "table_hudi_last_commit_timestamp_seconds",
                "Oldest pending": "table_hudi_oldest_pending_timestamp_seconds",
            },
            "s",
        ),
        Graph(
            "Hudi active commits",
            "A steady climb means that archiving has stopped.",
            {"Commits": "table_hudi_active_commits"},
        ),
    )
    metadata = "the Hudi timeline"
    unit = "file group"
    supersedes = True
    registration_check = sync_check.CHECK.name
    reports_missing_partitions = True
    small_files_advice = (
        "Write with fewer tasks, and have the writer cluster an insert table (Flink: write.tasks, "
        "clustering.async.enabled; Spark: hoodie.clustering.inline). Never merge Hudi files by hand."
    )
    writer_kind = "hudi"

    def writer_title(self, view: TableView) -> str | None:
        timeline = timeline_of(view.facts)
        return f"Hudi, {'merge-on-read' if timeline.merge_on_read else 'copy-on-write'}" if timeline else None

    def flink_operator(self, table: Table) -> re.Pattern[str]:
        """Such as `stream_write: ods.orders`. Some releases leave the database out, or give the table's path."""
        name = rf"(?:(?:{re.escape(table.database)}|default_database)\.)?{re.escape(table.name)}"
        path = rf"|\S*{re.escape(table.location.path)}/?" if table.location else ""
        return re.compile(rf"_write: (?:{name}{path})(?![\w./-])", re.IGNORECASE)

    def null_names(self, view: TableView) -> Sequence[str]:
        timeline = timeline_of(view.facts)
        return ["default"] if timeline and timeline.version < FIRST_VERSION_WITH_HIVE_NULLS else []

    def data_commits(self, view: TableView) -> Sequence[float] | None:
        timeline = timeline_of(view.facts)
        return sorted(commit.time for commit in timeline.ingests) if timeline else None

    def last_data(self, view: TableView) -> float | None:
        """When every ingest has been archived, the commits that remain are the best guess."""
        if not (timeline := timeline_of(view.facts)):
            return None
        return max((commit.time for commit in timeline.ingests or timeline.commits.values()), default=0.0)

    def may_have_compacted(self, view: TableView, since: float) -> bool:
        timeline = timeline_of(view.facts)
        commits = timeline.commits.values() if timeline and timeline.merge_on_read else ()
        return any(each.action in ("commit", "logcompaction") and each.time >= since for each in commits)

    def obstacles(self, view: TableView, partition: PartitionView) -> Iterator[str]:
        timeline, groups = timeline_of(view.facts), groups_of(partition.contents)
        if timeline and groups:
            writes = {key for key, each in timeline.pending.items() if each.action in ("commit", "deltacommit")}
            if any(instant in writes for instant, _ in groups.uncommitted):
                yield f"{partition.path} has a write pending"

    def samples(self, view: TableView) -> Iterator[tuple[str, dict[str, str], float | None]]:
        if timeline := timeline_of(view.facts):
            commits = [commit.time for commit in timeline.commits.values()]
            pending = [instant.time for instant in timeline.pending.values()]
            yield "table_hudi_last_commit_timestamp_seconds", {}, max(commits, default=None)
            yield "table_hudi_oldest_pending_timestamp_seconds", {}, min(pending, default=None)
            yield "table_hudi_active_commits", {}, len(commits)

    def changes(self, view: TableView, workload: Workload) -> list[Change]:
        return changes.worthwhile(_changes(view, workload), workload)

    def merge(self, planner: Planner, findings: Sequence[Finding]) -> None:
        if paths := [partition.path for partition, _ in wanted_merges(planner, findings)]:
            planner.attempt(None, findings[0].check, procedures.cluster(planner, paths))


def _changes(view: TableView, workload: Workload) -> Iterator[Change]:
    settings = {
        "clustering.schedule.enabled": "true",
        "clustering.async.enabled": "true",
        "clustering.plan.strategy.target.file.max.bytes": str(view.policy.target_file_size),
    }
    cost = (
        "No delay, but every byte is written again, and the small files stay until the cleaner runs. Flink clusters "
        "only insert tables; in Spark, set hoodie.clustering.inline. Never cluster a table that Flink upserts."
    )
    yield Change("clustering", "Turn on clustering", settings, changes.merged(view, workload), cost)
    if max(load.files for load in workload.loads) > USUAL_PARALLELISM:
        cost = "No delay. Each task writes more, so watch for back pressure."
        yield Change("parallelism", "Write with fewer tasks", {"write.tasks": str(USUAL_PARALLELISM)}, None, cost)


JUDGE = HudiJudge()
