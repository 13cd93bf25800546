"""ChunJun, once called FlinkX. It writes under `.data`, and moves the files at a checkpoint or when the job ends."""

import re

from monitor.writers.base import Advice, Tuning, Writer


class ChunjunAdvice(Advice):
    small_files = (
        "ChunJun finishes a file in each channel at every checkpoint. Use fewer channels, or fewer checkpoints."
    )
    unpublished = (
        "ChunJun moves these files only at a checkpoint, or when the job ends. Check that the job is running, that "
        "execution.checkpointing.interval is set, and that its checkpoints succeed. Do not delete them: they may be "
        "the only copy of their rows, and starting the job again without a savepoint deletes them too."
    )
    tuning = Tuning(
        "channels",
        "Write with fewer channels, and checkpoint less often",
        {"job.setting.speed.writerChannel": "1", "execution.checkpointing.interval": "30 min"},
        "Each channel writes more, and a stream's rows wait for the checkpoint.",
    )

    def staging_advice(self, name: str) -> str:
        return (
            self.staging
            if self.may_delete_staging(name)
            else "If this is ChunJun's, find out whether its rows were written again."
        )

    def may_delete_staging(self, name: str) -> bool:
        """Another name, such as .data_backup, could be anyone's."""
        return re.fullmatch(r"\.data([_-]?[0-9a-f]{8,32})?", name) is not None


WRITER = Writer(
    "chunjun",
    "ChunJun",
    data=r"[0-9a-f]{32}_\d+_\d+(\.|$)",
    # The rest of the name is the job's identifier, which is free text.
    staging_directory=r"\.data",
    staging_lasts=True,
    streams_through_staging=True,
    advice=ChunjunAdvice,
)
