"""Real losses on real HDFS and a real Metastore, through the daemon, Prometheus and Alertmanager."""

import shlex
import subprocess
import time
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.alerts.test_delivery import alertmanager, webhook  # noqa: F401
from tests.alerts.timeline import ALERTS
from tests.lab import Hdfs, Metastore, Prometheus, wait_for
from tests.lab.jvm import QUICK_START
from tests.support.command import Daemon, monitor
from tests.support.warehouse import DAY, spell

pytestmark = pytest.mark.clusters
NIGHTS, SIZE, PATIENCE = 12, 4000, 300


class Table:
    def __init__(self, hdfs, metastore, name, now):
        self.hdfs, self.metastore, self.name, self.root = hdfs, metastore, name, f"/wh/ods.db/{name}"
        # Newest first.
        self.days = [spell(now - back * DAY, "%Y-%m-%d") for back in range(1, NIGHTS + 1)]
        self.entries = [(f"{self.path(back)}/000000_0", SIZE, now - back * DAY - 60) for back in range(NIGHTS)]

    def register(self, managed):
        kind = "MANAGED_TABLE" if managed else "EXTERNAL_TABLE"
        self.metastore.create_table("ods", self.name, self.hdfs.uri + self.root, ["dt"], table_type=kind)
        self.metastore.add_partitions("ods", self.name, [[day] for day in self.days])

    def path(self, back):
        return f"{self.root}/dt={self.days[back]}"

    def rm(self, *paths):
        self.hdfs.cli("dfs", "-rm", "-r", *paths)

    def delete(self, *backs):
        for back in backs:
            self.hdfs.client.delete(self.path(back), recursive=True)

    def drop_partitions(self, backs, delete):
        for back in backs:
            self.metastore.client.drop_partition("ods", self.name, [self.days[back]], deleteData=delete)

    def overwrite(self, back, size):
        self.hdfs.write(f"{self.path(back)}/000000_0", size)

    def truncate(self):
        """As Hive does: the files go, and the directories and partitions stay."""
        for path, _, _ in self.entries:
            self.hdfs.client.delete(path, recursive=False)

    def rename(self):
        record = self.metastore.get_table("ods", self.name)
        record.tableName = f"{self.name}_new"
        self.metastore.client.alter_table("ods", self.name, record)

    def files(self):
        found = self.hdfs.client.list_status(self.root, recursive=True)
        return {(each.path, each.length) for each in found if not each.isdir}


# What is done, and the reason that must reach Alertmanager.
CASES = {
    "rm": (lambda t: t.rm(t.root), "emptied"),
    "mv": (lambda t: t.hdfs.client.rename(t.root, f"/wh/away_{t.name}", False), "emptied"),
    "truncate": (Table.truncate, "emptied"),
    "drop_managed": (lambda t: t.metastore.client.drop_table("ods", t.name, deleteData=True), "emptied"),
    "newest": (lambda t: t.delete(0), "periods-removed"),
    "middle_managed": (lambda t: t.drop_partitions([4, 5], delete=True), "periods-removed"),
    "overwrite": (lambda t: t.overwrite(3, 12), "overwritten"),
    "most": (lambda t: t.drop_partitions(range(3, NIGHTS), delete=False), "mostly-gone"),
    "cut": (lambda t: t.delete(*range(NIGHTS - 1, 6, -1)), "unusual-cut"),
    "drop": (lambda t: t.metastore.drop_table("ods", t.name), "dropped"),
    "retention_managed": (lambda t: t.drop_partitions([NIGHTS - 1], delete=True), None),
    "rerun": (lambda t: t.overwrite(0, SIZE - 100), None),
    "rename_managed": (Table.rename, None),
    "in_progress": (lambda t: (t.hdfs.write(f"{t.root}/_temporary/0/part-0", 1), t.delete(0)), None),
    "tmp": (lambda t: t.metastore.drop_table("ods", t.name), None),
}


