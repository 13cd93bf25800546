"""Reads a streaming job's parallelism, pace and restarts from the names and times of its files.

A name less its trailing counter is the same for every file of one subtask. That part is called its stem.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from monitor.model.facts import SUBTASK_SILENCE, Trace
from monitor.writers.base import UUID, usual_gap

SQL, DATASTREAM, BATCH = "flink-sql", "flink-datastream", "flink-batch"
MERGED = "compacted-"
MAX_RUNS = 8
MAX_STEMS = 4096

_STEMS = (
    (SQL, re.compile(rf"(?:{MERGED})?part-(?P<run>{UUID})-(?P<subtask>\d{{1,5}})")),
    (DATASTREAM, re.compile(rf"(?!part-\d{{5}}-|\d{{5}}-).+-(?P<run>{UUID})")),
    (DATASTREAM, re.compile(r"part-(?P<subtask>0|[1-9]\d{0,3})")),
)


class _Stem(NamedTuple):
    text: str
    kind: str
    run: str | None
    subtask: str | None


def trace_of(names: Sequence[str], times: Sequence[float]) -> Trace | None:
    """Where a job's files lie among others, such as those of a rewrite, the job is what is traced."""
    texts = [name.rpartition("-")[0] for name in names]
    newest_first = list(dict.fromkeys(reversed(texts)))[:MAX_STEMS]
    stems = [stem for text in newest_first if (stem := _parse(text))]
    if not stems:
        return None
    latest = stems[0]
    stems = [stem for stem in stems if stem.kind == latest.kind]
    runs = tuple(dict.fromkeys(stem.run for stem in stems if stem.run))[:MAX_RUNS]
    compacts = latest.text.startswith(MERGED)
    paced = _pacing_stems(latest, stems, compacts)
    rolls = [time for text, time in zip(texts, times, strict=True) if text in paced]

    if compacts:
        parallelism = None
    elif latest.subtask is not None:
        # A job that is submitted again may have another parallelism, so only the latest run counts.
        parallelism = 1 + max(int(stem.subtask or 0) for stem in stems if stem.run == latest.run)
    else:
        # FileSink gives each subtask an id of its own, so count those that wrote beside the latest's last files.
        since = rolls[-3:][0] - 1
        parallelism = len({text for text, time in zip(texts, times, strict=True) if time >= since})
    writing = set(texts[bisect_left(times, rolls[-1] - SUBTASK_SILENCE) :])
    numbers = {int(stem.subtask) for stem in stems if stem.subtask and stem.run == latest.run and stem.text in writing}
    subtasks = 0 if compacts else sum(1 << number for number in numbers)
    return Trace(latest.kind, rolls[-1], parallelism, runs, usual_gap(rolls), compacts, subtasks=subtasks)


def _pacing_stems(latest: _Stem, stems: Sequence[_Stem], compacts: bool) -> set[str]:
    """The stems whose files come one to a roll."""
    if compacts and latest.kind == SQL:  # A merged file is named after one of its inputs, from any subtask.
        return {stem.text for stem in stems if stem.run == latest.run and stem.text.startswith(MERGED)}
    return {latest.text}


def _parse(text: str) -> _Stem | None:
    for kind, pattern in _STEMS:
        if match := pattern.fullmatch(text):
            parts = match.groupdict()
            return _Stem(text, kind, parts.get("run"), parts.get("subtask"))
    return None
