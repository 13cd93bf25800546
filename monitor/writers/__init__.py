"""One module for each program that writes tables: its file names, its pace, and advice in its own settings."""

from monitor.writers import (
    chunjun,
    datax,
    distcp,
    flink,
    flume,
    gobblin,
    hadoop,
    hive,
    impala,
    kafka_connect,
    mapreduce,
    seatunnel,
    spark,
    trino,
)
from monitor.writers.base import Writer

UNKNOWN = Writer("unknown", "not recognised")
# Where two could have made a name, the first is taken.
WRITERS = (
    datax.WRITER,
    kafka_connect.WRITER,
    gobblin.WRITER,
    mapreduce.WRITER,
    flume.WRITER,
    *flink.WRITERS,
    *spark.WRITERS,
    trino.WRITER,
    hive.WRITER,
    chunjun.WRITER,
    seatunnel.WRITER,
    impala.WRITER,
    distcp.WRITER,
    hadoop.WRITER,
)
BY_KIND = {writer.kind: writer for writer in (*WRITERS, UNKNOWN)}
STREAMING = frozenset(writer.kind for writer in WRITERS if writer.pace == "stream")
BATCH = frozenset(writer.kind for writer in WRITERS if writer.pace == "batch")
