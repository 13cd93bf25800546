"""The Paimon fixtures."""

from collections import Counter
from functools import partial

from .engines import FlinkSql, spark_with
from .recording import LabTable

KEYED = {"primary-key": "id,dt", "bucket": 2}


def quoted(options):
    return ", ".join(f"'{key}' = '{value}'" for key, value in options.items())


def create(spark, table, options):
    columns = "(id INT, note STRING, dt STRING) PARTITIONED BY (dt)"
    spark.sql(f"CREATE TABLE {table.name} {columns} TBLPROPERTIES ({quoted(options)})")


def insert(spark, table, *firsts):
    for first in firsts:
        rows = f"SELECT id, 'x', concat('2026-05-0', 1 + id % 2) FROM range({first}, {first + 10})"
        spark.sql(f"INSERT INTO {table.name} {rows}")


def append_overwrite(spark, table):
    create(spark, table, {"bucket": -1})
    insert(spark, table, 0, 10)
    spark.sql(f"INSERT INTO {table.name} VALUES (20, 'x', NULL), (21, 'x', 'a/b=c 50%'), (22, 'x', '北京')")
    spark.sql(f"INSERT OVERWRITE {table.name} PARTITION (dt = '2026-05-01') VALUES (30, 'y')")
    table.write("dt=2026-05-01/bucket-0/data-dead-0.parquet", 700, days_ago=10)


def typed_partitions(spark, table):
    keys = "day DATE, hr INT, big BIGINT, flag BOOLEAN, price DECIMAL(9, 2), ts TIMESTAMP"
    spark.sql(f"CREATE TABLE {table.name} (id INT, {keys}) PARTITIONED BY (day, hr, big, flag, price, ts)")
    row = "DATE '2026-05-01', -7, 5000000000, true, 1.5, TIMESTAMP '2026-05-01 07:00:00'"
    spark.sql(f"INSERT INTO {table.name} VALUES (1, {row}), (2, DATE '2026-05-02', NULL, 1, false, 2, NULL)")


def keyed_compacted(spark, table):
    create(spark, table, KEYED)
    insert(spark, table, 0, 5)
    spark.sql(f"INSERT INTO {table.name} VALUES (1, 'x', '2026-05-03')")  # Compaction promotes this file unrenamed.
    spark.sql(f"CALL sys.compact(table => '{table.name}')")
    insert(spark, table, 8)


def keyed_write_only(spark, table):
    create(spark, table, KEYED | {"bucket": 1, "write-only": "true"})
    insert(spark, table, *range(10))


def keyed_deletion_vectors(spark, table):
    create(spark, table, KEYED | {"bucket": 1, "deletion-vectors.enabled": "true"})
    spark.sql(f"INSERT INTO {table.name} SELECT id, md5(string(id)), concat('2026-05-0', 1 + id % 2) FROM range(600)")
    insert(spark, table, 5)


def rollback_tag_and_branch(spark, table):
    create(spark, table, {"bucket": -1})
    insert(spark, table, 0)
    spark.sql(f"CALL sys.create_tag(table => '{table.name}', tag => 'first', snapshot => 1)")
    spark.sql(f"CALL sys.create_branch(table => '{table.name}', branch => 'audit', tag => 'first')")
    spark.sql(f"INSERT INTO {table.database}.`{table.short_name}$branch_audit` VALUES (9, 'b', '2026-05-09')")
    spark.sql(f"INSERT OVERWRITE {table.name} VALUES (30, 'y', '2026-05-01')")
    insert(spark, table, 10, 20, 30)
    spark.sql(f"CALL sys.rollback(table => '{table.name}', version => '4')")
    spark.sql(f"CALL sys.expire_snapshots(table => '{table.name}', retain_max => 2, retain_min => 1)")
    spark.sql(f"INSERT INTO {table.name} VALUES (40, 'z', '2026-05-04')")
    table.write("snapshot/LATEST", b"3")


def flink_table(flink, table, options, rows=40):
    columns = "(id INT, n INT, dt STRING, PRIMARY KEY (id, dt) NOT ENFORCED) PARTITIONED BY (dt)"
    flink.sql(f"CREATE TABLE {table.name} {columns} WITH ({quoted(options)})")
    flink.stream(f"INSERT INTO {table.name} SELECT MOD(n, 25), n, '2026-05-01' FROM events", rows)


