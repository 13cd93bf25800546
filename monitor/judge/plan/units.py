"""A plan as units that run, and fail, each by itself."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from monitor.judge.fixes import batches
from monitor.judge.fixes.merging import codec_note
from monitor.judge.fixes.planner import Kind, Omission, Step
from monitor.judge.fixes.statements import session_settings
from monitor.judge.plan.plan import OVER_THE_CAP, Plan, omission_of, statements_in
from monitor.model import text

TOUCH = "hdfs dfs -touchz "


class Unit(NamedTuple):
    """Its SQL runs in one session, which stops at any error. Its shell lines run only once all of that has succeeded.

    It overwrites data in at most one statement, so a unit that a guard has stopped has rewritten nothing.
    """

    kind: Kind
    summary: str
    steps: Sequence[Step]
    sql: Sequence[str]
    shell: Sequence[str]

    @property
    def table(self) -> str:
        return self.steps[0].table

    @property
    def id(self) -> str:
        """Safe as a file's name, and the same in any plan that asks for the same work."""
        digest = sha256(ascii([*self.sql, *self.shell]).encode()).hexdigest()[:12]
        return f"{re.sub(r'[^A-Za-z0-9_.]', '_', self.table)[:80]}-{digest}"


class Schedule(NamedTuple):
    plan: Plan
    # Repairs, then compactions by files removed per byte rewritten, then maintenance.
    units: Sequence[Unit]
    # The plan's own, and what did not fit the cap.
    omissions: Sequence[Omission]


def schedule_of(plan: Plan, partitions_per_unit: int, max_statements: int | None) -> Schedule:
    safe = [step for step in plan.steps if not step.risk]
    repairs = [step for step in safe if step.kind == "repair"]
    compactions = [step for step in safe if step.kind == "compaction"]
    # These steps have about one statement each, so a small cap still takes some.
    size = min(partitions_per_unit, max_statements or partitions_per_unit)
    candidates = [
        *_plain_units(plan, "repair", repairs, size),
        *_compaction_units(plan, compactions, repairs, partitions_per_unit),
        *_plain_units(plan, "maintenance", [step for step in safe if step.kind == "maintenance"], size),
    ]
    units, omissions, used = [], list(plan.omissions), 0
    for unit in candidates:
        if max_statements is None or used + statements_in(unit.sql) <= max_statements:
            used += statements_in(unit.sql)
            units.append(unit)
        else:
            omissions += [omission_of(step, OVER_THE_CAP) for step in unit.steps]
    return Schedule(plan, units, omissions)


def _plain_units(plan: Plan, kind: Kind, of_kind: Sequence[Step], size: int) -> Iterator[Unit]:
    for steps in _groups([(step.table, step) for step in of_kind], size):
        summary, sql = _in_turn(steps)
        yield _unit(plan, kind, summary, steps, sql)


def _in_turn(steps: Sequence[Step]) -> tuple[str, list[str]]:
    more = f" (and {text.count(len(steps) - 1, 'more step')})" if len(steps) > 1 else ""
    return steps[0].summary + more, [statement for step in steps for statement in step.sql]


def _compaction_units(plan: Plan, compactions: Sequence[Step], repairs: Sequence[Step], size: int) -> Iterator[Unit]:
    registering = {(step.table, step.partition): step.sql for step in repairs if step.partition}
    for steps in _groups([(_batch_of(plan, step), step) for step in compactions], size):
        steps.sort(key=lambda step: step.partition or "")
        # It must not wait for a repair unit, so it registers its own partitions. That is harmless to do twice.
        needed = [statement for step in steps for statement in registering.get((step.table, step.partition or ""), ())]
        summary, sql = _together(plan, steps) if len(steps) > 1 and steps[0].overwrites else _in_turn(steps)
        yield _unit(plan, "compaction", summary, steps, [*needed, *sql])


def _together(plan: Plan, steps: Sequence[Step]) -> tuple[str, list[str]]:
    view, partitions = plan.views[steps[0].table], [step.overwrites for step in steps if step.overwrites]
    files, size = sum(each.contents.files for each in partitions), sum(each.contents.size for each in partitions)
    summary = f"{files:,} files in {len(steps):,} partitions into {len(steps):,}, rewriting {text.size(size)}"
    return summary + codec_note(view, partitions[0]), batches.rewrite_together(plan.dialect, view, partitions)


def _batch_of(plan: Plan, step: Step) -> object:
    """Steps with an equal value can share a unit. A format's own compactions have no guard, and are safe to repeat."""
    if not step.overwrites:
        return step.table
    if batches.can_share(plan.views[step.table], step.overwrites):
        return step.table, step.overwrites.contents.codec
    return object()


def _groups(keyed: Sequence[tuple[object, Step]], size: int) -> list[list[Step]]:
    """The steps of each key, at most `size` to a group. Groups are in the order of their first steps."""
    groups: list[list[Step]] = []
    filling: dict[object, list[Step]] = {}
    for key, step in keyed:
        if key not in filling or len(filling[key]) == size:
            filling[key] = []
            groups.append(filling[key])
        filling[key].append(step)
    return groups


def _unit(plan: Plan, kind: Kind, summary: str, steps: list[Step], sql: list[str]) -> Unit:
    settings = session_settings(plan.dialect, [plan.views[steps[0].table]])
    shell = _joined([line for step in steps for line in step.shell])
    return Unit(kind, summary, steps, [*settings, *sql] if sql else [], shell)


def _joined(lines: Sequence[str]) -> list[str]:
    """Each `hdfs` command starts a JVM, so the markers are all restored by one."""
    markers = [line.removeprefix(TOUCH) for line in lines if line.startswith(TOUCH)]
    others = [line for line in lines if not line.startswith(TOUCH)]
    return [*others, TOUCH + " ".join(markers)] if markers else others
