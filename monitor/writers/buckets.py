"""Which bucket a file belongs to. Every engine allows a bucket to have several files, or none."""

import re
from collections.abc import Sequence

from monitor.model.facts import BucketNames

_NUMBERED = re.compile(
    # Older Presto; then Hive and Trino; then Spark, and Hive's transactional tables.
    r"\d{8}_\d{6}_\d{5}_\w{5}_bucket-(\d+)|(\d{1,6})_\d|.*_(\d+)(?:\.|$)",
    re.ASCII,
)


def bucket_names(names: Sequence[str]) -> BucketNames:
    numbers = [int(match[match.lastindex or 0]) for match in map(_NUMBERED.match, names) if match]
    return BucketNames(max(numbers, default=0), len(names) - len(numbers))
