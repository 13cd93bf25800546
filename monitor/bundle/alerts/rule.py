"""What a rule is, and the PromQL that several rules share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from monitor.bundle.links import Links
from monitor.model.findings import Severity

# Identifies a table whichever instance or shard scans it, so that a restart or a resharding changes no alert.
TABLE = "job, database, table"
TABLE_NAME = "{{ $labels.database }}.{{ $labels.table }}"


class Rule(NamedTuple):
    name: str
    severity: Severity
    route: Literal["page", "ticket", "none"]
    expression: str
    wait: str
    summary: str
    description: str
    # Under docs/. By default, the alert's own section of alerts.md.
    runbook: str | None = None
    # The tables that the monitor has an answer for. On any other, the alert stays as it is; see holding.py.
    answered: str | None = None
    # For Grafana, if `expression` needs more to outlast a restart there.
    grafana_expression: str | None = None
    # Templates that run queries, which Grafana cannot. They add to the annotations, or replace them.
    queried_annotations: Mapping[str, str] = {}


@dataclass(frozen=True)
class Options:
    links: Links = field(default_factory=Links)
    datasource_uid: str = "prometheus"
    resource_labels: dict[str, str] = field(default_factory=dict)
    table_labels: tuple[str, ...] = ("team",)
    # How long a series counts after it was last scraped, which bridges a restart.
    hold: str = "15m"

    def latest(self, selector: str, by: str = TABLE, offset: str = "") -> str:
        return f"max by ({by}) (last_over_time({selector}[{self.hold}]{offset and f' offset {offset}'}))"

    def table_info(self, selector: str = "warehouse_table_info") -> str:
        """One series for each table: today's labels, or while it is not being scraped, its last ones."""
        return f"topk by ({TABLE}) (1, {selector} or on ({TABLE}) last_over_time({selector}[{self.hold}]))"

    def with_table_labels(self, expression: str) -> str:
        labels = ", ".join(self.table_labels)
        return f"{parenthesized(expression)}\n* on ({TABLE}) group_left ({labels})\n{self.table_info()}"


def parenthesized(expression: str) -> str:
    return "(\n  " + expression.replace("\n", "\n  ") + "\n)" if "\n" in expression else expression
