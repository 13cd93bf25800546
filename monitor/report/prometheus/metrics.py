"""Every metric that the monitor exports, less the `warehouse_` prefix. Names and labels are a public promise."""

from monitor import formats
from monitor.model.metric import Metric

PREFIX = "warehouse_"

TABLE = (
    Metric("table_info", "A table's format, Flink job and configured labels. Always 1.", ("format", "flink_job")),
    Metric("table_owner_info", "The table's owner in the Metastore. Always 1.", ("table_owner",)),
    Metric("table_stage", "Whether it is active, stopped or dormant. Always 1, and absent if unknown.", ("stage",)),
    Metric("table_priority", "Its priority, unless that is normal. Always 1.", ("priority",)),
    Metric("table_scan_success", "Whether the table's last scan read all of it."),
    Metric("table_last_success_timestamp_seconds", "When the table was last read in full."),
    Metric("table_scan_interval_seconds", "The longest planned time between the table's scans."),
    Metric(
        "table_findings",
        "Findings as of the last scan, less silenced and accepted ones.",
        ("check", "reason", "severity"),
    ),
    Metric(
        "table_finding_start_timestamp_seconds",
        "The first sign of those findings, where their evidence gives one.",
        ("check", "reason", "severity"),
    ),
    Metric(
        "table_finding_info",
        "What a notification says of those findings, unless they are untidiness or remarks. Always 1.",
        ("check", "reason", "severity", "incident", "lack", "partition", "since", "amount"),
    ),
    Metric("table_silenced_findings", "Findings that a silence covers.", ("check",)),
    Metric("table_accepted_findings", "Findings that the daemon's baseline accepts as debt.", ("check",)),
    Metric("table_partitions", "Partitions on storage."),
    Metric("table_files", "Data files that a reader would read."),
    Metric("table_size_bytes", "The size of the data files."),
    Metric("table_average_file_size_bytes", "The mean size of the data files."),
    Metric("table_files_by_size", "Data files in each size class. Classes are not cumulative.", ("size_class",)),
    Metric("table_small_files", "Data files, or Hudi file groups, under the warning size."),
    Metric("table_removable_files", "Files that merging to the target size would remove."),
    Metric("table_rewrite_size_bytes", "The data that merging to the target size would rewrite."),
    Metric("table_inprogress_files", "Files that a streaming writer has begun and not finished."),
    Metric("table_oldest_inprogress_timestamp_seconds", "The modification time of the oldest in-progress file."),
    Metric("table_default_partition_files", "Data files in null partitions."),
    Metric("table_default_partition_size_bytes", "The size of the data in null partitions."),
    Metric("table_unregistered_partitions", "Partitions with data that the Metastore lacks, due or not."),
    Metric("table_missing_partitions", "Registered partitions whose directory does not exist."),
    Metric("table_leftover_size_bytes", "The size of staging directories and half-copied files, of any age."),
    Metric("table_superseded_size_bytes", "The size of Hudi and ACID files that await the cleaner."),
    Metric("table_last_data_timestamp_seconds", "When new data last arrived. Rewrites do not count."),
    Metric("table_writer_parallelism", "The streaming sink's parallelism, inferred from file names."),
    Metric("table_writer_roll_interval_seconds", "The time between one subtask's files, inferred from their times."),
    Metric("table_lost_size_bytes", "The size of the data in its findings of lost data. Absent if it has none."),
    Metric("table_job_info", "The job that Flink says writes the table. Always 1.", ("job_name", "state")),
    Metric("table_job_last_checkpoint_timestamp_seconds", "When that job last completed a checkpoint."),
    Metric("table_job_checkpoint_interval_seconds", "That job's checkpoint interval. Absent if checkpoints are off."),
    # Formats can share a metric.
    *dict.fromkeys(metric for name in sorted(formats.FOLDERS) for metric in formats.judge(name).metrics),
)

PARTITION = (
    Metric("partition_files", "Data files in one of the newest or worst partitions."),
    Metric("partition_size_bytes", "The size of the partition's data files."),
    Metric("partition_inprogress_files", "In-progress files in the partition."),
    Metric("partition_success_marker", "Whether the partition has its success marker."),
    Metric("partition_severity", "The partition's worst finding: 0 none or info, 1 warning, 2 critical."),
)

MONITOR = (
    Metric("incident_info", "An incident of several tables. Always 1.", ("incident", "first", "summary")),
    Metric("monitor_build_info", "The monitor's version. Always 1.", ("version",)),
    Metric("monitor_shard", "Which shard this is, counting from 0."),
    Metric("monitor_shards", "How many shards share the tables."),
    Metric("monitor_scan_interval_seconds", "The longest planned time between scans."),
    Metric("monitor_scans", "Scans finished.", kind="counter"),
    Metric("monitor_last_scan_timestamp_seconds", "When the last scan finished."),
    Metric("monitor_last_scan_duration_seconds", "How long the last scan took."),
    Metric("monitor_tables", "Tables by the status of their last scan.", ("status",)),
    Metric("monitor_catalog_errors", "Targets, databases and paths that could not be listed or matched nothing."),
    Metric("monitor_metastore_up", "Whether a Metastore answered in the last scan. Absent if none is configured."),
    Metric("monitor_calls", "Calls to a filesystem or the Metastore.", ("server",), "counter"),
    Metric("monitor_call_seconds", "Time spent in those calls.", ("server",), "counter"),
    Metric("monitor_call_errors", "Calls that failed or timed out.", ("server",), "counter"),
    Metric("monitor_call_rate_limit", "Calls per second now allowed. It falls while the server is slow.", ("server",)),
    Metric(
        "monitor_cache_lookups", "Directories served from the cache (hit) or listed (miss).", ("result",), "counter"
    ),
    Metric("monitor_worker_restarts", "Worker processes replaced after a deadline or a crash.", kind="counter"),
    Metric("monitor_dropped_series", "Series of the newest and worst partitions that did not fit the budget."),
    Metric("monitor_history_up", "Whether history is being kept. Absent with --no-cache."),
    Metric("monitor_crowded_out_tables", "Tables with faulty partitions, none of which fitted the budget."),
    Metric("monitor_config_last_reload_successful", "Whether the last reload of the configuration worked."),
)
