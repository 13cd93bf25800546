"""What `monitor explain` and `monitor plan` say about a table, for the HTML report's script."""

import logging
import shlex
from typing import Any

from monitor.audit.known import RULEBOOK
from monitor.audit.snapshot import TableResult
from monitor.judge.explain.explanation import explain
from monitor.judge.forecast.changes import Change
from monitor.judge.plan.plan import first_steps
from monitor.judge.view.table import TableView
from monitor.model.text import printable
from monitor.report import plan as plan_report
from monitor.report.explanation import forecast_line

# For the worst tables, and for the rest.
STEPS = {True: 5, False: 1}
LEFT_TO_THE_PLAN = "Only `monitor plan` prints a rewrite or a removal, once it has seen that nothing uses the files."

log = logging.getLogger(__name__)


def advice_for(table: TableResult, in_depth: bool) -> dict[str, Any] | None:
    if not table.view or not table.active_findings:
        return None
    try:
        return _advice(table, table.view, STEPS[in_depth])
    except Exception as error:  # One bad table never costs the others their report.
        log.debug("internal error in %s", table.name, exc_info=True)
        caveat = printable(f"It could not be explained: internal error: {error!r}")
        return {"causes": [], "changes": [], "caveats": [caveat], "fixes": None}


def _advice(table: TableResult, view: TableView, steps: int) -> dict[str, Any]:
    explanation = explain(view, table.active_findings, RULEBOOK)
    return {
        "causes": [
            {field: printable(getattr(cause, field)) for field in ("severity", "title", "reasoning", "fix")}
            for cause in explanation.causes
        ],
        "changes": [_change(view, change) for change in explanation.changes],
        "caveats": [printable(line) for line in explanation.caveats],
        # Statements must rest on the table as it is now.
        "fixes": _fixes(table, view, steps) if table.status in ("ok", "partial") else None,
    }


def _fixes(table: TableResult, view: TableView, steps: int) -> dict[str, Any] | None:
    plan, is_cut = first_steps(view, table.active_findings, steps, RULEBOOK)
    if not plan.steps and not is_cut and not any(omission.removes_files for omission in plan.omissions):
        return None
    target = str(view.table.location) if view.table.origin == "path" else table.name
    script = "\n".join(plan_report.script_lines(plan)).strip()
    return {
        "script": script or "\n".join(plan_report.comment(LEFT_TO_THE_PLAN)),
        "isCut": is_cut,
        "command": printable(f"monitor plan {shlex.quote(target)}"),
    }


def _change(view: TableView, change: Change) -> dict[str, Any]:
    return {
        "title": change.title,
        "settings": [printable(f"{name} = {value}") for name, value in change.settings.items()],
        "outcome": change.forecast and forecast_line(view, change.forecast),
        "cost": change.cost,
    }
