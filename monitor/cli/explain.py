"""`monitor explain`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli import options, state
from monitor.cli.exits import Exit
from monitor.model.errors import UsageError

if TYPE_CHECKING:
    from monitor.audit.auditor import Auditor

NAMED_TABLES = 5


@click.command(short_help="Say why one table is unwell, and what to change.")
@click.argument("target")
@click.option(
    "--output", "-o", type=click.Choice(["table", "json"]), default="table", help="The format. Default: table."
)
@options.cache_dir
@options.rate
@options.connection
def explain(target: str, output: str, cache_dir: Path | None, **flags: Any) -> None:
    """Show one table's writer, the causes of its findings, and the settings to change.

    TARGET is db.table, or the table's path or URI. Exits 2 on bad usage, and 3 if something could not be read.
    """
    from monitor.audit.auditor import Auditor
    from monitor.audit.known import RULEBOOK
    from monitor.audit.waiting import priority_advice
    from monitor.cli import audit
    from monitor.judge.explain.explanation import explain as explanation_of
    from monitor.report import explanation as report
    from monitor.report import explanation_json, terminal

    settings = options.load_settings(targets=(target,), **flags)
    history = state.history_of(target, settings, cache_dir)
    auditor = Auditor(settings, cache_dir=cache_dir, is_command=True, history=history)
    _require_one_table(auditor, target)
    snapshot = audit.scan(auditor)
    for table in snapshot.tables:
        if table.table.skip_reason:
            raise UsageError(f"{table.name} cannot be explained: {table.table.skip_reason}")
        if view := table.view:
            explanation = explanation_of(view, table.active_findings, RULEBOOK)
            advice = priority_advice(table, auditor.settings)
            if output == "json":
                sys.stdout.write(explanation_json.render(snapshot, table, explanation, advice))
            else:
                terminal.show(terminal.open_console(), report.render(table, view, explanation, advice))
    audit.name_errors(snapshot)
    sys.exit(Exit.CLEAN if snapshot.complete else Exit.INCOMPLETE)


def _require_one_table(auditor: "Auditor", target: str) -> None:
    """Found out before any table is walked, since the target may be a whole warehouse."""
    names = [table.full_name for table in auditor.tables()]
    if len(names) > 1:
        auditor.close()
        listed = ", ".join(sorted(names)[:NAMED_TABLES]) + ", ..." * (len(names) > NAMED_TABLES)
        raise UsageError(f"{target} holds {len(names):,} tables, and explain takes one: {listed}")
