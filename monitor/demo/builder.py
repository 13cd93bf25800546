"""Writes sample tables as sparse files, named and dated as their real writers would."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from random import Random

from hmsclient.genthrift.hive_metastore import ttypes

from monitor.demo.metastore import MemoryMetastore
from monitor.model.partitions import values_of
from monitor.model.text import DAY, HOUR, MINUTE

PARQUET = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"


@dataclass
class Site:
    """The warehouse being built."""

    root: Path
    now: float
    zone: tzinfo
    metastore: MemoryMetastore = field(default_factory=MemoryMetastore)
    random: Random = field(default_factory=lambda: Random(1))

    def new_id(self) -> str:
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def hours(self, count: int) -> Iterator[tuple[str, float]]:
        """The last hourly partitions and their starts, oldest first, up to the open one."""
        clock = datetime.fromtimestamp(self.now, self.zone)
        current = clock.replace(minute=0, second=0, microsecond=0).timestamp()
        for start in (current - back * HOUR for back in reversed(range(count))):
            yield self.spell(start, "dt=%Y-%m-%d/hr=%H"), start

    def nightly_loads(self, count: int) -> Iterator[tuple[str, float]]:
        """The daily partitions that a job at about 02:00 has loaded by now, and when it did."""
        clock = datetime.fromtimestamp(self.now - 3 * HOUR, self.zone)
        noon = clock.replace(hour=12, minute=0, second=0, microsecond=0).timestamp()
        for load in (noon - back * DAY for back in reversed(range(count))):
            yield self.spell(load - DAY, "dt=%Y-%m-%d"), load - 10 * HOUR + self.random.uniform(0, 20 * MINUTE)

    def spell(self, timestamp: float, pattern: str) -> str:
        return datetime.fromtimestamp(timestamp, self.zone).strftime(pattern)

    def date_directories(self) -> None:
        """Give each directory the time of its newest entry."""
        for directory, subdirectories, files in os.walk(self.root, topdown=False):
            times = [Path(directory, name).stat().st_mtime for name in (*subdirectories, *files)]
            os.utime(directory, (max(times, default=self.now - DAY),) * 2)


class SampleTable:
    def __init__(
        self,
        site: Site,
        name: str,
        keys: Sequence[str] = ("dt",),
        parameters: Mapping[str, str] | None = None,
        input_format: str = PARQUET,
        directory: str | None = None,
    ) -> None:
        self.site = site
        database, table = name.split(".")
        self.root = site.root / f"{database}.db" / (directory or table)
        self.root.mkdir(parents=True, exist_ok=True)
        self._run = site.new_id()
        self._written = 0
        self._registered = site.metastore.registered.setdefault((database, table), {})
        self.record = site.metastore.records.setdefault(database, {})[table] = ttypes.Table(
            dbName=database,
            tableName=table,
            owner="flink" if database == "ods" else "etl",
            tableType="EXTERNAL_TABLE",
            partitionKeys=[ttypes.FieldSchema(key, "string") for key in keys],
            parameters=dict(parameters or {}),
            sd=ttypes.StorageDescriptor(
                cols=[ttypes.FieldSchema("id", "bigint"), ttypes.FieldSchema("payload", "string")],
                location=f"file:{self.root}",
                inputFormat=input_format,
            ),
        )

    def write(self, path: str, content: int | bytes, time: float) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else b"")
        if isinstance(content, int):
            os.truncate(file, int(content * self.site.random.uniform(0.85, 1.15)))
        os.utime(file, (time, time))

    def register(self, partition: str) -> None:
        location = ttypes.StorageDescriptor(location=f"file:{self.root / partition}")
        self._registered[partition] = ttypes.Partition(values=[value for _, value in values_of(partition)], sd=location)

    def commit(self, partition: str, time: float) -> None:
        if time <= self.site.now:
            self.write(f"{partition}/_SUCCESS", b"", time)
            self.register(partition)

    def stream(self, partition: str, start: float, end: float, parallelism: int, roll: float, size: int) -> None:
        """The files that a Flink SQL sink finishes between two times."""
        for number in range(1, int((min(end, self.site.now) - start) // roll) + 1):
            self._written += 1
            for subtask in range(parallelism):
                self.write(f"{partition}/part-{self._run}-{subtask}-{self._written}", size, start + number * roll - 1)

    def begin(self, partition: str, time: float, parallelism: int) -> None:
        """The files that it has open."""
        self._written += 1
        for subtask in range(parallelism):
            name = f".part-{self._run}-{subtask}-{self._written}.inprogress.{self.site.new_id()}"
            self.write(f"{partition}/{name}", b"", time)

    def load(self, partition: str, time: float, files: int, size: int) -> None:
        """One Spark write, registered."""
        job = self.site.new_id()
        for task in range(files):
            self.write(f"{partition}/part-{task:05}-{job}.c000.snappy.parquet", size, time + task)
        self.register(partition)
