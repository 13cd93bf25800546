"""Iceberg's advice, and the Spark procedures that maintain its tables."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from monitor.formats.iceberg.state import own
from monitor.formats.lake.judging import LakeJudge
from monitor.formats.lake.maintenance import namesake_risk
from monitor.formats.lake.metadata_check import finding, many_manifests
from monitor.formats.lake.remedies import Filter, Statement, description_of, quoted_condition
from monitor.formats.lake.state import state_of
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Forecast
from monitor.judge.view.table import TableView
from monitor.model.facts import TableFacts
from monitor.model.findings import Finding

DELETE_AFTER_COMMIT = "write.metadata.delete-after-commit.enabled"


class IcebergJudge(LakeJudge):
    title = "Iceberg"
    writer_kind = "iceberg"
    metadata = "the Iceberg metadata"
    small_files_advice = (
        "Each commit adds a file for each task and partition. Commit less often, and schedule rewrite_data_files; "
        "`monitor plan` prints it. If Flink writes the table, or if write.distribution-mode is none, set that to hash."
    )
    deletes_advice = (
        "Schedule rewrite_data_files with delete-file-threshold; `monitor plan` prints it. If deletes are rare, set "
        "write.delete.mode, write.update.mode and write.merge.mode to copy-on-write."
    )
    orphans_advice = (
        "Failed writes leave these. `monitor plan` prints a dry run of remove_orphan_files, if no other table uses "
        "these files. Removal cannot be undone."
    )

    def flink_job_id(self, facts: TableFacts) -> str | None:
        description = state_of(facts).description
        return own(description).flink_job if description else None

    def property_changes(self, view: TableView, compacted: Forecast) -> Iterator[Change]:
        table = own(description_of(view))
        # Unless the table says otherwise, Spark shuffles by partition and Flink does not.
        mode = table.distribution_mode or ("hash" if table.flink_restores_from is None else "none")
        if mode.lower() == "none" and any(each.path for each in view.partitions):
            cost = "A shuffle before the write. One task then writes all of a partition, which can slow a large one."
            settings = {"write.distribution-mode": "hash"}
            yield Change("distribution", "Send each partition's rows to one task", settings, None, cost)

    def compaction(self, view: TableView, where: Filter, files: int) -> str:
        # By default it would also rewrite every file under 75% of the target, and skip groups of fewer than five.
        return self._rewrite(view, where, {"min-input-files": 2})

    def purge(self, view: TableView, where: Filter) -> list[str]:
        """Rewriting gives the new files the sequence number of the old, so some deletes would outlast one pass."""
        options = {"delete-file-threshold": 1}
        if own(description_of(view)).format_version > 2:
            # Releases before 1.7 reject this option, and cannot read version 3 either.
            return [self._rewrite(view, where, {**options, "remove-dangling-deletes": "true"})]
        arguments = [*_where(where), "options => map('rewrite-all', 'true')"]
        return [self._rewrite(view, where, options), self.call(view, "rewrite_position_delete_files", *arguments)]

    def expiry_advice(self, view: TableView) -> str:
        return (
            "Iceberg expires nothing by itself, so schedule expire_snapshots; `monitor plan` prints it. If the history "
            "is wanted, set history.expire.max-snapshot-age-ms to how long."
        )

    def expiry_statements(self, view: TableView) -> Iterator[Statement]:
        description = description_of(view)
        # Counted from the last commit, this is never later than the table's own retention allows.
        before = max((commit.time for commit in description.commits), default=0.0) - description.expiry.retention
        summary = "expire the snapshots past its retention, which ends time travel to them"
        # Without its last snapshot, a restored Flink job commits its checkpoints again. `retain_last` cannot keep that
        # one, since it counts from the newest snapshot when the call runs.
        restores_from = own(description).flink_restores_from
        if restores_from is not None and restores_from < before:
            before, summary = restores_from, f"{summary}, but keep the last one of each Flink job"
        moment = datetime.fromtimestamp(int(max(before, 0)), UTC).strftime("%Y-%m-%d %H:%M:%S")
        arguments = f"older_than => TIMESTAMP '{moment}Z'", f"retain_last => {own(description).min_snapshots}"
        yield Statement(summary, self.call(view, "expire_snapshots", *arguments), namesake_risk(view))

    def metadata_findings(self, view: TableView) -> Iterator[Finding]:
        description, limit = description_of(view), view.policy.lake_max_metadata_files
        table, manifests = own(description), description.manifests
        if not table.deletes_old_versions and table.metadata_versions - table.previous_versions_max > limit:
            message = (
                f"{table.metadata_versions:,} metadata files, of which it uses {table.previous_versions_max + 1:,}"
            )
            advice = f"Set {DELETE_AFTER_COMMIT} to true. That leaves those already unused, which are orphans."
            yield finding("old-versions", "warning", None, message, advice, {"files": table.metadata_versions})
        if manifests.files - manifests.size // table.manifest_target_size > table.manifest_merge_count + limit:
            advice = (
                "The writer does not merge manifests. Check that commit.manifest-merge.enabled is true, and schedule "
                "rewrite_manifests if the writer uses fast appends, as Spark's streams do."
            )
            yield many_manifests(manifests, advice)

    def metadata_statements(self, view: TableView, reason: str) -> Iterator[Statement]:
        if reason == "many-manifests":
            yield Statement("merge the manifests", self.call(view, "rewrite_manifests"))
        else:
            sql = f"ALTER TABLE {self.table(view)} SET TBLPROPERTIES ('{DELETE_AFTER_COMMIT}' = 'true');"
            yield Statement("delete each metadata file once it is no longer used", sql, namesake_risk(view))

    def _rewrite(self, view: TableView, where: Filter, options: Mapping[str, object]) -> str:
        every = {"min-file-size-bytes": view.policy.small_file_warning, **options}
        pairs = ", ".join(f"'{name}', '{value}'" for name, value in every.items())
        return self.call(view, "rewrite_data_files", *_where(where), f"options => map({pairs})")


def _where(where: Filter) -> list[str]:
    return [f"where => {quoted_condition(where)}"] if where else []


JUDGE = IcebergJudge()
