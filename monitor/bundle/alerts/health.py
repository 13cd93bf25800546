"""An alert for each check. They hold no thresholds: the monitor's configuration has those."""

from collections.abc import Iterator

from monitor.audit.known import CHECKS
from monitor.bundle.alerts import incidents
from monitor.bundle.alerts.holding import FINDING, judged, remembered
from monitor.bundle.alerts.rule import TABLE_NAME, Options, Rule
from monitor.judge.checks.base import Check
from monitor.model.findings import Severity
from monitor.report.html import manual

SEVERITIES: tuple[Severity, ...] = ("critical", "warning", "info")
# The alert's value is the time of the fault's first sign. It is 1 where that is unknown, as while the alert is held.
SINCE = "{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}"


def rules(options: Options) -> Iterator[Rule]:
    for check in CHECKS:
        for severity in SEVERITIES:
            if any(severity in reason.alerts for reason in check.reasons):
                yield _rule(check, severity, options)


def _rule(check: Check, severity: Severity, options: Options) -> Rule:
    reasons = [reason for reason in check.reasons if severity in reason.alerts]
    pages = severity == "critical" and any(reason.route == "page" for reason in reasons)
    name = "Warehouse" + check.name.title().replace("-", "")
    selector = f'{{check="{check.name}", severity="{severity}"}}'
    findings = f"warehouse_table_findings{selector}"
    found = f"group by ({FINDING}) ({findings})"
    began = f"min by ({FINDING}) (warehouse_table_finding_start_timestamp_seconds{selector})"
    alert = f'alertname="{name}", severity="{severity}"'
    first_reported = f"min by ({FINDING}) (ALERTS_FOR_STATE{{{alert}}})"
    first_step = manual.first_step(check.name) or "Read the runbook."
    advice = f"First step: {first_step} For the cause, open the table's page or run: monitor explain {TABLE_NAME}"
    expression = options.with_table_labels(f"{began}\nor {first_reported}\n  and {found}\nor floor(time() * {found})")
    annotations = {"description": incidents.particulars(severity, otherwise=SINCE) + advice}
    if any(reason.lack for reason in reasons):
        expression = incidents.with_incident(expression, FINDING, alert, selector)
        annotations |= incidents.annotations(severity)
    return Rule(
        name,
        severity,
        "page" if pages else "none" if severity == "info" else "ticket",
        expression,
        # A check has already waited before it reports, so a page waits no longer.
        "0s" if pages else "30m",
        f"{TABLE_NAME} {_by_reason({reason.name: reason.alerts[severity] for reason in reasons})}.",
        SINCE + advice,
        f"checks/{check.name}.md",
        answered=judged(findings, options),
        grafana_expression=options.with_table_labels(f"{began}\nor {found}\nor {remembered(findings, options)}"),
        queried_annotations=annotations,
    )


def _by_reason(texts: dict[str, str]) -> str:
    """A template that gives each reason its own text."""
    usual, *_ = texts.values()
    cases = [f'if eq $labels.reason "{reason}" }}}}{text}' for reason, text in texts.items() if text != usual]
    return "{{ " + "{{ else ".join([*cases, f"}}}}{usual}"]) + "{{ end }}" if cases else usual
