"""Adds what history knows to a scan's results."""

from collections.abc import Mapping
from dataclasses import replace

from monitor.audit.gone import has_left_the_catalog
from monitor.audit.known import view_of
from monitor.audit.priority import prioritised
from monitor.audit.retired import retired
from monitor.audit.silences import silenced
from monitor.audit.snapshot import TableResult
from monitor.catalog.inventory import Inventory
from monitor.config.settings import Settings
from monitor.history.chronicle import Chronicle, Departed
from monitor.model.facts import TableFacts
from monitor.model.job import Job
from monitor.model.tables import Table
from monitor.scan.scanner import TableScanner


class Remembering:
    def __init__(self, chronicle: Chronicle, settings: Settings) -> None:
        self._chronicle, self._settings = chronicle, settings
        # The tables that have left the catalog, for as long as their loss is open.
        self._departed: Mapping[str, TableResult] = {}

    def take_inventory(self, inventory: Inventory, now: float) -> None:
        departed = self._chronicle.departed(inventory, now)
        self._departed = {each.table.full_name: self._result_of(each, now) for each in departed}

    def job_of(self, table: Table) -> Job | None:
        """As a scan last saw it, also before a restart."""
        return self._chronicle.job_of(table)

    def with_overwritten(self, facts: TableFacts) -> TableFacts:
        return self._chronicle.with_overwritten(facts)

    def with_history(
        self, result: TableResult, scanner: TableScanner | None, others: Mapping[str, TableResult], now: float
    ) -> TableResult:
        """A table that is skipped now, as when a view has taken its name, keeps its open losses."""
        view = None if result.status in ("failed", "skipped") else result.view
        was_suspected, judged_at = self._chronicle.suspects_loss(result.name), view.now if view else now
        findings = self._chronicle.findings_of(result.table, view, result.findings, judged_at)
        # The next scan may report it, and the data may only have moved into a period that rests.
        if scanner and not was_suspected and self._chronicle.suspects_loss(result.name):
            scanner.doubt_all()
        if findings != result.findings:
            result = replace(result, findings=silenced(findings, result.name, result.view, self._settings, now))
        [reported], zone = prioritised([retired(result, others)]), view.zone if view else self._settings.zone
        findings = self._chronicle.with_episodes(result.name, result.findings, reported.findings, zone, judged_at)
        return result if findings == list(result.findings) else replace(result, findings=findings)

    def with_departed(self, results: Mapping[str, TableResult]) -> dict[str, TableResult]:
        """History adds the loss of a table that has gone, and knows a move or a scratch table from one."""
        merged = {**results, **self._departed}
        for name, result in results.items():
            if not has_left_the_catalog(result):
                continue
            if departed := self._departed.get(name):
                merged[name] = replace(departed, findings=[*departed.findings, *result.findings])
            elif self._chronicle.has_left_harmlessly(name):
                merged[name] = replace(result, findings=[each._replace(severity="info") for each in result.findings])
        return merged

    def _result_of(self, departed: Departed, now: float) -> TableResult:
        table, settings = departed.table, self._settings
        policy = settings.policy_for(table.full_name)
        view = view_of(TableFacts(table, table.format), policy, settings.zone, now)
        findings = silenced(departed.findings, table.full_name, view, settings, now)
        return TableResult(table, policy, "ok", view, findings, last_success=now, gone_since=departed.since)
