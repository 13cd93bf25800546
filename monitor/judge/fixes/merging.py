"""The steps that merge small files by rewriting their partitions."""

from collections.abc import Iterator, Sequence

from monitor.judge.fixes import rewrites, statements
from monitor.judge.fixes.markers import restoration
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.fixes.targets import REWRITE
from monitor.judge.view.merging import merges_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.findings import Finding

CHECK = "small-files"
UNTYPED_ROWS = "a text table loses what its SerDe cannot parse, and header lines"


def wanted_merges(planner: Planner, findings: Sequence[Finding]) -> list[tuple[PartitionView, list[Finding]]]:
    """Each partition to merge, with the findings that ask for it."""
    wanted: dict[str, list[Finding]] = {}
    for finding in findings:
        is_table_wide = finding.check == CHECK and finding.partition is None
        paths = [merge.partition.path for merge in planner.view.derived(merges_of)] if is_table_wide else []
        for path in paths or [finding.partition or ""]:
            wanted.setdefault(path, []).append(finding)
    return [(planner.partitions[path], reasons) for path, reasons in wanted.items() if path in planner.partitions]


def rewrite_partitions(planner: Planner, findings: Sequence[Finding]) -> None:
    view = planner.view
    table_obstacle = rewrites.table_obstacle(view, planner.dialect)
    for partition, _ in wanted_merges(planner, findings):
        if planner.enough is not None and len(planner.steps) >= planner.enough:
            return
        obstacle = (
            table_obstacle
            or rewrites.engine_obstacle(view, partition, planner.dialect)
            or rewrites.partition_obstacle(view, partition, planner.added)
        )
        contents = partition.contents
        if obstacle:
            gain = max(contents.files - statements.files_after_rewrite(view, contents.size), 0)
            planner.omit(partition.path or None, CHECK, obstacle, gain, contents.size)
        else:
            planner.attempt(partition.path or None, CHECK, _rewrite(planner, partition))


def _rewrite(planner: Planner, partition: PartitionView) -> Iterator[Step]:
    view, contents = planner.view, partition.contents
    after = statements.files_after_rewrite(view, contents.size)
    if after < contents.files:
        location = planner.location_of(partition)
        loses_marker = contents.marker is not None and not statements.restores_marker(planner.dialect, view, partition)
        yield planner.step(
            partition.path or None,
            f"{contents.files:,} files into {after:,}, rewriting {text.size(contents.size)}"
            + codec_note(view, partition),
            statements.rewrite(planner.dialect, view, partition, location),
            [planner.mark_command(partition)] if contents.marker is not None else [],
            risk=None if view.table.file_format else UNTYPED_ROWS,
            removes_files=contents.files - after,
            rewrites_bytes=contents.size,
            overwrites=partition,
            destroys=[planner.target(location, REWRITE)],
            restoration=restoration(planner.marker_of(partition), view.now) if loses_marker else None,
        )


def codec_note(view: TableView, partition: PartitionView) -> str:
    codec, named = statements.codec_of(view, partition), partition.contents.codec
    if not codec:
        return ". Their codec is unknown, so the engine's own setting decides the new one"
    if named and named != codec:
        return f" as {codec}, which the table's properties ask for. They are {named} now"
    return f" as {codec}"
