"""The reasons of `timezone-skew` that name a mistake in a date's pattern."""

import pytest

from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, NOON, Warehouse, at, spell

CHECK = "timezone-skew"


def stream(now, hours, pattern):
    warehouse = Warehouse(now, with_metastore=False)
    table = warehouse.table("ods.sightings")
    for time in range(int(NOON - 5 * DAY + 5 * MINUTE), int(now), 20 * MINUTE):
        if time % DAY // HOUR in hours:
            table.load(spell(time, pattern), time, files=1, size=130 * MIB)
    return table


@pytest.mark.parametrize("hour", [-9, -1, 2, 6, 11.5])
@pytest.mark.parametrize("pattern", ["year=%Y/month=%m/day=%d/hour=%I", "dt=%Y%m%d%I"])
@pytest.mark.parametrize("hours", [range(24), range(1, 24)])
def test_a_twelve_hour_clock_is_named_and_the_table_is_not_stale(hour, pattern, hours):
    table = stream(NOON + hour * HOUR, hours, pattern)
    assert table.alarms() == {(CHECK, "twelve-hour-clock")}


def test_a_source_that_sends_only_from_one_to_twelve():
    assert stream(NOON + 6 * HOUR, range(1, 13), "dt=%Y-%m-%d/hr=%H").alarms() == set()


def daily(now, pattern, days=20):
    table = Warehouse(at(now)).table()
    for back in range(days):
        time = at(now) - 9 * HOUR - back * DAY
        table.load(spell(time - DAY, pattern), time)
    return table


@pytest.mark.parametrize(
    ("now", "partition", "meant"),
    [("2025-12-30 12:00", "dt=2026-12-29", "2025-12-29"), ("2027-01-02 12:00", "dt=2026-01-01", "2027-01-01")],
)
def test_a_week_based_year_is_named(now, partition, meant):
    [finding] = daily(now, "dt=%G-%m-%d").findings(CHECK)
    assert (finding.reason, finding.severity, finding.partition) == ("week-based-year", "warning", partition)
    assert (finding.evidence["meant"], "YYYY" in finding.message) == (meant, True)


def test_reloading_last_new_year_is_no_week_based_year():
    table = daily("2027-01-02 12:00", "dt=%Y-%m-%d")
    table.load("dt=2026-01-01", table.warehouse.now - HOUR)
    assert table.findings(CHECK) == []
