"""All that the monitor asks of a Metastore."""

from collections.abc import Sequence
from typing import Protocol

from monitor.model.records import PartitionRecord, TableRecord, Uncommitted

PARTITIONS_PER_CALL = 500


class Metastore(Protocol):
    """Calls raise NotFoundError or ReadError."""

    # Why no server answers. Until `reset`, calls then fail at once, so an outage costs a scan only one timeout.
    down: str | None

    def catalogs(self) -> list[str]:
        """All that the server has, whichever one the other calls read."""

    def databases(self) -> list[str]: ...

    def database_location(self, database: str) -> str | None: ...

    def table_names(self, database: str) -> list[str]: ...

    def tables(self, database: str, names: Sequence[str]) -> list[TableRecord]:
        """One that has been dropped is left out."""

    def partition_names(self, database: str, table: str) -> list[str]: ...

    def partition_names_under(self, database: str, table: str, value: str) -> list[str]:
        """Those with this value for the first key."""

    def partitions(self, database: str, table: str, names: Sequence[str]) -> list[PartitionRecord]:
        """In no particular order. One that has been dropped is left out."""

    def uncommitted(self, database: str, table: str) -> Uncommitted | None:
        """None where the Metastore does not say."""

    def reset(self) -> None:
        """Close idle connections, and let the next call try the servers again."""
