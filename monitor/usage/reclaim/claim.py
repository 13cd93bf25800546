"""One line of the list."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from monitor.judge.fixes import trash
from monitor.judge.fixes.quoting import UnspellableError, shell_word
from monitor.model.batches import batches
from monitor.model.location import Location

Kind = Literal["compaction", "dormant", "unowned", "trash", "scratch", "retention", "leftover", "superseded"]

# Well below what a shell takes on one line.
PATHS_PER_COMMAND = 50
STAGING_RISK = "It is the output of a job that failed. Make sure that the job was run again."


class Part(NamedTuple):
    """A file or directory that would be removed, or the files that would go from one directory."""

    location: Location
    inodes: int
    size: int
    # Zero when unknown.
    last_write: float
    last_read: float = 0.0
    owner: str | None = None


class Claim(NamedTuple):
    kind: Kind
    location: Location
    parts: Sequence[Part]
    summary: str
    commands: Sequence[str]
    risk: str
    table: str | None = None
    owner: str | None = None
    # Whether each part goes as a whole.
    removes_parts: bool = True
    team: str | None = None

    @property
    def inodes(self) -> int:
        return sum([part.inodes for part in self.parts])

    @property
    def size(self) -> int:
        return sum([part.size for part in self.parts])

    @property
    def last_write(self) -> float | None:
        return max([part.last_write for part in self.parts]) or None

    @property
    def last_read(self) -> float | None:
        return max([part.last_read for part in self.parts]) or None


def removal(parts: Sequence[Part]) -> list[str]:
    return [trash.removal(part.location for part in batch) for batch in batches(parts, PATHS_PER_COMMAND)]


def in_hive(statement: str) -> str:
    return f'beeline -u "$HIVE_URL" -e {shell_word(statement)}'


def can_be_spelled(location: Location) -> bool:
    try:
        shell_word(location.path)
    except UnspellableError:
        return False
    return True
