"""What a scan learns of a transactional partition."""

from typing import NamedTuple

from monitor.model.facts import Contents
from monitor.model.tables import Table

# The trait of a table whose rows are never updated.
INSERT_ONLY = "insert_only"


class Delta(NamedTuple):
    time: float
    size: int


class AcidDirectories(NamedTuple):
    base_size: int
    deltas: tuple[Delta, ...]
    obsolete: int
    obsolete_since: float
    # The time of each directory that only aborted transactions wrote, oldest first.
    aborted: tuple[float, ...]


def lightest_compaction(table: Table) -> str:
    """Hive 3.1 passes over a minor compaction of an insert-only table."""
    return "major" if INSERT_ONLY in table.traits else "minor"


def directories_of(contents: Contents) -> AcidDirectories | None:
    return contents.state if isinstance(contents.state, AcidDirectories) else None
