"""Builds the clients that the settings describe."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from monitor.config.settings import Settings
from monitor.flink.jobs.finder import JobFinder
from monitor.model.metastore import Metastore
from monitor.model.meter import Meter
from monitor.storage.access import Access
from monitor.storage.places import resolver
from monitor.storage.workers.pool import Limits, Pool

if TYPE_CHECKING:
    from monitor.flink.rest.session import Session

_HDFS_PROPERTIES = ("fs.", "dfs.", "hadoop.", "ipc.")


def access(settings: Settings) -> Access:
    s3, site, kerberos = settings.s3, settings.site, settings.kerberos
    s3_options = {
        "endpoint_override": s3.endpoint or site.get("fs.s3a.endpoint"),
        "region": s3.region or site.get("fs.s3a.endpoint.region"),
        "access_key": s3.access_key.get_secret_value() if s3.access_key else site.get("fs.s3a.access.key"),
        "secret_key": s3.secret_key.get_secret_value() if s3.secret_key else site.get("fs.s3a.secret.key"),
    }
    return Access(
        hdfs_driver=settings.hdfs.driver,
        hadoop_conf_dir=str(settings.hdfs.conf_dir) if settings.hdfs.conf_dir else None,
        hadoop={name: value for name, value in site.items() if name.startswith(_HDFS_PROPERTIES)},
        s3={name: value for name, value in s3_options.items() if value},
        login=(kerberos.principal, str(kerberos.keytab)) if kerberos.principal else None,
    )


def pool(settings: Settings, meter: Meter) -> Pool:
    scan = settings.scan
    limits = Limits(scan.workers, scan.calls_in_flight, scan.calls_per_second, scan.timeout, scan.skip_schemes)
    return Pool(access(settings), limits, meter, resolver(settings.site))


def metastore(settings: Settings, meter: Meter) -> Metastore | None:
    if not settings.metastore.uris:
        return None
    from monitor.catalog.metastore import ThriftMetastore  # Slow to load, and an audit of a path does without it.

    return ThriftMetastore(settings.metastore, settings.kerberos, meter)


def job_finder(settings: Settings, meter: Meter, clock: Callable[[], float]) -> JobFinder:
    if not settings.flink.is_configured:
        return JobFinder()
    from monitor.flink.jobs.live import LiveJobFinder  # Slow to load.

    return LiveJobFinder(flink_session(settings, meter), clock)


def flink_session(settings: Settings, meter: Meter) -> "Session":
    from monitor.flink.rest.session import Session

    def negotiate(host: str) -> str:
        from monitor.catalog import kerberos  # It needs an extra, and so is loaded when a server asks for it.

        return kerberos.spnego_token(settings.kerberos, host)

    return Session(settings.flink, negotiate, meter)
