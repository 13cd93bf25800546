"""Random warehouses mix every kind of use. Carrying out all that is printed must cost no user a file."""

import re
import shlex
from random import Random

import pytest

from monitor.model.errors import NotFoundError
from tests.advice.support import planned
from tests.formats.lake.written import FORMATS, Lake
from tests.support.warehouse import CLUSTER, HOUR, KIB, NOON, Warehouse, day, nightly_table
from tests.usage.support import borrower, files_under, fill, report

USES = ("read", "open", "staging", "folder", "nested", "twin", "iceberg", "delta", "symlink")


class Site:
    def __init__(self, seed):
        self.random, self.warehouse = Random(seed), Warehouse(tables={"kept.*": {"retention": "10d"}})
        self.storage, self.metastore = self.warehouse.storage, self.warehouse.metastore
        # The files that someone needs, and the directories that nobody does.
        self.needed, self.dead = set(), set()
        for database in "dwd", "kept":
            nightly_table(self.warehouse, days=range(1, 5), name=f"{database}.anchor")
        for number in range(14):
            self.random.choice([self.dormant, self.dropped, self.lake, self.expiring, self.small, self.scratch])(
                f"t{number}"
            )

    def dormant(self, name):
        table = nightly_table(self.warehouse, days=range(400, 405), name=f"dwd.{name}")
        table.record.tableType = self.random.choice(["EXTERNAL_TABLE", "MANAGED_TABLE"])
        self.maybe_use(name, table.root, USES)

    def dropped(self, name):
        fill(self.warehouse, f"/wh/dwd.db/{name}/dt=1")
        self.maybe_use(name, f"/wh/dwd.db/{name}", USES)

    def lake(self, name):
        lake = Lake(self.warehouse, self.random.choice(list(FORMATS)), name=f"dwd.{name}").nightly(range(404, 400, -1))
        if self.random.random() < 0.5:
            del self.metastore.records["dwd"][name]
        self.maybe_use(name, lake.table.root, USES, lake.table.path(lake.writer.live[0].path))

    def expiring(self, name):
        table = nightly_table(self.warehouse, name=f"kept.{name}")
        table.record.tableType = self.random.choice(["EXTERNAL_TABLE", "MANAGED_TABLE"])
        self.needed.update(file for back in range(1, 11) for file in files_under(self.warehouse, table.path(day(back))))
        self.maybe_use(name, table.path(day(13)), [use for use in USES if use != "read"])

    def small(self, name):
        """A rewrite replaces its files, which is no loss unless another table needs them."""
        table = nightly_table(self.warehouse, days=range(1, 5), name=f"dwd.{name}", files=12, size=KIB)
        self.use(name, table.path(day(3)), self.random.choice(["open", "twin", "iceberg", "delta", "symlink"]))

    def scratch(self, name):
        job = f"/flink/{int(name[1:]):032x}"
        fill(self.warehouse, f"{job}/shared")
        self.maybe_use(name, job, ["read", "open", "twin", "symlink"])

    def maybe_use(self, name, path, uses, file=None):
        if self.random.random() < 0.3:
            self.dead.add(path)
        else:
            self.use(name, path, self.random.choice(uses), file)

    def use(self, name, path, use, file=None):
        file = file or self.random.choice(files_under(self.warehouse, path))
        if use == "read":
            self.storage.find(file).accessed = NOON - HOUR
        elif use == "open":
            self.storage.find(file).is_open = True
        elif use in ("staging", "folder"):
            fill(self.warehouse, f"{path}/{'.hive-staging_hive_1' if use == 'staging' else 'new'}", time=NOON - 9)
        elif use in ("nested", "twin"):
            root = f"{path}/inner" if use == "nested" else path
            self.warehouse.table(f"bi.{name}", keys=(), root=root, parameters={"transient_lastDdlTime": str(int(NOON))})
            if use == "nested":
                fill(self.warehouse, root)
            file = files_under(self.warehouse, root)[0]
        else:
            self.needed.update(files_under(self.warehouse, borrower(self.warehouse, use, [file], f"bi.{name}").root))
        self.needed.update([file] if use not in ("read", "staging", "folder") else files_under(self.warehouse, path))

    def exists(self, path):
        try:
            return bool(self.storage.find(path))
        except NotFoundError:
            return False

    def delete(self, path):
        if self.exists(path):
            self.storage.remove(path, NOON)

    def run(self, line):
        """As Hadoop's shell and Hive would. A managed table's DROP must find nothing left to delete for good."""
        for command in line.split(" && "):
            words = shlex.split(command)
            if words[0] == "hdfs":
                assert words[2].startswith("-Dfs.trash.interval=")
                for path in (word.removeprefix(CLUSTER) for word in words if word.startswith(CLUSTER)):
                    self.delete(path)
            elif words[0] == "beeline":
                database, table = re.search(r"TABLE `(\w+)`.`(\w+)`", words[-1]).groups()
                record = self.metastore.records[database][table]
                root = record.sd.location.removeprefix(CLUSTER)
                paths = [f"{root}/dt={value}" for value in re.findall(r"`dt` = '(.+?)'", words[-1])] or [root]
                assert record.tableType == "EXTERNAL_TABLE" or not any(map(self.exists, paths))


@pytest.mark.parametrize("seed", range(25))
def test_every_user_keeps_its_files_and_dead_data_goes(seed):
    site = Site(seed)
    found, plan = report(site.warehouse), planned(site.warehouse)
    for step in plan.steps:
        if step.overwrites:
            for file in files_under(site.warehouse, f"{plan.views[step.table].table.location.path}/{step.partition}"):
                site.delete(file)
        for line in step.shell:
            site.run(line)
    for item in found["reclaim"]:
        for line in item["command"].split("\n"):
            site.run(line.removeprefix("# "))
    assert [file for file in sorted(site.needed) if not site.exists(file)] == []
    assert [path for path in sorted(site.dead) if site.exists(path)] == []
    assert found["withheld"]
