"""The job, as the real command shows it."""

import json
import time
from contextlib import closing

import pytest

from tests.flink.stand_in import StandIn
from tests.lab.tools import free_port
from tests.support.command import monitor, report

NAME = "insert-into_hive.ods.orders,<script>\x1b[2J"


@pytest.fixture
def server():
    with closing(StandIn(time.time)) as server:
        yield server


@pytest.fixture
def folder(tmp_path):
    partition = tmp_path / "ods.db/orders" / time.strftime("dt=%Y-%m-%d", time.gmtime())
    partition.mkdir(parents=True)
    (partition / "part-7b806f39-8d4e-4873-a53b-ef84081f46ee-0-0").write_text("x")
    return tmp_path


@pytest.fixture
def flags(server, tmp_path_factory):
    config = tmp_path_factory.mktemp("config") / "monitor.yml"
    config.write_text("flink: {timeout: 1 min}")
    return "--config", config, "--flink", server.url


def test_every_report_gives_the_job_and_its_link(server, folder, flags):
    job = server.add(NAME)
    job.end("CANCELED")
    link = f"{server.url}/#/job/{job.id}/overview"
    document = report(folder, *flags)
    wanted = {"id": job.id, "state": "CANCELED", "url": link, "checkpoint_interval_seconds": 300}
    assert document["exit"] == 1 and wanted.items() <= document["tables"][0]["job"].items()
    for command in ("once",), ("explain",), ("once", "-o", "html"):
        output = monitor(*command, folder, *flags).stdout
        assert link in output and "\x1b" not in output
    assert "orders,<script>" not in output


def test_an_unreachable_flink_is_named_and_changes_no_exit_code(folder, flags):
    result = monitor("once", folder, *flags, "--flink", f"127.0.0.1:{free_port()}")
    assert result.stderr == ""
    assert result.returncode == 0 and "Flink could not be asked" in " ".join(result.stdout.split())


def test_doctor_tries_each_source_and_lists_the_jobs_without_a_table(server, folder, flags):
    matched, stray = server.add(), server.add("clicks to kafka")
    result = monitor("doctor", folder, *flags, "--flink", f"127.0.0.1:{free_port()}")
    output = " ".join(result.stdout.split())
    assert result.returncode == 3 and "connection refused Fix: Nothing listens there" in output
    assert f"({stray.id}) matches no table" in output and matched.id not in output


def test_the_demo_says_that_its_job_is_a_sample():
    tables = json.loads(monitor("demo", "-o", "json").stdout)["tables"]
    [table] = [table for table in tables if table["job"]]
    [finding] = [each for each in table["findings"] if each["check"] == "flink-job"]
    assert "(a sample)" in finding["message"] and table["job"]["url"] is None
