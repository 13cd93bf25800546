"""Real Spark and real Hive run what `monitor plan` prints."""

import contextlib
import io
import json
import os
import re
import shlex
import subprocess
import time
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from monitor.report.plan import LIFT_SHELL
from tests.lab import Metastore
from tests.lab.catalog import ORC
from tests.lab.jvm import QUICK_START

from .hive import OPEN_MODULES, HiveError, run_hive
from .spark import Spark, SparkError
from .watching import Watcher

pytestmark = pytest.mark.writers

FILES = 12
COLUMNS = (("id", "bigint"), ("order", "string"), ("price", "decimal(10,2)"), ("at", "timestamp"))
PLAIN = ["12:30 a/b|c 北京 50%3A", "it's"]
# Hive's PARTITION clause cannot spell these.
HARDER = ["x';DROP TABLE t; --\"", "${system:user.name} $(id) *[a]{b}😀 \\"]


@pytest.fixture(scope="module")
def metastore(hdfs):
    """Hive sends its partition filters as serialised objects, which the server must be allowed to open."""
    with Metastore(hdfs=hdfs, jvm_flags=(*QUICK_START, *OPEN_MODULES)) as server:
        yield server


@pytest.fixture(scope="module")
def spark(hdfs, metastore):
    with Spark(hdfs, metastore) as session:
        yield session


@pytest.fixture
def watcher(metastore, tmp_path):
    # A rewritten partition would stay open, and so unjudged, for the quiet period.
    return Watcher(metastore, tmp_path, quiet_period="0", commit_grace="0")


def escape(value):
    """As Flink does, which is Hive's way but for `}`."""
    return re.sub(r"[\"#%'*/:=?\[\\\]^{}]", lambda match: f"%{ord(match[0]):02X}", value)


class Stream:
    """Files as Flink left them three days ago, with real rows in them."""

    def __init__(self, hdfs, metastore, name, integer_decimals=True):
        self.hdfs, self.metastore, self.name, self.rows = hdfs, metastore, name, 0
        self.database, self.table = name.split(".")
        self.integer_decimals = integer_decimals

    def create(self, keys=("k", ("hr", "int")), **definition):
        if self.database not in self.metastore.client.get_all_databases():
            self.metastore.create_database(self.database)
        self.metastore.create_table(self.database, self.table, partition_keys=keys, columns=COLUMNS, **definition)
        return self

    @property
    def root(self):
        return self.metastore.get_table(self.database, self.table).sd.location

    def write(self, directory, files=FILES, age=3 * 86400):
        is_orc = self.metastore.get_table(self.database, self.table).sd.inputFormat == ORC
        for _ in range(files):
            self.rows += 1
            row = {
                "id": [self.rows],
                "order": [directory],
                "price": pa.array([Decimal("1.25") * self.rows], pa.decimal128(10, 2)),
                "at": [datetime(2026, 5, 1, 7, 30)],
            }
            file = io.BytesIO()
            options = {"use_deprecated_int96_timestamps": True, "store_decimal_as_integer": self.integer_decimals}
            orc.write_table(pa.table(row), file) if is_orc else pq.write_table(pa.table(row), file, **options)
            name = f"part-7b806f39-8d4e-4873-a53b-ef84081f46ee-0-{self.rows}"
            self.hdfs.write(self.path(directory, name), file.getvalue(), mtime=time.time() - age)

    def partition(self, value, hour="07", files=FILES, register=True, marker="_SUCCESS"):
        directory = f"k={escape(value)}/hr={hour}"
        self.write(directory, files)
        if marker:
            self.hdfs.write(self.path(directory, marker), mtime=time.time() - 3 * 86400)
        if register:
            self.metastore.add_partition(self.database, self.table, [value, hour], self.path(directory))
        return directory

    def path(self, *parts):
        return "/".join([self.root, *filter(None, parts)])

    def names_in(self, directory):
        statuses = self.hdfs.client.list_status(self.path(directory).removeprefix(self.hdfs.uri))
        return sorted(status.path.rpartition("/")[2] for status in statuses)

    def read(self, spark):
        spark.sql("SET spark.sql.hive.metastorePartitionPruning=false")
        spark.sql(f"REFRESH TABLE {self.name}")
        return sorted(spark.sql(f"SELECT * FROM {self.name}"))


