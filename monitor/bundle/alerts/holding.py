"""Keeps a table's alert as it is while the monitor has no answer for the table, as after a restart."""

from monitor.bundle.alerts.rule import TABLE, Options, Rule, parenthesized

FINDING = f"{TABLE}, check, reason"
INCIDENT = "incident"
READ_IN_FULL = "warehouse_table_scan_success == 1"
OUTAGES = 'ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}'


def held(rule: Rule, options: Options) -> str:
    """The rule's expression for Prometheus, whose ALERTS series remember what was active at the last evaluation."""
    if not rule.answered:
        return rule.expression
    active = f'ALERTS{{alertname="{rule.name}", severity="{rule.severity}"}}'
    unanswered = (
        f"max by ({', '.join((FINDING, *options.table_labels, INCIDENT))}) ({active})\n"
        f"unless on ({TABLE}) {parenthesized(rule.answered)}"
    )
    # A table that has left the metrics was dropped, unless the monitor could not have listed it.
    return (
        f"{rule.expression}\nor on ({FINDING})\n"
        + parenthesized(f"{unanswered}\nand on ({TABLE}) last_over_time(warehouse_table_info[{options.hold}])")
        + f"\nor on ({FINDING})\n"
        + parenthesized(f"{unanswered}\nand on (job) last_over_time({OUTAGES}[{options.hold}])")
    )


def judged(findings: str, options: Options) -> str:
    """The tables that have been judged without these findings.

    A running daemon keeps the findings in a part that it cannot read, and a restarted one has forgotten them. Some
    tables are never read in full, so a partial read counts too, once the findings have been gone for the hold.
    """
    recently_found = f"last_over_time({findings}[{options.hold}])"
    return f"{READ_IN_FULL}\nor on ({TABLE}) (warehouse_table_files unless on ({TABLE}) {recently_found})"


def remembered(findings: str, options: Options) -> str:
    """For Grafana, which has no ALERTS: findings of the last `hold` that no later full read has done without."""
    window = f"[{options.hold}:1m]"
    last_found = f"max by ({FINDING}) (max_over_time(timestamp({findings}){window}))"
    last_read = (
        f"max by ({TABLE}) (max_over_time((timestamp(warehouse_table_scan_success) and {READ_IN_FULL}){window}))"
    )
    return (
        f"group by ({FINDING}) (last_over_time({findings}[{options.hold}]))\n"
        f"unless on ({TABLE}) {READ_IN_FULL}\n"
        f"unless on ({FINDING}) ({last_found}\n  < on ({TABLE}) group_left () {last_read})"
    )
