import pytest

from tests.support.warehouse import DAY, HOUR, NOON, Warehouse, nightly_table
from tests.usage.support import LONG_AGO, carry_out, fill, reclaim, report

SESSION = "0f8fad5b-d9cb-469f-a165-70867728950e"
JOB = "a" * 32
APPLICATION = "application_1700000000000_0001"
UNITS = {
    f"/tmp/hive/etl/{SESSION}": ["hive_2025-01-01_00-00-00_000_1/-mr-10000"],
    f"/user/etl/.sparkStaging/{APPLICATION}": ["lib"],
    f"/app-logs/etl/logs/{APPLICATION}": ["node"],
    f"/flink/checkpoints/{JOB}": ["chk-12", "shared"],
    "/streams/orders": ["offsets", "commits", "state/0"],
}


@pytest.fixture
def warehouse():
    warehouse = Warehouse()
    nightly_table(warehouse, days=range(1, 4))
    return warehouse


@pytest.mark.parametrize("unit", UNITS)
def test_an_old_job_goes_whole_and_one_with_any_new_file_stays_whole(warehouse, unit):
    fill(warehouse, f"{unit.rpartition('/')[0]}/running", time=NOON - HOUR)
    for folder in UNITS[unit]:
        fill(warehouse, f"{unit}/{folder}")
    assert list(reclaim(warehouse, "scratch")) == [unit]
    warehouse.storage.create(f"{unit}/new", 1, NOON - 6 * DAY)
    assert reclaim(warehouse) == {}


def test_other_old_things_are_not_scratch(warehouse):
    for folder in "/tmp/ann", "/tmp/hivemind/x", f"/flink/savepoints/savepoint-abcdef-{'0' * 12}", "/teams/shared":
        fill(warehouse, folder)
    assert reclaim(warehouse) == {}


def test_configured_places_are_scratch(warehouse):
    for folder in "/scratch/ann/old", "/hive-tmp/etl/old":
        fill(warehouse, folder)
    warehouse.configure(usage={"scratch": ["/scratch/*"]}, site={"hive.exec.scratchdir": "/hive-tmp"})
    assert reclaim(warehouse, "scratch") == {"/scratch/ann/old": 4, "/hive-tmp/etl": 5}


def test_old_event_logs_go_and_new_ones_and_the_servers_folders_stay(warehouse):
    for number, time in enumerate([LONG_AGO, LONG_AGO, NOON - HOUR]):
        warehouse.storage.create(f"/spark-history/app-{number}", 10, time)
    fill(warehouse, "/mr-history/done/2025/01")
    assert reclaim(warehouse, "scratch") == {"/spark-history": 2, "/mr-history/done/2025": 5}
    carry_out(warehouse, report(warehouse)["reclaim"])
    assert warehouse.storage.list("/spark-history").names == ["app-2"]


def test_many_old_sessions_make_one_item(warehouse):
    for number in range(60):
        fill(warehouse, f"/tmp/hive/etl/session-{number}")
    fill(warehouse, "/tmp/hive/etl/open", time=NOON - HOUR)
    (item,) = report(warehouse)["reclaim"]
    assert (item["inodes"], len(item["removes"]), len(item["command"].split("\n"))) == (240, 60, 2)


def test_old_trash_goes_and_an_encryption_zone_keeps_its_folder(warehouse):
    fill(warehouse, f"/user/ann/.Trash/Current/flink/{JOB}/chk-1", time=NOON - 8 * DAY)
    fill(warehouse, "/zone/.Trash/ann")
    warehouse.storage.mkdir("/user/bob/.Trash", LONG_AGO)
    assert reclaim(warehouse) == reclaim(warehouse, "trash") == {"/user/ann/.Trash": 8, "/zone/.Trash": 4}
    assert all("-skipTrash" in item["command"] for item in report(warehouse)["reclaim"])
    assert reclaim(warehouse, "trash", "/user/ann/.Trash/Current") == {"/user/ann/.Trash/Current": 7}


@pytest.mark.parametrize("root", ["/user/ann/.Trash/Current/t", "/tmp/hive/etl/t"])
def test_a_table_that_lives_in_trash_or_scratch_is_left_alone(warehouse, root):
    warehouse.table("ods.t", root=root, keys=())
    fill(warehouse, root)
    assert reclaim(warehouse, "trash") == reclaim(warehouse, "scratch") == {}


def test_without_a_metastore_none_of_these_is_taken_for_a_table():
    warehouse = Warehouse(with_metastore=False, targets="hdfs://sim/")
    nightly_table(warehouse)
    for unit, folders in UNITS.items():
        for folder in folders:
            fill(warehouse, f"{unit}/{folder}")
    fill(warehouse, f"/flink/savepoints/savepoint-abcdef-{'0' * 12}")
    snapshot = warehouse.audit()
    assert ([table.name for table in snapshot.tables], snapshot.errors) == (["dwd.facts"], [])


@pytest.mark.parametrize(
    ("target", "root"),
    [("/", "/tmp/hive-warehouse/t"), ("/tmp/hive", "/tmp/hive/warehouse/t"), ("/tmp/logs", "/tmp/logs/web")],
)
def test_a_warehouse_in_a_scratch_place_is_still_audited(target, root):
    warehouse = Warehouse(with_metastore=False, targets=f"hdfs://sim{target}")
    fill(warehouse, root)
    assert [table.table.location.path for table in warehouse.audit().tables] == [root]
    assert "warehouse" not in root or reclaim(warehouse, "scratch") == {}
