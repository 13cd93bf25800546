from datetime import timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from monitor.flink import options as flink
from tests.support.sink import BOTH_POLICIES, DAILY, PARTITION_TIME, Sink, hourly_stream
from tests.support.warehouse import DAY, HOUR, MINUTE, NOON, day, nightly_table, spell

CHECK = "timezone-skew"
SHANGHAI = ZoneInfo("Asia/Shanghai")


def skewed(warehouse, hours, name="ods.orders"):
    zone = timezone(timedelta(hours=hours))
    table, sink = hourly_stream(warehouse, name=name, parameters=BOTH_POLICIES, zone=zone, delay=0)
    sink.run(NOON)
    return table


@pytest.mark.parametrize("hours", [-8, -1, 1, 8])
def test_a_constant_offset_is_the_only_alarm(warehouse, hours):
    table = skewed(warehouse, hours)
    assert table.alarms() == {(CHECK, "constant-offset")}
    assert table.findings(CHECK)[0].evidence["offset_hours"] == -hours


def test_daily_partitions_show_it_too(warehouse):
    table = warehouse.table(parameters=BOTH_POLICIES)
    Sink(table, NOON - 8 * DAY, DAILY, SHANGHAI, checkpoint=10 * MINUTE, delay=0).run(NOON)
    assert [finding.evidence["offset_hours"] for finding in table.findings(CHECK)] == [-8]


def test_the_tables_own_zone_settles_it(warehouse):
    warehouse.configure(tables={"ods.orders": {"timezone": "Asia/Shanghai"}})
    assert skewed(warehouse, 8).alarms() == set()


def test_an_offset_that_most_tables_share_is_one_warning_about_the_monitor(warehouse):
    for number in range(4):
        skewed(warehouse, 8, f"ods.t{number}")
    skewed(warehouse, 0, "ods.utc")
    findings = [finding for table in warehouse.audit().tables for finding in table.findings]
    assert [(finding.reason, finding.evidence["tables"]) for finding in findings] == [("monitor-zone", 4)]


def test_data_in_the_future(warehouse):
    table = nightly_table(warehouse)
    table.commit(day(-1), NOON)
    assert table.verdicts(CHECK) == [], "a partition may be registered ahead of its data"
    table.load("dt=2056-05-20", NOON - HOUR)
    assert table.verdicts(None) == [("future-partition", "warning", "dt=2056-05-20")]


def test_backfills_and_delayed_loads_are_no_skew(warehouse):
    assert nightly_table(warehouse).findings(CHECK) == []
    table = warehouse.table(keys=("dt", "hr"))
    for back in range(3, 60):
        table.load(spell(NOON - back * HOUR, "dt=%Y-%m-%d/hr=%H"), NOON - min(back - 3, 30) * HOUR)
    assert table.findings(CHECK) == []


@pytest.mark.parametrize(("lag", "fires"), [(8 * HOUR, True), (0, False)])
def test_a_steady_commit_lag_names_the_watermark_zone(warehouse, lag, fires):
    warehouse.configure(defaults={"timezone": "Asia/Shanghai"})
    table, sink = hourly_stream(warehouse, parameters=PARTITION_TIME, zone=SHANGHAI)
    sink.watermark_lag = lag
    sink.run(NOON)
    assert [flink.WATERMARK_ZONE in finding.advice for finding in table.findings(CHECK)] == [True] * fires
    assert all(flink.WATERMARK_ZONE in finding.advice for finding in table.findings("missing-success"))


def test_the_tables_own_zone_outranks_its_watermark_zone_even_when_it_is_the_default(warehouse):
    table, sink = hourly_stream(warehouse, parameters=PARTITION_TIME | {flink.WATERMARK_ZONE: "Asia/Shanghai"})
    sink.run(NOON)
    assert table.findings(CHECK)
    warehouse.configure(tables={"ods.orders": {"timezone": "UTC"}})
    assert table.findings() == []


def test_a_stray_future_date_does_not_make_the_newest_real_partition_history(warehouse):
    table = nightly_table(warehouse, range(2, 15))
    table.load("dt=2056-05-20", NOON - 5 * DAY)
    table.load(day(1), NOON - 10 * HOUR, register=False)
    assert table.verdicts("unregistered-partition") == [("commit-stalled", "critical", day(1))]


def test_a_load_that_comes_in_one_burst_at_a_fixed_delay_is_no_skew(warehouse):
    table = warehouse.table(keys=("dt", "hr"))
    for back in range(4, 40):
        table.load(spell(NOON - back * HOUR, "dt=%Y-%m-%d/hr=%H"), NOON - (back - 3) * HOUR + 30 * MINUTE)
    assert table.findings(CHECK) == []


@pytest.mark.parametrize("silenced", range(4))
def test_silencing_one_table_does_not_hide_an_offset_that_others_share(warehouse, silenced):
    warehouse.configure(silences=[{"table": f"ods.t{silenced}", "reason": "Known."}])
    for number in range(4):
        skewed(warehouse, 8, f"ods.t{number}")
    assert [finding.reason for table in warehouse.audit().tables for finding in table.active_findings] == [
        "monitor-zone"
    ]
