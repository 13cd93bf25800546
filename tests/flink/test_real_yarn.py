"""Jobs are found through real ResourceManagers. The JobManager behind them is the stand-in."""

import time

import pytest

from tests.lab import Kdc
from tests.lab.yarn import Application, resource_managers
from tests.support.command import monitor

pytestmark = pytest.mark.clusters


@pytest.fixture(scope="module")
def managers():
    standby, active = resource_managers()
    with standby, active:
        active.activate()
        yield standby, active


def ask(warehouse, **sources):
    warehouse.configure(flink=sources | {"timeout": "2 min"})


def test_a_job_is_found_past_a_standby_and_its_failure_is_read_from_yarn(warehouse, new_server, table, managers):
    standby, active = managers
    server = new_server()
    job = server.add()
    with Application(active, server.url) as application, Application(active, server.url, "SPARK"):
        ask(warehouse, yarn=[standby.url])
        assert f"redirects to {active.url}" in table.audit().not_run["flink-job"]

        ask(warehouse, yarn=[standby.url, active.url])
        result = table.audit()
        assert (result.job.id, result.job.application, table.alarms()) == (job.id, application.id, set())

        application.end("FAILED", "Container killed for exceeding memory limits\nand more")
        [finding] = table.findings("flink-job", now=time.time())
        assert finding.reason == "job-failed"
        assert finding.message.endswith(": Container killed for exceeding memory limits")


def test_a_job_manager_is_read_through_the_real_proxy(warehouse, new_server, table, managers):
    server = new_server()
    job = server.add(lags={"currentFetchEventTimeLag": 7200})
    with Application(managers[1], server.url) as application:
        ask(warehouse, urls=f"{managers[1].url}/proxy/{application.id}/#/overview")
        assert (table.audit().job.id, table.alarms()) == (job.id, {("flink-job", "source-lag")})
        application.end("SUCCEEDED")


def test_the_other_manager_answers_after_a_fail_over(warehouse, new_server, table, managers):
    standby, active = managers
    server = new_server()
    job = server.add()
    ask(warehouse, yarn=[active.url, standby.url])
    active.kill()
    standby.activate()
    with Application(standby, server.url):
        assert table.audit().job.id == job.id


def test_a_manager_that_demands_kerberos_gets_the_monitors_login(tmp_path):
    pytest.importorskip("gssapi")
    with Kdc() as kdc:
        keytab = kdc.add_principal("monitor")
        manager, unused = resource_managers(kdc)
        unused.close()
        with manager:
            manager.activate()
            (tmp_path / "t").mkdir()
            (tmp_path / "t/part-0").write_text("x")
            config = tmp_path / "monitor.yml"
            config.write_text(f"flink: {{yarn: '{manager.url}', timeout: 2 min}}\n")
            refused = monitor("doctor", tmp_path / "t", "-c", config)
            assert refused.returncode == 3 and "kinit" in refused.stdout, refused.stdout
            config.write_text(f"{config.read_text()}kerberos: {{principal: monitor@{kdc.realm}, keytab: {keytab}}}\n")
            assert "YARN: 0 Flink applications answered" in monitor("doctor", tmp_path / "t", "-c", config).stdout
