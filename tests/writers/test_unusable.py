"""Real Spark fails or misreads each fault, and reads the right rows once the printed fix has run."""

import io
import json
import shlex
import subprocess
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.lab.jvm import QUICK_START
from tests.support.warehouse import DAY, HOUR, spell

from .spark import Spark, SparkError
from .watching import Watcher

pytestmark = pytest.mark.writers

NOW = time.time()
DAYS = [spell(NOW - back * DAY, "%Y-%m-%d") for back in range(6, 0, -1)]
LAST = DAYS[-1]
LAST_POSITION = len(DAYS) - 1
RIGHT = [(LAST_POSITION,)]


@pytest.fixture(scope="module")
def spark(hdfs, metastore):
    """It reads as a user who owns nothing."""
    metastore.create_database("unusable")
    hdfs.client.mkdirs("/tmp")
    hdfs.client.set_permission("/tmp", 0o777)
    with Spark(hdfs, metastore) as session:
        session.environment["HADOOP_USER_NAME"] = "analyst"
        yield session


class Table:
    """Each day has one row, which is the day's position. The last day is left to the test."""

    def __init__(self, hdfs, metastore, spark, folder, name):
        self.hdfs, self.metastore, self.spark, self.short = hdfs, metastore, spark, name
        self.name, self.root = f"unusable.{name}", f"/wh/unusable.db/{name}"
        self.watcher = Watcher(metastore, folder, timezone="UTC")
        metastore.create_table("unusable", name, hdfs.uri + self.root, ["dt"], columns=[("id", "bigint")])
        for position, day in enumerate(DAYS[:-1]):
            self.write(f"dt={day}", position)
            self.register(day)

    def write(self, directory, position=LAST_POSITION, name="part-00000-a.parquet", content=None):
        rows = io.BytesIO()
        pq.write_table(pa.table({"id": [position]}), rows)
        path, written = f"{self.root}/{directory}/{name}", NOW - HOUR - (LAST_POSITION - position) * DAY
        self.hdfs.write(path, content or rows.getvalue())
        while path != self.root:
            self.hdfs.set_mtime(path, written)
            path = path.rpartition("/")[0]

    def register(self, day, directory=None):
        location = f"{self.hdfs.uri}{self.root}/dt={directory or day}"
        self.metastore.add_partition("unusable", self.short, [day], location=location)

    def last_day(self):
        self.spark.sql(f"REFRESH TABLE {self.name}")
        return self.spark.sql(f"SELECT id FROM {self.name} WHERE dt = '{LAST}'")

    def mend(self, reason):
        """Run the plan's steps, with those that are commented out."""
        assert [found[2] for found in self.watcher.findings(self.name) if found[1] != "stale-table"] == [reason]
        plan = json.loads(self.watcher.run("plan", self.name, "--output", "json"))
        [step] = plan["units"] + plan["risky"]
        for statement in step["sql"]:
            self.spark.sql(statement.removesuffix(";"))
        for line in step["shell"]:
            assert self.shell(line).returncode == 0
        assert self.last_day() == RIGHT
        assert self.watcher.findings(self.name) == set()

    def shell(self, line):
        dfs = shlex.join(self.hdfs.cli_command("dfs", jvm_flags=QUICK_START))
        return subprocess.run(["bash", "-c", f'hdfs() {{ shift; {dfs} "$@"; }}; {line}'])


@pytest.fixture
def table(hdfs, metastore, spark, tmp_path, request):
    return Table(hdfs, metastore, spark, tmp_path, request.node.name.removeprefix("test_"))


def test_format(table):
    table.write(f"dt={LAST}")
    table.write(f"dt={LAST}", name="late rows.csv", content=b"id\n" + b"77\n" * 20)
    table.register(LAST)
    with pytest.raises(SparkError, match="not a Parquet file"):
        table.last_day()
    table.mend("wrong-format")


def test_spelling(table):
    table.write(f"dt={LAST.replace('-', '')}")
    table.register(LAST.replace("-", ""))
    assert table.last_day() == []
    table.mend("misspelled-date")


def test_location(table):
    table.write(f"dt={LAST}")
    table.register(LAST, DAYS[-2])
    assert table.last_day() == [(len(DAYS) - 2,)]
    table.mend("wrong-location")


def test_depth(table):
    table.write(f"dt={LAST}/dt={LAST}")
    table.register(LAST)
    assert table.last_day() == []
    table.mend("too-deep")


def test_permission(table):
    table.write(f"dt={LAST}")
    table.register(LAST)
    table.hdfs.client.set_permission(f"{table.root}/dt={LAST}", 0o700)
    with pytest.raises(SparkError, match="Permission denied"):
        table.last_day()
    table.mend("readers-shut-out")


def test_a_move_never_overwrites(table):
    wrong = f"dt={LAST.replace('-', '')}"
    table.write(wrong)
    plan = json.loads(table.watcher.run("plan", table.name, "--output", "json"))
    [[line]] = [step["shell"] for step in plan["risky"]]
    table.write(f"dt={LAST}")
    assert table.shell(line).returncode != 0
    assert len(list(table.hdfs.client.list_status(f"{table.root}/dt={LAST}"))) == 1
    table.hdfs.client.delete(f"{table.root}/dt={LAST}", recursive=True)
    assert table.shell(line).returncode == 0
    table.register(LAST)
    assert table.last_day() == RIGHT
