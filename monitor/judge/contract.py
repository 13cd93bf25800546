"""The half of a format that judges its tables and says how to mend them. Each format has a subclass."""

from collections.abc import Mapping, Sequence

from monitor.judge.checks.base import Check
from monitor.judge.fixes.planner import Planner
from monitor.judge.fixes.statements import Dialect
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Workload
from monitor.judge.view.format import Format
from monitor.judge.view.table import TableView
from monitor.model.contents import combine_piles
from monitor.model.findings import Finding
from monitor.model.metric import Graph, Metric


class Judge(Format):
    checks: Sequence[Check] = ()
    metrics: Sequence[Metric] = ()
    graphs: Sequence[Graph] = ()
    # The SQL that has the statements that mend it.
    dialect: Dialect = "spark"
    # What to do about superseded files, where no statement runs the cleaner.
    cleaner_advice = "The table's writer removes them. Do not delete them by hand."

    def changes(self, view: TableView, workload: Workload) -> list[Change] | None:
        """The changes that would make fewer files, best first."""
        return None

    def disk_use(self, view: TableView) -> Mapping[str, tuple[int, int]]:
        """The files and bytes on disk, by why they are there. It is empty if only live files are known."""
        contents = [partition.contents for partition in view.partitions]
        if not (superseded := combine_piles(each.superseded for each in contents)):
            return {}
        live = sum(each.files for each in contents), sum(each.size for each in contents)
        return {"Live": live, "Superseded": (superseded.files, superseded.size)}

    def merge(self, planner: Planner, findings: Sequence[Finding]) -> None:
        """Plan the steps for the findings that merging files would mend."""
        for finding in findings:
            planner.omit(finding.partition, finding.check, finding.advice)

    def clean(self, planner: Planner) -> None:
        """Plan the removal of the files that no reader needs, even if they are too few for a finding."""
        if any(partition.contents.superseded for partition in planner.view.partitions):
            planner.omit(None, "superseded", self.cleaner_advice)


def judge_of(view: TableView) -> Judge:
    assert isinstance(view.format, Judge)
    return view.format
