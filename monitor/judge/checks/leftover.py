"""Staging directories and half-copied files that a failed job left behind, or that a stream does not empty."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.unfinished import USUAL_GAPS_IN_A_STALL
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.facts import Leftover
from monitor.model.findings import Finding
from monitor.model.location import Location
from monitor.writers.base import Writer
from monitor.writers.names import stager_of


class _Staging(NamedTuple):
    """A leftover's path, divided where the writer's own names begin."""

    # None at the table's root, or beside it.
    directory: str | None
    name: str
    writer: Writer


def run(view: TableView) -> Iterator[Finding]:
    for leftover in view.facts.leftovers:
        staging = _divide(leftover.path)
        if staging.writer.streams_through_staging and _is_unpublished(view, leftover, staging):
            yield from _unpublished(view, leftover, staging)
        elif _is_abandoned(view, leftover, staging.writer):
            yield _abandoned(view, leftover, staging)


def location_of(view: TableView, root: Location, path: str) -> Location:
    """A leftover lies in its partition, wherever that is, or else in the table or beside it."""
    directory, name, _ = _divide(path)
    holder = view.derived(_by_path).get(directory or "")
    place = holder.facts.location.child(name) if holder and holder.facts.location else root.child(path)
    return place._replace(path=posixpath.normpath(place.path))


def _divide(path: str) -> _Staging:
    """Where jobs share a staging directory, the name takes in the job's own directory too."""
    levels = path.split("/")
    if levels[0] == "..":
        return _Staging(None, path, stager_of(levels[1]))
    own = 2 if len(levels) > 1 and stager_of(levels[-2]).staging_is_shared else 1
    return _Staging("/".join(levels[:-own]) or None, "/".join(levels[-own:]), stager_of(levels[-own]))


def _by_path(view: TableView) -> dict[str, PartitionView]:
    return {partition.path: partition for partition in view.partitions}


def _last_write(view: TableView) -> float:
    return max((partition.contents.last_write for partition in view.partitions), default=0.0)


def _is_unpublished(view: TableView, leftover: Leftover, staging: _Staging) -> bool:
    """No file has reached the place that these were meant for, since the first of them was begun."""
    holder = view.derived(_by_path).get(staging.directory or "")
    last_write = holder.contents.last_write if holder else view.derived(_last_write)
    return bool(leftover.files) and last_write <= leftover.oldest


def _unpublished(view: TableView, leftover: Leftover, staging: _Staging) -> Iterator[Finding]:
    patience = max(view.policy.leftover_after, USUAL_GAPS_IN_A_STALL * (view.derived(writer_of).roll_interval or 0))
    # What could not be read may hold the files that were published.
    if view.now - leftover.oldest > patience and (staging.directory or view.sees_newest):
        held = f"{text.size(leftover.size)} in {text.count(leftover.files, 'file')}"
        yield Finding(
            "leftover",
            "unpublished",
            "warning",
            staging.directory,
            f"{staging.name} holds {held} that queries cannot see; none has been moved for {view.ago(leftover.oldest)}",
            view.advice_for(staging.writer).unpublished,
            {"path": leftover.path, "files": leftover.files, "bytes": leftover.size, "may_delete": False},
        )


def _is_abandoned(view: TableView, leftover: Leftover, writer: Writer) -> bool:
    # An object store gives an empty directory no time.
    is_old = leftover.touched and view.now - leftover.touched > view.policy.leftover_after
    return bool(is_old and (leftover.files or not writer.staging_lasts))


def _abandoned(view: TableView, leftover: Leftover, staging: _Staging) -> Finding:
    advice = view.advice_for(staging.writer)
    evidence = {
        "path": leftover.path,
        "files": leftover.files if leftover.measured else None,
        "reclaimable_bytes": leftover.size if leftover.measured else None,
        "may_delete": advice.may_delete_staging(staging.name),
    }
    held = f"{text.size(leftover.size)} in {text.count(leftover.files, 'file')} to reclaim"
    message = f"{staging.name} has been untouched for {view.ago(leftover.touched)}"
    message += f"; {held if leftover.measured else 'it could not be read'}"
    fix = advice.staging_advice(staging.name)
    return Finding("leftover", "staging", "warning", staging.directory, message, fix, evidence)


def _delete(planner: Planner, finding: Finding) -> Iterator[Step]:
    if finding.evidence["may_delete"]:
        location = location_of(planner.view, planner.root, str(finding.evidence["path"]))
        risk = "removes the output of a job that failed; make sure that the job was run again"
        yield planner.removal(finding, finding.message, [location], planner.view.policy.leftover_after, risk)


CHECK = base.Check(
    "leftover",
    "A job left files in its staging directory",
    run,
    (
        base.Reason(
            "staging",
            {"warning": "holds staging files from failed jobs"},
            "ticket",
            measure="reclaimable_bytes",
            subject="path",
            fix=_delete,
        ),
        base.Reason(
            "unpublished",
            {"warning": "has rows that its writer has not moved out of staging"},
            "page",
            measure="files",
            subject="path",
        ),
    ),
)
