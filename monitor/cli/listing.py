"""`--listing`: audit a dump in place of live storage."""

import io
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zoneinfo import ZoneInfo

import click

from monitor.cli.exits import complain
from monitor.model.errors import UsageError
from monitor.model.text import moment

if TYPE_CHECKING:
    from monitor.audit.auditor import Auditor
    from monitor.audit.confirming import Trust
    from monitor.config.settings import Settings
    from monitor.history.file import HistoryFile


class Dump(NamedTuple):
    file: io.BufferedReader
    time: str | None
    zone: str | None


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and passes them to the command as `dump`."""

    @click.option(
        "--listing",
        type=click.File("rb"),
        metavar="FILE",
        help="Read an fsimage, or `hdfs oiv -p Delimited` or `hdfs dfs -ls -R` output, not the NameNode.",
    )
    @click.option("--listing-time", metavar="TIME", help="When it was taken. Default: its newest entry.")
    @click.option("--listing-timezone", metavar="ZONE", help="The zone of its times. Default: --timezone.")
    @wraps(command)
    def with_dump(listing: Any, listing_time: str | None, listing_timezone: str | None, **flags: Any) -> None:
        if not listing and (listing_time or listing_timezone):
            raise UsageError("--listing-time and --listing-timezone need --listing")
        if listing and flags["cache_dir"]:
            raise UsageError("--cache-dir cannot be used with --listing, which is always read whole")
        command(dump=listing and Dump(listing, listing_time, listing_timezone), **flags)

    return with_dump


def auditor(
    settings: "Settings",
    dump: Dump | None,
    cache_dir: Path | None = None,
    trust: "Trust" = "settled",
    history: "HistoryFile | None" = None,
) -> "Auditor":
    if not dump:
        from monitor.audit.auditor import Auditor

        return Auditor(settings, cache_dir=cache_dir, is_command=True, trust=trust, history=history)
    from monitor.audit.listing import ListingAuditor

    zone = _zone(dump.zone) if dump.zone else settings.zone
    offline = ListingAuditor(settings, dump.file, zone, _timestamp(dump.time, zone) if dump.time else None)
    click.get_current_context().call_on_close(offline.close)  # Whatever ends the command, its database goes.
    for doubt in offline.doubts:
        complain(doubt)
    if not dump.time:
        complain(f"ages count from the listing's newest entry, {moment(offline.snapshot().as_of, zone)} {zone}")
    return offline


def _zone(name: str) -> ZoneInfo:
    from monitor.config.values import parse_zone

    try:
        return parse_zone(name)
    except ValueError as error:
        raise UsageError(f"--listing-timezone: {error}") from None


def _timestamp(text: str, zone: ZoneInfo) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise UsageError(f"--listing-time: {text!r} is not a time such as '2026-05-01 07:30'") from None
    if not 1970 < moment.year < 9999:
        raise UsageError(f"--listing-time: {text!r} is not between the years 1971 and 9998")
    return moment.replace(tzinfo=moment.tzinfo or zone).timestamp()
