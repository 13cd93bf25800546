"""Tables of `dt/region`, which Spark loads each night."""

import random
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

DAY, HOUR = 86400, 3600
REGIONS = ("apac", "eu", "latam", "us")
# A day is loaded at 02:00 the next morning.
LOADED_AFTER = DAY + 2 * HOUR


@dataclass(frozen=True)
class RegionalWarehouse:
    """Each partition has one file and a marker. The newest day is the last one that was due by `now`."""

    root: str
    tables: int
    days: int
    now: float = time.time()

    @property
    def path(self):
        return f"{self.root}/bench.db"

    @property
    def table_names(self):
        return [f"t{number:03}" for number in range(self.tables)]

    @property
    def partitions(self):
        return self.tables * self.days * len(REGIONS)

    @property
    def loads(self):
        """Each day's name, and when it was loaded."""
        newest = (self.now - LOADED_AFTER) // DAY * DAY
        starts = [newest - back * DAY for back in reversed(range(self.days))]
        return [(f"{datetime.fromtimestamp(start, UTC):%Y-%m-%d}", start + LOADED_AFTER) for start in starts]

    def entries(self):
        """What `Hdfs.load` takes."""
        ids, loads = random.Random(0), self.loads
        for table in self.table_names:
            for day, loaded in loads:
                job = uuid.UUID(int=ids.getrandbits(128), version=4)
                for region in REGIONS:
                    directory = f"{self.path}/{table}/dt={day}/region={region}"
                    yield f"{directory}/part-00000-{job}.c000.snappy.parquet", 128 << 20, loaded
                    yield f"{directory}/_SUCCESS", 0, loaded
