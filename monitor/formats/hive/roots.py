"""Tells a table with no metadata from the directories above it."""

import re

from monitor import formats
from monitor.model.facts import Listing
from monitor.model.names import is_hidden
from monitor.model.partitions import looks_like_partition
from monitor.writers.hive import UNION_DIRECTORY, UNSKEWED_DIRECTORY
from monitor.writers.names import LOG_DIRECTORIES, is_staging_directory, is_staging_inside

_DATA_FILE = re.compile(r"\.?(compacted-)?part-|\d{6}_\d|_SUCCESS$|.+\.(parquet|orc|avro)$")


def is_table_root(listing: Listing) -> bool:
    """Whether a directory is a table's root, not a database or warehouse with perhaps a stray file."""
    directories = [name for name, _ in listing.directories]
    if any(name.endswith(".db") for name in directories):
        return False
    own = [name for name in directories if _belongs_to_a_table(name)]
    others = [
        name for name in directories if not (is_hidden(name) or is_staging_directory(name) or _belongs_to_a_table(name))
    ]
    if not others:
        return bool(own or listing.names) or any(map(is_staging_inside, directories))
    return any("=" in name for name in own) or len(own) > len(others) or any(map(_DATA_FILE.match, listing.names))


def _belongs_to_a_table(name: str) -> bool:
    return (
        looks_like_partition(name)
        or name.startswith((UNION_DIRECTORY, UNSKEWED_DIRECTORY))
        or name in LOG_DIRECTORIES
        or any(reader.divide([name]) for reader in formats.readers())
    )
