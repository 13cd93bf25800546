"""Puts a marker back after its partition's overwrite, and only if that succeeded, in a script of many rewrites."""

import re
from hashlib import sha256
from typing import NamedTuple

from monitor.judge.fixes.quoting import glob, shell_word
from monitor.model.location import Location

# The `dfs` command of Hive's and Spark's clients knows no quotes or escapes.
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_./:=%+@-]")


class Restoration(NamedTuple):
    # Stops the script before the overwrite if a reload has removed the marker, or if this client forbids `dfs`.
    before: str
    after: str
    # To run once the script has ended, however it ended.
    shell: str | None = None


def restoration(marker: Location, planned_at: float) -> Restoration:
    pattern = marker._replace(path=_NOT_PLAIN.sub("?", marker.path))
    before = f"dfs -test -e {pattern};"
    if pattern == marker:
        return Restoration(before, f"dfs -touchz {marker};")
    # Only the shell can spell this path, so the script leaves it a receipt.
    name = sha256(ascii((marker, planned_at)).encode()).hexdigest()[:16]
    receipt = marker._replace(path=f"/tmp/monitor-rewrote-{name}")
    shell = f"if hdfs dfs -rmdir {shell_word(str(receipt))}; then hdfs dfs -touchz {shell_word(glob(marker))}; fi"
    return Restoration(before, f"dfs -mkdir -p {receipt};", shell)
