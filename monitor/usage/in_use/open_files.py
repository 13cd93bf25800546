"""Finds open files on live HDFS, whose listings do not mark them and whose `listOpenFiles` is for superusers.

A content summary charges an open file for its whole last block. So it shows more space than the listed files take.
"""

from collections.abc import Sequence

from monitor.model.errors import ReadError
from monitor.model.facts import MIB
from monitor.model.location import Location
from monitor.storage.accounts import Summary
from monitor.storage.workers.pool import Pool
from monitor.usage import tasks
from monitor.usage.namespace import Directory


def have_open_files(pool: Pool, directories: Sequence[Directory]) -> list[bool | ReadError]:
    """False where no open file is known, which is not the same as there being none."""
    summaries = iter(
        pool.map(tasks.read_summary, [(each.location, None) for each in directories if each.count.files], None)
    )
    return [_has_open_file(pool, each, next(summaries)) if each.count.files else False for each in directories]


def _has_open_file(pool: Pool, directory: Directory, summary: Summary | ReadError | None) -> bool | ReadError:
    if not isinstance(summary, Summary):
        return summary or False
    # A summary also counts the deleted files that a snapshot keeps, and their space cannot be told apart.
    if summary.files != directory.count.files or summary.space <= sum(each.replicated for each in directory.subtree()):
        return False
    return not _is_erasure_coded(pool, directory)


def _is_erasure_coded(pool: Pool, directory: Directory) -> bool:
    """Parity takes more space too. It follows a file's length, and an open file's charge is whole blocks."""
    if not (sample := _unreplicated_file(directory)):
        return False
    [summary] = pool.map(tasks.read_summary, [(sample, None)], None)
    return isinstance(summary, Summary) and summary.space > summary.size and summary.space % MIB != 0


def _unreplicated_file(directory: Directory) -> Location | None:
    if not directory.count.directories:
        return directory.location if directory.unreplicated else None
    return next((each.location.child(each.unreplicated) for each in directory.subtree() if each.unreplicated), None)
