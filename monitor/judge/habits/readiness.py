"""Whether a downstream job may read some partitions. Untidiness is no obstacle."""

from collections.abc import Iterator, Sequence

from monitor import writers
from monitor.judge.habits.arrivals import is_rewritten
from monitor.judge.habits.loads import history_before, loads_of, only_like
from monitor.judge.habits.series import series_of
from monitor.judge.habits.sizes import doubled_paths, shortfall_of
from monitor.judge.habits.subpartitions import absences_of
from monitor.judge.view.commits import is_marked, marker_use
from monitor.judge.view.table import PartitionView, TableView
from monitor.judge.view.unfinished import awaits_rows, unfinished_of
from monitor.model import text
from monitor.model.partition_time import Period


def waits(view: TableView, partitions: Sequence[PartitionView], whole: Period | None, name: str) -> Iterator[str]:
    """Why they may still be filling. `whole` is the time that they stand for, and `name` what the user calls them."""
    if view.now < (end := _window_end(view, partitions, whole)):
        yield f"{name} is open until {view.when(end)} {view.zone}"
    is_staging = any(view.now - each.touched < view.policy.quiet_period for each in view.facts.leftovers)
    for partition in partitions:
        is_fresh = view.is_open(partition) and partition.closes > partition.end
        if is_fresh and (is_staging or not _was_replaced(view, partition)):
            yield f"{partition.path} was written too recently; it closes at {view.when(partition.closes)} {view.zone}"


def faults(view: TableView, partitions: Sequence[PartitionView], whole: Period | None, name: str) -> Iterator[str]:
    """What would keep a reader from all of their rows."""
    if not any(partition.contents.size for partition in partitions):
        yield f"{name} has {'only empty files' if any(each.contents.files for each in partitions) else 'no data'}"
    if whole and (absent := _absent_periods(view, whole)):
        yield f"{name} has no partition for {', '.join(absent)}, which the table usually has"
    unfinished, end = view.derived(unfinished_of), _window_end(view, partitions, whole)
    if unfinished.stalled_since and (not end or unfinished.progress < end):
        yield f"the writer has been stalled for {view.ago(unfinished.stalled_since)}"
    for partition in partitions:
        yield from _partition_faults(view, partition)


def shortcomings(view: TableView, partitions: Sequence[PartitionView], is_one_region: bool) -> Iterator[str]:
    """How they differ from the periods before them: in size, or in their sub-partitions."""
    loads, paths = view.derived(loads_of), {partition.path for partition in partitions}
    for position, load in enumerate(loads):
        chosen = [each for each in load.partitions if each.path in paths]
        if not chosen:
            continue
        # One region of a period can be complete without the others, and is compared with its own past.
        so_far = only_like(loads[: position + 1], chosen) if is_one_region else loads[: position + 1]
        if not history_before(so_far[:-1]):
            yield f"{load.label} has too few periods before it to show what is usual"
        elif shortfall := shortfall_of(view, so_far):
            yield f"{load.label} holds {text.size(so_far[-1].size)}, where {text.size(shortfall.usual_size)} is usual"
        for absence in absences_of(so_far):
            yield f"{load.label} lacks {absence.key}={absence.value}, which the table usually has"
    for path in sorted(paths & view.derived(doubled_paths)):
        yield f"{path} seems to have been loaded twice"
    if not any(each.path in paths for load in loads for each in load.partitions):
        yield "it is not among the table's recent dates, so nothing shows what is usual"


def _window_end(view: TableView, partitions: Sequence[PartitionView], whole: Period | None) -> float:
    """A day is not over just because each of its hours so far is."""
    return max([view.timestamp(whole.end) if whole else 0.0, *(partition.end for partition in partitions)])


def _was_replaced(view: TableView, partition: PartitionView) -> bool:
    """A batch's rewrite swaps in all of its files at once. A stream that comes back late may have more to bring."""
    trace = partition.contents.trace
    is_streamed = trace is not None and trace.kind in writers.STREAMING
    return is_rewritten(view, partition) and not is_streamed


def _absent_periods(view: TableView, whole: Period) -> list[str]:
    series = view.derived(series_of)
    if not series or whole.end - whole.start <= series.step:
        return []
    slots = (whole.start + number * series.step for number in range((whole.end - whole.start) // series.step))
    due = (slot for slot in slots if series.first <= slot and series.timestamp(slot + series.step) <= view.now)
    spelling = "%Y-%m-%d" if series.step.days else "%H:%M"
    absent = (slot for slot in due if series.lacks(slot) and series.is_usual(slot))
    return [slot.strftime(spelling) for slot in absent if series.is_dependable(slot)]


def _partition_faults(view: TableView, partition: PartitionView) -> Iterator[str]:
    contents = partition.contents
    if awaits_rows(view, partition):
        yield f"{partition.path} has rows in files that are not finished"
    yield from view.format.obstacles(view, partition)
    if contents.truncated:
        yield f"{partition.path} has a file too short to be read"
    if contents.files and view.derived(marker_use) != "none" and not is_marked(partition):
        yield f"{partition.path} has no {view.options.marker}"
    if contents.files and len(partition.facts.registered_in) < len(view.table.registers_in):
        yield f"{partition.path} is not registered in the Metastore"
