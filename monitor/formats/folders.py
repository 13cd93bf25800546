"""What a format makes of one directory: what it holds, and what its subdirectories are."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple

from monitor.model.access import Access
from monitor.model.facts import Contents, Listing, Pile
from monitor.writers.names import STAGING_PARENTS, is_staging_directory


class Role(IntEnum):
    """An integer, since every cached directory hashes one, and a plain Enum does that in Python."""

    # The table's root or a level of its partitions, which only its listing can tell apart.
    LEVEL = auto()
    # Known to be a partition, because the Metastore points at it.
    PARTITION = auto()
    # Live data below a partition.
    NESTED = auto()
    # Data below a partition that readers no longer read.
    SUPERSEDED = auto()
    STAGING = auto()
    # Where a writer keeps its log of the table's files.
    LOG = auto()


class Rules(NamedTuple):
    format: str
    # The lower-case key of each level of directories, empty for a bare time. None when they are to be guessed.
    keys: tuple[str, ...] | None
    marker: str
    small_size: int
    # The table's, if it is known.
    file_format: str | None
    # What the format read before the walk. It is sent to a worker with every batch of directories.
    state: object = None
    is_bucketed: bool = False


# A subdirectory's name, time, role and access. Every scan sends one from a worker for each partition, and a named tuple
# would take several times as long to send.
Child = tuple[str, float, Role, Access | None]


class Folder(NamedTuple):
    contents: Contents
    children: tuple[Child, ...] = ()
    is_partition: bool = False
    # In a staging directory, every file; elsewhere, the half-copied ones.
    staged: Pile | None = None
    # The writer whose log lies here.
    logged_by: str | None = None
    # The format that the names of a partition's subdirectories show.
    format: str | None = None
    # What it holds can change while the directory's time stays, so it must be listed in every scan.
    may_change: bool = False
    # In a writer's log, what it lacks.
    log_gap: str | None = None
    # Above the partitions, the names of the first few data files.
    loose_files: tuple[str, ...] = ()


def children_of(listing: Listing, roles: Mapping[str, Role]) -> tuple[Child, ...]:
    """The subdirectories that have a role, and those that are some writer's staging."""
    access = listing.directory_access.get
    return tuple(
        [(name, time, role, access(name)) for name, time in listing.directories if (role := _role_of(name, roles))]
    )


def _role_of(name: str, roles: Mapping[str, Role]) -> Role | None:
    is_staging = is_staging_directory(name) or (name in STAGING_PARENTS and name not in roles)
    return Role.STAGING if is_staging else roles.get(name)


def every_child(listing: Listing, role: Role) -> tuple[Child, ...]:
    return tuple((name, time, role, listing.directory_access.get(name)) for name, time in listing.directories)
