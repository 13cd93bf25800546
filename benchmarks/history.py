"""What history adds at a million partitions. As a program, this is one monitor, so that it is weighed alone."""

import json
import sys
import time
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from hdfs_native import Client

from benchmarks.commands import cost_of, module
from benchmarks.measures import Target, show
from benchmarks.million import DAYS, HEAP, TABLES, measured_scan
from benchmarks.regional import RegionalWarehouse
from monitor.audit.auditor import Auditor
from monitor.audit.changes import Query, read
from monitor.config.loader import with_flags
from monitor.history.file import HistoryFile
from monitor.history.record import Change
from monitor.model.text import DAY
from monitor.report.changes import as_json
from tests.lab import Hdfs

# An hour of scans, which includes the hourly write of every table that has not changed.
REPEATS = 12


def history(warehouse, scratch):
    """`--tables 20` gives a tenth of the size."""
    tables = round(TABLES * warehouse.tables / 200)
    warehouse = RegionalWarehouse("/history", tables, DAYS)
    runs = []
    with Hdfs(jvm_flags=HEAP) as hdfs:
        hdfs.load(warehouse.entries())
        for folder in ("", scratch / "history"):
            output = scratch / "history.json"
            cost = cost_of(module("history", hdfs.uri, warehouse.path, folder), output, runs=1)
            runs.append(SimpleNamespace(megabytes=cost.megabytes, **json.loads(output.read_text())))
            show(f"{warehouse.partitions:,} partitions, {'with' if folder else 'without'} history", runs[-1])
    plain, kept = runs
    disk = sum(file.stat().st_size for file in (scratch / "history").iterdir()) / 1e6
    yield Target("History, % more CPU in a repeat scan", max(100 * (kept.cpu / plain.cpu - 1), 0), at_most=10)
    yield Target("History, % more memory", max(100 * (kept.megabytes / plain.megabytes - 1), 0), at_most=10)
    yield Target("History, MB on disk", disk, at_most=500 * tables / TABLES)
    yield Target("A week's changes, % of a repeat scan's time", 100 * kept.changes_seconds / kept.seconds, at_most=100)


def main(uri, path, folder):
    """Before each repeat, a tenth of the tables change and an interval passes."""
    settings = with_flags({"hdfs": {"driver": "native"}, "scan": {"calls_per_second": 0}}, {"targets": uri + path})
    file = HistoryFile(Path(folder), settings) if folder else None
    passed, scans, client = [], [], Client(uri)
    with Auditor(settings, history=file, clock=lambda: time.time() + sum(passed)) as auditor:
        auditor.scan()
        for number in range(REPEATS):
            for result in auditor.snapshot().tables[number % 10 :: 10]:
                client.create(f"{result.table.location.path}/{result.partitions[-1].path}/p-{time.time_ns()}").close()
            passed.append(settings.scan.interval)
            scans.append(measured_scan(auditor))
    figures = {
        "cpu": sum(scan["cpu"] for scan in scans) / REPEATS,
        "seconds": median(scan["seconds"] for scan in scans),
    }
    print(json.dumps(figures | {"changes_seconds": file and _changes_seconds(file)}))


def _changes_seconds(file):
    """Of a week in which retention has run on every table each day."""
    now = time.time()
    week = [Change(now - back * DAY, "partitions-removed", "removed 24 partitions, with 3 GiB") for back in range(7)]
    with file.transaction() as database:
        for name in file.records:
            database.add_changes(name, week)
    started = time.monotonic()
    as_json(read([file.path], Query(now - 7 * DAY), now))
    return time.monotonic() - started


if __name__ == "__main__":
    main(*sys.argv[1:])
