"""To rewrite the golden file: UPDATE_GOLDEN=1 pytest tests/report/test_prometheus.py"""

import os
import re
from dataclasses import replace
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from monitor.audit.baseline import AcceptedDebt
from monitor.audit.saved_report import SavedReport
from monitor.audit.snapshot import Scan
from monitor.history.file import HistoryFile
from monitor.model.job import Checkpoints, Job, Whereabouts
from monitor.model.meter import Meter
from monitor.report import json_report
from monitor.report.prometheus import metrics
from monitor.report.prometheus.exposition import Vitals, render
from tests.formats.lake.written import Lake
from tests.lab import promtool
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE, NOON, Warehouse, day, nightly_table

GOLDEN = Path(__file__).with_name("golden.prom")
DOCS = Path(__file__).parents[2] / "docs"
CATALOGUE = (*metrics.TABLE, *metrics.PARTITION, *metrics.MONITOR)


def exposition(warehouse):
    return render(warehouse.audit(), Vitals(warehouse.settings, Meter(), {})).decode()


def samples_of(text, name=""):
    families = text_string_to_metric_families(text)
    return [each for family in families for each in family.samples if each.name.startswith(f"warehouse_{name}")]


def assert_valid(text):
    promtool("check", "metrics", input=text)
    # promtool does not notice duplicates.
    series = [(each.name, *sorted(each.labels.items())) for each in samples_of(text)]
    assert len(set(series)) == len(series)


def one_of_everything():
    warehouse = Warehouse(
        tables={
            "ods.orders": {"labels": {"team": "ingest"}, "flink_job": "ods.orders", "priority": "high"},
            "ods.sums": {"depends_on": "ods.orders", "freshness": "1h"},
        },
        silences=[{"table": "lake.accounts", "check": "acid-compaction", "reason": "Known."}],
    )
    orders, run = warehouse.table(parameters={"sink.partition-commit.policy.kind": "metastore"}), warehouse.new_id()
    for number in range(8):
        for subtask in range(2):
            time = NOON - 5 * HOUR + number * 10 * MINUTE
            orders.write(f"dt=2026-05-20/part-{run}-{subtask}-{number}", 100 * MIB, time)
    orders.write(f"dt=2026-05-20/.part-{run}-0-8.inprogress.{warehouse.new_id()}", 0, NOON - 3 * HOUR)
    orders.commit("dt=2026-05-20", NOON - 4 * HOUR)

    warehouse.table("ods.sums", keys=()).load("", NOON - 3 * HOUR)

    accounts = warehouse.table("lake.accounts", keys=(), parameters={"transactional": "true"})
    for number in range(1, 13):
        accounts.write(f"delta_{number:07}_{number:07}_0000/bucket_00000", 30 * MIB, NOON - 3 * HOUR)

    accounts.write("_temporary/0", MIB, NOON - 3 * DAY)

    trips = warehouse.table("lake.trips", keys=())
    trips.write(".hoodie/hoodie.properties", b"hoodie.table.name=trips\nhoodie.table.version=6\n", NOON - DAY)
    trips.write(".hoodie/20260520100000000.commit", b"{}", NOON - 2 * HOUR)
    trips.write(".hoodie/20260520115000000.commit.requested", b"", NOON - 10 * MINUTE)
    trips.write(f"{warehouse.new_id()}-0_0-1-0_20260520100000000.parquet", 120 * MIB, NOON - 2 * HOUR)

    rerun = nightly_table(warehouse, [back for back in range(1, 10) if back != 5], "ods.rerun", files=1)
    rerun.load(day(5), NOON - 3 * HOUR, files=1, size=700)

    Lake(warehouse, "paimon", {"primary-key": "id,dt"}, "lake.balances").nightly([1])

    warehouse.storage.denied.add(warehouse.table("ods.secret").root)
    return warehouse