def run_shell_lines(hdfs, directory, plan):
    """By the plan's own instruction, with the lab's client as `hdfs`."""
    (directory / "plan.sql").write_text(plan)
    client = directory / "hdfs"
    client.write_text(
        f'#!/bin/sh\nshift\nexec {shlex.join(map(str, hdfs.cli_command("dfs", jvm_flags=QUICK_START)))} "$@"\n'
    )
    client.chmod(0o755)
    environment = os.environ | {"PATH": f"{directory}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    subprocess.run(f"{LIFT_SHELL} -e", shell=True, cwd=directory, env=environment, check=True)


def assert_merged(stream, directory, marker="_SUCCESS"):
    names = stream.names_in(directory)
    assert len([name for name in names if name[0] not in "._"]) == 1, names
    assert [name for name in names if name[0] == "_"] == ([marker] if marker else [])


def test_spark_runs_a_plan_with_awkward_values(hdfs, metastore, spark, watcher, tmp_path):
    awkward = Stream(hdfs, metastore, "by_spark.awkward").create()
    small = [awkward.partition(value) for value in PLAIN + HARDER]
    lost = awkward.partition("lost: it's; ${x} \\ }", register=False)
    unmarked = Stream(hdfs, metastore, "by_spark.unmarked").create(input_format=ORC)
    bare = unmarked.partition("a", marker=None)
    custom = Stream(hdfs, metastore, "by_spark.custom").create(
        parameters={"sink.partition-commit.success-file.name": "_DONE"}
    )
    done = custom.partition("it's 100%", marker="_DONE")
    flat = Stream(hdfs, metastore, "by_spark.flat").create(keys=())
    flat.write("")
    spark.sql(
        "CREATE TABLE by_spark.native (id bigint, `order` string, price decimal(10,2), `at` timestamp,"
        " k string, hr int) USING parquet PARTITIONED BY (k, hr)"
    )
    native = Stream(hdfs, metastore, "by_spark.native")
    natives = [native.partition("it's: a/b", "7"), native.partition("large", "7", files=1)]
    streams = (awkward, unmarked, custom, flat, native)
    before = [stream.read(spark) for stream in streams]
    assert [len(rows) for rows in before] == [4 * FILES, FILES, FILES, FILES, FILES + 1]
    assert {check for _, check, _, _ in watcher.findings("by_spark.*")} == {"small-files", "unregistered-partition"}

    plan = watcher.run("plan", "by_spark.*")
    spark.script(plan)
    assert_merged(awkward, small[0])  # Spark has put this marker back by itself.
    run_shell_lines(hdfs, tmp_path, plan)

    after = [stream.read(spark) for stream in streams]
    found = [row for row in after[0] if row[1] == lost]
    assert len(found) == FILES
    assert [[row for row in rows if row not in found] for rows in after] == before
    assert watcher.findings("by_spark.*") == set()
    for directory in (*small, lost):
        assert_merged(awkward, directory)
    assert_merged(unmarked, bare, marker=None)
    assert_merged(custom, done, marker="_DONE")
    assert_merged(flat, "", marker=None)
    assert_merged(native, natives[0])
    assert len(metastore.client.get_all_tables("by_spark")) == len(streams)
    assert "Nothing to fix" in watcher.run("plan", "by_spark.*")


def test_hive_runs_a_plan_with_awkward_values(hdfs, metastore, spark, watcher, tmp_path):
    stream = Stream(hdfs, metastore, "by_hive.awkward", integer_decimals=False).create()
    small = [stream.partition(value) for value in PLAIN]
    left = stream.partition(HARDER[0])
    lost = stream.partition("lost: it's", files=1, register=False)
    before = stream.read(spark)

    plan = watcher.run("plan", stream.name, "--dialect", "hive")
    run_hive(metastore, plan)
    run_shell_lines(hdfs, tmp_path, plan)

    after = stream.read(spark)
    assert [row for row in after if row[1] != lost] == before
    assert len(after) == len(before) + 1
    for directory in small:
        assert_merged(stream, directory)
    assert watcher.findings(stream.name) == {(stream.name, "small-files", "low-average", left)}
    assert "use --dialect spark" in plan.replace("\n--", "")


@pytest.mark.parametrize("dialect", ["spark", "hive"])
def test_the_guard_stops_a_rewrite_of_a_partition_that_has_changed(hdfs, metastore, spark, watcher, dialect):
    stream = Stream(hdfs, metastore, f"guarded.by_{dialect}", integer_decimals=False).create()
    directory = stream.partition("it's")
    plan = watcher.run("plan", stream.name, "--dialect", dialect)
    stream.write(directory, files=1, age=0)
    names = stream.names_in(directory)

    with pytest.raises((SparkError, HiveError), match=r"has changed since the plan|ASSERT_TRUE"):
        spark.script(plan) if dialect == "spark" else run_hive(metastore, plan)
    assert stream.names_in(directory) == names


@pytest.mark.parametrize("dialect", ["spark", "hive"])
def test_a_stopped_script_marks_what_it_rewrote_and_not_what_is_being_reloaded(
    hdfs, metastore, spark, watcher, dialect, tmp_path
):
    stream = Stream(hdfs, metastore, f"stopped.by_{dialect}", integer_decimals=False)
    stream.create(parameters={"sink.partition-commit.success-file.name": "_DONE"})
    directories = [stream.partition(value, marker="_DONE") for value in ("a", "a b", "c", "c d")]
    plan = watcher.run("plan", stream.name, "--dialect", dialect)
    order = sorted(directories, key=lambda directory: plan.index(f" {directory}:"))
    done, reloading = order[:2], order[2:]
    for directory in reloading:
        hdfs.client.delete(stream.path(directory, "_DONE").removeprefix(hdfs.uri))

    with pytest.raises((SparkError, HiveError)):
        spark.script(plan) if dialect == "spark" else run_hive(metastore, plan)
    run_shell_lines(hdfs, tmp_path, plan)
    for directory in done:
        assert_merged(stream, directory, marker="_DONE")
    assert [(len(names), "_DONE" in names) for names in map(stream.names_in, reloading)] == [(FILES, False)] * 2


@pytest.mark.parametrize("keys", [("k", "hr"), ()])
def test_a_file_that_comes_while_sparks_statements_run_is_not_lost(hdfs, metastore, spark, watcher, keys):
    """In place, it comes after the last guard. Through a copy, it comes once the copy has been made."""
    stream = Stream(hdfs, metastore, f"late.with_{len(keys)}_keys").create(keys=keys)
    directory = stream.partition("a") if keys else stream.write("") or ""
    [unit] = json.loads(watcher.run("plan", stream.name, "--output", "json"))["units"]
    with contextlib.suppress(SparkError):
        for statement in unit["sql"]:
            if keys and statement.startswith("INSERT"):
                stream.write(directory, files=1, age=0)
            spark.sql(statement.removesuffix(";"))
            if statement.startswith("CREATE TABLE"):
                stream.write(directory, files=1, age=0)
    assert len(stream.read(spark)) == FILES + 1
    assert len(stream.names_in(directory)) == (2 if keys else FILES + 1)


@pytest.mark.parametrize("is_back", [False, True])
def test_a_managed_partition_is_dropped_only_while_its_files_are_gone(hdfs, metastore, spark, watcher, is_back):
    stream = Stream(hdfs, metastore, f"dropping.back_{is_back}".lower()).create(table_type="MANAGED_TABLE")
    stream.partition("kept", files=1)
    directory = stream.partition("gone", files=1)
    hdfs.client.delete(stream.path(directory).removeprefix(hdfs.uri), recursive=True)
    [step] = json.loads(watcher.run("plan", stream.name, "--output", "json"))["risky"]
    if is_back:
        stream.write(directory, files=1)
    with pytest.raises(SparkError) if is_back else contextlib.nullcontext():
        for statement in ("SET spark.sql.legacy.skipTypeValidationOnAlterPartition=true", *step["sql"]):
            spark.sql(statement.removesuffix(";"))
    assert (
        len(stream.read(spark))
        == len(metastore.client.get_partition_names("dropping", stream.table, -1))
        == 1 + is_back
    )


def test_a_deletion_runs_only_once_uncommented_and_takes_only_what_it_names(hdfs, metastore, watcher, tmp_path):
    stream = Stream(hdfs, metastore, "deleted.staging").create()
    directory = stream.partition("it's {a}", files=1)
    old, young = ".hive-staging_hive_{1,2}* $x", ".hive-staging_hive_1 $x"
    for name in (old, young):
        stream.write(f"{directory}/{name}", files=1)
    hdfs.set_mtime(stream.path(directory, old), time.time() - 3 * 86400)
    names = stream.names_in(directory)

    plan = watcher.run("plan", stream.name)
    run_shell_lines(hdfs, tmp_path, plan)
    assert stream.names_in(directory) == names
    run_shell_lines(hdfs, tmp_path, plan.replace("-- $ # ", "-- $ "))
    assert set(names) - set(stream.names_in(directory)) == {old}


def test_drift_agrees_with_msck_repair_table(hdfs, metastore, spark, watcher):
    stream = Stream(hdfs, metastore, "drift.ordinary").create(keys=("k", "hr"))
    for value in ("registered", "registered: it's"):
        stream.partition(value, files=1, marker=None)
    for value in ("plain", "12:30 a/b", "北京"):
        stream.partition(value, files=1, register=False, marker=None)
    for directory in ("k=shallow", "other=a/hr=07", "_hidden/k=a/hr=07", ".k=hidden/hr=07"):
        stream.write(directory, files=1)
    gone = stream.partition("gone", files=1, marker=None)
    hdfs.client.delete(stream.path(gone).removeprefix(hdfs.uri), recursive=True)

    def named_by(check):
        return {partition for _, name, _, partition in watcher.findings(stream.name) if name == check}

    def registered():
        return set(metastore.client.get_partition_names("drift", "ordinary", -1))

    unregistered, missing, before = named_by("unregistered-partition"), named_by("missing-location"), registered()
    spark.sql(f"MSCK REPAIR TABLE {stream.name} SYNC PARTITIONS")
    assert (len(unregistered), len(missing)) == (3, 1)
    assert (registered() - before, before - registered()) == (unregistered, missing)
    assert watcher.findings(stream.name) == {(stream.name, "misplaced-data", "above-partitions", "k=shallow")}
