"""From a table's log to its live and retained files."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from monitor.formats.delta.actions import (
    Actions,
    Definition,
    FileAction,
    Protocol,
    parse_actions,
    parse_older_commit,
)
from monitor.formats.delta.log_names import DIRECTORY, Log
from monitor.formats.delta.state import Delta
from monitor.formats.lake.ledger import DataFile, DeleteFile, Ledger, flag, number
from monitor.formats.lake.metadata_files import MetadataError, MetadataFiles, Source, check_count
from monitor.formats.lake.paths import partition_name
from monitor.formats.lake.state import Commit, Description, Expiry, Tally
from monitor.model.facts import MIB
from monitor.model.text import DAY, HOUR, MINUTE

MAX_READER_VERSION = 3
# None of these changes which files are live in a way that is not handled here.
READER_FEATURES = frozenset(
    {
        *("columnMapping", "deletionVectors", "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck"),
        *("typeWidening", "typeWidening-preview", "variantType", "variantType-preview"),
        *("variantShredding", "variantShredding-preview"),
    }
)
MAX_COMMITS_TO_REPLAY = 100_000
# The newest commits are read even if a checkpoint covers them, to tell loads from maintenance.
RECENT_COMMITS = 100
# VACUUM is a job of its own, and many run it once a week.
VACUUM_GRACE = 8 * DAY
# UniForm keeps Iceberg's metadata.
METADATA_DIRECTORIES = (f"{DIRECTORY}/", "_symlink_format_manifest/", "metadata/")
_UNITS = {"week": 7 * DAY, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1, "millisecond": 0.001}
_INTERVAL = re.compile(rf"(\d{{1,12}})\s*({'|'.join(_UNITS)})")

# A file's path, with the id of its deletion vector if it has one.
Key = str | tuple[str, str]


def replay(files: MetadataFiles, log: Log) -> Ledger:
    if len(log.after_checkpoint) > MAX_COMMITS_TO_REPLAY:
        raise MetadataError(
            DIRECTORY, f"more than the limit of {MAX_COMMITS_TO_REPLAY:,} commits follow its checkpoint"
        )
    checkpoint = files.read(parse_actions, log.checkpoints.get(log.checkpoint, ()), files.root)
    newer = files.read(parse_actions, [log.commits[version] for version in log.after_checkpoint], files.root)
    definition = _definition([*checkpoint, *newer])
    sidecars = [Source(f"{DIRECTORY}/_sidecars/{name}") for part in checkpoint for name in part.sidecars]
    live, tombstones = _apply([*checkpoint, *files.read(parse_actions, sidecars, files.root)], newer)
    recent = _older_commits(files, log) | dict(zip(log.after_checkpoint, newer, strict=True))
    times = {version: actions.time or log.commits[version].time for version, actions in recent.items()}

    @cache
    def name_of(values: tuple[tuple[str, str | None], ...]) -> str:
        by_column = dict(values)  # An empty value is a null.
        return partition_name((name, by_column.get(column) or None) for column, name in definition.partition_columns)

    rewritten, replaced = _rewrites(recent)
    data = [
        DataFile(path, name_of(values), size, rows, time, path in rewritten)
        for path, _, values, size, rows, time in live
    ]
    vectors = [(file.vector, name_of(file.partition_values)) for file in live if file.vector]
    description = _describe(log, definition, recent, times)
    return Ledger(
        description,
        data,
        [DeleteFile(path, partition, rows, 0.0) for (_, path, rows), partition in vectors],
        earlier=[DataFile(file.path, name_of(file.partition_values), file.size, 0, 0.0, False) for file in replaced],
        retained=frozenset(),
        removed=_removal_times(tombstones),
        short_lived=("_change_data/",),
        is_metadata=lambda path: path.startswith(METADATA_DIRECTORIES),
    )


def _definition(in_order: Sequence[Actions]) -> Definition:
    protocol: Protocol | None = next((each.protocol for each in reversed(in_order) if each.protocol), None)
    definition = next((each.definition for each in reversed(in_order) if each.definition), None)
    if not protocol or not definition:
        raise MetadataError(DIRECTORY, "corrupt: the log holds no protocol or no table definition")
    if protocol.reader_version > MAX_READER_VERSION:
        raise MetadataError(DIRECTORY, f"Delta reader version {protocol.reader_version} is not supported; 1 to 3 are")
    if unknown := sorted(set(protocol.reader_features) - READER_FEATURES):
        raise MetadataError(DIRECTORY, f"the Delta reader feature {unknown[0][:80]} is not supported")
    return definition


def _apply(checkpoint: Sequence[Actions], commits: Sequence[Actions]) -> tuple[list[FileAction], list[FileAction]]:
    """The live files and the tombstones. A checkpoint's removes are only tombstones, and cancel none of its adds."""
    live: dict[Key, FileAction] = {}
    tombstones: dict[Key, FileAction] = {}
    for position, actions in enumerate([*checkpoint, *commits]):
        for file in actions.removes.rows():
            tombstones[_key(file)] = file
            if position >= len(checkpoint):
                live.pop(_key(file), None)
        adds = actions.adds.rows()
        live.update(zip(map(_key, adds), adds, strict=True))
        check_count(DIRECTORY, len(live))
    return list(live.values()), [file for key, file in tombstones.items() if key not in live]


