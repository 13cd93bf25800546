"""One sheet, whose `section` column tells totals, groups, quotas and the reclaim list apart."""

import csv
import io
from collections.abc import Iterator

from monitor.report.csv_report import cell
from monitor.report.usage.document import Record

COLUMNS = (
    *("section", "name", "inodes", "files", "directories", "blocks", "bytes", "inodes_growth", "bytes_growth"),
    *("inode_quota", "inodes_left", "space_quota", "space", "space_left", "days_left"),
    *("kind", "table", "owner", "last_write", "last_read", "summary", "risk", "command", "reason"),
    *("team", "inodes_moved", "bytes_moved"),
)


def render(document: Record) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(COLUMNS)
    for section, record in _records(document):
        growth = {f"{name}_growth": change for name, change in (record.get("growth") or {}).items()}
        moved = {f"{name}_moved": change for name, change in (record.get("moved") or {}).items()}
        row = {"section": section, "name": record.get("path"), **record, **growth, **moved}
        writer.writerow([_lines(row.get(column)) for column in COLUMNS])
    return output.getvalue()


def _records(document: Record) -> Iterator[tuple[str, Record]]:
    yield "total", document["total"]
    if kept := document["only_in_snapshots"]:
        yield "only_in_snapshots", kept
    if limit := document["object_limit"]:
        yield "object_limit", limit | {"inode_quota": limit["limit"]}
    for section, records in (
        *document["groups"].items(),
        ("quota", document["quotas"]),
        ("reclaim", document["reclaim"]),
        ("withheld", document["withheld"]),
    ):
        yield from ((section, record) for record in records)


def _lines(value: object) -> object:
    """Only a command has line breaks, and it keeps them."""
    return "\n".join(str(cell(line)) for line in value.split("\n")) if isinstance(value, str) else value
