"""The half of a format that judges its tables and says how to mend them. Each format has a subclass."""

from collections.abc import Sequence

from monitor.judge.checks.base import Check
from monitor.judge.fixes.planner import Planner
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Workload
from monitor.judge.view.format import Format
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding
from monitor.model.metric import Graph, Metric


class Judge(Format):
    checks: Sequence[Check] = ()
    metrics: Sequence[Metric] = ()
    graphs: Sequence[Graph] = ()

    def changes(self, view: TableView, workload: Workload) -> list[Change] | None:
        """The changes that would make fewer files, best first."""
        return None

    def merge(self, planner: Planner, findings: Sequence[Finding]) -> None:
        """Plan the steps for the findings that merging files would mend."""
        for finding in findings:
            planner.omit(finding.partition, finding.check, finding.advice)


def judge_of(view: TableView) -> Judge:
    assert isinstance(view.format, Judge)
    return view.format
