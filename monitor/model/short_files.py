"""Files too short to be valid. An empty ORC or text file is legal, so the answer depends on the format."""

from collections import defaultdict
from collections.abc import Iterable
from math import log2
from typing import NamedTuple

from monitor.model.contents import pile_of
from monitor.model.facts import Contents, File, Pile, Truncated


class _Format(NamedTuple):
    title: str
    endings: tuple[str, ...]
    # The size below which its fixed parts alone would not fit.
    shortest: int


FORMATS = {
    "parquet": _Format("Parquet", (".parquet", ".parq"), 13),
    "avro": _Format("Avro", (".avro",), 21),
    "gzip": _Format("gzip", (".gz",), 18),
}
ALWAYS_LONG_ENOUGH = max(each.shortest for each in FORMATS.values())
NEVER_LONG_ENOUGH = min(each.shortest for each in FORMATS.values())


def truncated(files: Iterable[File]) -> tuple[Truncated, ...]:
    """Those that are too short for the format that their names state."""
    short = [file for file in files if file.size < ALWAYS_LONG_ENOUGH]
    return tuple(
        Truncated(name, pile)
        for name, (_, endings, shortest) in FORMATS.items()
        for pile in _by_age([file for file in short if file.size < shortest and file.name.endswith(endings)])
    )


def of_unstated_format(files: Iterable[File]) -> tuple[Pile, ...]:
    """Those that are too short if their partition's format has a header."""
    return _by_age([file for file in files if file.size < NEVER_LONG_ENOUGH and not _states_format(file.name)])


def in_format(contents: Contents, description: str) -> Contents:
    """Settle the files of unstated format, by text that names the partition's, such as its input format's class."""
    name = next((name for name in FORMATS if name in description.lower()), None)
    found = tuple(Truncated(name, pile) for pile in contents.short) if name else ()
    return contents._replace(truncated=contents.truncated + found, short=())


def _states_format(name: str) -> bool:
    return any(name.endswith(each.endings) for each in FORMATS.values())


def _by_age(files: list[File]) -> tuple[Pile, ...]:
    """A few piles, each twice as wide as the last, so that a file just opened is never judged with an old one."""
    newest = max((file.time for file in files), default=0.0)
    groups: dict[int, list[File]] = defaultdict(list)
    for file in files:
        groups[int(log2(newest - file.time + 1))].append(file)
    return tuple(pile for _, group in sorted(groups.items()) if (pile := pile_of(group)))
