"""The SQL of each fix, for Spark and for Hive. Every function raises UnspellableError sooner than guess."""

import re
from collections.abc import Iterable, Sequence
from math import ceil
from typing import Literal
from zlib import crc32

from monitor.judge.fixes.quoting import UnspellableError, glob, hive_partition_value, identifier, literal
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import codecs
from monitor.model.location import Location
from monitor.model.partitions import NULL_NAMES, values_of
from monitor.model.tables import INTEGER_BITS, Column, Table

Dialect = Literal["spark", "hive"]

SPARK_MARKER = "_SUCCESS"
# Hive 2's RESET does not undo these settings, so they go back to codecs that every reader knows.
COMMON_CODECS = {"parquet": "SNAPPY", "orc": "ZLIB"}
# HiveServer2's default whitelist has the setting for ORC. It has none for Parquet.
HIVE_CODEC_SETTINGS = {"parquet": "parquet.compression", "orc": "hive.exec.orc.default.compress"}
# Without it, an integer key spelled hr=07 is written to hr=7 as well, and its rows are read twice.
_KEEPS_PADDING: dict[Dialect, str] = {
    "spark": "spark.sql.legacy.skipTypeValidationOnAlterPartition=true",
    "hive": "hive.typecheck.on.insert=false",
}
_SESSION_SETTINGS: dict[Dialect, tuple[str, ...]] = {
    "spark": (
        # Hive's writer stages its output, so unlike Spark's own it can replace what it is reading.
        "spark.sql.hive.convertInsertingPartitionedTable=false",
        "spark.sql.files.ignoreCorruptFiles=false",
        "spark.sql.files.ignoreMissingFiles=false",
    ),
    "hive": (
        "hive.merge.mapfiles=true",
        "hive.merge.mapredfiles=true",
        "hive.merge.tezfiles=true",
        "hive.merge.orcfile.stripe.level=false",
    ),
}


def session_settings(dialect: Dialect, views: Iterable[TableView]) -> list[str]:
    """For statements on these tables. HiveServer2 may refuse to stop its type check, so it is asked only if need be."""
    is_needed = dialect == "spark" or any(view.derived(_has_respelled_values) for view in views)
    settings = [_KEEPS_PADDING[dialect]] if is_needed else []
    return [f"SET {setting};" for setting in (*settings, *_SESSION_SETTINGS[dialect])]


def is_padded(table: Table, name: str) -> bool:
    integers = table.integer_keys
    return any(key in integers and re.match(r"-0|0.", value) for key, value in values_of(name))


def _has_respelled_values(view: TableView) -> bool:
    """Whether a type check would spell some partition's values in another way."""
    table = view.table
    names = [each.name for each in view.partitions] + [each.name for each in view.facts.missing]
    has_lengths = any("char(" in key.type for key in table.partition_keys or ())
    return has_lengths or any(is_padded(table, name) for name in names)


def add_partition(dialect: Dialect, table: Table, name: str, location: Location) -> str:
    clause = _partition_clause(dialect, table, name)
    return _end(f"ALTER TABLE {table_name(table)} ADD IF NOT EXISTS{clause}\n  LOCATION {literal(str(location))}")


def drop_partitions(dialect: Dialect, table: Table, names: Sequence[str]) -> str:
    clauses = ",\n ".join(_partition_clause(dialect, table, name) for name in names)
    return _end(f"ALTER TABLE {table_name(table)} DROP IF EXISTS{clauses}")


def drop_empty_partitions(dialect: Dialect, table: Table, names: Sequence[str]) -> list[str]:
    """Where DROP deletes files, a guard stops it if they have come back since the plan."""
    drop = drop_partitions(dialect, table, names)
    if not table.drop_deletes:
        return [drop]
    rows = "\n    OR ".join(f"({partition_filter(table, name)})" for name in names)
    return [
        *_refresh(dialect, table),
        f"SELECT assert_true(count(*) = 0) FROM {table_name(table)}\n  WHERE {rows};",
        drop,
    ]


def alter_partition(dialect: Dialect, table: Table, name: str, action: str) -> str:
    return _end(f"ALTER TABLE {table_name(table)}{_partition_clause(dialect, table, name)} {action}")


