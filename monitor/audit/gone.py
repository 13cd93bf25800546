"""A table whose directory has gone. It stays in the reports for a while, so that its loss is not taken for a cure."""

import logging
import time
from dataclasses import replace

from monitor.audit.known import view_of
from monitor.audit.silences import silenced
from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.model.facts import TableFacts
from monitor.model.findings import Finding, Severity
from monitor.model.text import DAY

KEPT_FOR = DAY
ADVICE = "If it was not removed on purpose, look in .Trash and in the NameNode's audit log, and move it back."

log = logging.getLogger(__name__)


def has_left_the_catalog(result: TableResult) -> bool:
    return result.gone_since is not None and result.table.origin == "path"


def newly_gone(last: TableResult, settings: Settings, now: float) -> TableResult:
    """For a table that only its directory made known."""
    view = view_of(TableFacts(last.table, last.format), last.policy, settings.zone, now)
    concern = _concern(last, now)
    message = f"its directory is gone since {view.when(now)} {view.zone}" + (f"; {concern}" if concern else "")
    evidence = {"location": str(last.table.location), "files": last.totals and last.totals.files}
    severity: Severity = "warning" if concern else "info"
    finding = Finding("missing-location", "table-missing", severity, None, message, ADVICE, evidence)
    _log(last)
    return TableResult(last.table, last.policy, "ok", view, [finding], gone_since=now)


def still_gone(last: TableResult, settings: Settings, now: float) -> TableResult | None:
    """None once it has been kept for long enough."""
    if not has_left_the_catalog(last) or now - (last.gone_since or 0) >= KEPT_FOR:
        return None
    findings = silenced(last.findings, last.name, last.view, settings, now)
    policy = settings.policy_for(last.name)
    view = last.view or view_of(TableFacts(last.table, last.format), policy, settings.zone, now)
    return replace(last, status="ok", policy=policy, view=view, findings=findings, last_success=time.time())


def noting_loss(result: TableResult, previous: TableResult | None, now: float) -> TableResult:
    """For a table that the Metastore still has. `missing-location` reports that one, for as long as it lasts."""
    if not _lacks_directory(result) or not previous or not previous.view:
        return result
    if _lacks_directory(previous):
        return replace(result, gone_since=previous.gone_since)
    _log(result)
    return replace(result, gone_since=now)


def _lacks_directory(result: TableResult) -> bool:
    return result.view is not None and any(not missing.name for missing in result.view.facts.missing)


def _concern(last: TableResult, now: float) -> str | None:
    """Why someone should look. Old, healthy tables are removed every day."""
    if checks := sorted({finding.check for finding in last.active_findings if finding.severity != "info"}):
        return f"it had findings: {', '.join(checks)}"
    if not last.view:
        return "it had not been read"
    # A scan that the move interrupted saw little or nothing, so what earlier scans saw counts too.
    facts = last.view.facts
    contents = [each.contents for each in (*facts.partitions, *facts.remembered)]
    written = [each.last_write for each in contents]
    begun = [pile.newest for each in contents for pile in each.unfinished]
    if now - max([*written, *begun, last.view.seen_active]) < last.policy.history_after:
        return "it was being written"
    return "it had not been read in full" if facts.unread and not facts.remembered else None


def _log(result: TableResult) -> None:
    log.warning("%s is gone: nothing is left at %s", result.name, result.table.location)
