"""From one table's facts to its result."""

from collections.abc import Sequence
from dataclasses import replace

from monitor.audit.known import BY_NAME, RULEBOOK, view_of
from monitor.audit.silences import silenced
from monitor.audit.snapshot import TableResult
from monitor.config.policy import Policy
from monitor.config.settings import Settings
from monitor.judge.checks import base
from monitor.judge.checks.timezone_skew import shared_offset
from monitor.judge.habits.stage import last_activity
from monitor.judge.rulebook import Verdict
from monitor.judge.view.table import TableView
from monitor.model.blind_spots import BlindSpots
from monitor.model.facts import TableFacts
from monitor.model.findings import RANK, Finding
from monitor.model.tables import Table

MAX_ERRORS = 20


def result_of(
    facts: TableFacts, policy: Policy, settings: Settings, now: float, previous: TableResult | None
) -> TableResult:
    view = view_of(facts, policy, settings.zone, now, _seen_active(previous), previous.view if previous else None)
    verdict = RULEBOOK.judge(view)
    findings, not_run = verdict.findings, verdict.not_run
    failed = [spot for spot in facts.unread if not spot.accepted]
    errors = [f"{spot.path}: {spot.cause}" for spot in failed[:MAX_ERRORS]]
    if len(failed) > MAX_ERRORS:
        errors.append(f"{len(failed) - MAX_ERRORS:,} more directories could not be read")
    if facts.metastore_error:
        errors.append(facts.metastore_error)
    if errors and previous:
        findings = _with_unverified(verdict, previous.findings, view)
    elif previous:
        findings = [*findings, *(each for each in previous.findings if each.check in verdict.pending)]
    findings = silenced(findings, facts.table.full_name, view, settings, now)
    return TableResult(facts.table, policy, "partial" if errors else "ok", view, findings, not_run, errors)


def failure_of(
    table: Table, cause: str, policy: Policy, settings: Settings, now: float, previous: TableResult | None
) -> TableResult:
    """The last good scan's figures and findings stand, under today's policy and silences."""
    last = previous or TableResult(table, policy, "failed")
    findings = silenced(last.findings, table.full_name, last.view, settings, now)
    return replace(last, policy=policy, status="failed", findings=findings, errors=[cause])


def with_shared_faults(results: Sequence[TableResult], settings: Settings, now: float) -> list[TableResult]:
    """Replace an offset that most tables share with one finding about our own zone.

    It goes on the first of them that no silence covers. A silenced table keeps its own, so that it hides no other's.
    """
    shared = shared_offset([result.view for result in results if result.view and result.stage != "dormant"])
    if not shared:
        return list(results)
    revised, is_reported = [], False
    for result in results:
        own = [each for each in result.active_findings if each.reason == "constant-offset" and each.severity != "info"]
        if own and own[0].evidence["offset_hours"] == shared.evidence["offset_hours"]:
            added = [] if is_reported else silenced([shared], result.name, result.view, settings, now)
            result = replace(result, findings=[*(each for each in result.findings if each is not own[0]), *added])
            is_reported = is_reported or not added[0].silenced
        revised.append(result)
    return revised


def _seen_active(previous: TableResult | None) -> float:
    return previous.view.derived(last_activity) if previous and previous.view else 0.0


def _with_unverified(verdict: Verdict, earlier: Sequence[Finding], view: TableView) -> list[Finding]:
    """What can no longer be seen has not been fixed, and has not become milder."""
    current = {(finding.check, finding.partition): finding for finding in verdict.findings}
    kept, outranked, blind = [], set(), BlindSpots(view.facts.unread)
    for finding in earlier:
        place = finding.check, finding.partition
        if place not in current:
            if _is_unverified(finding, verdict, view.facts, blind):
                kept.append(finding)
        elif not view.sees_newest and RANK[finding.severity] > RANK[current[place].severity]:
            kept.append(finding)
            outranked.add(place)
    return [*(each for each in verdict.findings if (each.check, each.partition) not in outranked), *kept]


def _is_unverified(finding: Finding, verdict: Verdict, facts: TableFacts, blind: BlindSpots) -> bool:
    if finding.check in verdict.skipped or _is_in_blind_spot(finding, facts, blind):
        return True
    if finding.partition:
        return False
    # A finding about the whole table may rest on what has been lost from sight, unless only the newest data counts.
    rests_on_newest = base.newest_partitions in BY_NAME[finding.check].needs
    return finding.check in verdict.not_run or (bool(facts.remembered) and not rests_on_newest)


def _is_in_blind_spot(finding: Finding, facts: TableFacts, blind: BlindSpots) -> bool:
    path = finding.partition
    if path is None:  # An unpartitioned table is its own only partition.
        return bool(facts.unread) and not facts.partitions
    return blind.touch(path)
