"""Six hours of a daemon's scans of one long table, with the Metastore, on a clock that is moved by hand."""

import time
import uuid
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import chain
from statistics import mean, median

from benchmarks.measures import Target, show
from benchmarks.regional import DAY, HOUR, REGIONS, RegionalWarehouse
from benchmarks.scans import measured_scan, unlimited
from monitor.audit import wiring
from monitor.audit.auditor import Auditor
from monitor.model.meter import Meter
from tests.lab import FULL_SPEED, Hdfs, Metastore

SCANS, INTERVAL = 72, 300
# A cold scan takes its turn after each so many repeats.
REPEATS_PER_COLD = 24
YEARS, HOURLY_DAYS = 3, 90
# The lab would need minutes to write files of a real size, so no file counts as small.
POLICY = {"timezone": "UTC", "small_file_warning": "2B", "small_file_critical": "1B"}
FILE_BYTES = 100


def repeat(warehouse, scratch):
    # From the next midnight, so that the six hours include the nightly load, and no real time lies ahead of the clock.
    start = (time.time() // DAY + 1) * DAY
    first_hour = datetime.fromtimestamp(start, UTC) - timedelta(days=HOURLY_DAYS)
    nightly = RegionalWarehouse("/nightly", tables=1, days=365 * YEARS, now=start)
    hourly = replace(warehouse, root="/hourly", database="hourly", tables=1, partitions=24 * HOURLY_DAYS)
    hourly = replace(hourly, files=HOUR // INTERVAL, file_bytes=FILE_BYTES, first_hour=first_hour)
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs:
        hdfs.load(chain(((path, min(size, FILE_BYTES), at) for path, size, at in nightly.entries()), hourly.entries()))
        with Metastore(hdfs=hdfs, jvm_flags=FULL_SPEED) as metastore:
            hourly.register(metastore, hdfs)
            metastore.create_database("nightly", hdfs.uri + nightly.path)
            metastore.create_table("nightly", "t000", f"{hdfs.uri}{nightly.path}/t000", ["dt", "region"])
            metastore.add_partitions("nightly", "t000", [[day, each] for day, _ in nightly.loads for each in REGIONS])
            for name, writer in (
                (f"{YEARS} years of dt/region", _Writer(hdfs, metastore, "nightly", nightly.path, _Writer.load)),
                (f"{HOURLY_DAYS} days of dt/hr", _Writer(hdfs, metastore, "hourly", hourly.path, _Writer.stream)),
            ):
                yield from _six_hours(name, writer, metastore.uri, start)


class _Writer:
    def __init__(self, hdfs, metastore, database, path, work):
        self._hdfs, self._metastore, self._root, self._work = hdfs, metastore, f"{path}/t000", work
        self.database, self._job = database, uuid.uuid4()

    def work(self, now):
        self._work(self, now)

    def load(self, now):
        """Yesterday's regions, at 02:00."""
        if now % DAY == 2 * HOUR:
            day = f"{datetime.fromtimestamp(now - DAY, UTC):%Y-%m-%d}"
            for region in REGIONS:
                self._write(f"dt={day}/region={region}/part-00000-{self._job}.c000.snappy.parquet", FILE_BYTES, now)
                self._commit(f"dt={day}/region={region}", now)

    def stream(self, now):
        """A file before every scan, and a commit at the end of each hour."""
        partition = f"{datetime.fromtimestamp(now - 1, UTC):dt=%Y-%m-%d/hr=%H}"
        self._write(f"{partition}/part-{self._job}-0-{int(now % DAY // INTERVAL)}", FILE_BYTES, now)
        if now % HOUR == 0:
            self._commit(partition, now)

    def _commit(self, partition, now):
        self._write(f"{partition}/_SUCCESS", 0, now)
        self._metastore.add_partitions(self.database, "t000", [[each.split("=")[1] for each in partition.split("/")]])

    def _write(self, path, size, now):
        self._hdfs.write(f"{self._root}/{path}", size, mtime=now)
        self._hdfs.set_mtime(f"{self._root}/{path.rpartition('/')[0]}", now)


def _six_hours(name, writer, metastore, start):
    """All the scans share workers that are already running. A cold one must agree with the repeat before it."""
    settings, meter = unlimited(POLICY, metastore=metastore, targets=f"{writer.database}.*"), Meter()
    pool, now, colds, repeats = wiring.pool(settings, meter), start, [], []

    def new_auditor():
        return Auditor(settings, pool=pool, meter=meter, clock=lambda: now)

    with new_auditor() as daemon:
        daemon.scan()
        for number in range(1, SCANS + 1):
            now += INTERVAL
            writer.work(now)
            repeats.append(measured_scan(daemon))
            if number % REPEATS_PER_COLD == 0:
                colds.append(measured_scan(cold := new_auditor()))
                [kept], [fresh] = daemon.snapshot().tables, cold.snapshot().tables
                assert (kept.status, kept.totals, kept.findings) == ("ok", fresh.totals, fresh.findings)
    cold, average = (
        type(colds[0])(*map(how, zip(*each, strict=True))) for how, each in ((median, colds), (mean, repeats))
    )
    show(f"{name}, cold", cold)
    show(f"{name}, the average repeat", average)
    yield Target(f"A repeat scan of {name}, % of cold's calls", 100 * average.calls / cold.calls, at_most=5)
    yield Target(f"A repeat scan of {name}, % of cold's CPU", 100 * average.cpu / cold.cpu, at_most=20)
