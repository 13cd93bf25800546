"""Scans as the daemon makes them: in a process that has already started."""

import time
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.commands import RUNS
from monitor.audit import wiring
from monitor.audit.auditor import Auditor
from monitor.config.loader import with_flags
from monitor.model.meter import Meter


class Scan(NamedTuple):
    seconds: float
    calls: int
    # What the NameNode and the Metastore took of the same cores.
    server_cpu: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.calls:,} NameNode calls, {self.server_cpu:.2f} s of the servers' CPU"


def cold_and_repeat(hdfs, warehouse, **flags):
    """Before each repeat one interval passes, so the rolling re-list takes its share, and 1% of partitions change."""
    settings = _settings(**flags)
    colds, repeats, passed = [], [], []
    for _ in range(RUNS):
        with Auditor(settings, clock=lambda: time.time() + sum(passed)) as auditor:
            colds.append(_scan(auditor))
            passed.append(settings.scan.interval)
            added = [f"{path}/part-late" for path in warehouse.partition_paths[99::100]]
            for path in added:
                hdfs.write(path)
            repeats.append(_scan(auditor))
            assert _files(auditor) == warehouse.total_files + len(added)
        for path in added:
            hdfs.client.delete(path)
        passed.clear()
    return sorted(colds)[RUNS // 2], sorted(repeats)[RUNS // 2]


def cold_seconds(hdfs, warehouse):
    """With the workers already running, since their start would flatter the smaller of two warehouses."""
    settings = _settings(targets=hdfs.uri + warehouse.path)
    pool = wiring.pool(settings, Meter())
    try:
        seconds = []
        for _ in range(RUNS + 1):
            auditor = Auditor(settings, pool=pool)
            seconds.append(_scan(auditor).seconds)
            assert _files(auditor) == warehouse.total_files
        return median(seconds[1:])
    finally:
        pool.close()


def _settings(**flags):
    return with_flags({"hdfs": {"driver": "native"}, "scan": {"calls_per_second": 0}}, flags)


def _scan(auditor):
    calls, cpu, started = namenode_calls(auditor), _server_cpu(), time.monotonic()
    auditor.scan()
    return Scan(time.monotonic() - started, namenode_calls(auditor) - calls, _server_cpu() - cpu)


def _server_cpu():
    servers = [each for each in psutil.Process().children() if each.name() == "java"]
    return sum(times.user + times.system for times in (each.cpu_times() for each in servers))


def namenode_calls(auditor):
    return int(sum(calls for server, calls in auditor.meter.totals("calls").items() if server.startswith("hdfs")))


def _files(auditor):
    return sum(table.totals.files for table in auditor.snapshot().tables)
