"""What an incident is made of: tables whose readers lack data now, and the links between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from monitor.audit.known import reason_of
from monitor.audit.onset import first_sign
from monitor.audit.recency import is_live_lack, period_start
from monitor.audit.snapshot import TableResult
from monitor.judge.checks.base import Lack
from monitor.judge.habits.arrivals import last_data, period_length
from monitor.model.findings import Finding

# A table with several is known by the first.
LACKS: tuple[Lack, ...] = ("lost", "late", "short", "missing")


@dataclass(frozen=True, eq=False)
class Fault:
    result: TableResult
    findings: Sequence[Finding]
    lack: Lack
    # It cannot have begun before the first of these, and had begun by the second.
    earliest: float
    latest: float

    @property
    def name(self) -> str:
        return self.result.name


class Evidence(NamedTuple):
    """Why some tables are in one incident."""

    kind: str
    # {tables} stands for how many it ties in, and {shared} for what they have in common.
    wording: str
    is_guess: bool
    shared: str = ""


class Link(NamedTuple):
    leader: Fault
    follower: Fault
    evidence: Evidence


def fault_of(result: TableResult, now: float) -> Fault | None:
    findings = [each for each in result.active_findings if is_live_lack(each, result.view)]
    if not findings:
        return None
    lack = next(lack for lack in LACKS if any(reason_of(each).lack == lack for each in findings))
    # An earlier short load says nothing about when the table stopped.
    onsets = [_onset(result, each, now) for each in findings if reason_of(each).lack == lack]
    return Fault(result, findings, lack, min(earliest for earliest, _ in onsets), min(latest for _, latest in onsets))


def in_order_of_onset(faults: Sequence[Fault]) -> list[Fault]:
    return sorted(faults, key=lambda fault: (fault.latest, fault.name))


def _onset(result: TableResult, finding: Finding, now: float) -> tuple[float, float]:
    view = result.view
    if sign := first_sign(view, [finding]):
        if "last_data" not in finding.evidence or "expected" in finding.evidence:
            return sign, sign
        # The last data was good, and the next was due one pause later.
        pause = finding.evidence.get("usual_gap_seconds") or result.policy.freshness
        return sign, sign + (pause if isinstance(pause, int | float) else 0)
    if view and (start := period_start(finding, view)):
        length = view.derived(period_length)
        return start + length, start + 2 * length
    since = result.gone_since or (view.derived(last_data) if view else 0) or now
    return since, since
