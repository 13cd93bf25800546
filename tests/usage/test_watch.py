import pytest

from monitor.model.errors import DeniedError
from monitor.model.meter import Meter
from monitor.report.usage.document import document
from monitor.report.usage.metrics import samples
from monitor.storage.accounts import Entry, Summary
from monitor.usage import sources
from monitor.usage.locations import read_locations
from monitor.usage.watch import Watch
from tests.support.memory import InlinePool, MemoryFile
from tests.support.warehouse import KIB, Warehouse, nightly_table
from tests.usage.support import fill, reclaim, report

DATABASE = "/wh/dwd.db"


class NameNode:
    """Adds content summaries to the storage in memory."""

    def __init__(self, storage):
        self.storage, self.list, self.quotas = storage, storage.list, {DATABASE: 1000}

    def entry(self, path):
        return Entry(path.rpartition("/")[2], True, 0, self.storage.find(path).time)

    def entries(self, path):
        listing = self.list(path)
        files = [Entry(name, False, size, time) for name, size, time in zip(*listing[:3], strict=True)]
        return files + [Entry(name, True, 0, time) for name, time in listing.directories]

    def has_acl(self, path):
        return False

    def summary(self, path):
        if path in self.storage.denied:
            raise DeniedError("permission denied")
        nodes = [self.storage.find(path)]
        for node in nodes:
            nodes += getattr(node, "children", {}).values()
        sizes = [node.size for node in nodes if isinstance(node, MemoryFile)]
        return Summary(len(sizes), len(nodes) - len(sizes), sum(sizes), sum(sizes), self.quotas.get(path), None)


@pytest.fixture
def warehouse(monkeypatch):
    warehouse = Warehouse()
    for name in "abcd":
        nightly_table(warehouse, name=f"dwd.{name}", files=30, size=KIB)
    nightly_table(warehouse, name="dwd.dead", days=range(400, 410))
    fill(warehouse, f"{DATABASE}/dropped")
    fill(warehouse, "/user/ann/.Trash/Current")
    monkeypatch.setattr(warehouse.metastore, "database_location", lambda _: f"hdfs://sim{DATABASE}")
    monkeypatch.setattr(
        sources, "metastore_locations", lambda settings, _: read_locations(warehouse.metastore, settings)
    )
    return warehouse


def exported(watch, metric):
    return {
        tuple(labels.values()): value for name, labels, value in samples(watch.capacity, None, str) if name == metric
    }


def test_a_survey_lists_no_table_and_by_default_only_the_targets_databases(warehouse):
    watch = Watch(warehouse.settings, Meter())
    watch.survey(InlinePool(NameNode(warehouse.storage)))
    assert [path for _, path in warehouse.storage.calls] == [DATABASE, f"{DATABASE}/dropped"]
    assert sum(exported(watch, "namespace_inodes").values()) == report(warehouse, DATABASE)["total"]["inodes"]
    assert exported(watch, "reclaimable_inodes") == {("unowned",): 4, ("trash",): 0, ("scratch",): 0}


def test_the_shards_add_up_to_the_command(warehouse):
    expected, found = {row["kind"]: row["inodes"] for row in report(warehouse)["reclaimable"]}, {}
    for shard in range(3):
        warehouse.configure(scan={"shard": shard, "shards": 3}, usage={"paths": "hdfs://sim/"})
        watch = Watch(warehouse.settings, Meter())
        watch.take_turn(warehouse.audit().tables, InlinePool(NameNode(warehouse.storage)))
        assert bool(watch.capacity.holdings) == (shard == 0)
        for (kind,), inodes in exported(watch, "reclaimable_inodes").items():
            found[kind] = found.get(kind, 0) + inodes
    assert {kind: inodes for kind, inodes in found.items() if inodes} == pytest.approx(expected, abs=1)


def test_between_surveys_only_quotas_are_read_and_one_that_cannot_be_stays(warehouse):
    namenode, results = NameNode(warehouse.storage), warehouse.audit().tables
    watch, pool, key = Watch(warehouse.settings, Meter()), InlinePool(namenode), (f"hdfs://sim{DATABASE}",)
    watch.take_turn(results, pool)
    before = exported(watch, "quota_free_inodes")[key]
    fill(warehouse, f"{DATABASE}/more")
    warehouse.storage.calls.clear()
    watch.take_turn(results, pool)
    assert (exported(watch, "quota_free_inodes"), warehouse.storage.calls) == ({key: before - 4}, [])

    warehouse.storage.denied.add(DATABASE)
    for read in watch.read_quotas, watch.survey:
        read(pool)
        assert (exported(watch, "quota_free_inodes"), watch.capacity.errors) == ({key: before - 4}, 1)
    warehouse.storage.denied.clear()
    namenode.quotas.clear()
    watch.read_quotas(pool)
    assert exported(watch, "quota_free_inodes") == {}


def test_the_survey_can_be_turned_off(warehouse):
    warehouse.configure(usage={"interval": "0"})
    watch, results = Watch(warehouse.settings, Meter()), warehouse.audit().tables
    warehouse.storage.calls.clear()
    watch.take_turn(results, InlinePool(NameNode(warehouse.storage)))
    assert (warehouse.storage.calls, exported(watch, "reclaimable_inodes")["compaction",]) == ([], 4 * 14 * 29)


def test_each_served_item_is_found_again_by_its_own_line(warehouse):
    fill(warehouse, "/tmp/hive/ann/2b1c6f0e-8a57-4c0b-9d1e-3f6a2b7c8d90")
    fill(warehouse, f"{DATABASE}/a/_temporary/0")
    warehouse.configure(usage={"paths": "hdfs://sim/"})
    watch = Watch(warehouse.settings, Meter())
    watch.take_turn(warehouse.audit().tables, InlinePool(NameNode(warehouse.storage)))
    items = document(watch.capacity.report(warehouse.settings))["reclaim"]
    assert {item["kind"] for item in items} == {"trash", "scratch", "unowned", "dormant", "leftover", "compaction"}
    for item in items:
        place = item["command"].removeprefix("# monitor usage hdfs://sim")
        assert item["path"].removeprefix("hdfs://sim") in reclaim(warehouse, item["kind"], place), item
        assert item["removes"] == []