def losses_of(daemon):
    found = ((table["name"], each) for table in daemon.report()["tables"] for each in table["findings"])
    return {name.removeprefix("ods."): each for name, each in found if each["check"] == "data-loss"}


def run_restore(hdfs, finding):
    assert finding["evidence"]["restore"], finding["advice"]
    for command in finding["evidence"]["restore"]:
        line = shlex.join(hdfs.cli_command("dfs", jvm_flags=QUICK_START)) + command.removeprefix("hdfs dfs")
        subprocess.run(["bash", "-c", line], check=True)


@pytest.mark.parametrize("while_stopped", [False, True])
def test_each_loss_is_delivered_once_and_its_files_come_back(tmp_path, alertmanager, webhook, while_stopped):  # noqa: F811
    with ExitStack() as stack:
        hdfs = stack.enter_context(Hdfs({"fs.trash.interval": 1440}))
        metastore = stack.enter_context(Metastore(hdfs=hdfs))
        metastore.create_database("ods", f"{hdfs.uri}/wh/ods.db")
        tables = {name: Table(hdfs, metastore, name, time.time() - number) for number, name in enumerate(CASES)}
        for table in tables.values():
            for path, size, written in table.entries:
                hdfs.write(path, size, mtime=written)
            table.register(managed="managed" in table.name)
        hdfs.cli("dfsadmin", "-allowSnapshot", "/wh")
        hdfs.cli("dfs", "-createSnapshot", "/wh", "nightly")
        whole = {name: table.files() for name, table in tables.items()}

        # A warning's alert waits half an hour.
        rules = tmp_path / "rules.yml"
        rules.write_text((ALERTS / "prometheus.yml").read_text().replace("for: 30m", "for: 0s"))
        flags = ("--metastore", metastore.uri, "--interval", "10s", "--cache-dir", tmp_path / "state")
        daemon = stack.enter_context(Daemon("run", *flags, env={"HADOOP_CONF_DIR": str(hdfs.conf_dir)}))
        stack.enter_context(Prometheus([daemon.address], rule_files=[rules], alertmanager=alertmanager))
        if while_stopped:
            daemon.kill()
        for name, (cause, _) in CASES.items():
            cause(tables[name])
        daemon.start()
        daemon.wait_for_scans(3, PATIENCE)

        expected = {name: reason for name, (_, reason) in CASES.items() if reason}
        losses = losses_of(daemon)
        assert {name: each["reason"] for name, each in losses.items()} == expected

        def delivered():
            # A team that is paged for an incident gets no ticket for it, so the warnings stop at Alertmanager.
            alerts = [alert for each in webhook.received for alert in each["alerts"]]
            alerts += [alert for alert in alertmanager.alerts() if alert["labels"]["severity"] == "warning"]
            own = [each for each in alerts if each["labels"]["alertname"] == "WarehouseDataLoss"]
            return {(each["labels"]["table"], each["labels"]["reason"], each["startsAt"]) for each in own}

        wait_for(lambda: len(delivered()) >= len(expected), PATIENCE)
        assert Counter((table, reason) for table, reason, _ in delivered()) == Counter(expected.items())

        assert ".Trash/Current" in losses["rm"]["advice"]
        assert losses["rm"]["evidence"]["trash_until"] > time.time() + DAY / 2
        assert "/wh/.snapshot/nightly" in losses["newest"]["advice"]
        for name in ("rm", "newest", "mv", "overwrite"):
            run_restore(hdfs, losses[name])
        for name in ("rm", "newest", "mv"):
            assert tables[name].files() == whole[name]
        overwritten = tables["overwrite"].path(3)
        kept_and_restored = {(f"{overwritten}/000000_0", 12), (f"{overwritten}/restored-000000_0", SIZE)}
        assert kept_and_restored <= tables["overwrite"].files()
        assert monitor("accept", "ods.drop", "--cache-dir", tmp_path / "state").returncode == 0
        daemon.wait_for_scans(2, PATIENCE)
        ended = {"rm", "newest", "mv", "overwrite", "drop"}
        assert losses_of(daemon).keys() == expected.keys() - ended
