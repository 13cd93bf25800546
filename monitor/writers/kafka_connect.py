"""Kafka Connect's HDFS and S3 sinks, which name each file after its topic, Kafka partition and offsets."""

import re
from collections.abc import Iterator

from monitor.model.facts import File, Listing
from monitor.writers.base import TARGET, Advice, Context, Duplication, Settings, Writer

_SOURCE = r"[\w.-]+\+\d+"
_RANGE = re.compile(rf"({_SOURCE})\+(\d{{1,20}})\+(\d{{1,20}})(?:\.|$)")


class ConnectAdvice(Advice):
    small_files = (
        "Raise flush.size, and let rotate.interval.ms finish the files, or rotate.schedule.interval.ms with timezone."
    )
    unpublished = (
        "Check the connector's tasks (GET /connectors/NAME/status). If they run, too few records arrive to reach "
        "flush.size, so set rotate.schedule.interval.ms and timezone. Do not delete these files: the connector's "
        "write-ahead log may name them, and Kafka may no longer hold their records."
    )
    staging = (
        "A Kafka Connect task abandoned these. Stop the connector before you remove them, since it still works in "
        "this directory and its write-ahead log may name them."
    )
    no_rewrite = "Kafka Connect reads its offsets from the files' names, so a rewrite could make it load records again"

    def may_delete_staging(self, name: str) -> bool:
        return False

    def roll_settings(self, view: Context, interval: float) -> Settings:
        """With a schedule and no `timezone`, the connector refuses to start."""
        schedule = {"rotate.schedule.interval.ms": f"{interval * 1000:.0f}", "timezone": str(view.zone)}
        return {**schedule, "flush.size": "10000000"}


def overlaps(data: Listing) -> Iterator[tuple[File, File]]:
    """A time or field partitioner interleaves offsets between directories, but never within one."""
    matches = ((_RANGE.match(file.name), file) for file in map(File, data.names, data.sizes, data.times) if file.size)
    ranges = sorted((match[1], int(match[2]), int(match[3]), file) for match, file in matches if match)
    # For each Kafka partition, the highest offset so far and the file that holds it.
    reached: dict[str, tuple[int, File]] = {}
    for source, first, last, file in ranges:
        highest, holder = reached.get(source, (-1, file))
        if first <= highest:
            yield holder, file
        if last > highest:
            reached[source] = last, file


WRITER = Writer(
    "kafka-connect",
    "Kafka Connect",
    "stream",
    # The S3 sink leaves out the last offset.
    data=rf"{_SOURCE}\+\d+(\+\d+)?(\.|$)",
    stem=_SOURCE,
    staging_beside=rf"\+tmp/{TARGET}",
    staging_lasts=True,
    streams_through_staging=True,
    duplication=Duplication(
        overlaps,
        "offset-overlap",
        "hold overlapping Kafka offsets",
        "Look for two connectors that write this directory, or a topic that was created again. Compare the records "
        "before you move a file away: each may also hold offsets that the other lacks.",
    ),
    advice=ConnectAdvice,
)
