from datetime import timedelta, timezone

import pytest

from monitor.flink import options as flink
from tests.support.sink import BOTH_POLICIES, DAILY, Sink, hourly_stream
from tests.support.warehouse import DAY, HOUR, MINUTE, NOON, day, nightly_table

CHECK = "missing-success"


def mark(table, days, marker="_SUCCESS"):
    for back in days:
        table.write(f"{day(back)}/{marker}", 0, NOON - (back - 1) * DAY - 9.5 * HOUR)


def test_a_promised_marker_is_due_fifteen_minutes_after_the_delay(warehouse):
    table, sink = hourly_stream(warehouse)
    sink.watermark_stop = NOON - 1
    sink.run(NOON + 14 * MINUTE)
    assert table.verdicts(CHECK) == []
    sink.run(NOON + 16 * MINUTE)
    assert table.verdicts(CHECK) == [("commit-stalled", "critical", "dt=2026-05-20/hr=11")]


def test_under_process_time_it_is_due_while_the_partition_is_still_open(warehouse):
    table = warehouse.table(parameters=BOTH_POLICIES | {flink.DELAY: "5 min"})
    sink = Sink(table, NOON, DAILY, checkpoint=MINUTE, delay=5 * MINUTE)
    sink.marks = False
    sink.run(NOON + 20 * MINUTE)
    assert table.verdicts(CHECK) == []
    sink.run(NOON + 22 * MINUTE)
    assert table.verdicts(CHECK) == [("commit-stalled", "critical", day(0))]


def test_checkpoints_further_apart_than_the_grace_are_waited_for(warehouse):
    table, sink = hourly_stream(warehouse, checkpoint=25 * MINUTE)
    for minute in range(0, 300, 5):
        sink.run(NOON + minute * MINUTE)
        assert table.alarms() == set()


def test_a_hole_before_a_committed_partition_is_a_lost_commit_until_it_is_history(warehouse):
    table = nightly_table(warehouse)
    mark(table, set(range(1, 15)) - {3, 12})
    assert table.verdicts(CHECK) == [("lost-commit", "info", day(12)), ("lost-commit", "warning", day(3))]


def test_a_stall_is_only_a_warning_where_marker_use_is_inferred(warehouse):
    table = nightly_table(warehouse)
    mark(table, range(2, 15))
    assert table.verdicts(CHECK) == [("commit-stalled", "warning", day(1))]


def test_a_delay_that_only_the_job_knows_is_learnt_from_its_markers(warehouse):
    table, sink = hourly_stream(warehouse, parameters={})
    sink.watermark_lag = 2 * HOUR
    for minute in range(0, 60, 7):
        sink.run(NOON + minute * MINUTE)
        assert table.alarms() == set()
    sink.watermark_stop = NOON - 1.5 * HOUR
    sink.run(NOON + 1.5 * HOUR)
    assert table.verdicts(CHECK) == [("commit-stalled", "warning", "dt=2026-05-20/hr=10")]


def test_markers_that_a_rewrite_restored_do_not_excuse_a_stall(warehouse):
    table = nightly_table(warehouse, [1, 2])
    mark(table, [2])
    for back in range(3, 20):
        table.load(day(back), NOON - HOUR)
        table.commit(day(back), NOON - HOUR)
    assert table.verdicts(CHECK) == [("commit-stalled", "warning", day(1))]


def test_a_long_stall_does_not_make_markers_optional(warehouse):
    table = nightly_table(warehouse, register=False)
    mark(table, [13, 14])
    assert len(table.findings(CHECK)) == 12


def test_three_registered_partitions_without_a_marker_do(warehouse):
    table = nightly_table(warehouse)
    mark(table, range(4, 15))
    assert table.verdicts(CHECK) == []


def test_writers_that_never_mark_are_left_alone(warehouse):
    table = nightly_table(warehouse)
    assert table.verdicts(CHECK) == []
    table.write("_SUCCESS", 0, NOON - 10 * HOUR)
    mark(table, [5])
    assert table.verdicts(CHECK) == []


@pytest.mark.parametrize(("written", "missing"), [("_READY", 0), ("_SUCCESS", 14)])
def test_a_custom_marker_name(warehouse, written, missing):
    table = nightly_table(warehouse, parameters=BOTH_POLICIES | {flink.MARKER: "_READY"})
    mark(table, range(1, 15), written)
    assert len(table.findings(CHECK)) == missing


@pytest.mark.parametrize(("setting", "parameters", "missing"), [("required", {}, 2), ("off", BOTH_POLICIES, 0)])
def test_the_setting_overrides_the_evidence(warehouse, setting, parameters, missing):
    warehouse.configure(defaults={"success_marker": setting})
    assert len(nightly_table(warehouse, [1, 2], parameters=parameters).findings(CHECK)) == missing


def test_options_passed_as_job_hints_can_be_configured(warehouse):
    table, sink = hourly_stream(warehouse, parameters=BOTH_POLICIES)
    sink.run(NOON + 40 * MINUTE)
    assert table.findings(CHECK), "the table alone promises a commit at once"
    hints = {flink.TRIGGER: "partition-time", flink.DELAY: "1 h", flink.PATTERN: "$dt $hr:00:00"}
    warehouse.configure(tables={"ods.orders": {"flink_options": hints}})
    assert table.findings(CHECK) == []


def test_flink_commits_nothing_in_an_unpartitioned_table(warehouse):
    table = warehouse.table(keys=(), parameters=BOTH_POLICIES)
    table.load("", NOON - DAY)
    assert table.findings(CHECK) == []


def test_a_habit_of_marking_that_stopped_weeks_ago_is_history_even_in_the_newest_partition(warehouse):
    table = nightly_table(warehouse, register=False)
    mark(table, [13, 14])
    assert table.verdicts(CHECK)[-1] == ("commit-stalled", "info", day(1))


def test_a_promised_commit_is_due_by_the_jobs_own_clock_when_its_zone_is_skewed(warehouse):
    table, sink = hourly_stream(warehouse, zone=timezone(timedelta(hours=-8)))
    sink.run(NOON + 50 * MINUTE)
    assert table.alarms() == {("timezone-skew", "constant-offset")}
