"""Runs the checks on a table, and says what they declare of a finding."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from monitor.judge.checks.base import Check, NotJudged, Reason
from monitor.judge.checks.general import GENERAL
from monitor.judge.contract import Judge, judge_of
from monitor.judge.habits.stage import looks_dormant
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding


class Verdict(NamedTuple):
    findings: list[Finding]
    not_run: dict[str, str]
    # Those of `not_run` that did none of their work.
    skipped: set[str]
    # Those whose last findings stand.
    pending: set[str]


class Rulebook:
    def __init__(self, of_writers: Sequence[Check], judges: Sequence[Judge]) -> None:
        """A writer's checks run on every format that offers their scope, as the general ones do."""
        general = list(_merged(of_writers, GENERAL))
        # Formats can share a check.
        of_formats = {check.name: check for judge in judges for check in judge.checks}
        self.checks = tuple(_merged(list(of_formats.values()), general))
        self.by_name = {check.name: check for check in self.checks}
        self._by_judge = {
            judge: tuple(
                check
                for check in _merged(judge.checks, general)
                if check in judge.checks or check.scope in judge.scopes
            )
            for judge in judges
        }
        self._reasons = {(check.name, reason.name): reason for check in self.checks for reason in check.reasons}
        # The view keeps a check's results until the facts change, unless the check looked at the clock.
        self._runs = {check.name: partial(_results, check) for check in self.checks}

    def checks_for(self, view: TableView) -> tuple[Check, ...]:
        return self._by_judge[judge_of(view)]

    def judge(self, view: TableView) -> Verdict:
        """Run every check that applies. A dormant table's findings are lowered to `info`, since nobody waits for it."""
        verdict = Verdict([], {}, set(), set())
        for check in self.checks_for(view):
            if not check.is_wanted(view):
                continue
            if obstacle := check.obstacle(view):
                verdict.not_run[check.name] = obstacle
                verdict.skipped.add(check.name)
                continue
            for result in view.derived(self._runs[check.name]):
                if isinstance(result, NotJudged):
                    verdict.not_run[check.name] = result.why
                    if result.is_pending:
                        verdict.pending.add(check.name)
                else:
                    verdict.findings.append(result._replace(severity="info") if view.derived(looks_dormant) else result)
        return verdict

    def reason_of(self, finding: Finding) -> Reason:
        """A saved report may come from a later version, with reasons that this one does not know."""
        return self._reasons.get((finding.check, finding.reason)) or Reason(finding.reason, {}, "ticket")

    def is_tidiness(self, finding: Finding) -> bool:
        """Whether it only costs NameNode memory or query time, and hides no data."""
        return self.reason_of(finding).route == "ticket"

    def pages(self, finding: Finding) -> bool:
        return finding.severity == "critical" and not self.is_tidiness(finding)

    def stops_readers(self, finding: Finding) -> bool:
        """Whether it is critical and no untidiness. Age and priority change a severity, and mend no partition."""
        severity = finding.judged_severity
        was_critical = severity == "info" and "critical" in self.reason_of(finding).summaries
        return (severity == "critical" or was_critical) and not self.is_tidiness(finding)


def _merged(added: Sequence[Check], checks: Sequence[Check]) -> Iterator[Check]:
    """Put each added check before the one that it names."""
    for check in checks:
        yield from (each for each in added if each.before == check.name)
        yield check


def _results(check: Check, view: TableView) -> list[Finding | NotJudged]:
    return list(check.run(view))
