"""What only Delta's checks and statements need."""

from typing import NamedTuple

from monitor.formats.lake.state import Description

HINT = "_delta_log/_last_checkpoint"


class Delta(NamedTuple):
    checkpoint_interval: int
    log_retention: float
    cleans_log: bool
    # Commits that the writer of the newest checkpoint should have deleted.
    expired_commits: int
    optimizes_writes: bool
    auto_compacts: bool
    # The time of `_last_checkpoint`, if it is empty.
    empty_hint: float | None


def own(description: Description) -> Delta:
    assert isinstance(description.own, Delta)
    return description.own
