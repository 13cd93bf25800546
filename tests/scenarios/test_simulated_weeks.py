"""Tables as users define them: silent through a healthy week, then caught within a deadline."""

from zoneinfo import ZoneInfo

import pytest

from monitor.flink import options as flink
from tests.lab.catalog import ORC
from tests.support.sink import BOTH_POLICIES, DAILY, PARTITION_TIME, Sink
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE, Warehouse, at, spell

SHANGHAI = ZoneInfo("Asia/Shanghai")
MONDAY = at("2026-09-21 00:00", SHANGHAI)
NEXT_MONDAY = MONDAY + 7 * DAY


@pytest.fixture
def warehouse():
    return Warehouse(MONDAY, defaults={"timezone": "Asia/Shanghai"})


def stay_silent(sink, until, every=37 * MINUTE):
    """An odd interval, so that scans fall at every phase of the hour."""
    for now in (*range(int(sink.table.warehouse.now), int(until), every), until):
        sink.run(now)
        assert sink.table.alarms() == set(), spell(now, "%a %H:%M", SHANGHAI)


def cdc_sink(warehouse):
    options = BOTH_POLICIES | {flink.TRIGGER: "process-time", flink.DELAY: "5 min"}
    table = warehouse.table(parameters=options, input_format=ORC)
    sink = Sink(table, MONDAY, DAILY, SHANGHAI, checkpoint=30, size=24 * MIB, delay=5 * MINUTE)
    # Every 20 minutes an update reaches one of the last three days.
    sink.traffic = lambda time: [time, *([max(time - (1 + time // 1200 % 3) * DAY, MONDAY)] * (time % 1200 == 0))]
    return sink


def test_cdc_checkpoints_start_failing(warehouse):
    sink = cdc_sink(warehouse)
    stay_silent(sink, NEXT_MONDAY + 3 * HOUR, every=97 * MINUTE)
    sink.checkpoints_work = False
    sink.run(NEXT_MONDAY + 3 * HOUR + 20 * MINUTE)
    assert sink.table.alarms() == {("stuck-inprogress", "writer-stalled")}


def test_cdc_partition_is_written_but_never_registered(warehouse):
    sink = cdc_sink(warehouse)
    stay_silent(sink, NEXT_MONDAY - DAY - MINUTE, every=101 * MINUTE)
    stay_silent(sink, NEXT_MONDAY - DAY + 30 * MINUTE, every=MINUTE)
    stay_silent(sink, NEXT_MONDAY - MINUTE, every=101 * MINUTE)
    sink.registers = False
    sink.run(NEXT_MONDAY + 25 * MINUTE)
    assert sink.table.verdicts(None) == [("commit-stalled", "critical", "dt=2026-09-28")]
    assert sink.table.alarms() == {("unregistered-partition", "commit-stalled")}


@pytest.mark.parametrize("zone_options", [{}, {flink.WATERMARK_ZONE: "Asia/Shanghai"}])
def test_the_watermark_stops(zone_options):
    warehouse = Warehouse(MONDAY, defaults={} if zone_options else {"timezone": "Asia/Shanghai"})
    table = warehouse.table(keys=("dt", "hr"), parameters=PARTITION_TIME | zone_options)
    sink = Sink(table, MONDAY, zone=SHANGHAI, parallelism=2)
    stay_silent(sink, NEXT_MONDAY + 30 * MINUTE)
    sink.watermark_stop = NEXT_MONDAY + 30 * MINUTE
    sink.run(NEXT_MONDAY + HOUR + 20 * MINUTE)
    assert table.alarms() == {("missing-success", "commit-stalled"), ("unregistered-partition", "commit-stalled")}
    assert all("watermark is stuck" in finding.advice for finding in table.findings())


@pytest.mark.parametrize("formatter", [None, "yyyyMMdd HH:mm:ss"])
def test_compact_dates_need_a_formatter(warehouse, formatter):
    options = PARTITION_TIME | ({flink.FORMATTER: formatter} if formatter else {})
    sink = Sink(warehouse.table(keys=("dt", "hr"), parameters=options), MONDAY, "dt=%Y%m%d/hr=%H", SHANGHAI)
    if formatter:
        stay_silent(sink, NEXT_MONDAY)
    else:
        sink.run(MONDAY + 1)
        assert sink.table.alarms() == {("sink-config", "extractor-throws")}


def test_a_wide_sink_with_little_traffic(warehouse):
    table = warehouse.table(parameters=BOTH_POLICIES | {flink.ROLLOVER: "10min"})
    sink = Sink(table, MONDAY, DAILY, SHANGHAI, parallelism=16, checkpoint=10 * MINUTE, size=120 * MIB, delay=0)
    stay_silent(sink, NEXT_MONDAY, every=197 * MINUTE)
    sink.size = 40 * KIB
    sink.run(NEXT_MONDAY + DAY + 31 * MINUTE)
    [finding] = [finding for finding in table.findings("small-files") if finding.partition == "dt=2026-09-28"]
    assert (finding.check, finding.severity) == ("small-files", "critical")
    assert (finding.evidence["parallelism"], finding.evidence["roll_interval_seconds"]) == (16, 600)
    assert "every 10 min at parallelism 16" in finding.advice


def test_spark_misses_a_night(warehouse):
    table = warehouse.table()
    for midnight in range(int(MONDAY), int(NEXT_MONDAY), DAY):
        loaded = midnight + 2 * HOUR + warehouse.random.uniform(-15, 15) * MINUTE
        assert table.alarms(loaded - 1) == set()
        table.load(spell(midnight - DAY, zone=SHANGHAI), loaded)
        assert all(table.alarms(now) == set() for now in range(int(loaded), midnight + DAY, 37 * MINUTE))
    assert table.alarms(NEXT_MONDAY + 4.5 * HOUR) == {("stale-table", "batch-late")}
