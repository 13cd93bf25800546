"""What `monitor explain` and `monitor plan` say about a table, for the HTML report's script."""

import logging
from typing import Any

from monitor.audit.known import RULEBOOK
from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.history.findings import without_commands
from monitor.judge.explain.explanation import explain
from monitor.judge.fixes.quoting import UnspellableError
from monitor.judge.forecast.changes import Change
from monitor.judge.plan.plan import first_steps
from monitor.judge.view.table import TableView
from monitor.model.findings import Cause
from monitor.model.text import printable
from monitor.report import plan as plan_report
from monitor.report.explanation import forecast_line
from monitor.usage.commands import plan_command

# For the worst tables, and for the rest.
STEPS = {True: 5, False: 1}

log = logging.getLogger(__name__)


def advice_for(table: TableResult, settings: Settings, in_depth: bool) -> dict[str, Any] | None:
    if not table.view or not table.active_findings:
        return None
    try:
        return _advice(table, table.view, settings, STEPS[in_depth])
    except Exception as error:  # One bad table never costs the others their report.
        log.debug("internal error in %s", table.name, exc_info=True)
        caveat = printable(f"It could not be explained: internal error: {error!r}")
        return {"causes": [], "changes": [], "caveats": [caveat], "fixes": None}


def _advice(table: TableResult, view: TableView, settings: Settings, steps: int) -> dict[str, Any]:
    explanation = explain(view, table.active_findings, RULEBOOK)
    return {
        "causes": [_cause(cause) for cause in explanation.causes],
        "changes": [_change(view, change) for change in explanation.changes],
        "caveats": [printable(line) for line in explanation.caveats],
        # Statements must rest on the table as it is now.
        "fixes": _fixes(table, view, settings, steps) if table.status in ("ok", "partial") else None,
    }


def _fixes(table: TableResult, view: TableView, settings: Settings, steps: int) -> dict[str, Any] | None:
    plan, is_cut = first_steps(view, table.active_findings, steps, RULEBOOK)
    if not plan.steps and not is_cut and not any(omission.removes_files for omission in plan.omissions):
        return None
    try:
        command = plan_command(settings, view)
    except UnspellableError:  # Then no statement can name the table either.
        return None
    return {"script": "\n".join(plan_report.script_lines(plan)).strip(), "isCut": is_cut, "plan": command}


def _cause(cause: Cause) -> dict[str, str]:
    cause = cause._replace(fix=without_commands(cause.fix))
    return {field: printable(getattr(cause, field)) for field in ("severity", "title", "reasoning", "fix")}


def _change(view: TableView, change: Change) -> dict[str, Any]:
    return {
        "title": change.title,
        "settings": [printable(f"{name} = {value}") for name, value in change.settings.items()],
        "outcome": change.forecast and forecast_line(view, change.forecast),
        "cost": change.cost,
    }
