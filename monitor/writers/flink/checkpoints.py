"""The folder in which a Flink job keeps its checkpoints."""

import re
from collections.abc import Collection

from monitor.writers.base import Scratch

CHECKPOINTS = Scratch(
    "the checkpoints of a stopped Flink job",
    "The job can no longer be restored.",
    manifest="_metadata",
)
_JOB = re.compile(r"[0-9a-f]{32}")
_PART = re.compile(r"chk-\d+|shared|taskowned")


def checkpoints_in(name: str, subdirectories: Collection[str]) -> Scratch | None:
    has_parts = bool(subdirectories) and all(map(_PART.fullmatch, subdirectories))
    # Flink makes both of these at a job's start. A folder can have a child named chk-1 for any reason.
    is_a_jobs = _JOB.fullmatch(name) or {"shared", "taskowned"} <= set(subdirectories)
    return CHECKPOINTS if has_parts and is_a_jobs else None
