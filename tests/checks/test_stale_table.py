from datetime import UTC, datetime

import pytest

from tests.advice.support import planned
from tests.support.hudi import hudi_table
from tests.support.sink import hourly_stream
from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, NOON, at, day, nightly_table, spell

CHECK = "stale-table"


def clock(time):
    return datetime.fromtimestamp(time, UTC)


def test_a_configured_freshness(warehouse):
    warehouse.configure(defaults={"freshness": "2h"})
    table = warehouse.table(keys=())
    table.load("", NOON)
    assert table.verdicts(CHECK, NOON + 119 * MINUTE) == []
    assert table.verdicts(CHECK, NOON + 121 * MINUTE) == [("freshness", "critical", None)]
    assert table.verdicts(CHECK, NOON + 80 * DAY) == [("freshness", "critical", None)]


def test_a_rewrite_of_old_partitions_is_not_fresh_data(warehouse):
    warehouse.configure(defaults={"freshness": "30h"})
    table = nightly_table(warehouse, range(4, 15))
    for back in (4, 9):
        table.load(day(back), NOON - MINUTE)
    assert table.verdicts(CHECK) == [("freshness", "critical", None)]


def test_a_steady_stream_that_stops(warehouse):
    table, sink = hourly_stream(warehouse, hours=48)
    sink.traffic = lambda time: [time] * (time < NOON)
    sink.run(NOON + 25 * MINUTE)
    assert table.verdicts(CHECK) == []
    sink.run(NOON + 35 * MINUTE)
    assert table.verdicts(CHECK) == [("stream-quiet", "warning", None)]


def test_a_stream_that_sleeps_at_night_and_at_weekends(warehouse):
    table, sink = hourly_stream(warehouse, hours=15 * 24, checkpoint=10 * MINUTE)
    sink.traffic = lambda time: [time] * (8 <= clock(time).hour < 20 and clock(time).weekday() < 5 and time < stop)
    stop = NOON + 7 * DAY
    for now in range(int(NOON), int(stop), 95 * MINUTE):
        sink.run(now)
        assert table.alarms() == set(), clock(now)
    sink.run(stop + HOUR)
    assert table.alarms() == {(CHECK, "stream-quiet")}


def test_a_batch_is_late_two_hours_after_its_usual_arrival(warehouse):
    table = nightly_table(warehouse)
    assert table.verdicts(CHECK, at("2026-05-21 03:55")) == []
    assert table.verdicts(CHECK, at("2026-05-21 04:25")) == [("batch-late", "warning", None)]
    assert table.verdicts(CHECK, at("2026-05-29 04:25")) == [("batch-late", "warning", None)]
    assert table.verdicts(CHECK, at("2026-06-20 04:25")) == [("batch-late", "info", None)]


def test_a_batch_that_skips_weekends(warehouse):
    table = nightly_table(warehouse, [back for back in range(5, 30) if clock(NOON - back * DAY).weekday() < 5])
    assert table.verdicts(CHECK, at("2026-05-18 23:00")) == []
    assert table.verdicts(CHECK, at("2026-05-19 05:00")) == [("batch-late", "warning", None)]


@pytest.mark.parametrize("days", [[5], [5, 6], [5, 9, 17, 18, 30, 44]])
def test_a_table_with_too_few_loads_to_show_a_rhythm_is_never_late(warehouse, days):
    result = nightly_table(warehouse, days).audit()
    assert (result.findings, "no regular habit" in result.not_run[CHECK]) == ([], True)


def test_a_one_off_backfill_sets_no_expectation(warehouse):
    table = warehouse.table()
    for back in range(3, 30):
        table.load(day(back), NOON - 2 * DAY)
    assert table.verdicts(CHECK) == []


@pytest.mark.parametrize(("operation", "stale"), [("INSERT_OVERWRITE", False), ("CLUSTER", True)])
def test_a_hudi_overwrite_is_new_data_and_clustering_is_not(warehouse, operation, stale):
    warehouse.configure(defaults={"freshness": "26h"})
    table, hudi = hudi_table(warehouse, NOON - 5 * DAY)
    hudi.commit(NOON - 4 * DAY, [day(4)])
    hudi.replace(NOON - HOUR, {}, operation)
    assert bool(table.findings(CHECK)) is stale


