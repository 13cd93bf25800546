"""Writers other than Flink: who they are, whether they stream, and advice in their own words."""

import re
from random import Random

import pytest

from monitor.judge.view.writer import writer_of
from tests.advice.support import runnable
from tests.lab.catalog import AVRO, TEXT
from tests.support.scene import NOW, Scene, beats, connect_name, millis, named, nights
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE

FLINK_WORDS = re.compile(r"(?i)flink|checkpoint|savepoint|watermark|subtask|sink\.|commit policy")
UUID = "c81d4e2e-bcf2-41e6-869b-7df92533d2db"


def said(verdict):
    explanation = verdict.explanation
    causes = [f"{each.title} {each.reasoning} {each.fix}" for each in explanation.causes]
    changes = [f"{each.title} {each.settings} {each.cost}" for each in explanation.changes]
    return " ".join([verdict.text, verdict.advice, *causes, *changes, *explanation.caveats, verdict.plan])


@pytest.mark.parametrize(
    ("name", "kind", "setting"),
    [
        ("part-m-{:05}", "mapreduce", "--num-mappers"),
        ("part-r-{:05}.snappy", "mapreduce", "mapreduce.job.reduces"),
        ("users__{:08x}_bcf2_41e6_869b_7df92533d2db.gz", "datax", "job.setting.speed.channel"),
        ("0123456789abcdef0123456789abcdef_{}_0.orc", "chunjun", "writerChannel"),
        ("T_873541209876543489_0c1d2e3f4a_{}_1_0.parquet", "seatunnel", "batch_size"),
        ("4b4f3a1c9e2d7788-b1c2d3e4{:08x}_1804289383_data.0.parq", "impala", "SHUFFLE"),
        ("part.task_pull_1779000000000_{}.avro", "gobblin", "job.schedule"),
        ("clicks+{}+0000000000+0000000099.avro", "kafka-connect", "flush.size"),
        ("clicks+{}+0000000000.json.gz", "kafka-connect", "flush.size"),
        ("{:06}_0", "hive", "hive.merge"),
        ("export_{}.csv", "unknown", "fewer and larger"),
    ],
)
def test_small_files_get_their_own_writers_advice(name, kind, setting):
    scene = Scene(["dt"], input_format="com.example.AnyInputFormat")
    for _, partition, age in nights(4):
        for task in range(120):
            scene.put(f"{partition}/{name.format(task)}", 200 * KIB, age)
    verdict = scene.judge()
    assert (verdict.checks, verdict.explanation.writer.kind) == ({"small-files"}, kind)
    assert setting in said(verdict)
    assert kind in ("chunjun", "seatunnel") or not FLINK_WORDS.search(said(verdict))
    assert ("INSERT OVERWRITE" in verdict.plan) == (kind != "kafka-connect")


def test_an_unknown_stream_with_many_faults_hears_nothing_of_flink():
    scene = Scene(["dt"], TEXT)
    for number, age in enumerate(beats(6 * DAY, 10 * MINUTE, until=DAY)):
        scene.put(f"{named(age)}/log_{number}.txt", 40 * KIB, age, register=age > 3 * DAY)
        if age > 3 * DAY:
            scene.put(f"{named(age)}/_SUCCESS", 0, age)
    verdict = scene.judge()
    assert {"small-files", "stale-table", "unregistered-partition"} <= verdict.checks
    assert not FLINK_WORDS.search(said(verdict))


def test_flume_that_never_finished_a_file_hears_nothing_of_flink():
    scene = Scene()
    scene.put(f"{named(3 * HOUR)}/FlumeData.{millis(3 * HOUR)}.tmp", MIB, 3 * HOUR)
    verdict = scene.judge()
    assert set(verdict.alarms) == {"stuck-inprogress/writer-stalled"}
    assert not FLINK_WORDS.search(said(verdict))


@pytest.mark.parametrize(
    ("start", "ending", "finished"),
    [("", ".gz.tmp", ".gz"), (".", ".inprogress", ""), ("", ".open", ""), ("_", ".log", ".log")],
)
def test_a_flume_orphan_is_recovered_and_never_deleted(start, ending, finished):
    scene = Scene(["dt"], TEXT).flume_stream(prefix="app-07", every=20 * MINUTE)
    stem = f"app-07.{millis(3 * DAY)}"
    scene.put(f"{named(3 * DAY, 'dt=%Y%m%d')}/{start}{stem}{ending}", 0, 3 * DAY)
    verdict = scene.judge()
    assert (set(verdict.alarms), "-rm" in verdict.plan) == ({"stuck-inprogress/orphaned"}, False)
    assert re.search(rf"# hdfs dfs -mv \S+/{start}{stem}{ending} \S+/{stem}{finished}$", verdict.plan, re.MULTILINE)
    assert not FLINK_WORDS.search(said(verdict))


