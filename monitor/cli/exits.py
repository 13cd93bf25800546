"""Exit codes, and lines for stderr."""

from enum import IntEnum

import click

from monitor.model.text import printable

# How many failures a command spells out on stderr.
NAMED_ERRORS = 10


class Exit(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    BAD_USAGE = 2
    # Outranks FINDINGS, since what was not read may be worse.
    INCOMPLETE = 3


def complain(message: str) -> None:
    click.echo(f"monitor: {printable(message)}", err=True)
