"""A transactional table is mended only by Hive's own compactor."""

from collections.abc import Iterator, Sequence

from monitor.formats.acid import compaction_check
from monitor.formats.acid.state import directories_of, lightest_compaction
from monitor.judge.contract import Judge
from monitor.judge.fixes import statements
from monitor.judge.fixes.merging import wanted_merges
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.fixes.quoting import UnspellableError
from monitor.judge.forecast import changes
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Workload
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.findings import Finding
from monitor.model.metric import Graph, Metric


class AcidJudge(Judge):
    scopes = frozenset({Scope.LOCATION, Scope.LIVE_FILES, Scope.DIRECTORIES})
    checks = (compaction_check.CHECK,)
    metrics = (Metric("table_acid_deltas", "Live delta directories in the ACID partition that has most."),)
    graphs = (Graph("ACID deltas", "Live deltas in the partition that has most.", {"Deltas": "table_acid_deltas"}),)
    supersedes = True
    dialect = "hive"
    cleaner_advice = compaction_check.CLEAN
    small_files_advice = "Run ALTER TABLE ... COMPACT 'major', and write in fewer, larger transactions."

    def samples(self, view: TableView) -> Iterator[tuple[str, dict[str, str], float | None]]:
        states = (directories_of(partition.contents) for partition in view.partitions)
        yield "table_acid_deltas", {}, max((len(state.deltas) for state in states if state), default=0)

    def may_have_compacted(self, view: TableView, since: float) -> bool:
        """A compactor's base looks just like an overwrite's."""
        return True

    def caveats(self, view: TableView) -> Iterator[str]:
        if view.facts.state is None:
            yield "No Metastore said which writes are open or aborted, so all are counted as committed."

    def changes(self, view: TableView, workload: Workload) -> list[Change]:
        cost = "Rows wait for their transaction. Each one makes a delta, with a file for every bucket."
        fewer = Change("fewer-transactions", "Write in fewer, larger transactions", {}, None, cost)
        forecast = changes.merged(view, workload)
        settings = {
            "hive.compactor.initiator.on": "true",
            # Hive 4 has a switch of its own for the cleaner, which is off by default.
            "hive.compactor.cleaner.on": "true",
            "hive.compactor.worker.threads": "1 or more",
        }
        cost = f"{changes.rewriting_cost(forecast)}. `monitor plan --dialect hive` prints each ALTER TABLE ... COMPACT."
        compact = Change("compact", "Let Hive's compactor merge the deltas", settings, forecast, cost)
        return [fewer, *changes.worthwhile([compact], workload)]

    def merge(self, planner: Planner, findings: Sequence[Finding]) -> None:
        for partition, reasons in wanted_merges(planner, findings):
            steps = _compact(planner, partition, {finding.reason for finding in reasons} - {"obsolete-directories"})
            planner.attempt(partition.path or None, reasons[0].check, steps, otherwise=reasons[0].advice)


def _compact(planner: Planner, partition: PartitionView, reasons: set[str]) -> Iterator[Step]:
    table, contents, directories = planner.view.table, partition.contents, directories_of(partition.contents)
    if not reasons:
        return
    if table.origin != "hive" or (partition.path and not partition.facts.registered_as):
        raise UnspellableError("ALTER TABLE ... COMPACT needs the table and its partition in a Metastore")
    kind = lightest_compaction(table) if reasons == {"too-many-deltas"} else "major"
    size = contents.size - (directories.base_size if directories and kind == "minor" else 0)
    yield planner.step(
        partition.path or None,
        f"queue a {kind} compaction of {text.count(contents.files, 'file')}, rewriting {text.size(size)}",
        [statements.alter_partition("hive", table, partition.name, f"COMPACT '{kind}'")],
        risk=None if planner.dialect == "hive" else "Spark cannot run this; use Hive, or --dialect hive",
        removes_files=max(contents.files - max(table.buckets, 1) * (2 if kind == "minor" else 1), 1),
        rewrites_bytes=size,
    )


JUDGE = AcidJudge()
