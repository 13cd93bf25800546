"""Delta's advice, and the Spark statements that maintain its tables."""

from collections.abc import Iterator

from monitor.formats.delta.state import HINT, own
from monitor.formats.lake import damage_check
from monitor.formats.lake.judging import LakeJudge
from monitor.formats.lake.metadata_check import finding
from monitor.formats.lake.remedies import Filter, Statement, condition, description_of
from monitor.judge.fixes.quoting import identifier
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Forecast
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

# Some writers make no checkpoints, and replaying a few hundred commits costs little.
MIN_UNCHECKPOINTED = 1_000
NEEDS_3_1 = " It needs Delta 3.1 or later."


class DeltaJudge(LakeJudge):
    title = "Delta"
    writer_kind = "delta"
    metadata = "the Delta log"
    small_files_advice = (
        "From Delta 3.1, set delta.autoOptimize.optimizeWrite and delta.autoOptimize.autoCompact to true. Or schedule "
        "OPTIMIZE; `monitor plan` prints it."
    )
    deletes_advice = (
        "Schedule REORG TABLE ... APPLY (PURGE); `monitor plan` prints it. If deletes are rare, set "
        "delta.enableDeletionVectors to false."
    )
    orphans_advice = (
        "Delta deletes no file by itself. `monitor plan` prints a dry run of VACUUM, if no other table uses these "
        "files. If the history is wanted, set delta.deletedFileRetentionDuration to how long."
    )

    def property_changes(self, view: TableView, compacted: Forecast) -> Iterator[Change]:
        table = own(description_of(view))
        if not table.auto_compacts:
            cost = "Some commits take longer, and their bytes are written twice. It starts at 50 small files."
            cost += NEEDS_3_1
            yield Change(
                "auto-compaction", "Compact after writing", {"delta.autoOptimize.autoCompact": "true"}, None, cost
            )
        if not table.optimizes_writes:
            settings = {"delta.autoOptimize.optimizeWrite": "true"}
            yield Change(
                "distribution",
                "Write fewer files in each commit",
                settings,
                None,
                f"A shuffle before the write.{NEEDS_3_1}",
            )

    def table(self, view: TableView) -> str:
        """By its path, which needs no catalog and can name no other table."""
        return f"delta.{identifier(str(view.table.location))}"

    def compaction(self, view: TableView, where: Filter, files: int) -> str:
        return f"OPTIMIZE {self.table(view)}{_where(where)};"

    def purge(self, view: TableView, where: Filter) -> list[str]:
        return [f"REORG TABLE {self.table(view)}{_where(where)} APPLY (PURGE);"]

    def metadata_findings(self, view: TableView) -> Iterator[Finding]:
        description = description_of(view)
        table, replayed = own(description), description.manifests.files
        if table.expired_commits > view.policy.lake_max_metadata_files:
            message = (
                f"{table.expired_commits:,} commits outlive the log's retention of {text.duration(table.log_retention)}"
            )
            advice = "Checkpoint the table with a writer that cleans the log, as Spark does."
            if not table.cleans_log:
                advice = "Set delta.enableExpiredLogCleanup to true. The next checkpoint then cleans the log."
            yield finding("log-not-cleaned", "warning", None, message, advice, {"files": table.expired_commits})
        if replayed > max(MIN_UNCHECKPOINTED, 2 * table.checkpoint_interval):
            message = f"every query replays {replayed:,} commits that no checkpoint covers"
            advice = "The writer ignores delta.checkpointInterval. Turn its checkpoints on, or make them on a schedule."
            yield finding("no-checkpoint", "warning", None, message, advice, {"files": replayed})

    def damage_findings(self, view: TableView) -> Iterator[Finding]:
        since = own(description_of(view)).empty_hint
        # HDFS lists it as empty while it is being written.
        if since is not None and view.now - since > view.policy.quiet_period:
            message = f"{HINT} is empty, which stops some readers, such as Trino"
            advice = "Remove it, or write a checkpoint. It is only a hint, and readers do without it."
            yield damage_check.finding("empty-hint", "warning", None, message, advice, {"file": HINT})

    def metadata_statements(self, view: TableView, reason: str) -> Iterator[Statement]:
        if reason == "log-not-cleaned" and not own(description_of(view)).cleans_log:
            sql = f"ALTER TABLE {self.table(view)} SET TBLPROPERTIES ('delta.enableExpiredLogCleanup' = 'true');"
            yield Statement(
                "clean the log at each checkpoint", sql, "someone turned this off, perhaps to keep the history"
            )

    def orphan_statements(self, view: TableView) -> Iterator[Statement]:
        yield Statement(
            "list the files past its retention; this deletes nothing", f"VACUUM {self.table(view)} DRY RUN;"
        )


def _where(where: Filter) -> str:
    return f" WHERE {condition(where)}" if where else ""


JUDGE = DeltaJudge()
