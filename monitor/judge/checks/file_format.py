"""Files whose names contradict the format, or the bucket count, that their partition is read with."""

from collections import Counter
from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.fixes import moves
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.fixes.quoting import glob
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.facts import Declared, Ending
from monitor.model.file_endings import TITLES, format_of
from monitor.model.findings import Finding

NAME = "file-format"
FORMAT_ADVICE = (
    "Correct the job that wrote them, move them out of the table, and load their rows again. If the partition is meant "
    "to change format, declare that with ALTER TABLE ... PARTITION ... SET FILEFORMAT."
)
BUCKET_ADVICE = (
    "Queries that use the buckets fail or miss rows. Write the partition again with INSERT OVERWRITE, from an engine "
    "that follows the table's bucketing."
)


def run(view: TableView) -> Iterator[Finding]:
    for partition in view.partitions:
        contents = partition.contents
        if contents.endings and (foreign := _foreign(view, partition)):
            files, endings = sum(each.files for each in foreign), [each.text for each in foreign]
            expected = _expected_format(view, partition) or ""
            yield Finding(
                NAME,
                "wrong-format",
                view.aged("critical", contents.last_write),
                partition.path or None,
                f"{text.count(files, 'file')} named {', '.join(f'*{each}' for each in endings)} among data that is "
                f"read as {TITLES[expected]}, so queries fail or return nonsense",
                FORMAT_ADVICE,
                {"files": files, "endings": endings, "format": expected},
            )
        if contents.bucket_names and (fault := _bucket_fault(view, partition)):
            evidence = {"files": contents.files, "buckets": _declared(view, partition).buckets}
            severity = view.aged("warning", contents.last_write)
            yield Finding(NAME, "wrong-buckets", severity, partition.path or None, fault, BUCKET_ADVICE, evidence)


def _declared(view: TableView, partition: PartitionView) -> Declared:
    table, own = view.table, partition.facts.declared
    # Other engines store placeholders in a partition, and read it as they read the table.
    if own and table.origin == "hive":
        return Declared(own.file_format, table.buckets if own.buckets is None else own.buckets)
    if view.facts.metastore_error and table.registers_in and not partition.facts.registered_as:
        return Declared(None, 0)
    return Declared(table.declared_format, table.buckets)


def _foreign(view: TableView, partition: PartitionView) -> list[Ending]:
    expected = _expected_format(view, partition)
    return [each for each in partition.contents.endings if format_of(each) != expected] if expected else []


def _expected_format(view: TableView, partition: PartitionView) -> str | None:
    """With no definition, it is the table's usual format, if some of the partition's own files have that too."""
    if view.table.origin != "path":
        return _declared(view, partition).file_format
    if len(partition.contents.endings) < 2:
        return None
    usual = view.derived(_usual_format)
    return usual if any(format_of(each) == usual for each in partition.contents.endings) else None


def _usual_format(view: TableView) -> str | None:
    """None where partitions mix formats by habit, as in a landing zone."""
    formats = [{*map(format_of, each.contents.endings)} for each in view.partitions if each.contents.endings]
    if len(formats) > 1 and 2 * sum(len(each) > 1 for each in formats) > len(formats):
        return None
    files: Counter[str] = Counter()
    for partition in view.partitions:
        for ending in partition.contents.endings:
            files[format_of(ending)] += ending.files
    return files.most_common(1)[0][0]


def _bucket_fault(view: TableView, partition: PartitionView) -> str | None:
    contents, buckets = partition.contents, _declared(view, partition).buckets
    if not buckets or not (names := contents.bucket_names):
        return None
    # Hive and Trino number the files in the order of their names, if there is one for each bucket. Spark does not.
    if contents.files == buckets and names.unnumbered and view.table.origin != "spark":
        return None
    if names.unnumbered:
        return f"{names.unnumbered:,} of its {text.count(contents.files, 'file')} name none of the {buckets:,} buckets"
    if names.highest >= buckets:
        return f"a file is named for bucket {names.highest:,}, and the {buckets:,} buckets end at {buckets - 1:,}"
    return None


def _set_aside(planner: Planner, finding: Finding) -> Iterator[Step]:
    partition = planner.partition_of(finding)
    # Files below the partition are not known by their place, and a writer's log may name them.
    if partition and not partition.contents.nested and not planner.view.facts.logged_by:
        location = planner.location_of(partition)
        patterns = [f"{glob(location)}/[^_.]*{each.text}" for each in _foreign(planner.view, partition)]
        yield moves.set_aside(planner, finding, patterns, [location])


CHECK = base.Check(
    NAME,
    "Files do not match the table's definition",
    run,
    (
        base.Reason(
            "wrong-format", {"critical": "has files of another format"}, "page", measure="files", fix=_set_aside
        ),
        base.Reason("wrong-buckets", {"warning": "has files that its buckets cannot explain"}, "page"),
    ),
    Scope.DIRECTORIES,
)
