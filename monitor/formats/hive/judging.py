"""Plain files have no metadata of their own, so every general check applies, and merging means a rewrite."""

from collections.abc import Sequence

from monitor.judge.contract import Judge
from monitor.judge.fixes.merging import rewrite_partitions
from monitor.judge.fixes.planner import Planner
from monitor.judge.view.format import Scope
from monitor.model.findings import Finding


class HiveJudge(Judge):
    scopes = frozenset(Scope)

    def merge(self, planner: Planner, findings: Sequence[Finding]) -> None:
        rewrite_partitions(planner, findings)


JUDGE = HiveJudge()
