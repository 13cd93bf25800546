"""Visible Parquet, Avro and gzip files too short to be valid, which fail every query that reads them."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.fixes.leases import lease_command
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import advice_of
from monitor.model import text
from monitor.model.findings import Finding
from monitor.model.short_files import FORMATS
from monitor.writers.names import maker_of

ADVICE = (
    "A file that was never closed is listed as empty, so recover its lease first. If it is still too short, find the "
    "job that died while writing it, move the file out of the table, and write its rows again."
)
IN_METADATA = "The table's metadata may name this file, so do not remove it by hand before you have checked that."


def run(view: TableView) -> Iterator[Finding]:
    for partition in [each for each in view.partitions if each.contents.truncated]:
        # HDFS lists a file that is still open as empty.
        settled = view.now - view.policy.quiet_period
        if not (found := [each for each in partition.contents.truncated if each.pile.oldest < settled]):
            continue
        file_format, latest = max(found, key=lambda each: each.pile.oldest)
        files = sum(each.pile.files for each in found)
        kind = (
            f"{FORMATS[file_format].title} file" if all(each.file_format == file_format for each in found) else "file"
        )
        yield Finding(
            "zero-byte-file",
            "truncated-parquet" if file_format == "parquet" else "truncated-file",
            view.aged("critical", latest.newest if latest.newest < settled else latest.oldest),
            partition.path or None,
            f"{text.count(files, kind)} too short to be read, such as {latest.example}",
            f"{ADVICE} {IN_METADATA}" if _is_in_metadata(view) else ADVICE,
            {"files": files, "example": latest.example},
        )


def _is_in_metadata(view: TableView) -> bool:
    return Scope.PLAIN_FILES not in view.format.scopes or bool(view.facts.logged_by)


def _remove(planner: Planner, finding: Finding) -> Iterator[Step]:
    view, partition, name = planner.view, planner.partition_of(finding), str(finding.evidence["example"])
    # A file below the partition is known only by its name.
    if not partition or partition.contents.nested or _is_in_metadata(view):
        return
    location = planner.location_of(partition).child(name)
    if risk := view.advice_for(maker_of(name)).recovery_risk:
        yield planner.step(finding.partition, finding.message, shell=[lease_command(location)], risk=risk)
    elif not view.derived(advice_of).no_rewrite:
        risk = "removes the only sign that its rows were lost"
        yield planner.removal(finding, finding.message, [location], view.policy.quiet_period, risk)


CHECK = base.Check(
    "zero-byte-file",
    "A data file cannot be read",
    run,
    (
        base.Reason(
            "truncated-parquet",
            {"critical": "has Parquet files that fail its readers"},
            "page",
            measure="files",
            fix=_remove,
        ),
        base.Reason(
            "truncated-file",
            {"critical": "has Avro or gzip files that fail its readers"},
            "page",
            measure="files",
            fix=_remove,
        ),
    ),
    needs=(base.live_files,),
)
