"""DistCp, which copies under a hidden name and then renames. The copies keep their first writer's names."""

import re

from monitor.writers.base import TARGET, Advice, Writer

_SPLIT = ".____distcpSplit____"
_DIFF = ".distcp.diff.tmp"


class DistcpAdvice(Advice):
    staging = (
        "A DistCp run did not finish, so the copy may lack files. Run it again with -update, then delete this; "
        "`monitor plan` lists the command."
    )

    def staging_advice(self, name: str) -> str:
        if self.may_delete_staging(name):
            return self.staging
        return (
            "DistCp -diff moved renamed files here, and did not finish. Do not delete them: the table lacks them. "
            "Restore the target to its last snapshot, and run the copy again."
        )

    def may_delete_staging(self, name: str) -> bool:
        return not name.startswith(_DIFF)


WRITER = Writer(
    "distcp",
    "DistCp",
    # The second is one chunk of a file that -blocksperchunk copies in parts.
    staging_file=rf"\.distcp\.tmp\.|.+{re.escape(_SPLIT)}\d+\.\d+$",
    visible_mark=_SPLIT,
    staging_directory=rf"{re.escape(_DIFF)}-?\d*$",
    # With -atomic. The number is a random 32-bit integer.
    staging_beside=rf"\._WIP_{TARGET}-?\d{{6,10}}",
    advice=DistcpAdvice,
)
