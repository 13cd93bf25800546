"""Each fault that Flink can report, and its healthy look-alike."""

import pytest

from monitor.audit.known import RULEBOOK
from monitor.judge.explain.explanation import explain
from tests.formats.lake.written import Lake
from tests.support.sink import BOTH_POLICIES, hourly_stream
from tests.support.warehouse import DAY, HOUR, MIB, MINUTE

TRACE = (
    "org.apache.flink.runtime.JobException: Recovery is suppressed\n\tat a.B(B.java:1)\n"
    "Caused by: java.io.IOException: wrapped\n\tat c.D(D.java:2)\nCaused by: java.lang.ArithmeticException: / by zero\n"
)


def verdicts(table, now=None):
    return [(reason, severity) for reason, severity, _ in table.verdicts("flink-job", now)]


def explained(table, now=None):
    result = table.audit(now)
    return explain(result.view, result.active_findings, RULEBOOK)


def alarming_causes(table, now=None):
    return [cause.name for cause in explained(table, now).causes if cause.severity != "info"]


def test_a_healthy_job_is_shown_and_raises_nothing(flink, table):
    job = flink.add()
    result = table.audit()
    assert (result.job.id, result.job.state, result.job.checkpoint_interval) == (job.id, "RUNNING", 300)
    assert result.job.url == f"{flink.url}/#/job/{job.id}/overview"
    assert table.alarms() == set() and "flink-job" not in result.not_run


@pytest.mark.parametrize(("state", "reason"), [("FAILED", "job-failed"), ("CANCELED", "job-cancelled")])
def test_a_dead_job_is_reported_before_its_files_show_it_and_then_explains_them(warehouse, flink, table, state, reason):
    flink.add().end(state)
    assert table.alarms(warehouse.now + MINUTE) == {("flink-job", reason)}
    assert "at 2026-05-20 12:20, 1 min ago" in table.findings("flink-job")[0].message
    assert ("stuck-inprogress", "writer-stalled") in table.alarms(warehouse.now + 3 * HOUR)
    assert alarming_causes(table) == [reason]
    assert "Flink reports that the job has ended" in table.findings("stuck-inprogress")[0].advice


def test_a_failure_gives_its_first_line_and_its_innermost_cause(warehouse, flink, table):
    flink.add(failures=[(warehouse.now, TRACE)]).end("FAILED")
    [finding] = table.findings("flink-job")
    assert finding.message.endswith("Recovery is suppressed; caused by java.lang.ArithmeticException: / by zero")


def test_an_end_is_remembered_after_flink_forgets_it_until_the_table_is_written(warehouse, flink, sink, table):
    flink.add().end("CANCELED")
    table.audit()
    flink.jobs.clear()
    assert verdicts(table, warehouse.now + 2 * HOUR) == [("job-cancelled", "critical")]
    sink.run(warehouse.now)
    assert verdicts(table) == []
    assert "written since" in table.audit().not_run["flink-job"]


def test_an_old_end_is_history(warehouse, flink, table):
    flink.add().end("CANCELED")
    assert verdicts(table, warehouse.now + 8 * DAY) == [("job-cancelled", "info")]


@pytest.mark.parametrize("state", ["FINISHED", "CANCELED"])
def test_a_savepoint_gives_a_job_time_to_come_back(warehouse, flink, table, state):
    flink.add().end(state, savepoint=True)
    assert verdicts(table, warehouse.now + 14 * MINUTE) == []
    assert verdicts(table, warehouse.now + 2 * MINUTE) == [("job-stopped", "critical")]
    successor = flink.add(started=warehouse.now)
    assert verdicts(table) == [] and table.audit().job.id == successor.id


def test_an_old_savepoint_gives_no_time(warehouse, flink, table):
    job = flink.add()
    job.end("CANCELED")
    job.savepoint = warehouse.now - HOUR
    assert verdicts(table) == [("job-cancelled", "critical")]


def test_a_job_that_read_all_of_its_input_is_no_fault(warehouse, flink, table):
    flink.add().end("FINISHED")
    assert verdicts(table, warehouse.now + HOUR) == []


