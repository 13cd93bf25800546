"""/usage and /api/v1/usage."""

from functools import cached_property
from uuid import uuid4

from monitor.config.settings import Settings
from monitor.model.text import printable
from monitor.report import json_report
from monitor.report.html import site
from monitor.report.usage import page
from monitor.report.usage.document import Record, document
from monitor.usage.result import Usage
from monitor.usage.watch import Capacity


class Survey:
    """One state of the capacity figures. It outlasts many scans, so an open page is not fetched again after each."""

    def __init__(self, capacity: Capacity, settings: Settings) -> None:
        self.capacity, self._settings = capacity, settings
        self.version = uuid4().hex

    def page(self) -> str:
        served = site.Served(self.version)
        if not self._report:
            return site.render_absent("usage", "Capacity", self._why_absent, served)
        return page.render(*self._report, served, self.capacity.problem)

    def answer(self, now: float) -> tuple[int, str]:
        """The status and the JSON."""
        if not self._report:
            return 503, json_report.dump({"error": self._why_absent})
        usage, record = self._report
        freshness = {"age_seconds": round(now - usage.as_of), "problem": self.capacity.problem}
        return 200, json_report.dump(record | freshness)

    @cached_property
    def _report(self) -> tuple[Usage, Record] | None:
        usage = self.capacity.report(self._settings)
        return (usage, document(usage)) if usage else None

    @property
    def _why_absent(self) -> str:
        return printable(f"{self.capacity.problem} To count the namespace now, run monitor usage.")
