"""Real engines make the uses. Hadoop's shell, Hive and Spark then carry out all that `usage` and `plan` print."""

import getpass
import json
import shlex
import time

import pytest

from tests.lab import Hdfs, Metastore
from tests.lab.jvm import QUICK_START
from tests.support.command import monitor
from tests.usage.lab import backdate, usage

from .hive import OPEN_MODULES, run_hive
from .lake.engines import spark_with
from .lake.recording import DAY, LabTable
from .test_plan import Stream

pytestmark = pytest.mark.writers

LONG_AGO = time.time() - 400 * DAY


def carry_out(line, hdfs, metastore):
    """One printed line, with the lab's clients standing for `hdfs` and `beeline`."""
    for command in line.removeprefix("# ").split(" && "):
        program, *words = shlex.split(command)
        if program == "hdfs":
            hdfs.cli(*words)
        elif program == "beeline":
            run_hive(metastore, f"{words[-1]};")


def test_every_table_still_reads_its_rows_and_a_removal_can_be_undone(tmp_path):
    with (
        Hdfs() as hdfs,
        Metastore(hdfs=hdfs, jvm_flags=(*QUICK_START, *OPEN_MODULES)) as metastore,
        spark_with("iceberg", hdfs, metastore) as spark,
    ):

        def old_table(name, days=("2020-01-01", "2020-01-02"), **definition):
            stream = Stream(hdfs, metastore, f"site.{name}")
            stream.create(keys=("dt",), **definition)
            for day in days:
                stream.write(f"dt={day}", files=2)
                metastore.add_partition("site", name, [day])
            record = metastore.get_table("site", name)
            record.parameters["transient_lastDdlTime"] = str(int(LONG_AGO))
            metastore.client.alter_table("site", name, record)
            backdate(hdfs, stream.root.removeprefix(hdfs.uri), LONG_AGO)
            return stream

        def rows(name):
            spark.sql(f"REFRESH TABLE {name}")
            return spark.sql(f"SELECT count(*) FROM {name}")[0][0]

        managed = old_table("managed", table_type="MANAGED_TABLE", parameters={"auto.purge": "true"})
        external, dropped, read, added = (old_table(name) for name in ("external", "dropped", "was_read", "added"))
        places = {each.table: each.root.removeprefix(hdfs.uri) for each in (managed, external, dropped, read, added)}
        metastore.drop_table("site", "dropped")
        today = time.strftime("%Y-%m-%d", time.gmtime())
        expiring = old_table("expiring", ("2020-01-01", today), table_type="MANAGED_TABLE")
        expiring.write(f"dt={today}", files=1, age=0)
        spark.sql("CREATE TABLE site.borrower (id bigint, dt string) USING iceberg PARTITIONED BY (dt)")
        spark.sql("CALL system.add_files(table => 'site.borrower', source_table => 'spark_catalog.site.added')")
        backdate(hdfs, places["added"], LONG_AGO)  # So that only the manifests show that it is in use.
        assert rows("spark_catalog.site.was_read") == 4
        spark.sql("SELECT sum(id) FROM spark_catalog.site.was_read")

        history = LabTable(hdfs, metastore, "site", "history")
        spark.sql("CREATE TABLE site.history (id bigint) USING iceberg")
        for number in range(4):
            spark.sql(f"INSERT OVERWRITE site.history VALUES ({number})")
        pointer = (
            metastore.get_table("site", "history").parameters["metadata_location"].partition(f"{history.path}/")[2]
        )
        document = json.loads(history.read(pointer))
        for entry in (*document["snapshots"], *document["snapshot-log"]):
            entry["timestamp-ms"] -= 0 if entry["snapshot-id"] == document["current-snapshot-id"] else 20 * DAY * 1000
        history.write(pointer, json.dumps(document).encode())

        settings = {"defaults": {"lake_max_expired_snapshots": 2}, "tables": {"site.expiring": {"retention": "30d"}}}
        (config := tmp_path / "monitor.yml").write_text(json.dumps(settings))
        flags = "--metastore", metastore.uri, "--config", config
        found = usage(*flags)
        offered = {(item["kind"], item["path"].rpartition("/")[2]): item for item in found["reclaim"]}
        assert set(offered) == {
            *(("dormant", "managed"), ("dormant", "external"), ("unowned", "dropped")),
            *(("retention", "expiring"), ("superseded", "history")),
        }
        reasons = {item["table"]: item["reason"] for item in found["withheld"]}
        assert reasons["site.added"].startswith("site.borrower uses it")
        assert reasons["site.was_read"].startswith("it was read")
        in_image = usage(*flags, "--listing", hdfs.save_fsimage())["withheld"]
        assert [item["reason"] for item in in_image if item["table"] == "site.added"] == [reasons["site.added"]]

        data_files = sum(path.startswith("data/") for path in history.files())
        for item in found["reclaim"]:
            for line in item["command"].split("\n"):
                carry_out(line, hdfs, metastore)
        spark.script(monitor("plan", "site.history", *flags).stdout)
        freed = data_files - sum(path.startswith("data/") for path in history.files())
        assert freed == offered["superseded", "history"]["inodes"] == 3
        assert set(metastore.client.get_all_tables("site")) == {"was_read", "added", "expiring", "borrower", "history"}
        hive_tables = [f"spark_catalog.site.{name}" for name in ("was_read", "added", "expiring")]
        assert [rows(name) for name in (*hive_tables, "site.borrower", "site.history")] == [4, 4, 3, 4, 1]
        assert spark.sql("SELECT count(DISTINCT id) FROM site.borrower") == [(4,)]

        hdfs.cli("dfs", "-mv", f"/user/{getpass.getuser()}/.Trash/Current{places['managed']}", places["managed"])
        spark.sql(f"CREATE TEMPORARY VIEW restored USING parquet OPTIONS (path '{hdfs.uri}{places['managed']}')")
        assert spark.sql("SELECT count(DISTINCT id) FROM restored") == [(4,)]
