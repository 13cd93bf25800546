"""Decides what a claim may have: nothing twice, and nothing that is in use."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from monitor.config.settings import Settings
from monitor.judge.fixes.targets import Rule, Target, Withheld
from monitor.model.location import Location
from monitor.storage.accounts import Entry
from monitor.usage.in_use import Uses
from monitor.usage.in_use.evidence import Evidence
from monitor.usage.in_use.users import Users
from monitor.usage.locations import Locations
from monitor.usage.namespace import Directory, Namespace
from monitor.usage.reclaim.claim import Kind, Part, can_be_spelled

# More parts of one claim than this, withheld for one reason, make one item and not one each.
SEPARATE_ITEMS = 10


class Surroundings(NamedTuple):
    """What is known besides the tables' scans."""

    namespace: Namespace
    locations: Locations
    # Only what the Metastore itself points at.
    registered: Users
    evidence: Evidence
    settings: Settings
    now: float
    # Why it cannot be said of any directory that nothing in the Metastore points at it.
    doubt: str | None
    # Gives nothing for a directory that cannot be listed.
    list_entries: Callable[[Sequence[Location]], Sequence[Sequence[Entry]]]


class Request(NamedTuple):
    """What a claim's parts have in common."""

    kind: Kind
    location: Location
    rule: Rule
    quiet: float = 0.0
    # The users that do not count, since the claim is for them.
    own: Sequence[str] = ()
    table: str | None = None


class Ledger:
    def __init__(self, namespace: Namespace | None, uses: Uses, now: float) -> None:
        """With no namespace, claims rest on the figures of the tables' scans."""
        self._namespace, self.uses, self._now = namespace, uses, now
        self.has_namespace = namespace is not None
        self._counted: set[tuple[Kind, Location]] = set()
        self._taken: set[Location] = set()
        self._above_taken: set[Location] = set()
        self._withheld: list[Withheld] = []

    @property
    def withheld(self) -> list[Withheld]:
        """Less what goes after all, as a part of something larger."""
        items = {item for item in self._withheld if not self.is_taken(item.location)}
        return sorted(items, key=lambda item: (item.kind, item.location, item.table or "", item.reason))

    def covers(self, location: Location) -> bool:
        return not self._namespace or self._namespace.covers(location)

    def directory(self, location: Location) -> Directory | None:
        return self._namespace.find(location) if self._namespace else None

    def part_of(self, directory: Directory) -> Part:
        count, last_write = directory.count, directory.last_write or directory.touched
        last_read = self.uses.activity.last_read(directory) if self.uses.activity else 0.0
        return Part(directory.location, count.inodes, count.size, last_write, last_read, directory.owner)

    def is_taken(self, location: Location) -> bool:
        place = location.canonical
        return bool(self._taken) and (place in self._taken or not self._taken.isdisjoint(place.ancestors))

    def obstacles(self, request: Request, parts: Sequence[Part]) -> list[str | None]:
        reasons = self.uses.obstacles(
            [Target(part.location, request.rule, request.quiet, request.own) for part in parts]
        )
        if self.uses.activity:
            return reasons
        is_recent = [self._now - part.last_write < request.quiet for part in parts]
        return [
            "it was written lately" if recent else reason for recent, reason in zip(is_recent, reasons, strict=True)
        ]

    def take(self, request: Request, parts: Sequence[Part]) -> list[Part]:
        """Book for removal those that may go. Those that are in use are withheld."""
        free = [part for part in parts if self.is_free(part.location)]
        taken, by_reason = [], dict[str, list[Location]]()
        for part, reason in zip(free, self.obstacles(request, free), strict=True):
            if reason:
                by_reason.setdefault(reason, []).append(part.location)
            elif self.is_free(part.location):  # An earlier one of these may hold it.
                self.book(part)
                taken.append(part)
        for reason, places in by_reason.items():
            for place in places if len(places) <= SEPARATE_ITEMS else [request.location]:
                self.withhold(request._replace(location=place), reason)
        return taken

    def is_free(self, location: Location) -> bool:
        """Whether it lies in the paths that were asked for, can be named, and overlaps no other claim."""
        overlaps = self.is_taken(location) or location.canonical in self._above_taken
        return self.covers(location) and not overlaps and location.path != "/" and can_be_spelled(location)

    def book(self, part: Part) -> None:
        place = part.location.canonical
        self._taken.add(place)
        self._above_taken.update(place.ancestors)

    def withhold(self, request: Request, reason: str) -> None:
        self._withheld.append(Withheld(request.kind, request.location, request.table, reason))

    def count(self, part: Part, kind: Kind) -> bool:
        """Book one kind of file in a directory that stays, unless it is booked already or the directory goes."""
        entry = kind, part.location.canonical
        if entry in self._counted or not self.covers(part.location) or self.is_taken(part.location):
            return False
        self._counted.add(entry)
        self._above_taken.update((entry[1], *entry[1].ancestors))
        return True
