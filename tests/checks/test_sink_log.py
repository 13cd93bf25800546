import pytest

from tests.support.scene import Scene
from tests.support.warehouse import MIB, MINUTE


def sink(batches, logged, interval=10):
    scene = Scene()
    for batch in batches:
        age = 5 * MINUTE + (batches[-1] - batch) * 20 * MINUTE
        scene.put(f"part-00000-{scene.new_id()}-c000.snappy.parquet", 140 * MIB, age)
        if batch in logged:
            scene.put(f"_spark_metadata/{batch}{'.compact' * ((batch + 1) % interval == 0)}", b"v1\n", age)
    return scene.judge()


@pytest.mark.parametrize(
    ("batches", "logged", "missing"),
    [
        (range(131, 139), range(131, 139), "batches 0 to 130"),
        (range(139), {*range(119, 139)} - {129}, "batch 129"),
        (range(139), {*range(119, 139)} - {133}, "batch 133"),
    ],
)
def test_a_log_that_lacks_what_readers_need(batches, logged, missing):
    assert missing in sink(batches, logged).alarms["sink-log/missing-batch"][0].message


@pytest.mark.parametrize(
    ("batches", "logged", "interval"),
    [(range(139), range(119, 139), 10), (range(139), {100, *range(129, 139)}, 10), (range(30), range(30), 100)],
)
def test_a_log_that_is_trimmed_or_not_yet_compacted(batches, logged, interval):
    verdict = sink(batches, logged, interval)
    assert (verdict.alarms, verdict.files) == ({}, len(batches))
