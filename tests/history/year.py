"""A seeded year of a warehouse's life: loads, retention, compaction, reruns, outages and restarts, and some losses."""

from copy import deepcopy
from random import Random

from tests.history.support import Watched
from tests.support.messy.jobs import Job
from tests.support.warehouse import DAY, HOUR, NOON, UTC, spell

LAYOUTS = ("daily", "regions", "hourly", "batches", "overwritten")
# How many days lie between the runs of a table's retention job. Zero for none.
RETENTION_RUNS = (1, 1, 7, 0)


class Life:
    """One table, and the jobs that write and clean it."""

    def __init__(self, warehouse, number, random, may_grow):
        self.warehouse, self.random = warehouse, random
        self.layout = LAYOUTS[number % len(LAYOUTS)]
        self.job = Job(warehouse, f"dwd.{self.layout}_{number}", UTC, random)
        keys = {"regions": ("dt", "region"), "hourly": ("dt", "hr"), "batches": ("batch",), "overwritten": ()}
        self.table = self.job.table = warehouse.table(self.job.name, keys.get(self.layout, ("dt",)))
        self.keeps, self.cleans_every = random.choice((30, 45, 60)), random.choice(RETENTION_RUNS)
        self.removes = random.choice(("files", "both", "both", "registration"))
        if not may_grow:
            self.cleans_every, self.removes = self.cleans_every or 1, "both"
        # The day of a load -> its partitions.
        self.loads, self.writer_down_until, self.cleaner_down_until = {}, 0, 0
        for day in range(-self.keeps, 0):
            self.load(day, NOON + day * DAY)

    def load(self, day, time):
        date = spell(NOON + (day - 1) * DAY)
        self.loads[day] = {
            "daily": [date],
            "regions": [f"{date}/region={name}" for name in ("cn", "eu", "us")],
            "hourly": [f"{date}/hr={hour:02}" for hour in (0, 6, 12, 18)],
            "batches": [f"batch={day + 100}"],
            "overwritten": [""],
        }[self.layout]
        if self.layout == "overwritten":
            self.loads = {day: [""]}
        self.write(day, time)

    def write(self, day, time, **options):
        self.empty(day)
        for partition in self.loads[day]:
            self.job.load(partition, time, self.job.size * self.random.uniform(0.6, 1.4), **options)

    def empty(self, day):
        for partition in self.loads[day]:
            directory = self.warehouse.storage.mkdir(self.table.path(partition), self.warehouse.now)
            for name in list(directory.children):
                self.table.remove(f"{self.table.path(partition)}/{name}")

    def remove(self, day, what="both"):
        for partition in self.loads.pop(day):
            if what != "registration":
                self.table.remove(partition)
            if what != "files":
                del self.table.registered[partition]

    def live(self, day):
        random, now = self.random, self.warehouse.now
        if day > 21 and random.random() < 0.01:
            self.cleaner_down_until = day + random.randrange(3, 20)
        if random.random() < 0.01:
            self.writer_down_until = day + random.randrange(1, 6)
        if day >= self.writer_down_until:
            self.load(day, now)
        if self.cleans_every and day % self.cleans_every == 0 and day >= self.cleaner_down_until:
            for old in [each for each in self.loads if each < day - self.keeps and self.layout != "overwritten"]:
                self.remove(old, self.removes)
        if self.layout != "batches" and random.random() < 0.1:
            self.write(random.choice(list(self.loads)[-10:]), now, files=random.choice((None, 1)))

    def restore(self, partition, saved):
        for name in filter(None, partition.split("/")):
            saved = saved.children[name]
        directory = self.warehouse.storage.find(self.table.path(partition))
        directory.children = saved.children
        directory.touch(self.warehouse.now)

    def lose(self):
        days = list(self.loads)
        kind = "all" if self.layout == "overwritten" else self.random.choice(("middle", "newest", "tiny", "most"))
        lost = {"all": days, "middle": days[-7:-6], "newest": days[-1:], "tiny": days[-4:-3], "most": days[:-3]}[kind]
        for day in lost:
            self.empty(day)
            if kind == "tiny":
                self.job.load(self.loads[day][0], self.warehouse.now, 500, files=1)
        return lost


def live_a_year(folder, seed, tables, days=365, may_grow=True):
    """Returns the false losses, the missed ones, how many were planted, and the file's size on each day."""
    random, warehouse = Random(seed), Watched(folder)
    lives = [Life(warehouse, number, Random(f"{seed} {number}"), may_grow) for number in range(tables)]
    false, missed, planted, sizes, down_until = [], [], 0, [], 0

    def scan(expected=()):
        found = warehouse.scan()
        false.extend((day, name, each[0].message) for name, each in found.items() if name not in expected)
        return found

    for day in range(days):
        warehouse.now = NOON + day * DAY
        if day and random.random() < 0.03:
            down_until = day + random.randrange(1, 9)
        if day == down_until or random.random() < 0.03:
            warehouse.restart()
        for life in lives:
            life.live(day)
        if day < down_until:
            continue
        warehouse.now += HOUR
        scan(), scan()
        if day % 9 == 8:
            life = random.choice(lives)
            warehouse.now += 6 * HOUR
            saved = deepcopy(warehouse.storage.find(life.table.root))
            lost, planted = life.lose(), planted + 1
            scan([life.job.name])
            if life.job.name not in scan([life.job.name]):
                missed.append((day, life.job.name, len(lost)))
            for partition in (partition for each in lost for partition in life.loads[each]):
                life.restore(partition, saved)
            scan([life.job.name])
        with warehouse.history.transaction() as database:
            [(pages,)], [(size,)] = (database.connection.execute(f"PRAGMA page_{name}") for name in ("count", "size"))
        sizes.append(pages * size)
    warehouse.history.close()
    return false, missed, planted, sizes
