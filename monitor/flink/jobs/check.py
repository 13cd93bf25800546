"""What Flink itself says is wrong with the job that writes a table."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from statistics import median

from monitor.flink.jobs.causes import job_cause
from monitor.judge.checks import base
from monitor.judge.contract import judge_of
from monitor.judge.habits.arrivals import last_data
from monitor.judge.habits.habit import habit_of
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.findings import Finding, Severity
from monitor.model.job import CANCELED, FAILED, FINISHED, GONE, NOT_ASKED, RUNNING, UNKNOWN, Job

NAME = "flink-job"
FAILURES_IN_A_LOOP = 3
FAILED_CHECKPOINTS = 3
MISSED_CHECKPOINTS = 3
# A job's last files can be dated a little after its end, by another machine's clock.
CLOCK_SLACK = 30
# A loop has not ended until the job has run for this long, however quickly it was failing.
SHORTEST_RECOVERY = text.MINUTE

RESTART = "Restart it from its last checkpoint or savepoint. Do not delete its in-progress files first."
RETIRED = "If it was meant to stop, silence this check for the table."


def run(view: TableView) -> Iterator[Finding | base.NotJudged]:
    job, doubt, missing = view.facts.whereabouts
    if doubt:
        yield base.NotJudged(doubt)
    if missing:
        yield _never_seen(view, missing)
    if not job or job.state == UNKNOWN:
        return
    if _is_a_namesakes(view):
        yield base.NotJudged("the table is loaded in batches, so that job may write its namesake in another system")
        return
    if job.has_ended:
        yield from _ended(view, job)
    elif fault := _restart_loop(view, job) or _not_running(view, job) or _no_checkpoints(view, job):
        yield fault
    if job.state == RUNNING:
        yield from filter(None, (_held_watermark(view, job), _source_lag(view, job)))


def _finding(job: Job, reason: str, severity: Severity, message: str, advice: str, **evidence: object) -> Finding:
    about = {"job_id": job.id, "job_name": job.name, "job_state": job.state}
    return Finding(NAME, reason, severity, None, f"the job {job.name} {message}", advice, about | evidence)


def _is_a_namesakes(view: TableView) -> bool:
    """Only its name ties the job to a table that shows no sign of Flink."""
    if view.policy.flink_job or judge_of(view).flink_job_id(view.facts) or view.derived(writer_of).is_streaming:
        return False
    habit = view.derived(habit_of)
    return bool(habit and habit.interval > text.DAY / 2)


def _never_seen(view: TableView, name: str) -> Finding | base.NotJudged:
    """While the table is being written, its job only runs on a cluster that is not asked."""
    writer, latest = view.derived(writer_of), view.derived(last_data)
    if not writer.is_streaming or view.now - latest <= max(view.policy.stall_after, 2 * (writer.usual_gap or 0)):
        return base.NotJudged("no job that Flink lists has the name in flink_job")
    message = f"Flink lists no job named {name}, and the last data came {view.ago(latest)} ago"
    advice = "Start the job. If it runs, correct flink_job, or add its cluster to flink.urls or flink.yarn."
    return Finding(NAME, "job-not-found", view.aged("warning", latest), None, message, advice, {"job_name": name})


def _ended(view: TableView, job: Job) -> Iterator[Finding | base.NotJudged]:
    if _has_successor(view, job):
        yield base.NotJudged("the table has been written since its job ended, by a job that is not known")
        return
    severity, when = view.aged("critical", job.since), f"at {view.when(job.since)}, {view.ago(job.since)} ago"
    exception = job.failures[0].message if job.failures else None
    evidence = {"since": round(job.since)}
    if job.may_return:
        if view.now - job.since > view.policy.stall_after:
            message = f"was stopped {when}, and has not come back"
            yield _finding(job, "job-stopped", severity, message, f"Start it from its savepoint. {RETIRED}", **evidence)
    elif job.state == FAILED:
        message = f"failed {when}" + (f": {exception}" if exception else "")
        advice = f"Mend what the exception names. {RESTART}"
        yield _finding(job, "job-failed", severity, message, advice, exception=exception, **evidence)
    elif job.state == CANCELED:
        yield _finding(job, "job-cancelled", severity, f"was cancelled {when}", f"{RESTART} {RETIRED}", **evidence)
    elif job.state != FINISHED:  # A job that finishes by itself has read all of its input.
        message = f"was last seen {when}, and no cluster has it now"
        yield _finding(job, "job-gone", severity, message, f"{RESTART} {RETIRED}", **evidence)


def _has_successor(view: TableView, job: Job) -> bool:
    latest = view.derived(last_data) - CLOCK_SLACK
    if job.state != GONE:
        return latest > job.since
    # It went at some time between `since` and `seen`. If nobody looked for long, fresh data may be another job's.
    is_fresh = view.now - latest <= view.policy.stall_after
    return latest > job.seen or (is_fresh and latest > job.since + view.policy.stall_after)


def _last_progress(job: Job) -> float:
    return max(job.checkpoints.last_completed if job.checkpoints else 0, job.started)


def _patience(view: TableView, job: Job) -> float:
    """For how long a job may rightly complete no checkpoint."""
    usual = max(job.checkpoints.interval or 0, job.checkpoints.min_pause) if job.checkpoints else 0
    return max(view.policy.stall_after, MISSED_CHECKPOINTS * usual)


def _restart_loop(view: TableView, job: Job) -> Finding | None:
    progress = _last_progress(job)
    window = min(progress, job.seen - view.policy.stall_after)
    times = [failure.time for failure in job.failures if failure.time >= window]
    if len(times) < FAILURES_IN_A_LOOP:
        return None
    usual_gap = median(later - earlier for later, earlier in pairwise(times))
    if job.state == RUNNING and job.seen - times[0] > max(2 * usual_gap, SHORTEST_RECOVERY):
        return None
    is_stalled = job.seen - max(progress, times[-1] if job.checkpoint_interval is None else 0) > _patience(view, job)
    exception = job.failures[0].message
    message = f"restarts in a loop, with {len(times)} failures in {text.duration(job.seen - times[-1])}: {exception}"
    advice = "Mend what the exception names. Another restart will not help, since the job reads the same rows again."
    evidence = {"failures": len(times), "exception": exception, "since": round(min(times[-1], progress))}
    return _finding(job, "restart-loop", "critical" if is_stalled else "warning", message, advice, **evidence)


def _not_running(view: TableView, job: Job) -> Finding | None:
    if job.state == RUNNING or job.seen - job.since <= view.policy.stall_after:
        return None
    exception = f": {job.failures[0].message}" if job.failures else ""
    message = f"has been {job.state} for {text.duration(job.seen - job.since)}{exception}"
    advice = "Look for a lack of free slots, a long restart delay, or a task that cannot be cancelled."
    return _finding(job, "job-not-running", "critical", message, advice, since=round(job.since))


def _no_checkpoints(view: TableView, job: Job) -> Finding | None:
    if not (checkpoints := job.checkpoints):
        return None
    progress = _last_progress(job)
    waited = job.seen - progress
    is_stalled = waited > _patience(view, job)
    if checkpoints.interval is None:
        # A job with little input commits when that ends, and needs none.
        severity: Severity = "critical" if is_stalled else "warning"
        message = f"has run for {text.duration(waited)} with checkpoints off"
        advice = "Set execution.checkpointing.interval, and submit the job again. It commits only at a checkpoint."
        return _finding(job, "checkpoints-off", severity, message, advice, since=round(progress))
    failure = checkpoints.last_failure
    is_overdue = is_stalled and (failure or waited > _patience(view, job) + checkpoints.timeout)
    if not is_overdue and checkpoints.failed_in_a_row < FAILED_CHECKPOINTS:
        return None
    why = f"; the last one failed: {failure.message}" if failure else ""
    message = f"has completed no checkpoint for {text.duration(waited)}{why}"
    advice = (
        "If checkpoints expire, look for back pressure, or raise execution.checkpointing.timeout. Otherwise check the "
        "checkpoint storage. Leave the in-progress files where they are: a restore needs them."
    )
    evidence = {"failure": failure and failure.message, "since": round(progress)}
    return _finding(job, "checkpoints-failing", "critical" if is_overdue else "warning", message, advice, **evidence)


def _held_watermark(view: TableView, job: Job) -> Finding | None:
    """Subtasks are compared with each other and not with the clock, since a watermark may be in any zone."""
    if not (straggler := job.straggler) or view.options.trigger != "partition-time":
        return None
    behind = job.seen - job.since if straggler.watermark is None else straggler.leading - straggler.watermark
    if behind <= view.policy.stall_after:
        return None
    how = "has sent none for {}" if straggler.watermark is None else "is {} behind the others"
    message = (
        f"has its watermark held back by subtask {straggler.subtask} of {straggler.vertex}, "
        f"which {how.format(text.duration(behind))}"
    )
    advice = (
        "If that subtask has no rows to read, set table.exec.source.idle-timeout, or withIdleness in a "
        "WatermarkStrategy. Repairing the partitions only hides it."
    )
    # Less than a partition's length may never delay a commit.
    severity: Severity = "warning" if behind > min(view.step or 0, text.HOUR) else "info"
    evidence = {"vertex": straggler.vertex, "subtask": straggler.subtask, "behind_seconds": round(behind)}
    return _finding(job, "watermark-held", severity, message, advice, **evidence)


def _source_lag(view: TableView, job: Job) -> Finding | None:
    if not (lag := job.lag) or lag.seconds <= view.policy.stall_after:
        return None
    # An event time with no zone is taken for UTC, so west of Greenwich it always looks that much late.
    offset = datetime.fromtimestamp(job.seen, view.zone).utcoffset()
    if lag.is_from_event_time and offset and abs(lag.seconds + offset.total_seconds()) <= view.policy.stall_after:
        return None
    message = f"lags by {text.duration(lag.seconds)} at {lag.vertex}"
    advice = "If the lag is not falling, look for back pressure, and give the busy operator more parallelism."
    return _finding(job, "source-lag", "warning", message, advice, vertex=lag.vertex, lag_seconds=round(lag.seconds))


def _both(summary: str) -> base.Summaries:
    return {"critical": summary, "warning": summary}


def _reason(name: str, summaries: base.Summaries, is_stop: bool = False) -> base.Reason:
    """Whatever ails the job, its rows come late."""
    return base.Reason(name, summaries, "page", lack="late", is_stop=is_stop)


CHECK = base.Check(
    NAME,
    "The Flink job is unwell",
    run,
    (
        _reason("job-failed", {"critical": "has a Flink job that failed"}),
        _reason("job-cancelled", {"critical": "has a Flink job that was cancelled"}, is_stop=True),
        _reason("job-stopped", {"critical": "has a Flink job that was stopped and has not come back"}, is_stop=True),
        _reason("job-gone", {"critical": "has a Flink job that has gone"}, is_stop=True),
        _reason("job-not-running", {"critical": "has a Flink job that is not running"}),
        _reason("job-not-found", {"warning": "has no new data, and Flink does not list its job"}, is_stop=True),
        _reason("restart-loop", _both("has a Flink job that restarts in a loop")),
        _reason("checkpoints-off", _both("has a Flink job with checkpoints off")),
        _reason("checkpoints-failing", _both("has a Flink job whose checkpoints fail")),
        _reason("watermark-held", {"warning": "has a Flink job whose watermark is held back"}),
        _reason("source-lag", {"warning": "has a Flink job that lags behind its source"}),
    ),
    Scope.LOCATION,
    is_wanted=lambda view: view.facts.whereabouts != NOT_ASKED,
    before="stuck-inprogress",
    story=job_cause,
)
