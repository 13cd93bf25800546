"""One audit, with progress on a terminal, and its report."""

import sys
from dataclasses import replace

from monitor.audit.auditor import Auditor
from monitor.audit.snapshot import Snapshot
from monitor.cli.exits import NAMED_ERRORS, complain
from monitor.cli.progress import showing
from monitor.report import csv_report, digest, json_report, markdown_report


def scan(auditor: Auditor, focus: str | None = None) -> Snapshot:
    progress = auditor.progress()
    with auditor, showing(progress.line):
        auditor.scan(on_progress=progress.note, focus=focus)
    snapshot = auditor.snapshot()
    if not snapshot.tables and not snapshot.errors and auditor.settings.scan.shards == 1:
        return replace(snapshot, errors=["every table was dropped or moved during the scan"])
    return snapshot


def print_report(snapshot: Snapshot, auditor: Auditor, output: str, with_partitions: bool) -> None:
    if output == "table":
        from monitor.report import terminal

        if snapshot.tables or not snapshot.errors:
            terminal.show(terminal.open_console(), terminal.render(snapshot, with_partitions))
            return
    else:
        sys.stdout.write(_document(snapshot, auditor, output, with_partitions))
    name_errors(snapshot)


def name_errors(snapshot: Snapshot) -> None:
    for line in digest.error_lines(snapshot, NAMED_ERRORS):
        complain(line)


def _document(snapshot: Snapshot, auditor: Auditor, output: str, with_partitions: bool) -> str:
    if output == "prometheus":
        from monitor.report.prometheus import exposition

        return exposition.render(snapshot, exposition.Vitals(auditor.settings, auditor.meter, {})).decode()
    if output == "html":
        from monitor.report.html import page

        return page.render(snapshot, with_partitions, settings=auditor.settings)
    renderers = {"json": json_report.render, "csv": csv_report.render, "markdown": markdown_report.render}
    return renderers[output](snapshot, with_partitions)