def flink_changelog(flink, table):
    flink_table(flink, table, {"bucket": -1, "changelog-producer": "input"}, rows=80)


def flink_hidden_level_0(flink, table):
    flink_table(flink, table, {"bucket": 1, "deletion-vectors.enabled": "true", "write-only": "true"})


def flink_postponed(flink, table):
    flink_table(flink, table, {"bucket": -2})


def flink_file_indexes(flink, table):
    options = {"file-index.bloom-filter.columns": "n", "file-index.in-manifest-threshold": "1 B"}
    flink.sql(f"CREATE TABLE {table.name} (n INT) WITH ({quoted(options | {'file-index.bloom-filter.n.items': 100})})")
    flink.stream(f"INSERT INTO {table.name} SELECT n FROM events", rows=30)


def append_table(flink, table, options, loads=3):
    flink.sql(f"CREATE TABLE {table.name} (id INT, dt STRING) PARTITIONED BY (dt) WITH ({quoted(options)})")
    for number in range(loads):
        flink.sql(f"INSERT INTO {table.name} VALUES ({number}, '2026-05-0{1 + number % 2}')")


def flink_iceberg_beside(flink, table):
    append_table(flink, table, {"metadata.iceberg.storage": "table-location"})


def flink_orc_manifests(flink, table):
    flink_table(flink, table, {"bucket": 1, "manifest.format": "orc", "deletion-vectors.enabled": "true"})


def flink_branch_changelog(flink, table):
    """The branch's snapshots expire, and leave long-lived changelogs behind."""
    retention = {"snapshot.num-retained.min": 1, "snapshot.num-retained.max": 1, "changelog.num-retained.max": 20}
    flink_table(flink, table, {"bucket": 1, "changelog-producer": "input", **retention}, rows=10)
    flink.sql(f"CALL sys.create_branch('{table.name}', 'audit')")
    for number in range(4):
        flink.sql(f"INSERT INTO {table.database}.`{table.short_name}$branch_audit` VALUES ({number}, 1, '2026-05-09')")


def answers(flink, engine, table):
    """Paimon 0.9 cannot list deletion vectors or orphans in SQL, so Flink's newer release does."""

    def system(part):
        return f"{table.database}.`{table.short_name}${part}`"

    files = engine.sql(f"SELECT `partition`, file_size_in_bytes FROM {system('files')}")
    indexes = flink.sql(f"SELECT index_type, row_count FROM {system('table_indexes')}")
    table.age(days=10)
    [(orphans,), *_] = flink.sql(
        f"CALL sys.remove_orphan_files(`table` => '{table.name}', dry_run => true, mode => 'local')"
    )
    return {
        "files": len(files),
        "bytes": sum(int(size) for _, size in files),
        "delete_files": sum(int(count) for kind, count in indexes if kind == "DELETION_VECTORS"),
        "snapshots": len(engine.sql(f"SELECT snapshot_id FROM {system('snapshots')}")),
        "files_by_partition": sorted(Counter(partition for partition, _ in files).values()),
        "rows": len(engine.sql(f"SELECT * FROM {table.name}")),
        "orphan_count": int(orphans),
    }


def with_both(hdfs, metastore, attempt):
    with spark_with("paimon", hdfs, metastore) as spark, FlinkSql("paimon", hdfs, metastore) as flink:
        spark.sql("CREATE DATABASE pai")
        for write in (
            append_overwrite,
            typed_partitions,
            keyed_compacted,
            keyed_write_only,
            keyed_deletion_vectors,
            rollback_tag_and_branch,
        ):
            table = LabTable(hdfs, metastore, "pai", write.__name__)
            attempt(write, spark, table, "Spark 3.5.6, Paimon 0.9.0", partial(answers, flink))
        for write in (
            flink_changelog,
            flink_hidden_level_0,
            flink_postponed,
            flink_file_indexes,
            flink_iceberg_beside,
            flink_orc_manifests,
            flink_branch_changelog,
        ):
            table = LabTable(hdfs, metastore, "pai", write.__name__, registered=False)
            attempt(write, flink, table, "Flink 1.20.3, Paimon 1.3.1", partial(answers, flink))


WRITERS = (with_both,)
