"""Gives an alert its incident, and the words that say what happened. Only Prometheus's own rules can do either."""

from monitor.bundle.alerts.rule import parenthesized

INFO = "warehouse_table_finding_info"


def with_incident(expression: str, key: str, alert: str, findings: str) -> str:
    """Adds the label `incident` from `findings`, a selector of INFO. `key` names the labels that match them.

    An `alert` that is firing keeps its label. Otherwise it would be sent again when the first table recovers.
    """
    sources = (f'ALERTS{{{alert}, alertstate="firing"}}', f"{INFO}{findings}")
    labelled = [f"topk by ({key}) (1, group by ({key}, incident) ({source}))" for source in sources]
    incident = f"\nor on ({key}) ".join(labelled)
    return (
        f"{parenthesized(expression)}\n* on ({key}) group_left (incident)\n{parenthesized(incident)}\n"
        f"or on ({key})\n{parenthesized(expression)}"
    )


def particulars(severity: str, otherwise: str) -> str:
    """A template for the partition, how late or how short it is, and the time in the table's own zone."""
    waited = 'printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration'
    return _with_finding(
        severity,
        "{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}"
        "{{ with .Labels.amount }}Found: {{ . }}. {{ end }}"
        '{{ if and .Labels.since (eq .Labels.lack "late") }}'
        "Late by {{ " + waited + ' | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. '
        "{{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. "
        "{{ else }}" + otherwise + "{{ end }}{{ else }}" + otherwise,
    )


def annotations(severity: str) -> dict[str, str]:
    """Both are empty unless the incident has several tables."""
    lookup = 'printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query'
    return {
        name: _with_finding(severity, "{{ with " + lookup + " }}{{ (first .).Labels." + label + " }}{{ end }}")
        for name, label in (("incident_summary", "summary"), ("incident_first", "first"))
    }


def _with_finding(severity: str, body: str) -> str:
    selector = f"topk(1, {INFO}{{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q}})"
    values = f'$labels.job $labels.database $labels.table $labels.check $labels.reason "{severity}"'
    return f'{{{{ range printf "{selector}" {values} | query }}}}{body}{{{{ end }}}}'
