"""A scheduled job with a size, an hour and an age of its own."""

from datetime import datetime, timedelta

from tests.support.warehouse import DAY, HOUR, MIB, MINUTE

SATURDAY = 5


class Job:
    def __init__(self, warehouse, name, zone, random):
        self.warehouse, self.name, self.zone, self.random = warehouse, name, zone, random
        self.now = warehouse.now
        self.today = datetime.fromtimestamp(self.now, zone).date()
        self.hour, self.jitter = random.uniform(0.5, 10), random.choice((5, 20, 45, 75)) * MINUTE
        self.files, self.size = random.choice((1, 1, 2, 3)), random.uniform(60, 900) * MIB
        self.days = random.choices((12, 25, 45, 70, 400), (3, 6, 6, 3, 0.4))[0]
        self.noise, self.weekend = random.choice((0.05, 0.2, 0.4)), random.choice((1, 1, 1 / 3))
        self.key = random.choice(("dt=%Y-%m-%d", "dt=%Y%m%d", "ds=%Y%m%d", "pt=%Y-%m-%d", "day=%Y-%m-%d"))
        self.names, self.marks = random.choice(("spark", "hive")), random.random() < 0.3
        self.table, self.settings = None, {}

    def create(self, *more_keys, before=(), **definition):
        keys = [level.partition("=")[0] for level in self.key.split("/") if level]
        self.table = self.warehouse.table(self.name, (*before, *keys, *more_keys), **definition)
        return self.table

    def at(self, date, hour=None):
        return (
            datetime(date.year, date.month, date.day, tzinfo=self.zone).timestamp()
            + (self.hour if hour is None else hour) * HOUR
        )

    def runs(self, days=None, wanted=lambda date: True, ended=0):
        """The date and time of each run that has happened, oldest first, up to so many days ago."""
        dates = (self.today - timedelta(back) for back in range((days or self.days) + ended, ended - 1, -1))
        runs = [(date, self.at(date) + self.random.uniform(0, self.jitter)) for date in dates if wanted(date)]
        return [(date, time) for date, time in runs if time < self.now - MINUTE]

    def settled_runs(self, days=None):
        """As `runs`, for a job whose newest run was some hours ago, so that what it got wrong is due."""
        ran = datetime.fromtimestamp(self.now - self.random.uniform(7, 20) * HOUR, self.zone)
        self.hour, self.jitter = ran.hour + ran.minute / 60, 20 * MINUTE
        return self.runs(max(days or self.days, 20))

    def partition(self, date, lag=1):
        return (date - timedelta(lag)).strftime(self.key)

    def volume(self, date):
        share = self.weekend if date.weekday() >= SATURDAY else 1
        return self.size * share * self.random.uniform(1 - self.noise, 1 + self.noise)

    def load(self, partition, time, size=None, files=None, register=True, copy=""):
        files, job = files or self.files, self.warehouse.new_id()
        for task in range(files):
            name = {
                "spark": f"part-{task:05}-{job}-c000.snappy.parquet",
                "hive": f"{task:06}_0{copy}",
                "sqoop": f"part-m-{task:05}",
            }[self.names]
            self.table.write(
                f"{self.table.path(partition)}/{name}", int((self.size if size is None else size) / files), time
            )
        if partition and self.marks:
            self.table.write(f"{partition}/_SUCCESS", 0, time + 1)
        if partition and register:
            self.table.register(partition)

    def nightly(self, runs=None, lag=1, **load):
        """Returns the partitions, oldest first."""
        self.table = self.table or self.create()
        runs = self.runs() if runs is None else runs
        for date, time in runs:
            self.load(self.partition(date, lag), time, self.volume(date - timedelta(lag)), **load)
        return [self.partition(date, lag) for date, _ in runs]

    def regions(self, runs, values=("cn", "eu", "jp", "us"), region_first=False, absent=lambda date, value: False):
        """Each region's part of the job takes a while. Returns the newest run's partitions."""
        self.create(before=("region",)) if region_first else self.create("region")
        stagger, partitions = self.random.choice((0, 5, 25)) * MINUTE, []
        for date, time in runs:
            partitions = []
            for position, value in enumerate(values):
                levels = self.partition(date), f"region={value}"
                partitions.append("/".join(levels[::-1] if region_first else levels))
                if time + position * stagger < self.now and not absent(date, value):
                    self.load(partitions[-1], time + position * stagger, self.volume(date), files=1)
        return partitions

    def died(self):
        """So many days ago."""
        return self.random.choice((45, 90, 365, 1000))

    def defined(self, days_ago):
        self.table.record.parameters["transient_lastDdlTime"] = str(int(self.now - days_ago * DAY))
