"""What Flink would say of one sample table. No cluster is asked."""

from dataclasses import replace

from monitor.config.policy import Policy
from monitor.flink.jobs.finder import JobFinder
from monitor.model.facts import TableFacts
from monitor.model.job import RUNNING, Checkpoints, Failure, Job, Whereabouts
from monitor.model.text import DAY, MINUTE

TABLE = "ods.payments"


class SampleJobs(JobFinder):
    def __init__(self, now: float) -> None:
        self._now = now

    def with_job(self, facts: TableFacts, policy: Policy, earlier: Job | None) -> TableFacts:
        if facts.table.full_name != TABLE:
            return facts
        checkpoints = Checkpoints(
            interval=10 * MINUTE,
            timeout=10 * MINUTE,
            last_completed=max((each.contents.last_write for each in facts.partitions), default=0.0),
            last_failure=Failure(self._now - 4 * MINUTE, "Checkpoint expired before completing."),
            failed_in_a_row=10,
        )
        started = self._now - 9 * DAY
        job = Job("0" * 32, f"{policy.flink_job} (a sample)", RUNNING, None, self._now, started, started)
        return replace(facts, whereabouts=Whereabouts(job._replace(parallelism=2, checkpoints=checkpoints)))
