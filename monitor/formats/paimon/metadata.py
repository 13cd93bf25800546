"""Parses schemas, snapshots and manifests, from Paimon 0.9 on. Fields that later releases added are optional."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from monitor.formats.lake.metadata_files import json_of, only, seconds
from monitor.formats.lake.packed import Packed, pack
from monitor.formats.paimon.binary_row import partition_of
from monitor.formats.paimon.options import NAMES
from monitor.formats.paimon.records import records
from monitor.model.errors import ReadError
from monitor.model.location import Location

MAX_VERSION = 3
DELETE = 1
FROM_COMPACTION = 1
_ENTRY_FIELDS = (
    *("_KIND", "_PARTITION", "_BUCKET", "_FILE", "_FILE_NAME", "_FILE_SIZE", "_ROW_COUNT", "_LEVEL"),
    *("_EXTRA_FILES", "_FILE_SOURCE", "_EXTERNAL_PATH"),
)
_VECTOR_FIELDS = ("_DELETIONS_VECTORS_RANGES", "_DELETION_VECTORS_RANGES")

# The name and SQL type of each partition key.
Keys = tuple[tuple[str, str], ...]


class Schema(NamedTuple):
    partition_keys: Keys
    primary_keys: tuple[str, ...]
    options: Mapping[str, str]


class Snapshot(NamedTuple):
    id: int
    time: float
    # APPEND, COMPACT, OVERWRITE or ANALYZE.
    kind: str
    base: str
    delta: str
    changelog: str | None
    index_manifest: str | None
    statistics: str | None
    # The rows of its live files, and the length of each manifest list by its name, where the release records them.
    rows: int | None
    list_sizes: Mapping[str, int]


class Entry(NamedTuple):
    partition: str
    bucket: int
    level: int
    name: str
    is_delete: bool
    size: int
    rows: int
    from_compaction: bool
    extra_files: tuple[str, ...]
    # Its URI, if it lies outside the table.
    external: str | None


class Index(NamedTuple):
    name: str
    partition: str
    # For each deletion vector in it, the data file and the rows deleted. Paimon 0.9 does not record the rows.
    vectors: tuple[tuple[str, int], ...]
    external: str | None


def parse_schema(content: bytes, _context: None) -> Schema:
    document = _versioned(content, "schema")
    types = {field["name"]: str(field["type"]) for field in document["fields"]}
    keys = tuple((str(name), types[name]) for name in document["partitionKeys"])
    return Schema(keys, tuple(map(str, document["primaryKeys"])), only(NAMES, document["options"]))


def parse_snapshot(content: bytes, _context: None) -> Snapshot:
    """A tag and a long-lived changelog have the same form."""
    document = _versioned(content, "snapshot")
    lists = str(document["baseManifestList"]), str(document["deltaManifestList"])
    optional = (document.get(name) for name in ("changelogManifestList", "indexManifest", "statistics"))
    changelog, index, statistics = (str(name) if name else None for name in optional)
    time = seconds(document["timeMillis"])
    rows = document.get("totalRecordCount")
    sizes = {
        str(document[name]): int(document[f"{name}Size"])
        for name in ("baseManifestList", "deltaManifestList", "changelogManifestList")
        if document.get(f"{name}Size")
    }
    identity = int(document["id"]), time, str(document["commitKind"])
    return Snapshot(*identity, *lists, changelog, index, statistics, None if rows is None else int(rows), sizes)


def parse_consumer(content: bytes, _context: None) -> int:
    return int(json_of(content)["nextSnapshot"])


class Listed(NamedTuple):
    name: str
    size: int


def parse_manifest_list(content: bytes, _context: None) -> Packed[Listed]:
    listed = records(content, ("_FILE_NAME", "_FILE_SIZE"))
    return pack(Listed, [(str(each["_FILE_NAME"]), int(each["_FILE_SIZE"])) for each in listed])


def parse_manifest(content: bytes, keys: Keys) -> Packed[Entry]:
    name_of = cache(lambda row: partition_of(row, keys))
    rows = []
    for entry in records(content, _ENTRY_FIELDS):
        file = entry["_FILE"]
        identity = name_of(entry["_PARTITION"]), entry["_BUCKET"], file["_LEVEL"], file["_FILE_NAME"]
        counts = int(file["_FILE_SIZE"]), int(file["_ROW_COUNT"])
        from_compaction = file.get("_FILE_SOURCE") == FROM_COMPACTION
        others = tuple(file["_EXTRA_FILES"]), _uri(file.get("_EXTERNAL_PATH"))
        rows.append((*identity, entry["_KIND"] == DELETE, *counts, from_compaction, *others))
    return pack(Entry, rows)


def parse_index_manifest(content: bytes, keys: Keys) -> Packed[Index]:
    rows = []
    for entry in records(content, _ENTRY_FIELDS, whole=_VECTOR_FIELDS):
        if entry["_KIND"] != DELETE:
            ranges = next((entry[name] for name in _VECTOR_FIELDS if entry.get(name)), ())
            vectors = tuple((each["f0"], each.get("_CARDINALITY") or 0) for each in ranges)
            partition = partition_of(entry["_PARTITION"], keys)
            rows.append((entry["_FILE_NAME"], partition, vectors, _uri(entry.get("_EXTERNAL_PATH"))))
    return pack(Index, rows)


def _uri(path: str | None) -> str | None:
    return str(Location.parse(path)) if path else None


def _versioned(content: bytes, what: str) -> Any:
    document = json_of(content)
    if (version := document.get("version") or 1) > MAX_VERSION:
        raise ReadError(f"Paimon {what} version {version} is not supported; versions up to {MAX_VERSION} are")
    return document
