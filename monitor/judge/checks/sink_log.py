"""A streaming writer's log of its files lacks an entry that readers need."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding

ADVICE = (
    "Restore the missing file from .Trash or a snapshot. If the stream was given a new directory and kept its "
    "checkpoint, start it with a new checkpoint and a new directory, and load these files' rows into that."
)


def run(view: TableView) -> Iterator[Finding]:
    if gap := view.facts.log_gap:
        message = f"its log lacks {gap}, so Spark cannot read the table, and the stream fails when it next compacts it"
        yield Finding("sink-log", "missing-batch", "warning", None, message, ADVICE, {"missing": gap})


CHECK = base.Check(
    "sink-log",
    "The stream's log of its files is broken",
    run,
    (base.Reason("missing-batch", {"warning": "has a gap in its stream's log"}, "page"),),
    Scope.PLAIN_FILES,
)
