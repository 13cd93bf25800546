"""Which partitions can be rewritten without losing a row."""

from collections import Counter
from collections.abc import Container
from typing import get_args

from monitor import writers
from monitor.judge.fixes.statements import Dialect, is_padded
from monitor.judge.habits.arrivals import MIN_RUNS, runs_of
from monitor.judge.habits.loads import MIN_HISTORY, loads_of
from monitor.judge.habits.sizes import doubled_paths
from monitor.judge.habits.stage import stage_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.unfinished import unfinished_of
from monitor.judge.view.writer import advice_of, writer_of
from monitor.model import text
from monitor.model.partitions import Values, identity_of
from monitor.model.tables import Column

SHORTEST_QUIET = text.DAY
# What Spark stores for a table whose real schema is in its own properties.
_SPARK_PLACEHOLDER = (Column("col", "array<string>"),)


def lateness_of(view: TableView) -> float:
    """The longest that a stream has been seen to come back to a partition after its time had passed."""
    delays = [0.0]
    for partition in view.partitions:
        contents = partition.contents
        if not contents.trace or contents.trace.kind not in writers.STREAMING:
            continue
        if partition.period:  # Counting from its first file too keeps a backfill from looking like lateness.
            delays.append(contents.trace.last_write - max(partition.end, contents.first_write))
        else:
            delays += [end - start for start, end in contents.pauses]
    return max(delays)


def never_overwritten(view: TableView) -> str | None:
    """Why an INSERT OVERWRITE would break a table in Hive's layout."""
    if reason := view.derived(advice_of).no_rewrite:
        return reason
    if view.table.buckets or any(partition.contents.buckets for partition in view.partitions):
        return "a rewrite could break the table's bucketing"
    return None


def table_obstacle(view: TableView, dialect: Dialect) -> str | None:
    table = view.table
    if reason := never_overwritten(view):
        return reason
    if table.origin == "path":
        return "a rewrite needs the table's definition; name it as db.table, with --metastore"
    if table.origin not in get_args(Dialect):
        return f"only {table.origin.title()} can read this table's definition"
    if table.origin == "spark" and dialect == "hive":
        return "Spark defined this table; use --dialect spark"
    if not table.columns or table.columns == _SPARK_PLACEHOLDER:
        return "the Metastore does not list the table's columns"
    if not view.dated and view.derived(stage_of) == "stopped":
        return "the table has stopped, and without dates a rewrite would look like new data"
    if view.facts.unread or view.facts.metastore_error:
        return "part of the table could not be read"
    return None


def engine_obstacle(view: TableView, partition: PartitionView, dialect: Dialect) -> str | None:
    table, trace = view.table, partition.contents.trace
    has_timestamps = table.file_format == "parquet" and any("timestamp" in column.type for column in table.columns)
    if dialect == "hive" and has_timestamps and trace:
        return view.advice_for(writers.BY_KIND[trace.kind]).hive_shifts_timestamps
    return None


def partition_obstacle(view: TableView, partition: PartitionView, being_added: Container[str]) -> str | None:
    contents, facts = partition.contents, partition.facts
    if wait := _wait(view, partition):
        return wait
    if contents.unmerged or contents.unfinished:
        return "an overwrite would delete unfinished or uncompacted files"
    if partition.path in view.derived(_staged_in):
        return "an overwrite would delete staging files; clear those first"
    if contents.nested:
        return "an overwrite could miss the data in subdirectories"
    if contents.truncated:
        return "a file is too short to be read; remove it first"
    if contents.duplicates:
        return "two files may hold the same rows, which a rewrite would hide"
    if partition.path in view.derived(doubled_paths):
        return "it seems to have been loaded twice, which a rewrite would hide"
    if partition.path in view.derived(_shows_the_stop):
        return "the table has stopped, and the times of its last loads are what shows that"
    if partition.path and not facts.registered_as and partition.path not in being_added:
        return "not registered in the Metastore"
    if facts.location:
        return "stored outside the table, where another table may own the files"
    if any(partition is each for each, _ in view.null_partitions):
        return "engines differ in how they select the null partition"
    identity = identity_of(partition.name, view.table.integer_keys)
    if view.derived(_identities)[identity] > 1:
        return "another directory spells the same values"
    if view.table.origin == "spark" and is_padded(view.table, partition.name):
        return "Spark would move a partition whose integer value is padded"
    return None


def _wait(view: TableView, partition: PartitionView) -> str | None:
    trace = partition.contents.trace
    writer = view.derived(writer_of)
    if writer.kind in writers.BATCH and not writer.is_streaming and trace and trace.kind in writers.BATCH:
        return "still open" if view.is_open(partition) else None
    lateness = view.derived(lateness_of)
    # A stalled stream has yet to deliver everything since it stopped, so its clock stands still.
    unfinished = view.derived(unfinished_of)
    now = unfinished.progress if unfinished.stalled_since else view.now
    if not view.is_open(partition) and now - max(partition.contents.last_write, partition.end) > max(
        SHORTEST_QUIET, lateness
    ):
        return None
    if unfinished.stalled_since:
        return "the stalled writer may still have rows to deliver"
    if lateness > SHORTEST_QUIET:
        return f"not yet quiet for {text.duration(lateness)}, the latest that rows have arrived"
    return f"not yet quiet for {text.duration(SHORTEST_QUIET)}"


def _shows_the_stop(view: TableView) -> set[str]:
    """A rewrite of these would clear the alarm. With `freshness`, the dates of the partitions are enough to keep it."""
    if view.derived(stage_of) != "stopped":
        return set()
    loads = view.derived(loads_of)
    # A table of only a few loads would have nothing left to merge.
    if view.policy.freshness or len(loads) < MIN_HISTORY:
        return view.sentinels
    since = runs_of(loads)[-MIN_RUNS:][0].start
    return view.sentinels | {each.path for load in loads if load.start >= since for each in load.partitions}


def _staged_in(view: TableView) -> set[str]:
    """Every directory that has staging files somewhere below it."""
    paths = (leftover.path.split("/") for leftover in view.facts.leftovers)
    return {"/".join(levels[:depth]) for levels in paths for depth in range(len(levels))}


def _identities(view: TableView) -> Counter[Values]:
    names = [*(each.name for each in view.partitions), *(each.name for each in view.facts.missing)]
    integers = view.table.integer_keys
    return Counter(identity_of(name, integers) for name in names)