def rename_partition(dialect: Dialect, table: Table, name: str, new_name: str) -> str:
    """It fails if the new name is taken."""
    return alter_partition(dialect, table, name, f"RENAME TO{_partition_clause(dialect, table, new_name)}")


def files_after_rewrite(view: TableView, size: float) -> int:
    return max(ceil(size / view.policy.target_file_size), 1)


def restores_marker(dialect: Dialect, view: TableView, partition: PartitionView) -> bool:
    """Whether the overwrite itself puts the partition's marker back."""
    is_marked = partition.contents.marker is not None and view.options.marker == SPARK_MARKER
    return dialect == "spark" and is_marked and _is_in_place(view.table)


def rewrite(dialect: Dialect, view: TableView, partition: PartitionView, location: Location) -> list[str]:
    """Clients stop at the first statement that fails. The files are checked last, just before they are replaced."""
    table, contents = view.table, partition.contents
    columns = ", ".join(identifier(column.name) for column in table.columns)
    condition = partition_filter(table, partition.name)
    rows = table_name(table) + (f" WHERE {condition}" if condition else "")
    overwrite = f"INSERT OVERWRITE TABLE {table_name(table)}{_partition_clause(dialect, table, partition.name)}"
    if dialect == "hive":
        merge = [hive_guard(rows, contents.files), _end(f"{overwrite}\n  SELECT {columns} FROM {rows}")]
        return [*hive_merge_settings(view), *in_codec(dialect, view, partition, merge)]

    label = f"{table.full_name} {partition.path}".strip()
    guard = spark_file_guard(table, label, literal(glob(location)), contents.size, ceil(contents.last_write * 1000))
    merged = f"SELECT /*+ REPARTITION({files_after_rewrite(view, contents.size)}) */ {columns} FROM"
    if _is_in_place(table):
        merge = [*guard, f"{overwrite}\n  {merged} {rows};"]
    else:
        # Spark's own writer deletes before it writes. If the script dies there, the rows are safe in the copy.
        copy = f"{identifier(table.database)}.`monitor_copy_{crc32(label.encode()):08x}`"
        merge = [
            *guard,
            f"CREATE TABLE {copy} USING parquet AS\n  {merged} {rows};",
            # Making the copy takes as long as a whole job, so the files are checked again.
            *guard,
            f"{overwrite}\n  {merged} {copy};",
            f"SELECT assert_true(count(*) = (SELECT count(*) FROM {copy}),\n"
            f"  {literal(f'{label} differs from its copy')}) FROM {rows};",
            f"DROP TABLE {copy};",
        ]
    marks = restores_marker(dialect, view, partition)
    return [
        spark_row_guard(label, rows),
        f"SET mapreduce.fileoutputcommitter.marksuccessfuljobs={str(marks).lower()};",
        *in_codec(dialect, view, partition, merge),
    ]


def hive_guard(rows: str, files: int) -> str:
    return f"SELECT assert_true(count(DISTINCT INPUT__FILE__NAME) = {files})\n  FROM {rows};"


def hive_merge_settings(view: TableView) -> list[str]:
    target = view.policy.target_file_size
    return [f"SET hive.merge.size.per.task={target};", f"SET hive.merge.smallfiles.avgsize={target // 2};"]


def spark_row_guard(label: str, rows: str) -> str:
    """A filter that the Metastore misreads would otherwise replace the partition with nothing."""
    message = literal(f"no rows can be read from {label}")
    return f"SELECT assert_true(count(*) = 1, {message})\n  FROM (SELECT 1 FROM {rows} LIMIT 1);"


def spark_file_guard(table: Table, label: str, quoted_pattern: str, size: int, newest: int) -> list[str]:
    """`newest` is in milliseconds. After the refresh, a file that comes before the next statement is merged too."""
    return [
        "CREATE OR REPLACE TEMPORARY VIEW monitor_files USING binaryFile\n"
        f"  OPTIONS (path {quoted_pattern}, recursiveFileLookup 'true');",
        f"SELECT assert_true(sum(length) = {size} AND unix_millis(max(modificationTime)) <= {newest},\n"
        f"  {literal(f'{label} has changed since the plan')}) FROM monitor_files;",
        *_refresh("spark", table),
    ]


