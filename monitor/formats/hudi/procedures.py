"""The Spark procedures that run Hudi's table services."""

from collections.abc import Iterator, Sequence

from monitor.formats.hudi.state import timeline_of
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.fixes.quoting import UnspellableError, literal
from monitor.model.findings import Finding

RISK = "beside a running writer this needs a lock provider; it runs in Spark with Hudi's extensions"
MAY_BE_UPSERTED = (
    "its rows can be updated by key. Flink's index remembers each key's file group, and clustering from outside "
    "replaces those groups, so updates could be lost. Let the table's own writer size or cluster its files"
)


def compact(planner: Planner, finding: Finding) -> Iterator[Step]:
    statement = f"CALL run_compaction(op => 'run', {_table_argument(planner)});"
    yield planner.step(None, f"{finding.check}, which only Hudi may fix", [statement], risk=RISK)


def cluster(planner: Planner, partitions: Sequence[str]) -> Iterator[Step]:
    """Without `selected_partitions`, the procedure would take the whole table."""
    timeline = timeline_of(planner.view.facts)
    if not timeline or timeline.is_keyed or timeline.merge_on_read:
        raise UnspellableError(MAY_BE_UPSERTED)
    if any("," in path for path in partitions):
        raise UnspellableError("run_clustering cannot select a partition whose path holds a comma")
    selection = f", selected_partitions => {literal(','.join(partitions))}" if any(partitions) else ""
    statement = f"CALL run_clustering({_table_argument(planner)}{selection});"
    yield planner.step(None, "small-files, which only Hudi may fix", [statement], risk=RISK)


def _table_argument(planner: Planner) -> str:
    """By its path, a procedure ignores the properties that the catalog holds, the lock provider among them."""
    table = planner.view.table
    if table.origin == "path":
        return f"path => {literal(str(planner.root))}"
    return f"table => {literal(table.full_name)}"
