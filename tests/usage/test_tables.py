import pytest

from tests.formats.lake.written import FORMATS, Lake, date
from tests.support.warehouse import CLUSTER, DAY, HOUR, KIB, NOON, Warehouse, day, nightly_table
from tests.usage.support import LONG_AGO, carry_out, fill, reclaim, report, withheld

ROOT = "/wh/dwd.db/facts"
YEAR_AGO = range(400, 410)


def only(warehouse):
    (item,) = report(warehouse)["reclaim"]
    return item


def test_a_healthy_table_has_nothing_to_reclaim(warehouse):
    nightly_table(warehouse, days=range(1, 60))
    assert reclaim(warehouse) == {}


def test_a_dormant_table_is_claimed_once_with_all_that_is_in_it(warehouse):
    table = nightly_table(warehouse, days=YEAR_AGO, files=20, size=KIB)
    table.load("/archive/one", LONG_AGO - 20 * DAY, register=False)
    table.register(day(420), f"{CLUSTER}/archive/one")
    fill(warehouse, f"{ROOT}/_temporary/0")
    item = only(warehouse)
    assert (item["kind"], item["table"], item["inodes"]) == ("dormant", "dwd.facts", 1 + 10 * 21 + 3 + 5)
    assert item["removes"] == [CLUSTER + ROOT, f"{CLUSTER}/archive/one"]
    assert item["command"].startswith("""# beeline -u "$HIVE_URL" -e 'DROP TABLE `dwd`.`facts`'\n# hdfs dfs -D""")
    assert "merge its files, which frees 190" in item["risk"]


def test_a_dormant_table_that_another_uses_is_not_claimed(warehouse):
    nightly_table(warehouse, days=YEAR_AGO)
    nightly_table(warehouse, name="ads.view").register(day(400), f"{CLUSTER}{ROOT}/{day(400)}")
    assert reclaim(warehouse, "dormant") == {}


def test_without_a_metastore_no_table_is_offered_and_a_folder_of_jars_is_none():
    warehouse = Warehouse(with_metastore=False)
    nightly_table(warehouse, days=YEAR_AGO)
    fill(warehouse, "/wh/apps/jars")
    assert reclaim(warehouse) == {}
    assert withheld(warehouse) == {
        ("dormant", ROOT): "without a Metastore, nothing shows whether a table or a view uses it"
    }


def test_partitions_past_retention_are_dropped_and_removed(warehouse):
    nightly_table(warehouse, days=range(1, 15))
    warehouse.configure(tables={"dwd.facts": {"retention": "10d"}})
    item = only(warehouse)
    assert item["removes"] == [f"{CLUSTER}{ROOT}/{day(back)}" for back in (14, 13, 12, 11)]
    assert (item["kind"], item["inodes"], item["command"].count("PARTITION (")) == ("retention", 12, 4)


def test_retention_spares_a_partition_that_another_table_uses_or_that_is_being_written(warehouse):
    table = nightly_table(warehouse, days=range(1, 15))
    table.load(day(13), NOON - 60)
    nightly_table(warehouse, name="ads.copy").register(day(99), f"{CLUSTER}{ROOT}/{day(14)}")
    warehouse.configure(tables={"dwd.facts": {"retention": "10d"}})
    assert only(warehouse)["removes"] == [f"{CLUSTER}{ROOT}/{day(back)}" for back in (12, 11)]


def test_a_day_whose_hours_all_go_goes_too(warehouse):
    table = warehouse.table("dwd.facts", keys=("dt", "hr"))
    for back in range(1, 5):
        for hour in (0, 20):
            table.load(f"{day(back)}/hr={hour:02}", NOON - back * DAY + (hour - 11) * HOUR)
    warehouse.configure(defaults={"retention": "3d"})
    assert only(warehouse)["removes"] == [f"{CLUSTER}{ROOT}/{path}" for path in (day(4), f"{day(3)}/hr=00")]


@pytest.mark.parametrize(
    ("unregistered", "objects"), [(range(40, 50), 30), ([49], None), (range(35, 40), None), (range(1, 50), None)]
)
def test_only_an_old_run_before_the_first_registered_partition_counts_as_dropped(warehouse, unregistered, objects):
    table = nightly_table(warehouse, days=range(1, 50))
    for back in unregistered:
        del table.registered[day(back)]
    assert reclaim(warehouse, "retention").get(ROOT) == objects


