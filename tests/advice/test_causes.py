"""The symptoms of one fault read as one story."""

import pytest

from monitor.flink import options as flink
from tests.support.sink import PARTITION_TIME, hourly_stream
from tests.support.warehouse import HOUR, MINUTE, NOON, Warehouse

from .support import causes, explained


@pytest.fixture
def stream():
    table, sink = hourly_stream(Warehouse())
    return table, sink.run(NOON + 30 * MINUTE)


def test_a_healthy_stream_has_no_cause_and_no_advice(stream):
    explanation = explained(stream[0])
    assert (explanation.causes, explanation.changes, explanation.caveats) == ([], [], [])
    assert explanation.commit_lag == 5 * MINUTE


def test_stuck_files_no_marker_and_no_registration_are_failing_checkpoints(stream):
    table, sink = stream
    sink.checkpoints_work = False
    sink.run(NOON + 3 * HOUR)
    [cause] = explained(table).causes
    assert (cause.title, cause.severity) == ("Checkpoints are failing", "critical")
    assert {"stuck-inprogress", "missing-success", "unregistered-partition"} <= {each.check for each in cause.findings}
    assert len(cause.findings) == len(table.findings())


def test_a_dead_job_is_told_from_failing_checkpoints_once_it_misses_a_partition(stream):
    table, _ = stream
    table.warehouse.now = NOON + 59 * MINUTE
    assert [cause.title for cause in explained(table).causes] == ["Checkpoints are failing, or the job has stopped"]
    table.warehouse.now = NOON + 3 * HOUR
    assert causes(table) == ["writer-stopped"]


def test_a_file_begun_just_before_another_subtask_closed_its_last_is_no_orphan(stream):
    """As a real job left it: subtasks reach a checkpoint some milliseconds apart."""
    table, sink = stream
    table.write("dt=2026-05-20/hr=12/.part-1-7.inprogress.1", 0, sink.clock - 0.008)
    table.warehouse.now = NOON + 3 * HOUR
    assert causes(table) == ["writer-stopped"]


def test_a_watermark_that_stopped_before_the_checkpoints_is_a_second_cause(stream):
    table, sink = stream
    sink.watermark_stop = sink.clock
    sink.run(NOON + 4 * HOUR)
    assert causes(table) == ["watermark-stuck"]
    sink.checkpoints_work = False
    sink.run(NOON + 6 * HOUR)
    assert causes(table) == ["checkpoints-failing", "watermark-stuck"]


def test_commits_that_are_always_eight_hours_late_are_not_a_stuck_watermark():
    table, sink = hourly_stream(Warehouse())
    sink.watermark_lag = 8 * HOUR
    sink.run(NOON)
    assert causes(table) == ["watermark-zone"]


def test_an_extractor_that_throws_explains_the_missing_commits():
    table, sink = hourly_stream(Warehouse(), hours=5, pattern="dt=%Y%m%d/hr=%H")
    sink.marks = sink.registers = False
    sink.run(NOON)
    [cause] = explained(table).causes
    assert (cause.name, cause.severity) == ("extractor-throws", "critical")
    assert "yyyyMMdd HH" in cause.fix


def test_a_policy_without_metastore_explains_the_unregistered_partitions():
    table, sink = hourly_stream(Warehouse(), parameters=PARTITION_TIME | {flink.POLICY: "success-file"})
    sink.registers = False
    sink.run(NOON)
    assert causes(table) == ["no-metastore-policy"]


def test_a_hole_in_both_markers_and_partitions_is_one_lost_commit(stream):
    table, _ = stream
    table.remove("dt=2026-05-20/hr=03/_SUCCESS")
    del table.registered["dt=2026-05-20/hr=03"]
    assert causes(table) == ["lost-commit"]
