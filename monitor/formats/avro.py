"""Reads Avro metadata, within a limit on what it inflates to."""

import bz2
import json
import lzma
import sys
import zlib
from collections.abc import Collection, Iterator, Mapping
from io import BytesIO
from typing import Any

from monitor.model.errors import ReadError

# Writers aim at manifests of 8 MiB, which inflate to a few tens.
MAX_INFLATED_BYTES = 256 << 20
MAX_RECORDS = 5_000_000
_SYNC_BYTES = 16
_HEADER = {
    "type": "record",
    "name": "header",
    "fields": [
        {"name": "magic", "type": {"type": "fixed", "name": "magic", "size": 4}},
        {"name": "meta", "type": {"type": "map", "values": "bytes"}},
        {"name": "sync", "type": {"type": "fixed", "name": "sync", "size": _SYNC_BYTES}},
    ],
}


def records(content: bytes, wanted: Collection[str], whole: Collection[str] = ()) -> Iterator[Any]:
    """Keeps the `wanted` fields at any depth, and all that is inside the fields named in `whole`.

    Column statistics are most of a manifest, and skipping them halves the time.
    """
    import fastavro

    def pruned(schema: Any) -> Any:
        if isinstance(schema, list):
            return [pruned(option) for option in schema]
        if not isinstance(schema, dict) or schema["type"] != "record":
            return schema
        kept = [field for field in schema["fields"] if field["name"] in wanted or field["name"] in whole]
        return schema | {
            "fields": [field if field["name"] in whole else field | {"type": pruned(field["type"])} for field in kept]
        }

    schema = pruned(json.loads(header(content)["avro.schema"]))
    _check_limits(content)
    return fastavro.reader(BytesIO(content), schema)


def header(content: bytes) -> Mapping[str, str]:
    import fastavro
    from fastavro.schema import SchemaParseException, UnknownType

    if not fastavro.is_avro(BytesIO(content)):
        raise ValueError("it is not an Avro file")
    try:
        return fastavro.reader(BytesIO(content)).metadata
    except (UnknownType, SchemaParseException):
        raise ValueError("its Avro schema is damaged") from None


def _check_limits(content: bytes) -> None:
    """fastavro inflates a whole block, however large that is, so the blocks are measured first."""
    from fastavro import schemaless_reader

    file = BytesIO(content)
    head: Any = schemaless_reader(file, _HEADER)
    codec, room, count = head["meta"].get("avro.codec", b"null"), MAX_INFLATED_BYTES, 0
    while file.tell() < len(content):
        in_block: Any = schemaless_reader(file, "long")
        block: Any = schemaless_reader(file, "bytes")
        file.read(_SYNC_BYTES)
        count += max(in_block, 0)
        room -= _inflated_size(codec, block, room + 1)
        if room < 0:
            raise ReadError(f"it inflates to more than the limit of {MAX_INFLATED_BYTES >> 20} MiB")
        if count > MAX_RECORDS:
            raise ReadError(f"it has more than the limit of {MAX_RECORDS:,} records")


def _inflated_size(codec: bytes, block: bytes, most: int) -> int:
    if codec == b"deflate":
        return len(zlib.decompressobj(-zlib.MAX_WBITS).decompress(block, most))
    if codec == b"zstandard":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        with zstd.open(BytesIO(block)) as stream:
            return len(stream.read(most))
    if codec in (b"bzip2", b"xz"):
        with (bz2 if codec == b"bzip2" else lzma).open(BytesIO(block)) as other:
            return len(other.read(most))
    if codec == b"snappy":
        from cramjam import snappy

        return int(snappy.decompress_raw_len(block))
    if codec != b"null":
        raise ReadError(f"the Avro codec {codec[:20].decode(errors='replace')} is not supported")
    return len(block)
