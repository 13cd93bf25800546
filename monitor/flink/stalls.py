"""Why a job has stopped finishing files or committing partitions, and what to do about it."""

from collections.abc import Sequence
from typing import Literal

from monitor.flink.options import WATERMARK_ZONE
from monitor.judge.view.commits import is_marked, is_registered, promised_time, steady_commit_lag
from monitor.judge.view.table import TableView
from monitor.judge.view.unfinished import job_has_stopped, unfinished_of
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.findings import Cause, Finding, with_reasons
from monitor.model.job import RUNNING

_RESTART = "Restart it from its last checkpoint, and do not delete {} first."
_HIDES_IT = "Repairing the partitions only hides it."
_RULE = "Flink finishes files, and commits partitions, only when a checkpoint completes."
_ANOTHER_RUN = (
    "Flink reports that the job is running and completes checkpoints. Either an earlier run left these files and "
    "no rows have come since, or the rolling policy keeps them open. Check the source, and the rollover interval."
)
IN_ANOTHER_ZONE = f"With a TIMESTAMP_LTZ watermark, set {WATERMARK_ZONE} to the zone of the partition values."
BY_CAUSE = {
    "extractor": "Flink's time extractor throws on these partition values; see the sink-config finding.",
    "watermark": (
        "Files are finished but the partition-time trigger has not fired, so the watermark is stuck. Look for an "
        f"idle source (table.exec.source.idle-timeout). {_HIDES_IT}"
    ),
    "watermark-zone": f"Every commit comes the same whole hours late. {IN_ANOTHER_ZONE}",
}


def unfinished_advice(view: TableView) -> str:
    if reported := _what_flink_reports(view):
        return reported
    if view.derived(job_has_stopped):
        stopped = "It has begun no file in a later partition either, so the job has probably stopped."
        return f"{stopped} {_RESTART.format('these files')}"
    return (
        "Flink finishes files only when a checkpoint completes. Check that the job is running, and that its "
        "checkpoints are on (execution.checkpointing.interval) and succeeding."
    )


def _what_flink_reports(view: TableView) -> str | None:
    """Nobody need check a job whose state is known."""
    job = view.job
    if not job or view.facts.whereabouts.doubt or (job.has_ended and view.derived(unfinished_of).progress > job.since):
        return None
    if job.has_ended:
        return f"Flink reports that the job has ended. {_RESTART.format('these files')}"
    if _checkpoints_work(view):
        return _ANOTHER_RUN
    return f"{_RULE} Flink reports that none is completing. Leave these files where they are: a restore needs them."


def _checkpoints_work(view: TableView) -> bool:
    """Flink says that one has completed since the last of the waiting files was begun."""
    job, waiting = view.job, view.derived(unfinished_of).waiting
    if not job or job.state != RUNNING or not job.checkpoints:
        return False
    return job.checkpoints.last_completed > max((pile.newest for _, pile in waiting), default=view.now)


def stall_cause(view: TableView) -> Literal["checkpoints", "extractor", "watermark", "watermark-zone", "unknown"]:
    """The likeliest reason why the newest partitions are not being committed."""
    unfinished = view.derived(unfinished_of)
    options = view.options
    if options.promises_commits and options.trigger == "partition-time":
        written = [partition for partition in view.partitions if partition.contents.files]
        if options.extractor and written and not options.extractor.time_of(written[-1].name):
            return "extractor"
        # Checkpoints that completed well after a commit was promised cannot be what held it back.
        committed = [each for each in written if is_marked(each) or is_registered(each)]
        waiting = [each for each in written if not committed or each.order > committed[-1].order]
        promised = waiting and promised_time(view, waiting[0])
        lag = view.derived(steady_commit_lag) * text.HOUR
        if lag and promised and view.now < promised + lag + view.policy.commit_grace and not unfinished.stalled_since:
            return "watermark-zone"
        if not unfinished.stalled_since or (promised and len(waiting) > 1 and promised < unfinished.progress):
            return "watermark"
    return "checkpoints" if unfinished.stalled_since else "unknown"