def test_a_leftover_counts_its_directories_and_a_running_job_is_spared(warehouse):
    nightly_table(warehouse)
    fill(warehouse, f"{ROOT}/{day(3)}/_temporary/0/task", time=NOON - 2 * DAY)
    fill(warehouse, f"{ROOT}/_temporary/0", time=NOON - HOUR)
    assert reclaim(warehouse) == reclaim(warehouse, "leftover") == {f"{ROOT}/{day(3)}/_temporary": 6}


def test_compaction_promises_what_merging_removes_outside_expired_partitions(warehouse):
    nightly_table(warehouse, files=30, size=KIB)
    item = only(warehouse)
    assert (item["kind"], item["inodes"], item["bytes"], item["removes"]) == ("compaction", 14 * 29, 0, [])
    assert item["command"] == "# monitor plan dwd.facts"
    warehouse.configure(defaults={"retention": "10d"})
    assert (reclaim(warehouse, "compaction"), reclaim(warehouse, "retention")) == ({ROOT: 10 * 29}, {ROOT: 4 * 31})


def test_two_tables_on_one_directory_promise_no_merge(warehouse):
    first = nightly_table(warehouse, files=30, size=KIB)
    warehouse.table("dwd.again", root=ROOT).registered.update(first.registered)
    assert reclaim(warehouse) == {}
    assert list(withheld(warehouse)) == [("compaction", ROOT)]


def test_superseded_files_are_left_to_the_cleaner(warehouse):
    warehouse.table("dwd.facts", keys=(), parameters={"transactional": "true"})
    for name in "delta_0000001_0000001_0000", "delta_0000002_0000002_0000", "base_0000002":
        warehouse.storage.create(f"{ROOT}/{name}/bucket_00000", 200 << 20, NOON - 3 * DAY)
    item = only(warehouse)
    assert (item["kind"], item["inodes"], item["removes"]) == ("superseded", 2, [])
    assert "hdfs dfs" not in item["command"]


def test_nothing_outside_the_paths_is_claimed(warehouse):
    nightly_table(warehouse, days=YEAR_AGO)
    nightly_table(warehouse, name="ods.small", files=30, size=KIB)
    fill(warehouse, "/other/x")
    assert reclaim(warehouse, None, "/other") == {}


def test_removing_the_list_frees_exactly_what_it_promised(warehouse):
    nightly_table(warehouse, days=YEAR_AGO, name="dwd.dead")
    nightly_table(warehouse, days=range(1, 30))
    warehouse.configure(defaults={"retention": "10d"})
    for folder in (
        f"{ROOT}/{day(20)}/_temporary/0",
        f"{ROOT}/{day(2)}/_temporary/0",
        f"/wh/dwd.db/dropped/state/{'b' * 32}/chk-1",
        "/wh/dwd.db/dropped/dt=1",
        "/user/ann/.Trash/Current/tmp/hive/x",
        "/tmp/hive/etl/old",
    ):
        fill(warehouse, folder)
    before = report(warehouse)
    carry_out(warehouse, before["reclaim"])
    assert len(before["reclaimable"]) == 6
    assert before["total"]["inodes"] - report(warehouse)["total"]["inodes"] == sum(
        each["inodes"] for each in before["reclaim"]
    )
    assert before["reclaim"] == sorted(before["reclaim"], key=lambda item: -item["inodes"])


def test_a_backfill_that_is_not_registered_yet_does_not_count_as_dropped(warehouse):
    table = nightly_table(warehouse)
    for back in (30, 31):
        table.load(day(back), NOON - 2 * DAY, register=False)
    assert reclaim(warehouse) == {}


@pytest.mark.parametrize("format_", FORMATS)
def test_a_lake_tables_orphans_and_old_versions_are_left_to_its_own_procedures(warehouse, format_):
    table = Lake(warehouse, format_).nightly(range(8, 1, -1), files=3)
    table.writer.compact(NOON - DAY, date(8))
    table.nightly([1])
    for age in [20 * DAY] * 5 + [HOUR] * 2:
        table.writer.new_file(NOON - age, date(1), KIB)
    items = report(warehouse)["reclaim"]
    assert [(item["kind"], item["inodes"], item["command"]) for item in items] == [
        ("leftover", 5, "# monitor plan lake.t --clean"),
        ("superseded", 3, "# monitor plan lake.t --clean"),
    ]


