"""Parses manifest lists and manifests."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from monitor.formats import avro
from monitor.formats.iceberg.metadata import TIME_TRANSFORMS, Field
from monitor.formats.lake.packed import Packed, pack
from monitor.formats.lake.paths import Roots, partition_name

DELETED = 2
DATA, POSITION_DELETES, EQUALITY_DELETES = 0, 1, 2
EPOCH = datetime(1970, 1, 1)
_LIST_FIELDS = ("manifest_path", "manifest_length", "partition_spec_id", "added_snapshot_id")
_ENTRY_FIELDS = (
    *("status", "snapshot_id", "sequence_number", "file_sequence_number", "data_file"),
    *("content", "file_path", "record_count", "file_size_in_bytes"),
)


class Manifest(NamedTuple):
    path: str
    size: int
    spec: int
    # The snapshot of the entries that name none.
    snapshot: int | None


class Entry(NamedTuple):
    """A file that is live in the snapshots that list its manifest."""

    path: str
    partition: str
    size: int
    rows: int
    content: int
    snapshot: int | None
    # A compaction gives its files the sequence number of the rows in them, which is older than their own.
    has_older_rows: bool


def parse_manifest_list(content: bytes, roots: Roots) -> Packed[Manifest]:
    rows = [
        (
            roots.resolve(each["manifest_path"]),
            int(each["manifest_length"]),
            int(each["partition_spec_id"]),
            each.get("added_snapshot_id"),
        )
        for each in avro.records(content, _LIST_FIELDS)
    ]
    return pack(Manifest, rows)


def parse_spec_id(content: bytes, _context: None) -> int:
    return int(avro.header(content).get("partition-spec-id", 0))


def parse_manifest(content: bytes, context: tuple[Roots, tuple[Field, ...]]) -> Packed[Entry]:
    roots, fields = context
    name_of = cache(lambda values: _partition_name(fields, values))
    rows = []
    for entry in avro.records(content, _ENTRY_FIELDS, whole=["partition"]):
        if entry["status"] == DELETED:
            continue
        file = entry["data_file"]
        rows.append(
            (
                roots.resolve(file["file_path"]),
                name_of(tuple(file["partition"].values())),
                int(file["file_size_in_bytes"]),
                int(file["record_count"]),
                file.get("content") or DATA,
                entry["snapshot_id"],
                _has_older_rows(entry.get("sequence_number"), entry.get("file_sequence_number")),
            )
        )
    return pack(Entry, rows)


def _has_older_rows(data_sequence: int | None, file_sequence: int | None) -> bool:
    return data_sequence is not None and file_sequence is not None and data_sequence < file_sequence


def _partition_name(fields: Sequence[Field], values: Sequence[object]) -> str:
    """Version 1 keeps a dropped field, as a `void` that is always null."""
    pairs = zip(fields, values, strict=True)
    return partition_name(
        (field.name, None if value is None else _spell(field.transform, value))
        for field, value in pairs
        if field.transform != "void"
    )


def _spell(transform: str, value: object) -> str:
    """A time transform's value counts its units from 1970."""
    if isinstance(value, int) and transform in TIME_TRANSFORMS:
        if transform == "year":
            return str(EPOCH.year + value)
        if transform == "month":
            return f"{EPOCH.year + value // 12}-{value % 12 + 1:02}"
        step = timedelta(days=1) if transform == "day" else timedelta(hours=1)
        # A time in the wrong unit gives a year that no calendar holds, and then stays a number.
        if (datetime.min - EPOCH) / step <= value < (datetime.max - EPOCH) / step:
            moment = EPOCH + value * step
            return str(moment.date()) if transform == "day" else f"{moment.date()}-{moment.hour:02}"
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat()
    if isinstance(value, bytes):
        return value.hex()
    return str(value).lower() if isinstance(value, bool | date) else str(value)
