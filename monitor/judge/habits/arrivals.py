"""When new data came: from periods, bursts of files, commits or history. Rewrites and backfills do not count."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import inf
from statistics import median, median_low
from typing import NamedTuple

from monitor.judge.habits.loads import HISTORY, Load, bursts_of, loads_of
from monitor.judge.habits.usual import second_largest
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.writer import stream_progress, writer_of
from monitor.model.contents import LATEST_PAUSES, SHORTEST_PAUSE, Span, merge_spans
from monitor.model.text import DAY, HOUR

RECENT_RUNS = 16
MIN_RUNS = 3
# A run may bring the periods of some days of rest along with its own.
LONGEST_REST = 3 * DAY
# A table that commits without an hour's pause for this share of the time is a stream.
STREAM_SHARE = 1 / 8
# Bursts are one run if the pause between them is under this share of the table's usual pause.
SAME_RUN = 1 / 24


class Arrival(NamedTuple):
    # When it began and ended. A stream's arrivals are the stretches in which it did not pause.
    time: float
    until: float
    # Its bytes, where they are known.
    size: int | None = None
    # Its period, files and key values, in a table that has a run for each period.
    load: Load | None = None


class Pace(NamedTuple):
    """The runs of a dated table."""

    arrivals: Sequence[Arrival] = ()
    # The usual time from one run's period to the next one's.
    interval: float = 0.0
    # How long after its period has ended a load usually begins. Negative if sooner.
    lag: float = 0.0
    # What is written with a longer lag than this is a rewrite.
    longest_lag: float = 0.0


def arrivals_of(view: TableView) -> Sequence[Arrival]:
    """Oldest first."""
    if view.derived(is_stream) or not view.dated:
        return view.derived(bursts_in)
    by_period = view.derived(pace_of).arrivals
    return max(by_period, view.derived(bursts_in), key=len) if _is_appended_to(view) else by_period


def is_stream(view: TableView) -> bool:
    if commits := view.format.data_commits(view):
        busy = sum(later - earlier for earlier, later in pairwise(commits) if later - earlier < HOUR)
        return busy > STREAM_SHARE * (commits[-1] - commits[0])
    return view.derived(writer_of).is_streaming


def pace_of(view: TableView) -> Pace:
    """A load that was rewritten or backfilled counts from when it was due."""
    loads = view.derived(loads_of)
    runs = runs_of(loads)
    if len(runs) < MIN_RUNS:
        return Pace()
    recent = runs[-RECENT_RUNS:]
    interval = median_low(_gaps([run.end for run in recent]))
    lags = [run.first_write - run.end for run in recent]
    lag = median_low(lags[-MIN_RUNS:])
    # With a rolling rewrite, a period's files are those of the last run that covered it, and only the newest are new.
    early_by = round((lag - lags[-1]) / interval) * interval
    if 0 < early_by <= runs[-1].end - runs[-2].end:
        lag -= early_by
    is_often_rewritten = median(lags) - lag > interval / 2 and runs[-2].first_write > runs[-1].first_write - interval
    longest = lag + interval / 2 if is_often_rewritten else second_largest(lags) + interval
    in_company = longest if is_often_rewritten else max(longest, lag + LONGEST_REST)
    alone, timed, following = {run.start for run in runs}, [], inf
    for load in reversed(loads):
        latest = min(load.end + (longest if load.start in alone else in_company), following + interval / 2)
        following = load.first_write if load.first_write <= latest else min(load.end + lag, following)
        timed.append(load._replace(first_write=following) if following != load.first_write else load)
    arrivals = [Arrival(run.first_write, run.first_write, run.size, run) for run in runs_of(timed[::-1])]
    return Pace(sorted(arrivals, key=lambda each: each.time), interval, lag, longest)


def runs_of(loads: Sequence[Load]) -> list[Load]:
    """The newest load of each run. Two periods share a run if they were written much closer than they lie."""
    if len(loads) < 2:
        return list(loads)
    usual = median_low(later.start - earlier.start for earlier, later in pairwise(loads))
    ends_a_run = [
        load
        for load, later in pairwise(loads)
        if abs(later.first_write - load.first_write) >= min(usual, later.start - load.start) / 2
    ]
    return [*ends_a_run, loads[-1]]


def bursts_in(view: TableView) -> list[Arrival]:
    """The stretches in which it was written, whatever its periods."""
    latest, commits = view.derived(last_data), view.format.data_commits(view)
    if view.derived(is_stream):
        spans = [(time, time) for time in commits] if commits else _stream_spans(view)
        recent = merge_spans(span for span in spans if latest - HISTORY < span[1] and span[0] <= latest)
        return [Arrival(start, min(end, latest)) for start, end in recent]
    if view.dated:
        return _as_runs(Arrival(*span) for span in _appends(view))
    if commits:
        return _as_runs(Arrival(time, time) for time in commits)
    on_disk = [
        Arrival(*span, None if each.contents.pauses else each.contents.size)
        for each in view.partitions
        for span in each.contents.spans[-LATEST_PAUSES:]
    ]
    oldest = min((each.time for each in on_disk), default=inf)
    return _as_runs([*(Arrival(time, time, size) for time, size in view.facts.overwritten if time < oldest), *on_disk])


def _stream_spans(view: TableView) -> list[Span]:
    kind, contents = view.derived(writer_of).kind, (each.contents for each in view.partitions)
    return [span for each in contents if each.trace and each.trace.kind == kind for span in each.spans]


def _is_appended_to(view: TableView) -> bool:
    """Whether a period usually takes several runs."""
    recent = view.derived(loads_of)[-RECENT_RUNS:]
    return 2 * sum(bool(load.period.grain > DAY or load.partitions[0].contents.pauses) for load in recent) > len(recent)


def _appends(view: TableView) -> list[Span]:
    """What reaches a period after the next has begun is late rows."""
    if not (loads := view.derived(loads_of)):
        return []
    ends = [*(load.first_write for load in loads[1:]), view.derived(last_data)]
    spans = (
        (span, end)
        for load, end in zip(loads, ends, strict=True)
        for each in load.partitions
        for span in bursts_of(each)
    )
    return [span for span, end in spans if span[0] <= end]


def _as_runs(bursts: Iterable[Arrival]) -> list[Arrival]:
    ordered = sorted(bursts, key=lambda each: each.time)
    pauses = sorted(later.time - earlier.time for earlier, later in pairwise(ordered))
    # Most pauses may lie inside runs, but most of the time passes between them.
    half = sum(pauses) / 2
    usual = next((pause for pause, total in zip(pauses, accumulate(pauses), strict=True) if total > half), 0)
    runs: list[Arrival] = []
    for burst in ordered:
        if runs and burst.time - runs[-1].until <= max(SAME_RUN * usual, SHORTEST_PAUSE):
            last = runs.pop()
            size = None if last.size is None or burst.size is None else last.size + burst.size
            burst = Arrival(last.time, max(last.until, burst.until), size)
        runs.append(burst)
    return runs


def last_data(view: TableView) -> float:
    """When new data last came, or zero if there is none."""
    if (committed := view.format.last_data(view)) is not None:
        return committed
    if view.derived(writer_of).is_streaming and (progress := view.derived(stream_progress)):
        return progress
    loads = view.derived(loads_of)
    if not loads:
        return max((partition.contents.last_write for partition in view.partitions), default=0.0)
    # A history table rewrites its current rows with every load. A few stray rows with that date are no load.
    least = view.policy.min_load_ratio * median_low(load.size for load in loads)
    sentinels = (each.contents for each in view.partitions if each.path in view.sentinels)
    return max([_last_load(view, loads), *(contents.last_write for contents in sentinels if contents.size >= least)])


def _last_load(view: TableView, loads: Sequence[Load]) -> float:
    newest = next((load for load in reversed(loads) if load.size), loads[-1])
    if newest.last_write <= newest.end + view.derived(_longest_lag):
        return newest.last_write
    if (pace := view.derived(pace_of)).arrivals:
        return newest.end + max(pace.lag, 0)
    # With too few runs, only older periods that were written along with it show that it was rewritten or backfilled.
    runs = runs_of(loads)
    shares_its_run = len(loads) > 1 and (len(runs) < 2 or runs[-2] is not loads[-2])
    return newest.end if shares_its_run else newest.last_write


def is_rewritten(view: TableView, partition: PartitionView) -> bool:
    """Whether all of its files came later than any load of this table does."""
    return bool(partition.period) and partition.contents.first_write > partition.end + view.derived(_longest_lag)


def period_length(view: TableView) -> float:
    """The usual time from one period with data to the next, or in a table with no dates, between its arrivals."""
    if view.dated and view.step and view.derived(writer_of).is_streaming:
        return view.step
    if not view.dated:
        return median_low(_gaps([each.time for each in view.derived(bursts_in)]) or [0])
    gaps, newest = _gaps([load.start for load in view.derived(loads_of)]), view.dated[-1]
    # One gap between dates shows no rhythm: it may be the distance to a stray one.
    return max(newest.end - newest.start, median_low(gaps) if len(gaps) > 1 else 0, view.derived(pace_of).interval)


def _gaps(times: Sequence[float]) -> list[float]:
    return [later - earlier for earlier, later in pairwise(times[-RECENT_RUNS:])]


def _longest_lag(view: TableView) -> float:
    """A load that is a whole period later than usual has been overtaken by the next."""
    pace = view.derived(pace_of)
    return max(max(pace.lag, 0) + view.derived(period_length), pace.longest_lag)
