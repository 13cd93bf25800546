"""A load that is far smaller than usual, is empty, or ran twice."""

from collections.abc import Iterator, Sequence
from functools import partial

from monitor.judge.checks import base
from monitor.judge.habits.loads import Load, bursts_of, finished_loads
from monitor.judge.habits.sizes import Shortfall, loaded_twice, shortfall_of
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.findings import Finding

finding = partial(Finding, "load-size")
PERIODS_REPORTED = 7
SMALL = "Check whether the source was complete when the job ran. If it was not, load the period again."
TWICE = (
    "Count the rows of one key to confirm it. If they are doubled, load the period again with an overwrite, and make "
    "the job overwrite and not append."
)


def run(view: TableView) -> Iterator[Finding]:
    # An hour of a stream is as large as its traffic, and a stall has checks of its own.
    if view.step and view.step < text.DAY and view.derived(writer_of).is_streaming:
        return
    loads = view.derived(finished_loads)
    yield from _too_small(view, loads)
    if not view.derived(writer_of).is_streaming:
        yield from _loaded_twice(view, loads)


def _too_small(view: TableView, loads: Sequence[Load]) -> Iterator[Finding]:
    usual_sizes: dict[float, float] = {}
    for position in range(_first_recent(loads), len(loads)):
        # A small load may have been a quiet day, if the next is usual again. An empty one leaves a hole.
        is_judged = position == len(loads) - 1 or not loads[position].size
        if is_judged and (shortfall := _shortfall(view, loads[: position + 1])):
            usual_sizes |= {load.start: shortfall.usual_size for load in shortfall.loads}
    for load in loads[_first_recent(loads) :]:
        if usual := usual_sizes.get(load.start):
            held = f"{text.size(load.size)} ({load.size / usual:.1%})" if load.size else "only empty files"
            yield finding(
                "small-load" if load.size else "empty-load",
                view.aged("warning", load.last_write),
                load.path,
                f"the load for {load.label} has {held}, where {text.size(usual)} is usual",
                SMALL,
                {"period": load.label, "bytes": load.size, "usual_bytes": round(usual), "files": load.files},
            )


def _first_recent(loads: Sequence[Load]) -> int:
    return max(len(loads) - PERIODS_REPORTED, 0)


def _shortfall(view: TableView, loads: Sequence[Load]) -> Shortfall | None:
    if shortfall := shortfall_of(loads, view.policy.min_load_ratio):
        return shortfall
    return Shortfall(loads[-1:], loads[-2].size) if _is_first_empty_load(loads) else None


def _is_first_empty_load(loads: Sequence[Load]) -> bool:
    """A table too young to have a usual size has still never been empty."""
    return len(loads) > 2 and not loads[-1].size and all(load.size for load in loads[:-1])


def _loaded_twice(view: TableView, loads: Sequence[Load]) -> Iterator[Finding]:
    for load, partition in loaded_twice(loads, _first_recent(loads)):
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
        base.Reason("loaded-twice", {"warning": "has a load that seems to have run twice"}, "page", subject="period"),
    ),
    needs=(base.live_files, base.locations, base.every_partition, base.dates),
)
