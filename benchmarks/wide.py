"""The Metastore repeats a table's columns in each partition, and they must not pile up in memory."""

from dataclasses import replace
from datetime import timedelta

from benchmarks.commands import audit_cost
from benchmarks.measures import Target, show
from tests.lab import FULL_SPEED, Hdfs, Metastore

PARTITIONS, WIDTHS = 1000, (2, 1500)


def wide(warehouse, scratch):
    long_ago = warehouse.first_hour - timedelta(hours=PARTITIONS)
    warehouse = replace(warehouse, tables=1, partitions=PARTITIONS, files=1, first_hour=long_ago)
    megabytes = []
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs, Metastore(hdfs=hdfs, jvm_flags=FULL_SPEED) as metastore:
        hdfs.load(warehouse.entries())
        for width in WIDTHS:
            warehouse.register(metastore, hdfs, columns=[f"column_{number}" for number in range(width)])
            cost = audit_cost(scratch, warehouse.total_files, "--metastore", metastore.uri)
            megabytes.append(show(f"{PARTITIONS:,} partitions of {width:,} columns", cost).megabytes)
            metastore.drop_database(warehouse.database)
    yield Target("1,500 columns, % more memory", 100 * max(megabytes[1] / megabytes[0] - 1, 0), at_most=25)
