"""Recognises a Delta table, and reads it by its log."""

from collections.abc import Callable

from monitor.formats.delta.log_names import DIRECTORY, Log, parse_log
from monitor.formats.delta.replay import replay
from monitor.formats.lake.ledger import Ledger
from monitor.formats.lake.metadata_files import MetadataError, MetadataFiles
from monitor.formats.lake.reading import LakeReader
from monitor.model.facts import Listing
from monitor.model.location import Location


class DeltaReader(LakeReader[Log]):
    name = "delta"
    signature = f"{DIRECTORY}/.+"
    metadata_directories = frozenset({"metadata"})
    opened_directories = frozenset({DIRECTORY})

    def is_on_disk(self, root: Listing, list_child: Callable[[str], Listing]) -> bool:
        return DIRECTORY in dict(root.directories)

    def find_head(self, files: MetadataFiles, pointer: Location | None, now: float) -> Log:
        try:
            return parse_log(files.files_in(DIRECTORY))
        except MetadataError:  # A listing that runs beside the log's cleaner can show a gap that never was.
            return parse_log(files.files_in(DIRECTORY))

    def replay(self, files: MetadataFiles, head: Log) -> Ledger:
        return replay(files, head)


READER = DeltaReader()
