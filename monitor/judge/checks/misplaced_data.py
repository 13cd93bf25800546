"""Data files that lie where no query for their partition looks: too high, too deep, or under a misspelled date."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from monitor import writers
from monitor.judge.checks import base
from monitor.judge.fixes import moves
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.fixes.quoting import glob
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.facts import Pile, UpperLevel
from monitor.model.file_endings import format_of
from monitor.model.findings import Finding, Severity
from monitor.model.partitions import values_of

finding = partial(Finding, "misplaced-data")
TOO_HIGH = "Make the job partition by every key. Then move these files out of the table, and load their rows again."
TOO_DEEP = "Correct the job's output path or its partitionBy, then move the files up. `monitor plan` prints the move."
MISSPELLED = "Correct the job's date pattern, then rename the partition. `monitor plan` prints that."


def run(view: TableView) -> Iterator[Finding]:
    for directory in view.derived(_above_the_partitions).values():
        contents = directory.contents
        # Files in the root belong to no period, and with no definition the layout is only inferred.
        severity: Severity = "critical" if directory.path and view.table.partition_keys else "warning"
        yield finding(
            "above-partitions",
            view.aged(severity, contents.last_write),
            directory.path or None,
            f"{_data(contents.files, contents.size)} above the partitions: Hive reads none of their rows, and Spark "
            "may refuse the table's path",
            TOO_HIGH,
            {"files": contents.files, "bytes": contents.size},
        )
    for partition in view.partitions:
        for pile in _too_deep(view, partition):
            yield finding(
                "too-deep",
                view.aged("critical", pile.newest),
                partition.path,
                f"{_data(pile.files, pile.size)} a level too deep, in {pile.example}, where queries fail or miss them",
                TOO_DEEP,
                {"files": pile.files, "bytes": pile.size, "directory": pile.example},
            )
        if partition.contents.files and (misspelling := view.misspellings.get(partition.path)):
            yield finding(
                "misspelled-date",
                view.aged("critical", partition.contents.last_write),
                partition.path,
                f"its date is not spelled as in {misspelling.example}, so a query for that period does not find it",
                MISSPELLED,
                {"files": partition.contents.files, "example": misspelling.example, "meant": misspelling.right_name},
            )


def _data(files: int, size: int) -> str:
    return f"{text.count(files, 'file')} ({text.size(size)})"


def _above_the_partitions(view: TableView) -> dict[str, UpperLevel]:
    directories = {each.path: each for each in view.facts.upper_levels}
    if view.table.partition_keys is None:
        directories = {each.path: directories.get(each.path, each) for each in _shallow_partitions(view)}
    if not directories:
        return {}
    registered = {each.path for each in view.partitions if each.facts.registered_as}
    return {path: each for path, each in directories.items() if path not in registered and _holds_rows(view, each)}


def _shallow_partitions(view: TableView) -> list[UpperLevel]:
    """With no definition, every directory that has files is a partition, and only the usual depth tells them apart."""
    written = [each for each in view.partitions if each.contents.files]
    depths = Counter(_depth(each.path) for each in written)
    usual = max(depths, key=lambda depth: (depths[depth], depth), default=0)
    if min(depths, default=0) == usual:
        return []
    leaves = [each for each in written if _depth(each.path) == usual]
    period = leaves[-1].period
    if not _keys(leaves[-1].path)[-1] and not (period and usual - 1 in period.levels):  # A union's bare numbers.
        return []
    # What has no leaves below it, and is older than all of them, is an earlier layout.
    began, parents = min(each.contents.first_write for each in leaves), {each.path for each in view.facts.upper_levels}
    higher = (
        each
        for each in written
        if _depth(each.path) < usual and _keys(each.path) == _keys(leaves[-1].path)[: _depth(each.path)]
    )
    return [
        UpperLevel(each.path, each.contents, ())
        for each in higher
        if each.path in parents or each.contents.last_write >= began
    ]


def _keys(path: str) -> list[str]:
    return [key for key, _ in values_of(path)]


def _depth(path: str) -> int:
    return path.count("/") + 1 if path else 0


def _holds_rows(view: TableView, directory: UpperLevel) -> bool:
    """People keep notes and schemas in a table's directories."""
    contents = directory.contents
    if contents.trace and contents.trace.kind != writers.UNKNOWN.kind:
        return contents.size > 0
    formats = {format_of(ending) for each in view.partitions[-20:] if each.path for ending in each.contents.endings}
    return any(format_of(ending) in {*formats, "parquet", "orc", "avro"} for ending in contents.endings)


def _repeated_level(path: str) -> int:
    """The first level whose key has come before, or zero."""
    keys = _keys(path)
    if len(set(keys)) == len(keys):
        return 0
    return next((level for level, key in enumerate(keys) if key and key in keys[:level]), 0)


def _too_deep(view: TableView, partition: PartitionView) -> list[Pile]:
    """Each is named by its path from the table's root."""
    contents, path = partition.contents, partition.path
    if view.table.partition_keys is None and contents.files and path.count("=") > 1 and _repeated_level(path):
        return [Pile(contents.files, contents.size, contents.first_write, contents.last_write, path)]
    if not contents.subdirectories or not path:
        return []
    piles = [pile._replace(example=f"{path}/{pile.example}") for pile in contents.subdirectories]
    return [pile for pile in piles if _repeated_level(pile.example) or not view.derived(_nests_by_habit)]


def _nests_by_habit(view: TableView) -> bool:
    """Its readers must then be set to look into subdirectories."""
    written = [each.contents for each in view.partitions if each.contents.files]
    return 2 * sum(bool(each.subdirectories) for each in written) >= len(written)


def _set_aside(planner: Planner, found: Finding) -> Iterator[Step]:
    directory = planner.view.derived(_above_the_partitions)[found.partition or ""]
    if not planner.view.facts.logged_by and directory.names:
        locations = [planner.root.child(f"{directory.path}/{name}".lstrip("/")) for name in directory.names]
        yield moves.set_aside(planner, found, [glob(each) for each in locations], locations)


def _move_up(planner: Planner, found: Finding) -> Iterator[Step]:
    partition, path = planner.partition_of(found), str(found.evidence["directory"])
    if not partition or planner.view.facts.logged_by:
        return
    location, level = planner.location_of(partition), _repeated_level(path)
    # Rows under another value of the same key do not belong to this partition.
    if level and values_of(path)[level] not in values_of(path)[:level]:
        return
    if path == partition.path:
        if level == _depth(path) - 1 and location.parent.relative_to(planner.root) not in planner.partitions:
            yield moves.move_up(planner, found, location, location.parent)
    # Beside files of its own, these may be a second copy of the rows.
    elif found.evidence["files"] == partition.contents.files:
        yield moves.move_up(planner, found, location.child(path.removeprefix(f"{partition.path}/")), location)


def _respell(planner: Planner, found: Finding) -> Iterator[Step]:
    if partition := planner.partition_of(found):
        yield from moves.rename(planner, found, partition, planner.view.misspellings[partition.path].right_name)


_UNSEEN = "has data files where queries do not look"

CHECK = base.Check(
    "misplaced-data",
    "Data lies where queries do not look",
    run,
    (
        base.Reason(
            "above-partitions", {"critical": _UNSEEN, "warning": _UNSEEN}, "page", measure="files", fix=_set_aside
        ),
        base.Reason("too-deep", {"critical": _UNSEEN}, "page", measure="files", subject="directory", fix=_move_up),
        base.Reason("misspelled-date", {"critical": _UNSEEN}, "page", measure="files", fix=_respell),
    ),
    Scope.DIRECTORIES,
)
