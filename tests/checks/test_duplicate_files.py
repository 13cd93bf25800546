import pytest

from tests.lab.catalog import AVRO
from tests.support.hudi import HudiWriter, instant_at
from tests.support.scene import NOW, Scene, beats, connect_name, named, nights
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE

CHECK = "duplicate-files"


def severities(scene):
    return [finding.severity for finding in scene.table.findings(CHECK)]


@pytest.mark.parametrize(
    ("files", "fires"),
    [
        ({"000017_0": 0, "000017_1": 8}, True),
        ({"000000_1.gz": 0, "000000_2.gz": 45, "000001_0.gz": 3}, True),
        ({"000003_0": 0, "000003_1000": 5, "000000_0_copy_1": HOUR}, True),
        ({"000003_0": 0, "000003_1": 20 * MINUTE}, False),  # Two INSERTs.
        ({"000003_0": 0, "000003_1": 30, "000000_0": 1, "000000_0_copy_1": 31}, False),  # Two quick ones.
        ({"000000_0": 0, "000000_0_copy_1": 2}, False),
        ({"000000_0": 0, "000001_1": 2, "000002_0": 1}, False),  # Buckets, one of them retried.
        ({"000000_0": 0, "000000_1": 1, "000001_0": 0, "000001_1": 1}, False),  # Some other program's counter.
        ({"000000_0": 0, "000000_1": 1, "000000_2": 2}, False),
        ({"202605_1.csv": 0, "202605_2.csv": 1}, False),
        ({"000000_0.lzo": 0, "000000_1.lzo.index": 1}, False),
    ],
)
def test_attempts_of_one_hive_task(files, fires):
    scene = Scene(["dt"])
    for name, later in files.items():
        scene.put(f"{named(DAY)}/{name}", 50 * MIB, 9 * HOUR - later)
    assert severities(scene) == (["warning"] if fires else [])


@pytest.mark.parametrize(
    ("size", "age", "expected"), [(MIB, HOUR, ["warning"]), (0, HOUR, []), (MIB, MINUTE, []), (MIB, 9 * DAY, ["info"])]
)
def test_an_attempt_counts_once_it_is_settled_and_has_rows(size, age, expected):
    scene = Scene([])
    scene.put("HIVE_UNION_SUBDIR_1/000000_0", MIB, age)
    scene.put("HIVE_UNION_SUBDIR_1/000000_1", size, age + 3)
    scene.put("HIVE_UNION_SUBDIR_2/000000_2", MIB, age)
    assert severities(scene) == expected


def test_duplicates_are_not_merged_into_the_other_files():
    scene = Scene(["dt"])
    for name in ["000005_1", *(f"{task:06}_0" for task in range(150))]:
        scene.put(f"{named(3 * DAY)}/{name}", KIB, 2 * DAY)
    verdict = scene.judge()
    assert {CHECK, "small-files"} <= verdict.checks
    assert "INSERT OVERWRITE TABLE" not in verdict.plan


@pytest.mark.parametrize(
    ("ranges", "pairs"),
    [
        ([(3, 0, 99), (3, 99, 150)], 1),
        ([(3, 0, 900), (3, 100, 199), (3, 200, 299)], 2),
        ([(3, 0, 99), (3, 100, 150), (3, 400, 410)], 0),
        ([(3, 0, 99), (13, 0, 99), (1, 50, 60)], 0),
    ],
)
def test_kafka_offsets_in_one_directory(ranges, pairs):
    scene = Scene(["dt"])
    for offsets in ranges:
        scene.put(f"{named(DAY)}/{connect_name('pay.v1', *offsets, 'parquet')}", 50 * MIB, DAY)
    scene.put(f"{named(DAY)}/{connect_name('pay.v2', 3, 0, 999, 'parquet')}", 50 * MIB, DAY)
    assert [finding.evidence["pairs"] for finding in scene.table.findings(CHECK)] == ([pairs] if pairs else [])


def test_a_field_partitioner_interleaves_offsets_between_directories():
    scene = Scene(["country"], AVRO)
    for number, age in enumerate(beats(DAY, HOUR)):
        for shift, country in enumerate(("de", "fr", "jp")):
            name = connect_name("pay", 0, number * 1000 + shift, number * 1000 + 990 + shift)
            scene.put(f"country={country}/{name}", 50 * MIB, age)
    assert scene.judge().alarms == {}


@pytest.mark.parametrize(
    ("completes", "rewritten", "expected"),
    [(True, False, ["duplicate-base-file"]), (False, False, []), (True, True, [])],
)
def test_two_hudi_base_files_matter_only_in_the_live_slice(completes, rewritten, expected):
    scene = Scene()
    writer, time = HudiWriter(scene.table.write, NOW - DAY), NOW - 50 * MINUTE
    _, partition, age = nights()[0]
    writer.commit(NOW - age, [partition], ["b"])
    writer.commit(time, [partition], ["b"], completes=completes)
    scene.put(f"{partition}/b-0_0-1-1_{instant_at(time)}.parquet", 119 * MIB, 49 * MINUTE)
    if rewritten:
        writer.commit(NOW - 40 * MINUTE, [partition], ["b"])
    assert [finding.reason for finding in scene.table.findings("hudi-timeline")] == expected
    assert scene.judge().files == 1
