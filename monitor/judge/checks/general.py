"""The checks that hold for any format and any writer."""

from monitor.judge.checks import (
    default_partition,
    duplicate_files,
    empty_partition,
    leftover,
    load_size,
    missing_location,
    missing_subpartition,
    missing_success,
    partition_explosion,
    partition_gap,
    ready_by,
    small_files,
    stale_table,
    stuck_inprogress,
    timezone_skew,
    unregistered_partition,
    zero_byte_file,
)

# Causes come before their symptoms, which is the order that reports keep within a severity.
GENERAL = (
    stuck_inprogress.CHECK,
    unregistered_partition.CHECK,
    missing_success.CHECK,
    zero_byte_file.CHECK,
    duplicate_files.CHECK,
    default_partition.CHECK,
    missing_location.CHECK,
    ready_by.CHECK,
    stale_table.CHECK,
    partition_gap.CHECK,
    missing_subpartition.CHECK,
    load_size.CHECK,
    timezone_skew.CHECK,
    small_files.CHECK,
    partition_explosion.CHECK,
    leftover.CHECK,
    empty_partition.CHECK,
)
