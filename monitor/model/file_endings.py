"""The format that a file's name states, and the one that a definition declares."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from monitor.model.facts import Ending

TITLES = {"parquet": "Parquet", "orc": "ORC", "avro": "Avro", "text": "text", "archive": "archive"}
_FORMATS = {
    "parquet": "parquet",
    "parq": "parquet",
    "orc": "orc",
    "avro": "avro",
    "zip": "archive",
    "xlsx": "archive",
    # The other formats compress inside the file, so only text is named after a codec alone.
    **dict.fromkeys(("csv", "tsv", "json", "jsonl", "ndjson", "txt", "xml", "log", "gz", "bz2", "deflate"), "text"),
}
_ENDING = re.compile(
    rf"\.(?:{'|'.join(_FORMATS)})(?:\.(?:gz|gzip|bz2|deflate|snappy|zst|zstd|lz4|lzo))?(?=/)", re.IGNORECASE | re.ASCII
)
_DECLARED = re.compile(r"(parquet|orc|avro)|^(?:csv|json|text)\b|textinputformat$", re.IGNORECASE | re.ASCII)


def endings_of(names: Sequence[str]) -> tuple[Ending, ...]:
    """Hive, Flink and Trino give most of their files no ending, and those are left out."""
    found = _ENDING.findall("/".join(names) + "/")
    return tuple([Ending(text, found.count(text)) for text in dict.fromkeys(found)])


def combine_endings(endings: Iterable[Ending]) -> tuple[Ending, ...]:
    counts: Counter[str] = Counter()
    for text, files in endings:
        counts[text] += files
    return tuple(map(Ending._make, counts.items()))


def format_of(ending: Ending) -> str:
    return _FORMATS[ending.text.split(".")[1].casefold()]


def declared_format(description: str) -> str | None:
    """From the class of an input format, or the name of a data source. None for one whose files could be anything."""
    match = _DECLARED.search(description)
    return (match[1] or "text").lower() if match else None