@pytest.mark.parametrize(("outages", "fires"), [([3], True), ([2, 3], False)])
def test_one_past_outage_is_not_a_usual_pause_and_two_are(warehouse, outages, fires):
    table, sink = hourly_stream(warehouse, hours=5 * 24, checkpoint=10 * MINUTE)
    pauses = [NOON - back * DAY for back in (0, *outages)]
    sink.traffic = lambda time: [] if any(0 <= time - start < 4 * HOUR for start in pauses) else [time]
    sink.run(NOON + 2 * HOUR)
    assert bool(table.findings(CHECK)) is fires


def test_irregular_loads_get_a_longer_grace(warehouse):
    table = warehouse.table()
    for back in range(1, 15):  # At 02:00, and every third night at 06:00.
        table.load(day(back), NOON - (back - 1) * DAY - (6 if back % 3 == 0 else 10) * HOUR)
    assert table.verdicts(CHECK, at("2026-05-21 09:50")) == []
    assert table.verdicts(CHECK, at("2026-05-21 10:10")) == [("batch-late", "warning", None)]


def test_a_stray_future_date_is_not_the_newest_load(warehouse):
    table = nightly_table(warehouse, range(3, 15))
    table.load("dt=2056-05-20", NOON - 5 * DAY)
    assert table.verdicts(CHECK) == [("batch-late", "warning", None)]


@pytest.mark.parametrize("settings", [{}, {"history_after": "7d"}, {"history_after": "3d"}])
def test_a_stop_does_not_become_history_whether_or_not_the_setting_is_typed(warehouse, settings):
    warehouse.configure(defaults=settings)
    assert nightly_table(warehouse, range(12, 26)).verdicts(CHECK) == [("batch-late", "warning", None)]


def test_an_overwritten_table_is_not_judged_and_says_what_to_set(warehouse):
    table = warehouse.table(keys=())
    table.load("", NOON - 5 * DAY)
    result = table.audit()
    assert (result.findings, "set `freshness`" in result.not_run[CHECK]) == ([], True)


@pytest.mark.parametrize("back", [4, 6])
def test_one_file_with_an_old_time_does_not_hide_a_stop(warehouse, back):
    table = nightly_table(warehouse, range(4, 15))
    table.write(f"{day(back)}/copied-in", MIB, NOON - 300 * DAY)
    assert table.verdicts(CHECK) == [("batch-late", "warning", None)]


def test_an_empty_sub_partition_in_each_day_does_not_hide_a_stop(warehouse):
    table = warehouse.table(keys=("dt", "region"))
    for back in range(4, 15):
        table.load(f"{day(back)}/region=cn", NOON - (back - 1) * DAY - 10 * HOUR)
        table.mkdir(f"{day(back)}/region=zz", NOON - (back - 1) * DAY - 9 * HOUR)
    assert table.verdicts(CHECK) == [("batch-late", "warning", None)]


@pytest.mark.parametrize(
    ("loads", "pattern", "silent", "late"),
    [
        (["2026-04-20", "2026-04-27", "2026-05-04", "2026-05-11"], "dt=%Y-%m-%d", "05-18 18:00", "05-18 20:00"),
        (["2026-01-01", "2026-02-01", "2026-03-01", "2026-04-01"], "dt=%Y-%m-%d", "05-03 12:00", "05-04 12:00"),
        (["2026-01-01", "2026-02-01", "2026-03-01", "2026-04-01"], "dt=%Y-%m", "05-03 12:00", "05-05 12:00"),
        (["2025-11-01", "2025-12-01", "2026-01-01", "2026-02-01"], "dt=%Y-%m", "03-03 12:00", "03-05 12:00"),
        (["2025-12-01", "2026-01-01", "2026-02-01", "2026-03-01"], "dt=%Y-%m", "04-03 12:00", "04-05 12:00"),
    ],
)
def test_weekly_and_monthly_loads_get_a_tenth_of_their_period(warehouse, loads, pattern, silent, late):
    table = warehouse.table()
    for date in loads:
        table.load(spell(at(date) - DAY, pattern), at(date) + 2 * HOUR)
    assert table.verdicts(CHECK, at(f"2026-{silent}")) == []
    assert table.verdicts(CHECK, at(f"2026-{late}")) == [("batch-late", "warning", None)]


