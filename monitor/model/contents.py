"""Folds any number of files into one small record."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

from monitor.model.facts import SIZE_BOUNDS, BucketNames, Contents, Duplicates, File, Pile
from monitor.model.file_endings import combine_endings
from monitor.model.text import DAY, MINUTE

SHORTEST_PAUSE = 10 * MINUTE
MAX_PAUSES = 31
# A directory that is written for days also keeps its latest pauses, which show when it is loaded.
LATEST_PAUSES = 96

Span = tuple[float, float]


def measure(sizes: Sequence[int], times: Sequence[float], small_size: int) -> Contents:
    """The counts that every table format shares."""
    if not sizes:
        return Contents()
    files, sizes, times = zip(sizes, times, strict=True), sorted(sizes), sorted(times)
    pauses = _longest([(earlier, later) for earlier, later in pairwise(times) if later - earlier > SHORTEST_PAUSE])
    edges = [0, *[bisect_left(sizes, bound) for bound in SIZE_BOUNDS], len(sizes)]
    small = bisect_left(sizes, small_size)
    return Contents(
        files=len(sizes),
        size=sum(sizes),
        size_counts=tuple([upper - lower for lower, upper in pairwise(edges)]),
        small_files=small,
        small_size=sum(sizes[:small]),
        first_write=times[0],
        last_write=times[-1],
        pauses=pauses,
        last_burst_size=sum(size for size, time in files if time >= pauses[-1][1]) if pauses else 0,
    )


def duplicates_of(kind: str, pairs: Iterable[tuple[File, File]]) -> Duplicates | None:
    return _combine_duplicates(
        Duplicates(kind, 1, (first.name, second.name), max(first.time, second.time)) for first, second in pairs
    )


def _combine_duplicates(parts: Iterable[Duplicates | None]) -> Duplicates | None:
    present = [part for part in parts if part]
    if not present:
        return None
    return max(present, key=attrgetter("newest", "example"))._replace(pairs=sum(part.pairs for part in present))


def pile_of(files: Iterable[File]) -> Pile | None:
    return combine_piles(Pile(1, file.size, file.time, file.time, file.name) for file in files)


def combine_piles(piles: Iterable[Pile | None]) -> Pile | None:
    present = [pile for pile in piles if pile]
    if not present:
        return None
    first = min(present, key=attrgetter("oldest", "example"))
    files, size = sum(pile.files for pile in present), sum(pile.size for pile in present)
    return Pile(files, size, first.oldest, max(pile.newest for pile in present), first.example)


def combine(own: Contents, nested: Sequence[Contents]) -> Contents:
    """A partition's own files, with those of the directories below it. Only its own marker counts."""
    parts = [own, *nested]
    written = [part for part in parts if part.files]
    newest_first = sorted(parts, key=attrgetter("last_write"), reverse=True)
    spans = merge_spans(span for part in parts for span in part.spans)
    pauses = _longest([(earlier[1], later[0]) for earlier, later in pairwise(spans)])
    return own._replace(
        files=sum(part.files for part in parts),
        size=sum(part.size for part in parts),
        size_counts=tuple(map(sum, zip(*(part.size_counts for part in parts), strict=True))),
        small_files=sum(part.small_files for part in parts),
        small_size=sum(part.small_size for part in parts),
        buckets=max(part.buckets for part in parts),
        first_write=min((part.first_write for part in written), default=0.0),
        last_write=max(part.last_write for part in parts),
        pauses=pauses,
        last_burst_size=sum(_size_since(part, pauses[-1][1]) for part in written) if pauses else 0,
        trace=max((part.trace for part in parts if part.trace), key=attrgetter("last_write"), default=None),
        unfinished=tuple(pile for part in parts for pile in part.unfinished),
        unmerged=combine_piles(part.unmerged for part in parts),
        truncated=tuple(each for part in parts for each in part.truncated),
        short=tuple(pile for part in parts for pile in part.short),
        duplicates=_combine_duplicates(part.duplicates for part in parts),
        superseded=combine_piles(part.superseded for part in parts),
        nested=bool(nested),
        endings=combine_endings(each for part in parts for each in part.endings),
        bucket_names=_combine_bucket_names([part.bucket_names for part in parts if part.bucket_names]),
        access=tuple(dict.fromkeys(each for part in newest_first for each in part.access)),
    )


def _combine_bucket_names(parts: Sequence[BucketNames]) -> BucketNames | None:
    if not parts:
        return None
    return BucketNames(max(part.highest for part in parts), sum(part.unnumbered for part in parts))


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if not merged or start - merged[-1][1] > SHORTEST_PAUSE:
            merged.append((start, end))
        elif end > merged[-1][1]:
            merged[-1] = (merged[-1][0], end)
    return merged


def _size_since(contents: Contents, time: float) -> int:
    return contents.size if contents.first_write >= time else contents.last_burst_size


def _longest(pauses: list[Span]) -> tuple[Span, ...]:
    if len(pauses) <= MAX_PAUSES:
        return tuple(pauses)
    latest = pauses[-LATEST_PAUSES:] if pauses[-1][1] - pauses[0][0] > 2 * DAY else []
    return tuple(sorted({*sorted(pauses, key=lambda pause: pause[0] - pause[1])[:MAX_PAUSES], *latest}))
