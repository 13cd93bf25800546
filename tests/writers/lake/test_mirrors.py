"""Paimon can publish a table as Iceberg too, in a catalog of its own beside the warehouse."""

import pytest

from tests.support.command import monitor, report, tables_of

from .engines import FlinkSql
from .paimon import answers, append_table
from .recording import LabTable

pytestmark = pytest.mark.writers


def test_a_table_and_its_mirror_both_have_paimons_live_files_and_no_orphan(hdfs, metastore):
    table = LabTable(hdfs, metastore, "mirrored", "orders", registered=False)
    with FlinkSql("paimon", hdfs, metastore) as flink:
        flink.sql("CREATE DATABASE mirrored")
        append_table(flink, table, {"metadata.iceberg.storage": "hadoop-catalog"}, loads=4)
        theirs = answers(flink, flink, table)
    mirror = f"{metastore.warehouse}/iceberg/mirrored/orders"
    for location, format_ in (table.location, "paimon"), (mirror, "iceberg"):
        [found] = tables_of(report(location)).values()
        assert (found["format"], found["errors"], found["files"]) == (format_, [], theirs["files"])
        assert found["disk"]["orphaned"]["files"] == theirs["orphan_count"] == 0
        assert [each["check"] for each in found["findings"] if each["check"].startswith("lake-")] == []
    assert "CALL" not in monitor("plan", mirror).stdout
