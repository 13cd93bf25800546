"""A warehouse of hourly Flink partitions, large enough to measure."""

import random
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

HOUR = timedelta(hours=1)
SUBTASKS = 4


@dataclass(frozen=True)
class BenchWarehouse:
    """`files` data files and a _SUCCESS in each of `partitions` hours of each of `tables`, written in their hour."""

    root: str = "/warehouse"
    tables: int = 200
    partitions: int = 100
    files: int = 50
    file_bytes: int = 64 << 20
    first_hour: datetime = datetime(2026, 5, 1, tzinfo=UTC)
    database: str = "bench"

    @property
    def path(self):
        return f"{self.root.rstrip('/')}/{self.database}.db"

    @property
    def table_names(self):
        return [f"t{number:03}" for number in range(self.tables)]

    @property
    def hours(self):
        return [self.first_hour + number * HOUR for number in range(self.partitions)]

    @property
    def partition_paths(self):
        return [f"{self.path}/{table}/dt={hour:%Y-%m-%d/hr=%H}" for table in self.table_names for hour in self.hours]

    @property
    def total_files(self):
        return self.tables * self.partitions * self.files

    def entries(self):
        """What `Hdfs.load` takes."""
        ids = random.Random(0)
        for table in self.table_names:
            for hour in self.hours:
                directory = f"{self.path}/{table}/dt={hour:%Y-%m-%d}/hr={hour:%H}"
                writer = str(uuid.UUID(int=ids.getrandbits(128), version=4))
                opened, closed = hour.timestamp(), (hour + HOUR).timestamp()
                for number in range(self.files):
                    written = opened + (closed - opened) * (number + 1) / self.files
                    yield (
                        f"{directory}/part-{writer}-{number % SUBTASKS}-{number // SUBTASKS}",
                        self.file_bytes,
                        written,
                    )
                yield f"{directory}/_SUCCESS", 0, closed

    def register(self, metastore, hdfs, **definition):
        values = [[f"{hour:%Y-%m-%d}", f"{hour:%H}"] for hour in self.hours]
        metastore.create_database(self.database, f"{hdfs.uri}{self.path}")
        for table in self.table_names:
            metastore.create_table(self.database, table, f"{hdfs.uri}{self.path}/{table}", ["dt", "hr"], **definition)
            metastore.add_partitions(self.database, table, values)