def test_a_flume_orphan_in_a_table_that_flink_has_taken_over():
    scene = Scene(["dt"], TEXT)
    scene.put(f"{named(2 * DAY)}/FlumeData.{millis(2 * DAY)}.tmp", MIB, 2 * DAY)
    for number, age in enumerate(beats(2 * DAY - HOUR, 10 * MINUTE)):
        scene.put(f"{named(age)}/part-{UUID}-0-{number}", 100 * MIB, age)
    verdict = scene.judge()
    assert ("Never delete" in verdict.advice, "-rm" in verdict.plan) == (True, False)


@pytest.mark.parametrize("name", ["_manifest.{}.json", ".web1.{}.crc", "web1.{}.lzo.index"])
def test_other_files_with_a_counter_are_not_flume_orphans(name):
    scene = Scene().flume_stream()
    scene.put(f"{named(2 * DAY, 'dt=%Y%m%d')}/{name.format(millis(2 * DAY))}", KIB, 2 * DAY)
    assert scene.judge().alarms == {}


@pytest.mark.parametrize(
    ("prefix", "age", "fires"), [("web2", 6 * HOUR, False), ("web1", 6 * HOUR, True), ("web2", 20 * HOUR, True)]
)
def test_a_quiet_flume_agent_keeps_its_file_open_while_its_day_lasts(prefix, age, fires):
    scene = Scene().flume_stream()
    scene.put(f"{named(age, 'dt=%Y%m%d')}/{prefix}.{millis(age)}.tmp", MIB, age)
    assert set(scene.judge().alarms) == ({"stuck-inprogress/orphaned"} if fires else set())


def test_flume_agents_with_one_prefix_and_a_long_roll():
    scene = Scene().flume_stream(every=2 * HOUR)
    scene.put(f"{named(0, 'dt=%Y%m%d')}/web1.{millis(110 * MINUTE)}.tmp", MIB, 110 * MINUTE)
    assert scene.judge().alarms == {}


@pytest.mark.parametrize("quiet", [0, 9 * HOUR])
@pytest.mark.parametrize(
    ("path", "every", "burst"),
    [
        ("feed_{number}_{task}.json", 15 * MINUTE, 1),
        ("region=eu/part-0000{task}-{number}.c000.parquet", 5 * MINUTE, 4),
        ("{day}/00000{task}_0_copy_{number}", HOUR, 3),
        ("batch=b{number}/data{task}.csv", 30 * MINUTE, 2),
    ],
)
def test_a_steady_pace_is_a_stream_whatever_the_names(path, every, burst, quiet):
    scene, random = Scene(), Random(3)
    for number, age in enumerate(beats(3 * DAY, every, quiet)):
        for task in range(burst):
            scene.put(path.format(number=number, task=task, day=named(age)), 100 * MIB, age - random.uniform(0, 25))
    verdict = scene.judge()
    assert set(verdict.alarms) == ({"stale-table/stream-quiet"} if quiet else set())
    assert verdict.explanation.writer.usual_gap == pytest.approx(every, rel=0.1)


def test_kafka_connect_is_a_stream():
    scene = Scene()
    scene.connect_stream(3 * DAY, until=7 * HOUR, topic="orders", every=12 * MINUTE)
    assert set(scene.judge().alarms) == {"stale-table/stream-quiet"}


def slow_nightly_batch(scene, key):
    for back, partition, age in nights(6):
        for task in range(30):
            directory = partition if key == "dt" else f"run=r{back}"
            scene.put(f"{directory}/part-m-{task:05}", 100 * MIB, age + task * 10 * MINUTE)


def one_long_load(scene):
    for task in range(60):
        scene.put(f"part-m-{task:05}", 100 * MIB, 3 * DAY + task * 10 * MINUTE)


def one_long_load_of_many_partitions(scene):
    for shop in range(60):
        scene.put(f"shop=s{shop}/part-m-00000", 100 * MIB, 3 * DAY + shop * 10 * MINUTE)


def nightly_appends(scene):
    for back, _, age in nights():
        scene.put(f"000000_0_copy_{back}", 100 * MIB, age)


