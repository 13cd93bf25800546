"""Alertmanager's templates: one plain message, escaped in the way of each channel so that names stay text."""

from string import Template

HEADER = "{{/* Written by `monitor bundle`, which replaces it. alertmanager.yml shows how to use it. */}}\n"
# What each channel's texts are piped through. An e-mail is sent as plain text.
ESCAPES = {
    "slack": ' | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;" | reReplaceAll ">" "&gt;"',
    "email": "",
    # WeCom makes links and mentions of tags, and has no way to escape one.
    "wecom": ' | reReplaceAll "<" "＜" | reReplaceAll ">" "＞"',
}


class _Source(Template):
    delimiter = "@"  # Go's templates use the dollar sign.


# The incident's first table leads. A few more alerts are given in full, and then a line each.
_SOURCE = _Source("""
{{ define "warehouse.@channel.title" -}}
{{ $alerts := or .Alerts.Firing .Alerts }}{{ $lead := (index $alerts 0).Annotations -}}
[{{ if eq .Status "resolved" }}RESOLVED{{ else if eq .CommonLabels.route "page" }}PAGE{{ else }}TICKET{{ end }}]
{{- if $lead.incident_first }} Incident: look at {{ $lead.incident_first@escape }} first
{{- else }} {{ $lead.summary@escape }}{{ if gt (len $alerts) 1 }} ({{ len $alerts }} alerts){{ end }}{{ end }}
{{- end }}

{{ define "warehouse.@channel.alert" -}}
{{ .Annotations.summary@escape }}
{{ .Annotations.description@escape }}
{{ with .Annotations.table_url }}Table: {{ .@escape }}
{{ end }}Runbook: {{ .Annotations.runbook_url@escape }}

{{ end }}

{{ define "warehouse.@channel.text" -}}
{{ $first := "" }}{{ $incident := "" -}}
{{ range .Alerts.Firing }}{{ if .Annotations.incident_first -}}
{{ $first = .Annotations.incident_first }}{{ $incident = .Annotations.incident_summary -}}
{{ end }}{{ end -}}
{{ with $incident }}{{ .@escape }}

{{ end -}}
{{ range .Alerts.Firing }}{{ if eq $first (printf "%s.%s" .Labels.database .Labels.table) -}}
{{ template "warehouse.@channel.alert" . -}}
{{ end }}{{ end -}}
{{ range $position, $alert := .Alerts.Firing }}{{ if ne $first (printf "%s.%s" .Labels.database .Labels.table) -}}
{{ if lt $position 3 }}{{ template "warehouse.@channel.alert" . -}}
{{ else if lt $position 30 }}{{ .Annotations.summary@escape }}
{{ end }}{{ end }}{{ end -}}
{{ if gt (len .Alerts.Firing) 30 }}These are 30 of {{ len .Alerts.Firing }} alerts.
{{ end -}}
{{ range $position, $alert := .Alerts.Resolved }}{{ if lt $position 30 -}}
Resolved: {{ .Annotations.summary@escape }}
{{ end }}{{ end -}}
{{ end }}
""")


def templates() -> str:
    return HEADER + "".join(_SOURCE.substitute(channel=name, escape=escape) for name, escape in ESCAPES.items())
