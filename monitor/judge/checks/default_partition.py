"""Rows whose partition value was null or empty."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding
from monitor.model.partition_time import is_failed_time, is_time_zero
from monitor.model.partitions import values_of

NULL = (
    "Find why it is null or empty upstream (often a timestamp that fails to parse), then filter or COALESCE it before "
    "it is written."
)
STRAY = "Find where the job gets this value: a null timestamp, or a variable that its script did not replace."


def run(view: TableView) -> Iterator[Finding]:
    if not view.null_partitions:
        return
    table_size = sum(partition.contents.size for partition in view.partitions)
    for partition, key in view.null_partitions:
        contents = partition.contents
        if not contents.files:
            continue
        growing = view.now - contents.last_write <= view.policy.default_partition_recent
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
