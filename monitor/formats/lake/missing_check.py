"""A file that the table's current state names, and that does not exist or is cut short."""

from collections.abc import Iterator

from monitor.formats.lake.state import Lost, state_of
from monitor.judge.checks import base
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding, Severity

ADVICE = (
    "Stop any job that deletes files under the table, then restore the file from .Trash or an HDFS snapshot. "
    "Failing that, a person must choose an earlier state that is whole, and roll the table back to it."
)


def run(view: TableView) -> Iterator[Finding]:
    state = state_of(view.facts)
    is_guess = bool(state.description and state.description.is_guess)
    for lost in state.lost:
        message = _message(lost) + (", if the newest metadata file was committed" if is_guess else "")
        severity: Severity = "warning" if is_guess else "critical"
        evidence = {"files": lost.files, "example": lost.example}
        yield Finding(CHECK.name, REASONS[lost.kind], severity, lost.partition, message, ADVICE, evidence)


def _message(lost: Lost) -> str:
    if lost.kind == "pointer":
        return f"the Metastore points at {lost.example}, which does not exist, so the table cannot be opened"
    if lost.kind == "metadata":
        return f"the current state needs {lost.example}, which does not exist, so the table cannot be read"
    if lost.kind == "short":
        files = text.count(lost.files, "live file")
        return f"{files} shorter on disk than the metadata says, such as {lost.example}, so queries fail"
    return f"{text.count(lost.files, 'live file')} cannot be found, such as {lost.example}, so queries fail"


def _state_or_its_loss(view: TableView) -> str | None:
    if state_of(view.facts).lost:
        return None
    return base.live_files(view) or base.every_partition(view)


REASONS = {"pointer": "broken-pointer", "metadata": "metadata-file", "data": "live-file", "short": "short-file"}
_UNREADABLE: base.Summaries = {"critical": "names a file that is lost", "warning": "may name a lost file"}

CHECK = base.Check(
    "lake-missing-file",
    "A file that the table needs is gone or cut short",
    run,
    tuple(base.Reason(name, _UNREADABLE, "page", measure="files", lack="missing") for name in REASONS.values()),
    needs=(_state_or_its_loss,),
    before="default-partition",
)
