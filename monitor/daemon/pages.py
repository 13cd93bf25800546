"""What the daemon serves. A request never triggers a scan, and a scrape never renders."""

import gzip
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from monitor.audit.known import RULEBOOK
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.audit.waiting import priority_advice
from monitor.daemon import changes
from monitor.daemon.survey import Survey
from monitor.judge.explain.explanation import explain
from monitor.model.text import MINUTE, printable
from monitor.report import explanation_json, json_report
from monitor.report.html import changes_page, manual, page, site
from monitor.report.prometheus import exposition

TEXT = "text/plain; charset=utf-8"
HTML = "text/html; charset=utf-8"
JSON = "application/json"
METRICS = "text/plain; version=0.0.4; charset=utf-8"
CHANGES, USAGE = "/api/v1/changes", "/api/v1/usage"
RUNBOOKS, TABLES = "/runbooks/", "/api/v1/tables/"
# The page warns once this many intervals have passed without a scan.
OVERDUE_INTERVALS = 3


class Page(NamedTuple):
    status: int
    content_type: str
    body: bytes
    gzipped: bytes | None = None


NOT_FOUND = Page(404, TEXT, b"Not found.\n")


def compressed(content_type: str, body: bytes) -> Page:
    return Page(200, content_type, body, gzip.compress(body, compresslevel=1))


class Pages:
    """The pages of one snapshot."""

    def __init__(self, snapshot: Snapshot, vitals: exposition.Vitals, survey: Survey, ready: bool) -> None:
        self._snapshot, self._settings, self._survey = snapshot, vitals.settings, survey
        self._history, scan = vitals.history, vitals.settings.scan
        self._served = site.Served(uuid4().hex, scan.shard, scan.shards, self._history)
        self._lock = threading.Lock()
        self._rendered = {
            "/metrics": compressed(METRICS, exposition.render(snapshot, vitals)),
            "/-/healthy": Page(200, TEXT, b"Healthy.\n"),
            "/-/ready": Page(200, TEXT, b"Ready.\n") if ready else Page(503, TEXT, b"The first scan is running.\n"),
        }
        # Rendered at the first request after each scan, since most scans are never looked at.
        self._reports: dict[str, tuple[str, Callable[[], str]]] = {
            "/": (HTML, partial(page.render, snapshot, settings=self._settings, served=self._served)),
            "/changes": (HTML, partial(changes_page.render, snapshot, self._settings, self._served)),
            "/usage": (HTML, survey.page),
            "/api/v1/report": (JSON, partial(json_report.render, snapshot, with_partitions=False)),
        }

    def at_once(self, path: str) -> Page | None:
        """The page, unless it has yet to be rendered."""
        if path == "/api/v1/status":
            return self._status()
        is_known = path in (*self._reports, CHANGES, USAGE) or path.startswith((RUNBOOKS, TABLES))
        return self._rendered.get(path) or (None if is_known else NOT_FOUND)

    def render(self, path: str, query: str = "") -> Page:
        if path == CHANGES:
            return _answer(*changes.answer(self._history, query, time.time()))
        if path == USAGE:
            return _answer(*self._survey.answer(time.time()))
        if path.startswith(RUNBOOKS):
            return _runbook(path.removeprefix(RUNBOOKS))
        if path.startswith(TABLES):
            return self._table(path.removeprefix(TABLES))
        with self._lock:
            if path not in self._rendered:
                content_type, render = self._reports[path]
                self._rendered[path] = compressed(content_type, render().encode())
            return self._rendered[path]

    def _status(self) -> Page:
        """What an open page asks for every few seconds."""
        overdue_at = None
        if scan := self._snapshot.last_scan:
            interval = self._settings.scan.longest_interval(self._snapshot.as_of, self._settings.zone)
            overdue_at = scan.finished + OVERDUE_INTERVALS * max(interval, scan.seconds, MINUTE)
        status = {
            "version": self._served.version,
            "usage_version": self._survey.version,
            "script": site.script_version(),
            "now": time.time(),
            "overdue_at": overdue_at,
        }
        return Page(200, JSON, json_report.dump(status).encode())

    def _table(self, name: str) -> Page:
        tables = self._snapshot.tables
        named = [each for each in tables if name in (each.name, printable(each.name))]
        named += [each for each in tables if name.lower() in _other_names(each)]
        if not named:
            return Page(404, JSON, json_report.dump({"error": f"{name} is not among this monitor's tables"}).encode())
        table = named[0]
        if not table.view:
            return compressed(JSON, explanation_json.render_unread(self._snapshot, table).encode())
        explanation = explain(table.view, table.active_findings, RULEBOOK)
        advice = priority_advice(table, self._settings)
        return compressed(JSON, explanation_json.render(self._snapshot, table, explanation, advice).encode())


def _answer(status: int, document: str) -> Page:
    return compressed(JSON, document.encode())._replace(status=status)


def _other_names(result: TableResult) -> list[str]:
    table = result.table
    return [f"{table.database}.{name}".lower() for name in (table.name, *table.aliases)]


def _runbook(name: str) -> Page:
    name = name or "checks"
    return compressed(HTML, manual.render(name).encode()) if name in manual.pages() else NOT_FOUND
