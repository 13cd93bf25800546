"""Every panel, variable and Grafana alert query, on a real Prometheus that scrapes the demo."""

import time
from collections import Counter

import pytest
import yaml

from monitor.flink.reporter import COMPLETED, DURATION, FAILED, LAG
from monitor.model.facts import MIB, SIZE_CLASSES
from tests.dashboards.grafana import DASHBOARDS, FOLDER, options_of, panels_of, shown, variables_of
from tests.lab import Prometheus, wait_for
from tests.support.command import Daemon, tables_of

HOUR, DAY = 3600, 86400


class Between:
    def __init__(self, low, high=float("inf")):
        self.low, self.high = low, high

    def __eq__(self, value):
        return self.low <= value <= self.high

    def __repr__(self):
        return f"{self.low}..{self.high}"


def history(now, instance):
    """What the demo lacks: two Flink jobs, of which one broke 50 minutes ago, a yesterday, and two gauges."""
    flink = {
        COMPLETED: (lambda ago: 2 * (200 - ago), lambda ago: 2 * (200 - max(ago, 50))),
        FAILED: (lambda _: 0, lambda ago: max(50 - ago, 0)),
        DURATION: (lambda _: 2000, lambda ago: 2000 if ago > 50 else 90_000),
        LAG: (lambda _: 500, lambda _: 900_000),
    }
    for metric, values in flink.items():
        for job, value in zip(("orders_to_hive", "payments_cdc"), values, strict=True):
            for ago in range(100, -1, -1):
                yield f'{metric}{{job="flink",job_name="{job}"}} {value(ago)} {now - 60 * ago}'
    store_sales = 'job="warehouse-monitor",database="dwd",table="store_sales"'
    for metric in ("files", "partitions"):
        yield f"warehouse_table_{metric}{{{store_sales}}} 10 {now - DAY - 60}"
    labels = f'job="warehouse-monitor",instance="{instance}"'
    yield f'warehouse_monitor_call_rate_limit{{{labels},server="hdfs://ns"}} 500 {now}'
    yield f"warehouse_monitor_history_up{{{labels}}} 1 {now}"
    yield "# EOF\n"


@pytest.fixture(scope="module")
def demo():
    with Daemon("demo", "--serve", "--interval", "3s") as daemon:
        yield daemon


@pytest.fixture(scope="module")
def prometheus(demo, tmp_path_factory):
    backfill = tmp_path_factory.mktemp("history") / "history.txt"
    backfill.write_text("\n".join(history(int(time.time()), demo.address)))
    with Prometheus([demo.address], backfill=backfill) as server:
        wait_for(lambda: server.query("changes(warehouse_monitor_scans_total[5m]) >= 2"), 120)
        yield server


@pytest.fixture(scope="module")
def tables(demo):
    return {name: table for name, table in tables_of(demo.report()).items() if table["status"] != "skipped"}


def findings_of(tables):
    """(table, severity, check, reason) -> how many there are in the JSON report."""
    return Counter(
        (name.replace(".", " "), each["severity"], each["check"], each["reason"])
        for name, table in tables.items()
        for each in table["findings"]
        if not each.get("silenced")
    )


def assert_panels(prometheus, name, expected, **chosen):
    assert {title: shown(prometheus, name, title, **chosen) for title in expected} == expected


def the_incident(demo):
    (series,) = demo.samples("warehouse_incident_info")
    return series.labels["summary"]


def stats(values):
    return {title: {title: value} for title, value in values.items()}


def test_variables(prometheus, demo, tables):
    expected = {
        "job": ["warehouse-monitor"],
        "instance": [demo.address],
        "database": ["dwd", "lake", "ods"],
        "team": ["analytics", "ingest", "platform"],
        "table": sorted(name.removeprefix("lake.") for name in tables if name.startswith("lake.")),
    }
    for name in DASHBOARDS:
        for variable in variables_of(name).keys() - {"datasource"}:
            assert options_of(prometheus, name, variable, database="lake") == expected[variable]


