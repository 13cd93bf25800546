"""A million partitions, four to a directory, on a real NameNode. As a program, this is the monitor's side alone."""

import json
import sys
import time
from types import SimpleNamespace

import psutil
from hdfs_native import Client

from benchmarks.commands import cost_of, module
from benchmarks.measures import Target, show
from benchmarks.regional import REGIONS, RegionalWarehouse
from benchmarks.scans import namenode_calls
from monitor.audit import wiring
from monitor.audit.auditor import Auditor
from monitor.config.loader import with_flags
from monitor.model.meter import Meter
from monitor.report.prometheus import exposition
from tests.lab import Hdfs

TABLES, DAYS = 3000, 84
PARTITIONS = DAYS * len(REGIONS)
HEAP = ("-Xmx5g", "-XX:+UseParallelGC")


def million(warehouse, scratch):
    """`--tables 20` gives a tenth of the size, and a tenth of the time allowed."""
    share = warehouse.tables / 200
    warehouse = RegionalWarehouse("/million", round(TABLES * share), DAYS)
    with Hdfs(jvm_flags=HEAP) as hdfs:
        hdfs.load(warehouse.entries())
        output = scratch / "million.json"
        memory = cost_of(module("million", hdfs.uri, warehouse.path), output, runs=1).megabytes
    cold, repeat = (SimpleNamespace(**scan) for scan in json.loads(output.read_text()))
    assert cold.partitions == repeat.partitions == cold.files == warehouse.partitions
    assert repeat.files == cold.files + warehouse.tables // 10
    for name, scan in ("cold, with no rate limit", cold), ("repeat, at the default rate", repeat):
        figures = f"{scan.seconds:.1f} s, {scan.cpu:.1f} s of CPU, {scan.calls:,} calls"
        show(f"{cold.partitions:,} partitions, {name}", figures)
    yield Target(f"{cold.partitions:,} partitions, MB", memory, at_most=1500)
    yield Target("Their repeat scan at the default rate, seconds", repeat.seconds, at_most=300 * share)


class _ChangingPool:
    """At the default rate the cold scan would take 42 minutes, and show nothing but the rate."""

    def __init__(self, pool):
        self.current = pool

    def __getattr__(self, name):
        return getattr(self.current, name)


def main(uri, path):
    """Before the repeat, a tenth of the tables gain a file and an interval passes, which brings its rolling re-list."""
    limited, unlimited = (
        with_flags({"hdfs": {"driver": "native"}, "scan": scan}, {"targets": uri + path})
        for scan in ({}, {"calls_per_second": 0})
    )
    meter, passed = Meter(), []
    pool = _ChangingPool(wiring.pool(unlimited, meter))
    with Auditor(limited, pool=pool, meter=meter, clock=lambda: time.time() + sum(passed)) as auditor:
        cold, client = measured_scan(auditor), Client(uri)
        for result in auditor.snapshot().tables[9::10]:
            client.create(f"{result.table.location.path}/{result.partitions[-1].path}/part-late").close()
        passed.append(limited.scan.interval)
        pool.close()
        pool.current = wiring.pool(limited, meter)
        auditor.tables()  # Starts the new workers, as a daemon's have long since.
        print(json.dumps([cold, measured_scan(auditor)]))


def measured_scan(auditor):
    """With the rendering of the metrics, which the daemon does after each."""
    calls, cpu, started = namenode_calls(auditor), _cpu_seconds(), time.monotonic()
    auditor.scan()
    snapshot = auditor.snapshot()
    exposition.render(snapshot, exposition.Vitals(auditor.settings, auditor.meter, {}))
    assert snapshot.complete
    return {
        "seconds": time.monotonic() - started,
        "cpu": _cpu_seconds() - cpu,
        "calls": namenode_calls(auditor) - calls,
        "partitions": sum(table.totals.partitions for table in snapshot.tables),
        "files": sum(table.totals.files for table in snapshot.tables),
    }


def _cpu_seconds():
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(times.user + times.system for times in (each.cpu_times() for each in processes))


if __name__ == "__main__":
    main(*sys.argv[1:])