def steady_backfill(scene):
    for task in range(200):
        scene.put(f"{named((60 + task // 10) * DAY)}/part-m-{task:05}", 100 * MIB, 3 * DAY + task * 10 * MINUTE)


def irregular_uploads(scene):
    random = Random(5)
    for number in range(150):
        scene.put(f"upload_{number}.csv", 100 * MIB, random.uniform(DAY, 4 * DAY))


def nightly_spark_trigger(scene):
    for back, partition, age in nights():
        scene.put(f"{partition}/part-00000-{scene.new_id()}.c000.parquet", 100 * MIB, age)
        scene.put(f"_spark_metadata/{back}", KIB, age)


@pytest.mark.parametrize(
    "write",
    [
        lambda scene: slow_nightly_batch(scene, "dt"),
        lambda scene: slow_nightly_batch(scene, "run"),
        one_long_load,
        one_long_load_of_many_partitions,
        nightly_appends,
        steady_backfill,
        irregular_uploads,
        nightly_spark_trigger,
    ],
)
def test_batches_that_resemble_streams(write):
    scene = Scene()
    write(scene)
    verdict = scene.judge()
    assert not verdict.result.view.derived(writer_of).is_streaming
    assert "stale-table/stream-quiet" not in verdict.alarms


def test_a_spark_sink_is_a_stream_at_any_pace():
    scene, random = Scene(), Random(7)
    for number in range(150):
        age = random.uniform(DAY, 4 * DAY)
        scene.put(f"part-00000-{scene.new_id()}.c000.parquet", 100 * MIB, age)
        scene.put(f"_spark_metadata/{number}", KIB, age)
    verdict = scene.judge()
    assert (set(verdict.alarms), verdict.explanation.writer.kind) == ({"stale-table/stream-quiet"}, "spark")


def test_kafka_connect_is_told_to_roll_in_its_own_settings():
    scene = Scene(["partition"], AVRO)
    for number, age in enumerate(beats(8 * HOUR, MINUTE)):
        scene.put(f"partition=0/{connect_name('t', 0, number * 10, number * 10 + 9)}", 50 * KIB, age)
    [change] = scene.judge().explanation.changes
    assert change.settings["rotate.schedule.interval.ms"] == "1800000"


@pytest.mark.parametrize("prefixes", [["web10", "web1"], ["log-{}"]])
def test_flumes_roll_interval_is_one_agents(prefixes):
    scene = Scene()
    for age in beats(DAY, 20 * MINUTE):
        for number, prefix in enumerate(prefixes):
            scene.put(f"{prefix.format(age)}.{millis(age)}", 100 * MIB, age - 7 * number)
    assert scene.judge().explanation.writer.roll_interval == 20 * MINUTE


@pytest.mark.parametrize(("age", "fires"), [(20 * HOUR, False), (26 * HOUR, True)])
def test_without_dates_a_quiet_flume_agent_has_a_day(age, fires):
    scene = Scene().flume_stream("shard=0")
    scene.put(f"shard=0/web2.{millis(age)}.tmp", MIB, age)
    assert set(scene.judge().alarms) == ({"stuck-inprogress/orphaned"} if fires else set())


def test_a_partition_with_a_flume_orphan_is_not_complete():
    scene = Scene(["dt"], TEXT).flume_stream()
    partition = named(2 * DAY, "dt=%Y%m%d")
    scene.put(f"{partition}/_web1.{millis(2 * DAY)}.tmp", MIB, 2 * DAY)
    del scene.table.registered[partition]
    plan = scene.judge().plan
    assert ("ADD IF NOT EXISTS" in plan, "ADD IF NOT EXISTS" in runnable(plan)) == (True, False)


def test_a_steady_job_that_took_over_from_flume_is_progress():
    scene = Scene().flume_stream("dt=%Y-%m-%d", until=3 * DAY)
    for age in beats(3 * DAY - HOUR, 10 * MINUTE):
        scene.put(f"{named(age)}/part-00000-{scene.new_id()}.c000.parquet", 100 * MIB, age)
    verdict = scene.judge()
    assert (verdict.alarms, verdict.explanation.last_data) == ({}, NOW - 30)


def test_a_path_that_lease_recovery_cannot_take_gets_no_commands():
    scene = Scene().flume_stream("site=new york")
    scene.put(f"site=new york/web1.{millis(2 * DAY)}.tmp", MIB, 2 * DAY)
    plan = scene.judge().plan
    assert ("cannot" in plan, "hdfs dfs" in plan) == (True, False)
