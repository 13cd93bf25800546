import pytest

from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, NOON, Warehouse, day, nightly_table


def listed(table, now=None):
    """The directories below the table's root that one more scan lists."""
    table.storage.calls.clear()
    table.audit(now)
    return [path.removeprefix(f"{table.root}/") for _, path in table.storage.calls if path.startswith(f"{table.root}/")]


def test_only_changed_partitions_are_listed_again(warehouse):
    table = nightly_table(warehouse)
    assert len(listed(table)) == 14
    assert listed(table) == []
    table.rename(f"{day(5)}/{next(iter(table.storage.find(table.path(day(5))).children))}", f"{day(5)}/part-9.parquet")
    assert listed(table) == [day(5)]


def test_a_changed_partition_is_listed_until_it_has_been_quiet(warehouse):
    table = warehouse.table()
    table.load(day(0), NOON)
    assert listed(table, NOON + MINUTE) == listed(table, NOON + 31 * MINUTE) == [day(0)]
    assert listed(table) == []


@pytest.mark.parametrize("name", [".part-0-0.inprogress.1", ".uncompacted-part-0", "HIVE_UNION_SUBDIR_1/000000_0"])
def test_a_directory_whose_time_cannot_vouch_for_it_is_always_listed(warehouse, name):
    table = nightly_table(warehouse)
    table.write(f"{day(9)}/{name}", MIB, NOON - 8 * DAY)
    table.audit()
    assert listed(table) == [day(9)]


def test_nothing_on_an_object_store_is_kept(warehouse):
    table = nightly_table(warehouse)
    table.record.sd.location = f"s3a://bucket{table.root}"
    table.registered.clear()
    table.record.partitionKeys = []
    assert len(listed(table)) == len(listed(table)) > 0


def test_zero_turns_the_cache_off():
    table = nightly_table(Warehouse(scan={"relist_after": "0s"}))
    assert len(listed(table)) == len(listed(table)) == 14


def test_the_relist_rolls_through_every_partition_once(warehouse):
    table = nightly_table(warehouse, range(1, 121))
    table.audit()
    rounds = [listed(table, NOON + step * HOUR / 2) for step in range(1, 13)]
    assert sorted(path for paths in rounds for path in paths) == sorted(day(back) for back in range(1, 121))
    assert max(map(len, rounds)) < 30


def test_kept_facts_are_judged_again_as_time_passes():
    warehouse = Warehouse(scan={"relist_after": "3650d"}, defaults={"freshness": "1d"})
    table = nightly_table(warehouse)
    assert table.alarms() == set()
    assert table.alarms(NOON + DAY) == {("stale-table", "freshness")}
    assert listed(table) == [day(1)]


def test_a_hudi_commit_changes_a_partition_that_its_directory_does_not_show(warehouse):
    table, long_ago = warehouse.table(), NOON - 2 * DAY
    table.write(
        ".hoodie/hoodie.properties",
        b"hoodie.table.version=6\nhoodie.table.name=t\nhoodie.table.type=COPY_ON_WRITE\n",
        long_ago,
    )
    table.write(".hoodie/20260518000001.commit", b"{}", long_ago)
    table.write(".hoodie/20260518000002.inflight", b"{}", long_ago)
    for partition, group, instant in ("dt=1", "a", "001"), ("dt=2", "b", "001"), ("dt=3", "c", "002"):
        table.write(f"{partition}/{group}-0_1-0-1_20260518000{instant}.parquet", 200 * MIB, long_ago)

    def live():
        return {partition.path for partition in table.audit().partitions if partition.contents.files}

    assert live() == {"dt=1", "dt=2"}
    table.write(".hoodie/20260518000002.commit", b"{}", NOON)
    table.write(".hoodie/20260518000003.replacecommit", b'{"partitionToReplaceFileIds": {"dt=1": ["a-0"]}}', NOON)
    assert live() == {"dt=2", "dt=3"}
    assert listed(table) == [".hoodie/hoodie.properties", ".hoodie", "dt=2"]  # It is stale, so one is watched.


def test_locations_are_fetched_only_for_new_names(warehouse, monkeypatch):
    table, asked, fetch = nightly_table(warehouse), [], warehouse.metastore.partitions
    table.audit()
    monkeypatch.setattr(warehouse.metastore, "partitions", lambda *call: asked.extend(call[2]) or fetch(*call))
    table.load(day(0), NOON)
    assert table.audit().totals.partitions == 15
    assert asked == [day(0)]


def test_a_file_that_is_listed_as_empty_may_be_open_and_so_is_listed_again(warehouse):
    table = nightly_table(warehouse)
    table.write(f"{day(2)}/part-9.parquet", 0, NOON - DAY)
    assert table.verdicts("zero-byte-file")
    table.storage.grow(table.path(f"{day(2)}/part-9.parquet"), MIB, NOON)
    assert table.verdicts("zero-byte-file") == []
