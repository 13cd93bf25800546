"""Ties the auditor, the schedule and the web server together, and answers signals."""

import logging
import queue
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from itertools import islice
from pathlib import Path

from monitor.audit.auditor import Auditor
from monitor.audit.baseline import AcceptedDebt
from monitor.audit.progress import logging_progress
from monitor.audit.saved_report import read_report
from monitor.config.settings import Settings
from monitor.daemon import schedule
from monitor.daemon.guard import Guard, LiveGuard
from monitor.daemon.pages import Pages
from monitor.daemon.survey import Survey
from monitor.daemon.web import WebServer
from monitor.model import text
from monitor.model.errors import UsageError
from monitor.report.digest import error_line, errors_by_cause
from monitor.report.prometheus.exposition import Vitals
from monitor.usage.watch import Watch

# During a scan, rendering takes at most this share of the time.
RENDER_SHARE = 0.1
LOGGED_ERRORS = 20
# Workers that are not gone by then end with their parent.
STOP_SECONDS = 2
# A scrape takes the GIL back from the table threads a dozen times, and by default waits 5 ms for each.
SWITCH_SECONDS = 0.0005

log = logging.getLogger(__name__)


class Service:
    def __init__(
        self,
        load: Callable[[], Settings],
        new_auditor: Callable[..., Auditor] = Auditor,
        baseline: Path | None = None,
        new_watch: Callable[..., Watch] = Watch,
    ) -> None:
        self._signals: queue.SimpleQueue[int] = queue.SimpleQueue()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda received, _: self._signals.put(received))
        self._load, self._new_auditor, self._new_watch = load, new_auditor, new_watch
        self._baseline = baseline
        self._debt = self._read_debt()
        self._auditor = new_auditor(load())
        self._watch = new_watch(self._auditor.settings, self._auditor.meter)
        self._survey = Survey(self._watch.capacity, self._auditor.settings)
        self._reload_succeeded = True
        self._ready = False
        self._changed = threading.Event()
        self._publishing = threading.Lock()
        web = self._auditor.settings.web
        self._guard = LiveGuard(Guard(web.config_file), self._changed.set)
        self._publish()
        self._web = WebServer(web.listen, self._guard, lambda: self._pages)

    def run(self) -> None:
        """Serve until SIGTERM or SIGINT. SIGHUP reloads."""
        sys.setswitchinterval(SWITCH_SECONDS)
        self._web.start()
        log.info("listening on %s", self._web.url)
        threading.Thread(target=self._publish_changes, name="publisher", daemon=True).start()
        self._start_scanning(self._auditor)
        while self._next_signal() == signal.SIGHUP:
            self._reload()
        log.info("stopping")
        stopping = threading.Thread(target=self._stop_scanning, args=(self._auditor,), daemon=True)
        stopping.start()
        stopping.join(STOP_SECONDS)

    def _next_signal(self) -> int:
        while True:
            with suppress(queue.Empty):  # A signal that lands on another thread does not wake this one.
                return self._signals.get(timeout=0.25)

    def _scan(self, auditor: Auditor, is_due: schedule.IsDue = lambda _: True, is_first: bool = False) -> None:
        finished, progress = False, auditor.progress()

        def on_progress(done: int, total: int) -> None:
            progress.note(done, total)
            self._changed.set()

        try:
            with logging_progress(progress.line) if is_first else nullcontext():
                finished = auditor.scan(is_due, on_progress)
        except Exception:
            if not auditor.closed:
                log.exception("the scan failed")
        if auditor.closed:
            return
        self._ready = self._ready or is_first
        if is_first:
            self._watch.start(lambda: auditor.snapshot().tables, self._changed.set)
        if not finished and not is_first:
            self._changed.set()
            return
        self._publish()
        snapshot = auditor.snapshot()
        for cause, tables in list(errors_by_cause(snapshot).items())[:LOGGED_ERRORS]:
            log.warning("%s", error_line(cause, tables))
        if is_first and not snapshot.errors and auditor.settings.scan.shards == 1:
            names = [table.name for table in snapshot.tables]
            for section, message in islice(auditor.settings.idle_globs(names), LOGGED_ERRORS):
                log.warning("%s: %s", section, message)
        statuses = Counter(table.status for table in snapshot.tables)
        took = text.duration(snapshot.last_scan.seconds if snapshot.last_scan else 0)
        log.info("scanned in %s: %s", took, ", ".join(f"{n} {status}" for status, n in statuses.items()) or "no tables")

    def _publish(self) -> None:
        with self._publishing:
            self._changed.clear()
            auditor = self._auditor
            reloaded = self._reload_succeeded and not self._guard.problem
            vitals = Vitals(
                auditor.settings, auditor.meter, auditor.pool.rates(), reloaded, self._watch.capacity, auditor.history
            )
            snapshot = self._debt.apply(auditor.snapshot()) if self._debt else auditor.snapshot()
            if self._survey.capacity is not self._watch.capacity:
                self._survey = Survey(self._watch.capacity, auditor.settings)
            self._pages = Pages(snapshot, vitals, self._survey, self._ready)

    def _publish_changes(self) -> None:
        """Show tables as they complete, without waiting for the slowest."""
        took = 0.0
        while self._changed.wait():
            time.sleep(max(took / RENDER_SHARE, 1.0))
            if self._changed.is_set():
                started = time.monotonic()
                self._publish()
                took = time.monotonic() - started

    def _reload(self) -> None:
        old = self._auditor
        try:
            settings = self._load()
            guard = Guard(settings.web.config_file)
            debt = self._read_debt()
            if settings != old.settings:
                self._auditor = self._new_auditor(settings, meter=old.meter, earlier=old.snapshot())
                self._stop_scanning(old)
                self._watch = self._new_watch(settings, old.meter, self._watch.capacity)
                self._start_scanning(self._auditor)
        except UsageError as error:
            self._reload_succeeded = False
            log.error("keeping the old configuration: %s", error)
        else:
            self._guard.replace(guard)
            self._debt = debt
            self._reload_succeeded = True
            log.info("reloaded the configuration")
            if settings.web.listen != old.settings.web.listen:
                log.warning("web.listen changes only at a restart")
        self._changed.set()

    def _read_debt(self) -> AcceptedDebt | None:
        return AcceptedDebt(read_report(self._baseline)) if self._baseline else None

    def _start_scanning(self, auditor: Auditor) -> None:
        scan = partial(self._scan, auditor)
        self._scheduler = schedule.start(auditor.settings, partial(scan, is_first=True), scan)

    def _stop_scanning(self, auditor: Auditor) -> None:
        self._scheduler.shutdown(wait=False)
        self._watch.stop()
        auditor.close()
