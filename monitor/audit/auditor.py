"""Scans tables side by side, and holds each one's latest result."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from monitor.audit import gone, wiring
from monitor.audit.confirming import Trust, confirmed_result
from monitor.audit.judgement import failure_of, result_of, with_shared_faults
from monitor.audit.known import view_of
from monitor.audit.priority import prioritised
from monitor.audit.progress import Progress
from monitor.audit.queueing import TableQueue
from monitor.audit.remembering import Remembering
from monitor.audit.retired import with_retired_tables
from monitor.audit.snapshot import Scan, Snapshot, TableResult
from monitor.audit.store import CommandStore, Store
from monitor.catalog.inventory import Catalog, Inventory
from monitor.config.policy import Policy
from monitor.config.settings import Settings
from monitor.flink.jobs.finder import JobFinder
from monitor.history.chronicle import Chronicle
from monitor.history.file import HistoryFile
from monitor.model.errors import ReadError
from monitor.model.facts import TableFacts
from monitor.model.metastore import Metastore
from monitor.model.meter import Meter
from monitor.model.tables import Table
from monitor.scan.scanner import TableScanner
from monitor.scan.services import Services
from monitor.scan.visit import TableGoneError
from monitor.storage.workers.pool import Pool

# A scan makes many small records and no cycles, and the default would stop every thread to examine them over and over.
GC_THRESHOLDS = (20_000, 2, 50)
# What a repeat scan takes, when it shares the process with others.
SECONDS_PER_PARTITION = 0.001
# Waking for each table instead would be a twentieth of a repeat scan's work.
PROGRESS_SECONDS = 0.5

log = logging.getLogger(__name__)


class Auditor:
    def __init__(
        self,
        settings: Settings,
        *,
        metastore: Metastore | None = None,
        pool: Pool | None = None,
        clock: Callable[[], float] = time.time,
        meter: Meter | None = None,
        earlier: Snapshot | None = None,
        cache_dir: Path | None = None,
        is_command: bool = False,
        trust: Trust = "settled",
        jobs: JobFinder | None = None,
        history: HistoryFile | None = None,
    ) -> None:
        """`clock` gives the moment that tables are judged at. What was known `earlier` stands until a scan.

        A command scans once. It takes from `cache_dir` only what spares it calls, and no earlier result.
        """
        gc.set_threshold(*GC_THRESHOLDS)
        self.settings = settings
        self.meter = meter or Meter()
        self.pool = pool or wiring.pool(settings, self.meter)
        self._metastore = metastore or wiring.metastore(settings, self.meter)
        self._is_command, self._trust = is_command, trust
        self._store = (CommandStore if is_command else Store)(cache_dir, settings) if cache_dir else None
        stored = self._store.results() if self._store else []
        results = earlier.tables if earlier else stored
        known = [result.table for result in results if not gone.has_left_the_catalog(result)]
        self._catalog = Catalog(settings, self._metastore, self.pool, known)
        self._services = Services(
            self.pool,
            self._metastore,
            self.meter,
            self._catalog.current,
            self._catalog.resolve,
            settings.scan.relist_after,
        )
        self.history = history
        self._remembering = history and Remembering(Chronicle(history, settings, self._catalog, self.pool), settings)
        self._now = clock
        self._jobs = jobs or wiring.job_finder(settings, self.meter, clock)
        self.closed = False
        self._queue = TableQueue()
        self._lock = threading.Lock()
        self._inventory_lock = threading.Lock()
        self._results = {result.name: result for result in results if self._catalog.covers(result.table)}
        self._scanners: dict[str, TableScanner] = {}
        # How long each table's next scan should take. One that has been read, here or before a restart, will be quick.
        self._costs = {result.name: 0.0 for result in stored if result.last_success}
        self._in_progress: set[str] = set()
        self._claiming: set[object] = set()
        self._errors: Sequence[str] = ()
        self._last_scan = earlier.last_scan if earlier else None
        self._metastore_up = (not earlier or earlier.metastore_up is not False) if self._metastore else None

    def scan(
        self,
        is_due: Callable[[Table], bool] = lambda _: True,
        on_progress: Callable[[int, int], None] = lambda _done, _total: None,
        focus: str | None = None,
    ) -> bool:
        """Scan the tables that are due, and return whether that counts as a finished scan.

        Scans may overlap, and each leaves out the tables that another has.
        """
        started = time.monotonic()
        tables, any_due = self._claim(is_due)
        if tables:
            self._jobs.begin_scan(result.table for result in self._results.copy().values())
        on_progress(0, len(tables))
        unfinished = {self._enqueue(table, last, focus) for table, last in tables}
        while unfinished:
            finished, unfinished = wait(unfinished, PROGRESS_SECONDS)
            for future in finished:
                future.result()
            on_progress(len(tables) - len(unfinished), len(tables))
        with self._lock:
            self._metastore_up = not self._metastore.down if self._metastore else None
            # A scan that leaves the work to an earlier one must not hide that the earlier one has not ended.
            if (any_due and not tables) or any(result.status == "pending" for result in self._results.values()):
                return False
            self._last_scan = Scan(time.time(), time.monotonic() - started)
        self.meter.add("scans")
        return True

    def progress(self) -> Progress:
        """For a scan that is about to begin, which must be given its `note`."""
        return Progress("Scanning", self.meter, self.pool, self.settings.scan.calls_per_second)

    def tables(self) -> list[Table]:
        """What a scan would cover, without walking any."""
        return self._catalog.inventory().tables

    def snapshot(self) -> Snapshot:
        with self._lock:
            by_name = self._remembering.with_departed(self._results) if self._remembering else self._results
            results = [result for _, result in sorted(by_name.items())]
        now = self._now()
        tables = prioritised(with_shared_faults(with_retired_tables(results), self.settings, now))
        return Snapshot(now, str(self.settings.zone), tables, self._errors, self._last_scan, self._metastore_up)

    def close(self) -> None:
        """Kill the workers. Tables that are still queued are passed over."""
        self.closed = True
        self._queue.close()
        self._jobs.close()
        self.pool.close()
        if self._store:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _claim(self, is_due: Callable[[Table], bool]) -> tuple[list[tuple[Table, TableResult]], bool]:
        """The due tables that no other scan has, with their last results, and whether any at all is due."""
        with self._lock:
            if is_due in self._claiming:  # Scans must not pile up behind a catalog that does not answer.
                return [], True
            self._claiming.add(is_due)
        try:
            with self._inventory_lock:
                self.pool.retry_servers()
                if self._metastore:
                    self._metastore.reset()
                inventory = self._catalog.inventory()
                if self._remembering and not self.closed:
                    self._remembering.take_inventory(inventory, self._now())
                with self._lock:
                    before = self._results
                    self._adopt(inventory)
                    results = self._results.copy()
                    due = [table for table in inventory.tables if is_due(table) or self._is_pending(table)]
                    tables = [table for table in due if table.full_name not in self._in_progress]
                    self._in_progress.update(table.full_name for table in tables)
                self._store_changes(before, results)
        finally:
            self._claiming.discard(is_due)
        return [(table, results[table.full_name]) for table in tables], bool(due)

    def _store_changes(self, before: dict[str, TableResult], after: dict[str, TableResult]) -> None:
        """The tables that an inventory added, found gone, or dropped."""
        if self._store:
            self._store.keep_only(after)
            for name, result in after.items():
                if name not in before or result.gone_since != before[name].gone_since:
                    self._store.save(result, None, self._now())

    def _enqueue(self, table: Table, last: TableResult, focus: str | None) -> Future[None]:
        interval = last.policy.interval or self.settings.scan.interval
        return self._queue.submit(partial(self._audit, table, focus), last, interval, self._costs.get(table.full_name))

    def _is_pending(self, table: Table) -> bool:
        return self._results[table.full_name].status == "pending"

    def _adopt(self, inventory: Inventory) -> None:
        """Give each table of the inventory a result, and drop the others unless they are gone."""
        results, now = {}, self._now()
        for table in inventory.tables:
            last = self._results.get(table.full_name)
            if not last or gone.has_left_the_catalog(last):
                last = TableResult(table, self.settings.policy_for(table.full_name), "pending")
            results[table.full_name] = last
        self._scanners = {name: scanner for name, scanner in self._scanners.items() if name in results}
        self._costs = {name: cost for name, cost in self._costs.items() if name in results}
        for name in self._results.keys() - results.keys():
            last = self._results[name]
            if last.table.location in inventory.vanished:
                last = gone.newly_gone(self._with_stored_facts(last, now), self.settings, now)
            if kept := gone.still_gone(last, self.settings, now):
                results[name] = kept
        self._results, self._errors = results, list(dict.fromkeys(inventory.errors))
        self._metastore_up = not self._metastore.down if self._metastore else None

    def _with_stored_facts(self, result: TableResult, now: float) -> TableResult:
        """For a table that was last read before a restart."""
        memory = self._store.memory(result.name) if self._store and not result.view else None
        if not memory:
            return result
        return replace(result, view=view_of(memory.facts, result.policy, self.settings.zone, now))

    def _audit(self, table: Table, focus: str | None) -> None:
        name, started = table.full_name, time.monotonic()
        try:
            result = None if self.closed else self._result(table, self._results.get(name), focus)
            if result and self._remembering and not self.closed:
                result = self._remembering.with_history(result, self._scanners.get(name), self._results, self._now())
            with self._lock:
                last = self._results.get(name)
                if not last or gone.has_left_the_catalog(last):
                    return  # A later inventory lacks it.
                if not result:
                    del self._results[name]
                    return
                self._results[name] = result
                # A first scan says little about the next, which lists only what has changed. Its size says more.
                if name in self._costs:
                    self._costs[name] = time.monotonic() - started
                elif result.status != "failed":
                    self._costs[name] = len(result.partitions) * SECONDS_PER_PARTITION
            if self._store and not self.closed and not focus:  # A narrowed scan knows less than what is stored.
                self._store.save(result, self._scanners.get(name), self._now())
        finally:
            with self._lock:
                self._in_progress.discard(name)

    def _scanner_of(self, table: Table, policy: Policy) -> TableScanner:
        scanner = self._scanners.get(table.full_name)
        if not scanner or scanner.table != table:
            scanner = TableScanner(table, policy, self._services)
            if self._store and self._trust != "nothing" and (memory := self._store.memory(table.full_name)):
                scanner.resume(memory, recalls=not self._is_command)
            with self._lock:
                self._scanners[table.full_name] = scanner
        scanner.table = table  # Its pointer may have moved.
        return scanner

    def _result(self, table: Table, previous: TableResult | None, focus: str | None) -> TableResult | None:
        policy = self.settings.policy_for(table.full_name)
        scanner = self._scanner_of(table, policy)
        if table.skip_reason:
            return TableResult(table, policy, "skipped")
        try:
            # Ages count from before the first listing, so that a slow scan cannot make a live writer look stalled.
            now = self._now()
            # The figures from before a restart.
            if previous and not previous.view and scanner.last and not self._is_command:
                previous = replace(previous, view=view_of(scanner.last, policy, self.settings.zone, now))

            job = previous.job if previous else None
            if not job and self._remembering:
                job = self._remembering.job_of(table)

            def judge(facts: TableFacts) -> TableResult:
                facts = self._jobs.with_job(facts, policy, job)
                facts = self._remembering.with_overwritten(facts) if self._remembering else facts
                return result_of(facts, policy, self.settings, now, previous)

            result = confirmed_result(scanner, judge, self._trust, now, focus)
        except TableGoneError:
            return None
        except Exception as error:  # One bad table never costs the others their results.
            if not isinstance(error, ReadError):
                log.debug("internal error in %s", table.full_name, exc_info=True)
            cause = str(error) if isinstance(error, ReadError) else f"internal error: {error!r}"
            return failure_of(table, cause, policy, self.settings, self._now(), previous)
        last_success = time.time() if result.status == "ok" else previous and previous.last_success
        return gone.noting_loss(replace(result, last_success=last_success or None), previous, now)