@pytest.mark.parametrize(
    ("ages", "checkpoint_age", "expected"),
    [
        ((5, 25, 45), 60, [("restart-loop", "warning")]),
        ((5, 25, 45), HOUR, [("restart-loop", "critical")]),
        ((5, 25), 60, []),
        ((300, 310, 320), 330, []),
        ((5, DAY, DAY + 5), 60, []),
    ],
    ids=["new", "stalled", "twice", "recovered", "long-ago"],
)
def test_a_restart_loop(warehouse, flink, table, ages, checkpoint_age, expected):
    flink.add(failures=[(warehouse.now - age, TRACE) for age in ages], last_checkpoint=warehouse.now - checkpoint_age)
    assert verdicts(table) == expected
    assert all("/ by zero" in finding.message for finding in table.findings("flink-job"))


@pytest.mark.parametrize(("age", "expected"), [(MINUTE, []), (HOUR, [("job-not-running", "critical")])])
def test_a_job_that_waits_to_start(warehouse, flink, table, age, expected):
    flink.add(state="CREATED", started=warehouse.now - age, interval=None)
    assert verdicts(table) == expected


@pytest.mark.parametrize("interval", [None, (2**63 - 1) // 1000])
@pytest.mark.parametrize(("age", "severity"), [(MINUTE, "warning"), (HOUR, "critical")])
def test_checkpoints_off(warehouse, flink, table, interval, age, severity):
    flink.add(interval=interval, started=warehouse.now - age)
    assert verdicts(table) == [("checkpoints-off", severity)]


@pytest.mark.parametrize(
    ("failures", "waited", "interval", "severity"),
    [
        (1, 6 * MINUTE, 5 * MINUTE, None),
        (3, 4 * MINUTE, MINUTE, "warning"),
        (1, 20 * MINUTE, 5 * MINUTE, "critical"),
        (1, 70 * MINUTE, HOUR, None),
        (0, 20 * MINUTE, 5 * MINUTE, None),
        (0, 30 * MINUTE, 5 * MINUTE, "critical"),
    ],
)
def test_failing_checkpoints(warehouse, flink, table, failures, waited, interval, severity):
    failed = [(warehouse.now - 10 - number, "Checkpoint expired before completing.") for number in range(failures)]
    flink.add(failed_checkpoints=failed, last_checkpoint=warehouse.now - waited, interval=interval)
    assert verdicts(table) == ([("checkpoints-failing", severity)] if severity else [])
    assert all(("expired" in finding.message) == bool(failures) for finding in table.findings("flink-job"))


def test_failures_before_the_last_checkpoint_do_not_count(warehouse, flink, table):
    flink.add(failed_checkpoints=[(warehouse.now - HOUR - number, "expired") for number in range(5)])
    assert verdicts(table) == []


def test_files_that_wait_under_a_healthy_job_do_not_blame_its_checkpoints(warehouse, flink, table):
    flink.add()
    assert "files-not-finished" in alarming_causes(table, warehouse.now + 3 * HOUR)


@pytest.mark.parametrize("behind", [None, 4 * HOUR])
def test_the_subtask_that_holds_the_watermark_is_named(warehouse, flink, behind):
    table, sink = hourly_stream(warehouse, hours=9)
    sink.watermark_stop = warehouse.now - 4 * HOUR
    sink.run(now := warehouse.now)
    flink.add(parallelism=40, watermarks=[now] * 37 + [behind and now - behind, now, now])
    [finding] = table.findings("flink-job")
    assert (finding.reason, finding.severity, finding.evidence["subtask"]) == ("watermark-held", "warning", 37)
    [cause] = [each for each in explained(table).causes if each.severity != "info"]
    assert (cause.name, cause.severity) == ("watermark-stuck", "critical")
    assert "subtask 37 of Source: kafka[1]" in cause.reasoning


@pytest.mark.parametrize(
    ("ages", "idle", "expected"),
    [
        ((0, 4 * HOUR), (1,), []),
        ((8 * HOUR, 8 * HOUR), (), []),
        ((0, 10 * MINUTE), (), []),
        ((0, 30 * MINUTE), (), [("watermark-held", "info")]),
    ],
    ids=["marked-idle", "another-zone", "a-little", "under-a-partition"],
)
def test_watermarks_that_hold_no_commit_back(warehouse, flink, table, ages, idle, expected):
    flink.add(watermarks=[warehouse.now - age for age in ages], idle=idle)
    assert verdicts(table) == expected


def test_a_table_that_commits_by_the_clock_needs_no_watermark(warehouse, flink):
    table, sink = hourly_stream(warehouse, hours=3, parameters=BOTH_POLICIES, delay=0)
    sink.run(warehouse.now)
    flink.add(watermarks=[warehouse.now, None])
    assert verdicts(table) == []


@pytest.mark.parametrize(
    ("lags", "zone", "seconds"),
    [
        ({"currentFetchEventTimeLag": 2 * HOUR}, "UTC", 7200),
        ({"currentEmitEventTimeLag": 2 * HOUR}, "UTC", 7200),
        ({"currentFetchEventTimeLag": 3, "currentEmitEventTimeLag": 2 * HOUR}, "UTC", None),
        ({"currentFetchEventTimeLag": -0.001}, "UTC", None),
        ({"currentEmitEventTimeLag": 3 * HOUR + 2}, "America/Sao_Paulo", None),
    ],
)
def test_a_lagging_source(warehouse, flink, table, lags, zone, seconds):
    warehouse.configure(flink={"urls": flink.url, "timeout": "60s"}, defaults={"timezone": zone})
    flink.add(lags=lags)
    assert [each.evidence["lag_seconds"] for each in table.findings("flink-job")] == ([seconds] if seconds else [])


def test_a_forecast_uses_the_jobs_interval_where_one_file_shows_none(warehouse, flink):
    table, sink = hourly_stream(warehouse, hours=0.1, parallelism=16, size=MIB)
    sink.run(warehouse.now)
    assert explained(table).writer.roll_interval is None
    flink.add(parallelism=24)
    explanation = explained(table)
    assert (explanation.writer.roll_interval, explanation.writer.parallelism) == (300, 24)
    assert explanation.now.per_day


@pytest.mark.parametrize(("interval", "is_advised"), [(5 * MINUTE, True), (HOUR, False)])
def test_advice_never_shortens_the_jobs_checkpoint_interval(warehouse, flink, interval, is_advised):
    table, sink = hourly_stream(warehouse, hours=5, parallelism=16, size=MIB)
    sink.run(warehouse.now)
    flink.add(parallelism=16, interval=interval)
    explanation = explained(table)
    [roll] = [change for change in explanation.changes if change.name == "roll-interval"]
    assert ("execution.checkpointing.interval" in roll.settings) == is_advised
    assert ("the job's checkpoint interval" in explanation.causes[0].reasoning) == is_advised
    assert any("checkpoints every 1 h" in caveat for caveat in explanation.caveats) != is_advised


@pytest.mark.parametrize(("settings", "fires"), [({}, False), ({"flink_job": "insert-into_starrocks.lake.t"}, True)])
def test_a_nightly_table_is_not_blamed_for_a_job_that_only_shares_its_name(warehouse, flink, settings, fires):
    warehouse.configure(flink={"urls": flink.url, "timeout": "60s"}, defaults=settings)
    lake = Lake(warehouse, "delta").nightly()
    flink.add("insert-into_starrocks.lake.t").end("CANCELED")
    assert verdicts(lake.table) == [("job-cancelled", "critical")] * fires


@pytest.mark.parametrize(("state", "severity"), [("CANCELED", "info"), ("FAILED", "critical")])
def test_a_deprecated_tables_job_may_be_retired(flink, table, state, severity):
    table.record.parameters["deprecated"] = "true"
    flink.add().end(state)
    assert [each for _, each in verdicts(table)] == [severity]
