"""The monitor itself: whether it keeps up, and the load that it puts on the servers."""

from monitor.bundle.dashboards.layout import SCOPE, dashboard
from monitor.bundle.dashboards.panels import ORANGE_IF_ANY, RED_IF_ANY, Column, Json, graph, stat, table

ONE_IS_GOOD = (("red", None), ("green", 1))


def own(metric: str) -> str:
    return f"warehouse_monitor_{metric}{{{SCOPE}}}"


def rate(counter: str, by: str = "server") -> str:
    return f"sum by ({by}) (rate({own(f'{counter}_total')}[$__rate_interval]))"


def build() -> Json:
    return dashboard("warehouse-monitor", "Warehouse / Monitor", __doc__, [], {"Scans": _scans(), "Load": _load()})


def _scans() -> list[list[Json]]:
    running = f'count by (job) (count_values by (job) ("shard", {own("shard")}))'
    shard_by_version = f"{own('build_info')} * on (job, instance) group_left () {own('shard')}"
    unreadable = f"max by (database, table) (warehouse_table_scan_success{{{SCOPE}}}) == 0"
    last_success = f"max by (database, table) (warehouse_table_last_success_timestamp_seconds{{{SCOPE}}})"
    return [
        [
            stat(
                "Shards missing",
                "Shards that Prometheus cannot scrape. Choose all instances to read it.",
                f"sum(max by (job) ({own('shards')}) - {running})",
                steps=RED_IF_ANY,
            ),
            stat(
                "Since the last scan",
                "On the shard that has waited longest.",
                f"time() - min({own('last_scan_timestamp_seconds')})",
                "s",
            ),
            stat(
                "Catalog errors",
                "Targets, databases and paths that could not be listed or matched nothing.",
                f"max({own('catalog_errors')})",
                steps=ORANGE_IF_ANY,
            ),
            stat(
                "Series dropped",
                "Partition series over the budget. No alert needs them.",
                f"sum({own('dropped_series')})",
            ),
        ],
        [
            stat(
                "Metastore up",
                "No data if none is configured.",
                f"min({own('metastore_up')})",
                "bool_yes_no",
                ONE_IS_GOOD,
            ),
            stat(
                "Configuration loaded",
                "Whether the last reload worked.",
                f"min({own('config_last_reload_successful')})",
                "bool_yes_no",
                ONE_IS_GOOD,
            ),
            stat(
                "History kept",
                "Without history, most losses of data go unseen. No data with --no-cache.",
                f"min({own('history_up')})",
                "bool_yes_no",
                ONE_IS_GOOD,
            ),
        ],
        [
            graph(
                "Scan duration",
                "A scan should end well within the interval.",
                {"{{instance}}": own("last_scan_duration_seconds"), "Interval": f"max({own('scan_interval_seconds')})"},
                "s",
            ),
            graph(
                "Tables by status", "How their last scans went.", {"{{status}}": f"sum by (status) ({own('tables')})"}
            ),
        ],
        [
            table(
                "Unreadable tables",
                "`monitor once db.table` names the cause.",
                ("database", "table"),
                {
                    "Since read in full": Column(
                        f"(time() - {last_success} and {unreadable}) or ({unreadable}) - 1",
                        "s",
                        {"-1": ("not since the start", "red")},
                    )
                },
                "Since read in full",
            ),
            table(
                "Instances",
                "Each running monitor.",
                ("instance", "version"),
                {"Shard": Column(f"max by (instance, version) ({shard_by_version})", "none")},
                "Shard",
            ),
        ],
    ]


def _load() -> list[list[Json]]:
    hits = f'sum(rate(warehouse_monitor_cache_lookups_total{{{SCOPE}, result="hit"}}[$__rate_interval]))'
    lookups = f"sum(rate({own('cache_lookups_total')}[$__rate_interval]))"
    return [
        [
            graph(
                "Calls",
                "To each filesystem and the Metastore, from all shards.",
                {"{{server}}": rate("calls")},
                "reqps",
            ),
            graph(
                "Call latency",
                "The mean time of a call.",
                {"{{server}}": f"{rate('call_seconds')} / ({rate('calls')} > 0)"},
                "s",
            ),
            graph("Call errors", "Calls that failed or timed out.", {"{{server}}": rate("call_errors")}, "reqps"),
        ],
        [
            graph(
                "Rate limit",
                "Calls now allowed, from all shards. It falls while a server is slow. Local disks have none.",
                {"{{server}}": f"sum by (server) ({own('call_rate_limit')})"},
                "reqps",
            ),
            graph(
                "Cache hits",
                "The share of directories that needed no listing.",
                {"Hits": f"{hits} / ({lookups} > 0)"},
                "percentunit",
            ),
            graph(
                "Worker restarts",
                "Workers replaced after a deadline or a crash.",
                {"{{instance}}": f"increase({own('worker_restarts_total')}[$__rate_interval])"},
            ),
        ],
    ]
