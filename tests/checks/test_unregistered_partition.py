import pytest

from tests.advice.support import planned, printed, runnable
from tests.support.sink import hourly_stream
from tests.support.warehouse import CLUSTER, DAY, HOUR, MIB, MINUTE, NOON, Warehouse, day, nightly_table, spell

CHECK = "unregistered-partition"


def test_the_newest_are_a_stall_and_a_hole_is_a_lost_commit(warehouse):
    table = nightly_table(warehouse)
    assert table.verdicts(CHECK) == []
    del table.registered[day(1)], table.registered[day(12)]
    assert table.verdicts(CHECK) == [("lost-commit", "warning", day(12)), ("commit-stalled", "critical", day(1))]


def test_with_no_options_it_is_due_once_the_partition_is_closed(warehouse):
    table = warehouse.table()
    table.load(day(0), NOON - 5 * HOUR, register=False)
    table.load(day(1), NOON, register=False)
    assert table.verdicts(CHECK, NOON + 29 * MINUTE) == []
    assert table.verdicts(CHECK, NOON + 31 * MINUTE) == [("commit-stalled", "critical", day(1))]


def test_a_directory_without_data_hides_nothing(warehouse):
    table = nightly_table(warehouse, [2, 3])
    table.mkdir(day(1), NOON - DAY)
    assert table.verdicts(CHECK) == []


def test_two_directories_that_spell_one_value(warehouse):
    table = warehouse.table(keys=("dt", ("hr", "int")))
    table.load(f"{day(1)}/hr=7", NOON - DAY)
    table.load(f"{day(1)}/hr=07", NOON - DAY, register=False)
    assert table.verdicts(CHECK) == [("duplicate", "warning", f"{day(1)}/hr=07")]


@pytest.mark.parametrize(
    ("directory", "name", "prefix"),
    [
        ("tag=a", "tag=a", "hdfs://sim:8020"),
        ("tag=a", "tag=a", "HDFS://SIM"),
        ("tag=a", "tag=a", "hdfs://"),
        ("tag=a", "tag=a", ""),
        ("TAG=a", "tag=a", CLUSTER),
        ("tag=a%7Db", "tag=a}b", CLUSTER),
        ("tag=07", "tag=7", CLUSTER),
        ("renamed", "tag=a", CLUSTER),
        ("tag=a/v2", "tag=a", CLUSTER),
    ],
)
def test_another_spelling_of_the_location_is_not_drift(warehouse, directory, name, prefix):
    table = warehouse.table(keys=("tag",))
    table.load(directory, NOON - DAY, register=False)
    table.register(name, f"{prefix}{table.root}/{directory}/")
    result = table.audit()
    assert (result.findings, result.totals.partitions, result.totals.files) == ([], 1, 2)


@pytest.mark.parametrize(
    "parameters",
    [
        {"spark.sql.sources.provider": "parquet"},
        {
            "flink.connector": "filesystem",
            "flink.path": f"{CLUSTER}/wh/dwd.db/facts",
            "flink.partition.keys.0.name": "dt",
        },
    ],
)
def test_tables_that_register_no_partitions(warehouse, parameters):
    result = nightly_table(warehouse, parameters=parameters, register=False).audit()
    assert (result.findings, result.totals.partitions) == ([], 14)


def test_a_spark_table_that_the_catalog_tracks(warehouse):
    parameters = {"spark.sql.sources.provider": "parquet", "spark.sql.partitionProvider": "catalog"}
    assert len(nightly_table(warehouse, parameters=parameters, register=False).findings(CHECK)) == 14


def test_with_no_metastore_it_is_reported_as_not_run():
    result = nightly_table(Warehouse(with_metastore=False), register=False).audit()
    assert result.findings == []
    assert {CHECK, "missing-location"} == result.not_run.keys()


@pytest.mark.parametrize("layout", ["%Y-%m-%d", "%Y/%m/%d"])
def test_bare_directories_that_a_script_has_stopped_registering(warehouse, layout):
    table = warehouse.table()
    table.write("README", 10, NOON - DAY)
    for back in range(1, 6):
        directory = spell(NOON - back * DAY, layout)
        table.load(f"{directory}/07", NOON - (back - 1) * DAY - 10 * HOUR, register=False)
        table.register(day(back), CLUSTER + table.path(directory))
    result = table.audit()
    assert (result.findings, result.totals.partitions, result.totals.files) == ([], 5, 10)
    del table.registered[day(1)]
    assert table.verdicts(None) == [("commit-stalled", "critical", spell(NOON - DAY, layout))]


