import pytest

from tests.alerts.timeline import JOB, Timeline, of_table


@pytest.fixture
def timeline(tmp_path):
    return Timeline(tmp_path, 180)


def every(minutes):
    """The time of the latest of regular scans."""
    return lambda minute: minute // minutes * minutes * 60


def test_monitor_down(timeline):
    timeline.monitor("build_info", {0: 1, 10: None, 13: 1, 30: None, 60: 1})
    timeline.monitor("build_info", 1, job="another-warehouse")
    timeline.expect("WarehouseMonitorDown", {12: [], 16: [], 36: [JOB], 60: []})


def test_the_only_monitor_down_is_one_alert(timeline):
    timeline.monitor("build_info", {0: 1, 30: None})
    timeline.expect("WarehouseMonitorDown", {36: [JOB]})


def test_monitor_never_scraped(timeline):
    timeline.monitor("build_info", {0: None, 30: 1})
    timeline.expect("WarehouseMonitorDown", {10: [{}], 30: []})


def shard(timeline, instance, number, of, running):
    timeline.monitor("shard", {minute: number if up else None for minute, up in running.items()}, instance)
    timeline.monitor("shards", {minute: of if up else None for minute, up in running.items()}, instance)


def test_shard_missing(timeline):
    shard(timeline, "a", 0, 3, {0: True})
    shard(timeline, "b", 1, 3, {0: True, 5: False, 10: True})
    shard(timeline, "c", 2, 3, {0: True, 30: False, 60: True})
    # A second copy of one shard does not stand in for another.
    shard(timeline, "d", 0, 3, {0: True})
    timeline.expect("WarehouseShardMissing", {9: [], 16: [], 41: [JOB], 60: []})


def test_shards_that_disagree_on_their_number(timeline):
    shard(timeline, "a", 0, 2, {0: True})
    shard(timeline, "b", 1, 3, {0: True})
    shard(timeline, "c", 2, 3, {0: True})
    timeline.expect("WarehouseShardMissing", {11: [JOB]})


def test_scan_overdue(timeline):
    for instance, interval, scans in (
        ("stuck", 5, {0: every(5), 20: 20 * 60, 100: every(5)}),
        ("hourly", 60, every(60)),
        ("never", 5, {0: None, 100: every(5)}),
        ("slow-start", 5, {0: None, 40: every(5)}),
        ("restarted", 5, {0: every(5), 70: None, 90: every(5)}),
    ):
        timeline.monitor("build_info", 1, instance, version="1")
        timeline.monitor("scan_interval_seconds", interval * 60, instance)
        timeline.monitor("last_scan_timestamp_seconds", scans, instance)
    stuck, never = (JOB | {"instance": name} for name in ("stuck", "never"))
    timeline.expect("WarehouseScanOverdue", {50: [], 57: [stuck], 85: [stuck, never], 100: [], 179: []})


@pytest.mark.parametrize(
    ("alert", "metric", "good", "bad"),
    [
        ("WarehouseMetastoreDown", "metastore_up", 1, 0),
        ("WarehouseHistoryDown", "history_up", 1, 0),
        ("WarehouseReloadFailed", "config_last_reload_successful", 1, 0),
        ("WarehouseCatalogErrors", "catalog_errors", 0, 7),
        ("WarehouseSeriesDropped", "crowded_out_tables", 0, 7),
    ],
)
def test_a_lasting_fault_on_one_shard_fires_and_a_blip_does_not(timeline, alert, metric, good, bad):
    timeline.monitor(metric, {0: good, 10: bad, 15: good, 30: bad, 120: good})
    timeline.monitor(metric, good, "b")
    timeline.expect(alert, {14: [], 29: [], 100: [JOB], 120: []}, "7")


def scanned(timeline, table, success, last_success, interval=5):
    timeline.tables(table)
    timeline.table("scan_success", success, table)
    timeline.table("last_success_timestamp_seconds", last_success, table)
    timeline.table("scan_interval_seconds", interval * 60, table)


def outage(timeline, table):
    scanned(timeline, table, {0: 1, 30: 0, 100: 1}, {0: every(5), 30: 25 * 60, 100: every(5)})


def test_table_unreadable(timeline):
    outage(timeline, "orders")
    scanned(timeline, "never", {0: 0, 100: 1}, {0: None, 100: every(5)})
    scanned(timeline, "failed_once", {0: 1, 60: 0, 120: 1}, {0: 0, 120: every(60)}, interval=60)
    both = [of_table("never"), of_table()]
    timeline.expect("WarehouseTableUnreadable", {10: [], 20: both[:1], 95: both, 100: [], 119: []})


def test_monitor_blind(timeline):
    for table in ("orders", "refunds"):
        outage(timeline, table)
    scanned(timeline, "denied", 0, None)
    scanned(timeline, "fine", 1, every(5))
    timeline.expect("WarehouseMonitorBlind", {29: [], 35: [], 60: [JOB], 100: []}, "75%")


def test_table_scan_overdue(timeline):
    scanned(timeline, "orders", 1, {0: 0, 100: every(5)})
    scanned(timeline, "hourly", 1, every(60), interval=60)
    outage(timeline, "unreadable")
    timeline.expect("WarehouseTableScanOverdue", {40: [], 90: [of_table()], 100: [], 179: []}, "1h 30m 0s")


def test_an_unreadable_table_stays_so_until_a_restarted_monitor_has_tried_it(timeline):
    scanned(timeline, "orders", {0: 0, 30: None, 90: 1}, {0: None, 90: every(5)})
    timeline.expect("WarehouseTableUnreadable", {29: [of_table()], 89: [of_table()], 90: []})


def test_a_monitor_that_could_list_no_table_is_blind(timeline):
    timeline.monitor("catalog_errors", 1)
    timeline.monitor("tables", {0: 0, 30: 5}, status="ok")
    timeline.monitor("tables", 0, job="empty-shard", status="ok")
    timeline.monitor("catalog_errors", 0, job="empty-shard")
    timeline.expect("WarehouseMonitorBlind", {9: [], 10: [JOB], 30: []}, "100%")
