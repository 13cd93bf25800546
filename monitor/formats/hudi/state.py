"""What a scan learns of a Hudi table, and of each of its partitions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from monitor.model.facts import Contents, Pile, TableFacts


class FileGroups(NamedTuple):
    """A Hudi partition, as its timeline explains it."""

    log_files: int
    # When its oldest surviving file was committed.
    committed_at: float
    log_only_since: float | None
    # When the oldest superseded file stopped being live.
    superseded_at: float | None
    uncommitted: tuple[tuple[str, Pile], ...]
    duplicate_buckets: tuple[str, ...]


class Instant(NamedTuple):
    """A Hudi instant. `time` is its file's modification time, since `id` is in the writer's unknown zone."""

    id: str
    action: str
    time: float
    # The completion id from table version 8; before that, `id`.
    completion: str = ""


class Replacement(NamedTuple):
    """What a replace commit did."""

    # Partition path -> the file ids that it retired.
    retired: Mapping[str, frozenset[str]]
    # An overwrite does. Clustering and dropping a partition do not.
    brings_data: bool


@dataclass(frozen=True)
class Timeline:
    version: int
    merge_on_read: bool
    commits: Mapping[str, Instant]
    pending: Mapping[str, Instant]
    # Instants before this one were archived, and so are committed.
    start: str
    last_clean: float | None
    replacements: Mapping[str, Replacement]
    is_keyed: bool = False

    @property
    def ingests(self) -> list[Instant]:
        """The commits that brought new data. A merge-on-read table's plain commits are compactions."""
        action = "deltacommit" if self.merge_on_read else "commit"
        overwrites = {key for key, replacement in self.replacements.items() if replacement.brings_data}
        return [commit for commit in self.commits.values() if commit.action == action or commit.id in overwrites]


def timeline_of(facts: TableFacts) -> Timeline | None:
    return facts.state if isinstance(facts.state, Timeline) else None


def groups_of(contents: Contents) -> FileGroups | None:
    return contents.state if isinstance(contents.state, FileGroups) else None
