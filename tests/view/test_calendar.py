"""Which values are times, and which of those belong to the table's sequence."""

import pytest

from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, NOON, Warehouse, at, day, nightly_table, spell

MIDNIGHT = NOON - 12 * HOUR
LATE = ("stale-table", "batch-late")


@pytest.mark.parametrize(
    ("step", "name"),
    [
        (DAY, lambda start: spell(start, "date_id=%Y%m%d")),
        (DAY, lambda start: spell(start, "batch_no=%Y-%m-%d")),
        (DAY, lambda start: f"d={start // DAY:.0f}"),
        (DAY, lambda start: f"ts={start:.0f}"),
        (HOUR, lambda start: f"at={start * 1000:.0f}"),
        (HOUR, lambda start: spell(start, "dt=%Y-%m-%d/slot=%H")),
    ],
)
def test_a_key_of_any_name_is_a_time_if_its_values_agree_with_the_files(warehouse, step, name):
    table = warehouse.table(keys=[level.partition("=")[0] for level in name(MIDNIGHT).split("/")])
    for back in range(1, 60):
        table.load(name(MIDNIGHT - back * step), MIDNIGHT - (back - 1) * step + 10 * MINUTE, files=1)
    assert table.alarms(MIDNIGHT + step) == set()
    assert table.audit().view.step == step
    assert table.alarms(MIDNIGHT + step + 3 * HOUR) == {LATE}


@pytest.mark.parametrize("first", [20190101, 20260517, 17000, 1500000000, 1500000000000])
def test_ids_that_only_look_like_times_are_not(warehouse, first):
    table = warehouse.table(keys=("shop_id",))
    for number in range(10):
        table.load(f"shop_id={first + number}", NOON - HOUR)
    result = table.audit()
    assert (result.findings, result.view.dated) == ([], [])


def test_shards_below_a_date_are_not_hours(warehouse):
    table = warehouse.table(keys=("dt", "shard"))
    for back in range(1, 5):
        for shard in range(16):
            table.load(f"{day(back)}/shard={shard}", NOON - back * DAY + 14 * HOUR + shard, files=1)
    assert table.audit().view.step == DAY


@pytest.mark.parametrize(
    "value", ["1970-01-01", "19700101", "1969-12-31", "null", "None", "$%7Bbizdate}", "$dt", "%7B%7B ds }}"]
)
def test_a_stray_value_among_real_dates_is_the_default_partitions_leak(warehouse, value):
    table = nightly_table(warehouse)
    table.load(f"dt={value}", NOON - 10 * HOUR)
    assert table.verdicts(None) == [("growing", "critical", f"dt={value}")]
    assert f"dt={value}" in table.findings()[0].message


def test_values_that_are_no_stray(warehouse):
    table = nightly_table(warehouse)
    table.load("dt=latest", NOON - 10 * HOUR)
    regional = warehouse.table("dwd.regional", ("dt", "region"))
    regional.load(f"{day(1)}/region=none", NOON - HOUR)
    births = warehouse.table("dwd.births")
    for year in range(1968, 2000):
        births.load(f"dt={year}-01-01", NOON - HOUR)
    assert [each.findings("default-partition") for each in (table, regional, births)] == [[], [], []]


@pytest.mark.parametrize("value", ["9999-12-31", "99991231", "2099-12-31", "3000-01-01", "4712-12-31", "99999999"])
def test_a_sentinel_is_silent_and_never_the_newest(warehouse, value):
    table = nightly_table(warehouse)
    table.load(f"dt={value}", NOON - 9 * HOUR)
    assert table.findings() == []
    del table.registered[day(1)]
    assert table.verdicts(None) == [("commit-stalled", "critical", day(1))]


def test_a_forecasts_newest_partition_is_due_when_it_is_written(warehouse):
    table = warehouse.table()
    for back in range(20):
        table.load(day(back - 14), NOON - back * DAY - 10 * HOUR)
    assert table.findings() == []
    del table.registered[day(-14)]
    assert table.verdicts(None) == [("commit-stalled", "critical", day(-14))]


def test_hours_that_are_always_eight_ahead_are_a_wrong_zone_and_no_forecast(warehouse):
    table = warehouse.table(keys=("dt", "hr"))
    for back in range(30):
        table.load(spell(NOON - (back - 7) * HOUR, "dt=%Y-%m-%d/hr=%H"), NOON - back * HOUR, files=1)
    assert table.alarms() == {("timezone-skew", "future-partition")}


@pytest.mark.parametrize("pattern", ["dt=%G%V", "week=%G-%V"])
def test_a_years_first_weeks_are_no_months(warehouse, pattern):
    table, now = warehouse.table(keys=[pattern.partition("=")[0]]), at("2026-04-15 12:00")
    for back in range(14):
        table.load(spell(now - (back + 1) * 7 * DAY, pattern), now - (back * 7 + 2) * DAY)
    assert table.alarms(now) == set()
    assert table.alarms(now + 7 * DAY) == {LATE}


def test_months_that_were_backfilled_one_a_day_are_months(warehouse):
    table = warehouse.table()
    for month in range(1, 13):
        table.load(f"dt=2025{month:02}", NOON - (13 - month) * DAY)
    assert len(table.audit().view.dated) == 12


@pytest.mark.parametrize(("size", "alarms"), [(200, set()), (20, {("load-size", "small-load")})])
def test_the_numbered_branches_of_a_union_are_one_load_and_no_hours(size, alarms):
    table = nightly_table(Warehouse(with_metastore=False), range(2, 16))
    for branch in 1, 2:
        table.load(f"{day(1)}/{branch}", NOON - 10 * HOUR, files=1, size=size * MIB)
    assert table.alarms() == alarms
