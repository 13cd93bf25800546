"""Each writer's staging: never data, a partition or a table, and found wherever it lies."""

import pytest

from tests.lab.catalog import AVRO
from tests.support.scene import NOW, ROOT, Scene, beats, connect_name, named, nights
from tests.support.warehouse import CLUSTER, DAY, GIB, HOUR, MIB, MINUTE, NOON, day, nightly_table

MARK = "3f2b8c1e_77aa_4d05_9e1c_0a6b5d4c3e2f"
TRANSACTION = "T_873541209876543489_0c1d2e3f4a_0_7"
_, OLD, _ = nights()[4]


@pytest.mark.parametrize("keys", [None, ["dt"]])
@pytest.mark.parametrize(
    ("staging", "below", "word"),
    [
        (f"{ROOT}/{OLD}__{MARK}", f"users__{MARK}.gz", "DataX"),
        (f"{ROOT}__{MARK}", f"users__{MARK}", "DataX"),
        (f"{ROOT}/{OLD}/.{MARK}", "users_1.orc", "DataX"),
        (f"{ROOT}/._WIP_{OLD}-1893456021", "000000_0", "DistCp"),
        ("/wh/ods.db/._WIP_t774410329", f"{OLD}/000000_0", "DistCp"),
        (f"{ROOT}/_impala_insert_staging/9c4e1f_77ab00", f".9c4e-77_1_dir/{OLD}/9c4e-77_2_data.0.parq", "Impala"),
        (f"{ROOT}/seatunnel", f"873541209876543489/0c1d2e3f4a/{TRANSACTION}/{OLD}/{TRANSACTION}_0.orc", "SeaTunnel"),
        (f"{ROOT}/.temp", "taskStaging/job_pull_1779000000000/part.avro", "Gobblin"),
        (f"{ROOT}/task-output", "job_pull_1779000000000/part.avro", "Gobblin"),
        (f"{ROOT}/{OLD}/_sqoop", "0f1e_users/part-m-00000", "failed job"),
    ],
)
def test_abandoned_staging_belongs_to_its_table(keys, staging, below, word):
    scene = Scene(keys).hive_loads()
    scene.put(f"{staging}/{below}", GIB, 3 * DAY, register=False)
    verdict = scene.judge()
    assert (set(verdict.alarms), verdict.files, len(verdict.result.partitions)) == ({"leftover/staging"}, 56, 14)
    assert word in verdict.advice
    [line] = [line for line in verdict.plan.splitlines() if "-rm" in line]
    assert line.endswith(f"# hdfs dfs -Dfs.trash.interval=10080 -rm -r -f {CLUSTER}{staging}")


def test_a_datax_load_that_takes_hours():
    scene = Scene(["dt"]).hive_loads()
    scene.put(f"{named(0)}__{MARK}/users__{MARK}", 0, 4 * HOUR, register=False)
    assert scene.judge().alarms == {}


def test_staging_for_a_neighbour_is_not_this_tables():
    scene = Scene(["dt"]).hive_loads()
    for directory in (f"t2__{MARK}", f"at__{MARK}", "+tmp/t2", "._WIP_t_old774410329"):
        scene.put(f"/wh/ods.db/{directory}/file", GIB, 3 * DAY, register=False)
    assert scene.judge().alarms == {}


def test_work_directories_are_not_tables():
    scene = Scene().hive_loads()
    scene.put(f"/wh/tmp/seatunnel/873541209876543489/0c1d2e3f4a/{TRANSACTION}/{OLD}/{TRANSACTION}_0.orc", GIB, 3 * DAY)
    scene.put("/wh/gobblin/task-staging/job_1/part.avro", GIB, 3 * DAY)
    scene.put(f"/wh/landing/users__{MARK}/users__{MARK}", GIB, 3 * DAY)
    assert scene.judge().alarms == {}


@pytest.mark.parametrize("value", ["_temporary", "task-output", "x_hive_2026-05-11_02-00-00_123_4", "a__b"])
def test_a_partition_value_may_look_like_staging(value):
    scene = Scene(["tag"])
    scene.put(f"tag={value}/000000_0", GIB, 3 * DAY)
    verdict = scene.judge()
    assert (verdict.alarms, verdict.files) == ({}, 1)


def test_a_table_may_be_named_after_a_writer():
    assert Scene(root="/wh/ods.db/seatunnel").hive_loads().judge().files == 56


def test_tables_share_one_listing_of_their_parent_and_do_without_it(warehouse):
    for number in range(5):
        warehouse.table(f"ods.t{number}")
    warehouse.storage.denied.add("/wh/ods.db")
    for minutes, calls in ((0, 1), (5, 1), (20, 2)):
        assert {each.status for each in warehouse.audit(NOW + minutes * MINUTE).tables} == {"ok"}
        assert warehouse.storage.calls.count(("list", "/wh/ods.db")) == calls


