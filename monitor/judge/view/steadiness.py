"""Tells a stream by its pace, where its file names are a batch's or nobody's."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from monitor import writers
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.contents import SHORTEST_PAUSE, merge_spans
from monitor.model.text import DAY, HOUR
from monitor.writers.cadence import cadence_of

RECENT = 3 * DAY
# A batch can write steadily for hours, but not for most of the time through a whole day.
SHORTEST_RUN = DAY - HOUR
BUSY_SHARE = 0.75
# A logging sink that rests for longer than this between writes is run on a schedule, as a batch.
LONGEST_TRIGGER = 12 * HOUR


def steady_gap_of(view: TableView, written: Sequence[PartitionView]) -> float | None:
    """The usual time between the writes to these partitions, if they come as a stream's do."""
    if not written:
        return None
    latest = max(each.contents.last_write for each in written)
    recent = [each for each in written if each.contents.last_write > latest - RECENT]
    gap = _within_partitions(recent) or _across_partitions(recent)
    return gap or (_of_logging_sink(written) if view.facts.logged_by in writers.STREAMING else None)


def _within_partitions(recent: Sequence[PartitionView]) -> float | None:
    # A backfill can be as steady as a stream, but it writes partitions whose time has long passed.
    live = (each.contents for each in recent if not each.period or each.contents.first_write < each.end + DAY)
    paced = [(contents, contents.trace.cadence) for contents in live if contents.trace and contents.trace.cadence]
    if not paced:
        return None
    cadence = median(cadence for _, cadence in paced)
    busy = merge_spans((contents.first_write - cadence, contents.last_write) for contents, _ in paced)
    began = min(each.contents.first_write for each in recent)
    ended = max(each.contents.last_write for each in recent)
    is_busy = sum(end - start for start, end in busy) >= BUSY_SHARE * (ended - began)
    return cadence if ended - began >= SHORTEST_RUN and is_busy else None


def _across_partitions(recent: Sequence[PartitionView]) -> float | None:
    """Each write makes a partition of its own. Where those have times, they are a batch's calendar instead."""
    times = sorted(each.contents.first_write for each in recent if not each.period)
    return cadence_of(times) if times and times[-1] - times[0] >= SHORTEST_RUN else None


def _of_logging_sink(written: Sequence[PartitionView]) -> float | None:
    spans = merge_spans(span for each in written for span in each.contents.spans)
    pauses = [start - end for (_, end), (start, _) in pairwise(spans)]
    resting = sum(pause for pause in pauses if pause > LONGEST_TRIGGER)
    if resting >= BUSY_SHARE * (spans[-1][1] - spans[0][0]):
        return None
    # Its long pauses are learnt from the spans, by the time of day.
    return min(pauses, default=SHORTEST_PAUSE)
