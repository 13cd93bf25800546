"""Metadata that can be parsed, and still misleads or stops readers."""

from collections.abc import Iterator
from functools import partial

from monitor.formats.lake.remedies import remedies_of
from monitor.formats.lake.state import state_of
from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

NAME = "lake-damage"
finding = partial(Finding, NAME)
TWICE = (
    "A commit was probably retried after it had succeeded. Roll back to the state before it, or overwrite the "
    "partition from its source. Do not compact or expire first: that keeps both copies, or deletes the one file."
)


def run(view: TableView) -> Iterator[Finding]:
    for each in state_of(view.facts).repeated:
        message = f"{text.count(each.files, 'file')} listed twice, such as {each.example}, so their rows are read twice"
        evidence = {"files": each.files, "example": each.example}
        yield finding("listed-twice", "warning", each.partition, message, TWICE, evidence)
    yield from remedies_of(view).damage_findings(view)


def _remove_hint(planner: Planner, found: Finding) -> Iterator[Step]:
    hint = planner.root.child(str(found.evidence["file"]))
    risk = "readers will list the whole log until the next checkpoint"
    yield planner.removal(found, found.message, [hint], planner.view.policy.quiet_period, risk)


CHECK = base.Check(
    NAME,
    "The table's metadata misleads its readers",
    run,
    (
        base.Reason("listed-twice", {"warning": "lists a data file twice"}, "page", measure="files"),
        base.Reason("empty-hint", {"warning": "has an empty checkpoint hint"}, "page", fix=_remove_hint),
    ),
    needs=(base.live_files,),
    before="default-partition",
)
