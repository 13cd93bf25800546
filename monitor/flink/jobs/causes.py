"""Makes what Flink reports the cause of what the files show."""

from collections.abc import Sequence
from typing import NamedTuple

from monitor.judge.view.table import TableView
from monitor.model.findings import Cause, Finding, with_reasons


class _Story(NamedTuple):
    # The same as where the files alone lead to it.
    name: str
    title: str
    # Whether no file is finished. Otherwise files come, and only commits or rows are late.
    stops_files: bool = True


# By the finding's reason. An earlier one explains the later ones.
_STORIES = {
    "job-failed": _Story("job-failed", "The job failed"),
    "job-cancelled": _Story("job-cancelled", "The job was cancelled"),
    "job-stopped": _Story("job-stopped", "The job was stopped, and has not come back"),
    "job-gone": _Story("job-gone", "The job has gone"),
    "job-not-running": _Story("job-not-running", "The job is not running"),
    "restart-loop": _Story("restart-loop", "The job restarts in a loop"),
    "checkpoints-off": _Story("checkpoints-off", "Checkpoints are off"),
    "checkpoints-failing": _Story("checkpoints-failing", "Checkpoints are failing"),
    "watermark-held": _Story("watermark-stuck", "One subtask holds the watermark back", stops_files=False),
    "source-lag": _Story("source-lag", "The source lags", stops_files=False),
}


def job_cause(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (reported := with_reasons(findings, *_STORIES)):
        return None
    lead = reported[0]
    story = _STORIES[lead.reason]
    if lead.reason == "restart-loop" and with_reasons(findings, "extractor-throws"):
        # The table's own options say why it restarts, and what to set.
        fix = with_reasons(findings, "extractor-throws")[0].advice
        reported += with_reasons(findings, "extractor-throws")
    else:
        fix = lead.advice
    symptoms = with_reasons(findings, "commit-stalled")
    if story.stops_files:
        symptoms += with_reasons(findings, "writer-stalled", "compaction-stalled")
        symptoms += [finding for finding in findings if finding.check in ("stale-table", "ready-by")]
    return Cause(
        story.name, story.title, f"Flink reports that {lead.message.rstrip('.')}.", fix, [*reported, *symptoms]
    )