def test_running_the_plan_on_a_stopped_table_leaves_it_critical(warehouse):
    warehouse.configure(defaults={"freshness": "26h"})
    table = nightly_table(warehouse, range(4, 15), files=20, size=MIB)
    steps = planned(warehouse).steps
    assert len(steps) == 11
    for position, step in enumerate(steps):
        table.remove(step.partition)
        table.load(step.partition, NOON + 20 * position, files=1, size=20 * MIB)
    [finding] = table.findings(now=NOON + 5 * MINUTE)
    assert (finding.reason, finding.severity) == ("freshness", "critical")
    assert finding.evidence["last_data"] == at("2026-05-17")


def test_a_stopped_table_without_dates_is_not_rewritten_since_that_would_hide_the_stop(warehouse):
    warehouse.configure(defaults={"freshness": "26h"})
    warehouse.table(keys=()).load("", NOON - 3 * DAY, files=30, size=MIB)
    plan = planned(warehouse)
    assert plan.steps == []
    assert any("would look like new data" in omission.reason for omission in plan.omissions)


def test_fridays_data_may_always_wait_for_monday(warehouse):
    table = warehouse.table()
    for back in range(6, 40):  # Up to a Thursday.
        if (weekday := clock(NOON - back * DAY).weekday()) < 5:
            table.load(day(back), NOON - (back - (3 if weekday == 4 else 1)) * DAY - 10 * HOUR)
    assert table.verdicts(CHECK, at("2026-05-18 03:00")) == []
    assert table.verdicts(CHECK, at("2026-05-18 05:00")) == [("batch-late", "warning", None)]


def test_loads_on_most_days_but_with_no_pattern_get_a_wide_bound(warehouse):
    table = nightly_table(warehouse, [back for back in range(4, 40) if back % 3])
    assert table.verdicts(CHECK) == []
    assert table.verdicts(CHECK, NOON + 7 * DAY) == [("batch-late", "warning", None)]


def test_the_newest_loads_show_the_habit_where_older_ones_were_compacted(warehouse):
    table = nightly_table(warehouse, range(2, 6))
    for back in range(6, 30):
        table.load(day(back), NOON - (back - 5) * DAY)
    assert table.verdicts(CHECK) == [("batch-late", "warning", None)]


def test_a_late_load_that_came_by_itself_is_new_data(warehouse):
    warehouse.configure(defaults={"freshness": "26h"})
    table = nightly_table(warehouse, [30])
    table.load(day(5), NOON - HOUR)
    assert table.verdicts(CHECK) == []


def test_a_format_without_dates_is_judged_by_the_pace_of_its_commits(warehouse):
    table, hudi = hudi_table(warehouse, NOON - 3 * DAY)
    for back in range(0, 30 * HOUR, 10 * MINUTE):
        hudi.commit(NOON - back, ["region=cn"])
    assert table.verdicts(CHECK, NOON + 25 * MINUTE) == []
    assert table.verdicts(CHECK, NOON + 35 * MINUTE) == [("stream-quiet", "warning", None)]


def test_a_late_table_names_the_attempt_that_did_not_commit(warehouse):
    table = nightly_table(warehouse, range(2, 20))
    table.write(f"{day(5)}/_temporary/0/part-0", 100, NOON - 4 * DAY)
    assert "_temporary" not in table.findings("stale-table")[0].advice
    table.write(f"{day(1)}/_temporary/0/part-0", 100, NOON - 9 * HOUR)
    assert f"{day(1)}/_temporary was last touched 9 h ago" in table.findings("stale-table")[0].advice


@pytest.mark.parametrize("rest", ["67", "5", "34"])
def test_a_stream_is_reported_as_soon_whichever_days_it_rests(warehouse, rest):
    stop = NOON - DAY  # A Tuesday.
    table, sink = hourly_stream(warehouse, hours=16 * 24, checkpoint=20 * MINUTE)
    sink.traffic = lambda time: [time] * (spell(time, "%u") not in rest and time < stop)
    sink.run(stop + 50 * MINUTE)
    assert table.verdicts(CHECK) == []
    assert table.verdicts(CHECK, stop + 70 * MINUTE) == [("stream-quiet", "warning", None)]


@pytest.mark.parametrize(
    ("began", "touched", "is_late"), [(HOUR, 60, False), (5 * HOUR, 60, True), (4 * HOUR, 3 * HOUR, True)]
)
def test_a_job_that_is_running_gets_a_runs_time(warehouse, began, touched, is_late):
    table = nightly_table(warehouse, range(2, 20))
    for age in began, touched:
        table.write(f"_temporary/0/part-{age}", MIB, NOON - age)
    assert bool(table.findings(CHECK)) is is_late


