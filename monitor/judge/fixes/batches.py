"""One guarded statement that merges many partitions of a table, each into one file."""

import re
from collections.abc import Sequence
from math import ceil

from monitor.judge.fixes import statements
from monitor.judge.fixes.quoting import glob, identifier, literal
from monitor.judge.fixes.statements import Dialect
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.location import Location
from monitor.model.partitions import values_of
from monitor.model.tables import INTEGER_BITS, Column

_DYNAMIC = ("hive.exec.dynamic.partition=true", "hive.exec.dynamic.partition.mode=nonstrict")
SETTINGS: dict[Dialect, tuple[str, ...]] = {
    "spark": (
        *_DYNAMIC,
        # Should Spark's own writer ever take the statement, it would otherwise empty the whole table.
        "spark.sql.sources.partitionOverwriteMode=dynamic",
        "mapreduce.fileoutputcommitter.marksuccessfuljobs=false",
    ),
    "hive": _DYNAMIC,
}


def can_share(view: TableView, partition: PartitionView) -> bool:
    """The engine names each directory after the values in its rows, so it must spell them as they are spelled now."""
    keys, values = view.table.partition_keys or (), [value for _, value in values_of(partition.name)]
    if view.table.origin != "hive" or not keys or len(keys) != len(values):
        return False
    pairs = list(zip(keys, values, strict=True))
    return (
        statements.files_after_rewrite(view, partition.contents.size) == 1
        and all(_is_spelled_plainly(key, value) for key, value in pairs)
        and partition.path == partition.name == "/".join(f"{key.name}={value}" for key, value in pairs)
    )


def rewrite_together(dialect: Dialect, view: TableView, partitions: Sequence[PartitionView]) -> list[str]:
    """The partitions must all pass `can_share`, and have one codec."""
    table = view.table
    assert table.location and table.partition_keys
    name = statements.table_name(table)
    keys = ", ".join(identifier(key.name) for key in table.partition_keys)
    columns = ", ".join(identifier(column.name) for column in table.columns)
    filters = (statements.partition_filter(table, partition.name) for partition in partitions)
    rows = f"{name} WHERE\n    " + "\n    OR ".join(f"({each})" for each in filters)
    overwrite = f"INSERT OVERWRITE TABLE {name} PARTITION ({keys})\n  SELECT"
    if dialect == "hive":
        first = statements.hive_merge_settings(view)
        guard = [statements.hive_guard(rows, sum(partition.contents.files for partition in partitions))]
        merge = f"{overwrite} {columns}, {keys} FROM {rows}\n  DISTRIBUTE BY {keys};"
    else:
        label = f"{table.full_name} {partitions[0].path} (with {len(partitions) - 1} more)"
        first = [statements.spark_row_guard(label, rows)]
        guard = statements.spark_file_guard(
            table,
            label,
            _pattern(table.location, partitions),
            size=sum(partition.contents.size for partition in partitions),
            newest=ceil(max(partition.contents.last_write for partition in partitions) * 1000),
        )
        merge = f"{overwrite} /*+ REPARTITION({len(partitions)}, {keys}) */ {columns}, {keys} FROM {rows};"
    settings = [f"SET {setting};" for setting in SETTINGS[dialect]]
    return [*first, *settings, *statements.in_codec(dialect, view, partitions[0], [*guard, merge])]


def _is_spelled_plainly(key: Column, value: str) -> bool:
    if key.type in INTEGER_BITS:
        return re.fullmatch(r"0|[1-9][0-9]*", value) is not None
    # A char is padded with spaces.
    return not key.type.startswith("char") and re.fullmatch(r"\w+=[\w.-]+", f"{key.name}={value}", re.ASCII) is not None


def _pattern(root: Location, partitions: Sequence[PartitionView]) -> str:
    """A SQL string that matches just these directories. Their names are plain, so they need no escapes."""
    return literal(glob(root)).removesuffix("'") + "/{" + ",".join(each.path for each in partitions) + "}'"
