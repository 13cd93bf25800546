"""What the Metastore stores, free of Thrift."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from monitor.model.tables import Column


class TableRecord(NamedTuple):
    database: str
    name: str
    # Such as EXTERNAL_TABLE or VIRTUAL_VIEW.
    kind: str
    owner: str | None
    location: str | None
    input_format: str
    columns: tuple[Column, ...]
    partition_keys: tuple[Column, ...]
    buckets: int
    parameters: Mapping[str, str]
    serde_parameters: Mapping[str, str]
    # The SQL of a view.
    view_text: str = ""
    # By the Metastore's clock. Zero if it does not say.
    created: float = 0.0

    def parameter(self, name: str, default: str = "") -> str:
        """Engines differ in the case of a parameter's name. Give it in lower case."""
        return next((value for key, value in self.parameters.items() if key.lower() == name), default)

    def numbered_keys(self, pattern: str) -> tuple[Column, ...]:
        """Partition keys that an engine keeps in parameters. The pattern's one group is a key's position."""
        found = ((re.fullmatch(pattern, key), name) for key, name in self.parameters.items())
        numbered = sorted((int(match[1]), name) for match, name in found if match)
        return tuple(Column(name.lower()) for _, name in numbered)


class PartitionRecord(NamedTuple):
    values: tuple[str, ...]
    location: str | None
    input_format: str
    # None if the Metastore does not say.
    buckets: int | None = None
    created: float = 0.0


class Uncommitted(NamedTuple):
    """The writes to a transactional table that readers pass over, by their ids."""

    open: frozenset[int] = frozenset()
    aborted: frozenset[int] = frozenset()
    # The open and aborted transactions of the whole Metastore. A compaction puts its own in a directory's name.
    transactions: frozenset[int] = frozenset()


class Definition(NamedTuple):
    """What a record means. Some engines leave placeholders in Hive's fields, and keep the truth in parameters."""

    origin: str
    # The connector or data source that holds the rows, in lower case.
    provider: str
    location: str | None
    # None when only the directories can tell.
    partition_keys: tuple[Column, ...] | None
    # Whether the engine keeps the Metastore's list of partitions.
    tracks_partitions: bool
    # Text that names the format of the files, if anything does.
    file_description: str
    buckets: int
    writer_options: Mapping[str, str]
    # The file that holds the table's current state, in a format whose commits go through the Metastore.
    pointer: str | None = None
    # What only its format needs to know. Each format names its own.
    traits: frozenset[str] = frozenset()
