"""`monitor changes` and `monitor accept`."""

import sys
import time
from pathlib import Path

import click

from monitor.cli import options, state
from monitor.model.errors import UsageError
from monitor.model.text import printable


@click.command(short_help="Show what has changed, from the daemon's history.")
@options.targets
@click.option("--since", default="7d", metavar="DURATION", help="Or a time, such as '2026-05-01 18:00'. Default: 7d.")
@click.option(
    "--output",
    "-o",
    type=click.Choice(["table", "json", "markdown"]),
    default="table",
    help="Markdown is a summary to paste. Default: table.",
)
@state.folder_option
@click.option("--daemon", "daemons", multiple=True, metavar="URL", help="Ask a running daemon. Repeat it for shards.")
def changes(
    targets: tuple[str, ...],
    label: tuple[str, ...],
    since: str,
    output: str,
    cache_dir: Path | None,
    daemons: tuple[str, ...],
) -> None:
    """Show the tables, columns, options, partitions and findings that have changed. Nothing is scanned.

    A TARGET is db.table, a glob such as 'ods.*', or a path. Exits 2 on bad usage, and 3 if history could not be read.
    """
    from monitor.audit.changes import Query, merged, read
    from monitor.daemon.client import fetch_changes
    from monitor.report import changes as report

    if daemons and cache_dir:
        raise UsageError("give --cache-dir or --daemon, not both")
    now = time.time()
    query = Query.parse(since, targets, label, now)
    if daemons:
        found = merged([fetch_changes(url, f"{max(now - query.since, 0):.0f}s", targets, label) for url in daemons])
    else:
        found = read(state.history_files(cache_dir), query, now)
    if (targets or label) and not found.tables:
        raise UsageError(f"history has no table that matches {' '.join((*targets, *label))}")
    sys.stdout.write({"table": report.as_text, "json": report.as_json, "markdown": report.as_markdown}[output](found))


@click.command(short_help="Accept a loss of data, or a changed column, as meant.")
@click.argument("targets", nargs=-1, required=True, metavar="TABLE...")
@state.folder_option
def accept(targets: tuple[str, ...], cache_dir: Path | None) -> None:
    """End the data-loss and schema-change findings that these tables have now. Later ones are still reported.

    A TABLE is db.table, or a glob such as 'ods.*'. Only the daemon's history is written, and its next scan takes it up.
    """
    from monitor.history.acceptance import accept_in

    accepted = [each for file in state.history_files(cache_dir) for each in accept_in(file, targets, time.time())]
    if not accepted:
        raise UsageError(f"no table that matches {' '.join(targets)} has a loss or a changed column to accept")
    for table, what in accepted:
        click.echo(printable(f"accepted {table}: {what}"))
