"""`--baseline`: what is new, worse and fixed since an earlier report."""

from collections.abc import Sequence
from dataclasses import replace

from monitor.audit.known import reason_of
from monitor.audit.saved_report import SavedReport
from monitor.audit.selection import lies_under
from monitor.audit.snapshot import Baseline, Snapshot, TableResult
from monitor.model import text
from monitor.model.findings import RANK, Finding
from monitor.model.text import printable

# Less growth than this is the drift of any live table.
GROWTH = 1.1


def compare(snapshot: Snapshot, saved: SavedReport, prefix: str | None = None) -> Snapshot:
    """`prefix` is that of `--partition`, which narrows the baseline too."""
    earlier = {printable(table.name): table for table in saved.tables}
    tables, unseen = [], 0
    for result in snapshot.tables:
        old = next((earlier.pop(name) for name in _names(result) if name in earlier), None)
        unseen += result.status != "skipped" and (not old or old.status != "ok")
        findings = [
            each.restored()
            for each in (old.findings if old else ())
            if not prefix or (each.partition and lies_under(each.partition, prefix))
        ]
        tables.append(_compared(result, findings))
    as_of = saved.as_of.timestamp() if saved.as_of else None
    return replace(snapshot, tables=tables, baseline=Baseline(as_of, unseen, absent_tables=len(earlier)))


class AcceptedDebt:
    """`monitor run --baseline`: a saved report's untidiness and old history make no tickets unless they get worse."""

    def __init__(self, saved: SavedReport) -> None:
        self._as_of = saved.as_of.timestamp() if saved.as_of else None
        self._findings = {printable(table.name): [each.restored() for each in table.findings] for table in saved.tables}
        self._read_in_full = {printable(table.name) for table in saved.tables if table.status == "ok"}
        # A result stands until its table's next scan, and is published many times before that.
        self._compared: dict[str, tuple[TableResult, TableResult]] = {}

    def apply(self, snapshot: Snapshot) -> Snapshot:
        self._compared = {result.name: (result, self._accept(result)) for result in snapshot.tables}
        names = [_names(result) for result in snapshot.tables if result.status != "skipped"]
        unseen = sum(self._read_in_full.isdisjoint(each) for each in names)
        absent = len(self._findings.keys() - {name for result in snapshot.tables for name in _names(result)})
        tables = [compared for _, compared in self._compared.values()]
        return replace(snapshot, tables=tables, baseline=Baseline(self._as_of, unseen, absent))

    def _accept(self, result: TableResult) -> TableResult:
        original, compared = self._compared.get(result.name, (None, result))
        if original is result:
            return compared
        old = next((self._findings[name] for name in _names(result) if name in self._findings), [])
        return replace(_compared(result, old), accepts_debt=True)


def _names(result: TableResult) -> list[str]:
    aliases = (f"{result.table.database}.{alias}" for alias in result.table.aliases)
    return [printable(name) for name in (result.name, *aliases)]


def _compared(result: TableResult, old: Sequence[Finding]) -> TableResult:
    candidates: dict[object, list[Finding]] = {}
    for finding in old:
        candidates.setdefault(_identity(finding), []).append(finding)
    findings, matched = [], set()
    for finding in result.findings:
        alike = candidates.get(_identity(finding))
        if not alike:
            findings.append(finding._replace(change="new"))
            continue
        before = next((each for each in alike if each.reason == finding.reason), alike[0])
        matched.add(id(before))
        was = _worsening(before, finding)
        findings.append(finding._replace(change="worse" if was else "unchanged", was=was))

    # What can no longer be seen has not been fixed.
    seen = result.status == "ok" and result.totals and not result.totals.on_disk
    gone = [finding for finding in old if id(finding) not in matched]
    fixed = [each._replace(silenced=None) for each in gone if seen and each.check not in result.not_run]
    unverified = [each for each in gone if not seen or each.check in result.not_run]
    return replace(result, findings=findings, fixed=fixed, unverified=unverified)


def _identity(finding: Finding) -> object:
    """Names are compared as printed, since JSON cannot hold invalid UTF-8."""
    reason = reason_of(finding)
    subject = finding.evidence.get(reason.subject or "")
    return finding.check, reason.stage_of or reason.name, printable(finding.partition or ""), printable(str(subject))


def _worsening(before: Finding, now: Finding) -> str | None:
    """What it was, if that was better."""
    if RANK[now.severity] > RANK[before.severity]:
        return before.severity
    if before.silenced and not now.silenced:
        return "silenced"
    measure = reason_of(now).measure or ""
    old, new = before.evidence.get(measure), now.evidence.get(measure)
    if isinstance(old, int) and isinstance(new, int) and 0 <= old < new and new > GROWTH * old:
        return text.size(old) if measure.endswith("bytes") else f"{old:,} {measure.replace('_', ' ')}"
    return None
