"""Subtasks of a stream that usually write at this time, and have stopped while the others go on."""

from collections.abc import Sequence
from functools import reduce
from math import log, log1p
from operator import and_, or_

from monitor.judge.habits.loads import MAX_KEPT, Load, loads_of
from monitor.judge.habits.sizes import usual_size
from monitor.judge.view.table import TableView
from monitor.model.facts import SUBTASK_SILENCE, Trace
from monitor.model.text import DAY


def silent_subtasks(view: TableView) -> tuple[list[int], Load] | None:
    """Their numbers, and the first load that lacks them. Where the others took over their rows, there are none."""
    lately = {each.contents.trace.subtasks for each in view.dated[-MAX_KEPT:] if each.contents.trace}
    if len(lately) < 2 or not (loads := view.derived(loads_of)) or not (writing := _subtasks(loads[-1])):
        return None
    # A job that is submitted again may have another parallelism.
    run = [load for load in loads if _runs(load) == _runs(loads[-1])]
    since = next((at for at in range(len(run), 0, -1) if _subtasks(run[at - 1]) & ~writing), 0)
    earlier, lacking = run[:since], run[since:]
    if not earlier or loads[-1].last_write - lacking[0].start < SUBTASK_SILENCE:
        return None
    peers = [load for load in earlier if load.period.start.time() == lacking[-1].period.start.time()]
    silent = reduce(and_, map(_subtasks, peers), _subtasks(earlier[-1])) & ~writing
    share = silent.bit_count() / (silent | writing).bit_count()
    if not silent or not peers or not _fell(view, lacking, earlier, share):
        return None
    return [number for number in range(silent.bit_length()) if silent >> number & 1], lacking[0]


def _fell(view: TableView, lacking: Sequence[Load], earlier: Sequence[Load], share: float) -> bool:
    """Whether the bytes fell by at least half of the silent subtasks' share."""
    newest = lacking[-1]
    # A day that is not over has no size yet, but its files would be larger if the others had taken over those rows.
    if newest.period.grain >= DAY:
        taken_over = share * SUBTASK_SILENCE / max(newest.last_write - newest.start, SUBTASK_SILENCE)
        if newest.size / newest.files * (1 - taken_over / 2) < earlier[-1].size / earlier[-1].files:
            return True
    whole = [load for load in lacking if load.end <= newest.last_write]
    usual = usual_size(view, whole[-1], earlier) if whole else None
    return usual is not None and log1p(whole[-1].size) < usual.median + log(1 - share / 2)


def _traces(load: Load) -> list[Trace]:
    return [each.contents.trace for each in load.partitions if each.contents.trace]


def _subtasks(load: Load) -> int:
    return reduce(or_, (trace.subtasks for trace in _traces(load)), 0)


def _runs(load: Load) -> set[str]:
    return {trace.runs[0] for trace in _traces(load) if trace.runs}
