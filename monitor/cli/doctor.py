"""`monitor doctor`."""

import shutil
import sys
import textwrap
from typing import Any

import click

from monitor.cli import options
from monitor.cli.exits import Exit
from monitor.model.text import count, printable

_COLOURS = {"ok": "green", "skip": "yellow", "note": "yellow", "FAIL": "red"}
_INDENT = " " * 6


@click.command(short_help="Check the configuration, and that everything is reachable.")
@options.targets
@options.connection
def doctor(**flags: Any) -> None:
    """Try the configuration, the Kerberos ticket, each Metastore, filesystem and Flink, and say how to fix faults.

    Exits 0 if all is well, 2 on a bad configuration, and 3 if something could not be read.
    """
    from monitor.daemon.guard import Guard
    from monitor.doctor.examination import examine

    settings = options.load_settings(**flags)
    Guard(settings.web.config_file)  # Reads it as the daemon would.
    failures = 0
    for status, subject, detail, fix in examine(settings):
        failures += status == "FAIL"
        click.echo(click.style(status.ljust(len(_INDENT)), _COLOURS[status]) + _wrapped(f"{subject}: {detail}"))
        if fix:
            click.echo(_INDENT + _wrapped(f"Fix: {fix}"))
    click.echo(f"\n{count(failures, 'problem')}." if failures else "\nNo problems.")
    sys.exit(Exit.INCOMPLETE if failures else Exit.CLEAN)


def _wrapped(line: str) -> str:
    width = max(shutil.get_terminal_size().columns - len(_INDENT), 40)
    return f"\n{_INDENT}".join(textwrap.wrap(printable(line), width, break_long_words=False, break_on_hyphens=False))
