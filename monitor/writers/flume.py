"""Flume's HDFS sink. It names a file `<prefix>.<counter><suffix>`, and wraps that in the in-use prefix and suffix."""

import re
from collections.abc import Sequence

from monitor.writers.base import Advice, Context, Settings, Writer

# The first is the default, and the rest are values of hdfs.inUseSuffix that no finished file would end in.
_IN_USE_SUFFIXES = (".tmp", ".temp", ".cache", ".inuse", ".in-use", ".inprogress", ".open", ".writing")
_IN_USE = f"({'|'.join(map(re.escape, _IN_USE_SUFFIXES))})$"
# The counter starts at the time in milliseconds.
_COUNTER = r"\.\d{13}(?!\d)"
_STEM = re.compile(rf"[._]*(.+){_COUNTER}")


class FlumeAdvice(Advice):
    small_files = (
        "Raise hdfs.rollInterval and hdfs.rollSize, and set hdfs.rollCount to 0. Flume also starts a new file whenever "
        "a block has too few replicas, unless hdfs.minBlockReplicas is 1."
    )
    orphaned = (
        "Flume did not close these, and they may be the only copy of events that it has delivered. Never delete them. "
        "Recover each file's lease and rename it; `monitor plan` lists the commands. Set hdfs.idleTimeout, and leave "
        "hdfs.closeTries at 0 so that Flume keeps trying."
    )
    recovery_risk = "takes the file from an agent that may still be writing it; check that none is, and the new name"
    stopped_title = "Flume has stopped closing its files"

    def stalled(self, view: Context) -> str:
        return "Check that the Flume agent is running and can close its files (hdfs.idleTimeout, hdfs.closeTries)."

    def roll_settings(self, view: Context, interval: float) -> Settings:
        size = str(view.policy.target_file_size)
        rolls = {"hdfs.rollInterval": f"{interval:.0f}", "hdfs.rollSize": size, "hdfs.rollCount": "0"}
        return {**rolls, "hdfs.minBlockReplicas": "1"}


def unfinished_among(hidden: Sequence[str], finished: Sequence[str]) -> set[str]:
    """With a hidden in-use prefix, any suffix will do, if finished files have the same stem."""
    stems = {match[1] for match in map(_STEM.match, finished) if match}
    return {name for name in hidden if (match := _STEM.match(name)) and match[1] in stems}


WRITER = Writer(
    "flume",
    "Flume",
    "stream",
    data=rf".+{_COUNTER}(\.|$)",
    stem=rf".+(?={_COUNTER})",
    unfinished=rf".+\.\d{{10,}}.*\.tmp$|.+{_COUNTER}.*{_IN_USE}",
    unfinished_among=unfinished_among,
    wrapping=_IN_USE,
    visible_suffixes=_IN_USE_SUFFIXES,
    advice=FlumeAdvice,
)
