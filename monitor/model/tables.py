"""What the catalog knows about a table before any of its files are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from monitor.model.location import Location

INTEGER_BITS = {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}


class Column(NamedTuple):
    name: str
    type: str = "string"


@dataclass(frozen=True)
class Table:
    database: str
    name: str
    location: Location | None
    format: str = "hive"
    # None when only the directories can tell.
    partition_keys: tuple[Column, ...] | None = None
    columns: tuple[Column, ...] = ()
    # The options that tell its writer when to roll files and commit partitions.
    writer_options: Mapping[str, str] = field(default_factory=dict)
    file_format: str | None = None
    # The same, or "text", where its definition says that much.
    declared_format: str | None = None
    # The compression that its properties ask for.
    codec: str | None = None
    buckets: int = 0
    # What only its format needs to know.
    traits: frozenset[str] = frozenset()
    # Whether DROP may delete its files too.
    drop_deletes: bool = False
    # The engine that defined it, or "path" for a bare directory.
    origin: str = "path"
    # The Metastore tables that should list its partitions: none, itself, or itself and its aliases.
    registers_in: tuple[str, ...] = ()
    # Other names that its format registers for the same files.
    aliases: tuple[str, ...] = ()
    owner: str | None = None
    is_deprecated: bool = False
    # The labels that its owner and properties give it.
    labels: Mapping[str, str] = field(default_factory=dict)
    # What the property that `priority_from` names holds, which may be no priority at all.
    priority: str = ""
    # For a view, materialized or not: every `db.table` that its text may mean.
    reads: frozenset[str] = frozenset()
    # When the Metastore's record last changed, or zero. Every load can move it, and that makes it no other table.
    changed_at: float = field(default=0.0, compare=False)
    # The file that holds its current state. Each commit moves it, and the table is still the same table.
    pointer: Location | None = field(default=None, compare=False)
    skip_reason: str | None = None
    # Why the Metastore could not give its definition.
    error: str | None = None
    # Where `location` really is, if that is spelled otherwise: a viewfs mount's target, for one.
    resolved: Location | None = None

    @property
    def full_name(self) -> str:
        return f"{self.database}.{self.name}"

    @property
    def full_names(self) -> list[str]:
        return [f"{self.database}.{name}" for name in (self.name, *self.aliases)]

    def place_of(self, location: Location) -> Location:
        """One of the table's directories, in the spelling that every table on that directory shares."""
        path = location.relative_to(self.location) if self.location else None
        return (self.resolved.child(path) if self.resolved and path is not None else location).canonical

    @property
    def integer_keys(self) -> frozenset[str]:
        return frozenset(key.name for key in self.partition_keys or () if key.type in INTEGER_BITS)
