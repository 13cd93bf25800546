"""Lists the small files that say where a table stands. The hints LATEST and EARLIEST can be stale, and are not read."""

import re
from typing import NamedTuple

from monitor.formats.lake.metadata_files import MetadataError, MetadataFiles, Source
from monitor.model.text import HOUR

MAX_BRANCHES = 100
BRANCH_PARTS = ("snapshot", "tag", "changelog")
# A new table has manifests and no snapshot only while its first commit runs.
FIRST_COMMIT = HOUR


class Head(NamedTuple):
    schema: Source
    # Oldest first.
    snapshots: tuple[Source, ...]
    # Tags, long-lived changelogs, and the snapshots, tags and changelogs of branches.
    others: tuple[Source, ...]
    consumers: tuple[Source, ...]
    branches: int


def find_head(files: MetadataFiles, now: float) -> Head:
    # Expiry can turn a snapshot into a changelog, so the snapshots are listed first.
    snapshots = _numbered(files, "snapshot")
    schemas = _numbered(files, "schema")
    if not schemas:
        raise MetadataError("schema", "it holds no Paimon schema")
    present = {name for name, _ in files.listing("").directories}
    branches = sorted(name for name, _ in files.listing("branch").directories) if "branch" in present else []
    directories: list[str] = [name for name in ("tag", "changelog") if name in present]
    directories += [f"branch/{name}/{part}" for name in branches[:MAX_BRANCHES] for part in BRANCH_PARTS]
    others = tuple(source for directory in directories for source in _named(files, directory))
    if not snapshots and not others and any(now - file.time > FIRST_COMMIT for file in files.files_in("manifest")):
        raise MetadataError("snapshot", "it holds no snapshot, although the table has manifests")
    consumers = _named(files, "consumer") if "consumer" in present else ()
    return Head(schemas[-1], snapshots, others, consumers, len(branches))


def _named(files: MetadataFiles, directory: str) -> tuple[Source, ...]:
    """Each directory's files are named after it, as in `tag/tag-first`."""
    prefix = f"{directory.rpartition('/')[2]}-"
    return tuple(
        Source.of(directory, file) for file in sorted(files.files_in(directory)) if file.name.startswith(prefix)
    )


def _numbered(files: MetadataFiles, directory: str) -> tuple[Source, ...]:
    sources = [source for source in _named(files, directory) if re.fullmatch(r"[a-z/]+-[0-9]+", source.path)]
    return tuple(sorted(sources, key=number_of))


def number_of(source: Source) -> int:
    return int(source.path.rpartition("-")[2])
