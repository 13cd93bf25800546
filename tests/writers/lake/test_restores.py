"""Spark runs the statement that brings lost rows back from an older snapshot."""

import shlex

import pytest

from tests.support.command import report, tables_of

from .engines import spark_with
from .test_plan import Site

pytestmark = pytest.mark.writers

PAIMON_KEYS = "TBLPROPERTIES ('primary-key' = 'id,dt', 'bucket' = '1')"


@pytest.mark.parametrize("format_", ["iceberg", "delta", "paimon"])
def test_the_lost_rows_come_back_and_later_ones_stay(hdfs, metastore, tmp_path, format_):
    with spark_with(format_, hdfs, metastore) as spark:
        site = Site(spark, hdfs, metastore, tmp_path, f"restore_{format_}")
        is_keyed = format_ == "paimon"
        table = site.table(
            "t", f"PARTITIONED BY (dt) {PAIMON_KEYS}" if is_keyed else f"USING {format_} PARTITIONED BY (dt)"
        )

        def losses():
            scanned = report(f"{site.database}.*", "--metastore", metastore.uri, "--cache-dir", tmp_path / "history")
            return [each for each in tables_of(scanned)[table.name]["findings"] if each["check"] == "data-loss"]

        def rows():
            spark.sql(f"REFRESH TABLE {table.name}")
            return sorted(spark.sql(f"SELECT * FROM {table.name}"))

        site.insert(table, 1, rows=20_000)
        before = rows()
        assert losses() == []
        spark.sql(f"INSERT OVERWRITE {table.name} SELECT * FROM VALUES (0L, 'newer', 'a')")
        losses()
        [loss] = losses()
        [command] = loss["evidence"]["restore"]
        spark.script(shlex.split(command)[2] + ";")
        assert rows() == sorted([*before[is_keyed:], (0, "newer", "a")])
        assert losses() == []
