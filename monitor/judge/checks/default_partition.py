"""Rows whose partition value was null or empty."""

from collections.abc import Iterator
from statistics import median

from monitor.judge.checks import base
from monitor.judge.habits.arrivals import last_data, period_length
from monitor.judge.habits.loads import loads_of
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.facts import Contents
from monitor.model.findings import Finding
from monitor.model.partition_time import is_failed_time, is_time_zero
from monitor.model.partitions import values_of

REAL_SHARE = 0.01
# A smaller leak pages if its last burst is this many times its earlier ones, and more than a trace of a load.
GROWTH, TRACE_SHARE = 3, 0.0001
NULL = (
    "Find why it is null or empty upstream (often a timestamp that fails to parse), then filter or COALESCE it before "
    "it is written."
)
STRAY = "Find where the job gets this value: a null timestamp, or a variable that its script did not replace."


def run(view: TableView) -> Iterator[Finding]:
    if not view.null_partitions:
        return
    table_size = sum(partition.contents.size for partition in view.partitions)
    sizes = [load.size for load in view.derived(loads_of)] or [each.contents.size for each in view.partitions]
    load_size = median(sizes)
    # Once the loads themselves have stopped, the leak is all that arrives.
    loads_due = view.derived(last_data) + 2 * view.derived(period_length)
    for partition, key in view.null_partitions:
        contents = partition.contents
        if not contents.files:
            continue
        is_recent = view.now - contents.last_write <= view.policy.default_partition_recent
        growing = is_recent and (contents.last_write > loads_due or _is_serious(contents, load_size))
        share = contents.size / table_size if table_size else 0.0
        column = key or "partition value"
        stray = next((value for each, value in values_of(partition.name) if each == key), "")
        is_stray = is_failed_time(stray) or is_time_zero(stray)
        what = f"{partition.name} in place of a real {column}" if is_stray else f"a null {column}"
        yield Finding(
            "default-partition",
            "growing" if growing else "has-data",
            "critical" if growing else view.aged("warning", contents.last_write),
            partition.path,
            f"{text.size(contents.size)} with {what} ({share:.1%} of the table), "
            f"last written {view.ago(contents.last_write)} ago",
            f"Queries that filter on {column} miss these rows. {STRAY if is_stray else NULL}",
            {"key": key, "files": contents.files, "bytes": contents.size, "share": round(share, 6)},
        )


def _is_serious(contents: Contents, load_size: float) -> bool:
    """Whether what came lately is a real share of a load, or far more than the leak used to bring."""
    if not contents.pauses:
        return contents.size >= REAL_SHARE * load_size
    stopped, resumed = contents.pauses[-1]
    latest = contents.last_burst_size
    grows = latest >= GROWTH * (contents.size - latest) / len(contents.pauses) and latest >= TRACE_SHARE * load_size
    # A stream's last burst may be a few minutes' worth, so all of its leak counts.
    return grows or (latest if resumed - stopped > text.DAY / 2 else contents.size) >= REAL_SHARE * load_size


CHECK = base.Check(
    "default-partition",
    "Rows arrive with a null partition key",
    run,
    (
        base.Reason("growing", {"critical": "is receiving rows with a null partition value"}, "page", measure="bytes"),
        base.Reason(
            "has-data",
            {"warning": "holds rows with a null partition value"},
            "page",
            measure="bytes",
            stage_of="growing",
        ),
    ),
)
