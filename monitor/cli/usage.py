"""`monitor usage`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli import listing, options
from monitor.cli.exits import NAMED_ERRORS, Exit, complain

if TYPE_CHECKING:
    from monitor.usage.result import Usage


@click.command(short_help="Show what fills the NameNode, and what can be reclaimed.")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--output",
    "-o",
    type=click.Choice(["table", "json", "csv", "html"]),
    default="table",
    metavar="FORMAT",
    help="table (the default), json, csv or html.",
)
@click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Show growth since this saved JSON report, and the days left to each limit.",
)
@options.cache_dir
@options.rate
@options.connection
@listing.options
def usage(
    paths: tuple[str, ...],
    output: str,
    baseline: Path | None,
    cache_dir: Path | None,
    dump: listing.Dump | None,
    **flags: Any,
) -> None:
    """Count the files and directories under each PATH, say who holds them, and list what can be reclaimed.

    With no PATH, it reads the whole filesystem. For a large one, give --listing an fsimage.
    Exits 0, or 2 on bad usage, or 3 if something could not be read.
    """
    from monitor.cli.progress import showing
    from monitor.usage import growth, sources

    saved = growth.read_baseline(baseline) if baseline else None
    settings = options.load_settings(**flags)
    if paths:
        settings = settings.model_copy(update={"usage": settings.usage.model_copy(update={"paths": paths})})
    if dump:
        found = sources.listed_usage(settings, partial(listing.auditor, dump=dump))
    else:
        found = sources.live_usage(settings, showing, cache_dir)
    if saved:
        doubts = growth.doubts(saved, found.namespace, found.as_of)
        found = replace(found, growth=growth.Growth(saved, found.as_of), notes=[*found.notes, *doubts])
    _print(found, output)
    sys.exit(Exit.CLEAN if found.complete else Exit.INCOMPLETE)


def _print(found: "Usage", output: str) -> None:
    from monitor.report.json_report import dump
    from monitor.report.usage import csv_report
    from monitor.report.usage.document import document

    record = document(found)
    if output == "table":
        from monitor.report.terminal import open_console
        from monitor.report.usage.terminal import print_usage

        print_usage(open_console(), record)
        return
    if output == "html":
        from monitor.report.usage import page

        sys.stdout.write(page.render(found, record))
    else:
        sys.stdout.write(dump(record) if output == "json" else csv_report.render(record))
    for error in found.errors[:NAMED_ERRORS]:
        complain(error)
