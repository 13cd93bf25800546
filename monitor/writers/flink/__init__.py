"""Flink's SQL and DataStream sinks. They promise more than other writers, and so take a folder."""

from dataclasses import replace
from functools import cache, partial
from pkgutil import resolve_name

from monitor.writers.base import Advice, Writer
from monitor.writers.flink.checkpoints import checkpoints_in
from monitor.writers.flink.definition import define
from monitor.writers.flink.options import parse_options
from monitor.writers.flink.traces import BATCH, DATASTREAM, MERGED, SQL, trace_of

__all__ = ["WRITERS", "parse_options"]


@cache
def _advice(name: str) -> Advice:
    """Loaded on demand: it judges whole tables, and the workers only need the names below."""
    advice: Advice = resolve_name(f"{__name__}.advice:{name}")()
    return advice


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
    advice=partial(_advice, "SqlAdvice"),
)
WRITERS = (
    _SQL,
    replace(
        _SQL, kind=DATASTREAM, title="Flink DataStream", shares_run_id=False, advice=partial(_advice, "StreamAdvice")
    ),
    Writer(
        BATCH,
        "Flink SQL, batch",
        "batch",
        data=r".*-task-\d+-file-\d+|compacted-attempt-",
        staging_directory=r"\.staging_",
        define=define,
        advice=partial(_advice, "BatchAdvice"),
    ),
)
