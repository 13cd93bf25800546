"""Spark's batch writes and its streaming file sink."""

import re
from collections.abc import Collection, Sequence

from monitor.model.facts import Listing
from monitor.model.records import Definition, TableRecord
from monitor.writers.base import Advice, Scratch, Settings, Tuning, Writer

_CHECKPOINT_PARTS = {"offsets", "commits", "sources", "state"}
_LOG_ENTRY = re.compile(r"([0-9]{1,18})(\.compact)?")
_BUCKET = re.compile(r"part-\d{5}-.*_(\d{5})\.c\d{3}")


class BatchAdvice(Advice):
    small_files = "Repartition by the partition keys before writing. `monitor plan` prints the rewrites."

    def merge_settings(self, target_size: int) -> Settings:
        return {"SELECT hint": "/*+ REBALANCE */", "spark.sql.adaptive.advisoryPartitionSizeInBytes": str(target_size)}


class StreamAdvice(Advice):
    small_files = "Lengthen the Spark stream's trigger, and coalesce before its sink. A rewrite would break its log."
    no_rewrite = "a rewrite would break the Spark stream's log of its files"
    tuning = Tuning(
        "trigger",
        "Write larger micro-batches",
        {"DataStreamWriter.trigger": "processingTime='30 minutes'", "DataFrame.coalesce": "1"},
        "Rows wait for the trigger.",
    )


def count_buckets(names: Sequence[str]) -> int:
    return len({match[1] for match in map(_BUCKET.match, names) if match})


def find_log_gap(log: Listing) -> str | None:
    """A reader needs the latest compact file, which lists all before it, and then every later batch."""
    matches = (_LOG_ENTRY.fullmatch(name) for name, size in zip(log.names, log.sizes, strict=True) if size)
    entries = [(int(match[1]), bool(match[2])) for match in matches if match]
    compacted = max((batch for batch, is_compact in entries if is_compact), default=-1)
    later = sorted({batch for batch, _ in entries if batch > compacted})
    for needed, batch in enumerate(later, start=compacted + 1):
        if batch != needed:
            return (
                f"batch {needed}" if batch == needed + 1 else f"batches {needed} to {batch - 1}, or their compact file"
            )
    return None


def define(record: TableRecord, seems: Definition) -> Definition:
    """A data source table keeps its place in the SerDe, and its keys and buckets in parameters."""
    buckets = record.parameter("spark.sql.sources.schema.numbuckets")
    seems = seems._replace(buckets=max(seems.buckets, int(buckets) if buckets.isdecimal() else 0))
    provider = record.parameter("spark.sql.sources.provider", "hive").lower() or "unknown"
    if provider == "hive" or seems.origin != "hive":
        return seems
    path = next((value for key, value in record.serde_parameters.items() if key.lower() == "path"), None)
    keys = seems.partition_keys or record.numbered_keys(r"spark\.sql\.sources\.schema\.partCol\.(\d+)")
    return seems._replace(
        origin="spark",
        provider=provider,
        location=path or seems.location,
        # Spark finds partitions by itself when the catalog names none.
        partition_keys=keys or None,
        tracks_partitions=record.parameter("spark.sql.partitionprovider") == "catalog",
        file_description=f"{provider} {record.input_format}",
    )


def checkpoint_in(name: str, subdirectories: Collection[str]) -> Scratch | None:
    if {"offsets", "commits"} <= set(subdirectories) <= _CHECKPOINT_PARTS:
        return Scratch(
            "the checkpoint of an idle or stopped Spark stream",
            "The stream loses its state and its place in the source.",
        )
    return None


WRITERS = (
    Writer(
        "spark",
        "Spark",
        "batch",
        data=r"part-\d{5}-",
        staging_directory=r"\.spark-staging-",
        # An application's event log.
        open_file=r"[^._].*\.inprogress$",
        count_buckets=count_buckets,
        define=define,
        advice=BatchAdvice,
    ),
    Writer(
        "spark-streaming",
        "Spark Structured Streaming",
        "stream",
        log_directory="_spark_metadata",
        find_log_gap=find_log_gap,
        checkpoint=checkpoint_in,
        advice=StreamAdvice,
    ),
)
