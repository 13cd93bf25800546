from zoneinfo import ZoneInfo

import pytest

from monitor.audit.readiness import obstacles
from monitor.audit.selection import select
from tests.support.sink import hourly_stream
from tests.support.warehouse import DAY, HOUR, MINUTE, NOON, Warehouse, at, day, nightly_table, spell

CHECK = "partition-gap"


@pytest.mark.parametrize(("missing", "severity"), [(2, "warning"), (13, "info")])
def test_a_missing_day(warehouse, missing, severity):
    [finding] = nightly_table(warehouse, set(range(1, 21)) - {missing}).findings(CHECK)
    assert (finding.severity, f"dt={finding.evidence['from']}") == (severity, day(missing))


def test_an_outage_of_several_hours_is_one_gap(warehouse):
    table, sink = hourly_stream(warehouse, hours=72, checkpoint=20 * MINUTE)
    sink.traffic = lambda time: [] if NOON - 6 * HOUR <= time < NOON - 3 * HOUR else [time]
    sink.run(NOON)
    assert [finding.message for finding in table.findings(CHECK)] == [
        "no partition for 2026-05-20 06:00 to 2026-05-20 08:00 (3 periods)"
    ]


@pytest.mark.parametrize("history", [9, 40])
def test_weekends_off_are_no_gap_but_a_missed_weekday_is(warehouse, history):
    weekdays = {back for back in range(1, history) if spell(NOON - back * DAY, "%u") < "6"}
    assert nightly_table(warehouse, weekdays).findings(CHECK) == []
    assert len(nightly_table(warehouse, weekdays - {6}, name="dwd.missed").findings(CHECK)) == 1


@pytest.mark.parametrize("hours", [26, 100])
def test_nights_off_are_no_gap(warehouse, hours):
    table, sink = hourly_stream(warehouse, hours=hours, checkpoint=20 * MINUTE)
    sink.traffic = lambda time: [time] * ("07" <= spell(time, "%H") < "22")
    sink.run(NOON)
    assert table.findings(CHECK) == []


@pytest.mark.parametrize("days", [range(1, 60, 7), range(1, 40, 2), [1, 2, 6, 7, 8, 15, 16, 22, 30, 31, 37]])
def test_weekly_and_irregular_tables_have_no_gaps(warehouse, days):
    assert nightly_table(warehouse, days).findings(CHECK) == []


@pytest.mark.parametrize("after", ["2026-03-29 12:00", "2026-10-25 12:00"])
def test_a_change_of_daylight_saving_time_is_no_gap(after):
    warehouse = Warehouse(at(after), defaults={"timezone": "Europe/Berlin"})
    table, sink = hourly_stream(warehouse, hours=72, zone=ZoneInfo("Europe/Berlin"), checkpoint=10 * MINUTE)
    sink.run(at(after))
    assert table.alarms() == set()


def test_values_that_are_no_dates_are_stated_as_not_judged(warehouse):
    table = warehouse.table()
    for value in ("2026-13-45", "latest", "99999999", "0000-00-00"):
        table.load(f"dt={value}", NOON - DAY)
    result = table.audit()
    assert result.findings == []
    assert "not dates" in result.not_run[CHECK]


def test_an_empty_directory_closes_a_gap_only_once_it_is_registered(warehouse):
    table = nightly_table(warehouse, set(range(1, 15)) - {3})
    table.mkdir(day(3), NOON)
    assert len(table.findings(CHECK)) == 1
    table.register(day(3))
    assert table.findings(CHECK) == []


def test_a_weekday_that_an_irregular_table_has_filled_by_chance_is_no_pattern(warehouse):
    assert nightly_table(warehouse, [1, 10, 15, 22, 23, 29, 33, 36, 41, 43, 46]).findings(CHECK) == []


def test_a_stream_that_skips_some_nights_hours_is_missed_only_by_day(warehouse):
    table, missed = warehouse.table(keys=("dt", "hr")), NOON - 22 * HOUR
    for start in range(int(NOON - 20 * DAY), int(NOON), HOUR):
        if start != missed and (spell(start, "%H") >= "07" or warehouse.random.random() < 0.7):
            table.load(spell(start, "dt=%Y-%m-%d/hr=%H"), start + HOUR, files=1)
    assert [finding.message for finding in table.findings(CHECK)] == ["no partition for 2026-05-19 14:00"]
    waits = [obstacles(select(warehouse.audit(), day(back)).tables[0], day(back)) for back in (1, 2, 3)]
    assert waits == [[f"{day(1)} has no partition for 14:00, which the table usually has"], [], []]


@pytest.mark.parametrize(("age", "is_gap"), [(MINUTE, False), (5 * HOUR, True)])
def test_a_period_that_is_being_written_again_is_no_gap(warehouse, age, is_gap):
    table = nightly_table(warehouse, set(range(1, 21)) - {3})
    table.write(f"{day(3)}/_temporary/0/part-0", 100, NOON - age)
    assert bool(table.findings(CHECK)) is is_gap


@pytest.mark.parametrize(("missed", "history"), [(17, 32), (17, 45), (31, 63)])
def test_an_outage_of_weeks_does_not_make_itself_usual(warehouse, missed, history):
    [finding] = nightly_table(warehouse, [1, 2, *range(3 + missed, history)]).findings(CHECK)
    assert finding.message.endswith(f"to 2026-05-17 ({missed} periods)")


def test_a_fortnightly_table_has_no_outage(warehouse):
    assert nightly_table(warehouse, range(1, 90, 14)).findings(CHECK) == []


@pytest.mark.parametrize(("weeks", "is_gap"), [(1, True), (3, False)])
def test_a_new_weekly_rest_is_usual_the_third_time(warehouse, weeks, is_gap):
    table = nightly_table(warehouse, [back for back in range(1, 62) if back > 7 * weeks or back % 7 not in (3, 4)])
    assert bool(table.alarms()) is is_gap


@pytest.mark.parametrize(("missing", "is_gap"), [({5}, True), ({5, 6}, False)])
def test_with_no_other_week_to_compare_one_day_is_a_gap_and_two_may_be_a_rest(warehouse, missing, is_gap):
    assert bool(nightly_table(warehouse, set(range(1, 11)) - missing).findings(CHECK)) is is_gap


@pytest.mark.parametrize("hours", [range(24), range(9, 18)])
@pytest.mark.parametrize(("earlier", "is_gap"), [([(3, 10)], True), ([(3, 10), (5, 11)], False)])
def test_an_hour_is_no_gap_if_two_other_days_lacked_one_near_it(warehouse, hours, earlier, is_gap):
    table = warehouse.table(keys=("dt", "hr"))
    for back in range(1, 13 if len(hours) < 24 else 7):
        for hour in hours:
            if (back, hour) not in [(1, 9), *earlier]:
                table.load(f"{day(back)}/hr={hour:02}", NOON - back * DAY + (hour - 11) * HOUR, files=1)
    assert bool(table.findings(CHECK)) is is_gap
