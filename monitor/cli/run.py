"""`monitor run`."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from monitor.cli import options


@click.command(short_help="Scan on a schedule and serve Prometheus metrics.")
@options.targets
@options.listen
@click.option("--interval", metavar="DURATION", help="The time between scans. Default: 5m.")
@click.option("--cron", metavar="LINE", help="Scan by a cron line instead, such as '*/10 * * * *'.")
@click.option("--web-config-file", "--web.config.file", metavar="FILE", help="TLS and basic auth, as for Prometheus.")
@click.option("--log-format", type=click.Choice(["text", "json"]), help="Default: text.")
@click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A saved JSON report. Its findings make no tickets unless they get worse.",
)
@options.cache_dir
@options.rate
@options.connection
@options.scope
def run(baseline: Path | None, cache_dir: Path | None, **flags: Any) -> None:
    """Scan now and on a schedule, and serve /metrics, a report at /, /-/healthy and /-/ready.

    SIGHUP reloads the configuration.
    """
    from monitor.audit.auditor import Auditor
    from monitor.daemon.service import Service

    Service(partial(options.load_settings, **flags), partial(Auditor, cache_dir=cache_dir), baseline).run()
    os._exit(0)  # An orderly exit would wait for threads that are blocked on a server.