def _removal_times(tombstones: Sequence[FileAction]) -> dict[str, float]:
    times = {}
    for file in sorted(tombstones, key=lambda file: file.time):
        times[file.path] = file.time
        if file.vector:
            times[file.vector[1]] = file.time
    return times


def _key(file: FileAction) -> Key:
    return (file.path, file.vector[0]) if file.vector else file.path


def _older_commits(files: MetadataFiles, log: Log) -> dict[int, Actions]:
    """These only explain the state, so one that the log's cleaner has just deleted does no harm."""
    versions = range(log.version - RECENT_COMMITS + 1, log.checkpoint + 1)
    sources = {version: log.commits[version] for version in versions if version in log.commits}
    # A commit that the last scan replayed is not opened again.
    replayed = [source for source in sources.values() if files.has(parse_actions, source, files.root)]
    parsed, _ = files.read_some(parse_actions, replayed, files.root)
    others, _ = files.read_some(
        parse_older_commit, [each for each in sources.values() if each not in parsed], files.root
    )
    parsed |= others
    return {version: parsed[source] for version, source in sources.items() if source in parsed}


def _rewrites(commits: Mapping[int, Actions]) -> tuple[set[str], list[FileAction]]:
    """The paths that maintenance wrote, and the loaded files that it replaced."""
    written: set[str] = set()
    replaced: dict[str, FileAction] = {}
    for actions in commits.values():
        if actions.kind != "data" and actions.operation != "RESTORE":
            removes, adds = {file.path: file for file in actions.removes.rows()}, actions.adds.rows()
            # A file that only gains a deletion vector is removed and added under one path.
            if new := {file.path for file in adds} - removes.keys():
                written |= new
                replaced |= removes
    return written, [file for path, file in replaced.items() if path not in written]


def _describe(
    log: Log,
    definition: Definition,
    recent: Mapping[int, Actions],
    times: Mapping[int, float],
) -> Description:
    properties = definition.properties
    commits = tuple(Commit(times[version], actions.kind) for version, actions in recent.items())
    commits = commits or (Commit(log.checkpoints[log.checkpoint][0].time, "other"),)
    retention = _interval(properties, "delta.deletedFileRetentionDuration", 7 * DAY)
    log_retention = _interval(properties, "delta.logRetentionDuration", 30 * DAY)
    vacuums = [times[version] for version, actions in recent.items() if actions.operation.startswith("VACUUM")]
    newer = [log.commits[version] for version in log.after_checkpoint]
    return Description(
        version=str(log.version),
        snapshots=len(log.commits),
        commits=commits,
        target_file_size=number(properties, "delta.targetFileSize", 1024 * MIB),
        columns={name.lower(): name for _, name in definition.partition_columns},
        expiry=Expiry(retention),
        manifests=Tally(len(newer), sum(source.size for source in newer)),
        own=Delta(
            checkpoint_interval=number(properties, "delta.checkpointInterval", 10),
            log_retention=log_retention,
            cleans_log=flag(properties, "delta.enableExpiredLogCleanup", True),
            expired_commits=_expired_commits(log, log_retention),
            optimizes_writes=flag(properties, "delta.autoOptimize.optimizeWrite", False),
            auto_compacts=flag(properties, "delta.autoOptimize.autoCompact", False),
            empty_hint=log.empty_hint,
        ),
        orphan_age=retention,
        cleaned=max(vacuums, default=0.0),
        cleaning_period=VACUUM_GRACE,
    )


def _expired_commits(log: Log, retention: float) -> int:
    """A checkpoint's writer deletes the commits that a checkpoint from before the retention covers, by whole days."""
    if not log.checkpoints:
        return 0
    cutoff = log.checkpoints[log.checkpoint][0].time - retention - DAY
    old_commits = [version for version, source in log.commits.items() if source.time < cutoff]
    newest_old = max(old_commits, default=-1)
    covered = max((version for version in log.checkpoints if version <= newest_old + 1), default=-1)
    return sum(version < covered for version in old_commits)


def _interval(properties: Mapping[str, str], name: str, default: float) -> float:
    """Such as `interval 1 week 2 days`."""
    parts = _INTERVAL.findall(str(properties.get(name, "")).lower())
    return sum(int(count) * _UNITS[unit] for count, unit in parts) if parts else default
