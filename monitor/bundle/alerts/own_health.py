"""The monitor itself. While it is down or blind, the other alerts' silence means nothing."""

from collections.abc import Iterator

from monitor.bundle.alerts.rule import TABLE, TABLE_NAME, Options, Rule

INFO = "warehouse_monitor_build_info"
LAST_SCAN = "warehouse_monitor_last_scan_timestamp_seconds"
MONITOR = "The warehouse monitor"
# A table is overdue after this many of its intervals, and this many seconds more.
INTERVALS, SLACK = 3, 900


def rules(options: Options) -> Iterator[Rule]:
    yield from _running()
    yield from _reading(options)
    yield Rule(
        "WarehouseHistoryDown",
        "warning",
        "ticket",
        "min by (job) (warehouse_monitor_history_up) == 0",
        "10m",
        f"{MONITOR} cannot keep its history.",
        "Lost data can go unnoticed. Its log and its page name the cause.",
    )
    yield Rule(
        "WarehouseReloadFailed",
        "warning",
        "ticket",
        "min by (job) (warehouse_monitor_config_last_reload_successful) == 0",
        "10m",
        f"{MONITOR} rejected its new configuration.",
        "It runs on the old one, and would not survive a restart. Its log names the mistake.",
    )
    yield Rule(
        "WarehouseSeriesDropped",
        "info",
        "none",
        "sum by (job) (warehouse_monitor_crowded_out_tables) > 0",
        "1h",
        f"{MONITOR} is over its budget of partition series.",
        "The dashboards lack the worst partition of {{ $value | humanize }} tables. No alert depends on it.",
    )


def _running() -> Iterator[Rule]:
    yield Rule(
        "WarehouseMonitorDown",
        "critical",
        "page",
        # Unlike `up`, this needs no job name, and still works once service discovery has dropped the target.
        f"(group by (job) (last_over_time({INFO}[1d])) unless on (job) {INFO})\nor on () absent({INFO})",
        "5m",
        f"{MONITOR} is down.",
        "Prometheus can scrape none of its instances, so no table is being watched. "
        "Read the error on Prometheus's Targets page, and then the monitor's log.",
    )
    yield Rule(
        "WarehouseShardMissing",
        "critical",
        "page",
        "max by (job) (warehouse_monitor_shards)\n"
        '- count by (job) (count_values by (job) ("shard", warehouse_monitor_shard))\n> 0\n'
        'or count by (job) (count_values by (job) ("shards", warehouse_monitor_shards)) > 1',
        "10m",
        "Some of the warehouse's tables belong to no running shard.",
        "A shard is down, or the shards disagree on --shards. Check that every shard is running.",
    )
    yield Rule(
        "WarehouseScanOverdue",
        "critical",
        "page",
        f"max by (job, instance) (\n  time() - {LAST_SCAN}\n"
        f"  > {INTERVALS} * warehouse_monitor_scan_interval_seconds + {SLACK}\n"
        # The first scan has not ended after an hour.
        f"  or\n  {INFO} and {INFO} offset 1h\n"
        f"  unless on (job, instance) last_over_time({LAST_SCAN}[1h])\n)",
        "5m",
        f"{MONITOR} on {{{{ $labels.instance }}}} has stopped finishing scans.",
        "Its findings are out of date. Look at the call latency on its dashboard, and at its log.",
    )


def _reading(options: Options) -> Iterator[Rule]:
    age = "time() - warehouse_table_last_success_timestamp_seconds"
    interval = "warehouse_table_scan_interval_seconds"
    # Two and a half intervals after its last success, a table has failed twice.
    unreadable = f"warehouse_table_scan_success == 0\n  unless {age} < 2.5 * {interval}"
    yield Rule(
        "WarehouseMetastoreDown",
        "critical",
        "page",
        "min by (job) (warehouse_monitor_metastore_up) == 0",
        "15m",
        f"{MONITOR} cannot reach the Hive Metastore.",
        "New tables and unregistered partitions go unnoticed. Run: monitor doctor",
    )
    yield Rule(
        "WarehouseMonitorBlind",
        "critical",
        "page",
        f"count by (job) (\n  {unreadable}\n)\n/ count by (job) (warehouse_table_scan_success)\n> 0.5\n"
        # Started during an outage, it knows no tables.
        "or group by (job) (warehouse_monitor_catalog_errors > 0) and sum by (job) (warehouse_monitor_tables) == 0",
        "10m",
        f"{MONITOR} cannot read most tables.",
        "{{ $value | humanizePercentage }} of them fail. Suspect the NameNode, the network or Kerberos. "
        "Run: monitor doctor",
    )
    yield Rule(
        "WarehouseTableUnreadable",
        "warning",
        "ticket",
        options.with_table_labels(f"group by ({TABLE}) (\n  {unreadable}\n)"),
        "15m",
        f"{MONITOR} cannot read all of {TABLE_NAME}.",
        f"What it could not read is not judged. Run: monitor once {TABLE_NAME}",
        answered="warehouse_table_scan_success",
    )
    yield Rule(
        "WarehouseTableScanOverdue",
        "warning",
        "ticket",
        options.with_table_labels(
            f"max by ({TABLE}) (\n  {age}\n  > {INTERVALS} * {interval} + {SLACK}\n"
            "  and warehouse_table_scan_success == 1\n)"
        ),
        "15m",
        f"The scan of {TABLE_NAME} is overdue.",
        "Its findings are {{ $value | humanizeDuration }} old. If it is huge, give it a longer interval of its own.",
    )
    yield Rule(
        "WarehouseCatalogErrors",
        "warning",
        "ticket",
        "max by (job) (warehouse_monitor_catalog_errors) > 0",
        "30m",
        f"{MONITOR} cannot list some of its targets.",
        "Targets, databases or paths that failed or matched nothing: {{ $value }}. Its log names them.",
    )
