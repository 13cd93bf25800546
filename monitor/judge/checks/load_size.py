"""A load that is far smaller or larger than usual, is empty, ran twice, or repeats the one before."""

from collections.abc import Iterator, Sequence
from functools import partial

from monitor.judge.checks import base
from monitor.judge.habits.arrivals import last_data
from monitor.judge.habits.loads import Load, bursts_of, finished, finished_loads
from monitor.judge.habits.sizes import Shortfall, exceeded_size, frozen_copies, loaded_twice, shortfall_of
from monitor.judge.habits.stage import running_since
from monitor.judge.habits.subtasks import silent_subtasks
from monitor.judge.habits.undated import undated_loads
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.findings import Finding

finding = partial(Finding, "load-size")
PERIODS_REPORTED = 7
SMALL = "Check whether the source was complete when the job ran. If it was not, load the period again."
LARGE = "Check for a join that multiplies rows, a filter that was lost, or a source that was read from its start."
FROZEN = "Check that the source is still being updated, and that the job does not read an old copy or replica of it."
SILENT = "Check those subtasks in the job's UI, and the source partitions that they read."
NAMED_SUBTASKS = 10
TWICE = (
    "Count the rows of one key to confirm it. If they are doubled, load the period again with an overwrite, and make "
    "the job overwrite and not append."
)


def run(view: TableView) -> Iterator[Finding]:
    if view.derived(writer_of).rolls_files:
        yield from _silent_subtasks(view)
    # An hour of a stream is as large as its traffic, and a stall has checks of its own.
    if view.step and view.step < text.DAY and view.derived(writer_of).is_streaming:
        return
    loads = view.derived(finished_loads) if view.dated else finished(view, view.derived(undated_loads))
    if not loads:
        return
    yield from _too_small(view, loads)
    yield from _too_large(view, loads)
    yield from _frozen(view, loads)
    if not view.derived(writer_of).is_streaming:
        yield from _loaded_twice(view, loads)


def _dates_or_runs(view: TableView) -> str | None:
    return None if view.derived(undated_loads) else base.dates(view)


def _too_small(view: TableView, loads: Sequence[Load]) -> Iterator[Finding]:
    usual_sizes: dict[float, float] = {}
    for position in range(_first_recent(loads), len(loads)):
        # A small load may have been a quiet day, if the next is usual again. An empty one leaves a hole.
        is_judged = position == len(loads) - 1 or not loads[position].size
        if is_judged and (shortfall := _shortfall(view, loads[: position + 1])):
            usual_sizes |= {load.start: shortfall.usual_size for load in shortfall.loads}
    for load in loads[_first_recent(loads) :]:
        if (usual := usual_sizes.get(load.start)) and not _is_being_written(view, load):
            held = f"{text.size(load.size)} ({load.size / usual:.1%})" if load.size else "only empty files"
            yield finding(
                "small-load" if load.size else "empty-load",
                view.aged("warning", load.last_write),
                load.path,
                f"the load for {load.label} has {held}, where {text.size(usual)} is usual",
                SMALL,
                {"period": load.label, "bytes": load.size, "usual_bytes": round(usual), "files": load.files},
            )


def _is_being_written(view: TableView, load: Load) -> bool:
    began = running_since(view)
    return began is not None and load.last_write >= began


def _too_large(view: TableView, loads: Sequence[Load]) -> Iterator[Finding]:
    load = loads[-1]
    if usual := exceeded_size(view, loads):
        yield finding(
            "large-load",
            view.aged("warning", load.last_write),
            load.path,
            f"the load for {load.label} has {text.size(load.size)}, where {text.size(usual)} is usual",
            LARGE,
            {"period": load.label, "bytes": load.size, "usual_bytes": round(usual), "files": load.files},
        )


def _frozen(view: TableView, loads: Sequence[Load]) -> Iterator[Finding]:
    if copies := frozen_copies(view, loads):
        first, last = copies[0], copies[-1]
        yield finding(
            "frozen-source",
            view.aged("warning", last.last_write),
            None,
            f"the {len(copies)} loads from {first.label} to {last.label} each have exactly {last.size:,} bytes, "
            "although the table used to grow, so its source seems frozen",
            FROZEN,
            {"period": first.label, "bytes": last.size, "copies": len(copies)},
        )


def _silent_subtasks(view: TableView) -> Iterator[Finding]:
    if silence := silent_subtasks(view):
        numbers, first = silence
        named = ", ".join(map(str, numbers[:NAMED_SUBTASKS]))
        more = f" and {len(numbers) - NAMED_SUBTASKS:,} more" if len(numbers) > NAMED_SUBTASKS else ""
        who = f"subtasks {named}{more} have" if len(numbers) > 1 else f"subtask {named} has"
        yield finding(
            "silent-subtasks",
            view.aged("warning", view.derived(last_data)),
            None,
            f"{who} written nothing for hours, since {first.label}, and the others have not taken over the rows",
            SILENT,
            {"period": first.label, "subtasks": named + more},
        )


def _first_recent(loads: Sequence[Load]) -> int:
    return max(len(loads) - PERIODS_REPORTED, 0)


def _shortfall(view: TableView, loads: Sequence[Load]) -> Shortfall | None:
    if shortfall := shortfall_of(view, loads):
        return shortfall
    return Shortfall(loads[-1:], loads[-2].size) if _is_first_empty_load(loads) else None


def _is_first_empty_load(loads: Sequence[Load]) -> bool:
    """A table too young to have a usual size has still never been empty."""
    return len(loads) > 2 and not loads[-1].size and all(load.size for load in loads[:-1])


def _loaded_twice(view: TableView, loads: Sequence[Load]) -> Iterator[Finding]:
    for load, partition in loaded_twice(view, loads, _first_recent(loads)):
        contents, starts = partition.contents, [start for start, _ in bursts_of(partition)]
        earlier = f"at {view.when(starts[0])}" if len(starts) == 2 else f"in {len(starts) - 1} loads"
        yield finding(
            "loaded-twice",
            view.aged("warning", starts[-1]),
            partition.path,
            f"{text.size(contents.size - contents.last_burst_size)} came {earlier} and "
            f"{text.size(contents.last_burst_size)} more at {view.when(starts[-1])}, where one load is usual",
            TWICE,
            {"period": load.label, "bytes": contents.size, "second_load_bytes": contents.last_burst_size},
        )


CHECK = base.Check(
    "load-size",
    "A load has an unusual size",
    run,
    (
        base.Reason(
            "small-load", {"warning": "has a load far smaller than usual"}, "page", subject="period", lack="short"
        ),
        base.Reason(
            "empty-load", {"warning": "has a load of only empty files"}, "page", subject="period", lack="short"
        ),
        base.Reason("large-load", {"warning": "has a load far larger than usual"}, "page", subject="period"),
        base.Reason("frozen-source", {"warning": "copies a source that no longer changes"}, "page", subject="period"),
        base.Reason("silent-subtasks", {"warning": "has silent subtasks"}, "page", subject="period", lack="short"),
        base.Reason("loaded-twice", {"warning": "has a load that seems to have run twice"}, "page", subject="period"),
    ),
    needs=(base.live_files, base.locations, base.every_partition, _dates_or_runs),
)
