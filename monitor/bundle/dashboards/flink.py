"""The table dashboard's section for the Flink job that writes the table."""

from monitor.bundle.dashboards.panels import Column, Json, graph, table
from monitor.flink import reporter


def section(selector: str) -> list[list[Json]]:
    """`selector` matches the table."""
    its_job = f'on (job_name) label_replace(warehouse_table_info{{{selector}}}, "job_name", "$1", "flink_job", "(.+)")'

    def per_minute(metric: str) -> str:
        return f"60 * sum(rate({metric}[$__rate_interval]) and {its_job})"

    needs = "Needs the table's `flink_job` setting, and Flink's Prometheus reporter."
    asked = "Needs `flink.urls` or `flink.yarn`."
    job = f"max by (job_name, state) (warehouse_table_job_info{{{selector}}})"
    return [
        [
            table(
                "Job",
                f"What Flink says of it. {asked}",
                ("job_name", "state"),
                {"Seen": Column(job, "bool_yes_no")},
                "Seen",
            ),
            graph(
                "Since a checkpoint",
                f"On a healthy job it stays near the interval. {asked}",
                {
                    "Age": f"time() - max(warehouse_table_job_last_checkpoint_timestamp_seconds{{{selector}}})",
                    "Interval": f"max(warehouse_table_job_checkpoint_interval_seconds{{{selector}}})",
                },
                "s",
            ),
        ],
        [
            graph(
                "Checkpoints a minute",
                f"Files become visible only when one completes. {needs}",
                {"Completed": per_minute(reporter.COMPLETED), "Failed": per_minute(reporter.FAILED)},
            ),
            graph(
                "Checkpoint duration",
                f"Of the last one that completed. {needs}",
                {"Duration": f"max({reporter.DURATION} >= 0 and {its_job})"},
                "ms",
            ),
            graph(
                "CDC source lag",
                f"From a change in the database to the job reading it. {needs}",
                {"Lag": f"max({reporter.LAG} >= 0 and {its_job})"},
                "ms",
            ),
        ],
    ]
