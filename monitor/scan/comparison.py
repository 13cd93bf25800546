"""Sets a walked table against the Metastore. Writers move during a scan, so each new mismatch is read twice."""

from dataclasses import replace
from typing import NamedTuple

from monitor.model.errors import ReadError
from monitor.model.facts import Missing
from monitor.model.metastore import PARTITIONS_PER_CALL, Metastore
from monitor.model.partitions import values_of
from monitor.model.tables import Table
from monitor.scan import drift
from monitor.scan.cache import next_refresh
from monitor.scan.focus import IsWanted
from monitor.scan.registry import Entry, Registry
from monitor.scan.walk import Node, Walker
from monitor.storage.places import Resolve


class Registration(NamedTuple):
    """The registered partitions. When the Metastore fails, its last answer still says where they are."""

    entries: dict[str, Entry]
    error: str | None = None


class Walked(NamedTuple):
    root: Node
    walker: Walker
    is_wanted: IsWanted

    def match(self, entries: dict[str, Entry], known_missing: set[Missing]) -> drift.Match:
        wanted = {name: entry for name, entry in entries.items() if self.is_wanted(name, entry)}
        return drift.match(self.root, wanted, self.walker, known_missing)


class Compared(NamedTuple):
    """What one comparison leaves for the next."""

    registry: Registry
    # Mismatches that have been read twice, and need not be again while they last.
    unregistered: set[str]
    missing: set[Missing]


class Comparison:
    """One table's, kept from scan to scan."""

    def __init__(self, metastore: Metastore | None, relist_after: float, quiet_period: float, resolve: Resolve) -> None:
        self._metastore, self._resolve = metastore, resolve
        self._relist_after, self._quiet_period = relist_after, quiet_period
        self._registry, self._unregistered, self._missing = Compared(Registry({}), set(), set())
        self._is_first = True

    @property
    def entries(self) -> dict[str, Entry]:
        return self._registry.entries

    def outcome(self) -> Compared:
        return Compared(self._registry, self._unregistered, self._missing)

    def resume(self, earlier: Compared) -> None:
        self._registry, self._unregistered, self._missing = earlier
        self._is_first = False

    def read(self, table: Table, now: float) -> Registration:
        # A repair with SET LOCATION should show at once, where one call can tell.
        repairable = sorted(each.name for each in self._missing)[:PARTITIONS_PER_CALL]
        return self._read(table, now, frozenset(repairable))

    def compare(self, table: Table, walked: Walked, registration: Registration) -> tuple[drift.Match, str | None]:
        """The match, and why the Metastore could not be read if it could not."""
        match, error = walked.match(registration.entries, self._missing), registration.error
        if table.registers_in and not error:
            match, error = self._confirm(table, walked, registration.entries, match)
        self._is_first = False
        if error:
            return replace(match, missing=[]), error
        self._unregistered = {node.path for node in match.unregistered} if table.registers_in else set()
        self._missing = set(match.missing)
        return match, None

    def _confirm(
        self, table: Table, walked: Walked, entries: dict[str, Entry], match: drift.Match
    ) -> tuple[drift.Match, str | None]:
        """Read both sides of each new mismatch again, and keep what persists."""
        newly_unregistered = [node for node in match.unregistered if node.path not in self._unregistered]
        newly_missing = {each.name for each in match.missing if each not in self._missing}
        if not newly_unregistered and not newly_missing:
            return match, None
        now = walked.walker.now
        fresh = self._read(table, now, self._may_have_moved(entries, newly_unregistered, now) | newly_missing)
        if fresh.error:
            return match, fresh.error
        walked.walker.walk(newly_unregistered)
        long_missing = {each for each in match.missing if each.name not in newly_missing}
        rematch = walked.match(entries | fresh.entries, long_missing)
        still_registered = {each.name for each in match.missing} & fresh.entries.keys()
        return replace(rematch, missing=[each for each in rematch.missing if each.name in still_registered]), None

    def _may_have_moved(self, entries: dict[str, Entry], unregistered: list[Node], now: float) -> frozenset[str]:
        """The registered partitions that may have been pointed at these directories."""
        if not self._is_first and any(now - node.modified > self._quiet_period for node in unregistered):
            return frozenset(entries)  # An old directory that is suddenly unregistered may be the new home of any.
        spelled = {values_of(node.path) for node in unregistered}
        return frozenset(name for name in entries if values_of(name) in spelled)

    def _read(self, table: Table, now: float, refresh: frozenset[str]) -> Registration:
        if not self._metastore or not table.registers_in:
            return Registration({})
        try:
            entries = self._registry.read(self._metastore, table, now, refresh, self._resolve)
        except ReadError as error:
            return Registration(self._registry.entries, str(error))
        expires = self._registry.expires
        if now >= expires:
            expires = next_refresh(table.full_name, now, self._relist_after)
        self._registry = Registry(entries, expires)
        return Registration(entries)
