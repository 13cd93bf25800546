import pytest

from monitor.audit.readiness import obstacles
from monitor.audit.selection import select
from monitor.config.loader import with_flags
from monitor.model.errors import UsageError
from tests.support.sink import hourly_stream
from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, NOON, Warehouse, at, spell

LATE, NOT_READY = ("stale-table", "batch-late"), ("ready-by", "not-ready")


def working_days(warehouse, last, skip=(), also=(), rest="67"):
    """Each day's data is loaded at 02:00 the next morning."""
    table = warehouse.table()
    for time in range(int(at(last)) - 45 * DAY, int(at(last)) + 1, DAY):
        date = spell(time, "%Y-%m-%d")
        if date in also or (spell(time, "%u") not in rest and date not in skip):
            table.load(f"dt={date}", time + DAY + 2 * HOUR)
    return table


@pytest.mark.parametrize(("holidays", "alarms"), [([], {LATE, NOT_READY}), (["NYSE"], set()), ("us", set())])
def test_a_public_holiday_is_not_late(holidays, alarms):
    table = working_days(Warehouse(defaults={"holidays": holidays, "ready_by": "07:00"}), "2026-05-22")
    assert table.alarms(at("2026-05-26 12:00")) == alarms
    assert table.alarms(at("2026-05-27 12:00")) == {LATE, NOT_READY}


@pytest.mark.parametrize(("holidays", "is_gap"), [([], True), (["2026-05-25"], False)])
def test_it_is_no_gap(holidays, is_gap):
    table = working_days(Warehouse(defaults={"holidays": holidays}), "2026-05-27", skip=["2026-05-25"])
    assert bool(table.alarms(at("2026-05-28 12:00"))) is is_gap


def test_the_gate_takes_a_month_without_its_holiday():
    for holidays, waits in ([], True), (["US"], False):
        table = Warehouse(defaults={"holidays": holidays}).table(keys=("month", "day"))
        for time in range(int(at("2026-04-01")), int(at("2026-06-03")), DAY):
            if spell(time, "%u") < "6" and spell(time, "%m-%d") != "05-25":
                table.load(spell(time, "month=%Y-%m/day=%d"), time + DAY + 2 * HOUR)
        [result] = select(table.warehouse.audit(at("2026-06-03 12:00")), "month=2026-05").tables
        assert bool(obstacles(result, "month=2026-05")) is waits


def test_a_make_up_day_is_a_working_day():
    """Saturday 11 October 2025 was worked in China, after the holidays of 1 to 8 October."""
    holidays = [f"2025-10-0{day}" for day in range(1, 9)]
    settings = {"holidays": ["CN"], "ready_by": "07:00"}
    assert (
        working_days(Warehouse(defaults=settings), "2025-09-30", also=["2025-09-28"]).alarms(at("2025-10-09 12:00"))
        == set()
    )
    table = working_days(Warehouse(defaults=settings), "2025-10-10", holidays, ["2025-09-28"])
    assert table.alarms(at("2025-10-11 12:00")) == set()
    assert table.alarms(at("2025-10-12 12:00")) == {LATE, NOT_READY}
    table.load("dt=2025-10-11", at("2025-10-12 12:30"))
    assert table.alarms(at("2025-10-13 23:00")) == set()


def test_a_missed_make_up_day_is_a_gap():
    holidays = [f"2025-10-0{day}" for day in range(1, 9)]
    table = working_days(Warehouse(defaults={"holidays": ["CN"]}), "2025-10-13", holidays, ["2025-09-28"])
    assert [each.message for each in table.findings(now=at("2025-10-14 12:00"))] == ["no partition for 2025-10-11"]


@pytest.mark.parametrize(("holidays", "alarms"), [(["2026-05-25"], set()), (["2026-05-01", "2026-05-25"], {LATE})])
def test_a_table_that_worked_through_a_holiday_is_expected_on_the_next(holidays, alarms):
    table = working_days(Warehouse(defaults={"holidays": holidays}), "2026-05-23", rest="")
    assert table.alarms(at("2026-05-25 12:00")) == alarms


def test_a_small_load_on_a_holiday():
    for holidays, fires in ([], True), (["US"], False):
        table = working_days(Warehouse(defaults={"holidays": holidays}), "2026-05-24", rest="")
        table.load("dt=2026-05-25", at("2026-05-26 02:00"), size=10 * MIB)
        assert bool(table.alarms(at("2026-05-26 12:00"))) is fires


def test_a_stream_wakes_after_the_holiday():
    table, sink = hourly_stream(Warehouse(defaults={"holidays": ["2026-05-20"]}), 9 * 24, checkpoint=20 * MINUTE)
    sink.traffic = lambda time: [time] * ("08" <= spell(time, "%H") < "18" and time < NOON - 12 * HOUR)
    sink.run(NOON)
    assert table.alarms() == table.alarms(at("2026-05-21 08:30")) == set()
    assert table.alarms(at("2026-05-21 10:00")) == {("stale-table", "stream-quiet")}


@pytest.mark.parametrize("entry", ["XX", "DE-XX", "2026-13-01", "", "utils", {"a": "b"}])
def test_an_unknown_entry_is_refused(entry):
    with pytest.raises(UsageError, match="is not a country, a market or a date"):
        with_flags({"targets": "/wh", "defaults": {"holidays": [entry]}}, {})


@pytest.mark.parametrize(("holiday", "is_gap"), [("2026-05-26", False), ("2026-05-27", True)])
def test_a_job_that_rests_on_a_holiday_leaves_out_the_day_before_it(holiday, is_gap):
    table = working_days(Warehouse(defaults={"holidays": [holiday]}), "2026-05-28", skip=["2026-05-25"], rest="")
    assert bool(table.alarms(at("2026-05-29 12:00"))) is is_gap
