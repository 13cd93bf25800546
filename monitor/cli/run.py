"""`monitor run`."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from monitor.cli import options, state
from monitor.model.errors import UsageError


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
    help="A saved JSON report. Its untidiness and old findings make no tickets unless they get worse.",
)
@click.option(
    "--cache-dir",
    type=click.Path(path_type=Path, readable=False),
    metavar="FOLDER",
    help="Keep history and the cache here. Default: a folder under XDG_STATE_HOME.",
)
@click.option("--no-cache", is_flag=True, help="Keep neither. Most losses of data then go unnoticed.")
@options.rate
@options.connection
@options.scope
def run(baseline: Path | None, cache_dir: Path | None, no_cache: bool, **flags: Any) -> None:
    """Scan now and on a schedule, and serve /metrics, /-/healthy, /-/ready, and pages at /, /changes and /usage.

    SIGHUP reloads the configuration.
    """
    from monitor.audit.auditor import Auditor
    from monitor.daemon.service import Service

    if no_cache and cache_dir:
        raise UsageError("give --cache-dir or --no-cache, not both")
    auditors = state.DaemonAuditors(lambda settings: cache_dir or state.default_folder(settings, flags))
    Service(partial(options.load_settings, **flags), Auditor if no_cache else auditors.new, baseline).run()
    os._exit(0)  # An orderly exit would wait for threads that are blocked on a server.
