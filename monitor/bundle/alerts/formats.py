"""The same rules as a Prometheus rule file, a PrometheusRule and Grafana's alert provisioning, with their templates."""

import zlib
from typing import Any

import yaml

from monitor.bundle.alerts import flink, growth, health, holding, notifications, own_health, quotas
from monitor.bundle.alerts.rule import TABLE, Options, Rule

HEADER = "# Written by `monitor bundle`, which overwrites any change to this file. See docs/alerts.md.\n"
GROUPS = {
    "warehouse-health": health.rules,
    "warehouse-growth": growth.rules,
    "warehouse-quotas": quotas.rules,
    "warehouse-flink": flink.rules,
    "warehouse-monitor": own_health.rules,
}
Document = dict[str, Any]


def files(options: Options) -> dict[str, str]:
    groups = {name: list(rules(options)) for name, rules in GROUPS.items()}
    prometheus = {
        "groups": [
            {"name": name, "rules": [_for_prometheus(rule, options) for rule in rules]}
            for name, rules in groups.items()
        ]
    }
    operator = {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "PrometheusRule",
        "metadata": {
            "name": "warehouse-monitor",
            "labels": {"app.kubernetes.io/name": "warehouse-monitor", **options.resource_labels},
        },
        "spec": prometheus,
    }
    grafana = {
        "apiVersion": 1,
        "groups": [
            {
                "orgId": 1,
                "name": name,
                "folder": "Warehouse",
                "interval": "1m",
                "rules": [_for_grafana(rule, options) for rule in rules],
            }
            for name, rules in groups.items()
        ],
    }
    documents = {"prometheus.yml": prometheus, "prometheus-operator.yml": operator, "grafana.yml": grafana}
    rule_files = {
        name: HEADER + yaml.dump(each, Dumper=_Dumper, sort_keys=False, width=1000) for name, each in documents.items()
    }
    return rule_files | {"notifications.tmpl": notifications.templates()}


def _for_prometheus(rule: Rule, options: Options) -> Document:
    shared = _shared(rule, options, value="$value", can_query=True)
    return {"alert": rule.name, "expr": holding.held(rule, options), **shared}


def _for_grafana(rule: Rule, options: Options) -> Document:
    def node(name: str, datasource: str, seconds: int, **model: object) -> Document:
        return {
            "refId": name,
            "datasourceUid": datasource,
            "relativeTimeRange": {"from": seconds, "to": 0},
            "model": {"refId": name, **model},
        }

    expression = rule.grafana_expression or rule.expression
    # Titles must differ, and a uid has at most 40 characters.
    title = f"{rule.name} ({rule.severity})"
    return {
        "uid": f"warehouse-{zlib.crc32(title.encode()):08x}",
        "title": title,
        "condition": "C",
        # As in Prometheus, any series that the query returns fires, even with a value of zero.
        "data": [
            node("A", options.datasource_uid, 600, expr=expression, instant=True, range=False),
            node("B", "__expr__", 0, type="math", expression="is_number($A) || is_nan($A) || is_inf($A)"),
            node(
                "C",
                "__expr__",
                0,
                type="threshold",
                expression="B",
                conditions=[{"evaluator": {"type": "gt", "params": [0]}}],
            ),
        ],
        "noDataState": "OK",
        # Grafana then raises its own DatasourceError, and blames no table for an outage of Prometheus.
        "execErrState": "Error",
        **_shared(rule, options, value="$values.A.Value", can_query=False),
    }


def _shared(rule: Rule, options: Options, value: str, can_query: bool) -> Document:
    annotations = {
        "summary": rule.summary,
        "description": rule.description.replace("$value", value),
        "runbook_url": options.links.runbook(rule.runbook or f"alerts.md#{rule.name.lower()}", can_query),
    }
    if can_query:
        annotations |= rule.queried_annotations
    if TABLE in rule.expression:
        annotations["table_url"] = options.links.table(can_query)
    return {"for": rule.wait, "labels": {"severity": rule.severity, "route": rule.route}, "annotations": annotations}


class _Dumper(yaml.SafeDumper):
    """Keeps the line breaks of PromQL."""


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)
