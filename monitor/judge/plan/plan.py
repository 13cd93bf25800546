"""Every table's fixes in one order, within a budget."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from monitor.judge.contract import judge_of
from monitor.judge.fixes.planner import WITHHELD, Omission, Planner, Step
from monitor.judge.fixes.statements import Dialect
from monitor.judge.fixes.targets import Obstacles, Withheld
from monitor.judge.rulebook import Rulebook
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding

DORMANT = "it may be better dropped than mended. To plan for it, name it as a target"
LOSS_IS_OPEN = "the table has lost data; restore it or run `monitor accept` first"
OVER_THE_CAP = "over the cap on statements"


class Plan(NamedTuple):
    dialect: Dialect
    budget: int | None
    # Repairs, then compactions by files removed per byte rewritten, then maintenance.
    steps: Sequence[Step]
    omissions: Sequence[Omission]
    # By the table's name.
    views: Mapping[str, TableView]
    # Each of these is among the omissions too.
    withheld: Sequence[Withheld] = ()


def plan_of(
    tables: Sequence[tuple[TableView, Sequence[Finding]]],
    dialect: Dialect,
    budget: int | None,
    obstacles: Obstacles,
    rulebook: Rulebook,
    *,
    min_gain: int = 1,
    compaction_only: bool = False,
    cleans: bool = False,
    dormant: Container[str] = (),
) -> Plan:
    """Plan every table but the `dormant` ones. `obstacles` is asked once, about all that the steps would destroy."""
    found: list[Step] = []
    omissions: list[Omission] = []
    withheld: list[Withheld] = []
    for view, findings in tables:
        if (findings or cleans) and view.table.full_name in dormant:
            omissions.append(Omission(view.table.full_name, None, "dormant", DORMANT))
        elif view.table.location:
            planner = Planner(view, view.table.location, dialect)
            wanted = [each for each in findings if rulebook.reason_of(each).merges or not compaction_only]
            _plan_table(planner, wanted, rulebook)
            if cleans:
                judge_of(view).clean(planner)
            found += planner.steps
            omissions += planner.omissions
            withheld += planner.withheld

    # Expiry can take the snapshot that restores the data, and a rewrite or a drop would hide what is missing.
    bereft = {
        view.table.full_name
        for view, findings in tables
        if any(rulebook.reason_of(each).lack == "lost" for each in findings)
    }
    harmless: list[Step] = []
    for step, item in zip(found, _withheld_among(found, obstacles), strict=True):
        if item:
            withheld.append(item)
            omissions.append(omission_of(step, f"{WITHHELD}{item.reason}"))
        elif step.table in bereft and (step.destroys or step.unregisters):
            omissions.append(omission_of(step, f"{WITHHELD}{LOSS_IS_OPEN}"))
        else:
            harmless.append(step)

    steps = [step for step in harmless if step.kind == "repair"]
    compactions = [step for step in harmless if step.kind == "compaction"]
    spent = 0
    # What is commented out takes only the budget that is left.
    for step in sorted(compactions, key=lambda step: (bool(step.risk), step.rewrites_bytes / step.removes_files)):
        if step.removes_files < min_gain:
            omissions.append(omission_of(step, "under the minimum gain"))
        elif budget is not None and spent + step.rewrites_bytes > budget:
            omissions.append(omission_of(step, "over the budget"))
        else:
            spent += step.rewrites_bytes
            steps.append(step)
    steps += [step for step in harmless if step.kind == "maintenance"]
    views = {view.table.full_name: view for view, _ in tables}
    return Plan(dialect, budget, steps, omissions, views, list(dict.fromkeys(withheld)))


def _withheld_among(steps: Sequence[Step], obstacles: Obstacles) -> list[Withheld | None]:
    """For each step, the first of its targets that must be left alone."""
    targets = [(position, target) for position, step in enumerate(steps) for target in step.destroys]
    reasons = obstacles([target for _, target in targets]) if targets else []
    found: list[Withheld | None] = [None] * len(steps)
    for (position, target), reason in zip(targets, reasons, strict=True):
        if reason and not found[position]:
            step = steps[position]
            kind = "leftover" if step.kind == "repair" else step.kind
            found[position] = Withheld(kind, target.location, step.table, reason)
    return found


def first_steps(view: TableView, findings: Sequence[Finding], count: int, rulebook: Rulebook) -> tuple[Plan, bool]:
    """The start of one table's plan for Spark, and whether there is more.

    An audit does not look for signs of use, so the steps that remove files or partitions are left to `monitor plan`.
    """
    assert view.table.location
    planner = Planner(view, view.table.location, "spark")
    planner.enough = count + 1
    _plan_table(planner, findings, rulebook)
    steps = [step for step in planner.steps if not step.destroys and not step.unregisters][:count]
    is_cut = len(steps) < len(planner.steps)
    omissions = [] if is_cut else planner.omissions
    return Plan("spark", None, steps, omissions, {view.table.full_name: view}), is_cut


def capped(plan: Plan, max_statements: int | None) -> Plan:
    """For one script. It stops at the first step that does not fit, since a later one may rest on that."""
    steps, omissions, used = [], list(plan.omissions), 0
    for step in plan.steps:
        used += 0 if step.risk else statements_in(step.sql)
        if step.risk or max_statements is None or used <= max_statements:
            steps.append(step)
        else:
            omissions.append(omission_of(step, OVER_THE_CAP))
    return plan._replace(steps=steps, omissions=omissions)


def statements_in(sql: Sequence[str]) -> int:
    """Settings and refreshes cost nothing, and so do not count."""
    return sum(1 for statement in sql if not statement.startswith(("SET ", "RESET ", "REFRESH ")))


def omission_of(step: Step, reason: str) -> Omission:
    kind = "small-files" if step.kind == "compaction" else step.kind
    return Omission(step.table, step.partition, kind, reason, step.removes_files, step.rewrites_bytes)


def _plan_table(planner: Planner, findings: Sequence[Finding], rulebook: Rulebook) -> None:
    """Merges come last, since they may rest on partitions that an earlier step registers."""
    to_merge = []
    for finding in findings:
        reason = rulebook.reason_of(finding)
        # It is left from an earlier scan, and what its fix would rest on can no longer be read.
        if (reason.fix or reason.merges) and (obstacle := rulebook.by_name[finding.check].obstacle(planner.view)):
            planner.omit(finding.partition, finding.check, obstacle)
        elif reason.merges:
            to_merge.append(finding)
        elif reason.fix:
            planner.attempt(finding.partition, finding.check, reason.fix(planner, finding), otherwise=finding.advice)
        elif finding.severity != "info":
            planner.omit(finding.partition, finding.check, finding.advice)
    judge_of(planner.view).merge(planner, to_merge)
