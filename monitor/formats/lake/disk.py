"""Sets the files on disk against those that the metadata knows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from monitor import formats
from monitor.formats.lake.ledger import Ledger
from monitor.formats.lake.metadata_files import is_elsewhere
from monitor.formats.lake.state import Disk, Lost, Tally
from monitor.model.facts import File

# Checksums, markers and staging. No format's cleaner takes them for orphans.
HIDDEN = ("_", ".")


def files_by_use(
    ledger: Ledger, directories: Mapping[str, Sequence[File]], orphaned_before: float
) -> dict[str, list[File]]:
    """For each field of Disk, its files, named by their paths under the root."""
    live = {file.path for file in ledger.files} | {file.path for file in ledger.deletes} | ledger.indexes
    uses: dict[str, list[File]] = {use: [] for use in Disk._fields}
    for directory, files in directories.items():
        prefix = f"{directory}/" if directory else ""
        is_hidden = any(level.startswith(HIDDEN) and "=" not in level for level in directory.split("/"))
        for name, size, time in files:
            path = prefix + name
            key = name if ledger.by_name else path
            if key in live:
                use = "live"
            elif key in ledger.removed or path.startswith(ledger.short_lived):
                time = max(time, ledger.removed.get(key, 0.0))
                use = "orphaned" if time < orphaned_before else "retained"
            elif key in ledger.retained:
                use = "retained"
            elif ledger.is_metadata(path) or (name.startswith(HIDDEN) and not is_hidden):
                use = "metadata"
            elif time < orphaned_before and not is_hidden:
                use = "orphaned"
            else:
                use = "undecided"
            uses[use].append(File(path, size, time))
    return uses


def tally(files: Sequence[File]) -> Tally:
    return Tally(len(files), sum([file.size for file in files]))


def added(one: Tally, other: Tally) -> Tally:
    return Tally(one.files + other.files, one.size + other.size)


def other_table(unknown: Sequence[File], own_format: str) -> str | None:
    """Says so if another table lies inside this one, whose files would all look like orphans."""
    signatures = {reader.name: reader.signature for reader in formats.readers() if reader.signature}
    nested = re.compile(f"(.+)/(?:{'|'.join(signatures.values())})")
    beside = re.compile("|".join(signature for name, signature in signatures.items() if name != own_format))
    for file in unknown:
        if match := nested.fullmatch(file.name):
            return f"another table lies inside it, at {match[1]}"
        if beside.fullmatch(file.name):
            return f"another table has its metadata in the same directory, such as {file.name}"
    return None


def times_on_disk(ledger: Ledger, directories: Mapping[str, Sequence[File]]) -> dict[str, float]:
    """By the ledger's own spelling of each path."""
    times = {}
    for directory, files in directories.items():
        prefix = f"{directory}/" if directory and not ledger.by_name else ""
        times.update({prefix + name: time for name, _, time in files})
    return times


class LiveFile(NamedTuple):
    path: str
    partition: str


def absent_files(ledger: Ledger, on_disk: Mapping[str, float]) -> set[LiveFile]:
    """Live files that the walk did not find. It does not leave the root, so those elsewhere are not looked for."""
    return {
        LiveFile(file.path, file.partition)
        for files in (ledger.files, ledger.deletes)
        for file in files
        if file.path not in on_disk and file.path and not is_elsewhere(file.path)
    }


def short_files(ledger: Ledger, on_disk: Iterable[File]) -> dict[str, LiveFile]:
    """The live files that are shorter than the metadata says, by their paths under the root."""
    live = {file.path: file for file in ledger.files}
    return {
        path: LiveFile(file.path, file.partition)
        for path, size, _ in on_disk
        if (file := live.get(path.rpartition("/")[2] if ledger.by_name else path)) and size < file.size
    }


def repeated_files(ledger: Ledger) -> set[LiveFile]:
    counts = Counter([file.path for file in ledger.files])
    if len(counts) == len(ledger.files):
        return set()
    return {LiveFile(file.path, file.partition) for file in ledger.files if counts[file.path] > 1}


def lost_by_partition(kind: Literal["data", "short", "repeated"], files: Iterable[LiveFile]) -> tuple[Lost, ...]:
    paths = defaultdict(list)
    for file in files:
        paths[file.partition].append(file.path)
    return tuple(Lost(kind, len(each), min(each), partition or None) for partition, each in sorted(paths.items()))
