"""Reads the columns with which `hdfs dfs -ls` begins a line: mode, replicas, owner and group."""

import re
from functools import lru_cache

from monitor.model.access import Access

REPLICATED = "Replicated"
# `ls -e` adds a column after the group. Without it, an erasure-coded file seems to have one replica.
_POLICY = re.compile(rf"\s+({REPLICATED}|[A-Z][A-Z-]*-\d+-\d+-\d+k)$")
# A spill divides its fields by slashes, which a Kerberos principal can hold. No line holds a line break.
SLASH = "\n"


@lru_cache(maxsize=1 << 12)
def parse(columns: str, is_directory: bool) -> Access:
    """Either name can hold a space. It is far more common in a group's, so the owner is the first word."""
    plain, *policy = _POLICY.split(columns.replace(SLASH, "/"))
    letters, count, owner, group, *_ = [*str(plain).split(maxsplit=3), "", ""]
    bits = reversed(letters.removesuffix("+")[-9:])
    mode = sum(1 << position for position, letter in enumerate(bits) if letter in "rwxst")
    has_replicas = count.isdigit() and not is_directory and (not policy or REPLICATED in policy)
    replicas = int(count[:9]) if has_replicas else 0
    return Access(is_directory, owner, group, mode, letters.endswith("+"), replicas, replicas == 1 and not policy)
