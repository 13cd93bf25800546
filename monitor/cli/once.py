"""`monitor once`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli import listing, options, state
from monitor.cli.exits import Exit, complain
from monitor.model.errors import UsageError
from monitor.model.findings import RANK, Severity

if TYPE_CHECKING:
    from monitor.audit.snapshot import Snapshot


def _one_partition(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> str | None:
    partition = given[0].strip("/") if given else None
    if len(given) > 1 or partition == "" or re.search(r""",\s*\w+=|=(['"]).*\1(/|$)""", partition or ""):
        raise UsageError("--partition takes one path, without SQL's quotes or commas, like dt=2026-05-01/hr=07")
    return partition


@click.command(short_help="Audit tables now.")
@options.targets
@options.report
@click.option(
    "--partition",
    metavar="KEY=VALUE[/...]",
    multiple=True,
    callback=_one_partition,
    help="Report only the partitions under this one.",
)
@click.option("--require-ready", is_flag=True, help="With --partition: exit 0 only if it is safe to read.")
@click.option("--require-complete", is_flag=True, help="As --require-ready, and it must be as full as usual.")
@click.option(
    "--fail-on",
    type=click.Choice(["warning", "critical", "never"]),
    default="critical",
    help="The severity that makes the exit code 1. Default: critical.",
)
@click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Compare with this saved JSON report. --fail-on then counts only what is new or worse.",
)
@options.cache_dir
@options.rate
@options.connection
@options.scope
@listing.options
def once(
    output: str,
    with_partitions: bool,
    partition: str | None,
    require_ready: bool,
    require_complete: bool,
    fail_on: Any,
    baseline: Path | None,
    cache_dir: Path | None,
    dump: listing.Dump | None,
    **flags: Any,
) -> None:
    """Audit tables now. A TARGET is db.table, a glob such as 'ods.*', or a path or URI.

    Exits 0 if clean, 1 on findings, 2 on bad usage, and 3 if something could not be read.
    """
    from monitor.audit import selection
    from monitor.audit.baseline import compare
    from monitor.audit.baseline_losses import with_departed, with_losses
    from monitor.audit.open_losses import with_open_losses
    from monitor.audit.saved_report import read_report
    from monitor.cli import audit

    if (require_ready or require_complete) and not partition:
        raise UsageError(f"--require-{'complete' if require_complete else 'ready'} needs --partition")
    saved = read_report(baseline) if baseline else None
    is_gate = require_ready or require_complete
    settings = options.load_settings(**flags)
    # A scan of one partition does not see the rest of its table.
    history = None if partition else state.history_for(settings, cache_dir)
    auditor = listing.auditor(settings, dump, cache_dir, "nothing" if is_gate else "settled", history)
    snapshot = audit.scan(auditor, partition)
    if partition:
        selection.check_keys(snapshot, partition)
        snapshot = snapshot if dump else with_open_losses(snapshot, state.known_files(cache_dir), settings)
        snapshot = selection.select(snapshot, partition)
    elif saved:
        snapshot = with_losses(snapshot, saved, settings)
        snapshot = snapshot if dump else with_departed(snapshot, saved, settings)
    if saved:
        snapshot = compare(snapshot, saved, partition)
    audit.print_report(snapshot, auditor, output, with_partitions)

    if partition and is_gate:
        failed = not _is_ready(snapshot, partition, require_complete)
    elif partition and snapshot.complete and not any(table.partitions or table.findings for table in snapshot.tables):
        complain(f"no partition lies under {partition}")
        sys.exit(Exit.INCOMPLETE)
    else:
        failed = fail_on != "never" and _reaches(snapshot, fail_on)
    sys.exit(Exit.INCOMPLETE if not snapshot.complete else Exit.FINDINGS if failed else Exit.CLEAN)


def _reaches(snapshot: "Snapshot", threshold: Severity) -> bool:
    return any(RANK[each.severity] >= RANK[threshold] for table in snapshot.tables for each in table.regressions)


def _is_ready(snapshot: "Snapshot", partition: str, complete: bool) -> bool:
    from monitor.audit.readiness import obstacles

    # A glob may sweep up views, which stand in nobody's way unless they are all there is.
    tables = [table for table in snapshot.tables if table.status != "skipped"] or snapshot.tables
    reasons = [
        f"{table.name} is not ready: {reason}" for table in tables for reason in obstacles(table, partition, complete)
    ]
    for reason in reasons[:20]:
        complain(reason)
    if tables and not reasons and snapshot.complete:
        unchecked = any(table.table.origin == "path" for table in tables)
        complain(f"{partition} is ready" + " on disk; with no Metastore, its registration was not checked" * unchecked)
    return bool(tables) and not reasons
