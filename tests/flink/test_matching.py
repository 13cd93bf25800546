"""Which job is a table's, and what is asked to find that out."""

import json

import pytest

from tests.formats.lake.written import Lake
from tests.support.hudi import HudiWriter
from tests.support.warehouse import DAY, HOUR, MINUTE, nightly_table


def job_id(table, now=None):
    job = table.audit(now).job
    return job and job.id


@pytest.mark.parametrize(
    ("name", "matches"),
    [
        ("insert-into_hive.ods.orders", True),
        ("insert-into_hive.dwd.x,hive.ODS.Orders", True),
        ("insert-into_hive.ods.orders_v2", False),
        ("insert-into_hive.dwd.orders", False),
        ("read ods.orders", False),
    ],
)
def test_the_default_name_gives_the_sinks(flink, table, name, matches):
    job = flink.add(name)
    assert job_id(table) == (job.id if matches else None)


@pytest.mark.parametrize("given", ["orders-to-hive", "orders_to_hive"])
def test_flink_job_overrides_and_may_be_spelled_as_a_label(warehouse, flink, table, given):
    warehouse.configure(flink={"urls": flink.url, "timeout": "60s"}, tables={"ods.orders": {"flink_job": given}})
    flink.add()
    named = flink.add("orders-to-hive")
    assert job_id(table) == named.id


def test_a_name_that_no_job_has_is_a_fault_only_once_the_table_pauses(warehouse, flink, table):
    warehouse.configure(flink={"urls": flink.url, "timeout": "60s"}, tables={"ods.orders": {"flink_job": "x"}})
    assert table.alarms() == set() and "flink_job" in table.audit().not_run["flink-job"]
    assert ("flink-job", "job-not-found") in table.alarms(warehouse.now + 20 * MINUTE)


def test_two_running_streams_are_no_match(flink, table):
    jobs = flink.add(interval=None), flink.add()
    result = table.audit()
    assert result.job is None and table.alarms() == set()
    assert all(word in result.not_run["flink-job"] for word in ("ambiguous", *(job.id for job in jobs)))


def test_a_backfill_neither_stands_for_the_stream_nor_hides_its_end(warehouse, flink, table):
    stream, backfill = flink.add(), flink.add(type="BATCH", interval=None, started=warehouse.now)
    assert (job_id(table), table.alarms()) == (stream.id, set())
    stream.end("FAILED")
    assert table.alarms() == {("flink-job", "job-failed")}
    backfill.end("FINISHED")
    assert table.alarms() == {("flink-job", "job-failed")}


def test_the_latest_of_several_ended_jobs_counts(warehouse, flink, table):
    flink.add().end("FAILED", ago=HOUR)
    flink.add(started=warehouse.now - HOUR).end("CANCELED")
    assert table.alarms() == {("flink-job", "job-cancelled")}


def test_a_table_that_spark_writes_is_not_that_of_a_job_with_its_name(warehouse, flink):
    table = nightly_table(warehouse)
    flink.add("insert-into_starrocks.dwd.facts").end("CANCELED")
    assert (job_id(table), table.alarms()) == (None, set())


def test_one_job_at_two_addresses_is_one_job(warehouse, flink, table):
    flink.add_application()
    warehouse.configure(flink={"urls": flink.url, "yarn": flink.url, "timeout": "60s"})
    job = flink.add()
    assert job_id(table) == job.id


def test_an_iceberg_job_is_known_by_its_id_and_followed_by_its_name(warehouse, flink):
    lake, first, _ = Lake(warehouse, "iceberg").nightly(), flink.add("mine"), flink.add("other")
    pointer = lake.table.record.parameters["metadata_location"].partition(f"{lake.table.root}/")[2]
    metadata = json.loads(warehouse.storage.read(lake.table.path(pointer), 1 << 30))
    metadata["snapshots"][-1]["summary"]["flink.job-id"] = first.id
    lake.table.write(pointer, json.dumps(metadata).encode(), warehouse.now - HOUR)
    assert job_id(lake) == first.id
    flink.jobs.remove(first)
    second = flink.add("mine", started=warehouse.now)
    assert job_id(lake) == second.id


@pytest.mark.parametrize(("operator", "matches"), [("Writer : t", True), ("Writer : t2", False), ("Source: t", False)])
def test_a_paimon_job_is_known_by_its_operator_which_is_read_once(warehouse, flink, operator, matches):
    lake, job = Lake(warehouse, "paimon").nightly(), flink.add("mine", writer=operator)
    other, default_name = flink.add("other"), flink.add("insert-into_hive.ods.other")
    assert job_id(lake) == job_id(lake) == (job.id if matches else None)
    assert (flink.paths.count(f"/jobs/{other.id}"), flink.paths.count(f"/jobs/{default_name.id}")) == (1, 0)


def test_an_operator_that_could_mean_two_tables_is_no_match(warehouse, flink):
    lake = Lake(warehouse, "paimon").nightly()
    Lake(warehouse, "paimon", name="other.t").nightly()
    flink.add("mine", writer="Writer : t").end("FAILED")
    assert job_id(lake) is None and "ambiguous" in lake.audit().not_run["flink-job"]


@pytest.mark.parametrize(
    ("operator", "matches"),
    [
        ("stream_write: lake.trips", True),
        ("bucket_write: trips", True),
        ("stream_write: hdfs://sim/wh/lake.db/trips", True),
        ("stream_write: other.trips", False),
    ],
)
def test_a_hudi_job_is_known_by_its_operator(warehouse, flink, operator, matches):
    table = warehouse.table("lake.trips", input_format="org.apache.hudi.hadoop.HoodieParquetInputFormat")
    if operator != "bucket_write: trips":
        warehouse.table("other.trips", input_format="org.apache.hudi.hadoop.HoodieParquetInputFormat")
    HudiWriter(table.write, warehouse.now - DAY).commit(warehouse.now - HOUR, ["dt=2026-05-20"])
    job = flink.add("mine", writer=operator)
    assert job_id(table) == (job.id if matches else None)


def test_of_500_jobs_only_those_that_match_are_asked_about(flink, table):
    for number in range(499):
        flink.add(f"insert-into_hive.ods.t{number}" if number % 2 else f"job {number}")
    job = flink.add()
    assert job_id(table) == job.id
    assert [path for path in flink.paths if job.id not in path] == ["/jobs/overview"]
    assert len(flink.paths) <= 8
