"""The contents of a Hudi table's `.hoodie` directory."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from monitor.formats import avro
from monitor.formats.hudi.state import Instant, Replacement, Timeline
from monitor.model.errors import ReadError
from monitor.model.facts import Listing

DIRECTORY = ".hoodie"
PROPERTIES = "hoodie.properties"
VERSIONS = range(2, 10)
# From this table version, logs are named after their own commit and instants carry their completion time.
COMPLETION_TIME_VERSION = 8
COMMITS = ("commit", "deltacommit", "replacecommit")
WRITES = (*COMMITS, "compaction", "logcompaction", "clustering")

# A commit's inflight file names no action.
_INSTANT = re.compile(r"(\d{14,})(?:_(\d{14,}))?(?:\.(?!inflight$)([a-z]+))?(?:\.(requested|inflight))?")


class Properties(NamedTuple):
    version: int
    merge_on_read: bool
    # Relative to `.hoodie`.
    timeline_path: str
    # Rows have a key, by which a writer can update them.
    is_keyed: bool = False
    # The directory whose files a bootstrapped table reads in place.
    bootstrap_path: str | None = None


def parse_properties(content: bytes) -> Properties:
    import javaproperties

    try:
        values = javaproperties.loads(content)
        version = int(values["hoodie.table.version"])
    except (KeyError, ValueError):
        raise ReadError("truncated or corrupt, or older than Hudi 0.9: it gives no hoodie.table.version") from None
    if version not in VERSIONS:
        raise ReadError(f"table version {version} is not supported; versions {VERSIONS[0]} to {VERSIONS[-1]} are")
    # Hudi starts with a comment, always writes these keys, and ends every line.
    whole = {"hoodie.table.name", "hoodie.table.type"} <= values.keys() and content.endswith(b"\n")
    if content.startswith(b"#") and not whole:
        raise ReadError("truncated: it lacks the table's name or type, or ends within a line")
    path = values.get("hoodie.timeline.path", "timeline") if version >= COMPLETION_TIME_VERSION else ""
    return Properties(
        version,
        merge_on_read=values.get("hoodie.table.type") == "MERGE_ON_READ",
        timeline_path=path,
        is_keyed=bool(values.get("hoodie.table.recordkey.fields")),
        bootstrap_path=values.get("hoodie.bootstrap.base.path") or None,
    )


class Instants(NamedTuple):
    completed: list[Instant]
    pending: dict[str, Instant]
    # Instant id -> file name, for the only instants whose contents matter.
    replace_files: dict[str, str]
    empty_commits: list[str]


def parse_instants(listing: Listing) -> Instants:
    instants = Instants([], {}, {}, [])
    for name, size, time in zip(listing.names, listing.sizes, listing.times, strict=True):
        if not (match := _INSTANT.fullmatch(name)) or not (match[3] or match[4]):
            continue
        instant = Instant(match[1], match[3] or "commit", time, match[2] or match[1])
        if match[4]:
            instants.pending[instant.id] = min(instant, instants.pending.get(instant.id, instant), key=lambda i: i.time)
            continue
        instants.completed.append(instant)
        if instant.action == "replacecommit":
            instants.replace_files[instant.id] = name
        elif instant.action in COMMITS and not size:
            instants.empty_commits.append(name)
    # The requested and inflight files stay beside a completed instant. A savepoint shares its commit's id.
    for instant in instants.completed:
        instants.pending.pop(instant.id, None)
    return instants


def parse_replaced(content: bytes) -> Replacement:
    """A replace commit is JSON up to table version 7, then Avro."""
    try:
        fields = "partitionToReplaceFileIds", "operationType"
        record: Any = next(avro.records(content, (), fields)) if content[:4] == b"Obj\x01" else json.loads(content)
        retired = {path: frozenset(ids) for path, ids in (record["partitionToReplaceFileIds"] or {}).items()}
        return Replacement(retired, record.get("operationType") not in ("CLUSTER", "DELETE_PARTITION"))
    except Exception:  # The decoders raise a dozen kinds of error on damaged input.
        raise ReadError("empty or corrupt instant") from None


def build_timeline(properties: Properties, instants: Instants, replacements: Mapping[str, Replacement]) -> Timeline:
    commits = {instant.id: instant for instant in sorted(instants.completed) if instant.action in COMMITS}
    savepoints = {instant.id for instant in instants.completed if instant.action == "savepoint"}
    return Timeline(
        version=properties.version,
        merge_on_read=properties.merge_on_read,
        commits=commits,
        pending={key: instant for key, instant in instants.pending.items() if instant.action in WRITES},
        # Archiving can skip over a savepoint, so one does not mark where the active timeline starts.
        start=min(commits.keys() - savepoints or commits, default=""),
        last_clean=max((instant.time for instant in instants.completed if instant.action == "clean"), default=None),
        replacements=replacements,
        is_keyed=properties.is_keyed,
    )
