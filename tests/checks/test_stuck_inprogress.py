import pytest

from monitor.flink import options as flink
from tests.support.sink import hourly_stream
from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, NOON, day

CHECK = "stuck-inprogress"
RUN = "1e475c2a-76b0-4212-ba2a-4154e2a22dd2"


def reasons(table, now=None):
    return {(finding.reason, finding.severity) for finding in table.findings(CHECK, now)}


@pytest.mark.parametrize(("checkpoint", "patience"), [(MINUTE, 15 * MINUTE), (10 * MINUTE, 50 * MINUTE)])
def test_a_stall_takes_fifteen_minutes_or_five_usual_gaps(warehouse, checkpoint, patience):
    table, sink = hourly_stream(warehouse, hours=6, checkpoint=checkpoint)
    sink.run(NOON).checkpoints_work = False
    sink.run(NOON + patience - MINUTE)
    assert reasons(table) == set()
    sink.run(NOON + patience + MINUTE)
    assert reasons(table) == {("writer-stalled", "critical")}
    sink.checkpoints_work = True
    sink.run(NOON + patience + 11 * MINUTE)
    assert reasons(table) == set()


@pytest.mark.parametrize(("options", "patience"), [({}, HOUR), ({flink.ROLLOVER: "2 h"}, 4 * HOUR)])
def test_with_no_history_it_takes_an_hour_or_two_rollovers(warehouse, options, patience):
    table = warehouse.table(parameters=options)
    table.write(f"{day(0)}/.part-{RUN}-0-0.inprogress.{RUN}", 0, NOON)
    assert reasons(table, NOON + patience - MINUTE) == set()
    assert reasons(table, NOON + patience + MINUTE) == {("writer-stalled", "critical")}
    assert reasons(table, NOON + 8 * DAY) == {("writer-stalled", "info")}


@pytest.mark.parametrize(("running", "advice"), [(True, "checkpoints are on"), (False, "probably stopped")])
def test_a_dead_job_is_told_from_failing_checkpoints(warehouse, running, advice):
    table, sink = hourly_stream(warehouse, hours=6)
    sink.run(NOON + 20 * MINUTE).checkpoints_work = False
    if running:
        sink.run(NOON + 2 * HOUR)
    findings = [each for each in table.findings(now=NOON + 2 * HOUR) if each.severity == "critical"]
    assert {each.check for each in findings} == {CHECK, "missing-success", "unregistered-partition"}
    assert all(advice in each.advice for each in findings)


def test_a_crash_loop_is_not_progress(warehouse):
    table, sink = hourly_stream(warehouse, hours=6, checkpoint=MINUTE)
    sink.run(NOON).checkpoints_work = False
    for minute in range(2, 20, 2):
        sink.restart()
        sink.run(NOON + minute * MINUTE)
    assert reasons(table) == {("writer-stalled", "critical")}


def test_the_first_file_after_a_lull_is_young(warehouse):
    table, sink = hourly_stream(warehouse, hours=12, checkpoint=MINUTE)
    sink.traffic = lambda time: [] if NOON - 5 * HOUR < time < NOON else [time]
    sink.run(NOON + 30)
    assert table.audit().totals.unfinished_files == 1
    assert reasons(table) == set()


def test_files_that_a_restart_left_behind_are_orphans_after_an_hour(warehouse):
    table, sink = hourly_stream(warehouse, hours=6)
    sink.run(NOON).restart()
    for elapsed, expected in ((55 * MINUTE, None), (65 * MINUTE, "warning"), (8 * DAY, "info")):
        sink.run(NOON + elapsed)
        assert table.verdicts(CHECK) == ([("orphaned", expected, "dt=2026-05-20/hr=12")] if expected else [])


def test_a_rewrite_of_old_partitions_does_not_hide_a_stall(warehouse):
    table, sink = hourly_stream(warehouse)
    sink.run(NOON).checkpoints_work = False
    sink.run(NOON + 2 * HOUR)
    for partition in ("dt=2026-05-19/hr=09", "dt=2026-05-20/hr=11"):
        table.load(partition, NOON + 2 * HOUR - MINUTE)
    assert reasons(table) == {("writer-stalled", "critical")}


@pytest.mark.parametrize(
    ("age", "merged", "fires"), [(2 * HOUR, False, True), (2 * HOUR, True, False), (50 * MINUTE, False, False)]
)
def test_uncompacted_files(warehouse, age, merged, fires):
    table = warehouse.table()
    table.write(f"{day(0)}/.uncompacted-part-{RUN}-0-7", MIB, NOON - age)
    table.write(f"{day(0)}/compacted-part-{RUN}-0-6", MIB, NOON - age + (2 if merged else -60))
    assert reasons(table) == ({("compaction-stalled", "critical")} if fires else set())


@pytest.mark.parametrize(
    "name", ["FlumeData.1779000000000.tmp", "_part-0-0.in-progress", "_part-0-0.pending", f"_part-0-0_tmp_{RUN}"]
)
def test_other_writers_unfinished_files(warehouse, name):
    table = warehouse.table()
    table.write(f"{day(0)}/{name}", MIB, NOON - 2 * HOUR)
    assert reasons(table) == {("writer-stalled", "critical")}
    assert table.audit().totals.files == 0


def test_a_job_that_still_opens_files_is_an_outage_however_long_ago_it_finished_one(warehouse):
    table = warehouse.table()
    for back in (10, 0):
        table.write(f"{day(back)}/.part-{RUN}-0-{back}.inprogress.{RUN}", 0, NOON - back * DAY - 2 * HOUR)
    assert table.verdicts(CHECK) == [("writer-stalled", "info", day(10)), ("writer-stalled", "critical", day(0))]
