"""Shows a long scan's progress on stderr: in one moving line on a terminal, and elsewhere in the log."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager

from monitor.audit.progress import logging_progress


def showing(line: Callable[[], str]) -> AbstractContextManager[object]:
    if not sys.stderr.isatty():
        return logging_progress(line)
    from rich.live import Live
    from rich.text import Text

    from monitor.report.terminal import open_console

    console = open_console(stderr=True)
    return Live(console=console, get_renderable=lambda: Text(line()), transient=True, refresh_per_second=2)
