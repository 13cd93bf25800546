"""Reads a file's name against the declarations of every writer."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from monitor.model.facts import Trace
from monitor.model.names import is_hidden
from monitor.writers import UNKNOWN, WRITERS
from monitor.writers.base import TARGET, Writer, usual_gap
from monitor.writers.cadence import cadence_of

# The newest files of a directory, which are enough to show a writer's pace.
PACING_FILES = 5000


def _any_of(patterns: Iterable[str | None]) -> re.Pattern[str]:
    return re.compile("|".join(dict.fromkeys(f"(?:{pattern})" for pattern in patterns if pattern)))


def _beside_any_target(writer: Writer) -> str | None:
    """The name of the directory that lies beside the target, whatever that is."""
    return writer.staging_beside and writer.staging_beside.partition("/")[0].replace(TARGET, ".+") + "$"


def _staging_names(writer: Writer) -> list[str | None]:
    return [writer.staging_directory, writer.staging_elsewhere, _beside_any_target(writer)]


_STAGING_INSIDE = _any_of(writer.staging_directory for writer in WRITERS)
_STAGING_BESIDE = _any_of(map(_beside_any_target, WRITERS))
_STAGING_DIRECTORY = _any_of(pattern for writer in WRITERS for pattern in _staging_names(writer))
_STAGING_FILE = _any_of(writer.staging_file for writer in WRITERS)
_STAGERS = [
    (writer, _any_of(patterns))
    for writer in WRITERS
    if any(patterns := [*_staging_names(writer), writer.staging_file, writer.staging_parent])
]
_UNFINISHED = _any_of(writer.unfinished for writer in WRITERS)
_UNMERGED = _any_of(writer.unmerged for writer in WRITERS)
_WRAPPING = _any_of([*(writer.wrapping for writer in WRITERS), "^[._]+"])
_SIDE_SUFFIXES = tuple(suffix for writer in WRITERS for suffix in writer.side_suffixes)
_UNUSUAL_SUFFIXES = _SIDE_SUFFIXES + tuple(suffix for writer in WRITERS for suffix in writer.visible_suffixes)
_UNUSUAL_MARKS = tuple(writer.visible_mark for writer in WRITERS if writer.visible_mark)
_OPEN_FILE = _any_of(writer.open_file for writer in WRITERS)
_TRACERS = tuple(dict.fromkeys(writer.trace for writer in WRITERS if writer.trace))
_DATA = [(writer, re.compile(writer.data)) for writer in WRITERS if writer.data]

MERGED_PREFIXES = tuple(writer.merged_prefix for writer in WRITERS if writer.merged_prefix)
STAGING_PARENTS = frozenset(writer.staging_parent for writer in WRITERS if writer.staging_parent)
# A directory's name -> the kind of writer that keeps its log there.
LOG_DIRECTORIES = {writer.log_directory: writer.kind for writer in WRITERS if writer.log_directory}


class Kind(Enum):
    DATA = auto()
    MARKER = auto()
    UNFINISHED = auto()
    UNMERGED = auto()
    STAGING = auto()
    # A checksum, or the like.
    SIDE = auto()
    HIDDEN = auto()


def is_staging_directory(name: str) -> bool:
    """A partition's value may be anything, so its name is staging only if it is another partition's with a mark."""
    return (_STAGING_BESIDE if "=" in name else _STAGING_DIRECTORY).match(name) is not None


def is_staging_inside(name: str) -> bool:
    """Whether it is staging for the directory that holds it, which must then be a table or a partition."""
    return _STAGING_INSIDE.match(name) is not None


def is_staging_beside(name: str) -> bool:
    """Whether it is, or holds, staging for a directory next to it."""
    return _STAGING_BESIDE.match(name) is not None


def holds_staging_of_neighbours(name: str) -> bool:
    """Whether it has a subdirectory for each target."""
    return "/" in (stager_of(name).staging_beside or "")


def is_staging_for(target: str, path: str) -> bool:
    """Whether `path` is staging for the directory named `target`. Both start from the same parent."""
    patterns = (writer.staging_beside for writer in WRITERS if writer.staging_beside)
    return target in path and any(re.fullmatch(each.replace(TARGET, re.escape(target)), path) for each in patterns)


def stager_of(name: str) -> Writer:
    """The writer of a staging directory or file."""
    return next((writer for writer, pattern in _STAGERS if pattern.match(name)), UNKNOWN)


def unusual_positions(names: list[str], marker: str) -> list[int]:
    """A quick filter, so that `kind_of` need not see each of a million ordinary files."""
    joined = "/".join(names)
    if any(mark in joined for mark in _UNUSUAL_MARKS):
        return list(range(len(names)))
    return [
        position
        for position, name in enumerate(names)
        if name[0] in "._" or name.endswith(_UNUSUAL_SUFFIXES) or name == marker
    ]


def is_kept_open(name: str) -> bool:
    """Whether the name says that a running job holds the file open."""
    return _OPEN_FILE.match(name) is not None


def kind_of(name: str, marker: str) -> Kind:
    if name == marker:
        return Kind.MARKER
    if name.endswith(_SIDE_SUFFIXES):
        return Kind.SIDE
    if _UNFINISHED.match(name):
        return Kind.UNFINISHED
    if _UNMERGED.match(name):
        return Kind.UNMERGED
    if _STAGING_FILE.match(name):
        return Kind.STAGING
    return Kind.HIDDEN if is_hidden(name) else Kind.DATA


def finished_name(name: str) -> str:
    """The name that an unfinished file will take."""
    return _WRAPPING.sub("", name)


def maker_of(name: str) -> Writer:
    """The writer of a finished file, of those whose names need no tracing."""
    return next((writer for writer, pattern in _DATA if pattern.match(name)), UNKNOWN)


def holder_of(name: str) -> Writer:
    """The writer of an unfinished or unmerged file."""
    for writer in WRITERS:
        if any(pattern and re.match(pattern, name) for pattern in (writer.unfinished, writer.unmerged)):
            return writer
    return maker_of(finished_name(name))


def stem_of(writer: Writer, name: str) -> str | None:
    match = re.match(writer.stem, name) if writer.stem else None
    return match[0] if match else None


def trace_of(names: Sequence[str], times: Sequence[float]) -> Trace:
    """What some data files, in time order, show of their writer."""
    for tracer in _TRACERS:
        if trace := tracer(names, times):
            return trace
    writer = maker_of(names[-1])
    names, times = names[-PACING_FILES:], times[-PACING_FILES:]
    if writer.pace != "stream":
        return Trace(writer.kind, times[-1], cadence=cadence_of(times))
    # The separator after the stem tells web1 from web10.
    start = names[-1][: len(stem_of(writer, names[-1]) or "") + 1]
    rolls = [time for name, time in zip(names, times, strict=True) if name.startswith(start)]
    # A stem that holds the time is never used twice.
    return Trace(writer.kind, times[-1], roll_interval=usual_gap(rolls) or usual_gap(times))
