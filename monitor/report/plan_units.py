"""A plan in units: as JSON for a scheduler, or as a folder of scripts with one that runs them."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from monitor.audit.snapshot import Snapshot
from monitor.judge.fixes.planner import Step
from monitor.judge.plan.units import Schedule, Unit
from monitor.model import text
from monitor.report import digest, json_report
from monitor.report import plan as script

RUNNER = "run.sh"
CLIENTS = {"spark": "spark-sql", "hive": "hive"}


def as_json(schedule: Schedule, snapshot: Snapshot) -> str:
    return json_report.dump(
        {
            "schema_version": json_report.SCHEMA_VERSION,
            "complete": snapshot.complete,
            "as_of": json_report.iso(snapshot.as_of),
            "errors": [digest.error_line(cause, tables) for cause, tables in digest.errors_by_cause(snapshot).items()],
            "dialect": schedule.plan.dialect,
            "units": [_unit_record(unit) for unit in schedule.units],
            "risky": [_risky_record(step) for step in schedule.plan.steps if step.risk],
            "not_fixed": [omission._asdict() for omission in schedule.omissions],
            "withheld": [json_report.withheld_record(item) for item in schedule.plan.withheld],
        }
    )


def as_files(schedule: Schedule, snapshot: Snapshot) -> dict[str, str]:
    """By their paths in the folder."""
    plan = schedule.plan
    runner = (files("monitor.report") / "plan_runner.sh").read_text(encoding="utf-8")
    rest = plan._replace(steps=[step for step in plan.steps if step.risk], omissions=schedule.omissions)
    written = {
        RUNNER: runner.replace("@CLIENT@", CLIENTS[plan.dialect]),
        "plan.json": as_json(schedule, snapshot),
        "not-run.txt": "\n".join(["-- No unit does any of this.", *script.script_lines(rest)]) + "\n",
    }
    for position, unit in enumerate(schedule.units, start=1):
        name = f"units/{position:06}-{unit.id}"
        place = f"{unit.table} {unit.steps[0].partition or ''}".strip() if len(unit.steps) == 1 else unit.table
        written[f"{name}.sql"] = "\n".join([*script.comment(f"{place}: {unit.summary}."), *unit.sql]) + "\n"
        if unit.shell:
            written[f"{name}.sh"] = "\n".join(unit.shell) + "\n"
    return written


def instructions(schedule: Schedule, folder: Path) -> str:
    units = text.count(len(schedule.units), "unit")
    return f"Wrote {units}. Nothing has been run. Read them and not-run.txt, then run {folder / RUNNER}"


def _unit_record(unit: Unit) -> dict[str, Any]:
    return {
        "id": unit.id,
        "kind": unit.kind,
        "table": unit.table,
        "partitions": [step.partition for step in unit.steps if step.partition],
        "summary": unit.summary,
        "removes_files": sum(step.removes_files for step in unit.steps),
        "rewrites_bytes": sum(step.rewrites_bytes for step in unit.steps),
        "sql": unit.sql,
        "shell": unit.shell,
    }


def _risky_record(step: Step) -> dict[str, Any]:
    return {field: getattr(step, field) for field in ("table", "partition", "summary", "risk", "sql", "shell")}
