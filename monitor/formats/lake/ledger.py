"""What each format makes of its metadata: every file that it knows of. It lasts for one scan."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from monitor.formats.lake.state import Description, Expiry
from monitor.model.location import Location


class DataFile(NamedTuple):
    path: str
    partition: str
    size: int
    rows: int
    # When it was committed. Zero if the metadata no longer says; its time on disk is then used.
    time: float
    # Maintenance wrote it, so its time says nothing of when its rows arrived.
    rewritten: bool


class DeleteFile(NamedTuple):
    # Several vectors can share a file. Empty for a vector that is kept in the metadata.
    path: str
    partition: str
    rows: int
    time: float


@dataclass(frozen=True)
class Ledger:
    """Paths are relative to the table's root, or else are URIs."""

    description: Description
    files: Sequence[DataFile]
    deletes: Sequence[DeleteFile]
    # Files that commits of data added and that are no longer live. They date the files that replaced them.
    earlier: Sequence[DataFile]
    # Every data, delete and index file that any retained state uses. It need not repeat the live ones.
    retained: Set[str]
    is_metadata: Callable[[str], bool]
    # Where files expire by age: when each retained file was removed, and the directories whose files were never live.
    removed: Mapping[str, float] = field(default_factory=dict)
    short_lived: tuple[str, ...] = ()
    # Other files that the current state uses.
    indexes: Set[str] = frozenset()
    # Partition -> how many files it keeps however well it is compacted.
    floors: Mapping[str, int] = field(default_factory=dict)
    # Directories outside its root that its readers need, although no path above says so.
    also_needs: tuple[Location, ...] = ()
    # Its paths are only names, which are unique within the table.
    by_name: bool = False
    # Gives the description's `own`, where that needs each file's time on disk.
    describe_own: Callable[[Mapping[str, float]], object] | None = None


def expiry_of(times: Iterable[float], last_commit: float, retention: float, grace: float, has_run: bool) -> Expiry:
    """Ages count back from the last commit, since an idle table gains nothing and some formats expire only then."""
    expirable = [time for time in times if last_commit - time > retention]
    overdue = sum(last_commit - time > retention + grace for time in expirable)
    return Expiry(retention, len(expirable), overdue, min(expirable, default=0.0), has_run)


def shortfall(found: int, stated: int | None, what: str) -> str | None:
    """Why a state may be incomplete. A list of manifests that is cut between two blocks parses without a fault."""
    if stated is None or found >= stated:
        return None
    return f"its manifests list {found:,} {what}, and its snapshot says that it has {stated:,}"


def number(properties: Mapping[str, str], name: str, default: int) -> int:
    """A property that is not a positive whole number stops the table's own writers, so it cannot be in effect."""
    text = str(properties.get(name, "")).strip()
    return int(text) if text.isdecimal() and len(text) < 20 and int(text) else default


def flag(properties: Mapping[str, str], name: str, default: bool) -> bool:
    return str(properties.get(name, default)).strip().lower() == "true"
