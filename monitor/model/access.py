"""Owners, modes and replication. A warehouse has few combinations of them, so each driver shares equal records."""

from functools import lru_cache
from typing import NamedTuple

MODE_BITS = 0o777


class Access(NamedTuple):
    is_directory: bool
    owner: str
    group: str
    # The nine bits of rwxrwxrwx.
    mode: int
    # None where the listing does not say.
    has_acl: bool | None
    # Zero for a directory, for an erasure-coded file, and on a filesystem that has no replicas.
    replicas: int
    # It shows one replica, as an erasure-coded file does too in this kind of listing.
    may_be_striped: bool = False


@lru_cache(maxsize=1 << 14)
def descend(above: tuple[Access, ...], directory: Access | None) -> tuple[Access, ...]:
    """The directories on the way to this one, and then itself. Empty if the listing does not describe it."""
    return (*above, directory) if directory else ()
