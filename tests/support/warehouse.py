"""A warehouse in memory, on a clock that the test moves, audited by the real catalog, scan and checks."""

import uuid
from datetime import UTC, datetime
from random import Random

from hmsclient.genthrift.hive_metastore import ttypes

from monitor.audit.auditor import Auditor
from monitor.audit.known import REASON_NAMES, reason_of
from monitor.config.loader import with_flags
from monitor.demo.metastore import MemoryMetastore
from monitor.model.partitions import values_of
from tests.lab.catalog import PARQUET
from tests.support.memory import InlinePool, MemoryStorage

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
MINUTE, HOUR, DAY = 60, 3600, 86400
CLUSTER = "hdfs://sim"


def at(text, zone=UTC):
    return datetime.fromisoformat(text).replace(tzinfo=zone).timestamp()


def spell(time, pattern="dt=%Y-%m-%d", zone=UTC):
    return datetime.fromtimestamp(time, zone).strftime(pattern)


# A Wednesday.
NOON = at("2026-05-20 12:00")


class Warehouse:
    """`config` is what a configuration file would hold. Without a Metastore, tables are discovered under /wh."""

    def __init__(self, now=NOON, with_metastore=True, **config):
        self.now = now
        self.storage = MemoryStorage()
        self.storage.clock = lambda: self.now
        self.metastore = MemoryMetastore()
        self.with_metastore = with_metastore
        self.random = Random(1)
        self.configure(**config)

    def configure(self, **config):
        """Takes effect as a restart does: the next scan is cold."""
        config["defaults"] = {"timezone": "UTC"} | config.get("defaults", {})
        self.settings = with_flags({"targets": () if self.with_metastore else f"{CLUSTER}/wh"} | config, {})
        self.auditor = self.new_auditor()

    def new_auditor(self, **options):
        metastore = self.metastore if self.with_metastore else None
        pool = InlinePool(self.storage)
        return Auditor(self.settings, metastore=metastore, pool=pool, clock=lambda: self.now, **options)

    def table(self, name="ods.orders", keys=("dt",), parameters=None, **definition):
        return MemoryTable(self, name, keys, parameters, **definition)

    def audit(self, now=None):
        """One more scan by the same auditor, as in the daemon."""
        self.now = now or self.now
        self.auditor.scan()
        return self.auditor.snapshot()

    def new_id(self):
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))


class MemoryTable:
    """Paths are relative to the table, unless they start with a slash. A key is a name or a (name, type) pair."""

    def __init__(self, warehouse, name, keys, parameters, input_format=PARQUET, buckets=-1, root=None):
        self.warehouse, self.name, self.storage = warehouse, name, warehouse.storage
        database, table = name.split(".")
        self.root = root or f"/wh/{database}.db/{table}"
        self.storage.mkdir(self.root, 0)
        self.registered = warehouse.metastore.registered[database, table] = {}
        self.record = warehouse.metastore.records.setdefault(database, {})[table] = ttypes.Table(
            dbName=database,
            tableName=table,
            tableType="EXTERNAL_TABLE",
            partitionKeys=[ttypes.FieldSchema(*((key, "string") if isinstance(key, str) else key)) for key in keys],
            parameters={"EXTERNAL": "TRUE"} | (parameters or {}),
            sd=ttypes.StorageDescriptor(
                cols=[ttypes.FieldSchema("id", "bigint"), ttypes.FieldSchema("payload", "string")],
                location=CLUSTER + self.root,
                inputFormat=input_format,
                numBuckets=buckets,
            ),
        )

    def path(self, relative):
        return relative if relative.startswith("/") else f"{self.root}/{relative}".rstrip("/")

    def write(self, path, content, time):
        self.storage.create(self.path(path), content, time)

    def mkdir(self, path, time):
        self.storage.mkdir(self.path(path), time)

    def remove(self, path, time=None):
        self.storage.remove(self.path(path), time or self.warehouse.now)

    def rename(self, path, to, time=None):
        self.storage.rename(self.path(path), self.path(to), time or self.warehouse.now)

    def register(self, partition, location=None):
        storage = ttypes.StorageDescriptor(location=location or CLUSTER + self.path(partition))
        self.registered[partition] = ttypes.Partition(values=[value for _, value in values_of(partition)], sd=storage)

    def commit(self, partition, time, marker="_SUCCESS"):
        self.write(f"{partition}/{marker}", 0, time)
        self.register(partition)

    def load(self, partition, time, files=2, size=200 * MIB, register=True):
        """One Spark write."""
        job = self.warehouse.new_id()
        for task in range(files):
            self.write(f"{self.path(partition)}/part-{task:05}-{job}.c000.snappy.parquet", size, time)
        if register and partition:
            self.register(partition)

    def audit(self, now=None):
        result = next(table for table in self.warehouse.audit(now).tables if table.name == self.name)
        assert not any("internal error" in error for error in result.errors), result.errors
        for finding in result.findings:
            assert finding.reason in REASON_NAMES[finding.check], finding
            assert finding.severity == "info" or finding.severity in reason_of(finding).alerts, finding
        return result

    def findings(self, check=None, now=None):
        return [finding for finding in self.audit(now).findings if check in (None, finding.check)]

    def verdicts(self, check, now=None):
        """(reason, severity, partition) for each finding of one check."""
        return [(finding.reason, finding.severity, finding.partition) for finding in self.findings(check, now)]

    def alarms(self, now=None):
        """(check, reason) for each warning or critical finding."""
        return {(finding.check, finding.reason) for finding in self.findings(now=now) if finding.severity != "info"}


def day(back):
    """The daily partition so many days before NOON's."""
    return spell(NOON - back * DAY)


def nightly_table(warehouse, days=range(1, 15), name="dwd.facts", parameters=None, **load):
    """Spark loads each day's partition at about 02:00 the next morning. `days` count back from NOON's."""
    table = warehouse.table(name, parameters=parameters)
    for back in days:
        table.load(day(back), NOON - (back - 1) * DAY - 10 * HOUR + warehouse.random.uniform(0, 20 * MINUTE), **load)
    return table
