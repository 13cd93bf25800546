"""How Flink's Hive catalog stores a table and its options."""

from collections.abc import Mapping

from monitor.flink.options import PREFIXES
from monitor.model.records import Definition, TableRecord

_OWN = "flink."


def define(record: TableRecord, seems: Definition) -> Definition:
    own = {key.removeprefix(_OWN): value for key, value in record.parameters.items() if key.startswith(_OWN)}
    connector = own.get("connector") or own.get("connector.type")
    is_generic = record.parameter("is_generic").lower()
    only_flink_reads_it = is_generic == "true" if is_generic else connector is not None
    if not only_flink_reads_it:
        return seems._replace(writer_options=_sink_options(record.parameters))
    return seems._replace(
        origin="flink",
        provider=(connector or "unknown").lower(),
        location=own.get("path") or own.get("connector.path"),
        partition_keys=record.numbered_keys(r"flink\.partition\.keys\.(\d+)\.name"),
        tracks_partitions=False,
        file_description=own.get("format", ""),
        writer_options=_sink_options(own),
    )


def _sink_options(options: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in options.items() if key.startswith(PREFIXES)}
