"""Scans as the daemon makes them: in a process that has already started."""

import time
from operator import sub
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
    calls: float
    # Of the monitor and its workers.
    cpu: float
    # What the NameNode and the Metastore took of the same cores.
    server_cpu: float

    def __str__(self):
        cpu = f"{self.cpu:.3f} s of CPU, and {self.server_cpu:.3f} s of the servers'"
        return f"{self.seconds:.2f} s, {self.calls:,.0f} NameNode calls, {cpu}"


def cold_seconds(hdfs, warehouse):
    """With the workers already running, since their start would flatter the smaller of two warehouses."""
    settings = unlimited(targets=hdfs.uri + warehouse.path)
    pool = wiring.pool(settings, Meter())
    try:
        seconds = []
        for _ in range(RUNS + 1):
            auditor = Auditor(settings, pool=pool)
            seconds.append(measured_scan(auditor).seconds)
            assert _files(auditor) == warehouse.total_files
        return median(seconds[1:])
    finally:
        pool.close()


def unlimited(defaults=None, **flags):
    config = {"hdfs": {"driver": "native"}, "scan": {"calls_per_second": 0}, "defaults": defaults or {}}
    return with_flags(config, flags)


def measured_scan(auditor):
    children = psutil.Process().children()
    servers = [each for each in children if each.name() == "java"]
    workers = [each for each in children if each not in servers]
    before = namenode_calls(auditor), _cpu(workers), _cpu(servers)
    started, own_cpu = time.monotonic(), time.process_time()
    auditor.scan()
    seconds, own_cpu = time.monotonic() - started, time.process_time() - own_cpu
    calls, worker_cpu, server_cpu = map(sub, (namenode_calls(auditor), _cpu(workers), _cpu(servers)), before)
    return Scan(seconds, calls, own_cpu + worker_cpu, server_cpu)


def _cpu(processes):
    return sum(times.user + times.system for times in (each.cpu_times() for each in processes))


def namenode_calls(auditor):
    return int(sum(calls for server, calls in auditor.meter.totals("calls").items() if server.startswith("hdfs")))


def _files(auditor):
    return sum(table.totals.files for table in auditor.snapshot().tables)
