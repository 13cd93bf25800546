"""The order of the tests. Each is left out when what it rests on has already failed."""

import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from importlib.util import find_spec
from itertools import product

from monitor.audit import wiring
from monitor.catalog.catalogs import choose_catalog
from monitor.catalog.connection import connect
from monitor.catalog.inventory import Catalog, Inventory, default_filesystem, split_targets
from monitor.catalog.metastore import FAILURES, describe
from monitor.config.settings import MetastoreSettings, Settings
from monitor.doctor import filesystems
from monitor.doctor.outcome import METASTORE, Outcome, failure
from monitor.model import text
from monitor.model.location import Location
from monitor.model.meter import Meter


def examine(settings: Settings) -> Iterator[Outcome]:
    globs, paths = split_targets(settings, has_metastore=bool(settings.metastore.uris))
    folders = dict.fromkeys(str(folder) for folder in (settings.hdfs.conf_dir, settings.metastore.conf_dir) if folder)
    site = f"{text.count(len(settings.site), 'setting')} from {' and '.join(folders)}" if folders else "no site files"
    yield Outcome("ok", "configuration", f"valid; {site}")
    for silence in settings.silences:
        if not silence.is_active(time.time(), settings.zone):
            yield Outcome("note", "silences", f"the one for {silence.table!r} has expired")
    yield from _ticket(settings)
    answering = []
    for uri in settings.metastore.uris:
        outcome = _metastore(uri, settings)
        answering += [uri] if outcome.status == "ok" else []
        yield outcome
    tables = (yield from _tables(settings, answering, globs)) if globs and answering else []
    # With no Metastore to say where the tables are, the default filesystem is the best guess.
    guess = default_filesystem(settings) if globs and not answering else None
    is_readable = bool(answering or not globs)
    for outcome in filesystems.examine(settings, paths, [*tables, *([guess] if guess else [])]):
        is_readable = is_readable and outcome.status != "FAIL"
        yield outcome
    if is_readable and (settings.tables or settings.silences):
        yield from _idle_globs(settings, answering)
    if settings.flink.is_configured:
        from monitor.doctor import flink  # Slow to load.

        yield from flink.examine(settings, _inventory(settings, answering).tables if is_readable else [])


def _ticket(settings: Settings) -> Iterator[Outcome]:
    secure_hdfs = settings.site.get("hadoop.security.authentication", "").lower() == "kerberos"
    if not (secure_hdfs or settings.metastore.principal or settings.kerberos.keytab):
        return
    if not find_spec("gssapi") and not settings.metastore.principal:
        yield Outcome("skip", "Kerberos", "reading the ticket needs warehouse-monitor[kerberos]; HDFS does without it")
        return
    try:
        from monitor.catalog import kerberos

        principal, seconds = kerberos.ticket(settings.kerberos)
    except FAILURES as error:
        yield failure("Kerberos", describe(error).removeprefix("Kerberos: "), METASTORE)
    else:
        source = "renewed from the keytab" if settings.kerberos.keytab else "and only kinit renews it"
        yield Outcome("ok", "Kerberos", f"the ticket of {principal} has {text.duration(seconds)} left, {source}")


def _metastore(uri: str, settings: Settings) -> Outcome:
    def databases(metastore: MetastoreSettings) -> int:
        with closing(connect(uri, metastore, settings.kerberos)) as client:
            _, names = choose_catalog(client, metastore.catalog)
            return len(names)

    try:
        return Outcome("ok", uri, text.count(databases(settings.metastore), "database"))
    except FAILURES as error:
        cause = describe(error)
    for other, meaning in _other_ways(settings.metastore, cause):
        with suppress(*FAILURES):
            databases(other)
            return failure(uri, meaning, METASTORE)
    return failure(uri, cause, METASTORE)


def _other_ways(metastore: MetastoreSettings, cause: str) -> Iterator[tuple[MetastoreSettings, str]]:
    """Settings to try in place of those that failed, and what it means if they work.

    TLS is never tried unasked: a plain server takes its greeting for a length, and sets aside hundreds of megabytes.
    """
    if metastore.principal:  # A plain server takes a SASL greeting for the start of a long call, and waits.
        plain = metastore.model_copy(update={"principal": None})
        yield plain, "this Metastore does not use Kerberos, but the monitor is set to"
    if metastore.tls and "certificate" not in cause:
        yield metastore.model_copy(update={"tls": False}), "this Metastore does not use TLS, but the monitor is set to"
    if re.search("closed the connection|connection reset", cause) or metastore.framed:
        for framed, compact in product((False, True), repeat=2):
            if (framed, compact) != (metastore.framed, metastore.compact):
                other = metastore.model_copy(update={"framed": framed, "compact": compact})
                needed = f"metastore.framed: {framed} and metastore.compact: {compact}".lower()
                yield other, f"it speaks another kind of Thrift, which needs {needed}"


def _tables(settings: Settings, uris: list[str], globs: list[str]) -> Generator[Outcome, None, list[Location]]:
    inventory = _inventory(settings.model_copy(update={"targets": tuple(globs)}), uris)
    broken = [f"{table.full_name}: {table.error}" for table in inventory.tables if table.error]
    yield from (failure("tables", error, METASTORE) for error in (*inventory.errors, *broken))
    if inventory.tables:
        yield Outcome("ok", "tables", f"{text.count(len(inventory.tables), 'table')} in the Metastore to audit")
    return [table.location for table in inventory.tables if table.location and not table.skip_reason]


def _idle_globs(settings: Settings, uris: list[str]) -> Iterator[Outcome]:
    inventory = _inventory(settings, uris)
    if inventory.tables and not inventory.errors:
        names = [table.full_name for table in inventory.tables]
        yield from (Outcome("note", section, message) for section, message in settings.idle_globs(names))


def _inventory(settings: Settings, uris: list[str]) -> Inventory:
    metastore = settings.metastore.model_copy(update={"uris": tuple(uris)})
    settings, meter = settings.model_copy(update={"metastore": metastore}), Meter()
    with closing(wiring.pool(settings, meter)) as pool:
        return Catalog(settings, wiring.metastore(settings, meter), pool).inventory()
