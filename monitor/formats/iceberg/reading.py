"""Recognises an Iceberg table, and reads it by the Metastore's pointer or as a Hadoop table."""

from collections.abc import Callable

from monitor.formats.iceberg.metadata import DIRECTORY, FILE_NAME
from monitor.formats.iceberg.replay import Head, find_head, replay
from monitor.formats.lake.ledger import Ledger
from monitor.formats.lake.metadata_files import MetadataFiles
from monitor.formats.lake.reading import LakeReader
from monitor.model.facts import Listing
from monitor.model.location import Location
from monitor.model.records import Definition, TableRecord


class IcebergReader(LakeReader[Head]):
    name = "iceberg"
    signature = rf"{DIRECTORY}/[^/]+\.metadata\.json.*"
    metadata_directories = frozenset({DIRECTORY})
    opened_directories = metadata_directories

    def is_on_disk(self, root: Listing, list_child: Callable[[str], Listing]) -> bool:
        return DIRECTORY in dict(root.directories) and any(map(FILE_NAME.fullmatch, list_child(DIRECTORY).names))

    def define(self, record: TableRecord, definition: Definition) -> Definition:
        # Hive can also register a Hadoop table, whose writers never move the Metastore's pointer.
        is_by_location = record.parameter("iceberg.catalog") == "location_based_table"
        return definition._replace(pointer=None if is_by_location else record.parameter("metadata_location") or None)

    def find_head(self, files: MetadataFiles, pointer: Location | None, now: float) -> Head:
        return find_head(files, pointer, now)

    def replay(self, files: MetadataFiles, head: Head) -> Ledger:
        return replay(files, head)


READER = IcebergReader()
