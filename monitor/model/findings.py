"""What the checks conclude."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Severity = Literal["info", "warning", "critical"]
RANK: Mapping[Severity, int] = {"info": 0, "warning": 1, "critical": 2}
Priority = Literal["low", "normal", "high"]
PRIORITY_RANK: Mapping[Priority, int] = {"low": 0, "normal": 1, "high": 2}


class Finding(NamedTuple):
    check: str
    reason: str
    severity: Severity
    # None for the whole table.
    partition: str | None
    message: str
    advice: str
    evidence: Mapping[str, object]
    # The reason given by the silence that covers it.
    silenced: str | None = None
    # Against a baseline, and for "worse" what it was there.
    change: Literal["new", "worse", "unchanged"] | None = None
    was: str | None = None
    # The severity that its check gave, if the table's priority has changed that.
    before_priority: Severity | None = None

    @property
    def judged_severity(self) -> Severity:
        """The severity that says what is wrong with the data, whoever cares about it."""
        return self.before_priority or self.severity


class Cause(NamedTuple):
    """One fault, and the findings that it produced."""

    # A story's name, or else the name of the one check that saw it.
    name: str
    title: str
    # How the symptoms point at it. Empty where they speak for themselves.
    reasoning: str
    fix: str
    findings: Sequence[Finding]

    @property
    def severity(self) -> Severity:
        return max((finding.severity for finding in self.findings), key=RANK.__getitem__)


def with_reasons(findings: Sequence[Finding], *reasons: str) -> list[Finding]:
    """In the order of `reasons`."""
    return [finding for reason in reasons for finding in findings if finding.reason == reason]
