"""The compression of Parquet and ORC files, where their names or their table's properties show it."""

import re

from monitor.model.records import TableRecord

# For each file format: how a name or a property spells a codec, and how Spark's setting does.
_COMMON = {name: name for name in ("snappy", "zstd", "lz4", "lzo")}
_SPELLINGS = {
    "parquet": _COMMON
    | {"gz": "gzip", "gzip": "gzip", "br": "brotli", "brotli": "brotli", "none": "uncompressed"}
    | {"lz4hadoop": "lz4", "lz4raw": "lz4_raw", "lz4_raw": "lz4_raw", "uncompressed": "uncompressed"},
    "orc": _COMMON | {"zlib": "zlib", "none": "none", "uncompressed": "none"},
}
# The property that both Hive and Spark read. Spark lets `compression` outrank it.
PROPERTIES = {"parquet": "parquet.compression", "orc": "orc.compress"}
_SUFFIX = re.compile(r"\.(\w+)\.(parquet|orc)$")


def codec_in_name(name: str) -> str | None:
    """As in part-00000-c000.zstd.parquet."""
    suffix = _SUFFIX.search(name)
    return _SPELLINGS[suffix[2]].get(suffix[1]) if suffix else None


def codec_in_properties(file_format: str | None, record: TableRecord) -> str | None:
    if file_format not in PROPERTIES:
        return None
    by_key = {key.lower(): value for key, value in {**record.serde_parameters, **record.parameters}.items()}
    given = by_key.get("compression") or by_key.get(PROPERTIES[file_format], "")
    return _SPELLINGS[file_format].get(given.strip().lower())
