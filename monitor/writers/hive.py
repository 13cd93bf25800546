"""Hive's own queries, and HCatalog."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from monitor.model.facts import File, Listing
from monitor.model.text import MINUTE
from monitor.writers.base import Advice, Duplication, Settings, Writer

# A task, its attempt, and the mark of a later INSERT whose name was taken.
_NAME = re.compile(r"(0\d{5})_(0|[1-9]\d*)(_copy_\d+)?(?:\.[\w.]+)?")
_RETRIED = re.compile(r"_(?<=\d{6}_)[1-9]")
# Attempts that race each other finish about together.
SAME_MOMENT = 2 * MINUTE
UNION_DIRECTORY, UNSKEWED_DIRECTORY = "HIVE_UNION_SUBDIR_", "HIVE_DEFAULT_LIST_BUCKETING_DIR_NAME"


class HiveAdvice(Advice):
    small_files = (
        "Set hive.merge.mapredfiles and hive.merge.tezfiles, or DISTRIBUTE BY the partition keys. `monitor plan` "
        "prints the rewrites."
    )

    def merge_settings(self, target_size: int) -> Settings:
        return {
            "hive.merge.mapredfiles": "true",
            "hive.merge.tezfiles": "true",
            "hive.merge.smallfiles.avgsize": str(target_size // 2),
        }


def unexplained_subdirectories(names: Sequence[str]) -> list[str]:
    """Those of a partition that come from neither a union, whose older form is a bare number, nor list bucketing."""
    if UNSKEWED_DIRECTORY in names:
        return []
    return [name for name in names if not name.startswith(UNION_DIRECTORY) and not (name.isdigit() and len(name) <= 3)]


def double_attempts(data: Listing) -> Iterator[tuple[File, File]]:
    """Two INSERTs can leave the same names, if a task of one was retried. Their times and their copies differ."""
    if not _RETRIED.search("/".join(data.names)):  # Nearly always, and far quicker than the rest.
        return
    attempts: dict[str, list[File]] = {}
    other_inserts: list[float] = []
    for file in map(File, data.names, data.sizes, data.times):
        if file.size and (match := _NAME.fullmatch(file.name)):
            if match[3]:
                other_inserts.append(file.time)
            else:
                attempts.setdefault(match[1], []).append(file)
    pairs = [(files[0], files[1]) for files in attempts.values() if len(files) == 2]
    if len(pairs) == len(attempts) > 1:  # Where every task has two files, the number is some other program's counter.
        return
    for first, second in pairs:
        nearest = bisect_left(other_inserts, first.time - SAME_MOMENT)
        has_company = nearest < len(other_inserts) and other_inserts[nearest] <= second.time + SAME_MOMENT
        if second.time - first.time <= SAME_MOMENT and not has_company and _ending(first) == _ending(second):
            yield first, second


def _ending(file: File) -> str:
    return file.name.partition(".")[2]


WRITER = Writer(
    "hive",
    "Hive",
    "batch",
    data=r"\d{6}_\d+|bucket_\d{5}",
    staging_file=r"_(task_)?tmp\.",
    staging_directory=r"_(task_)?tmp\.|_SCRATCH|_DYN|\.hive-staging|.*_hive_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_\d{3}_",
    side_suffixes=("_flush_length",),
    duplication=Duplication(
        double_attempts,
        "task-attempts",
        "are two attempts of one task",
        "A speculative attempt was probably committed beside the one that won. Compare their rows, then run the load "
        "again with INSERT OVERWRITE. Set hive.mapred.reduce.tasks.speculative.execution and "
        "tez.am.speculation.enabled to false.",
    ),
    advice=HiveAdvice,
)
