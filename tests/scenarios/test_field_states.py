"""States of Flink, Spark and Hive tables that have been seen in production. Hudi's are in tests/checks."""

import pytest

from monitor.flink import options as flink
from tests.support.command import report
from tests.support.sink import BOTH_POLICIES, DAILY, Sink, hourly_stream
from tests.support.warehouse import CLUSTER, DAY, GIB, HOUR, MIB, MINUTE, NOON, Warehouse, day, nightly_table

UUID = "5f0c1c9e-7c1b-4f6e-9b55-0d3c6a1f2e44"


def test_a_bucket_with_only_day_old_unfinished_files():
    table = Warehouse(NOON - DAY, with_metastore=False).table()
    for copy in "ab":
        table.write(f"2026-05-18--09/.part-0-0.inprogress.{UUID[:-1]}{copy}", 0, NOON - 2 * DAY - 3 * HOUR)
    [finding] = table.findings()
    assert (finding.reason, finding.severity, finding.partition) == ("writer-stalled", "critical", "2026-05-18--09")
    assert "no checkpoint has ever completed" in finding.message


def test_an_old_style_unfinished_file_beside_newer_finished_ones(warehouse):
    table = warehouse.table(keys=("dt", "hr"))
    partition = f"{day(1)}/hr=22"
    table.write(f"{partition}/.part-0-10.inprogress", MIB, NOON - 14 * HOUR)
    for number in (11, 12):
        table.write(f"{partition}/part-0-{number}", 100 * MIB, NOON - 14 * HOUR + number * MINUTE)
    table.register(partition)
    [finding] = table.findings()
    assert (finding.reason, finding.severity) == ("orphaned", "warning")
    assert "savepoint" in finding.advice


def test_six_hours_of_finished_files_with_no_commit(warehouse):
    table, sink = hourly_stream(warehouse)
    sink.watermark_stop = NOON - 6 * HOUR + MINUTE
    sink.run(NOON + 20 * MINUTE)
    findings = table.findings()
    assert {(each.reason, each.severity) for each in findings} == {("commit-stalled", "critical")}
    assert {each.partition for each in findings} == {f"{day(0)}/hr={hour:02}" for hour in range(6, 12)}
    assert all("watermark is stuck" in each.advice and "only hides" in each.advice for each in findings)


def test_a_marker_while_a_file_is_still_open(warehouse):
    table = warehouse.table(parameters=BOTH_POLICIES | {flink.DELAY: "0s"})
    Sink(table, NOON - 3 * HOUR, DAILY, delay=0).run(NOON + MINUTE)
    result = table.audit()
    assert result.partitions[0].contents.marker
    assert (result.totals.unfinished_files, result.findings) == (1, [])


def test_spark_dynamic_overwrite_with_no_marker_anywhere(warehouse):
    assert nightly_table(warehouse).findings() == []


def test_week_old_hive_staging_with_a_marker_inside(warehouse):
    table = nightly_table(warehouse, [1, 2])
    for number in range(2):
        table.write(f"{day(1)}/.hive-staging_hive_2026-05-13_0{number}/-ext-10000/000000_0", 3 * GIB, NOON - 7 * DAY)
    table.write(f"{day(1)}/.hive-staging_hive_2026-05-13_00/-ext-10000/_SUCCESS", 0, NOON - 7 * DAY)
    result = table.audit()
    assert [(each.check, each.evidence["reclaimable_bytes"]) for each in result.findings] == [("leftover", 3 * GIB)] * 2
    assert (result.totals.size, result.partitions[-1].contents.marker) == (800 * MIB, None)


@pytest.mark.parametrize("with_metastore", [True, False])
def test_data_only_in_a_union_subdirectory(with_metastore):
    table = Warehouse(with_metastore=with_metastore).table()
    table.write(f"{day(1)}/HIVE_UNION_SUBDIR_1/000000_0", 200 * MIB, NOON - DAY)
    table.register(day(1))
    result = table.audit()
    assert result.findings == []
    assert [(each.path, each.contents.files) for each in result.partitions] == [(day(1), 1)]


def test_a_partition_in_another_databases_directory_without_a_scheme(warehouse):
    table = nightly_table(warehouse, [1])
    table.load(f"/wh/tmp.db/fix/{day(2)}", NOON - DAY, files=20, size=MIB, register=False)
    table.register(day(2), f"/wh/tmp.db/fix/{day(2)}")
    assert [(each.check, each.partition) for each in table.findings()] == [("small-files", day(2))]


def test_an_upper_case_key_on_disk(warehouse):
    table = warehouse.table(keys=("part",))
    table.load("PART=val", NOON - DAY, register=False)
    table.register("part=val", f"{CLUSTER}{table.root}/PART=val")
    result = table.audit()
    assert (result.findings, [each.path for each in result.partitions]) == ([], ["PART=val"])


def test_awkward_values_are_decoded_once(metastore, tmp_path):
    """How fixes quote them is tested in tests/advice."""
    values = ["12:30", "a/b", "a b", "a|b", "it's", "100%", "a%3Ab", "a#b?", "北京"]
    metastore.create_database("awkward")
    metastore.create_table("awkward", "t", f"file:{tmp_path}", ["tag"])
    metastore.add_partitions("awkward", "t", [[value] for value in values])
    for directory in tmp_path.iterdir():
        (directory / "000000_0").write_bytes(bytes(100))
    [table] = report("awkward.t", "--metastore", metastore.uri, "--partitions")["tables"]
    assert table["findings"] == []
    details = {each["partition"]: each["registered"] for each in table["partition_details"]}
    assert details == dict.fromkeys((directory.name for directory in tmp_path.iterdir()), True)
    assert {"tag=12%3A30", "tag=a%2Fb", "tag=a%253Ab"} < details.keys()
