"""One table in depth: its writer, the causes of its findings, and what to change."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from monitor.judge.contract import judge_of
from monitor.judge.explain.causes import causes_of
from monitor.judge.fixes.rewrites import lateness_of
from monitor.judge.forecast.changes import Change, changes_of
from monitor.judge.forecast.workload import Forecast, Workload, is_backlog, workload_of
from monitor.judge.habits.arrivals import last_data
from monitor.judge.rulebook import Rulebook
from monitor.judge.view.commits import marker_lags
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import RECENT_PARTITIONS, WriterProfile, advice_of, writer_of
from monitor.model import text
from monitor.model.findings import Cause, Finding

# Fewer files than this from each subtask are too few to trust their pace.
ENOUGH_ROLLS = 5


class Explanation(NamedTuple):
    writer: WriterProfile
    # The time between commits, in a format that records them.
    commit_interval: float | None
    # How long after its time has passed a partition is usually marked. Negative if while it is still filling.
    commit_lag: float | None
    lateness: float
    last_data: float | None
    causes: Sequence[Cause]
    now: Forecast | None
    changes: Sequence[Change]
    # Where the evidence is thin.
    caveats: Sequence[str]


def explain(view: TableView, findings: Sequence[Finding], rulebook: Rulebook) -> Explanation:
    writer = view.derived(writer_of)
    workload = None if view.facts.on_disk else workload_of(view)
    has_small_files = any(finding.check == "small-files" for finding in findings)
    changes = _changes(view, workload) if workload and has_small_files else []
    causes = [
        _with_blame(view, cause, workload, changes) if cause.name == "small-files" and workload else cause
        for cause in causes_of(view, findings, rulebook)
    ]
    causes = [_with_sources(view, cause, rulebook) for cause in causes]
    return Explanation(
        writer=writer,
        commit_interval=_commit_interval(view),
        commit_lag=_commit_lag(view, writer),
        lateness=view.derived(lateness_of),
        last_data=view.derived(last_data) or None,
        causes=causes,
        now=workload.now if workload else None,
        changes=changes,
        caveats=list(_caveats(view, writer, workload, changes)),
    )


def _with_sources(view: TableView, cause: Cause, rulebook: Rulebook) -> Cause:
    sources = view.policy.depends_on
    if not sources or not any(rulebook.reason_of(each).lack in ("late", "short", "missing") for each in cause.findings):
        return cause
    first = f"It is built from {', '.join(sources)}, so see first whether data is missing there."
    return cause._replace(fix=f"{first} {cause.fix}")


def _changes(view: TableView, workload: Workload) -> list[Change]:
    of_the_format = judge_of(view).changes(view, workload)
    return changes_of(view, workload) if of_the_format is None else of_the_format


def _with_blame(view: TableView, cause: Cause, workload: Workload, changes: Sequence[Change]) -> Cause:
    """Says which factors of `partitions x parallelism x time / roll interval` make the files."""
    writer, now = view.derived(writer_of), workload.now
    if now.average >= view.policy.small_file_warning and not changes:
        reasoning = f"Recent files average {text.size(now.average)}, so the writer is not making more of them."
        return cause._replace(reasoning=reasoning)
    sentences = []
    if writer.is_streaming and writer.roll_interval:
        who = f"Each of {writer.parallelism:,} subtasks" if (writer.parallelism or 0) > 1 else "The sink"
        if writer.compacts:
            who = "Compaction merges only within a checkpoint, so it"
        roller = "" if writer.compacts else view.derived(advice_of).roller(view, writer.roll_interval, now.average)
        sentences.append(f"{who} finishes a file every {text.duration(writer.roll_interval)}{roller}.")
        periods = (workload.seconds or 0) / (view.step or workload.seconds or 1)
        if periods and (at_once := round(len(workload.loads) / periods)) > 1:
            sentences.append(f"It writes to {at_once:,} partitions at once, which multiplies that.")
    typical = median(load.size for load in workload.loads)
    if typical < view.policy.small_file_warning and view.table.partition_keys != ():
        sentences.append(f"A partition holds only {text.size(typical)}, so large files also need coarser partitions.")
    fix = "See the changes below." if changes else cause.fix
    return cause._replace(reasoning=" ".join(sentences), fix=fix)


def _commit_interval(view: TableView) -> float | None:
    times = (view.format.data_commits(view) or ())[-RECENT_PARTITIONS:]
    return median(later - earlier for earlier, later in pairwise(times)) if len(times) > 2 else None


def _commit_lag(view: TableView, writer: WriterProfile) -> float | None:
    """From the writer's own partitions, since a rewrite makes a new marker."""
    lags = marker_lags(each for each in writer.sample if each.end <= view.now and not is_backlog(each, writer))
    return median(lags) if lags else None


def _caveats(
    view: TableView, writer: WriterProfile, workload: Workload | None, changes: Sequence[Change]
) -> Iterator[str]:
    yield from view.format.caveats(view)
    if view.facts.unread:
        yield "Part of the table could not be read, and the figures leave it out."
    if Scope.PLAIN_FILES in view.format.scopes and writer.kind == "unknown" and workload:
        yield "The file names match no writer that is known here."
    if writer.rolls_files:
        yield from _stream_caveats(view, writer)
    if changes and workload and not workload.measured:
        yield "This job has not yet filled a whole partition, so the figures for a day assume steady traffic."
    if any(not change.forecast for change in changes):
        yield "A change with no forecast depends on a setting that the listing does not show."


def _stream_caveats(view: TableView, writer: WriterProfile) -> Iterator[str]:
    files = sum(partition.contents.files for partition in writer.sample)
    subtasks = 1 if writer.compacts else writer.parallelism or 1
    if not writer.roll_interval:
        yield "No task has finished two files in one partition, so the roll interval is unknown."
    elif files < ENOUGH_ROLLS * subtasks:
        yield f"The roll interval rests on only {text.count(files, 'file')}."
    if writer.compacts and not (view.job and view.job.parallelism):
        yield "Merged files do not show the parallelism, and the few still open may understate it."
    yield from view.derived(advice_of).caveats(view)
