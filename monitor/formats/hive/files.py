"""Sorts the files of one directory by what their names mean, and folds them into one record."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress, filterfalse, groupby
from math import ceil
from operator import attrgetter

from monitor import writers
from monitor.formats.folders import Rules
from monitor.model import short_files
from monitor.model.codecs import codec_in_name
from monitor.model.contents import duplicates_of, measure, pile_of
from monitor.model.facts import Contents, File, Listing, Pile
from monitor.model.file_endings import endings_of
from monitor.writers import names as naming
from monitor.writers.base import Writer
from monitor.writers.buckets import bucket_names
from monitor.writers.names import Kind

MAX_PILES = 16


def fold_files(listing: Listing, rules: Rules) -> tuple[Contents, list[File]]:
    """The directory's contents, and the staging files that lie in it."""
    if not listing.names:
        return Contents(), []
    data, apart = _sort_out(listing, rules.marker)
    names, sizes, times = data[:3]
    trace = naming.trace_of(names, times) if names else None
    writer = writers.BY_KIND[trace.kind] if trace else writers.UNKNOWN
    contents = measure(sizes, times, rules.small_size)._replace(
        trace=trace,
        endings=endings_of(list(compress(names, sizes))),
        bucket_names=bucket_names(names) if rules.is_bucketed and names else None,
        access=tuple(dict.fromkeys(access for access, _ in groupby(reversed(data.access)))),
        codec=codec_in_name(names[-1]) if names else None,
        buckets=writer.count_buckets(names) if writer.count_buckets else 0,
        duplicates=duplicates_of(writer.kind, writer.duplication.find(data)) if writer.duplication else None,
    )
    if sizes and min(sizes) < short_files.ALWAYS_LONG_ENOUGH:
        files = list(map(File, names, sizes, times))
        contents = contents._replace(
            truncated=short_files.truncated(files), short=short_files.of_unstated_format(files)
        )
    if not apart:
        return contents, []
    unfinished = apart.get(Kind.UNFINISHED, []) + _also_unfinished(writer, apart.get(Kind.HIDDEN, []), names)
    contents = contents._replace(
        marker=apart[Kind.MARKER][0].time if Kind.MARKER in apart else None,
        unfinished=_piles(unfinished, data) if unfinished else (),
        unmerged=_unmerged(apart[Kind.UNMERGED], names, times) if Kind.UNMERGED in apart else None,
    )
    return contents, apart.get(Kind.STAGING, [])


def data_names(listing: Listing, rules: Rules) -> list[str]:
    return _sort_out(listing, rules.marker)[0].names


def _sort_out(listing: Listing, marker: str) -> tuple[Listing, dict[Kind, list[File]]]:
    """The data files in time order, and the other files by their kind."""
    names, sizes, times = listing[:3]
    apart: dict[Kind, list[File]] = {}
    not_data = set()
    for position in naming.unusual_positions(names, marker):
        if (kind := naming.kind_of(names[position], marker)) is not Kind.DATA:
            apart.setdefault(kind, []).append(File(names[position], sizes[position], times[position]))
            not_data.add(position)
    data = sorted(filterfalse(not_data.__contains__, range(len(names))), key=times.__getitem__)
    access = [listing.access[i] for i in data] if listing.access else ()
    return Listing([names[i] for i in data], [sizes[i] for i in data], [times[i] for i in data], [], access), apart


def _also_unfinished(writer: Writer, hidden: list[File], finished: Sequence[str]) -> list[File]:
    if not (hidden and writer.unfinished_among):
        return []
    claimed = writer.unfinished_among([file.name for file in hidden], finished)
    return [file for file in hidden if file.name in claimed]


def _piles(files: list[File], data: Listing) -> tuple[Pile, ...]:
    """Group files by age, never mixing those that a finished file has passed with those that wait."""
    files = sorted(files, key=attrgetter("time", "name"))
    passed = bisect_left(files, data.times[-1] if data.times else 0, key=attrgetter("time"))
    groups = [
        side[start : start + step]
        for side in (files[:passed], files[passed:])
        if (step := ceil(len(side) / MAX_PILES))
        for start in range(0, len(side), step)
    ]
    holder = naming.holder_of(files[-1].name)
    finished = _last_of_each_stem(holder, data) if holder.stem else None

    def may_be_open(file: File) -> bool:
        """Agents work alone, so only its own agent's next file shows that one was left behind."""
        if finished is None:
            return False
        return finished.get(naming.stem_of(holder, naming.finished_name(file.name)), 0) <= file.time

    return tuple(
        pile._replace(may_be_open=all(map(may_be_open, group))) for group in groups if (pile := pile_of(group))
    )


def _last_of_each_stem(writer: Writer, data: Listing) -> dict[str | None, float]:
    recent = zip(data.names[-naming.PACING_FILES :], data.times[-naming.PACING_FILES :], strict=True)
    return {naming.stem_of(writer, name): time for name, time in recent}


def _unmerged(inputs: list[File], names: Sequence[str], times: Sequence[float]) -> Pile | None:
    """Inputs linger after their merge, which shows as a merged file at least as new."""
    merges = (time for name, time in zip(names, times, strict=True) if name.startswith(naming.MERGED_PREFIXES))
    merged = max(merges, default=0)
    return pile_of(file for file in inputs if file.time > merged)
