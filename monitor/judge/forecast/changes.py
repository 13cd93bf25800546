"""The changes that would make fewer files, each with what it gains and what it costs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil, inf
from typing import NamedTuple

from monitor.judge.fixes.rewrites import never_overwritten
from monitor.judge.forecast.workload import Forecast, Workload
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import WriterProfile, advice_of, writer_of
from monitor.model import text
from monitor.model.facts import MIB
from monitor.model.text import DAY, HOUR, MINUTE

USUAL_PARALLELISM = 4
# A cautious rate for one subtask, in compressed bytes a second, so that the advice leaves room for peaks.
SUBTASK_RATE = MIB
# A change is offered only if it leaves at most this share of the files.
WORTHWHILE = 0.8


class Change(NamedTuple):
    name: str
    title: str
    settings: Mapping[str, str]
    # None when the listing cannot tell.
    forecast: Forecast | None
    cost: str
    # How much later rows become visible.
    added_delay: float = 0.0


def changes_of(view: TableView, workload: Workload) -> list[Change]:
    """The writer's own settings by the files that they leave, and then the ways to clean up after it."""
    writer = view.derived(writer_of)
    at_source = worthwhile(_stream(view, writer, workload) if writer.rolls_files else _batch(view, workload), workload)
    afterwards = worthwhile(_afterwards(view, workload), workload)
    return [*at_source, *_together(view, writer, workload, at_source), *afterwards]


def worthwhile(changes: Iterable[Change], workload: Workload) -> list[Change]:
    """Those that gain enough, the one that leaves fewest files first."""
    kept = [each for each in changes if not each.forecast or each.forecast.files <= WORTHWHILE * workload.now.files]
    return sorted(kept, key=lambda each: each.forecast.files if each.forecast else inf)


def merged(view: TableView, workload: Workload) -> Forecast:
    buckets = max(view.table.buckets, *(partition.contents.buckets for partition in view.partitions), 1)
    return workload.merged(view.policy.target_file_size, buckets)


def rewriting_cost(forecast: Forecast) -> str:
    return f"No delay. Rewrites {text.size(forecast.size)}{' a day' if forecast.per_day else ''}"


def _stream(view: TableView, writer: WriterProfile, workload: Workload) -> Iterator[Change]:
    advice = view.derived(advice_of)
    # With one file from each subtask in each partition, the pace is unknown and no longer matters.
    interval, largest = writer.roll_interval or inf, max(advice.roll_size(view), 1)
    if writer.roll_interval and (longer := _longer_interval(view, workload, interval)) > interval:
        forecast = workload.streamed(longer, inf, view.policy.target_file_size)
        cost = f"Rows appear up to {text.duration(longer - interval)} later{advice.roll_cost(view, longer)}."
        title = f"Roll every {text.duration(longer)}"
        yield Change("roll-interval", title, advice.roll_settings(view, longer), forecast, cost, longer - interval)
    if writer.compacts:
        return
    fewer = _lower_parallelism(workload, writer.parallelism or 1)
    if advice.parallelism_setting and writer.parallelism and fewer < writer.parallelism:
        settings = {advice.parallelism_setting: str(fewer)}
        cost = "No delay. Each subtask writes more, so watch for back pressure."
        forecast = workload.streamed(interval, fewer, largest)
        yield Change("parallelism", f"Lower the sink's parallelism to {fewer}", settings, forecast, cost)
    if advice.compaction_settings:
        cost = "Rows appear later by the time that a merge takes, and every byte is written twice."
        forecast = workload.streamed(interval, 1, largest)
        yield Change("auto-compaction", "Merge each checkpoint's files", advice.compaction_settings, forecast, cost)


def _longer_interval(view: TableView, workload: Workload, interval: float) -> float:
    """The shortest round interval that fills a file, up to half an hour, or an hour if it is near that already."""
    longest = min(30 * MINUTE if interval < 20 * MINUTE else HOUR, view.step or DAY)
    filling = interval * view.policy.target_file_size / max(workload.now.average, 1)
    return min([longest, *(minutes * MINUTE for minutes in (1, 2, 5, 10, 15, 30) if minutes * MINUTE >= filling)])


def _lower_parallelism(workload: Workload, parallelism: int) -> int:
    needed = ceil(workload.now.size / DAY / SUBTASK_RATE) if workload.seconds else 1
    return max(needed, USUAL_PARALLELISM if parallelism > USUAL_PARALLELISM else 1)


def _together(
    view: TableView, writer: WriterProfile, workload: Workload, changes: Sequence[Change]
) -> Iterator[Change]:
    """A longer interval multiplies with fewer writers. Compaction is the last resort, since it writes twice."""
    named = {change.name: change for change in changes}
    roll, narrower = named.get("roll-interval"), named.get("parallelism")
    if not roll or not roll.forecast or not writer.roll_interval:
        return
    interval, target = writer.roll_interval + roll.added_delay, view.policy.target_file_size
    fewer = _lower_parallelism(workload, writer.parallelism or 1)
    forecast = workload.streamed(interval, fewer, target)
    if "auto-compaction" in named and (
        not narrower or (fewer > 1 and forecast.average < view.policy.small_file_warning)
    ):
        narrower, forecast = named["auto-compaction"], workload.streamed(interval, 1, target)
    if narrower and forecast.files <= WORTHWHILE * roll.forecast.files:
        first, second = sorted(changes.index(change) + 1 for change in (roll, narrower))
        settings = {**roll.settings, **narrower.settings}
        yield Change(
            "together", f"Both {first} and {second}", settings, forecast, "The costs of both.", roll.added_delay
        )


def _batch(view: TableView, workload: Workload) -> Iterator[Change]:
    advice = view.derived(advice_of)
    if tuning := advice.tuning:
        yield Change(tuning.name, tuning.title, tuning.settings, None, tuning.cost)
    else:
        settings = advice.merge_settings(view.policy.target_file_size)
        cost = "One more stage in the job. Each load still makes its own files, so this assumes one to a partition."
        yield Change("merge-on-write", "Merge in the job that writes", settings, merged(view, workload), cost)


def _afterwards(view: TableView, workload: Workload) -> Iterator[Change]:
    if not never_overwritten(view):
        forecast = merged(view, workload)
        cost = f"{rewriting_cost(forecast)}, and the newest partitions keep their small files."
        yield Change("rewrite", "Rewrite closed partitions on a schedule, with `monitor plan`", {}, forecast, cost)
