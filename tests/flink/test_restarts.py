"""History keeps a table's job through a restart of the monitor, since Flink soon forgets one that has ended."""

import pytest

from tests.flink.test_findings import TRACE, verdicts
from tests.history.support import Watched
from tests.support.warehouse import DAY, HOUR, MINUTE, NOON

GONE = [("job-gone", "critical")]


@pytest.fixture
def warehouse(tmp_path):
    warehouse = Watched(tmp_path, now=NOON + 20 * MINUTE)
    yield warehouse
    warehouse.auditor.close()
    warehouse.history.close()


@pytest.fixture
def job(flink, table):
    job = flink.add()
    assert table.audit().job.id == job.id
    return job


def restart(warehouse):
    warehouse.auditor.close()
    warehouse.restart()


def test_a_failure_that_flink_has_forgotten_is_still_reported(warehouse, flink, table, job):
    job.failures = [(warehouse.now, TRACE)]
    job.end("FAILED")
    table.audit()
    flink.jobs.clear()
    restart(warehouse)
    [finding] = table.findings("flink-job", warehouse.now + 2 * HOUR)
    assert (finding.reason, finding.message.endswith("/ by zero")) == ("job-failed", True)


def test_a_job_that_went_while_the_monitor_was_stopped_has_gone(warehouse, flink, table, job):
    flink.jobs.clear()
    restart(warehouse)
    assert verdicts(table, warehouse.now + 5 * MINUTE) == GONE


def test_after_a_long_stop_fresh_data_may_be_another_jobs(warehouse, flink, sink, table, job):
    flink.jobs.clear()
    sink.run(warehouse.now + DAY)
    restart(warehouse)
    assert verdicts(table, warehouse.now) == []
    assert verdicts(table, warehouse.now + 20 * MINUTE) == GONE


def test_a_job_has_not_gone_because_its_cluster_is_no_longer_asked(warehouse, new_server, table, job):
    warehouse.auditor.close()
    warehouse.configure(flink={"urls": new_server().url, "timeout": "60s"})
    assert (verdicts(table), table.audit().job) == ([], None)
