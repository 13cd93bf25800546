"""Reads a manifest in Avro or ORC. Its first bytes say which, since a table can change `manifest.format`."""

from collections.abc import Collection, Iterator
from typing import Any

from monitor.formats import avro
from monitor.model.errors import ReadError


def records(content: bytes, wanted: Collection[str], whole: Collection[str] = ()) -> Iterator[Any]:
    if content.startswith(b"PAR1"):
        raise ReadError("manifests in Parquet are not supported; Avro and ORC are")
    if content.startswith(b"ORC"):
        return _orc_records(content, {*wanted, *whole})
    return avro.records(content, wanted, whole)


def _orc_records(content: bytes, wanted: Collection[str]) -> Iterator[Any]:
    import pyarrow
    from pyarrow import orc

    file = orc.ORCFile(pyarrow.BufferReader(content))
    if file.nrows > avro.MAX_RECORDS:
        raise ReadError(f"it has more than the limit of {avro.MAX_RECORDS:,} records")
    columns = []
    for field in (each for each in file.schema if each.name in wanted):
        is_struct = pyarrow.types.is_struct(field.type)
        columns += (
            [f"{field.name}.{each.name}" for each in field.type if each.name in wanted] if is_struct else [field.name]
        )
    room = avro.MAX_INFLATED_BYTES
    for batch in file.read(columns).to_batches():
        room -= batch.nbytes
        if room < 0:
            raise ReadError(f"it inflates to more than the limit of {avro.MAX_INFLATED_BYTES >> 20} MiB")
        yield from batch.to_pylist()