def _refresh(dialect: Dialect, table: Table) -> list[str]:
    """A Spark session keeps the listings that its earlier statements made."""
    return [f"REFRESH TABLE {table_name(table)};"] if dialect == "spark" else []


def _is_in_place(table: Table) -> bool:
    return table.origin == "hive" and bool(table.partition_keys)


def codec_of(view: TableView, partition: PartitionView) -> str | None:
    """The engines let a table's property outrank any setting, so it outranks the files' names here too."""
    return (view.table.codec or partition.contents.codec) if view.table.file_format in codecs.PROPERTIES else None


def in_codec(dialect: Dialect, view: TableView, partition: PartitionView, writes: list[str]) -> list[str]:
    """The setting is undone afterwards, since the next table's readers may not know this codec."""
    file_format = view.table.file_format
    if not file_format or not (codec := codec_of(view, partition)):
        return writes
    if dialect == "hive":
        if view.table.codec:  # Hive follows the property, and HiveServer2 may refuse the setting.
            return writes
        setting = HIVE_CODEC_SETTINGS[file_format]
        return [f"SET {setting}={codec.upper()};", *writes, f"SET {setting}={COMMON_CODECS[file_format]};"]
    setting = f"spark.sql.{file_format}.compression.codec"
    return [f"SET {setting}={codec};", *writes, f"RESET {setting};"]


def partition_filter(table: Table, name: str) -> str:
    return " AND ".join(_condition(key, value) for key, value in _typed_values(table, name))


def table_name(table: Table) -> str:
    return f"{identifier(table.database)}.{identifier(table.name)}"


def _condition(key: Column, value: str) -> str:
    """The Metastore's filter language has no escapes, and concat keeps such a value from being sent to it."""
    column = identifier(key.name)
    return (f"concat({column}, '')" if {'"', "\\"} & set(value) else column) + f" = {literal(value)}"


def _partition_clause(dialect: Dialect, table: Table, name: str) -> str:
    values = _typed_values(table, name)
    if dialect == "hive" and any(value in NULL_NAMES for _, value in values):
        raise UnspellableError("Hive's PARTITION clause cannot name the null partition; use --dialect spark")
    quote = hive_partition_value if dialect == "hive" else literal
    pairs = [f"{identifier(key.name)} = {quote(value)}" for key, value in values]
    return f" PARTITION ({', '.join(pairs)})" if pairs else ""


def _typed_values(table: Table, name: str) -> list[tuple[Column, str]]:
    keys, values = table.partition_keys or (), [value for _, value in values_of(name)]
    if not all(key for key, _ in values_of(name)):
        raise UnspellableError("the directory's name has no key, so it may not spell the partition's value")
    if len(keys) != len(values) or not all(values):
        raise UnspellableError("the directory does not give a value for each partition key")
    for key, value in zip(keys, values, strict=True):
        if value not in NULL_NAMES and not _fits(value, key.type):
            raise UnspellableError(f"a value of {key.name} is not a plain {key.type}")
    return list(zip(keys, values, strict=True))


def _fits(value: str, type_: str) -> bool:
    """Type checks are off in the script, and one value of the wrong type makes the whole table unreadable."""
    if bits := INTEGER_BITS.get(type_):
        return re.fullmatch(r"-?[0-9]{1,19}", value) is not None and abs(int(value)) < 1 << (bits - 1)
    if type_ == "date":
        return re.fullmatch(r"[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])", value) is not None
    if type_ == "boolean":
        return value in ("true", "false")
    if type_.startswith(("string", "varchar", "char")):
        return True
    raise UnspellableError(f"engines differ in how they spell a partition value of type {type_}")


def _end(statement: str) -> str:
    """Hive 2's command line counts quotes of both kinds together, so "it's" needs one more before the `;`."""
    unbalanced = (statement.count("'") + statement.count('"')) % 2
    return f"{statement} -- '\n;" if unbalanced else f"{statement};"
