"""The real command asks real clusters of three versions of Flink why their jobs are unwell."""

import json
import time

import pytest
import yaml

from monitor.flink import options as flink
from tests.lab import wait_for
from tests.support.command import monitor

from .flink import Flink
from .flink_cluster import PATIENCE, SqlCluster
from .flink_sql import literal
from .lake.engines import FLINK_JARS
from .watching import ANY_SIZE, causes_in

pytestmark = pytest.mark.writers

VERSIONS = ("1.20.3", "2.1.0", "1.14.6")
OPTIONS = {flink.POLICY: "success-file", flink.TRIGGER: "partition-time", flink.PATTERN: "$dt 00:00:00"}
CHECKPOINTS = {"execution.checkpointing.interval": "3 s", "parallelism.default": 1}
NO_RESTARTS = {"restart-strategy": "none"}
RESTARTS = {"restart-strategy.fixed-delay.attempts": 1000, "restart-strategy.fixed-delay.delay": "4 s"}
RESTARTS |= dict.fromkeys(("restart-strategy", "restart-strategy.type"), "fixed-delay")
EXPIRING = {"execution.checkpointing.timeout": "1 s", "execution.checkpointing.tolerable-failed-checkpoints": 10**6}
NOW = "CAST(LOCALTIMESTAMP AS TIMESTAMP(3))"
# A sequence deals its numbers out in turn, so the odd ones are subtask 1's.
STOPPED_IN_SUBTASK_1 = f"CASE WHEN MOD(n, 2) = 0 THEN {NOW} ELSE TIMESTAMP '2020-01-01 00:00:00.000' END"


def events(clock=NOW):
    return (
        f"CREATE TEMPORARY TABLE events (n INT, ts AS {clock}, WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen', "
        "'rows-per-second' = '2', 'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '20000')"
    )


def write_files(cluster, name, value="n", source=None, settings=CHECKPOINTS):
    options = OPTIONS | {"connector": "filesystem", "format": "json", flink.ROLLOVER: "1 s"}
    options |= {"path": (cluster.warehouse / "ods.db" / name).as_uri(), "sink.rolling-policy.check-interval": "1 s"}
    pairs = ", ".join(f"{literal(key)} = {literal(text)}" for key, text in options.items())
    # A job that fails on its first row never makes a directory.
    (cluster.warehouse / "ods.db" / name / time.strftime("dt=%Y-%m-%d", time.gmtime())).mkdir(
        parents=True, exist_ok=True
    )
    statements = [
        "CREATE DATABASE ods",
        source or events(),
        f"CREATE TABLE ods.{name} (n INT, dt STRING) PARTITIONED BY (dt) WITH ({pairs})",
        f"INSERT INTO ods.{name} SELECT {value}, DATE_FORMAT(LOCALTIMESTAMP, 'yyyy-MM-dd') FROM events",
    ]
    return cluster.submit(statements, NO_RESTARTS | settings)


