"""Turns a format's statements into the steps of a plan."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from monitor.formats.lake.paths import NULL_VALUE
from monitor.formats.lake.remedies import Filter, Statement, condition, description_of, remedies_of
from monitor.formats.lake.state import state_of
from monitor.judge.fixes.planner import Kind, Planner, Step, WithheldError
from monitor.judge.fixes.quoting import UnspellableError, identifier
from monitor.judge.fixes.targets import UPKEEP, Target
from monitor.judge.view.merging import Merge, merges_of
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding
from monitor.model.partitions import values_of


def filter_of(view: TableView, partition: str | None) -> Filter:
    """The narrowest that covers a partition. A level that a transform or an older spec made does not narrow it."""
    columns = description_of(view).columns
    pairs = values_of(partition or "")
    return {columns[key]: None if value == NULL_VALUE else value for key, value in pairs if key in columns}


def reinsertion(view: TableView, partitions: Sequence[str], moment: float) -> str | None:
    """It only adds rows, and no row or key that the table has now. None if that moment's snapshot has expired."""
    description = state_of(view.facts).description
    times = [commit.time for commit in description.commits] if description else []
    if not times or not times[0] <= moment < times[-1]:
        return None
    # Delta goes by its log files' times, which lie a little after those that the commits state.
    between = (max(time for time in times if time <= moment) + min(time for time in times if time > moment)) / 2
    as_of = datetime.fromtimestamp(between, UTC).isoformat(" ", "milliseconds")
    try:
        table = remedies_of(view).table(view)
        conditions = sorted({condition(filter_of(view, each)) for each in partitions})
        keys = [identifier(each) for each in description_of(view).row_keys]
    except UnspellableError:
        return None
    where = f" WHERE ({') OR ('.join(conditions)})" if all(conditions) else ""
    then = f"SELECT * FROM {table} TIMESTAMP AS OF '{as_of}'{where}"
    if not keys:
        return f"INSERT INTO {table} {then} EXCEPT ALL SELECT * FROM {table}{where}"
    # An insert would put a row that has been updated since back to its old value.
    same_key = " AND ".join(f"was.{key} = kept.{key}" for key in keys)
    return f"INSERT INTO {table} SELECT * FROM ({then}) was LEFT ANTI JOIN {table} kept ON {same_key}"


def steps(
    planner: Planner, statements: Iterable[Statement], partition: str | None = None, destroys: Sequence[Target] = ()
) -> Iterator[Step]:
    _require_a_sound_table(planner, "maintenance")
    for summary, sql, risk in statements:
        step = planner.step(partition, summary, [sql], risk=risk, maintains=True, destroys=destroys)
        if step not in planner.steps:
            yield step


def removal_steps(planner: Planner, statements: Iterable[Statement]) -> Iterator[Step]:
    """For statements that delete files, or that lead a person to."""
    if obstacle := planner.view.format.no_removal(planner.view):
        raise WithheldError("maintenance", obstacle)
    yield from steps(planner, statements, destroys=[planner.target(planner.root, UPKEEP)])


def namesake_risk(view: TableView) -> str | None:
    if view.table.origin == "path" and not view.policy.spark_catalog:
        return "the table was found by its path, so Spark may know another table by this name; set spark_catalog"
    return None


def compact(planner: Planner, findings: Sequence[Finding]) -> None:
    """One statement for each filter. A partition that is open and not yet far gone is left to its writer."""
    view = planner.view
    named = {finding.partition or "" for finding in findings}
    pressing = {finding.partition or "" for finding in findings if finding.severity != "info"}
    groups: dict[tuple[tuple[str, str | None], ...], list[Merge]] = {}
    for merge in view.derived(merges_of) if named else ():
        wanted = pressing if view.is_open(merge.partition) else named
        if "" in wanted or merge.partition.path in wanted:
            groups.setdefault(tuple(filter_of(view, merge.partition.path).items()), []).append(merge)
    for where, merges in groups.items():
        partition = merges[0].partition.path if len(merges) == 1 else ""
        planner.attempt(partition or None, "small-files", _compaction(planner, dict(where), merges, partition))


def _compaction(planner: Planner, where: Filter, merges: Sequence[Merge], partition: str) -> Iterator[Step]:
    _require_a_sound_table(planner, "compaction")
    view = planner.view
    removable, size = sum(merge.removable for merge in merges), sum(merge.size for merge in merges)
    summary = f"merging {text.size(size)} removes {text.count(removable, 'live file')}, which stay on disk until expiry"
    sql = [remedies_of(view).compaction(view, where, sum(merge.partition.contents.small_files for merge in merges))]
    yield planner.step(partition or None, summary, sql, removes_files=removable, rewrites_bytes=size)


def _require_a_sound_table(planner: Planner, kind: Kind) -> None:
    """And the one dialect that has its statements."""
    if obstacle := planner.view.format.no_change(planner.view):
        raise WithheldError(kind, obstacle)
    if planner.dialect != "spark":
        raise UnspellableError(f"{remedies_of(planner.view).title}'s maintenance runs in Spark; use --dialect spark")
