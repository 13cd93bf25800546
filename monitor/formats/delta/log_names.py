"""Which of the files in a table's log make up its current state."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from monitor.formats.delta.state import HINT
from monitor.formats.lake.metadata_files import MetadataError, Source
from monitor.model.facts import File

DIRECTORY = "_delta_log"
_COMMIT = re.compile(r"(\d{20})\.json")
# Classic, in parts, or version 2.
_CHECKPOINT = re.compile(
    r"(\d{20})\.checkpoint\.(?:parquet|\d{10}\.(\d{10})\.parquet|([0-9a-f-]{36})\.(?:json|parquet))"
)


class Log(NamedTuple):
    commits: dict[int, Source]
    # The parts of one complete checkpoint, for each version that has one.
    checkpoints: dict[int, tuple[Source, ...]]
    # The time of the hint, if it is empty.
    empty_hint: float | None = None

    @property
    def checkpoint(self) -> int:
        """The newest, or -1 for the empty state before the first commit."""
        return max(self.checkpoints, default=-1)

    @property
    def version(self) -> int:
        return max(self.checkpoint, *self.commits, -1)

    @property
    def after_checkpoint(self) -> range:
        return range(self.checkpoint + 1, self.version + 1)


def parse_log(files: Sequence[File]) -> Log:
    """`_last_checkpoint` is only a hint: it can be stale, or name a checkpoint that lacks a part."""
    commits = {}
    parts = defaultdict(list)
    for file in sorted(files):
        if match := _COMMIT.fullmatch(file.name):
            commits[int(match[1])] = Source.of(DIRECTORY, file)
        elif (match := _CHECKPOINT.fullmatch(file.name)) and file.size:  # Spark also skips an empty one.
            parts[int(match[1]), int(match[2] or 1), match[3] or match[2]].append(Source.of(DIRECTORY, file))
    log = Log(commits, {version: tuple(each) for (version, count, _), each in parts.items() if len(each) == count})
    empty_hints = (file.time for file in files if not file.size and f"{DIRECTORY}/{file.name}" == HINT)
    log = log._replace(empty_hint=next(empty_hints, None))
    if log.version < 0:
        raise MetadataError(DIRECTORY, "it holds no commit")
    absent = next((version for version in log.after_checkpoint if version not in commits), None)
    if absent is not None:
        raise MetadataError(DIRECTORY, f"the log has a gap: commit {absent} is absent, and no checkpoint covers it")
    return log