def bad_extractor(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (throws := with_reasons(findings, "extractor-throws")):
        return None
    reasoning = "The job throws whenever it tries to commit such a partition, so it restarts and commits nothing."
    symptoms = [*throws, *with_reasons(findings, "writer-stalled", "commit-stalled"), *_staleness(findings)]
    return Cause("extractor-throws", "Flink cannot read the partition's time", reasoning, throws[0].advice, symptoms)


def failing_checkpoints(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (stuck := with_reasons(findings, "writer-stalled")):
        return None
    # A watermark that stopped before the checkpoints did is a fault of its own.
    commits = with_reasons(findings, "commit-stalled") if view.derived(stall_cause) != "watermark" else []
    symptoms = [*stuck, *with_reasons(findings, "compaction-stalled"), *commits, *_staleness(findings)]
    unfinished = view.derived(unfinished_of)
    if _checkpoints_work(view):
        return Cause(
            "files-not-finished", "Checkpoints complete, but do not finish these files", "", _ANOTHER_RUN, symptoms
        )
    if not unfinished.progress:
        fix = "Set execution.checkpointing.interval, which is off by default. If it is set, see why checkpoints fail."
        reasoning = f"The job has opened files and never finished one. {_RULE}"
        return Cause("checkpoints-off", "No checkpoint has ever completed", reasoning, fix, symptoms)
    last = f"The last file was finished {view.ago(unfinished.progress)} ago"
    is_running = view.job is not None and view.job.state == RUNNING
    if view.derived(job_has_stopped) and not is_running:
        reasoning = f"{last}, and no later partition has been begun. A job whose checkpoints fail would begin them."
        fix = _RESTART.format("the in-progress files")
        return Cause("writer-stopped", "The job has probably stopped", reasoning, fix, symptoms)
    fix = (
        "In Flink's checkpoint history, look for timeouts, back pressure and an unreachable state backend. "
        "Leave the in-progress files where they are: a restore needs them."
    )
    opened = max(pile.newest for _, pile in unfinished.waiting)
    if opened - unfinished.progress > 2 * (view.derived(writer_of).usual_gap or view.policy.stall_after):
        reasoning = f"{last}, yet the job began another {view.ago(opened)} ago. {_RULE}"
        return Cause("checkpoints-failing", "Checkpoints are failing", reasoning, fix, symptoms)
    if is_running:
        reasoning = f"{last}, and Flink reports that the job is running. {_RULE}"
        return Cause("checkpoints-failing", "No checkpoint has completed since", reasoning, fix, symptoms)
    reasoning = f"{last}. {_RULE} Until the next partition is due, a job that has stopped looks the same."
    title = "Checkpoints are failing, or the job has stopped"
    return Cause("checkpoints-failing", title, reasoning, f"Check that the job is running. {fix}", symptoms)


def no_metastore_policy(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (policy := with_reasons(findings, "no-metastore-policy")):
        return None
    unseen = [each for each in findings if each.check == "unregistered-partition" and each.reason != "duplicate"]
    fix = f"{policy[0].advice} `monitor plan` registers the partitions so far."
    return Cause("no-metastore-policy", "The job is not set to register partitions", "", fix, [*policy, *unseen])


def late_watermark(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (stalled := with_reasons(findings, "commit-stalled")):
        return None
    if view.derived(stall_cause) == "watermark-zone":
        symptoms = [*with_reasons(findings, "commit-lag"), *stalled]
        reasoning = "Commits do come, always the same whole hours late, so the watermark is not stuck."
        return Cause("watermark-zone", "The watermark is read in another zone", reasoning, symptoms[0].advice, symptoms)
    if view.derived(stall_cause) != "watermark":
        return None
    reasoning = (
        "Files were finished after their commit was due, so checkpoints work. The partition-time trigger fires only "
        f"when the watermark passes the partition's time plus {text.duration(view.options.delay)}."
    )
    fix = f"Look for an idle source or Kafka partition, and set table.exec.source.idle-timeout. {_HIDES_IT}"
    return Cause("watermark-stuck", "The watermark is stuck", reasoning, fix, stalled)


def _staleness(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.check == "stale-table"]
