"""What a running job needs is never offered for removal."""

import pytest

from tests.advice.support import printed
from tests.support.warehouse import DAY, HOUR
from tests.usage.support import fill, reclaim, withheld

APPLICATION = "application_1700000000000_0001"
STAGING = [
    f"/user/etl/.flink/{APPLICATION}",
    f"/user/etl/.sparkStaging/{APPLICATION}",
    "/user/etl/.staging/job_1700000000000_0001",
]


def checkpoints(warehouse, job_id):
    for folder in "chk-9", "shared", "taskowned":
        fill(warehouse, f"/ck/{job_id}/{folder}")
    return f"/ck/{job_id}"


def refuse(handler):
    return handler.answer(status=503)


def test_a_running_jobs_checkpoints_stay_however_old_with_those_it_was_restored_from(warehouse, flink, table):
    dead, parent = flink.add("dead"), flink.add("parent")
    dead.end("FAILED"), parent.end("CANCELED")
    running = flink.add("idle", interval=None)
    flink.add("restored", restored_from=f"hdfs://other-name/ck/{parent.id}/chk-9")
    folders = [checkpoints(warehouse, job.id) for job in (dead, parent, running)]
    assert list(reclaim(warehouse, "scratch")) == folders[:1]
    reasons = withheld(warehouse)
    assert "restored" in reasons["scratch", folders[1]] and running.id in reasons["scratch", folders[2]]


@pytest.mark.parametrize("folder", STAGING)
def test_a_running_applications_staging_stays(warehouse, flink, table, folder):
    fill(warehouse, folder)
    fill(warehouse, f"{folder.rpartition('/')[0]}/application_1700000000000_0002", time=warehouse.now - HOUR)
    warehouse.configure(flink={"yarn": flink.url, "timeout": "60s"})
    app = flink.add_application(applicationType="SPARK")
    assert withheld(warehouse) == {("scratch", folder): f"{APPLICATION} is running"}
    app["state"] = "FINISHED"
    assert list(reclaim(warehouse, "scratch")) == [folder]


def test_a_job_manager_says_which_application_it_is(warehouse, flink, table):
    fill(warehouse, STAGING[0])
    assert reclaim(warehouse, "scratch")
    flink.config["high-availability.cluster-id"] = APPLICATION
    assert reclaim(warehouse, "scratch") == {}


@pytest.mark.parametrize("unanswered", ["/jobs/overview", "/checkpoints"])
def test_a_flink_that_cannot_be_asked_withholds_only_what_a_job_could_need(warehouse, flink, table, unanswered):
    flink.add()
    needed = {checkpoints(warehouse, "c" * 32), STAGING[0]}
    fill(warehouse, STAGING[0])
    fill(warehouse, "/user/etl/.flink/new", time=warehouse.now)
    fill(warehouse, "/tmp/hive/etl/old")
    flink.misbehave = lambda handler: handler.path.endswith(unanswered) and refuse(handler)
    assert list(reclaim(warehouse, "scratch")) == ["/tmp/hive/etl"]
    assert {path for (_, path), reason in withheld(warehouse).items() if "could not be asked" in reason} == needed


def test_a_plan_removes_in_progress_files_only_when_no_job_can_come_back(warehouse, flink, sink, table):
    sink.restart()
    sink.run(warehouse.now + DAY / 4)
    assert " -rm " in printed(warehouse)
    flink.add()
    assert " -rm " not in (plan := printed(warehouse)) and "is running" in plan
    flink.jobs.clear()
    flink.misbehave = refuse
    assert " -rm " not in (plan := printed(warehouse)) and "HTTP 503" in plan
