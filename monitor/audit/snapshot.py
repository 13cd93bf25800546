"""The results that every report presents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from monitor import formats
from monitor.audit.known import is_tidiness, reason_of
from monitor.audit.recency import is_debt
from monitor.audit.totals import Totals, totals_of
from monitor.config.policy import Policy
from monitor.judge.habits.stage import Stage, stage_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.findings import PRIORITY_RANK, RANK, Finding, Priority, Severity
from monitor.model.job import Job
from monitor.model.tables import Table

# Of the scan, not of the table's health. A pending table is known, and this process has yet to read it.
Status = Literal["ok", "partial", "failed", "skipped", "pending"]


@dataclass(frozen=True)
class TableResult:
    table: Table
    policy: Policy
    status: Status
    # After a failed scan this and the findings are the last good scan's. None if there has been none.
    view: TableView | None = None
    findings: Sequence[Finding] = ()
    not_run: Mapping[str, str] = field(default_factory=dict)
    errors: Sequence[str] = ()
    last_success: float | None = None
    # When the daemon first found that its directory had gone.
    gone_since: float | None = None
    # The partitions that `--partition` selected.
    selection: Sequence[PartitionView] | None = None
    # A baseline's findings that are gone, and those that this scan could not look for.
    fixed: Sequence[Finding] = ()
    unverified: Sequence[Finding] = ()
    # The baseline is accepted debt, which makes no tickets.
    accepts_debt: bool = False

    @property
    def name(self) -> str:
        return self.table.full_name

    @property
    def format(self) -> str:
        return self.view.facts.format if self.view else self.table.format

    @property
    def partitions(self) -> Sequence[PartitionView]:
        return self.selection if self.selection is not None else self.view.partitions if self.view else ()

    @property
    def stage(self) -> Stage | None:
        return self.view.derived(stage_of) if self.view else None

    @property
    def job(self) -> Job | None:
        """The Flink job that writes it, if Flink is asked and one matches."""
        return self.view.job if self.view else None

    @property
    def owner(self) -> str | None:
        return self.table.owner

    @property
    def labels(self) -> Mapping[str, str]:
        return self.policy.labels_of(self.table)

    @property
    def priority(self) -> Priority:
        return self.policy.priority_of(self.table)

    @property
    def knows_registration(self) -> bool:
        """Whether its partitions were compared with the Metastore's."""
        return bool(self.table.registers_in) and formats.judge(self.format).registration_check not in self.not_run

    @cached_property
    def totals(self) -> Totals | None:
        if not self.view:
            return None
        return self.view.derived(totals_of) if self.selection is None else totals_of(self.view, self.selection)

    @cached_property
    def active_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.silenced]

    @cached_property
    def severity(self) -> Severity | None:
        return max({finding.severity for finding in self.active_findings}, key=RANK.__getitem__, default=None)

    @cached_property
    def regressions(self) -> list[Finding]:
        """What counts towards `--fail-on`: losses, and every other active finding that a baseline lacked."""
        return [each for each in self.active_findings if each.change != "unchanged" or reason_of(each).lack == "lost"]

    @cached_property
    def outstanding(self) -> list[Finding]:
        """Every active finding, less the untidiness and old history that a baseline already had."""
        return [each for each in self.active_findings if each.change != "unchanged" or not is_debt(each, self.view)]

    @cached_property
    def alerting_findings(self) -> list[Finding]:
        return self.outstanding if self.accepts_debt else self.active_findings

    @cached_property
    def urgency(self) -> tuple[int, bool, bool, int, bool, int, bool]:
        """Sorts the worst table last. Within a severity, priority counts, and then hidden data before untidiness.

        A table that has vanished leads the critical ones even with a warning, since no query of it can be right.
        """
        worst = [finding for finding in self.active_findings if finding.severity == self.severity]
        has_vanished = self.gone_since is not None and self.severity in ("warning", "critical")
        rank = RANK["critical" if has_vanished else self.severity or "info"]
        unread = self.status in ("partial", "failed")
        hides_data = not all(map(is_tidiness, worst))
        return rank, has_vanished, unread, PRIORITY_RANK[self.priority], hides_data, len(worst), bool(self.findings)


class Baseline(NamedTuple):
    """The earlier report that a snapshot was compared with."""

    as_of: float | None
    # Tables that it lacks or could not read in full.
    unseen_tables: int
    # Its tables that this audit lacks.
    absent_tables: int


class Scan(NamedTuple):
    finished: float
    seconds: float


@dataclass(frozen=True)
class Snapshot:
    # The moment that ages count from.
    as_of: float
    timezone: str
    # By name.
    tables: Sequence[TableResult]
    # Failures that belong to no one table.
    errors: Sequence[str]
    last_scan: Scan | None
    # None when no Metastore is configured.
    metastore_up: bool | None
    baseline: Baseline | None = None

    @property
    def complete(self) -> bool:
        return not self.errors and all(table.status in ("ok", "skipped") for table in self.tables)

    def worst_first(self) -> list[TableResult]:
        return sorted(self.tables, key=lambda table: table.urgency, reverse=True)
