"""One module for each program that writes tables: its file names, its pace, and advice in its own settings."""

from functools import lru_cache
from typing import TYPE_CHECKING

from monitor.layouts.commit_options import CommitOptions
from monitor.model.tables import Table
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

if TYPE_CHECKING:
    from monitor.config.policy import Policy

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


def options_of(table: Table, policy: "Policy") -> CommitOptions:
    """The options in the table's definition, under those that the configuration gives for it."""
    return _parsed(tuple({**table.writer_options, **policy.flink_options}.items()))


@lru_cache(maxsize=1 << 10)
def _parsed(options: tuple[tuple[str, str], ...]) -> CommitOptions:
    """Most tables share one of a few sets of options, and every scan asks for them."""
    return flink.parse_options(dict(options))
