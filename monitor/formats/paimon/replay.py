"""From a table's snapshots to its live and retained files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from monitor.formats.lake.ledger import DataFile, DeleteFile, Ledger, expiry_of, shortfall
from monitor.formats.lake.metadata_files import MAX_SNAPSHOTS, MetadataFiles, Source, check_count
from monitor.formats.lake.packed import Packed
from monitor.formats.lake.state import Commit, Description, Tally
from monitor.formats.paimon import metadata
from monitor.formats.paimon.head import MAX_BRANCHES, Head, number_of
from monitor.formats.paimon.metadata import Entry, Index, Keys, Listed, Snapshot
from monitor.formats.paimon.options import Options, options_of
from monitor.formats.paimon.state import Backlog, Paimon
from monitor.model.text import DAY

POSTPONED_BUCKET = -2
ORPHAN_AGE = DAY
# No manifest names these, and Paimon's own cleaner spares them.
BLOB_PACK = ".managed.blob"
# Writers expire snapshots as they commit. A write-only table leaves that to its compaction job, which may be nightly.
EXPIRY_GRACE = {False: DAY / 24, True: 2 * DAY}
METADATA_DIRECTORIES = ("schema/", "snapshot/", "tag/", "branch/", "changelog/", "consumer/", "service/", "metadata/")


class _Current(NamedTuple):
    manifests: list[Listed]
    entries: list[Entry]
    indexes: list[Index]
    # Why some of its files may not be among these.
    incomplete: str | None


class _History(NamedTuple):
    # The names of data and index files, and those of manifests and statistics.
    retained: set[str]
    metadata: set[str]
    # The main branch's commits, and the files that those which brought data added.
    commits: tuple[Commit, ...]
    loaded: dict[str, DataFile]
    doubt: str | None
    danger: str | None


def replay(files: MetadataFiles, head: Head) -> Ledger:
    [schema] = files.read(metadata.parse_schema, [head.schema], None)
    is_keyed = bool(schema.primary_keys)
    keys, options = schema.partition_keys, options_of(schema.options, is_keyed)
    manifests, entries, indexes, incomplete = _current(files, head, keys)
    history = _history(files, head, keys)
    danger = incomplete or history.danger
    names = {entry.name for entry in entries}

    def data_file(entry: Entry) -> DataFile:
        load = history.loaded.get(entry.name)
        path, rewritten = entry.external or entry.name, entry.from_compaction and not load
        return DataFile(path, entry.partition, entry.size, entry.rows, load.time if load else 0.0, rewritten)

    def is_metadata(path: str) -> bool:
        is_known = path.startswith(METADATA_DIRECTORIES) or path.rpartition("/")[2] in history.metadata
        return is_known or path.endswith(BLOB_PACK)

    # No reader sees these, and Paimon's own list of a table's files leaves them out.
    postponed = {entry.name for entry in entries if entry.bucket == POSTPONED_BUCKET}
    consumer = _holding_consumer(files, head)

    def describe_own(on_disk: Mapping[str, float]) -> Paimon:
        backlogs = _backlogs(entries, options, history, on_disk) if is_keyed else {}
        return Paimon(options, is_keyed, backlogs, bool(postponed), consumer)

    extra_files = {name for entry in entries for name in entry.extra_files}
    times = [commit.time for commit in history.commits]
    # The times of the snapshots that were not opened come from the listing.
    times = [source.time for source in head.snapshots[: len(head.snapshots) - len(times)]] + times
    has_expired = bool(head.snapshots) and number_of(head.snapshots[0]) > 1
    grace = EXPIRY_GRACE[options.write_only]
    description = Description(
        version=str(number_of(head.snapshots[-1])) if head.snapshots else "0",
        snapshots=len(head.snapshots),
        commits=history.commits,
        target_file_size=options.target_file_size,
        columns={name.lower(): name for name, _ in keys},
        expiry=expiry_of(times[: -options.min_snapshots], max(times, default=0), options.retention, grace, has_expired),
        manifests=Tally(len(manifests), sum(manifest.size for manifest in manifests)),
        own=None,
        row_keys=schema.primary_keys,
        orphan_age=ORPHAN_AGE,
        doubt=danger or history.doubt,
        no_removal=danger,
    )
    return Ledger(
        description,
        [data_file(entry) for entry in entries if entry.bucket != POSTPONED_BUCKET],
        [
            DeleteFile(index.external or index.name, index.partition, rows, 0.0)
            for index in indexes
            for name, rows in index.vectors
            if name in names
        ],
        earlier=[file for name, file in history.loaded.items() if name not in names],
        retained=history.retained,
        is_metadata=is_metadata,
        indexes={index.name for index in indexes} | extra_files | postponed,
        floors=_floors(entries, options.stop_trigger if is_keyed else 1),
        by_name=True,
        describe_own=describe_own,
    )


def _current(files: MetadataFiles, head: Head, keys: Keys) -> _Current:
    if not head.snapshots:
        return _Current([], [], [], None)
    [snapshot] = files.read(metadata.parse_snapshot, head.snapshots[-1:], None)
    lists = files.read(
        metadata.parse_manifest_list, _sources([snapshot.base, snapshot.delta], snapshot.list_sizes), None
    )
    manifests = [manifest for packed in lists for manifest in packed.rows()]
    live: dict[tuple[str, int, int, str], Entry] = {}
    sources = _sources((manifest.name for manifest in manifests), dict(manifests))
    for packed in files.read(metadata.parse_manifest, sources, keys):
        for entry in packed.rows():
            # Compaction can move a file to another level without renaming it.
            key = entry.partition, entry.bucket, entry.level, entry.name
            if entry.is_delete:
                live.pop(key, None)
            else:
                live[key] = entry
        check_count(head.snapshots[-1].path, len(live))
    indexes = files.read(metadata.parse_index_manifest, _sources([snapshot.index_manifest]), keys)
    incomplete = shortfall(sum(entry.rows for entry in live.values()), snapshot.rows, "rows")
    return _Current(
        manifests, list(live.values()), [index for packed in indexes for index in packed.rows()], incomplete
    )


def _history(files: MetadataFiles, head: Head, keys: Keys) -> _History:
    """As Paimon's own cleaner does, this keeps every file that any retained manifest names."""
    is_whole = len(head.snapshots) + len(head.others) <= MAX_SNAPSHOTS and head.branches <= MAX_BRANCHES
    main = head.snapshots if is_whole else head.snapshots[-MAX_SNAPSHOTS // 4 :]
    parsed, errors = files.read_some(metadata.parse_snapshot, [*main, *(head.others if is_whole else ())], None)
    # A long-lived changelog outlasts the lists of the snapshot that it once was, and a tag outlasts its changelog's.
    needed = {name for source, each in parsed.items() for name in _needed_lists(source, each)}
    optional = {name for each in parsed.values() for name in (each.base, each.delta, each.changelog) if name} - needed
    sizes = {name: size for each in parsed.values() for name, size in each.list_sizes.items()}
    lists, failed = files.read_some(metadata.parse_manifest_list, _sources(sorted(needed), sizes), None)
    errors += failed
    optional_lists, failed = files.read_some(metadata.parse_manifest_list, _sources(sorted(optional), sizes), None)
    errors += [error for error in failed if not error.is_missing]
    listed = {_name(source): dict(rows.rows()) for source, rows in (lists | optional_lists).items()}
    sizes |= {name: size for each in listed.values() for name, size in each.items()}
    names = sorted({name for each in listed.values() for name in each})
    manifests, failed = files.read_some(metadata.parse_manifest, _sources(names, sizes), keys)
    errors += failed
    index_names = sorted(
        {each.index_manifest for source, each in parsed.items() if each.index_manifest and _is_snapshot(source)}
    )
    indexes, failed = files.read_some(metadata.parse_index_manifest, _sources(index_names), keys)
    errors += failed

    retained = {index.name for packed in indexes.values() for index in packed.rows()}
    for packed in manifests.values():
        retained.update(
            [name for entry in packed.rows() for name in (entry.external or entry.name, *entry.extra_files)]
        )
    commits = []
    loaded: dict[str, DataFile] = {}
    for snapshot in (parsed[source] for source in main if source in parsed):
        delta = [manifests[source] for source in _sources(listed.get(snapshot.delta, ()), sizes) if source in manifests]
        is_load = snapshot.kind in ("APPEND", "OVERWRITE")
        added = _loaded((entry for packed in delta for entry in packed.rows()), snapshot.time) if is_load else {}
        loaded |= added
        commits.append(
            Commit(snapshot.time, "data" if added else "compaction" if snapshot.kind == "COMPACT" else "other")
        )
    known = {*listed, *names, *index_names, *(each.statistics for each in parsed.values() if each.statistics)}
    doubt = f"it has more than the {MAX_SNAPSHOTS:,} snapshots or {MAX_BRANCHES} branches that are read"
    danger = f"part of its history could not be read ({errors[0]})" if errors else None
    if is_whole:
        rows = {_name(source): _net_rows(packed) for source, packed in manifests.items()}
        doubt = _sign_of_a_cut(parsed, listed, rows, indexes) or ""
    return _History(retained, known, tuple(commits), loaded, doubt or None, danger)


def _net_rows(entries: Packed[Entry]) -> int:
    return sum([-entry.rows if entry.is_delete else entry.rows for entry in entries.rows()])


def _sign_of_a_cut(
    snapshots: Mapping[Source, Snapshot],
    listed: Mapping[str, Iterable[str]],
    rows: Mapping[str, int],
    indexes: Mapping[Source, Packed[Index]],
) -> str | None:
    """For the files whose length nothing records: index manifests, and the manifest lists of older releases."""
    for source, snapshot in snapshots.items():
        if _is_snapshot(source) and snapshot.rows is not None and not snapshot.list_sizes:
            found = sum(rows.get(name, 0) for each in (snapshot.base, snapshot.delta) for name in listed.get(each, ()))
            if snapshot.kind == "COMPACT" and not listed.get(snapshot.delta):
                return f"{source.path} is a compaction, and lists no change"
            if found != snapshot.rows:
                return f"{source.path} says that it has {snapshot.rows:,} rows, and its manifests list {found:,}"
    return next((f"{source.path} lists no index file" for source, each in indexes.items() if not each.rows()), None)


def _needed_lists(source: Source, snapshot: Snapshot) -> list[str]:
    return [snapshot.base, snapshot.delta] if _is_snapshot(source) else []


def _is_snapshot(source: Source) -> bool:
    return not _name(source).startswith("changelog-")


def _loaded(entries: Iterable[Entry], time: float) -> dict[str, DataFile]:
    return {
        entry.name: DataFile(entry.name, entry.partition, entry.size, entry.rows, time, False)
        for entry in entries
        if not entry.is_delete and not entry.from_compaction
    }


def _backlogs(
    entries: Sequence[Entry], options: Options, history: _History, on_disk: Mapping[str, float]
) -> dict[str, Backlog]:
    """A bucket's sorted runs are its files at level 0, and its other levels that hold any."""
    runs: dict[str, dict[int, set[object]]] = defaultdict(lambda: defaultdict(set))
    hidden = defaultdict(list)
    history_begins = history.commits[0].time if history.commits else 0.0
    for entry in entries:
        buckets = runs[entry.partition]
        if entry.bucket != POSTPONED_BUCKET:
            buckets[entry.bucket].add(entry.level or entry.name)
        if entry.bucket == POSTPONED_BUCKET or (options.hides_level_0 and entry.level == 0):
            load = history.loaded.get(entry.name)
            hidden[entry.partition].append(load.time if load else on_disk.get(entry.name, history_begins))
    return {
        partition: Backlog(
            max(map(len, buckets.values()), default=0), len(hidden[partition]), min(hidden[partition], default=0.0)
        )
        for partition, buckets in runs.items()
    }


def _floors(entries: Sequence[Entry], files_per_bucket: int) -> Mapping[str, int]:
    """Buckets are never merged together, and a keyed bucket holds several sorted runs by design."""
    floors: Counter[str] = Counter()
    for (partition, _), count in Counter((entry.partition, entry.bucket) for entry in entries).items():
        floors[partition] += min(count, files_per_bucket)
    return floors


def _holding_consumer(files: MetadataFiles, head: Head) -> str | None:
    positions, _ = files.read_some(metadata.parse_consumer, head.consumers, None)
    if not positions or not head.snapshots:
        return None
    slowest = min(positions, key=positions.__getitem__)
    holds = positions[slowest] <= number_of(head.snapshots[0]) + 1
    return _name(slowest).removeprefix("consumer-") if holds else None


def _sources(names: Iterable[str | None], sizes: Mapping[str, int] | None = None) -> list[Source]:
    return [Source(f"manifest/{name}", (sizes or {}).get(name, 0)) for name in names if name]


def _name(source: Source) -> str:
    return source.path.rpartition("/")[2]
