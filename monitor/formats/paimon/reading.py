"""Recognises a Paimon table, and reads it by its newest snapshot."""

from collections.abc import Callable

from monitor.formats.lake.ledger import Ledger
from monitor.formats.lake.metadata_files import MetadataFiles
from monitor.formats.lake.reading import LakeReader
from monitor.formats.paimon.head import Head, find_head
from monitor.formats.paimon.replay import replay
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.model.records import Definition, TableRecord


class PaimonReader(LakeReader[Head]):
    name = "paimon"
    signature = r"schema/schema-\d+"
    metadata_directories = frozenset(
        {"schema", "snapshot", "manifest", "index", "tag", "branch", "changelog", "consumer", "statistics", "metadata"}
    )
    opened_directories = frozenset({"schema", "snapshot", "manifest", "tag", "branch", "changelog", "consumer"})

    def is_on_disk(self, root: Listing, list_child: Callable[[str], Listing]) -> bool:
        return "schema" in dict(root.directories) and any(
            name.startswith("schema-") for name in list_child("schema").names
        )

    def is_declared(self, record: TableRecord, definition: Definition) -> bool:
        """Paimon's catalog also holds tables of plain files."""
        return record.parameter("type") != "format-table" and super().is_declared(record, definition)

    def define(self, record: TableRecord, definition: Definition) -> Definition:
        return definition._replace(location=record.parameter("paimon_location") or definition.location)

    def find_head(self, files: MetadataFiles, pointer: Location | None, now: float) -> Head:
        return find_head(files, now)

    def replay(self, files: MetadataFiles, head: Head) -> Ledger:
        return replay(files, head)


READER = PaimonReader()