def test_a_table_that_was_reported_late_stays_so_until_the_retry_has_delivered(warehouse):
    table = nightly_table(warehouse, range(2, 20))
    [late] = table.findings(CHECK)
    table.write("_temporary/0/part-0", MIB, NOON)
    assert table.findings(CHECK, NOON + 5 * MINUTE) == table.findings(CHECK, NOON + HOUR) == [late]
    table.load(day(1), NOON + HOUR)
    assert table.findings(CHECK, NOON + HOUR + MINUTE) == []


@pytest.mark.parametrize(
    ("parameters", "severity"),
    [
        ({"deprecated": "2026-05"}, "info"),
        ({"lifecycle": "Deprecated"}, "info"),
        ({"comment": "Orders. This table is deprecated."}, "info"),
        ({"deprecated": "false"}, "warning"),
        ({"comment": "Replaces the deprecated orders table"}, "warning"),
    ],
)
def test_a_deprecated_table_is_meant_to_stop(warehouse, parameters, severity):
    assert nightly_table(warehouse, range(4, 15), parameters=parameters).verdicts(CHECK) == [
        ("batch-late", severity, None)
    ]


@pytest.mark.parametrize(("twin", "severity"), [(range(1, 9), "info"), (range(4, 9), "warning"), ((), "warning")])
def test_an_old_copy_is_meant_to_stop_only_beside_a_live_twin(warehouse, twin, severity):
    if twin:
        nightly_table(warehouse, twin, "dwd.facts")
    assert nightly_table(warehouse, range(4, 15), "dwd.facts_old").verdicts(CHECK) == [("batch-late", severity, None)]


def test_a_year_of_nightly_appends_to_one_directory(warehouse):
    table = warehouse.table(keys=())
    for back in range(365):
        table.load("", NOON - back * DAY - 10 * HOUR + warehouse.random.uniform(0, HOUR), files=1)
    assert table.verdicts(CHECK, NOON + 15 * HOUR) == []
    assert table.verdicts(CHECK, NOON + 19 * HOUR) == [("batch-late", "warning", None)]


def test_one_load_of_a_few_hours_is_no_habit(warehouse):
    table = warehouse.table(keys=("city",))
    for number in range(10):
        table.load(f"city={number}", NOON - 3 * DAY + number * HOUR)
    assert table.verdicts(CHECK) == []


def test_a_job_that_starts_at_about_midnight_keeps_its_schedule_although_its_dates_do_not(warehouse):
    table, midnight = warehouse.table(), NOON - 12 * HOUR
    for back in range(40):
        time = midnight - back * DAY + (-10 if back in (2, 5, 6, 10, 13, 18, 22, 23, 27, 31, 35) else 10) * MINUTE
        table.load(spell(time), time, files=1)
    assert table.verdicts(CHECK, midnight + 25 * HOUR) == []
    assert table.verdicts(CHECK, midnight + 28 * HOUR) == [("batch-late", "warning", None)]


def test_a_nightly_job_that_strays_by_ten_hours_is_late_before_its_following_run(warehouse):
    table = warehouse.table()
    for back in range(1, 41):
        table.load(day(back), NOON - (back - 1) * DAY - (0 if back % 3 == 0 else 10) * HOUR)
    assert table.verdicts(CHECK, NOON + DAY) == []
    assert table.verdicts(CHECK, NOON + 38 * HOUR) == [("batch-late", "warning", None)]


def test_an_outage_that_began_with_a_stutter_counts_once(warehouse):
    table, run, outage = warehouse.table(keys=("dt", "hr")), warehouse.new_id(), NOON - 4 * DAY - 5 * HOUR
    for number, time in enumerate(range(int(NOON - 6 * DAY), int(NOON), 5 * MINUTE)):
        if not any(start < (time - outage) / MINUTE < end for start, end in ((-55, -30), (-25, 0), (0, 300))):
            table.write(f"{spell(time, 'dt=%Y-%m-%d/hr=%H')}/part-{run}-0-{number}", 100 * MIB, time)
    assert table.verdicts(CHECK, NOON + 10 * MINUTE) == []
    assert table.verdicts(CHECK, NOON + 2 * HOUR) == [("stream-quiet", "warning", None)]
