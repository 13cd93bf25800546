"""Flink's own Prometheus reporter. It exports its counts as gauges, and times in ms."""

import re

COMPLETED = "flink_jobmanager_job_numberOfCompletedCheckpoints"
FAILED = "flink_jobmanager_job_numberOfFailedCheckpoints"
DURATION = "flink_jobmanager_job_lastCheckpointDuration"
LAG = "flink_taskmanager_job_task_operator_currentFetchEventTimeLag"


def job_label(name: str) -> str:
    """A job's name as the reporter spells it, so that our series join with its own."""
    return re.sub(r"[^a-zA-Z0-9:_]", "_", name)