def test_overview(prometheus, demo, tables):
    def total(field):
        return sum(table[field] for table in tables.values())

    def exported(metric, **labels):
        return demo.value(f"warehouse_table_{metric}", **labels)

    findings, incidents = findings_of(tables), demo.report()["incidents"]
    counts = {level: Counter() for level in ("critical", "warning", "info")}
    for (table, severity, _, _), count in findings.items():
        counts[severity][table] += count
    critical, warning = counts["critical"], counts["warning"]
    # Which of several equal tables make the twenty is Prometheus's choice.
    worst = shown(prometheus, "overview", "Worst tables").keys()
    scores = {row: (critical[row], warning[row]) for row in critical + warning}
    assert sorted(scores[row] for row in worst) == sorted(scores.values())[-20:]
    by_row = {name.replace(".", " "): table for name, table in tables.items()}
    removable = {
        "{database} {table}".format(**sample.labels): (sample.value, exported("rewrite_size_bytes", **sample.labels))
        for sample in demo.samples("warehouse_table_removable_files")
        if sample.value
    }
    expected = stats(
        {
            "Incidents": len(incidents),
            "Lost data": 1,
            "Critical": len(critical),
            "Warning": len(warning.keys() - critical.keys()),
            "Unreadable": 0,
            "Tables": len(tables),
            "Files": total("files"),
            "Size": total("bytes"),
            "Removable files": exported("removable_files"),
            "NameNode objects wasted": 2 * exported("removable_files"),
            "Leftovers": exported("leftover_size_bytes"),
            "Superseded": exported("superseded_size_bytes"),
        }
    ) | {
        "Incidents of several tables": {f"dwd.daily_revenue {the_incident(demo)}": {"Tables": 2}},
        "What was lost": {"dwd commissions": {"Lost": Between(1000 * MIB, 1400 * MIB)}},
        "Jobs": {
            "ods payments payments_cdc (a sample) running": {
                "Faults": 1,
                "Since a checkpoint": Between(2 * HOUR, 4 * HOUR),
                "Checkpoint interval": 600,
            }
        },
        "What is broken now": {" ".join(key): {"Findings": n} for key, n in findings.items() if key[1] != "info"},
        "Worst tables": {
            row: {
                "Critical": critical[row],
                "Warnings": warning[row],
                "Files": by_row[row]["files"],
                "Average file": by_row[row]["average_file_bytes"],
            }
            for row in worst
        },
        "Tables by check": Counter(check for _, check in {(key[0], key[2]) for key in findings}),
        "Where compaction pays most": {
            row: {"Removable files": n, "To rewrite": size, "Files removed per GiB": pytest.approx(n / size * 2**30)}
            for row, (n, size) in removable.items()
        },
        "File sizes": {name: exported("files_by_size", size_class=name) for name in SIZE_CLASSES},
        "Files over time": {"All": total("files"), "Small": exported("small_files")},
        "Partitions over time": {"Partitions": total("partitions")},
        "Size over time": {"Size": total("bytes")},
    }
    assert "ods clicks" in removable.keys() & critical.keys()
    assert_panels(prometheus, "overview", expected)
    # Nothing writes to the demo. tests/deploy/test_shards.py sees this panel move.
    growth = shown(prometheus, "overview", "Fastest growing")
    assert [row["Files gained"] for row in growth.values()] == [0] * 20
    assert {*expected, "Fastest growing"} == {panel["title"] for panel in panels_of("overview")}


def test_the_overview_narrows_to_a_team_or_database(prometheus, tables):
    ingest = {"Files": sum(table["files"] for name, table in tables.items() if name.startswith("ods."))}
    assert shown(prometheus, "overview", "Files", team="ingest") == ingest
    assert shown(prometheus, "overview", "Files", database="ods") == ingest
    assert shown(prometheus, "overview", "Lost data", team="ingest") == {"Lost data": 0}
    assert shown(prometheus, "overview", "Incidents of several tables", team="ingest") == {}
    assert shown(prometheus, "overview", "Critical", job="not-running") == {}


