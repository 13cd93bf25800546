"""Alerts on a table's growth over a day, from the series that Prometheus has kept."""

from collections.abc import Iterator

from monitor.bundle.alerts.rule import TABLE_NAME, Options, Rule

# A large table's ordinary day can pass the count, and a new table's the share, so it takes both.
SHARE = 0.2
GROWTH = (
    ("WarehouseFileGrowth", "warehouse_table_files", "files", 10_000),
    ("WarehousePartitionGrowth", "warehouse_table_partitions", "partitions", 1_000),
)
# While the alert is held, its value is 1.
AMOUNT = "{{ if gt $value 1.0 }}{{ $value | humanize }}{{ else }}many{{ end }}"


def rules(options: Options) -> Iterator[Rule]:
    for name, metric, noun, count in GROWTH:
        now, before = options.latest(metric), options.latest(metric, offset="1d")
        yield Rule(
            name,
            "warning",
            "ticket",
            options.with_table_labels(f"{now}\n- {before}\n> {count}\n> {SHARE} * {before}"),
            "1h",
            f"{TABLE_NAME} is gaining {noun} fast.",
            f"It gained {AMOUNT} {noun} in a day, over {SHARE:.0%} of what it had. "
            f"Look for a change in its writer: monitor explain {TABLE_NAME}",
            answered=metric,
        )
