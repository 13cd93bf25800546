"""The flags that commands share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from monitor.cli import logs

if TYPE_CHECKING:
    from monitor.config.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


targets = _together(
    click.argument("targets", nargs=-1, metavar="[TARGET]..."),
    click.option("--label", multiple=True, metavar="NAME=VALUE", help="Take only tables with it. Can be repeated."),
)
connection = _together(
    click.option("--config", "-c", type=click.Path(path_type=Path), metavar="FILE", help="A YAML configuration."),
    click.option("--metastore", metavar="URI[,URI]", help="thrift://HOST:9083. Default: from hive-site.xml."),
    click.option("--flink", multiple=True, metavar="URL", help="A JobManager to ask about jobs. Can be repeated."),
    click.option("--timezone", metavar="ZONE", help="The zone of partition values. Default: this host's."),
    click.option("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), help="Default: info."),
)
scope = _together(
    click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out these tables. Can be repeated."),
    click.option("--shard", type=int, metavar="I", help="Take only shard I, counting from 0."),
    click.option("--shards", type=int, metavar="N", help="Split the tables into N shards."),
)
report = _together(
    click.option(
        "--output",
        "-o",
        type=click.Choice(["table", "json", "csv", "markdown", "html", "prometheus"]),
        default="table",
        metavar="FORMAT",
        help="table (the default), json, csv, markdown, html or prometheus.",
    ),
    click.option("--partitions", "with_partitions", is_flag=True, help="Give a row for every partition."),
)
cache_dir = click.option(
    "--cache-dir",
    type=click.Path(path_type=Path, readable=False),
    metavar="FOLDER",
    help="Keep what is learned here, so that the next scan lists less.",
)
rate = click.option(
    "--calls-per-second", type=float, metavar="N", help="For each filesystem. Default: 500. 0: no limit."
)
listen = click.option("--listen", metavar="HOST:PORT", help="Default: 127.0.0.1:10880.")


def load_settings(config: Path | None, **flags: object) -> "Settings":
    from monitor.audit.known import REASON_NAMES
    from monitor.config.loader import load

    settings = load(config, flags, REASON_NAMES)
    logs.configure(settings.log.level, settings.log.format)
    return settings.model_copy(update={"connection_flags": _connection_flags(config, flags)})


def _connection_flags(config: Path | None, flags: Mapping[str, Any]) -> tuple[str, ...]:
    given = [
        ("--config", config and str(config.absolute())),
        ("--metastore", flags.get("metastore")),
        *(("--flink", url) for url in flags.get("flink", ())),
        ("--timezone", flags.get("timezone")),
    ]
    return tuple(word for flag, value in given if value for word in (flag, value))
