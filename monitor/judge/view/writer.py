"""Who writes a table, how fast, and when it last made progress."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter
from statistics import median

from monitor import writers
from monitor.judge.view.steadiness import steady_gap_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.facts import Trace
from monitor.writers.base import AdviceOn
from monitor.writers.names import finished_name, holder_of, trace_of

RECENT_PARTITIONS = 24
MIN_GAPS = 3
# Intervals that differ by no more than this share are the same.
SAME_PACE = 0.25
# A file of these formats cannot be resumed, so each checkpoint finishes it.
ROLLED_AT_CHECKPOINTS = ("parquet", "orc")


@dataclass(frozen=True)
class WriterProfile:
    kind: str
    parallelism: int | None
    # The time between one subtask's files in one partition.
    roll_interval: float | None
    # The time between finished files: the roll interval, or where each partition has one file, theirs.
    usual_gap: float | None
    compacts: bool
    # The id of the job that is writing now, where names carry one that all its subtasks share.
    run: str | None
    # The recent partitions that these figures come from, oldest first.
    sample: Sequence[PartitionView]
    # Its names do not show a stream, but its pace or its log does.
    is_steady: bool = False

    @property
    def rolls_files(self) -> bool:
        """It is a known sink, whose own settings say when a file is finished."""
        return self.kind in writers.STREAMING

    @property
    def is_streaming(self) -> bool:
        return self.rolls_files or self.is_steady


def writer_of(view: TableView) -> WriterProfile:
    begun = _traces_of_unfinished_files(view)
    latest = _latest_trace(view, begun)
    written = [each for each in view.partitions if each.contents.trace and each.contents.trace.kind == latest.kind]
    recent = written[-RECENT_PARTITIONS:]
    steady_gap = None if latest.kind in writers.STREAMING else steady_gap_of(view, written)
    this_run = [each for each in recent if each.contents.trace and _run_of(each.contents.trace) == _run_of(latest)]
    # Settings change when a job is submitted again, so the latest run speaks for itself once it can.
    sample = this_run if _roll_interval(this_run) else recent
    roll_interval = _roll_interval(sample)
    running = [latest, *_traces(this_run), *(trace for trace in begun if _run_of(trace) == _run_of(latest))]
    profile = WriterProfile(
        kind=latest.kind,
        parallelism=max((trace.parallelism for trace in running if trace.parallelism), default=None),
        roll_interval=roll_interval,
        usual_gap=roll_interval or steady_gap or (None if latest.kind in writers.BATCH else _gap_between(recent)),
        compacts=latest.compacts,
        run=_run_of(latest) if writers.BY_KIND[latest.kind].shares_run_id else None,
        sample=sample,
        is_steady=steady_gap is not None,
    )
    return _with_the_jobs_settings(view, profile)


def _with_the_jobs_settings(view: TableView, writer: WriterProfile) -> WriterProfile:
    """What the job says of itself replaces what its files suggest, unless they show that something else rolls them."""
    job = view.job
    if not job or job.has_ended or not writer.rolls_files:
        return writer
    writer = replace(writer, parallelism=job.parallelism or writer.parallelism)
    if not (interval := job.checkpoint_interval):
        return writer
    if writer.roll_interval:
        rolls_at_checkpoints = abs(writer.roll_interval / interval - 1) <= SAME_PACE
    else:
        rolls_at_checkpoints = writer.compacts or view.table.file_format in ROLLED_AT_CHECKPOINTS
    if rolls_at_checkpoints:
        writer = replace(writer, roll_interval=interval, usual_gap=writer.usual_gap or interval)
    # No file is finished between two checkpoints.
    return replace(writer, usual_gap=writer.usual_gap and max(writer.usual_gap, interval))


def advice_of(view: TableView) -> AdviceOn[TableView]:
    """Advice on the files that the table's writer makes."""
    return view.advice_for(writers.BY_KIND[view.facts.logged_by or view.derived(writer_of).kind])


def stall_advice_of(view: TableView) -> AdviceOn[TableView]:
    """Advice on unfinished files and commits. A batch may have rewritten the table since its stream last wrote."""
    if view.derived(writer_of).rolls_files:
        return view.derived(advice_of)
    if view.options.given:
        return view.advice_for(writers.BY_KIND[view.options.writer])
    for partition in reversed(view.partitions):
        if pile := next(iter(partition.contents.unfinished), partition.contents.unmerged):
            return view.advice_for(holder_of(pile.example))
    return view.derived(advice_of)


def newest_partitions(view: TableView) -> list[PartitionView]:
    """Where new data should be arriving: from the second newest time with finished files on, or else everywhere."""
    newest: list[PartitionView] = []
    starts: set[float] = set()
    for partition in reversed(view.dated or view.partitions):
        contents = partition.contents
        if len(starts) == 2 and partition.start not in starts:
            break
        if contents.files:
            starts.add(partition.start)
        if contents.files or contents.unfinished or contents.unmerged:
            newest.append(partition)
    return newest[::-1]


def stream_progress(view: TableView) -> float:
    """When a streaming writer last finished a file, or zero. A rewrite or a backfill does not count."""
    newest = view.derived(newest_partitions)
    writer = view.derived(writer_of)
    batches = writers.BATCH - {writer.kind} if writer.is_steady else writers.BATCH
    leading = [trace for trace in _traces(newest) if trace.kind not in batches]
    times = [trace.last_write for trace in leading]
    times += [each.contents.unmerged.newest for each in newest if each.contents.unmerged]
    # Updates from the same job reach old partitions too.
    runs = {run for trace in leading for run in trace.runs}
    for partition in view.partitions:
        trace = partition.contents.trace
        if trace and trace.kind in writers.STREAMING:
            is_backfill = partition.period and trace.runs and _run_of(trace) not in runs
            if not is_backfill:
                times.append(trace.last_write)
    return max(times, default=0.0)


def _traces(partitions: Sequence[PartitionView]) -> list[Trace]:
    return [each.contents.trace for each in partitions if each.contents.trace]


def _traces_of_unfinished_files(view: TableView) -> list[Trace]:
    piles = (pile for each in view.derived(newest_partitions) for pile in each.contents.unfinished)
    return [trace_of([finished_name(pile.example)], [pile.newest]) for pile in piles]


def _latest_trace(view: TableView, begun: Sequence[Trace]) -> Trace:
    """A rewrite leaves its own names in older partitions, so the newest say who the writer is, and a stream first."""
    finished = _traces(view.derived(newest_partitions))
    candidates = _of_streams(finished) or _of_streams(begun) or finished
    return max(candidates, key=attrgetter("last_write"), default=Trace(writers.UNKNOWN.kind, 0))


def _of_streams(traces: Sequence[Trace]) -> list[Trace]:
    return [trace for trace in traces if trace.kind in writers.STREAMING]


def _run_of(trace: Trace) -> str | None:
    return trace.runs[0] if trace.runs else None


def _roll_interval(partitions: Sequence[PartitionView]) -> float | None:
    intervals = [trace.roll_interval for trace in _traces(partitions) if trace.roll_interval]
    return median(intervals) if intervals else None


def _gap_between(partitions: Sequence[PartitionView]) -> float | None:
    times = sorted({round(trace.last_write) for trace in _traces(partitions)})
    gaps = [later - earlier for earlier, later in pairwise(times)]
    return median(gaps) if len(gaps) >= MIN_GAPS else None
