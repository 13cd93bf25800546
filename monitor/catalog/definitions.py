"""Turns the Metastore's record of a table into what the scan needs."""

import re
from collections.abc import Iterable
from dataclasses import replace

from monitor import formats
from monitor.catalog.views import tables_read_by
from monitor.flink import definition as flink
from monitor.formats.hive import SYMLINKS
from monitor.model.codecs import codec_in_properties
from monitor.model.file_endings import declared_format
from monitor.model.location import Location
from monitor.model.records import Definition, TableRecord
from monitor.model.tables import Table
from monitor.writers import WRITERS

# Said of the table itself, and not as in "replaces the deprecated orders table".
_DEPRECATED = re.compile(r"(?:^|[^\w\s]|\b(?:is|now|been)\s)\s?deprecated\b", re.IGNORECASE)
_FILE_PROVIDERS = frozenset({"hive", "parquet", "orc", "avro", "csv", "json", "text", "xml", "filesystem"})


def table_from(record: TableRecord, default_filesystem: Location | None) -> Table:
    definition = _definition_of(record)
    reader = next(reader for reader in formats.readers() if reader.is_declared(record, definition))
    definition = reader.define(record, definition)
    # A path with no scheme is on the default filesystem, or failing that, on the one of Hive's own location.
    filesystem = default_filesystem or (Location.parse(record.location) if record.location else None)
    is_listed = reader.registers == "always" or (reader.registers == "tracked" and definition.tracks_partitions)
    changed_at = record.parameter("transient_lastddltime")
    table = Table(
        database=record.database,
        name=record.name,
        location=Location.parse(definition.location, filesystem) if definition.location else None,
        format=reader.name,
        partition_keys=definition.partition_keys,
        columns=record.columns,
        writer_options=definition.writer_options,
        file_format=_file_format(definition.file_description),
        declared_format=declared_format(definition.file_description),
        codec=codec_in_properties(_file_format(definition.file_description), record),
        buckets=definition.buckets,
        traits=definition.traits,
        drop_deletes=_drop_deletes(record),
        origin=definition.origin,
        owner=record.owner,
        is_deprecated=_is_deprecated(record),
        reads=frozenset(tables_read_by(record)),
        changed_at=float(changed_at) if changed_at.isdecimal() and len(changed_at) <= 10 else 0.0,
        pointer=Location.parse(definition.pointer, filesystem) if definition.pointer else None,
        registers_in=(record.name,) if record.partition_keys and is_listed else (),
    )
    return replace(table, skip_reason=_skip_reason(table, record, definition.provider))


def _is_deprecated(record: TableRecord) -> bool:
    if record.parameter("deprecated", "false").strip().lower() not in ("false", "no", "0"):
        return True
    is_a_value = any(value.strip().lower() == "deprecated" for value in record.parameters.values() if value)
    return is_a_value or _DEPRECATED.search(record.parameter("comment")) is not None


def merge_aliases(tables: Iterable[Table]) -> list[Table]:
    """A location that its format registers under several names is walked and totalled once, under the plainest."""
    groups: dict[object, list[Table]] = {}
    for table in tables:
        has_aliases = formats.reader(table.format).has_aliases
        shared = table.place_of(table.location) if table.location and has_aliases else table.name
        groups.setdefault((table.database, shared), []).append(table)
    merged = []
    for group in groups.values():
        first, *others = sorted(group, key=lambda table: (not table.registers_in, len(table.name), table.name))
        registers_in = tuple(name for table in (first, *others) for name in table.registers_in)
        merged.append(
            replace(
                first,
                aliases=tuple(table.name for table in others),
                registers_in=registers_in,
                drop_deletes=any(table.drop_deletes for table in group),
                changed_at=max(table.changed_at for table in group),
            )
        )
    return merged


def _definition_of(record: TableRecord) -> Definition:
    """What Hive's own fields say, as corrected by the engine that made the table."""
    definition = Definition(
        origin="hive",
        provider="hive",
        location=record.location,
        partition_keys=record.partition_keys,
        tracks_partitions=True,
        file_description=record.input_format,
        buckets=record.buckets,
        writer_options={},
    )
    definition = flink.define(record, definition)
    for writer in WRITERS:
        if writer.define:
            definition = writer.define(record, definition)
    return definition


def _drop_deletes(record: TableRecord) -> bool:
    """The Metastore goes by the property EXTERNAL, and engines by the type. A storage handler decides for itself."""
    is_external = record.kind == "EXTERNAL_TABLE" and record.parameter("external").lower() == "true"
    purges = record.parameter("external.table.purge").lower() == "true"
    return not is_external or purges or bool(record.parameter("storage_handler"))


def _skip_reason(table: Table, record: TableRecord, provider: str) -> str | None:
    if record.kind == "VIRTUAL_VIEW" or record.parameter("table_type").lower().endswith("-view"):
        return "a view has no files"
    if table.format == "hive":
        if handler := record.parameter("storage_handler"):
            return f"its data is kept by {handler.rpartition('.')[2]}, not in files"
        if provider not in _FILE_PROVIDERS and not _file_format(provider):
            return f"its data is kept by the {provider} connector, not in files"
        if SYMLINKS in table.traits:
            return "its files are manifests that point at other files"
    if not table.location or table.location.path.endswith("-__PLACEHOLDER__"):
        return "it has no location"
    return None


def _file_format(description: str) -> str | None:
    return next((name for name in ("parquet", "avro", "orc") if name in description.lower()), None)