def test_later_impala_queries_do_not_hide_a_failed_one():
    scene = Scene(["dt"]).hive_loads()
    for query, age in (("aa_01", 5 * DAY), ("bb_02", MINUTE)):
        scene.put(f"_impala_insert_staging/{query}/.x_dir/1-2_3_data.0.parq", GIB, age, register=False)
    [finding] = scene.judge().alarms["leftover/staging"]
    assert (finding.partition, finding.evidence["path"]) == (None, "_impala_insert_staging/aa_01")


@pytest.mark.parametrize("directory", [f"{OLD}/.data", ".temp", "seatunnel/1/2", "/wh/ods.db/+tmp/t/partition=0"])
def test_some_staging_rightly_stays_empty(directory):
    scene = Scene(["dt"]).hive_loads()
    scene.mkdir(directory, 9 * DAY)
    assert scene.judge().alarms == {}


@pytest.mark.parametrize(
    ("since", "moves", "fires"), [(30 * HOUR, False, True), (30 * HOUR, True, False), (6 * HOUR, False, False)]
)
def test_chunjun_that_keeps_writing_to_its_hidden_directory(since, moves, fires):
    """A batch keeps all its files there until it ends."""
    scene = Scene([])
    for number, age in enumerate(beats(since, 20 * MINUTE)):
        is_moved = moves and age > 30 * MINUTE
        scene.put(f"{'' if is_moved else '.data/'}{'5e' * 16}_1_{number}.orc", 90 * MIB, age)
    verdict = scene.judge()
    assert set(verdict.alarms) == ({"leftover/unpublished"} if fires else set())
    assert "-rm" not in verdict.plan


@pytest.mark.parametrize(
    ("quiet", "opened", "expected"),
    [
        (0, 0, set()),
        (0, 5 * DAY, {"leftover/staging"}),
        (2 * DAY, 2 * DAY, {"leftover/unpublished", "stale-table/stream-quiet"}),
    ],
)
def test_kafka_connect_with_a_metastore(quiet, opened, expected):
    scene = Scene(["partition"], AVRO, root="/data/topics/app.events-v2")
    scene.connect_stream(4 * DAY, quiet, "app.events-v2", 20 * MINUTE)
    path = f"/data/topics/+tmp/app.events-v2/partition=1/{scene.new_id()}_tmp.parquet"
    scene.put(path, 0, opened + 10, register=False)
    verdict = scene.judge()
    assert (set(verdict.alarms), "-rm" in verdict.plan) == (expected, False)


def test_a_slow_topic_keeps_a_file_open_for_days():
    scene = Scene(["partition"])
    for number in range(5):
        scene.put(
            f"partition=0/{connect_name('t', 0, number * 10, number * 10 + 9)}", 90 * MIB, (14 - 3 * number) * DAY
        )
    scene.put(f"/wh/ods.db/+tmp/t/partition=0/{scene.new_id()}_tmp.avro", 0, 2 * DAY - 5, register=False)
    assert "leftover" not in scene.judge().checks


def test_nothing_is_unpublished_while_the_topics_files_cannot_be_read():
    scene = Scene(["partition"])
    scene.connect_stream(DAY, topic="t")
    scene.put(f"/wh/ods.db/+tmp/t/partition=0/{scene.new_id()}_tmp.avro", MIB, 3 * DAY, register=False)
    scene.warehouse.storage.denied |= {scene.table.path(f"partition={source}") for source in range(2)}
    assert "unpublished" not in [finding.reason for finding in scene.table.findings("leftover")]


def test_data_may_lie_in_a_directory_named_after_a_writer():
    scene = Scene([])
    scene.put("seatunnel/000000_0", GIB, 3 * DAY)
    verdict = scene.judge()
    assert (verdict.alarms, verdict.files) == ({}, 1)


def test_chunks_of_a_copy_are_no_data(warehouse):
    table = nightly_table(warehouse)
    table.write(f"{day(3)}/part-9.parquet.____distcpSplit____0.134217728", MIB, NOON - 2 * DAY)
    assert (table.audit().totals.files, table.alarms()) == (28, {("leftover", "staging")})


@pytest.mark.parametrize("name", [f"_temp_{day(3)}_20260517_120000_00001_abcde", ".data_orders job"])
def test_what_trino_moved_aside_and_chunjuns_named_staging_are_no_partition(warehouse, name):
    table = nightly_table(warehouse)
    table.write(f"{name}/part-0", MIB, NOON - 2 * DAY)
    [finding] = table.findings()
    assert (finding.check, finding.evidence["may_delete"], len(table.audit().partitions)) == ("leftover", False, 14)