def explain(cluster, target, *flags, **policy):
    config = cluster.directory / "monitor.yaml"
    policy = ANY_SIZE | {"flink_options": OPTIONS} | policy
    config.write_text(yaml.safe_dump({"defaults": policy, "flink": {"timeout": "2 min"}}))
    result = monitor("explain", target, "-o", "json", "-c", config, "--flink", cluster.url, *flags, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def explain_files(cluster, name, **policy):
    return explain(cluster, cluster.warehouse / "ods.db" / name, **policy)


def reported(explanation):
    [finding] = [each for each in explanation["findings"] if each["check"] == "flink-job"]
    return finding


@pytest.fixture(scope="module", params=VERSIONS)
def cluster(request):
    with SqlCluster(request.param) as cluster:
        yield cluster


def test_a_job_is_healthy_through_a_savepoint_restart_and_dead_once_cancelled(cluster):
    first = write_files(cluster, "orders", settings=CHECKPOINTS | {"parallelism.default": 2})
    cluster.wait_for_checkpoints(first)
    healthy = explain_files(cluster, "orders")
    assert causes_in(healthy) == [] and "flink-job" not in healthy["not_run"]
    wanted = {"id": first, "state": "RUNNING", "checkpoint_interval_seconds": 3, "parallelism": 2}
    assert wanted.items() <= healthy["job"].items()

    savepoint = cluster.stop(first)
    stopped = explain_files(cluster, "orders")
    assert (causes_in(stopped), stopped["job"]["state"]) == ([], "FINISHED")
    assert "job-stopped" in causes_in(explain_files(cluster, "orders", stall_after="1ms"))

    restore = dict.fromkeys(("execution.savepoint.path", "execution.state-recovery.path"), savepoint)
    second = write_files(cluster, "orders", settings=CHECKPOINTS | {"parallelism.default": 2} | restore)
    cluster.wait_for_checkpoints(second)
    assert cluster.ask(second, "/checkpoints")["latest"]["restored"]
    restarted = explain_files(cluster, "orders")
    assert (causes_in(restarted), restarted["job"]["id"]) == ([], second)

    cluster.cancel(second)
    assert causes_in(explain_files(cluster, "orders")) == ["job-cancelled"]


def test_a_failed_job(cluster):
    cluster.wait_for_state(write_files(cluster, "failed", value="n / (n - n)"), "FAILED")
    explanation = explain_files(cluster, "failed")
    assert causes_in(explanation) == ["job-failed"]
    assert "ArithmeticException: / by zero" in reported(explanation)["message"]


def test_a_restart_loop(cluster):
    job = write_files(cluster, "looping", value="n / (n - n)", settings=CHECKPOINTS | RESTARTS)
    wait_for(lambda: len(cluster.ask(job, "/exceptions")["exceptionHistory"]["entries"]) >= 3, PATIENCE)
    explanation = explain_files(cluster, "looping")
    cluster.cancel(job)
    assert causes_in(explanation) == ["restart-loop"]
    assert "ArithmeticException: / by zero" in reported(explanation)["message"]


def test_checkpoints_off(cluster):
    job = write_files(cluster, "unchecked", settings={"parallelism.default": 1})
    cluster.wait_for_state(job, "RUNNING")
    explanation = explain_files(cluster, "unchecked")
    cluster.cancel(job)
    assert causes_in(explanation) == ["checkpoints-off"]
    assert explanation["job"]["checkpoint_interval_seconds"] is None


def test_failing_checkpoints(cluster):
    job = write_files(cluster, "expiring", value="hang(n)", settings=CHECKPOINTS | EXPIRING)
    wait_for(
        lambda: [each["status"] for each in cluster.ask(job, "/checkpoints")["history"]].count("FAILED") >= 3, PATIENCE
    )
    explanation = explain_files(cluster, "expiring")
    cluster.cancel(job)
    assert causes_in(explanation) == ["checkpoints-failing"]
    assert "Checkpoint expired before completing" in reported(explanation)["message"]


def test_a_subtask_whose_watermark_has_stopped(cluster):
    job = write_files(
        cluster, "held", source=events(STOPPED_IN_SUBTASK_1), settings=CHECKPOINTS | {"parallelism.default": 2}
    )
    cluster.wait_for_checkpoints(job)
    # The first request for metrics only makes Flink fetch them.
    explanation = wait_for(lambda: causes_in(found := explain_files(cluster, "held")) and found, 60)
    cluster.cancel(job)
    assert causes_in(explanation) == ["watermark-stuck"]
    assert reported(explanation)["evidence"]["subtask"] == 1


def test_a_subtask_with_nothing_to_read(cluster, tmp_path):
    if cluster.version == "1.14.6":
        pytest.skip("its file source cannot wait for more files")
    (tmp_path / "only.json").write_text('{"n": 1}\n')
    source = (
        f"CREATE TEMPORARY TABLE events (n INT, ts AS {NOW}, WATERMARK FOR ts AS ts) WITH ('connector' = 'filesystem', "
        f"'format' = 'json', 'path' = '{tmp_path.as_uri()}', 'source.monitor-interval' = '1 h')"
    )
    job = write_files(cluster, "idle", source=source, settings=CHECKPOINTS | {"parallelism.default": 2})
    cluster.wait_for_checkpoints(job, 3)

    def held():
        findings = explain_files(cluster, "idle", stall_after="3s")["findings"]
        return [each["message"] for each in findings if each["reason"] == "watermark-held"]

    [message] = wait_for(held, 60)
    cluster.cancel(job)
    assert "which has sent none" in message


@pytest.fixture(scope="module")
def lake_cluster():
    with SqlCluster(VERSIONS[0], FLINK_JARS.values()) as cluster:
        yield cluster


@pytest.mark.parametrize("kind", ["'iceberg', 'catalog-type' = 'hadoop'", "'paimon'"], ids=["iceberg", "paimon"])
def test_a_lake_sink_is_matched_whatever_its_job_is_called(lake_cluster, kind):
    cluster, name = lake_cluster, kind.split("'")[1]
    statements = [
        f"CREATE CATALOG lake WITH ('type' = {kind}, 'warehouse' = '{(cluster.warehouse / name).as_uri()}')",
        "CREATE DATABASE lake.ods",
        "CREATE TABLE lake.ods.orders (n INT)",
        events(),
        "INSERT INTO lake.ods.orders SELECT n FROM events",
    ]
    job = cluster.submit(statements, CHECKPOINTS | {"pipeline.name": f"my {name} job"})
    cluster.wait_for_checkpoints(job, 3)
    [table] = (cluster.warehouse / name).glob("ods*/orders")
    healthy = explain(cluster, table)
    assert (healthy["format"], healthy["job"]["id"], healthy["job"]["parallelism"]) == (name, job, 1)
    assert causes_in(healthy) == []
    cluster.cancel(job)
    assert causes_in(explain(cluster, table)) == ["job-cancelled"]


def test_the_hive_sink_is_matched_and_a_source_lag_is_read(hdfs, metastore):
    def explained(job):
        return explain(cluster, job.name, "--metastore", metastore.uri, flink_options={})

    with Flink(hdfs, metastore, {"metrics.fetcher.update-interval": 500}) as cluster:
        job = cluster.submit("asked.orders", rows_per_second=2, settings={"pipeline.name": None})
        job.wait_for_files()
        healthy = explained(job)
        assert (healthy["job"]["name"], causes_in(healthy)) == ("insert-into_hive.asked.orders", [])

        behind = cluster.submit(
            "asked.behind", rows_per_second=0.1, backlog_seconds=86400, settings={"pipeline.name": None}
        )
        behind.wait_for_files("*")
        wait_for(lambda: "source-lag" in causes_in(explained(behind)), 60)

        job.cancel()
        wait_for(lambda: job.state() == "CANCELED", PATIENCE)
        assert causes_in(explained(job)) == ["job-cancelled"]
