"""`monitor bundle`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def _like(pattern: str, example: str) -> Callable[..., object]:
    def check(_context: click.Context, _option: click.Parameter, given: str | tuple[str, ...] | None) -> object:
        for value in (given,) if isinstance(given, str) else given or ():
            if not re.fullmatch(pattern, value):
                raise click.BadParameter(f"{value!r}: write it like {example}")
        return given

    return check


@click.command(short_help="Write the alert rules and dashboards.")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--monitor-url",
    metavar="URL",
    callback=_like(r"https?://([\w.:/~%@\[\]-]|\{instance\})+", "https://monitor.example.com or https://{instance}"),
    help="Where people open the daemon. Default: http://{instance}, the address that Prometheus scrapes.",
)
@click.option("--runbook-url", metavar="URL", help="Where you publish docs/. Default: the daemon serves them.")
@click.option("--datasource-uid", metavar="UID", help="Prometheus's UID in Grafana. Default: prometheus.")
@click.option(
    "--resource-label",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_like(r"[^=]+=.*", "release=kube-prometheus-stack"),
    help="A label for the PrometheusRule. Can be repeated.",
)
@click.option(
    "--table-label",
    multiple=True,
    metavar="NAME",
    callback=_like(r"[a-zA-Z][a-zA-Z0-9_]*", "on_call"),
    help="A label of the configuration to copy to alerts, besides team. Can be repeated.",
)
@click.option(
    "--hold",
    metavar="DURATION",
    callback=_like(r"[1-9]\d*[smh]", "15m or 1h"),
    help="How long an alert outlasts a table that has left the metrics. Default: 15m.",
)
def bundle(
    folder: Path,
    monitor_url: str | None,
    runbook_url: str | None,
    resource_label: tuple[str, ...],
    table_label: tuple[str, ...],
    **flags: Any,
) -> None:
    """Write the alert rules, the dashboards and their provisioning files to FOLDER.

    Files that you fill in, such as alertmanager.yml, are kept if they exist.
    """
    from monitor.bundle.alerts.rule import Options
    from monitor.bundle.folder import write_bundle
    from monitor.bundle.links import Links

    options = Options(
        links=Links(monitor_url, runbook_url),
        resource_labels=dict(label.split("=", 1) for label in resource_label),
        table_labels=tuple(dict.fromkeys(Options.table_labels + table_label)),
        **{name: value for name, value in flags.items() if value is not None},
    )
    for line in write_bundle(folder, options):
        click.echo(line)
