"""From a table's metadata file to its live and retained files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from monitor.formats.iceberg import description
from monitor.formats.iceberg.manifests import (
    DATA,
    POSITION_DELETES,
    Entry,
    Manifest,
    parse_manifest,
    parse_manifest_list,
    parse_spec_id,
)
from monitor.formats.iceberg.metadata import (
    DIRECTORY,
    FILE_NAME,
    Metadata,
    Snapshot,
    ancestors,
    parse_hint,
    parse_metadata,
    parse_uuid,
    version_of,
)
from monitor.formats.lake.ledger import DataFile, DeleteFile, Ledger, shortfall
from monitor.formats.lake.metadata_files import (
    MAX_SNAPSHOTS,
    MetadataError,
    MetadataFiles,
    Source,
    check_count,
    is_elsewhere,
)
from monitor.formats.lake.packed import Packed
from monitor.formats.lake.paths import Roots
from monitor.model.facts import File
from monitor.model.location import Location

# Flink keeps the files of a checkpoint that it has yet to commit in a manifest named after the job.
_FLINK_PENDING = re.compile(r"[0-9a-f]{32}-.+\.avro")
NAMESAKES_TO_OPEN = 4
HINT = "version-hint.text"


class Head(NamedTuple):
    current: Source
    is_pointer: bool
    # What lies in the metadata directory.
    versions: tuple[File, ...]
    # A running job commits its pending manifests within a checkpoint, so only older ones count.
    flink_pending: bool

    @property
    def is_guess(self) -> bool:
        """A Hadoop table's newest file is current. Any other table's may never have been committed."""
        is_numbered = all(version_of(file.name) is not None for file in self.versions)
        return not self.is_pointer and not (is_numbered and self.current.path.startswith(f"{DIRECTORY}/v"))


def find_head(files: MetadataFiles, pointer: Location | None, now: float) -> Head:
    listed = sorted(files.files_in(DIRECTORY))
    versions = tuple(file for file in listed if FILE_NAME.fullmatch(file.name))
    pending = any(now - file.time > description.ORPHAN_AGE for file in listed if _FLINK_PENDING.fullmatch(file.name))
    if pointer:
        # The pointer and the location can spell one NameNode differently.
        path = Roots(files.root, pointer._replace(path=files.root.path)).resolve(str(pointer))
        same = (Source.of(DIRECTORY, file) for file in versions if f"{DIRECTORY}/{file.name}" == path)
        return Head(next(same, Source(path)), True, versions, pending)
    if not versions:
        raise MetadataError(DIRECTORY, "it holds no Iceberg metadata file")
    newest = max(versions, key=lambda file: (version_of(file.name) or 0, file.time))
    return Head(Source.of(DIRECTORY, _hinted(files, listed, versions) or newest), False, versions, pending)


def _hinted(files: MetadataFiles, listed: Sequence[File], versions: Sequence[File]) -> File | None:
    """The file that the hint names, if that has no number. A number in the hint can be stale, and is never used."""
    unnumbered = {file.name.partition(".metadata.json")[0]: file for file in versions if version_of(file.name) is None}
    hints = [Source.of(DIRECTORY, file) for file in listed if file.name == HINT]
    if not unnumbered or not hints:
        return None
    [hint] = files.read(parse_hint, hints, None)
    return unnumbered.get(f"v{hint}") or unnumbered.get(hint.partition(".metadata.json")[0])


def replay(files: MetadataFiles, head: Head) -> Ledger:
    try:
        [metadata] = files.read(parse_metadata, [head.current], (files.root, not is_elsewhere(head.current.path)))
    except MetadataError as error:
        error.is_pointer = head.is_pointer
        raise
    lineage = ancestors(metadata, metadata.current)
    manifests, errors = _manifests(files, metadata, lineage[:1])
    entries, more_errors = _entries(files, metadata, manifests)
    if errors or more_errors:
        raise (errors + more_errors)[0]
    live, deletes = _files(metadata, manifests, entries, head.current.path)

    history = _history(files, metadata, lineage, manifests)
    known = {head.current.path, *metadata.previous_versions, *metadata.statistics, *history.metadata}
    live_paths = {file.path for file in live} if history.loaded else set()

    def is_metadata(path: str) -> bool:
        directory, _, name = path.partition("/")
        if path in known or directory != DIRECTORY:
            return path in known
        is_unread_history = not history.is_whole and name.endswith(".avro")
        return name == HINT or is_unread_history or bool(_FLINK_PENDING.fullmatch(name))

    incomplete = shortfall(len(live), lineage[0].total_files, "files") if lineage else None
    danger = incomplete or history.danger or _danger(files, head, metadata, known)
    guess = "no catalog says which of its metadata files is current" if head.is_guess else None
    facts = description.describe(metadata, head.current.path, len(head.versions), manifests)
    return Ledger(
        replace(
            facts, is_guess=head.is_guess, doubt=danger or guess or history.doubt, no_removal=danger or facts.no_removal
        ),
        live,
        deletes,
        earlier=[file for file in history.loaded if file.path not in live_paths],
        retained=history.retained,
        is_metadata=is_metadata,
        # A copy's manifests name the first table's files, and engines read those.
        also_needs=(metadata.location,) if metadata.location.path != files.root.path else (),
    )


class _History(NamedTuple):
    retained: set[str]
    metadata: set[str]
    # What the current snapshot's ancestors loaded.
    loaded: Iterable[DataFile]
    # Every manifest list was read.
    is_whole: bool
    doubt: str | None = None
    danger: str | None = None


def _history(
    files: MetadataFiles, metadata: Metadata, lineage: Sequence[Snapshot], current: Sequence[Manifest]
) -> _History:
    snapshots = list(metadata.snapshots.values())
    lists = {each.manifest_list for each in snapshots if each.manifest_list}
    is_whole = len(snapshots) <= MAX_SNAPSHOTS
    if not is_whole:  # An append keeps all of its parent's files, so the parent has none of its own.
        appended_to = {each.parent for each in snapshots if each.operation == "append"}
        snapshots = [each for each in snapshots if each.id not in appended_to]
    if len(snapshots) > MAX_SNAPSHOTS:
        return _History(set(), lists, (), False, f"it has more than the {MAX_SNAPSHOTS:,} snapshots that are read")
    manifests, errors = _manifests(files, metadata, snapshots)
    current_paths = {manifest.path for manifest in current}
    older = [manifest for manifest in manifests if manifest.path not in current_paths]
    entries, more_errors = _entries(files, metadata, older)
    loads = {each.id: each.time for each in lineage if description.brings_data(each)}
    retained, loaded = set(), {}
    for manifest in older:
        for entry in entries[manifest.path].rows() if manifest.path in entries else ():
            retained.add(entry.path)
            if entry.content == DATA and (time := loads.get(entry.snapshot or manifest.snapshot or 0)):
                loaded[entry.path] = DataFile(entry.path, entry.partition, entry.size, entry.rows, time, False)
    errors += more_errors
    danger = f"part of its history could not be read ({errors[0]})" if errors else None
    known = lists | current_paths | {manifest.path for manifest in manifests}
    return _History(retained, known, list(loaded.values()), is_whole and not errors, danger=danger)


def _manifests(
    files: MetadataFiles, metadata: Metadata, snapshots: Sequence[Snapshot]
) -> tuple[list[Manifest], list[MetadataError]]:
    sources = [Source(each.manifest_list) for each in snapshots if each.manifest_list]
    lists, errors = files.read_some(parse_manifest_list, sources, metadata.roots)
    listed = {source.path: packed.rows() for source, packed in lists.items()}
    errors += [
        MetadataError(
            each.manifest_list, f"corrupt: it lists no manifest, and its snapshot has {each.total_files:,} files"
        )
        for each in snapshots
        if each.manifest_list and each.total_files and listed.get(each.manifest_list) == []
    ]
    found = {manifest.path: manifest for manifests in listed.values() for manifest in manifests}
    unlisted = [Source(path) for each in snapshots for path in each.manifests if path not in found]
    specs, more_errors = files.read_some(parse_spec_id, unlisted, None)
    found |= {source.path: Manifest(source.path, 0, spec, None) for source, spec in specs.items()}
    return list(found.values()), errors + more_errors


def _entries(
    files: MetadataFiles, metadata: Metadata, manifests: Sequence[Manifest]
) -> tuple[dict[str, Packed[Entry]], list[MetadataError]]:
    by_spec = defaultdict(list)
    for manifest in manifests:
        by_spec[manifest.spec].append(Source(manifest.path, manifest.size))
    entries: dict[str, Packed[Entry]] = {}
    errors = []
    for spec, sources in by_spec.items():
        if spec not in metadata.specs:
            errors.append(MetadataError(sources[0].path, f"the table has no partition spec {spec}"))
            continue
        parsed, failed = files.read_some(parse_manifest, sources, (metadata.roots, description.levels(metadata, spec)))
        entries |= {source.path: packed for source, packed in parsed.items()}
        errors += failed
    return entries, errors


def _files(
    metadata: Metadata, manifests: Sequence[Manifest], entries: Mapping[str, Packed[Entry]], version: str
) -> tuple[list[DataFile], list[DeleteFile]]:
    times: dict[int | None, float] = {each.id: each.time for each in metadata.snapshots.values()}
    maintenance = {each.id for each in metadata.snapshots.values() if not description.brings_data(each)}
    live, deletes = [], []
    for manifest in manifests:
        for path, partition, size, rows, content, own_snapshot, has_older_rows in entries[manifest.path].rows():
            snapshot = own_snapshot or manifest.snapshot
            time = times.get(snapshot, 0.0)
            if content == DATA:
                live.append(DataFile(path, partition, size, rows, time, has_older_rows or snapshot in maintenance))
            else:
                deletes.append(DeleteFile(path, partition, rows if content == POSITION_DELETES else 0, time))
        check_count(version, len(live) + len(deletes))
    return live, deletes


def _danger(files: MetadataFiles, head: Head, metadata: Metadata, known: set[str]) -> str | None:
    """Why a file that this table does not use may be in use all the same."""
    if (metadata.is_mirror or is_elsewhere(head.current.path)) and metadata.location.path != files.root.path:
        return f"its metadata says that it lies at {metadata.location}"
    if not description.collects_garbage(metadata):
        return "its gc.enabled is false, so other tables may use its files"
    if head.flink_pending:
        return "a Flink job left a pending manifest, whose files it commits when it is restored"
    # Each table counts its versions from the start, so one that shares the location uses the same numbers or higher.
    uses = Counter(version_of(file.name) for file in head.versions)
    current = version_of(head.current.path.rpartition("/")[2]) or 0
    tracked = [version_of(path.rpartition("/")[2]) or 0 for path in metadata.previous_versions]
    oldest = min(tracked, default=current)
    suspects = [
        Source.of(DIRECTORY, file)
        for file in sorted(head.versions, key=lambda file: file.time)
        if f"{DIRECTORY}/{file.name}" not in known
        and (uses[version_of(file.name)] > 1 or (version_of(file.name) or 0) >= oldest)
    ]
    uuids, _ = files.read_some(parse_uuid, suspects[-NAMESAKES_TO_OPEN:], None)
    if any(uuid != str(metadata.uuid) for uuid in uuids.values()):
        return "another Iceberg table has metadata in the same location"
    return None
