"""Turns Hive's Thrift structures, in which any field may be absent, into plain records."""

from typing import Any

from monitor.model.records import PartitionRecord, TableRecord
from monitor.model.tables import Column


def table_record(table: Any) -> TableRecord:
    storage = table.sd
    return TableRecord(
        database=table.dbName,
        name=table.tableName,
        kind=table.tableType or "",
        owner=table.owner or None,
        location=(storage and storage.location) or None,
        input_format=(storage and storage.inputFormat) or "",
        columns=tuple(Column(column.name, column.type) for column in (storage and storage.cols) or ()),
        partition_keys=tuple(Column(key.name.lower(), key.type) for key in table.partitionKeys or ()),
        buckets=max((storage and storage.numBuckets) or 0, 0),
        parameters=dict(table.parameters or {}),
        serde_parameters=dict((storage and storage.serdeInfo and storage.serdeInfo.parameters) or {}),
        view_text=f"{table.viewExpandedText or ''} {table.viewOriginalText or ''}".strip(),
        created=table.createTime or 0,
    )


def partition_record(partition: Any) -> PartitionRecord:
    storage = partition.sd
    location, input_format = (storage.location, storage.inputFormat) if storage else (None, None)
    buckets = max(storage.numBuckets, 0) if storage and storage.numBuckets is not None else None
    return PartitionRecord(
        tuple(partition.values), location or None, input_format or "", buckets, partition.createTime or 0
    )
