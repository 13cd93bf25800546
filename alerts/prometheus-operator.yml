# Written by `monitor bundle`, which overwrites any change to this file. See docs/alerts.md.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: warehouse-monitor
  labels:
    app.kubernetes.io/name: warehouse-monitor
spec:
  groups:
  - name: warehouse-health
    rules:
    - alert: WarehouseDataLoss
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="data-loss", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseDataLoss", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseDataLoss", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="data-loss", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="data-loss", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseDataLoss", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDataLoss", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="data-loss", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDataLoss", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="data-loss", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "mostly-gone" }}has lost most of its data{{ else if eq $labels.reason "periods-removed" }}has lost some of its periods{{ else if eq $labels.reason "overwritten" }}had data overwritten with almost nothing{{ else if eq $labels.reason "unusual-cut" }}has lost more data than its retention explains{{ else if eq $labels.reason "dropped" }}was dropped from the Metastore, and its files are still there{{ else }}has lost all of its data{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Stop the job that deletes, then run the restore commands in the finding before the trash is emptied. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/data-loss
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseDataLoss
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="data-loss", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseDataLoss", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseDataLoss", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="data-loss", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="data-loss", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseDataLoss", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDataLoss", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="data-loss", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDataLoss", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="data-loss", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "dropped" }}was dropped from the Metastore, and its files are still there{{ else }}has lost more data than its retention explains{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Stop the job that deletes, then run the restore commands in the finding before the trash is emptied. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/data-loss
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseSchemaChange
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="schema-change", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseSchemaChange", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="schema-change", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="schema-change", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSchemaChange", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="schema-change", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSchemaChange", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="schema-change", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "type-changed" }}has a column whose type changed{{ else }}has lost a column{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Ask the table''s owner whether the change was meant, and which jobs read the column. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/schema-change
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseFlinkJob
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="flink-job", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseFlinkJob", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseFlinkJob", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="flink-job", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="flink-job", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseFlinkJob", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFlinkJob", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="flink-job", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFlinkJob", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="flink-job", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "job-cancelled" }}has a Flink job that was cancelled{{ else if eq $labels.reason "job-stopped" }}has a Flink job that was stopped and has not come back{{ else if eq $labels.reason "job-gone" }}has a Flink job that has gone{{ else if eq $labels.reason "job-not-running" }}has a Flink job that is not running{{ else if eq $labels.reason "job-not-found" }}has no new data, and Flink does not list its job{{ else if eq $labels.reason "restart-loop" }}has a Flink job that restarts in a loop{{ else if eq $labels.reason "checkpoints-off" }}has a Flink job with checkpoints off{{ else if eq $labels.reason "checkpoints-failing" }}has a Flink job whose checkpoints fail{{ else if eq $labels.reason "watermark-held" }}has a Flink job whose watermark is held back{{ else if eq $labels.reason "source-lag" }}has a Flink job that lags behind its source{{ else }}has a Flink job that failed{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Open the job''s page in Flink, which the table''s report links to. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table
          }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/flink-job
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseFlinkJob
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="flink-job", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseFlinkJob", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseFlinkJob", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="flink-job", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="flink-job", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseFlinkJob", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFlinkJob", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="flink-job", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFlinkJob", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="flink-job", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "job-cancelled" }}has a Flink job that was cancelled{{ else if eq $labels.reason "job-stopped" }}has a Flink job that was stopped and has not come back{{ else if eq $labels.reason "job-gone" }}has a Flink job that has gone{{ else if eq $labels.reason "job-not-running" }}has a Flink job that is not running{{ else if eq $labels.reason "job-not-found" }}has no new data, and Flink does not list its job{{ else if eq $labels.reason "restart-loop" }}has a Flink job that restarts in a loop{{ else if eq $labels.reason "checkpoints-off" }}has a Flink job with checkpoints off{{ else if eq $labels.reason "checkpoints-failing" }}has a Flink job whose checkpoints fail{{ else if eq $labels.reason "watermark-held" }}has a Flink job whose watermark is held back{{ else if eq $labels.reason "source-lag" }}has a Flink job that lags behind its source{{ else }}has a Flink job that failed{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Open the job''s page in Flink, which the table''s report links to. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table
          }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/flink-job
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseStuckInprogress
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stuck-inprogress", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStuckInprogress", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseStuckInprogress", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="stuck-inprogress", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stuck-inprogress", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStuckInprogress", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStuckInprogress", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stuck-inprogress", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStuckInprogress", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stuck-inprogress", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has rows that its writer is not making visible.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the job is running and that its checkpoints complete. Do not delete its in-progress files. For the cause, open the table''s page or run: monitor
          explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/stuck-inprogress
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseStuckInprogress
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stuck-inprogress", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStuckInprogress", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseStuckInprogress", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="stuck-inprogress", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stuck-inprogress", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStuckInprogress", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStuckInprogress", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stuck-inprogress", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStuckInprogress", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stuck-inprogress", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "orphaned" }}has in-progress files that a restart abandoned{{ else }}has rows that its writer is not making visible{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the job is running and that its checkpoints complete. Do not delete its in-progress files. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/stuck-inprogress
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseUnregisteredPartition
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="unregistered-partition", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseUnregisteredPartition", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseUnregisteredPartition", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="unregistered-partition", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="unregistered-partition", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseUnregisteredPartition", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseUnregisteredPartition", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="unregistered-partition", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseUnregisteredPartition", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="unregistered-partition", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "lost-commit" }}has older partitions that queries cannot see{{ else if eq $labels.reason "wrong-location" }}has a partition registered at another''s directory{{ else }}has new partitions that queries cannot see{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find out why the job did not register the partitions. Registering them by hand can hide a stall. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/unregistered-partition
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseUnregisteredPartition
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="unregistered-partition", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseUnregisteredPartition", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseUnregisteredPartition", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="unregistered-partition", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="unregistered-partition", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseUnregisteredPartition", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseUnregisteredPartition", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="unregistered-partition", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseUnregisteredPartition", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="unregistered-partition", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "lost-commit" }}has older partitions that queries cannot see{{ else if eq $labels.reason "duplicate" }}has older partitions that queries cannot see{{ else if eq $labels.reason "wrong-location" }}has a partition registered at another''s directory{{ else }}has new partitions that queries cannot see{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find out why the job did not register the partitions. Registering them by hand can hide a stall. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/unregistered-partition
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseHudiSync
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-sync", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseHudiSync", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseHudiSync", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="hudi-sync", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-sync", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseHudiSync", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiSync", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-sync", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiSync", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-sync", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has Hudi partitions that the Metastore lacks.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Look in the writer''s log for why its Hive sync failed. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table
          }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/hudi-sync
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseHudiSync
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-sync", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseHudiSync", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseHudiSync", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="hudi-sync", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-sync", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseHudiSync", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiSync", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-sync", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiSync", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-sync", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "views-disagree" }}has partitions on which Hudi and the Metastore disagree{{ else if eq $labels.reason "dropped-partition" }}has partitions on which Hudi and the Metastore disagree{{ else }}has Hudi partitions that the Metastore lacks{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Look in the writer''s log for why its Hive sync failed. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table
          }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/hudi-sync
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMissingSuccess
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-success", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSuccess", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseMissingSuccess", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="missing-success", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-success", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSuccess", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSuccess", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-success", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSuccess", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-success", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has stopped marking its partitions as complete.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check the job that writes the table. Add a marker by hand only when you know that the rows are complete. For the cause, open the table''s page or run: monitor
          explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/missing-success
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMissingSuccess
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-success", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSuccess", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseMissingSuccess", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="missing-success", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-success", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSuccess", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSuccess", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-success", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSuccess", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-success", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has partitions without a success marker.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check the job that writes the table. Add a marker by hand only when you know that the rows are complete. For the cause, open the table''s page or run: monitor
          explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/missing-success
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseZeroByteFile
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="zero-byte-file", severity="critical"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseZeroByteFile", severity="critical"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="zero-byte-file", severity="critical"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="zero-byte-file", severity="critical"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseZeroByteFile", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="zero-byte-file", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseZeroByteFile", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="zero-byte-file", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "truncated-file" }}has Avro or gzip files that fail its readers{{ else }}has Parquet files that fail its readers{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check whether a writer still has the file open, before you move or delete it. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/zero-byte-file
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseZeroByteFile
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="zero-byte-file", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseZeroByteFile", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="zero-byte-file", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="zero-byte-file", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseZeroByteFile", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="zero-byte-file", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseZeroByteFile", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="zero-byte-file", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "truncated-file" }}has Avro or gzip files that fail its readers{{ else }}has Parquet files that fail its readers{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check whether a writer still has the file open, before you move or delete it. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/zero-byte-file
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseFileFormat
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="file-format", severity="critical"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseFileFormat", severity="critical"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="file-format", severity="critical"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="file-format", severity="critical"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFileFormat", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="file-format", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFileFormat", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="file-format", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has files of another format.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find the job that wrote the files, and correct it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/file-format
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseFileFormat
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="file-format", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseFileFormat", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="file-format", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="file-format", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFileFormat", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="file-format", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFileFormat", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="file-format", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "wrong-buckets" }}has files that its buckets cannot explain{{ else }}has files of another format{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find the job that wrote the files, and correct it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/file-format
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePermissions
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="permissions", severity="critical"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePermissions", severity="critical"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="permissions", severity="critical"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="permissions", severity="critical"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePermissions", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="permissions", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePermissions", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="permissions", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has a partition that its readers may not open.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find which user and umask the job ran with. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/permissions
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePermissions
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="permissions", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePermissions", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="permissions", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="permissions", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePermissions", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="permissions", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePermissions", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="permissions", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has a partition that its readers may not open.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find which user and umask the job ran with. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/permissions
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMisplacedData
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="misplaced-data", severity="critical"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMisplacedData", severity="critical"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="misplaced-data", severity="critical"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="misplaced-data", severity="critical"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMisplacedData", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="misplaced-data", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMisplacedData", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="misplaced-data", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has data files where queries do not look.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Correct the job''s output path or date pattern. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/misplaced-data
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMisplacedData
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="misplaced-data", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMisplacedData", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="misplaced-data", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="misplaced-data", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMisplacedData", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="misplaced-data", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMisplacedData", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="misplaced-data", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has data files where queries do not look.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Correct the job''s output path or date pattern. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/misplaced-data
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseSinkLog
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="sink-log", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseSinkLog", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="sink-log", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="sink-log", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSinkLog", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="sink-log", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSinkLog", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="sink-log", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has a gap in its stream''s log.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Ask whether the log was deleted, or the stream got a new directory and kept its checkpoint. For the cause, open the table''s page or run: monitor explain {{
          $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/sink-log
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseDuplicateFiles
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="duplicate-files", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseDuplicateFiles", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="duplicate-files", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="duplicate-files", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDuplicateFiles", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="duplicate-files", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDuplicateFiles", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="duplicate-files", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has files that repeat the rows of others.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Compare the files that the finding names, before you move or delete any of them. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/duplicate-files
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLakeMissingFile
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-missing-file", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeMissingFile", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseLakeMissingFile", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="lake-missing-file", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-missing-file", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeMissingFile", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeMissingFile", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-missing-file", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeMissingFile", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-missing-file", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} names a file that is lost.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Stop whatever deletes files under the table, and then look for the file in .Trash. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/lake-missing-file
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLakeMissingFile
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-missing-file", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeMissingFile", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseLakeMissingFile", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="lake-missing-file", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-missing-file", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeMissingFile", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeMissingFile", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-missing-file", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeMissingFile", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-missing-file", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} may name a lost file.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Stop whatever deletes files under the table, and then look for the file in .Trash. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/lake-missing-file
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLakeDamage
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-damage", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeDamage", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-damage", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-damage", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeDamage", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-damage", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeDamage", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-damage", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "empty-hint" }}has an empty checkpoint hint{{ else }}lists a data file twice{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find the commit that was retried or cut short. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/lake-damage
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseDefaultPartition
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="default-partition", severity="critical"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseDefaultPartition", severity="critical"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="default-partition", severity="critical"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="default-partition", severity="critical"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDefaultPartition", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="default-partition", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDefaultPartition", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="default-partition", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is receiving rows with a null partition value.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find out why the partition value is null upstream. It is often a timestamp that fails to parse. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/default-partition
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseDefaultPartition
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="default-partition", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseDefaultPartition", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="default-partition", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="default-partition", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDefaultPartition", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="default-partition", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseDefaultPartition", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="default-partition", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "has-data" }}holds rows with a null partition value{{ else }}is receiving rows with a null partition value{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find out why the partition value is null upstream. It is often a timestamp that fails to parse. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/default-partition
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMissingLocation
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-location", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingLocation", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseMissingLocation", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="missing-location", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-location", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingLocation", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingLocation", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-location", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingLocation", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-location", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is registered at directories that do not exist.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Look for the directory in .Trash before you drop anything. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table
          }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/missing-location
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMissingLocation
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-location", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingLocation", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseMissingLocation", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="missing-location", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-location", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingLocation", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingLocation", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-location", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingLocation", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-location", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is registered at directories that do not exist.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Look for the directory in .Trash before you drop anything. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table
          }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/missing-location
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseReadyBy
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="ready-by", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseReadyBy", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseReadyBy", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="ready-by", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="ready-by", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseReadyBy", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseReadyBy", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="ready-by", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseReadyBy", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="ready-by", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is not ready at its promised time.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Tell the table''s readers that it is late, and then check the job''s last run. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/ready-by
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseReadyBy
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="ready-by", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseReadyBy", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseReadyBy", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="ready-by", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="ready-by", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseReadyBy", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseReadyBy", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="ready-by", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseReadyBy", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="ready-by", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is not ready at its promised time.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Tell the table''s readers that it is late, and then check the job''s last run. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/ready-by
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePaimonCompaction
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="paimon-compaction", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePaimonCompaction", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehousePaimonCompaction", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="paimon-compaction", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="paimon-compaction", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePaimonCompaction", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePaimonCompaction", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="paimon-compaction", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePaimonCompaction", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="paimon-compaction", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has rows that no reader sees.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the table''s compaction job, or its writer''s own compaction, is running. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/paimon-compaction
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePaimonCompaction
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="paimon-compaction", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePaimonCompaction", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehousePaimonCompaction", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="paimon-compaction", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="paimon-compaction", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePaimonCompaction", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePaimonCompaction", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="paimon-compaction", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePaimonCompaction", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="paimon-compaction", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "lagging" }}is behind on compaction{{ else }}has rows that no reader sees{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the table''s compaction job, or its writer''s own compaction, is running. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/paimon-compaction
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseStaleTable
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stale-table", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStaleTable", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseStaleTable", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="stale-table", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stale-table", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStaleTable", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStaleTable", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stale-table", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStaleTable", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stale-table", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "stream-quiet" }}has gone quiet for unusually long{{ else if eq $labels.reason "batch-late" }}has gone quiet for unusually long{{ else }}has missed its configured freshness{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the job is running or was scheduled, and then that its source has data. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/stale-table
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseStaleTable
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stale-table", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStaleTable", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseStaleTable", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="stale-table", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stale-table", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseStaleTable", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStaleTable", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stale-table", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseStaleTable", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="stale-table", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "stream-quiet" }}has gone quiet for unusually long{{ else if eq $labels.reason "batch-late" }}has gone quiet for unusually long{{ else }}has missed its configured freshness{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the job is running or was scheduled, and then that its source has data. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/stale-table
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePartitionGap
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-gap", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePartitionGap", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehousePartitionGap", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="partition-gap", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-gap", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePartitionGap", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionGap", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="partition-gap", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionGap", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="partition-gap", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} lacks a period that it usually has.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Look up the job''s run for the missing period. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/partition-gap
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePartitionGap
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-gap", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePartitionGap", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehousePartitionGap", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="partition-gap", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-gap", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePartitionGap", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionGap", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="partition-gap", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionGap", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="partition-gap", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} lacks a period that it usually has.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Look up the job''s run for the missing period. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/partition-gap
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMissingSubpartition
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-subpartition", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSubpartition", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseMissingSubpartition", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="missing-subpartition", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-subpartition", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSubpartition", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSubpartition", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-subpartition", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSubpartition", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-subpartition", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} lacks a sub-partition that it usually has.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check the source of the missing value, and the part of the job that loads it. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/missing-subpartition
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseMissingSubpartition
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-subpartition", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSubpartition", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseMissingSubpartition", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="missing-subpartition", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-subpartition", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseMissingSubpartition", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSubpartition", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-subpartition", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseMissingSubpartition", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="missing-subpartition", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} lacks a sub-partition that it usually has.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check the source of the missing value, and the part of the job that loads it. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/missing-subpartition
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLoadSize
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="load-size", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLoadSize", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseLoadSize", severity="critical", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="load-size", severity="critical"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="load-size", severity="critical"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLoadSize", severity="critical"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="critical"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="critical"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLoadSize", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="load-size", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLoadSize", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="load-size", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "empty-load" }}has a load of only empty files{{ else if eq $labels.reason "silent-subtasks" }}has silent subtasks{{ else }}has a load far smaller than usual{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check whether the source was complete when the job ran, and whether the job ran twice. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/load-size
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLoadSize
      expr: |-
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="load-size", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLoadSize", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        * on (job, database, table, check, reason) group_left (incident)
        (
          topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (ALERTS{alertname="WarehouseLoadSize", severity="warning", alertstate="firing"}))
          or on (job, database, table, check, reason) topk by (job, database, table, check, reason) (1, group by (job, database, table, check, reason, incident) (warehouse_table_finding_info{check="load-size", severity="warning"}))
        )
        or on (job, database, table, check, reason)
        (
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="load-size", severity="warning"})
            or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLoadSize", severity="warning"})
              and group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="warning"})
            or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="warning"}))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLoadSize", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="load-size", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLoadSize", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="load-size", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "empty-load" }}has a load of only empty files{{ else if eq $labels.reason "large-load" }}has a load far larger than usual{{ else if eq $labels.reason "frozen-source" }}copies a source that no longer changes{{ else if eq $labels.reason "silent-subtasks" }}has silent subtasks{{ else if eq $labels.reason "loaded-twice" }}has a load that seems to have run twice{{ else }}has a load far smaller than usual{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check whether the source was complete when the job ran, and whether the job ran twice. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/load-size
        incident_summary: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.summary }}{{ end }}{{ end }}'
        incident_first: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with printf "warehouse_incident_info{job=%q,incident=%q}" $labels.job .Labels.incident | query }}{{ (first .).Labels.first }}{{ end }}{{ end }}'
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseTimezoneSkew
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="timezone-skew", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseTimezoneSkew", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="timezone-skew", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="timezone-skew", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseTimezoneSkew", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="timezone-skew", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseTimezoneSkew", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="timezone-skew", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has partition times that disagree with the clock.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Compare the time zone of the job with the one that the monitor uses for the table. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/timezone-skew
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseReplication
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="replication", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseReplication", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="replication", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="replication", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseReplication", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="replication", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseReplication", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="replication", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has new files with a single replica.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Look for dfs.replication=1 in the job''s configuration. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table
          }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/replication
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseSinkConfig
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="sink-config", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseSinkConfig", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="sink-config", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="sink-config", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSinkConfig", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="sink-config", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSinkConfig", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="sink-config", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has Flink sink options that cannot work.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Read the finding''s advice, which gives the option and the value to set. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{
          $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/sink-config
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseHudiTimeline
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-timeline", severity="critical"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseHudiTimeline", severity="critical"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-timeline", severity="critical"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-timeline", severity="critical"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiTimeline", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-timeline", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiTimeline", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-timeline", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 0s
      labels:
        severity: critical
        route: page
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has two file groups in one bucket, so keys may be duplicated.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the Hudi writer and its table services are running. Do not delete any of its files by hand. For the cause, open the table''s page or run: monitor
          explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/hudi-timeline
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseHudiTimeline
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-timeline", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseHudiTimeline", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-timeline", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-timeline", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiTimeline", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-timeline", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseHudiTimeline", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="hudi-timeline", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "duplicate-base-file" }}has two base files in one file slice, so readers may pick the wrong one{{ else if eq $labels.reason "write-pending" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "compaction-pending" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "log-only" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "long-timeline" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "clean-overdue" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else }}has two file groups in one bucket, so keys may be duplicated{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the Hudi writer and its table services are running. Do not delete any of its files by hand. For the cause, open the table''s page or run: monitor
          explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/hudi-timeline
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLakeDeletes
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-deletes", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeDeletes", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-deletes", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-deletes", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeDeletes", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-deletes", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeDeletes", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-deletes", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has deletes that no compaction removes.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check whether the table''s compaction is scheduled, and whether it succeeds. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/lake-deletes
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseAcidCompaction
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="acid-compaction", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseAcidCompaction", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="acid-compaction", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="acid-compaction", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseAcidCompaction", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="acid-compaction", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseAcidCompaction", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="acid-compaction", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is behind on ACID compaction or cleaning.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Run SHOW COMPACTIONS to see whether Hive''s compactor is failing, or never starts. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/acid-compaction
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseSmallFiles
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="small-files", severity="critical"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseSmallFiles", severity="critical"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="small-files", severity="critical"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="small-files", severity="critical"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSmallFiles", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="small-files", severity="critical"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSmallFiles", severity="critical"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="small-files", severity="critical"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: critical
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has a great many tiny files.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "critical" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Change the writer before you merge anything, or the small files will come back. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/small-files
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseSmallFiles
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="small-files", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseSmallFiles", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="small-files", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="small-files", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSmallFiles", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="small-files", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseSmallFiles", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="small-files", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has small files worth merging.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Change the writer before you merge anything, or the small files will come back. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/small-files
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePartitionExplosion
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-explosion", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehousePartitionExplosion", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-explosion", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-explosion", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionExplosion", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="partition-explosion", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionExplosion", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="partition-explosion", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has too many partitions.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Find the partition key that has too many values. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/partition-explosion
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLakeSnapshots
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-snapshots", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeSnapshots", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-snapshots", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-snapshots", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeSnapshots", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-snapshots", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeSnapshots", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-snapshots", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} keeps snapshots long past its retention.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check whether anything expires the table''s snapshots, and whether a reader still needs the old ones. For the cause, open the table''s page or run: monitor explain
          {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/lake-snapshots
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLakeMetadata
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-metadata", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeMetadata", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-metadata", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-metadata", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeMetadata", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-metadata", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeMetadata", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-metadata", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has metadata that piles up.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check the table''s settings for cleaning its metadata. Never delete metadata by hand. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/lake-metadata
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLakeOrphans
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-orphans", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLakeOrphans", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-orphans", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-orphans", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeOrphans", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-orphans", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLakeOrphans", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="lake-orphans", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has old orphan files.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Run the dry run that monitor plan prints, and read its list before you remove anything. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/lake-orphans
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseLeftover
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="leftover", severity="warning"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseLeftover", severity="warning"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="leftover", severity="warning"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="leftover", severity="warning"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLeftover", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="leftover", severity="warning"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseLeftover", severity="warning"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="leftover", severity="warning"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "unpublished" }}has rows that its writer has not moved out of staging{{ else }}holds staging files from failed jobs{{ end }}.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "warning" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check that the failed job was run again, because its output may exist only in these files. For the cause, open the table''s page or run: monitor explain {{ $labels.database
          }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/leftover
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseEmptyPartition
      expr: |-
        (
          min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="empty-partition", severity="info"})
          or min by (job, database, table, check, reason) (ALERTS_FOR_STATE{alertname="WarehouseEmptyPartition", severity="info"})
            and group by (job, database, table, check, reason) (warehouse_table_findings{check="empty-partition", severity="info"})
          or floor(time() * group by (job, database, table, check, reason) (warehouse_table_findings{check="empty-partition", severity="info"}))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseEmptyPartition", severity="info"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="empty-partition", severity="info"}[15m]))
          )
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseEmptyPartition", severity="info"})
          unless on (job, database, table) (
            warehouse_table_scan_success == 1
            or on (job, database, table) (warehouse_table_files unless on (job, database, table) last_over_time(warehouse_table_findings{check="empty-partition", severity="info"}[15m]))
          )
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 30m
      labels:
        severity: info
        route: none
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} has committed partitions with no data.'
        description: '{{ range printf "topk(1, warehouse_table_finding_info{job=%q,database=%q,table=%q,check=%q,reason=%q,severity=%q})" $labels.job $labels.database $labels.table $labels.check $labels.reason "info" | query }}{{ with .Labels.partition }}Partition: {{ . }}. {{ end }}{{ with .Labels.amount }}Found: {{ . }}. {{ end }}{{ if and .Labels.since (eq .Labels.lack "late") }}Late by {{ printf "floor(vector(time() - %f) / 60) * 60" $value | query | first | value | humanizeDuration | reReplaceAll " 0s$" "" }}, since {{ .Labels.since }}. {{ else if .Labels.since }}The first sign was at {{ .Labels.since }}. {{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}{{ else }}{{ if gt $value 1.0 }}The first sign was at {{ $value | humanizeTimestamp }}. {{ end }}{{ end }}First step: Check whether the source had rows for that period. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/empty-partition
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - name: warehouse-growth
    rules:
    - alert: WarehouseFileGrowth
      expr: |-
        (
          max by (job, database, table) (last_over_time(warehouse_table_files[15m]))
          - max by (job, database, table) (last_over_time(warehouse_table_files[15m] offset 1d))
          > 10000
          > 0.2 * max by (job, database, table) (last_over_time(warehouse_table_files[15m] offset 1d))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFileGrowth", severity="warning"})
          unless on (job, database, table) warehouse_table_files
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseFileGrowth", severity="warning"})
          unless on (job, database, table) warehouse_table_files
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 1h
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is gaining files fast.'
        description: 'It gained {{ if gt $value 1.0 }}{{ $value | humanize }}{{ else }}many{{ end }} files in a day, over 20% of what it had. Look for a change in its writer: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousefilegrowth
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehousePartitionGrowth
      expr: |-
        (
          max by (job, database, table) (last_over_time(warehouse_table_partitions[15m]))
          - max by (job, database, table) (last_over_time(warehouse_table_partitions[15m] offset 1d))
          > 1000
          > 0.2 * max by (job, database, table) (last_over_time(warehouse_table_partitions[15m] offset 1d))
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionGrowth", severity="warning"})
          unless on (job, database, table) warehouse_table_partitions
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehousePartitionGrowth", severity="warning"})
          unless on (job, database, table) warehouse_table_partitions
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 1h
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: '{{ $labels.database }}.{{ $labels.table }} is gaining partitions fast.'
        description: 'It gained {{ if gt $value 1.0 }}{{ $value | humanize }}{{ else }}many{{ end }} partitions in a day, over 20% of what it had. Look for a change in its writer: monitor explain {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousepartitiongrowth
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - name: warehouse-quotas
    rules:
    - alert: WarehouseQuotaNearlyFull
      expr: |-
        label_replace(
          1 - max by (job, path) (last_over_time(warehouse_quota_free_inodes[2h]))
          / (max by (job, path) (last_over_time(warehouse_quota_limit_inodes[2h])) > 0)
          >= 0.9,
          "quota", "name", "", ""
        )
        or label_replace(
          1 - max by (job, path) (last_over_time(warehouse_quota_free_bytes[2h]))
          / (max by (job, path) (last_over_time(warehouse_quota_limit_bytes[2h])) > 0)
          >= 0.9,
          "quota", "space", "", ""
        )
      for: 15m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The {{ $labels.quota }} quota of {{ $labels.path }} is nearly full.
        description: '{{ $value | humanizePercentage }} of it is used, and writes fail when all is. Raise it, or see what can be reclaimed with monitor usage.'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/usage#warehousequotanearlyfull
    - alert: WarehouseQuotaFillingUp
      expr: |-
        label_replace(
          round(max by (job, path) (last_over_time(warehouse_quota_free_inodes[2h]))
          / (deriv(max by (job, path) (warehouse_quota_limit_inodes - warehouse_quota_free_inodes)[3d:30m]) > 0), 3600)
          < 604800
          and max by (job, path) (last_over_time(warehouse_quota_free_inodes[2h] offset 1d))
          unless 1 - max by (job, path) (last_over_time(warehouse_quota_free_inodes[2h]))
          / (max by (job, path) (last_over_time(warehouse_quota_limit_inodes[2h])) > 0)
          >= 0.9,
          "quota", "name", "", ""
        )
        or label_replace(
          round(max by (job, path) (last_over_time(warehouse_quota_free_bytes[2h]))
          / (deriv(max by (job, path) (warehouse_quota_limit_bytes - warehouse_quota_free_bytes)[3d:30m]) > 0), 3600)
          < 604800
          and max by (job, path) (last_over_time(warehouse_quota_free_bytes[2h] offset 1d))
          unless 1 - max by (job, path) (last_over_time(warehouse_quota_free_bytes[2h]))
          / (max by (job, path) (last_over_time(warehouse_quota_limit_bytes[2h])) > 0)
          >= 0.9,
          "quota", "space", "", ""
        )
      for: 6h
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The {{ $labels.quota }} quota of {{ $labels.path }} will be full within a week.
        description: At the pace of the last three days, it will be full in {{ $value | humanizeDuration }}. Raise it, or see what can be reclaimed with monitor usage.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/usage#warehousequotafillingup
  - name: warehouse-flink
    rules:
    - alert: FlinkCheckpointsFailing
      expr: |-
        (
          sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[1h]))
          / (sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[1h])) + sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[1h])))
          < 0.99
          and sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[1h])) > 1.5
        )
        * on (job_name) group_right ()
        group by (job, database, table, team, job_name) (label_replace(
          topk by (job, database, table) (1, warehouse_table_info{flink_job!=""} or on (job, database, table) last_over_time(warehouse_table_info{flink_job!=""}[15m])),
          "job_name", "$1", "flink_job", "(.+)"
        ))
        or on (job_name)
        (
          sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[1h]))
          / (sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[1h])) + sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[1h])))
          < 0.99
          and sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[1h])) > 1.5
        )
      for: 15m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The Flink job {{ $labels.job_name }} completes under 99% of its checkpoints.
        description: '{{ $value | humanizePercentage }} completed in the last hour. Look for the causes in Flink''s web UI.'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#flinkcheckpointsfailing
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: FlinkCheckpointsStalled
      expr: |-
        (
          (
            sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[15m])) == 0
            and sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[15m])) > 0
            and sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[1h])) > 1.5
            or
            sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[2h])) == 0
            and on (job_name) flink_jobmanager_job_numberOfCompletedCheckpoints and on (job_name) flink_jobmanager_job_numberOfCompletedCheckpoints offset 2h
          )
          * on (job_name) group_right ()
          group by (job, database, table, team, job_name) (label_replace(
            topk by (job, database, table) (1, warehouse_table_info{flink_job!=""} or on (job, database, table) last_over_time(warehouse_table_info{flink_job!=""}[15m])),
            "job_name", "$1", "flink_job", "(.+)"
          ))
          unless on (job, database, table) max by (job, database, table) (last_over_time(warehouse_table_priority{priority="low"}[15m]))
        )
        * on (job, database, table) group_left (incident)
        (
          topk by (job, database, table) (1, group by (job, database, table, incident) (ALERTS{alertname="FlinkCheckpointsStalled", alertstate="firing"}))
          or on (job, database, table) topk by (job, database, table) (1, group by (job, database, table, incident) (warehouse_table_finding_info{lack="late"}))
        )
        or on (job, database, table)
        (
          (
            sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[15m])) == 0
            and sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[15m])) > 0
            and sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[1h])) > 1.5
            or
            sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[2h])) == 0
            and on (job_name) flink_jobmanager_job_numberOfCompletedCheckpoints and on (job_name) flink_jobmanager_job_numberOfCompletedCheckpoints offset 2h
          )
          * on (job_name) group_right ()
          group by (job, database, table, team, job_name) (label_replace(
            topk by (job, database, table) (1, warehouse_table_info{flink_job!=""} or on (job, database, table) last_over_time(warehouse_table_info{flink_job!=""}[15m])),
            "job_name", "$1", "flink_job", "(.+)"
          ))
          unless on (job, database, table) max by (job, database, table) (last_over_time(warehouse_table_priority{priority="low"}[15m]))
        )
      for: 5m
      labels:
        severity: critical
        route: page
      annotations:
        summary: The Flink job {{ $labels.job_name }} completes no checkpoints.
        description: No new rows become visible in {{ $labels.database }}.{{ $labels.table }} until one completes. Look at its checkpoints in Flink's web UI.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#flinkcheckpointsstalled
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: FlinkCheckpointDurationRising
      expr: |-
        (
          max by (job_name) (avg_over_time(flink_jobmanager_job_lastCheckpointDuration[15m])) / 1000
          > 30
          > 2 * max by (job_name) (avg_over_time(flink_jobmanager_job_lastCheckpointDuration[6h] offset 1h)) / 1000
        )
        * on (job_name) group_right ()
        group by (job, database, table, team, job_name) (label_replace(
          topk by (job, database, table) (1, warehouse_table_info{flink_job!=""} or on (job, database, table) last_over_time(warehouse_table_info{flink_job!=""}[15m])),
          "job_name", "$1", "flink_job", "(.+)"
        ))
        or on (job_name)
        (
          max by (job_name) (avg_over_time(flink_jobmanager_job_lastCheckpointDuration[15m])) / 1000
          > 30
          > 2 * max by (job_name) (avg_over_time(flink_jobmanager_job_lastCheckpointDuration[6h] offset 1h)) / 1000
        )
      for: 15m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The Flink job {{ $labels.job_name }} takes over twice as long as usual to checkpoint.
        description: Checkpoints now take {{ $value | humanizeDuration }}. Look for back pressure or growing state.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#flinkcheckpointdurationrising
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: FlinkSourceLagging
      expr: |-
        (
          max by (job_name) (flink_taskmanager_job_task_operator_currentFetchEventTimeLag) / 1000
          > 300
        )
        * on (job_name) group_right ()
        group by (job, database, table, team, job_name) (label_replace(
          topk by (job, database, table) (1, warehouse_table_info{flink_job!=""} or on (job, database, table) last_over_time(warehouse_table_info{flink_job!=""}[15m])),
          "job_name", "$1", "flink_job", "(.+)"
        ))
        or on (job_name)
        (
          max by (job_name) (flink_taskmanager_job_task_operator_currentFetchEventTimeLag) / 1000
          > 300
        )
      for: 15m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The Flink job {{ $labels.job_name }} is behind its CDC source.
        description: It reads changes {{ $value | humanizeDuration }} after they were made. Look for back pressure.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#flinksourcelagging
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - name: warehouse-monitor
    rules:
    - alert: WarehouseMonitorDown
      expr: |-
        (group by (job) (last_over_time(warehouse_monitor_build_info[1d])) unless on (job) warehouse_monitor_build_info)
        or on () absent(warehouse_monitor_build_info)
      for: 5m
      labels:
        severity: critical
        route: page
      annotations:
        summary: The warehouse monitor is down.
        description: Prometheus can scrape none of its instances, so no table is being watched. Read the error on Prometheus's Targets page, and then the monitor's log.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousemonitordown
    - alert: WarehouseShardMissing
      expr: |-
        max by (job) (warehouse_monitor_shards)
        - count by (job) (count_values by (job) ("shard", warehouse_monitor_shard))
        > 0
        or count by (job) (count_values by (job) ("shards", warehouse_monitor_shards)) > 1
      for: 10m
      labels:
        severity: critical
        route: page
      annotations:
        summary: Some of the warehouse's tables belong to no running shard.
        description: A shard is down, or the shards disagree on --shards. Check that every shard is running.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehouseshardmissing
    - alert: WarehouseScanOverdue
      expr: |-
        max by (job, instance) (
          time() - warehouse_monitor_last_scan_timestamp_seconds
          > 3 * warehouse_monitor_scan_interval_seconds + 900
          or
          warehouse_monitor_build_info and warehouse_monitor_build_info offset 1h
          unless on (job, instance) last_over_time(warehouse_monitor_last_scan_timestamp_seconds[1h])
        )
      for: 5m
      labels:
        severity: critical
        route: page
      annotations:
        summary: The warehouse monitor on {{ $labels.instance }} has stopped finishing scans.
        description: Its findings are out of date. Look at the call latency on its dashboard, and at its log.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousescanoverdue
    - alert: WarehouseMetastoreDown
      expr: min by (job) (warehouse_monitor_metastore_up) == 0
      for: 15m
      labels:
        severity: critical
        route: page
      annotations:
        summary: The warehouse monitor cannot reach the Hive Metastore.
        description: 'New tables and unregistered partitions go unnoticed. Run: monitor doctor'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousemetastoredown
    - alert: WarehouseMonitorBlind
      expr: |-
        count by (job) (
          warehouse_table_scan_success == 0
          unless time() - warehouse_table_last_success_timestamp_seconds < 2.5 * warehouse_table_scan_interval_seconds
        )
        / count by (job) (warehouse_table_scan_success)
        > 0.5
        or group by (job) (warehouse_monitor_catalog_errors > 0) and sum by (job) (warehouse_monitor_tables) == 0
      for: 10m
      labels:
        severity: critical
        route: page
      annotations:
        summary: The warehouse monitor cannot read most tables.
        description: '{{ $value | humanizePercentage }} of them fail. Suspect the NameNode, the network or Kerberos. Run: monitor doctor'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousemonitorblind
    - alert: WarehouseTableUnreadable
      expr: |-
        (
          group by (job, database, table) (
            warehouse_table_scan_success == 0
            unless time() - warehouse_table_last_success_timestamp_seconds < 2.5 * warehouse_table_scan_interval_seconds
          )
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseTableUnreadable", severity="warning"})
          unless on (job, database, table) warehouse_table_scan_success
          and on (job, database, table) last_over_time(warehouse_table_info[15m])
        )
        or on (job, database, table, check, reason)
        (
          max by (job, database, table, check, reason, team, incident) (ALERTS{alertname="WarehouseTableUnreadable", severity="warning"})
          unless on (job, database, table) warehouse_table_scan_success
          and on (job) last_over_time(ALERTS{alertname=~"Warehouse(MonitorDown|ShardMissing|MetastoreDown|MonitorBlind)"}[15m])
        )
      for: 15m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The warehouse monitor cannot read all of {{ $labels.database }}.{{ $labels.table }}.
        description: 'What it could not read is not judged. Run: monitor once {{ $labels.database }}.{{ $labels.table }}'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousetableunreadable
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseTableScanOverdue
      expr: |-
        (
          max by (job, database, table) (
            time() - warehouse_table_last_success_timestamp_seconds
            > 3 * warehouse_table_scan_interval_seconds + 900
            and warehouse_table_scan_success == 1
          )
        )
        * on (job, database, table) group_left (team)
        topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
      for: 15m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The scan of {{ $labels.database }}.{{ $labels.table }} is overdue.
        description: Its findings are {{ $value | humanizeDuration }} old. If it is huge, give it a longer interval of its own.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousetablescanoverdue
        table_url: '{{ if $labels.table }}http://{{ with printf "warehouse_table_info{job=%[1]q,database=%[2]q,table=%[3]q} or warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
    - alert: WarehouseCatalogErrors
      expr: max by (job) (warehouse_monitor_catalog_errors) > 0
      for: 30m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The warehouse monitor cannot list some of its targets.
        description: 'Targets, databases or paths that failed or matched nothing: {{ $value }}. Its log names them.'
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousecatalogerrors
    - alert: WarehouseHistoryDown
      expr: min by (job) (warehouse_monitor_history_up) == 0
      for: 10m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The warehouse monitor cannot keep its history.
        description: Lost data can go unnoticed. Its log and its page name the cause.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousehistorydown
    - alert: WarehouseReloadFailed
      expr: min by (job) (warehouse_monitor_config_last_reload_successful) == 0
      for: 10m
      labels:
        severity: warning
        route: ticket
      annotations:
        summary: The warehouse monitor rejected its new configuration.
        description: It runs on the old one, and would not survive a restart. Its log names the mistake.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehousereloadfailed
    - alert: WarehouseSeriesDropped
      expr: sum by (job) (warehouse_monitor_crowded_out_tables) > 0
      for: 1h
      labels:
        severity: info
        route: none
      annotations:
        summary: The warehouse monitor is over its budget of partition series.
        description: The dashboards lack the worst partition of {{ $value | humanize }} tables. No alert depends on it.
        runbook_url: http://{{ with printf "warehouse_monitor_build_info{job=%[1]q} or last_over_time(warehouse_monitor_build_info{job=%[1]q}[1h]) or warehouse_monitor_build_info" $labels.job $labels.database $labels.table | query }}{{ (first .).Labels.instance }}{{ else }}127.0.0.1:10880{{ end }}/runbooks/alerts#warehouseseriesdropped
