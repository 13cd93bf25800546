"""The writer's side, from Flink's own Prometheus reporter."""

from collections.abc import Iterator

from monitor.bundle.alerts.incidents import with_incident
from monitor.bundle.alerts.rule import TABLE, TABLE_NAME, Options, Rule, parenthesized
from monitor.flink.reporter import COMPLETED, DURATION, FAILED, LAG

JOB = "The Flink job {{ $labels.job_name }}"


def rules(options: Options) -> Iterator[Rule]:
    tied = options.table_info('warehouse_table_info{flink_job!=""}')
    tied_tables = (
        f"group by ({', '.join((TABLE, *options.table_labels))}, job_name) (label_replace(\n"
        f"  {tied},\n"
        '  "job_name", "$1", "flink_job", "(.+)"\n))'
    )

    def for_tied_tables(expression: str) -> str:
        return f"{parenthesized(expression)}\n* on (job_name) group_right ()\n{tied_tables}"

    def for_any_job(expression: str) -> str:
        return f"{for_tied_tables(expression)}\nor on (job_name)\n{parenthesized(expression)}"

    def count(metric: str, window: str) -> str:
        return f"sum by (job_name) (increase({metric}[{window}]))"

    completed, failed = count(COMPLETED, "1h"), count(FAILED, "1h")
    yield Rule(
        "FlinkCheckpointsFailing",
        "warning",
        "ticket",
        # At a long interval, the one checkpoint that a restart aborts is already over 1%.
        for_any_job(f"{completed}\n/ ({completed} + {failed})\n< 0.99\nand {failed} > 1.5"),
        "15m",
        f"{JOB} completes under 99% of its checkpoints.",
        "{{ $value | humanizePercentage }} completed in the last hour. Look for the causes in Flink's web UI.",
    )
    # Silence alone may be a long interval, until it has lasted two hours.
    stalled = for_tied_tables(
        f"{count(COMPLETED, '15m')} == 0\nand {count(FAILED, '15m')} > 0\nand {count(FAILED, '1h')} > 1.5\n"
        f"or\n{count(COMPLETED, '2h')} == 0\nand on (job_name) {COMPLETED} and on (job_name) {COMPLETED} offset 2h"
    )
    low_priority = options.latest('warehouse_table_priority{priority="low"}')
    stalled += f"\nunless on ({TABLE}) {low_priority}"
    yield Rule(
        "FlinkCheckpointsStalled",
        "critical",
        "page",
        with_incident(stalled, TABLE, 'alertname="FlinkCheckpointsStalled"', '{lack="late"}'),
        "5m",
        f"{JOB} completes no checkpoints.",
        f"No new rows become visible in {TABLE_NAME} until one completes. Look at its checkpoints in Flink's web UI.",
        grafana_expression=stalled,
    )
    recent = f"max by (job_name) (avg_over_time({DURATION}[15m])) / 1000"
    usual = f"max by (job_name) (avg_over_time({DURATION}[6h] offset 1h)) / 1000"
    yield Rule(
        "FlinkCheckpointDurationRising",
        "warning",
        "ticket",
        for_any_job(f"{recent}\n> 30\n> 2 * {usual}"),
        "15m",
        f"{JOB} takes over twice as long as usual to checkpoint.",
        "Checkpoints now take {{ $value | humanizeDuration }}. Look for back pressure or growing state.",
    )
    yield Rule(
        "FlinkSourceLagging",
        "warning",
        "ticket",
        for_any_job(f"max by (job_name) ({LAG}) / 1000\n> 300"),
        "15m",
        f"{JOB} is behind its CDC source.",
        "It reads changes {{ $value | humanizeDuration }} after they were made. Look for back pressure.",
    )
