"""Impala's INSERT."""

from monitor.writers.base import Advice, Tuning, Writer


class ImpalaAdvice(Advice):
    small_files = (
        "Each Impala node writes its own file in each partition. Add the SHUFFLE hint, or set NUM_NODES=1 for a small "
        "load, and avoid INSERT ... VALUES."
    )
    staging = (
        "An Impala INSERT failed. Check that its query, whose id is the directory's name, is not running, then delete "
        "the directory; `monitor plan` lists the command."
    )
    hive_shifts_timestamps = "Hive would shift the timestamps that Impala wrote; use --dialect spark"
    tuning = Tuning(
        "shuffle",
        "Let one node write each partition",
        {"INSERT hint": "/* +SHUFFLE */", "MAX_FS_WRITERS": "1"},
        "Rows cross the network once more, and fewer nodes write.",
    )


WRITER = Writer(
    "impala",
    "Impala",
    "batch",
    data=r"[0-9a-f]{1,16}-[0-9a-f]{1,16}_\d+_data\.",
    staging_directory=r"_impala_insert_staging$",
    staging_lasts=True,
    staging_is_shared=True,
    advice=ImpalaAdvice,
)
