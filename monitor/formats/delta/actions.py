"""Parses commits, checkpoints and sidecars into the actions that say which files are live."""

import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from monitor.formats.lake.metadata_files import only, seconds
from monitor.formats.lake.packed import Packed, pack
from monitor.formats.lake.paths import Roots
from monitor.model.location import Location

# These can add files with `dataChange` set, but bring no new rows.
_MAINTENANCE = ("OPTIMIZE", "REORG", "DELETE", "RESTORE", "COMPUTE STATS")
PROPERTIES = (
    *("delta.columnMapping.mode", "delta.targetFileSize", "delta.checkpointInterval", "delta.enableExpiredLogCleanup"),
    *("delta.deletedFileRetentionDuration", "delta.logRetentionDuration"),
    *("delta.autoOptimize.optimizeWrite", "delta.autoOptimize.autoCompact"),
)
ROWS = re.compile(r'"numRecords"\s*:\s*(?P<rows>\d{1,18})')
_ABSOLUTE = re.compile(r"/|[a-zA-Z][a-zA-Z0-9+.-]*:/")
_NEEDS_RESOLVING = re.compile(r"[%:]|^[/.]|/[/.]")
_Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
_Z85_UUID_LENGTH = 20


class FileAction(NamedTuple):
    path: str
    # Its deletion vector's id, path and rows. The path is empty for one that is kept in the log.
    vector: tuple[str, str, int] | None
    # By the physical name of each column.
    partition_values: tuple[tuple[str, str | None], ...]
    size: int
    rows: int
    # When it was written, or for a remove when it was removed.
    time: float


class Definition(NamedTuple):
    # The physical and the logical name of each partition column.
    partition_columns: tuple[tuple[str, str], ...]
    properties: Mapping[str, str]


class Protocol(NamedTuple):
    reader_version: int
    reader_features: tuple[str, ...]


class Actions(NamedTuple):
    adds: Packed[FileAction]
    removes: Packed[FileAction]
    definition: Definition | None = None
    protocol: Protocol | None = None
    sidecars: tuple[str, ...] = ()
    # The rest are a commit's alone.
    kind: Literal["data", "compaction", "other"] = "other"
    operation: str = ""
    time: float | None = None


def parse_actions(content: bytes, root: Location) -> Actions:
    if content.startswith(b"PAR1"):
        from monitor.formats.delta.checkpoint import parse_checkpoint  # It loads pyarrow.

        return parse_checkpoint(content, root)
    return actions_of(_lines(content), root)


def parse_older_commit(content: bytes, root: Location) -> Actions:
    """A commit that a checkpoint covers. Once it shows itself to be a load, its other files are of no interest."""
    lines = []
    operation = None
    for line in _lines(content):
        lines.append(line)
        if info := line.get("commitInfo"):
            operation = info.get("operation")
        elif operation and _is_load(operation, line.get("add")):
            break
    return actions_of(lines, root)


def actions_of(lines: Iterable[Mapping[str, Any]], root: Location) -> Actions:
    adds, removes, sidecars = [], [], []
    definition = protocol = None
    info: Mapping[str, Any] = {}
    changes_data = False
    for line in lines:
        if add := line.get("add"):
            adds.append(_file_action(add, add["size"], add["modificationTime"], root))
            changes_data = changes_data or bool(add.get("dataChange"))
        elif remove := line.get("remove"):
            removes.append(_file_action(remove, remove.get("size") or 0, remove.get("deletionTimestamp") or 0, root))
        elif line.get("metaData"):
            definition = _definition(line["metaData"])
        elif each := line.get("protocol"):
            protocol = Protocol(int(each["minReaderVersion"]), tuple(map(str, each.get("readerFeatures") or ())))
        elif line.get("sidecar"):
            sidecars.append(unquote(line["sidecar"]["path"]).rpartition("/")[2])
        elif line.get("commitInfo"):
            info = line["commitInfo"]
    operation = str(info.get("operation", ""))
    milliseconds = info.get("inCommitTimestamp") or info.get("timestamp")
    kind: Literal["data", "compaction", "other"] = "other"
    if changes_data and operation not in _MAINTENANCE:
        kind = "data"
    elif adds and removes and not changes_data:
        kind = "compaction"
    time = seconds(milliseconds) if milliseconds else None
    return Actions(
        pack(FileAction, adds), pack(FileAction, removes), definition, protocol, tuple(sidecars), kind, operation, time
    )


def path_of(uri: str, root: Location) -> str:
    """A relative path is taken from the root as Hadoop takes it, so `./a`, `a//f` and `../t/a` all lie in table t."""
    if not _NEEDS_RESOLVING.search(uri):
        return uri
    path = unquote(uri)
    return Roots(root, root).resolve(path if _ABSOLUTE.match(uri) else f"{root.path}/{path}")


def _rows_of(statistics: str | None) -> int:
    """Zero if the writer kept no statistics. Parsing all of them would take most of the time."""
    match = ROWS.search(statistics or "")
    return int(match[1]) if match else 0


def vector_of(descriptor: Mapping[str, Any], root: Location) -> tuple[str, str, int]:
    storage, text = descriptor["storageType"], descriptor["pathOrInlineDv"]
    path = ""
    if storage == "u":
        prefix, name = text[:-_Z85_UUID_LENGTH], f"deletion_vector_{_uuid_of(text[-_Z85_UUID_LENGTH:])}.bin"
        path = path_of(f"{prefix}/{name}", root) if prefix else name
    elif storage == "p":
        path = path_of(text, root)
    return f"{storage}{text}@{descriptor.get('offset')}", path, int(descriptor["cardinality"])


def _lines(content: bytes) -> Iterator[Mapping[str, Any]]:
    if not content.strip():
        raise ValueError("it is empty")
    return (json.loads(line) for line in BytesIO(content) if not line.isspace())


def _is_load(operation: str, add: Mapping[str, Any] | None) -> bool:
    return bool(add and add.get("dataChange")) and operation not in _MAINTENANCE


def _file_action(action: Mapping[str, Any], size: int, milliseconds: int, root: Location) -> tuple[object, ...]:
    descriptor = action.get("deletionVector")
    values = (action.get("partitionValues") or {}).items()
    return (
        path_of(action["path"], root),
        vector_of(descriptor, root) if descriptor else None,
        tuple([(key, None if value is None else str(value)) for key, value in values]),
        int(size),
        _rows_of(action.get("stats")),
        seconds(milliseconds),
    )


def _definition(metadata: Mapping[str, Any]) -> Definition:
    properties = only(PROPERTIES, metadata.get("configuration"))
    if not metadata.get("schemaString"):  # Delta Live Tables leaves it out of a table's first version.
        return Definition(tuple((str(name), str(name)) for name in metadata.get("partitionColumns") or ()), properties)
    is_mapped = properties.get("delta.columnMapping.mode", "none").lower() != "none"
    physical = {
        field["name"].lower(): field["metadata"]["delta.columnMapping.physicalName"] if is_mapped else field["name"]
        for field in json.loads(metadata["schemaString"])["fields"]
    }
    return Definition(tuple((physical[name.lower()], name) for name in metadata["partitionColumns"]), properties)


def _uuid_of(text: str) -> uuid.UUID:
    """Z85 spells each four bytes as five digits in base 85."""
    number = 0
    for start in range(0, len(text), 5):
        word = sum(_Z85.index(digit) * 85**power for power, digit in enumerate(reversed(text[start : start + 5])))
        number = number << 32 | word
    return uuid.UUID(int=number)
