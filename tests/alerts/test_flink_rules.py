import re
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from monitor.flink.reporter import COMPLETED, DURATION, FAILED, LAG
from tests.alerts.timeline import ALERTS, Timeline, of_table

CAPTURE = Path(__file__).parents[1] / "data/captured/flink-metrics.prom"
TIED = of_table() | {"job_name": "tied"}
UNTIED = {"job_name": "untied"}


@pytest.fixture
def timeline(tmp_path):
    timeline = Timeline(tmp_path, 300)
    timeline.tables("orders", flink_job="tied")
    timeline.tables("calm", flink_job="calm")
    timeline.tables("batch", flink_job="")
    return timeline


def checkpoints(timeline, job, completed, failed):
    timeline.add(COMPLETED, completed, job="flink", job_name=job, job_id="1")
    timeline.add(FAILED, failed, job="flink", job_name=job, job_id="1")


def test_the_rules_read_what_a_real_reporter_exports():
    exported = {family.name: family for family in text_string_to_metric_families(CAPTURE.read_text())}
    used = set(re.findall(r"flink_(?:job|task)manager_\w+", (ALERTS / "prometheus.yml").read_text()))
    # Only CDC sources report the fetch lag. The captured job has its sibling, in the same scope.
    for name in (name.replace("currentFetch", "currentEmit") for name in used):
        assert exported[name].type == "gauge"
        assert exported[name].samples[0].labels["job_name"] == "ods_orders"
    assert used == {COMPLETED, FAILED, DURATION, LAG}


def test_checkpoints_failing(timeline):
    for job in ("tied", "untied"):
        checkpoints(timeline, job, lambda minute: 3 * minute, {0: 0, 60: lambda minute: minute - 60, 180: 120})
    # One failure at a long interval, and a few among very many.
    checkpoints(timeline, "calm", lambda minute: minute // 10, {0: 0, 100: 1})
    checkpoints(timeline, "busy", lambda minute: 30 * minute, lambda minute: minute // 10)
    timeline.expect("FlinkCheckpointsFailing", {60: [], 150: [TIED, UNTIED], 245: []}, "75%")


def test_checkpoints_stalled_by_failures(timeline):
    for job in ("tied", "untied"):
        completed = {0: lambda minute: minute, 60: 60, 120: lambda minute: minute - 59}
        checkpoints(timeline, job, completed, {0: 0, 60: lambda minute: (minute - 60) // 10, 120: 6})
    # An hourly checkpoint, of which one fails.
    checkpoints(timeline, "calm", lambda minute: minute // 60, {0: 0, 85: 1})
    timeline.expect("FlinkCheckpointsStalled", {70: [], 95: [TIED], 119: [TIED], 122: [], 290: []})


def test_a_stalled_job_joins_its_tables_incident_and_never_pages_for_a_low_table(timeline):
    checkpoints(timeline, "tied", 0, 0)
    timeline.table("finding_info", 1, lack="late", incident="ods.source/1")
    timeline.table("priority", {0: None, 150: 1}, priority="low")
    timeline.expect("FlinkCheckpointsStalled", {130: [TIED | {"incident": "ods.source/1"}], 151: []})


def test_checkpoints_never_started(timeline):
    checkpoints(timeline, "tied", {0: 0, 200: lambda minute: minute}, 0)
    # Submitted again, so its count starts afresh under a new id.
    timeline.add(COMPLETED, {0: lambda minute: minute, 100: None}, job_name="calm", job_id="1")
    timeline.add(COMPLETED, {0: None, 102: lambda minute: minute - 102}, job_name="calm", job_id="2")
    timeline.expect("FlinkCheckpointsStalled", {110: [], 130: [TIED], 202: []})


def test_checkpoint_duration_rising(timeline):
    for job in ("tied", "untied"):
        timeline.add(DURATION, {0: 10_000, 150: 90_000, 210: 10_000}, job_name=job)
    timeline.add(DURATION, 120_000, job_name="calm")
    timeline.add(DURATION, {0: 500, 150: 5_000}, job_name="quick")
    timeline.expect("FlinkCheckpointDurationRising", {149: [], 190: [TIED, UNTIED], 230: []}, "1m 30s")


def test_source_lagging(timeline):
    for job in ("tied", "untied"):
        timeline.add(LAG, {0: 800, 30: 600_000, 90: 800}, job_name=job, subtask_index="0")
        timeline.add(LAG, -1, job_name=job, subtask_index="1")
    timeline.add(LAG, {0: -1, 40: 600_000, 50: 5_000}, job_name="calm")
    timeline.expect("FlinkSourceLagging", {29: [], 49: [TIED, UNTIED], 60: [TIED, UNTIED], 90: []}, "10m 0s")


def test_a_job_that_writes_two_tables_alerts_for_each(timeline):
    timeline.tables("refunds", flink_job="tied")
    timeline.add(LAG, 600_000, job_name="tied")
    timeline.expect("FlinkSourceLagging", {20: [TIED, TIED | {"table": "refunds"}]}, "10m 0s")
