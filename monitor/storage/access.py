"""Chooses and opens the driver for a filesystem. Drivers are imported on demand, since they are slow to load."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from monitor.model.errors import ReadError
from monitor.model.location import Location
from monitor.storage import namenodes
from monitor.storage.interface import NoLibhdfsError, Storage
from monitor.storage.mounts import MountTable, mount_tables
from monitor.storage.viewfs import ViewStorage

_FAILOVER = "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"


@dataclass(frozen=True)
class Access:
    """What a worker process needs to reach storage."""

    hdfs_driver: str = "auto"
    hadoop_conf_dir: str | None = None
    hadoop: Mapping[str, str] = field(default_factory=dict, repr=False)
    s3: Mapping[str, str] = field(default_factory=dict, repr=False)
    # A Kerberos principal and its keytab. Without them the drivers use the ticket cache.
    login: tuple[str, str] | None = None

    def open(self) -> "Filesystems":
        return Filesystems(self)


class Filesystems:
    """One driver per filesystem, shared by a process's threads."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._open: dict[Location, Storage] = {}
        # One for each filesystem, since opening a frozen one never ends.
        self._locks: dict[Location, threading.Lock] = {}

    def get(self, filesystem: Location) -> Storage:
        if filesystem.scheme != "viewfs":
            return self._driver(filesystem)
        if table := self._mount_tables.get(filesystem.authority):
            return ViewStorage(table, self._driver)
        raise ReadError(f"the site files have no mount table {filesystem.authority or 'default'}")

    @cached_property
    def _mount_tables(self) -> dict[str, MountTable]:
        return mount_tables(self._access.hadoop)

    def _driver(self, filesystem: Location) -> Storage:
        with self._locks.setdefault(filesystem, threading.Lock()):
            if filesystem not in self._open:
                self._open[filesystem] = open_storage(filesystem, self._access)
            return self._open[filesystem]


def open_storage(filesystem: Location, access: Access) -> Storage:
    if filesystem.scheme == "hdfs":
        return _open_hdfs(filesystem, access)
    from monitor.storage import arrow, local

    if filesystem.scheme == "file":
        return local.LocalStorage()
    if filesystem.scheme == "s3":
        return arrow.S3Storage(filesystem.authority, access.s3)
    return _open_through_hadoop(filesystem, access)


def tries_libhdfs(driver: str) -> bool:
    """libhdfs cannot work without Hadoop's jars, so a host that names none is spared loading pyarrow."""
    has_hadoop = "hadoop" in os.environ.get("CLASSPATH", "") or "HADOOP_HOME" in os.environ
    return driver == "pyarrow" or (driver == "auto" and has_hadoop)


def _open_through_hadoop(filesystem: Location, access: Access) -> Storage:
    """Any scheme that Hadoop has a connector for. `hdfs.driver` has no say, since there is no other driver."""
    from monitor.storage import arrow

    scheme = filesystem.scheme
    if tries_libhdfs("auto"):
        with suppress(NoLibhdfsError):  # pyarrow takes only hdfs:// as a URI, but any scheme as the default.
            return arrow.HadoopStorage("default", {**access.hadoop, "fs.defaultFS": str(filesystem)}, access.login)
    raise ReadError(
        f"not read: {scheme}:// is not supported without libhdfs and its Hadoop connector on CLASSPATH; "
        f"to leave it unread, set scan.skip_schemes: [{scheme}]"
    )


def _open_hdfs(filesystem: Location, access: Access) -> Storage:
    if not filesystem.authority:
        raise ReadError("no NameNode is named; write hdfs://HOST:PORT/..., or set HADOOP_CONF_DIR")
    authority, properties = namenodes.locate(filesystem.authority, access.hadoop)
    uri = f"hdfs://{authority}"
    if tries_libhdfs(access.hdfs_driver):
        from monitor.storage import arrow

        try:
            return arrow.HadoopStorage(uri, properties, access.login)
        except NoLibhdfsError:
            if access.hdfs_driver == "pyarrow":
                raise
    from monitor.storage.native import NativeHdfs

    login = {"kerberos_principal": access.login[0], "kerberos_keytab": access.login[1]} if access.login else {}
    # This driver never tells an observer NameNode to catch up, so its listings could be stale. It asks the active one.
    properties = {name: _FAILOVER if "ObserverRead" in value else value for name, value in properties.items()}
    return NativeHdfs(uri, properties, access.hadoop_conf_dir, **login)
