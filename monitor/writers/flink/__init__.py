"""Flink's SQL and DataStream sinks. Their options and advice are in `monitor.flink`."""

import re
from dataclasses import replace

from monitor.writers.base import Writer
from monitor.writers.flink.checkpoints import checkpoints_in
from monitor.writers.flink.traces import BATCH, DATASTREAM, MERGED, SQL, trace_of

_SQL = Writer(
    SQL,
    "Flink SQL, streaming",
    "stream",
    # The last three are the old BucketingSink's, and the checkpointed tail of an upload to an object store.
    unfinished=r"\..+\.inprogress(\.|$)|_.+\.(in-progress|pending)$|_.+_tmp_[0-9a-f-]{36}$",
    wrapping=r"^[._]+uncompacted-|\.(inprogress|in-progress|pending)\b.*$",
    unmerged=r"\.uncompacted-|\.part-",
    merged_prefix=MERGED,
    checkpoint=checkpoints_in,
    trace=trace_of,
    shares_run_id=True,
)
WRITERS = (
    _SQL,
    replace(_SQL, kind=DATASTREAM, title="Flink DataStream", shares_run_id=False),
    Writer(
        BATCH,
        "Flink SQL, batch",
        "batch",
        data=r".*-task-\d+-file-\d+|compacted-attempt-",
        staging_directory=r"\.staging_",
    ),
)


def is_flinks_own(name: str) -> bool:
    """Whether a file is one that a streaming sink has begun, or has yet to merge."""
    return re.match(f"{_SQL.unfinished}|{_SQL.unmerged}", name) is not None