def test_table(prometheus, demo, tables):
    payments, stalled_for = tables["ods.payments"], Between(2 * HOUR, 4 * HOUR)
    findings = findings_of({"ods.payments": payments})
    expected = {
        "ods.payments": stats(
            {
                "Files": payments["files"],
                "Size": payments["bytes"],
                "Partitions": 48,
                "Removable files": 0,
                "Since new data": stalled_for,
                "Since read in full": Between(0, 300),
                "Parallelism": 2,
                "Roll interval": 600,
                "In-progress files": payments["inprogress_files"],
            }
        )
        | {
            "Findings": {" ".join(key[1:]): {"Findings": count} for key, count in findings.items()},
            "File sizes": dict.fromkeys(SIZE_CLASSES, 0) | {"64-128MiB": payments["files"]},
            "Average file size": {"Average": payments["average_file_bytes"]},
            "Files over time": {"All": payments["files"], "Small": 0},
            "Metastore against storage": {"Not registered": 1, "No directory": 0},
            "In-progress age": {"Oldest": stalled_for},
            "Data age": {"Age": stalled_for},
            "Checkpoints a minute": {"Completed": 0, "Failed": Between(0.3, 1.1)},
            "Checkpoint duration": {"Duration": 90_000},
            "CDC source lag": {"Lag": 900_000},
            "Job": {"payments_cdc (a sample) running": {"Seen": 1}},
            "Since a checkpoint": {"Age": stalled_for, "Interval": 600},
            "Incident": {},
            "Size and lost data": {"Size": payments["bytes"]},
        },
        "dwd.finance_close": {"Incident": {f"dwd.daily_revenue {the_incident(demo)}": {"Open": 1}}},
        "dwd.commissions": {"Size and lost data": {"Size": Between(20_000 * MIB), "Lost": Between(1000 * MIB)}},
        "ods.orders": {"Findings": {}, "Checkpoints a minute": {"Completed": Between(0.6, 2.1), "Failed": 0}},
        "ods.clicks": {"Checkpoint duration": {}},
        "ods.signups": {"Default partition": {"Size": Between(200 * MIB, 280 * MIB)}},
        "ods.sessions": {"Findings over time": {"stuck-inprogress": 1}},
        "dwd.legacy_export": {"Findings over time": {"small-files (silenced)": Between(20, 25)}},
        "dwd.user_profiles": {"Leftovers": {"Size": Between(9000 * MIB, 13_000 * MIB)}},
        "lake.trips_ro": {
            "Hudi timeline": {"Last commit": Between(0, 2 * DAY), "Oldest pending": Between(3 * DAY, 3 * DAY + HOUR)},
            "Hudi active commits": {"Commits": 20},
        },
        "lake.customers": {"Superseded": {"Size": Between(4000 * MIB, 5200 * MIB)}},
        "lake.accounts": {"ACID deltas": {"Deltas": 18}},
        "lake.page_views": {
            "Files on disk": {"live": 6, "retained": 144, "metadata": 36, "orphaned": 0, "undecided": 0},
            "Size on disk": {"live": 1728 * MIB, "retained": 1728 * MIB, "metadata": Between(1)}
            | {"orphaned": 0, "undecided": 0},
            "Snapshots and manifests": {"Snapshots": 12, "Manifests": 1},
        },
        "lake.subscriptions": {"Delete files": {"Delete files": 2}},
        "lake.balances": {"Paimon compaction": {"Sorted runs": 2, "Hidden files": Between(2, 4)}},
    }
    for name, panels in expected.items():
        database, table = name.split(".")
        assert_panels(prometheus, "table", panels, database=database, table=table)

    listed = "Newest and worst partitions"
    rows = shown(prometheus, "table", listed, database="ods", table="payments")
    committed = {"Health": 0, "Marker": 1, "Files": 12, "In progress": 0}
    assert rows[min(rows)] == committed | {"Size": Between(1100 * MIB), "Average file": Between(90 * MIB, 128 * MIB)}
    assert rows[max(rows)] == {"Health": 2, "Marker": 0, "Files": 0, "Size": 0, "In progress": 2}
    tested = {listed, *(title for panels in expected.values() for title in panels)}
    assert tested == {panel["title"] for panel in panels_of("table")}


def test_monitor(prometheus, demo, tables):
    expected = stats(
        {
            "Shards missing": 0,
            "Since the last scan": Between(0, 300),
            "Metastore up": 1,
            "Configuration loaded": 1,
            "History kept": 1,
            "Catalog errors": 0,
            "Series dropped": 0,
        }
    ) | {
        "Scan duration": {demo.address: Between(1e-4, 300), "Interval": 3},
        "Tables by status": {"ok": len(tables), "partial": 0, "failed": 0, "pending": 0, "skipped": 1},
        # tests/deploy/test_shards.py sees a row here.
        "Unreadable tables": {},
        "Instances": {
            f"{demo.address} {demo.samples('warehouse_monitor_build_info')[0].labels['version']}": {"Shard": 0}
        },
        "Calls": {"file://": Between(1e-3)},
        "Call latency": {"file://": Between(1e-7, 10)},
        "Call errors": {"file://": 0},
        "Rate limit": {"hdfs://ns": 500},
        "Cache hits": {"Hits": Between(0.01, 1)},
        "Worker restarts": {demo.address: 0},
    }
    assert_panels(prometheus, "monitor", expected)
    assert set(expected) == {panel["title"] for panel in panels_of("monitor")}


def test_grafana_alerts(prometheus, tables):
    expected = {
        # It gained as many files, which is under the 10,000 that WarehouseFileGrowth needs.
        "WarehousePartitionGrowth (warning)": {"dwd store_sales"},
        "FlinkCheckpointsFailing (warning)": {"ods payments"},
        "FlinkCheckpointsStalled (critical)": {"ods payments"},
        "FlinkCheckpointDurationRising (warning)": {"ods payments"},
        "FlinkSourceLagging (warning)": {"ods payments"},
    }
    for table, severity, check, _ in findings_of(tables):
        if severity != "info" or check == "empty-partition":
            expected.setdefault(f"Warehouse{check.title().replace('-', '')} ({severity})", set()).add(table)
    groups = yaml.safe_load((FOLDER.parent / "alerts/grafana.yml").read_text())["groups"]
    results = {
        rule["title"]: [series["metric"] for series in prometheus.query(rule["data"][0]["model"]["expr"])]
        for group in groups
        for rule in group["rules"]
    }
    firing = {
        title: {"{database} {table}".format(**each) for each in found} for title, found in results.items() if found
    }
    assert firing == expected
    assert all("team" in labels for found in results.values() for labels in found)