def test_the_output_is_the_golden_file(tmp_path):
    warehouse, meter = one_of_everything(), Meter()
    meter.record_calls("hdfs://sim", 40, 0.25, 1)
    warehouse.metastore.records["ods"]["orders"].owner = "etl"
    debt = AcceptedDebt(SavedReport.model_validate_json(json_report.render(warehouse.audit(), False)))
    snapshot = debt.apply(warehouse.audit())
    # These two come from the wall clock.
    tables = [replace(table, last_success=table.last_success and NOON) for table in snapshot.tables]
    job = Job("1", "orders", "RUNNING", None, NOON, 0, 0, checkpoints=Checkpoints(600, last_completed=NOON - 3 * HOUR))
    (orders,) = (table.view for table in tables if table.name == "ods.orders")
    orders.facts = replace(orders.facts, whereabouts=Whereabouts(job))
    snapshot = replace(snapshot, tables=tables, last_scan=Scan(NOON, 1.5))
    history = HistoryFile(tmp_path, warehouse.settings)
    text = render(snapshot, Vitals(warehouse.settings, meter, {"hdfs://sim": 500}, history=history)).decode()
    history.close()
    text = re.sub(r'version="[^"]+"', 'version="any"', text)
    if os.environ.get("UPDATE_GOLDEN"):
        GOLDEN.write_text(text)
    assert text == GOLDEN.read_text()


def test_the_golden_file_is_valid_and_has_every_metric():
    assert_valid(GOLDEN.read_text())
    names = [family.name for family in text_string_to_metric_families(GOLDEN.read_text())]
    assert names == [metrics.PREFIX + each.name for each in CATALOGUE]


def test_the_documented_metrics_are_the_exported_ones():
    rows = re.findall(r"^\| `(warehouse_\w+)` \| (.*?) ?\|", (DOCS / "metrics.md").read_text(), re.MULTILINE)
    assert {name.removesuffix("_total"): tuple(re.findall(r"`(\w+)`", labels)) for name, labels in rows} == {
        metrics.PREFIX + each.name: each.labels for each in CATALOGUE
    }


def test_awkward_names_stay_distinct_labels():
    warehouse = Warehouse(defaults={"labels": {"team": 'a "b"\n\udc80'}})
    table = warehouse.table(keys=("k",))
    values = ["a\nb", "a\\nb", 'q"},x="', "\udcff", "\\xff", "数据"]
    for value in values:
        table.load(f"k={value}", NOON - DAY)
    text = exposition(warehouse)
    assert_valid(text)
    labels = {each.labels["partition"] for each in samples_of(text, "partition_files")}
    assert len(labels) == len(values)
    assert {"k=数据", 'k=q"},x="'} < labels


def test_flink_job_is_spelled_as_a_real_reporter_spells_it():
    captured = (Path(__file__).parents[1] / "data/captured/flink-metrics.prom").read_text()
    info = next(each for each in samples_of(exposition(one_of_everything()), "table_info") if "team" in each.labels)
    assert f'job_name="{info.labels["flink_job"]}"' in captured


def test_a_table_that_was_never_read_has_no_figures():
    names = {each.name for each in samples_of(exposition(one_of_everything())) if each.labels.get("table") == "secret"}
    assert names == {f"warehouse_table_{name}" for name in ("info", "scan_success", "scan_interval_seconds")}


def test_a_failed_scan_keeps_the_findings_and_a_dropped_table_loses_every_series():
    warehouse = Warehouse()
    table = warehouse.table()
    table.load("dt=2026-05-19", NOON - DAY, files=30, size=KIB)
    findings = samples_of(exposition(warehouse), "table_findings")
    warehouse.storage.denied.add(table.root)
    failed = exposition(warehouse)
    assert samples_of(failed, "table_findings") == findings != []
    assert samples_of(failed, "table_scan_success")[0].value == 0
    del warehouse.metastore.records["ods"]["orders"]
    assert "orders" not in exposition(warehouse)


def test_the_budget_caps_partition_series_counts_the_rest_and_spares_table_series():
    warehouse = Warehouse()
    table = warehouse.table()
    for date in range(10, 20):
        table.load(f"dt=2026-05-{date}", NOON - (19.4 - date) * DAY)
    full = exposition(warehouse)
    assert samples_of(full, "monitor_dropped_series")[0].value == 0
    for budget, kept in ((17, 15), (0, 0)):
        warehouse.configure(metrics={"partition_series": budget})
        text = exposition(warehouse)
        assert len(samples_of(text, "partition_")) == kept
        assert samples_of(text, "monitor_dropped_series")[0].value == len(samples_of(full, "partition_")) - kept
        assert len(samples_of(text, "table_")) == len(samples_of(full, "table_"))


def test_a_notification_names_the_partition_whose_time_it_gives(warehouse):
    table = nightly_table(warehouse, range(3, 20))
    for back in 2, 1:
        table.load(day(back), NOON - back * DAY + 14 * HOUR, register=False)
    [line] = [each for each in exposition(warehouse).splitlines() if "finding_info{" in each and "unregistered" in each]
    assert f'partition="{day(2)}"' in line and 'since="2026-05-19' in line