def test_merges_that_the_plan_would_no_longer_make_after_retention_are_not_promised(warehouse):
    nightly_table(warehouse, days=range(1, 61), files=4, size=KIB)
    assert reclaim(warehouse, "compaction") == {ROOT: 180}
    warehouse.configure(defaults={"retention": "30d"})
    assert reclaim(warehouse, "compaction") == {}


def test_an_unpartitioned_table_with_a_few_small_files_is_promised(warehouse):
    warehouse.table("dwd.facts", keys=()).load("", NOON - DAY, files=20, size=KIB)
    assert reclaim(warehouse, "compaction") == {ROOT: 19}


def test_trash_inside_a_dormant_or_dropped_table_is_not_counted_twice(warehouse):
    nightly_table(warehouse, days=YEAR_AGO)
    for table in "facts", "dropped":
        fill(warehouse, f"/wh/dwd.db/{table}/.Trash/ann")
    assert reclaim(warehouse) == {ROOT: 36, "/wh/dwd.db/dropped/.Trash": 4}


def test_staging_that_may_be_the_only_copy_of_rows_is_not_offered(warehouse):
    table = nightly_table(warehouse)
    fill(warehouse, "/wh/dwd.db/+tmp/facts/partition=0", time=NOON - 5 * DAY)
    assert table.findings("leftover")
    assert reclaim(warehouse) == {}


def test_an_open_partition_is_not_promised_to_a_merge(warehouse):
    nightly_table(warehouse, files=30, size=KIB).load(day(0), NOON - 60, files=200, size=KIB)
    assert reclaim(warehouse, "compaction") == {ROOT: 14 * 29}


def test_retention_leaves_a_table_whose_writer_keeps_a_log_of_its_files(warehouse):
    nightly_table(warehouse).write("_spark_metadata/0", 10, NOON - DAY)
    warehouse.configure(defaults={"retention": "10d"})
    assert reclaim(warehouse, "retention") == {}


def test_a_table_that_is_being_backfilled_is_not_offered_for_dropping(warehouse):
    table = nightly_table(warehouse, days=YEAR_AGO)
    table.load(day(411), NOON - HOUR)
    assert reclaim(warehouse) == {}


def test_a_dormant_table_is_not_dropped_while_one_of_its_partitions_lies_in_another_table(warehouse):
    other = nightly_table(warehouse, days=[*range(1, 15), 420], name="ods.live")
    nightly_table(warehouse, days=YEAR_AGO).register(day(420), CLUSTER + other.path(day(420)))
    assert reclaim(warehouse, "dormant") == {}


def test_retention_counts_a_forecast_from_its_own_date(warehouse):
    table = warehouse.table("dwd.facts")
    for back in range(20):
        table.load(day(back - 14), NOON - back * DAY - 10 * HOUR)
    warehouse.configure(defaults={"retention": "3d"})
    assert only(warehouse)["removes"] == [f"{CLUSTER}{ROOT}/{day(back)}" for back in (5, 4)]


@pytest.mark.parametrize("name", [day(0), "dt=latest", "dt=0"])
def test_retention_spares_files_that_a_kept_partition_points_at(warehouse, name):
    nightly_table(warehouse, days=range(1, 15)).register(name, f"{CLUSTER}{ROOT}/{day(14)}")
    warehouse.configure(defaults={"retention": "10d"})
    assert only(warehouse)["removes"] == [f"{CLUSTER}{ROOT}/{day(back)}" for back in (13, 12, 11)]


def test_retention_spares_a_directory_that_holds_a_kept_partition(warehouse):
    table = warehouse.table("dwd.facts")
    for back, place in (14, "/data/a"), (13, "/data/b"), (1, "/data/a/new"):
        table.load(place, NOON - back * DAY + 14 * HOUR, register=False)
        table.register(day(back), CLUSTER + place)
    warehouse.configure(defaults={"retention": "10d"})
    assert only(warehouse)["removes"] == [f"{CLUSTER}/data/b"]
