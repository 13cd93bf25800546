"""Parses a table's metadata file, for format versions 1 to 3."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from monitor.formats.lake.metadata_files import json_of, only, seconds
from monitor.formats.lake.paths import Roots
from monitor.model.errors import ReadError
from monitor.model.location import Location

DIRECTORY = "metadata"
VERSIONS = (1, 2, 3)
TIME_TRANSFORMS = ("year", "month", "day", "hour")
# The first group is a Hadoop table's version. The second is that of a table whose catalog points at one of its files.
# A file with neither was named by hand, and only a pointer or the hint can say where it stands.
FILE_NAME = re.compile(r"(?:v(\d{1,18})|(\d{5,18})-.+?|[^._].*?)(?:\.gz)?\.metadata\.json(?:\.gz)?")
PROPERTIES = (
    *("gc.enabled", "write.target-file-size-bytes", "write.distribution-mode"),
    *("write.metadata.previous-versions-max", "write.metadata.delete-after-commit.enabled"),
    *("commit.manifest.target-size-bytes", "commit.manifest.min-count-to-merge"),
    *("history.expire.min-snapshots-to-keep", "history.expire.max-snapshot-age-ms"),
)


class Snapshot(NamedTuple):
    id: int
    parent: int | None
    time: float
    operation: str
    manifest_list: str | None
    # The first writers of version 1 listed manifests here.
    manifests: tuple[str, ...]
    adds_files: bool
    # How many live data files it says that it has.
    total_files: int | None
    # A Flink job looks for its last snapshot when it restores.
    flink_job: str | None


class Field(NamedTuple):
    name: str
    transform: str
    # None if the column is nested or has been dropped.
    column: str | None
    # Its column holds instants, which Iceberg takes in UTC.
    has_zone: bool


class Reference(NamedTuple):
    snapshot: int
    is_branch: bool
    # A branch's own retention, where it has one.
    max_age: float | None
    min_snapshots: int | None


class Metadata(NamedTuple):
    uuid: str | None
    version: int
    location: Location
    roots: Roots
    # It describes the files of a table that lies at `location`, and that only its own format may change.
    is_mirror: bool
    updated: float
    properties: Mapping[str, str]
    specs: Mapping[int, tuple[Field, ...]]
    default_spec: int
    row_keys: tuple[str, ...]
    current: int | None
    snapshots: Mapping[int, Snapshot]
    references: Mapping[str, Reference]
    # Earlier metadata files, and statistics.
    previous_versions: tuple[str, ...]
    statistics: tuple[str, ...]


def parse_metadata(content: bytes, context: tuple[Location, bool]) -> Metadata:
    """The context is the table's root, and whether this file lies under it. Only then can the table be a copy."""
    root, is_under_root = context
    document = json_of(content)
    if (version := document["format-version"]) not in VERSIONS:
        raise ReadError(f"Iceberg format version {str(version)[:20]} is not supported; versions 1 to 3 are")
    location = Location.parse(document["location"], root)
    # A copy still names its manifests by their old place. A mirror of another format's table has its own.
    lists = [
        Location.parse(each["manifest-list"], root)
        for each in document.get("snapshots") or ()
        if "manifest-list" in each
    ]
    is_mirror = location.path != root.path and bool(lists) and all(_lies_in(each, root) for each in lists)
    is_mirror = is_mirror and not any(_lies_in(each, location) for each in lists)
    roots = Roots(root, location if is_under_root and not is_mirror else root)
    snapshots = {int(each["snapshot-id"]): _snapshot(each, roots) for each in document.get("snapshots") or ()}
    current = document.get("current-snapshot-id")
    current = None if current in (None, -1) else int(current)
    if current is not None and current not in snapshots:
        raise ValueError(f"its current snapshot, {current}, is not among its snapshots")
    references = {name: _reference(each) for name, each in (document.get("refs") or {}).items()}
    if current is not None:
        references.setdefault("main", Reference(current, True, None, None))
    statistics = [*(document.get("statistics") or ()), *(document.get("partition-statistics") or ())]
    return Metadata(
        uuid=document.get("table-uuid"),
        version=version,
        location=location,
        roots=roots,
        is_mirror=is_mirror,
        updated=seconds(document["last-updated-ms"]),
        properties=only(PROPERTIES, document.get("properties")),
        specs=_specs(document),
        row_keys=_row_keys(_schema(document)),
        default_spec=int(document.get("default-spec-id", 0)),
        current=current,
        snapshots=snapshots,
        references=references,
        previous_versions=tuple(roots.resolve(each["metadata-file"]) for each in document.get("metadata-log") or ()),
        statistics=tuple(roots.resolve(each["statistics-path"]) for each in statistics),
    )


