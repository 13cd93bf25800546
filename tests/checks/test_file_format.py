import pytest

from tests.advice.support import printed
from tests.lab.catalog import ORC, PARQUET
from tests.support.scene import Scene, nights
from tests.support.warehouse import DAY, HOUR, MIB

TEXT = "org.apache.hadoop.mapred.TextInputFormat"
NEWEST = nights()[0][1]
WRONG, BUCKETS = "file-format/wrong-format", "file-format/wrong-buckets"


def loaded(keys=("dt",), input_format=PARQUET, ending=".snappy.parquet", skip=(), **definition):
    scene = Scene(keys, input_format, **definition)
    for back, partition, age in nights(skip=skip):
        for task in range(4):
            scene.put(f"{partition}/{task:06}_0{ending}", 120 * MIB, age + back)
    return scene


@pytest.mark.parametrize("keys", [("dt",), None])
@pytest.mark.parametrize("ending", [".csv", ".CSV", ".csv.gz", ".zlib.orc", ".json", ".avro", ".zip"])
def test_a_file_of_another_format_is_critical_and_is_moved_out(keys, ending):
    scene = loaded(keys)
    scene.put(f"{NEWEST}/upload{ending}", MIB, 4 * HOUR)
    verdict = scene.judge()
    [finding] = verdict.alarms.pop(WRONG)
    assert (finding.severity, finding.partition, finding.evidence["files"], verdict.alarms) == (
        "critical",
        NEWEST,
        1,
        {},
    )
    assert (
        f"{NEWEST}/[^_.]*{finding.evidence['endings'][0]}' hdfs://sim/wh/ods.db/t/_set_aside/{NEWEST}" in verdict.plan
    )


@pytest.mark.parametrize(("declared", "ending"), [(ORC, ".parquet"), (TEXT, ".parquet"), (PARQUET, ".gz")])
def test_a_whole_partition_can_be_of_another_format(declared, ending):
    scene = loaded(input_format=declared, ending="", skip=[0])
    for task in range(4):
        scene.put(f"{NEWEST}/{task:06}_0{ending}", 120 * MIB, 5 * HOUR)
    assert scene.judge().alarms.keys() == {WRONG}


@pytest.mark.parametrize("keys", [("dt",), None])
def test_a_table_may_change_format_between_partitions(keys):
    scene = loaded(keys, skip=[3, 4])
    for _, partition, age in nights()[3:5]:
        for task in range(4):
            scene.put(f"{partition}/{task:06}_0.orc", 120 * MIB, age)
        if keys:
            scene.register(partition, input_format=ORC)
    assert scene.judge().alarms == {}


@pytest.mark.parametrize("name", ["_manifest.json", ".notes.txt", "000009_0.parquet.gz", "000009_0", "orc.v2.parquet"])
def test_hidden_files_and_names_that_state_no_other_format_are_fine(name):
    scene = loaded()
    scene.put(f"{NEWEST}/{name}", MIB, 5 * HOUR)
    assert scene.judge().alarms == {}


def test_a_landing_zone_mixes_formats_by_habit():
    scene = loaded(None)
    for _, partition, age in nights():
        scene.put(f"{partition}/manifest.json", MIB, age)
    assert scene.judge().alarms == {}


def test_the_move_is_withheld_where_another_table_reads_the_files():
    scene = loaded()
    scene.put(f"{NEWEST}/upload.csv", MIB, 4 * HOUR)
    scene.warehouse.table("ods.uploads", (), input_format=TEXT, root=f"{scene.root}/{NEWEST}")
    plan = printed(scene.warehouse)
    assert "-mv" not in plan
    assert "uses it" in plan


def test_an_old_fault_is_history():
    scene = loaded()
    scene.put(f"{nights()[10][1]}/upload.csv", MIB, 10 * DAY)
    assert scene.table.verdicts("file-format") == [("wrong-format", "info", nights()[10][1])]


SPARK = {"spark.sql.sources.provider": "parquet", "spark.sql.sources.schema.numBuckets": "4"}
QUERY = "20260521_020000_00009_fn7s5"


@pytest.mark.parametrize(
    ("names", "parameters", "is_fine"),
    [
        (["000000_0", "000003_0", "000003_0_copy_1"], None, True),
        ([f"000002_0_a1_{QUERY}", f"{QUERY}_bucket-00003"], None, True),
        (["a", "b", "c", "d"], None, True),
        (["part-00007-ab_00003.c000.parquet", "part-00008-ab_00003.c000.parquet"], SPARK, True),
        (["000000_0", "000004_0"], None, False),
        ([f"{QUERY}_bucket-00004"], None, False),
        (["a", "b", "c"], None, False),
        (["part-00000-ab_00004.c000.parquet"], SPARK, False),
        ([f"part-0000{task}-ab-c000.parquet" for task in range(4)], SPARK, False),
    ],
)
def test_buckets_may_be_missing_or_repeated_but_not_unknown(names, parameters, is_fine):
    scene = loaded(ending="", skip=[0], buckets=4, parameters=parameters)
    for name in names:
        scene.put(f"{NEWEST}/{name}", 480 * MIB // len(names), 5 * HOUR)
    assert (BUCKETS not in scene.judge().alarms) == is_fine


@pytest.mark.parametrize("own_buckets", [8, -1])
def test_a_partition_keeps_the_bucket_count_that_it_was_made_with(own_buckets):
    scene = loaded(buckets=4)
    scene.put(f"{NEWEST}/000007_0", 120 * MIB, 5 * HOUR)
    scene.table.registered[NEWEST].sd.numBuckets = own_buckets
    assert scene.judge().alarms == {}