@pytest.mark.parametrize("directory", ["", "/elsewhere/"])
def test_an_alias_does_not_take_a_partitions_name(warehouse, directory):
    table = nightly_table(warehouse, range(2, 15))
    table.load(directory + day(1), NOON - 10 * HOUR, register=False)
    for name in (day(1), "dt=latest"):
        table.register(name, CLUSTER + table.path(directory + day(1)))
    result = table.audit()
    assert (result.findings, result.partitions[-1].name, result.totals.partitions) == ([], day(1), 14)


def test_hiding_the_newest_partition_does_not_turn_a_lost_commit_into_a_page(warehouse):
    table = nightly_table(warehouse)
    del table.registered[day(2)]
    warehouse.storage.denied.add(table.path(day(1)))
    assert table.verdicts(CHECK) == [("lost-commit", "warning", day(2))]


def test_a_page_stays_when_the_daemon_loses_sight_of_a_newer_partition(warehouse):
    warehouse.configure(scan={"relist_after": "0"})
    table = nightly_table(warehouse)
    del table.registered[day(1)], table.registered[day(2)]
    before = table.verdicts(CHECK)
    warehouse.storage.denied.add(table.path(day(1)))
    assert sorted(table.verdicts(CHECK)) == sorted(before)


@pytest.mark.parametrize("region", ["a", "b"])
def test_one_region_of_the_newest_day_is_as_bad_as_the_whole(warehouse, region):
    table = warehouse.table(keys=("region", "dt"))
    for back in (1, 2):
        for position, each in enumerate("ab"):
            table.load(f"region={each}/{day(back)}", NOON - back * DAY + 14 * HOUR + position, register=each != region)
    assert [severity for _, severity, _ in table.verdicts(CHECK)] == ["warning", "critical"]


def test_what_retention_dropped_is_one_remark_and_weakens_no_other_finding(warehouse):
    table = nightly_table(warehouse, range(1, 60))
    for back in {1, 9, *range(20, 60)} - {50}:  # One old day is kept.
        del table.registered[day(back)]
    expired, *others = table.findings(CHECK)
    assert (expired.reason, expired.severity, expired.evidence["partitions"]) == ("expired", "info", 39)
    assert "expired, or were never repaired" in expired.message
    assert [(each.severity, each.partition) for each in others] == [("warning", day(9)), ("critical", day(1))]


def test_the_first_days_of_a_young_table_are_not_retention(warehouse):
    table = nightly_table(warehouse, range(1, 6))
    del table.registered[day(4)], table.registered[day(5)]
    assert [reason for reason, _, _ in table.verdicts(CHECK)] == ["lost-commit"] * 2


def test_under_a_stuck_watermark_no_partition_is_registered_unasked(warehouse):
    _, sink = hourly_stream(warehouse)
    sink.watermark_stop = NOON - 6 * HOUR
    sink.run(NOON)
    script = printed(warehouse)
    assert "-- ALTER TABLE" in script
    assert runnable(script) == ""


@pytest.mark.parametrize(
    ("partition", "size", "staging", "doubt"),
    [
        (day(1), 200 * MIB, False, None),
        (day(1), MIB, False, "half way"),
        (day(1), 200 * MIB, True, "half way"),
        (f"{day(2)}_bak", 200 * MIB, False, "a copy"),
    ],
)
def test_a_batch_is_registered_unasked_only_if_nothing_casts_doubt_on_it(warehouse, partition, size, staging, doubt):
    table = nightly_table(warehouse, range(2, 15))
    table.load(partition, NOON - 10 * HOUR, size=size, register=False)
    if staging:
        table.write(f"{partition}/_temporary/0/part-2", MIB, NOON - 10 * HOUR)
    [step] = planned(warehouse).steps
    assert doubt in step.risk if doubt else step.risk is None


def test_each_region_may_have_a_retention_of_its_own(warehouse):
    table = warehouse.table(keys=("dt", "region"))
    for back in range(1, 30):
        for region, kept in (("cn", 30), ("eu", 10)):
            table.load(f"{day(back)}/region={region}", NOON - back * DAY + 14 * HOUR, register=back <= kept)
    assert table.verdicts(CHECK) == [("expired", "info", None)]


def test_a_dormant_tables_last_load_is_not_registered_unasked(warehouse):
    table = nightly_table(warehouse, range(100, 110))
    del table.registered[day(100)]
    [step] = planned(warehouse).steps
    assert "dormant" in step.risk
