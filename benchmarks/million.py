"""A million partitions on a real NameNode. As a program, this is the monitor's side, so that it is weighed alone."""

import json
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import psutil
from hdfs_native import Client

from benchmarks.commands import cost_of, module
from benchmarks.measures import Target, show
from benchmarks.scans import namenode_calls
from monitor.audit import wiring
from monitor.audit.auditor import Auditor
from monitor.config.loader import with_flags
from monitor.model.meter import Meter
from monitor.report.prometheus import exposition
from tests.lab import Hdfs

TABLES, PARTITIONS = 3000, 334
HEAP = ("-Xmx5g", "-XX:+UseParallelGC")


def million(warehouse, scratch):
    """`--tables 20` gives a tenth of the size, and a tenth of the time allowed."""
    share = warehouse.tables / 200
    warehouse = replace(warehouse, root="/million", tables=round(TABLES * share), partitions=PARTITIONS, files=1)
    with Hdfs(jvm_flags=HEAP) as hdfs:
        hdfs.load(warehouse.entries())
        output = scratch / "million.json"
        memory = cost_of(module("million", hdfs.uri, warehouse.path), output, runs=1).megabytes
    scans = cold, repeat, paced = [SimpleNamespace(**scan) for scan in json.loads(output.read_text())]
    for changes, (name, scan) in enumerate(zip(("cold", "repeat", "repeat at the default rate"), scans, strict=True)):
        assert scan.partitions == warehouse.tables * PARTITIONS
        assert scan.files == warehouse.total_files + changes * (warehouse.tables // 10)
        figures = f"{scan.seconds:.1f} s, {scan.cpu:.1f} s of CPU, {scan.calls:,} calls"
        show(f"{cold.partitions:,} partitions, {name}", figures)
    yield Target(f"{cold.partitions:,} partitions, MB", memory, at_most=1500)
    yield Target("Their repeat scan, % of cold's CPU", 100 * repeat.cpu / cold.cpu, at_most=10)
    yield Target("Their repeat scan at the default rate, seconds", paced.seconds, at_most=300 * share)


class _ChangingPool:
    """At the default rate the cold scan would take 35 minutes, and show nothing but the rate."""

    def __init__(self, pool):
        self.current = pool

    def __getattr__(self, name):
        return getattr(self.current, name)


def main(uri, path):
    """Before a repeat, a tenth of the tables change and an interval passes, which brings its rolling re-list.

    The same work takes more CPU time when it is spread out, so the scans whose CPU is compared both have no rate limit.
    """
    limited, unlimited = (
        with_flags({"hdfs": {"driver": "native"}, "scan": scan}, {"targets": uri + path})
        for scan in ({}, {"calls_per_second": 0})
    )
    meter, passed = Meter(), []
    pool = _ChangingPool(wiring.pool(unlimited, meter))
    with Auditor(limited, pool=pool, meter=meter, clock=lambda: time.time() + sum(passed)) as auditor:

        def repeat(name):
            client = Client(uri)
            for result in auditor.snapshot().tables[9::10]:
                client.create(f"{result.table.location.path}/{result.partitions[-1].path}/{name}").close()
            passed.append(limited.scan.interval)
            return _scan(auditor)

        scans = [_scan(auditor), repeat("part-late")]
        pool.close()
        pool.current = wiring.pool(limited, meter)
        auditor.tables()  # Starts the new workers, as a daemon's have long since.
        print(json.dumps([*scans, repeat("part-later")]))


def _scan(auditor):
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
