"""Removals that can be undone."""

from collections.abc import Iterable

from monitor.judge.fixes.quoting import glob, shell_word
from monitor.model.location import Location
from monitor.model.text import DAY, MINUTE

KEPT_FOR = 7 * DAY
# Hadoop's default is no trash at all. The client's interval counts only where the server has none.
_WITH_TRASH = f"hdfs dfs -Dfs.trash.interval={KEPT_FOR // MINUTE}"
NOTE = (
    "A removal moves its files to .Trash in your home directory, from where `hdfs dfs -mv` brings them back. If the "
    f"cluster has no fs.trash.interval, nothing empties that: run `{_WITH_TRASH} -expunge` regularly, which deletes "
    "what its runs of over a week ago found there."
)


def removal(locations: Iterable[Location]) -> str:
    return " ".join([_WITH_TRASH, "-rm -r -f", *(shell_word(glob(location)) for location in locations)])


def is_removal(line: str) -> bool:
    return _WITH_TRASH in line
