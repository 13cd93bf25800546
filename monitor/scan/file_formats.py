"""Judges short files by their partition's own format, which only the Metastore knows."""

from collections.abc import Iterable, Iterator

from monitor.model.facts import Partition
from monitor.model.short_files import in_format
from monitor.model.tables import Table
from monitor.scan.comparison import Registration


def settle_short_files(
    partitions: Iterable[Partition], table: Table, registration: Registration
) -> Iterator[Partition]:
    for partition in partitions:
        if partition.contents.short:
            yield partition._replace(contents=in_format(partition.contents, _format_of(partition, table, registration)))
        else:
            yield partition


def _format_of(partition: Partition, table: Table, registration: Registration) -> str:
    entry = registration.entries.get(partition.registered_as or "")
    # Other engines store a placeholder there, and read every partition in the table's format.
    if entry and entry.input_format and table.origin == "hive":
        return entry.input_format
    is_unknown = registration.error and not entry
    return "" if is_unknown else table.file_format or ""
