"""The sample's catalog, held in memory, so that the demo needs no server."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hmsclient.genthrift.hive_metastore import ttypes

from monitor.catalog.records import partition_record, table_record
from monitor.model.records import PartitionRecord, TableRecord, Uncommitted


@dataclass
class MemoryMetastore:
    # Database -> table -> its record.
    records: dict[str, dict[str, ttypes.Table]] = field(default_factory=dict)
    # (database, table) -> partition name -> its record.
    registered: dict[tuple[str, str], dict[str, ttypes.Partition]] = field(default_factory=dict)
    writes: dict[tuple[str, str], Uncommitted] = field(default_factory=dict)
    down: str | None = None

    def catalogs(self) -> list[str]:
        return []

    def databases(self) -> list[str]:
        return list(self.records)

    def database_location(self, database: str) -> str | None:
        return None

    def table_names(self, database: str) -> list[str]:
        return list(self.records[database])

    def tables(self, database: str, names: Sequence[str]) -> list[TableRecord]:
        return [table_record(record) for name, record in self.records[database].items() if name in names]

    def partition_names(self, database: str, table: str) -> list[str]:
        return list(self.registered[database, table])

    def partition_names_under(self, database: str, table: str, value: str) -> list[str]:
        return [name for name, partition in self.registered[database, table].items() if partition.values[0] == value]

    def partitions(self, database: str, table: str, names: Sequence[str]) -> list[PartitionRecord]:
        return [partition_record(self.registered[database, table][name]) for name in names]

    def uncommitted(self, database: str, table: str) -> Uncommitted | None:
        return self.writes.get((database, table))

    def reset(self) -> None:
        """There are no connections to close."""
