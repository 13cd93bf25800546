"""A table that has stopped receiving data."""

from collections.abc import Iterator
from functools import partial

from monitor.judge.checks import base
from monitor.judge.habits.arrivals import is_stream, last_data
from monitor.judge.habits.habit import habit_of
from monitor.judge.habits.loads import label_of
from monitor.judge.habits.stage import running_since
from monitor.judge.view.table import TableView
from monitor.judge.view.unfinished import unfinished_of
from monitor.judge.view.writer import stall_advice_of, writer_of
from monitor.model import text
from monitor.model.findings import Finding

finding = partial(Finding, "stale-table")
CHECK_THE_JOB = "Check that the job is running and that its source has data."
ADVICE = f"{CHECK_THE_JOB} Set `freshness` if this quiet is expected."


def run(view: TableView) -> Iterator[Finding | base.NotJudged]:
    latest = view.derived(last_data)
    if freshness := view.policy.freshness:
        if view.now - latest > freshness:
            quiet = f"no new data for {view.ago(latest)}" if latest else "no data at all"
            message = f"{quiet}; its freshness is {text.duration(freshness)}"
            yield finding("freshness", "critical", None, message, CHECK_THE_JOB, {"last_data": latest or None})
        return
    habit = view.derived(habit_of)
    if not habit:
        why = "its loads show no regular habit" if view.dated else "it has had too few loads to show a habit"
        yield base.NotJudged(f"not judged: {why}; set `freshness`")
        return
    if view.now <= habit.deadline:
        return
    if running_since(view):
        yield base.NotJudged("its next data is overdue, and a job is at work in it", is_pending=True)
        return
    advice, expected = _advice(view, latest), f"{view.when(habit.expected)} {view.zone}"
    if habit.next_period:
        period = label_of(habit.next_period)
        message = f"no data for {period}, which was expected at about {expected}"
        yield finding("batch-late", "warning", None, message, advice, {"period": period, "expected": habit.expected})
        return
    pause = max(habit.expected - latest, 0 if habit.interval else view.derived(writer_of).usual_gap or 0)
    evidence = {"last_data": latest, "usual_gap_seconds": round(pause)}
    if view.derived(is_stream):
        message = f"no new data for {view.ago(latest)}; at this hour it usually pauses for {text.duration(pause)}"
        yield finding("stream-quiet", "warning", None, message, advice, evidence)
    else:
        message = f"no new data for {view.ago(latest)}; the next load was expected at about {expected}"
        due = {"period": view.when(habit.expected), "expected": habit.expected}
        yield finding("batch-late", "warning", None, message, advice, due | evidence)


def _advice(view: TableView, latest: float) -> str:
    if view.derived(unfinished_of).stalled_since:
        return view.derived(stall_advice_of).stalled(view)
    attempt = max(view.facts.leftovers, key=lambda each: each.touched, default=None)
    if attempt and attempt.touched > latest and not attempt.is_beside:
        return (
            f"A later load began and has not committed: {attempt.path} was last touched {view.ago(attempt.touched)} "
            "ago. Read the log of that job."
        )
    return ADVICE


_QUIET: base.Summaries = {"warning": "has gone quiet for unusually long"}

CHECK = base.Check(
    "stale-table",
    "No new data is arriving",
    run,
    (
        base.Reason("freshness", {"critical": "has missed its configured freshness"}, "page", lack="late"),
        base.Reason("stream-quiet", _QUIET, "page", subject="last_data", lack="late", is_stop=True),
        base.Reason("batch-late", _QUIET, "page", subject="period", lack="late", is_stop=True),
    ),
    needs=(base.live_files, base.locations, base.newest_partitions),
)