def parse_hint(content: bytes, _context: None) -> str:
    return content.decode("utf-8-sig").strip()[:255]


def parse_uuid(content: bytes, _context: None) -> str:
    return str(json_of(content).get("table-uuid"))


def version_of(name: str) -> int | None:
    match = FILE_NAME.fullmatch(name)
    return int(number) if match and (number := match[1] or match[2]) else None


def ancestors(metadata: Metadata, newest: int | None) -> list[Snapshot]:
    """A snapshot and those before it that have not expired, newest first."""
    found: dict[int, Snapshot] = {}
    while newest is not None and newest in metadata.snapshots and newest not in found:
        found[newest] = metadata.snapshots[newest]
        newest = found[newest].parent
    return list(found.values())


def _lies_in(file: Location, directory: Location) -> bool:
    """On whichever NameNode, since one can be renamed."""
    return file.path.startswith(f"{directory.path}/")


def _snapshot(entry: Mapping[str, Any], roots: Roots) -> Snapshot:
    summary = entry.get("summary") or {}
    has_list = "manifest-list" in entry
    # Writers leave out a count that is zero, and the oldest write no counts at all.
    has_counts = "total-data-files" in summary
    return Snapshot(
        id=int(entry["snapshot-id"]),
        parent=None if entry.get("parent-snapshot-id") is None else int(entry["parent-snapshot-id"]),
        time=seconds(entry["timestamp-ms"]),
        operation=summary.get("operation", "overwrite"),
        manifest_list=roots.resolve(entry["manifest-list"]) if has_list else None,
        manifests=() if has_list else tuple(map(roots.resolve, entry["manifests"])),
        adds_files=int(summary.get("added-data-files", 0)) > 0 or not has_counts,
        total_files=int(summary["total-data-files"]) if has_counts else None,
        flink_job=str(summary.get("flink.job-id") or "") or None,
    )


def _reference(entry: Mapping[str, Any]) -> Reference:
    age, count = entry.get("max-snapshot-age-ms"), entry.get("min-snapshots-to-keep")
    is_branch = entry["type"] == "branch"
    return Reference(int(entry["snapshot-id"]), is_branch, age / 1000 if age else None, int(count) if count else None)


def _schema(document: Mapping[str, Any]) -> Mapping[str, Any]:
    schemas = [each for each in document.get("schemas", ()) if each["schema-id"] == document.get("current-schema-id")]
    schema: Mapping[str, Any] = schemas[0] if schemas else document["schema"]
    return schema


def _row_keys(schema: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(str(each["name"]) for each in schema["fields"] if each["id"] in schema.get("identifier-field-ids", ()))


def _specs(document: Mapping[str, Any]) -> dict[int, tuple[Field, ...]]:
    columns = {field["id"]: field for field in _schema(document)["fields"]}
    specs = document.get("partition-specs") or [{"spec-id": 0, "fields": document["partition-spec"]}]
    return {int(spec["spec-id"]): tuple(_field(each, columns) for each in spec["fields"]) for spec in specs}


def _field(entry: Mapping[str, Any], columns: Mapping[int, Mapping[str, Any]]) -> Field:
    column, transform = columns.get(entry.get("source-id", -1), {}), str(entry["transform"])
    has_zone = transform in ("identity", *TIME_TRANSFORMS) and str(column.get("type")).startswith("timestamptz")
    return Field(str(entry["name"]), transform, str(column["name"]) if column else None, has_zone)
