"""Sets a walked table against the Metastore. Writers move during a scan, so each new mismatch is read twice."""

from dataclasses import replace
from typing import NamedTuple

from monitor.model.errors import ReadError
from monitor.model.facts import Missing
from monitor.model.metastore import PARTITIONS_PER_CALL
from monitor.model.partitions import values_of
from monitor.model.tables import Table
from monitor.scan import drift
from monitor.scan.cache import next_refresh
from monitor.scan.focus import IsWanted
from monitor.scan.registry import Entry, Registry, recent_names
from monitor.scan.resting import REST_FOR
from monitor.scan.services import Services
from monitor.scan.walk import Node, Walker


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
    """For one scan of one table."""

    def __init__(self, services: Services, quiet_period: float, earlier: Compared | None) -> None:
        self._metastore, self._resolve = services.metastore, services.resolve
        self._relist_after, self._quiet_period = services.relist_after, quiet_period
        self._registry, self._unregistered, self._missing = earlier or Compared(Registry({}), set(), set())
        self._is_first = earlier is None

    @property
    def entries(self) -> dict[str, Entry]:
        return self._registry.entries

    def outcome(self) -> Compared:
        return Compared(self._registry, self._unregistered, self._missing)

    def read(self, table: Table, now: float) -> Registration:
        if not self._missing and self._is_resting(table, now):
            return Registration(self._registry.entries)
        # A repair with SET LOCATION should show at once, where one call can tell.
        repairable = sorted({each.name for each in self._missing} | self._unregistered & self.entries.keys())
        return self._read(table, now, frozenset(repairable[:PARTITIONS_PER_CALL]))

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

    def _is_resting(self, table: Table, now: float) -> bool:
        """After a failure, the read of all the names gives the error that is reported."""
        try:
            return bool(self._metastore and self._registry.still_holds(self._metastore, table, now, self._unregistered))
        except ReadError:
            return False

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
        rests_until = next_refresh(table.full_name, now, min(self._relist_after, REST_FOR))
        recent = recent_names(entries, now)
        self._registry = Registry(entries, expires, recent, rests_until if recent else 0.0)
        return Registration(entries)
