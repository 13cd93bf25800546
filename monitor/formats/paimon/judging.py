"""Paimon's advice, and the Spark procedures that maintain its tables."""

import re
from collections.abc import Iterator

from monitor.formats.lake.judging import LakeJudge
from monitor.formats.lake.maintenance import namesake_risk
from monitor.formats.lake.metadata_check import many_manifests
from monitor.formats.lake.remedies import Filter, Statement, description_of, quoted_condition
from monitor.formats.lake.state import state_of
from monitor.formats.paimon import compaction_check
from monitor.formats.paimon.state import own
from monitor.judge.fixes.quoting import literal
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Forecast
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.facts import MIB
from monitor.model.findings import Finding
from monitor.model.metric import Graph, Metric
from monitor.model.tables import Table

# The defaults of manifest.target-file-size and manifest.merge-min-count.
MANIFEST_TARGET_SIZE = 8 * MIB
USUAL_MANIFESTS = 30


class PaimonJudge(LakeJudge):
    title = "Paimon"
    writer_kind = "paimon"
    namespace = "sys"
    metadata = "the Paimon metadata"
    checks = (compaction_check.CHECK, *LakeJudge.checks)
    metrics = (
        *LakeJudge.metrics,
        Metric("table_paimon_sorted_runs", "The sorted runs of a keyed table's worst bucket."),
        Metric("table_paimon_hidden_files", "Files whose rows no reader sees until they are compacted."),
    )
    graphs = (
        *LakeJudge.graphs,
        Graph(
            "Paimon compaction",
            "The sorted runs of the worst bucket, and the files whose rows no reader sees yet.",
            {"Sorted runs": "table_paimon_sorted_runs", "Hidden files": "table_paimon_hidden_files"},
        ),
    )
    small_files_advice = (
        "Check that write-only is false or that a compaction job runs, and commit less often. Batch writers do not "
        "compact an append table, so schedule sys.compact; `monitor plan` prints it."
    )
    deletes_advice = "Schedule sys.compact, or set full-compaction.delta-commits; `monitor plan` prints the statement."
    orphans_advice = (
        "Failed writes and rollbacks leave these. `monitor plan` prints a dry run of remove_orphan_files, if no other "
        "table uses these files. Removal cannot be undone."
    )

    def flink_operator(self, table: Table) -> re.Pattern[str]:
        return re.compile(
            rf"(?:Writer|Global Committer)(?:\(write-only\))? : {re.escape(table.name)}(?![\w$.-])", re.IGNORECASE
        )

    def obstacles(self, view: TableView, partition: PartitionView) -> Iterator[str]:
        yield from super().obstacles(view, partition)
        backlog = own(description_of(view)).backlogs.get(partition.path)
        if backlog and backlog.hidden_files:
            yield f"{partition.path} has rows that no reader sees until they are compacted"

    def samples(self, view: TableView) -> Iterator[tuple[str, dict[str, str], float | None]]:
        yield from super().samples(view)
        if (description := state_of(view.facts).description) and own(description).is_keyed:
            backlogs = own(description).backlogs.values()
            yield "table_paimon_sorted_runs", {}, max((each.sorted_runs for each in backlogs), default=0)
            yield "table_paimon_hidden_files", {}, sum(each.hidden_files for each in backlogs)

    def property_changes(self, view: TableView, compacted: Forecast) -> Iterator[Change]:
        table = own(description_of(view))
        if table.options.write_only:
            cost = "The writer needs more CPU, and only one job may then write to a bucket."
            yield Change("auto-compaction", "Let the writer compact", {"write-only": "false"}, None, cost)
        elif not table.is_keyed:
            cost = "Files are rewritten more often. Only a streaming writer compacts; 0.9 uses compaction.max.file-num."
            yield Change("auto-compaction", "Compact sooner", {"compaction.min.file-num": "3"}, None, cost)

    def compaction(self, view: TableView, where: Filter, files: int) -> str:
        arguments = [f"where => {quoted_condition(where)}"] if where else []
        if not own(description_of(view)).is_keyed:
            # Paimon 0.9 merges small files only in full groups of the maximum, and later releases from the minimum.
            options = f"compaction.min.file-num=2,compaction.max.file-num={max(files, 2)}"
            arguments.append(f"options => '{options}'")
        return self.call(view, "compact", *arguments)

    def purge(self, view: TableView, where: Filter) -> list[str]:
        return [self.compaction(view, where, files=2)]

    def expiry_advice(self, view: TableView) -> str:
        table = own(description_of(view))
        if table.holding_consumer is not None:
            return (
                f"The consumer {table.holding_consumer} has not moved on, and keeps them. Restart its job, or reset it "
                "if it is gone. Set consumer.expiration-time so that the next dead consumer expires."
            )
        if table.options.write_only:
            return (
                "With write-only = true, writers expire nothing. Run the compaction job, or schedule expire_snapshots."
            )
        return (
            "Writers expire snapshots as they commit, so read their logs, and raise snapshot.expire.limit. "
            "If the history is wanted, set snapshot.time-retained to how long."
        )

    def expiry_statements(self, view: TableView) -> Iterator[Statement]:
        description = description_of(view)
        table = own(description)
        if table.holding_consumer is not None:
            sql = self.call(view, "reset_consumer", f"consumerId => {literal(table.holding_consumer)}")
            yield Statement("forget the consumer", sql, "its job loses its position, and may skip or repeat rows")
            return
        # Counts mean the same in every release and zone. Together they spare whatever is committed in the meantime.
        expirable = description.expiry.expirable
        arguments = (
            f"retain_max => {description.snapshots - expirable}",
            f"retain_min => {table.options.min_snapshots}",
            f"max_deletes => {expirable}",
        )
        sql = self.call(view, "expire_snapshots", *arguments)
        yield Statement(
            "expire the snapshots past its retention, which ends time travel to them", sql, namesake_risk(view)
        )

    def metadata_findings(self, view: TableView) -> Iterator[Finding]:
        manifests = description_of(view).manifests
        if (
            manifests.files - manifests.size // MANIFEST_TARGET_SIZE
            > USUAL_MANIFESTS + view.policy.lake_max_metadata_files
        ):
            advice = "Lower manifest.merge-min-count to its default of 30, so that commits merge manifests."
            yield many_manifests(manifests, advice)

    def metadata_statements(self, view: TableView, reason: str) -> Iterator[Statement]:
        yield Statement("merge the manifests", self.call(view, "compact_manifest"), "it needs Paimon 1.0 or later")


JUDGE = PaimonJudge()
