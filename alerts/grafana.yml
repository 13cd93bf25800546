# Written by `monitor bundle`, which overwrites any change to this file. See docs/alerts.md.
apiVersion: 1
groups:
- orgId: 1
  name: warehouse-health
  folder: Warehouse
  interval: 1m
  rules:
  - uid: warehouse-22e82f37
    title: WarehouseDataLoss (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="data-loss", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="data-loss", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="data-loss", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "mostly-gone" }}has lost most of its data{{ else if eq $labels.reason "periods-removed" }}has lost some of its periods{{ else if eq $labels.reason "overwritten" }}had data overwritten with almost nothing{{ else if eq $labels.reason "unusual-cut" }}has lost more data than its retention explains{{ else if eq $labels.reason "dropped" }}was dropped from the Metastore, and its files are still there{{ else }}has lost all of its data{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Stop the job that deletes, then run the restore commands in the finding before the trash is emptied. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/data-loss
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-50e1bb8a
    title: WarehouseDataLoss (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="data-loss", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="data-loss", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="data-loss", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="data-loss", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "dropped" }}was dropped from the Metastore, and its files are still there{{ else }}has lost more data than its retention explains{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Stop the job that deletes, then run the restore commands in the finding before the trash is emptied. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/data-loss
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-0bc7faf7
    title: WarehouseSchemaChange (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="schema-change", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="schema-change", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="schema-change", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="schema-change", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "type-changed" }}has a column whose type changed{{ else }}has lost a column{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Ask the table''s owner whether the change was meant, and which jobs read the column. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/schema-change
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-cdf122fb
    title: WarehouseFlinkJob (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="flink-job", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="flink-job", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="flink-job", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "job-cancelled" }}has a Flink job that was cancelled{{ else if eq $labels.reason "job-stopped" }}has a Flink job that was stopped and has not come back{{ else if eq $labels.reason "job-gone" }}has a Flink job that has gone{{ else if eq $labels.reason "job-not-running" }}has a Flink job that is not running{{ else if eq $labels.reason "job-not-found" }}has no new data, and Flink does not list its job{{ else if eq $labels.reason "restart-loop" }}has a Flink job that restarts in a loop{{ else if eq $labels.reason "checkpoints-off" }}has a Flink job with checkpoints off{{ else if eq $labels.reason "checkpoints-failing" }}has a Flink job whose checkpoints fail{{ else if eq $labels.reason "watermark-held" }}has a Flink job whose watermark is held back{{ else if eq $labels.reason "source-lag" }}has a Flink job that lags behind its source{{ else }}has a Flink job that failed{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Open the job''s page in Flink, which the table''s report links to. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/flink-job
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-9cfc5dc9
    title: WarehouseFlinkJob (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="flink-job", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="flink-job", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="flink-job", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="flink-job", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "job-cancelled" }}has a Flink job that was cancelled{{ else if eq $labels.reason "job-stopped" }}has a Flink job that was stopped and has not come back{{ else if eq $labels.reason "job-gone" }}has a Flink job that has gone{{ else if eq $labels.reason "job-not-running" }}has a Flink job that is not running{{ else if eq $labels.reason "job-not-found" }}has no new data, and Flink does not list its job{{ else if eq $labels.reason "restart-loop" }}has a Flink job that restarts in a loop{{ else if eq $labels.reason "checkpoints-off" }}has a Flink job with checkpoints off{{ else if eq $labels.reason "checkpoints-failing" }}has a Flink job whose checkpoints fail{{ else if eq $labels.reason "watermark-held" }}has a Flink job whose watermark is held back{{ else if eq $labels.reason "source-lag" }}has a Flink job that lags behind its source{{ else }}has a Flink job that failed{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Open the job''s page in Flink, which the table''s report links to. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/flink-job
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-f7393153
    title: WarehouseStuckInprogress (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stuck-inprogress", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="stuck-inprogress", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="stuck-inprogress", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has rows that its writer is not making visible.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the job is running and that its checkpoints complete. Do not delete its in-progress files. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/stuck-inprogress
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-e1be3ba8
    title: WarehouseStuckInprogress (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stuck-inprogress", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="stuck-inprogress", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="stuck-inprogress", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="stuck-inprogress", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "orphaned" }}has in-progress files that a restart abandoned{{ else }}has rows that its writer is not making visible{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the job is running and that its checkpoints complete. Do not delete its in-progress files. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/stuck-inprogress
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-3d335904
    title: WarehouseUnregisteredPartition (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="unregistered-partition", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="unregistered-partition", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="unregistered-partition", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "lost-commit" }}has older partitions that queries cannot see{{ else if eq $labels.reason "wrong-location" }}has a partition registered at another''s directory{{ else }}has new partitions that queries cannot see{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find out why the job did not register the partitions. Registering them by hand can hide a stall. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/unregistered-partition
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-5114e659
    title: WarehouseUnregisteredPartition (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="unregistered-partition", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="unregistered-partition", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="unregistered-partition", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="unregistered-partition", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "lost-commit" }}has older partitions that queries cannot see{{ else if eq $labels.reason "duplicate" }}has older partitions that queries cannot see{{ else if eq $labels.reason "wrong-location" }}has a partition registered at another''s directory{{ else }}has new partitions that queries cannot see{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find out why the job did not register the partitions. Registering them by hand can hide a stall. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/unregistered-partition
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-f2c1b22c
    title: WarehouseHudiSync (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-sync", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="hudi-sync", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="hudi-sync", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has Hudi partitions that the Metastore lacks.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Look in the writer''s log for why its Hive sync failed. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/hudi-sync
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-196a576f
    title: WarehouseHudiSync (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-sync", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-sync", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="hudi-sync", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="hudi-sync", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "views-disagree" }}has partitions on which Hudi and the Metastore disagree{{ else if eq $labels.reason "dropped-partition" }}has partitions on which Hudi and the Metastore disagree{{ else }}has Hudi partitions that the Metastore lacks{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Look in the writer''s log for why its Hive sync failed. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/hudi-sync
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-a5802ea1
    title: WarehouseMissingSuccess (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-success", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="missing-success", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="missing-success", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has stopped marking its partitions as complete.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check the job that writes the table. Add a marker by hand only when you know that the rows are complete. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/missing-success
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-3043ff1b
    title: WarehouseMissingSuccess (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-success", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-success", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="missing-success", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="missing-success", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has partitions without a success marker.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check the job that writes the table. Add a marker by hand only when you know that the rows are complete. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/missing-success
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-e5f8eee0
    title: WarehouseZeroByteFile (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="zero-byte-file", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="zero-byte-file", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="zero-byte-file", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="zero-byte-file", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "truncated-file" }}has Avro or gzip files that fail its readers{{ else }}has Parquet files that fail its readers{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check whether a writer still has the file open, before you move or delete it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/zero-byte-file
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-9788d8f1
    title: WarehouseZeroByteFile (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="zero-byte-file", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="zero-byte-file", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="zero-byte-file", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="zero-byte-file", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "truncated-file" }}has Avro or gzip files that fail its readers{{ else }}has Parquet files that fail its readers{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check whether a writer still has the file open, before you move or delete it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/zero-byte-file
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-5ca15abf
    title: WarehouseFileFormat (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="file-format", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="file-format", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="file-format", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="file-format", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has files of another format.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find the job that wrote the files, and correct it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/file-format
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-a8e88e87
    title: WarehouseFileFormat (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="file-format", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="file-format", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="file-format", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="file-format", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "wrong-buckets" }}has files that its buckets cannot explain{{ else }}has files of another format{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find the job that wrote the files, and correct it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/file-format
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-4e3fee44
    title: WarehousePermissions (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="permissions", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="permissions", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="permissions", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="permissions", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has a partition that its readers may not open.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find which user and umask the job ran with. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/permissions
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-81b525de
    title: WarehousePermissions (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="permissions", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="permissions", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="permissions", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="permissions", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has a partition that its readers may not open.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find which user and umask the job ran with. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/permissions
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-b35ec12d
    title: WarehouseMisplacedData (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="misplaced-data", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="misplaced-data", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="misplaced-data", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="misplaced-data", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has data files where queries do not look.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Correct the job''s output path or date pattern. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/misplaced-data
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-826336c4
    title: WarehouseMisplacedData (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="misplaced-data", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="misplaced-data", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="misplaced-data", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="misplaced-data", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has data files where queries do not look.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Correct the job''s output path or date pattern. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/misplaced-data
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-d99a1714
    title: WarehouseSinkLog (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="sink-log", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="sink-log", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="sink-log", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="sink-log", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has a gap in its stream''s log.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Ask whether the log was deleted, or the stream got a new directory and kept its checkpoint. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/sink-log
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-80f1b616
    title: WarehouseDuplicateFiles (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="duplicate-files", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="duplicate-files", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="duplicate-files", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="duplicate-files", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has files that repeat the rows of others.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Compare the files that the finding names, before you move or delete any of them. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/duplicate-files
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-f6f8ee60
    title: WarehouseLakeMissingFile (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-missing-file", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="lake-missing-file", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="lake-missing-file", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} names a file that is lost.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Stop whatever deletes files under the table, and then look for the file in .Trash. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/lake-missing-file
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-fb100ee9
    title: WarehouseLakeMissingFile (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-missing-file", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-missing-file", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="lake-missing-file", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="lake-missing-file", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} may name a lost file.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Stop whatever deletes files under the table, and then look for the file in .Trash. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/lake-missing-file
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-57788bc4
    title: WarehouseLakeDamage (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-damage", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-damage", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="lake-damage", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="lake-damage", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "empty-hint" }}has an empty checkpoint hint{{ else }}lists a data file twice{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find the commit that was retried or cut short. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/lake-damage
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-1936c955
    title: WarehouseDefaultPartition (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="default-partition", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="default-partition", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="default-partition", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="default-partition", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is receiving rows with a null partition value.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find out why the partition value is null upstream. It is often a timestamp that fails to parse. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/default-partition
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-e02711aa
    title: WarehouseDefaultPartition (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="default-partition", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="default-partition", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="default-partition", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="default-partition", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "has-data" }}holds rows with a null partition value{{ else }}is receiving rows with a null partition value{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find out why the partition value is null upstream. It is often a timestamp that fails to parse. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/default-partition
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-feb1de31
    title: WarehouseMissingLocation (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-location", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="missing-location", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="missing-location", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is registered at directories that do not exist.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Look for the directory in .Trash before you drop anything. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/missing-location
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-df1d72a4
    title: WarehouseMissingLocation (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-location", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-location", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="missing-location", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="missing-location", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is registered at directories that do not exist.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Look for the directory in .Trash before you drop anything. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/missing-location
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-abf0af7f
    title: WarehouseReadyBy (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="ready-by", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="ready-by", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="ready-by", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is not ready at its promised time.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Tell the table''s readers that it is late, and then check the job''s last run. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/ready-by
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-9b4a1313
    title: WarehouseReadyBy (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="ready-by", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="ready-by", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="ready-by", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="ready-by", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is not ready at its promised time.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Tell the table''s readers that it is late, and then check the job''s last run. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/ready-by
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-56f5033c
    title: WarehousePaimonCompaction (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="paimon-compaction", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="paimon-compaction", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="paimon-compaction", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has rows that no reader sees.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the table''s compaction job, or its writer''s own compaction, is running. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/paimon-compaction
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-fc1f2a09
    title: WarehousePaimonCompaction (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="paimon-compaction", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="paimon-compaction", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="paimon-compaction", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="paimon-compaction", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "lagging" }}is behind on compaction{{ else }}has rows that no reader sees{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the table''s compaction job, or its writer''s own compaction, is running. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/paimon-compaction
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-06396d21
    title: WarehouseStaleTable (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stale-table", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="stale-table", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="stale-table", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "stream-quiet" }}has gone quiet for unusually long{{ else if eq $labels.reason "batch-late" }}has gone quiet for unusually long{{ else }}has missed its configured freshness{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the job is running or was scheduled, and then that its source has data. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/stale-table
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-35000b79
    title: WarehouseStaleTable (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="stale-table", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="stale-table", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="stale-table", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="stale-table", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "stream-quiet" }}has gone quiet for unusually long{{ else if eq $labels.reason "batch-late" }}has gone quiet for unusually long{{ else }}has missed its configured freshness{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the job is running or was scheduled, and then that its source has data. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/stale-table
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-9a625a31
    title: WarehousePartitionGap (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-gap", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="partition-gap", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="partition-gap", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} lacks a period that it usually has.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Look up the job''s run for the missing period. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/partition-gap
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-6731b2bd
    title: WarehousePartitionGap (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-gap", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-gap", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="partition-gap", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="partition-gap", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} lacks a period that it usually has.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Look up the job''s run for the missing period. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/partition-gap
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-b460b81e
    title: WarehouseMissingSubpartition (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-subpartition", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="missing-subpartition", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="missing-subpartition", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} lacks a sub-partition that it usually has.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check the source of the missing value, and the part of the job that loads it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/missing-subpartition
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-d1de1cc0
    title: WarehouseMissingSubpartition (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="missing-subpartition", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="missing-subpartition", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="missing-subpartition", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="missing-subpartition", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} lacks a sub-partition that it usually has.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check the source of the missing value, and the part of the job that loads it. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/missing-subpartition
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-275add4c
    title: WarehouseLoadSize (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="load-size", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="load-size", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="load-size", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "empty-load" }}has a load of only empty files{{ else if eq $labels.reason "silent-subtasks" }}has silent subtasks{{ else }}has a load far smaller than usual{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check whether the source was complete when the job ran, and whether the job ran twice. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/load-size
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-e244d34d
    title: WarehouseLoadSize (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="load-size", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="load-size", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="load-size", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="load-size", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "empty-load" }}has a load of only empty files{{ else if eq $labels.reason "large-load" }}has a load far larger than usual{{ else if eq $labels.reason "frozen-source" }}copies a source that no longer changes{{ else if eq $labels.reason "silent-subtasks" }}has silent subtasks{{ else if eq $labels.reason "loaded-twice" }}has a load that seems to have run twice{{ else }}has a load far smaller than usual{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check whether the source was complete when the job ran, and whether the job ran twice. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/load-size
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-a54629fe
    title: WarehouseTimezoneSkew (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="timezone-skew", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="timezone-skew", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="timezone-skew", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="timezone-skew", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has partition times that disagree with the clock.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Compare the time zone of the job with the one that the monitor uses for the table. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/timezone-skew
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-7b3ed2ba
    title: WarehouseReplication (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="replication", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="replication", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="replication", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="replication", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has new files with a single replica.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Look for dfs.replication=1 in the job''s configuration. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/replication
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-c79b7d68
    title: WarehouseSinkConfig (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="sink-config", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="sink-config", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="sink-config", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="sink-config", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has Flink sink options that cannot work.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Read the finding''s advice, which gives the option and the value to set. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/sink-config
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-c05dfc99
    title: WarehouseHudiTimeline (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-timeline", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-timeline", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="hudi-timeline", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="hudi-timeline", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    labels:
      severity: critical
      route: page
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has two file groups in one bucket, so keys may be duplicated.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the Hudi writer and its table services are running. Do not delete any of its files by hand. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/hudi-timeline
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-5d480143
    title: WarehouseHudiTimeline (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="hudi-timeline", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="hudi-timeline", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="hudi-timeline", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="hudi-timeline", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "duplicate-base-file" }}has two base files in one file slice, so readers may pick the wrong one{{ else if eq $labels.reason "write-pending" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "compaction-pending" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "log-only" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "long-timeline" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else if eq $labels.reason "clean-overdue" }}is behind on Hudi''s writes, compaction, archiving or cleaning{{ else }}has two file groups in one bucket, so keys may be duplicated{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the Hudi writer and its table services are running. Do not delete any of its files by hand. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/hudi-timeline
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-f80f6f67
    title: WarehouseLakeDeletes (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-deletes", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-deletes", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="lake-deletes", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="lake-deletes", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has deletes that no compaction removes.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check whether the table''s compaction is scheduled, and whether it succeeds. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/lake-deletes
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-48945423
    title: WarehouseAcidCompaction (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="acid-compaction", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="acid-compaction", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="acid-compaction", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="acid-compaction", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is behind on ACID compaction or cleaning.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Run SHOW COMPACTIONS to see whether Hive''s compactor is failing, or never starts. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/acid-compaction
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-7ed06f23
    title: WarehouseSmallFiles (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="small-files", severity="critical"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="small-files", severity="critical"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="small-files", severity="critical"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="small-files", severity="critical"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: critical
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has a great many tiny files.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Change the writer before you merge anything, or the small files will come back. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/small-files
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-dbcbab31
    title: WarehouseSmallFiles (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="small-files", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="small-files", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="small-files", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="small-files", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has small files worth merging.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Change the writer before you merge anything, or the small files will come back. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/small-files
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-1bcd19b3
    title: WarehousePartitionExplosion (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="partition-explosion", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="partition-explosion", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="partition-explosion", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="partition-explosion", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has too many partitions.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Find the partition key that has too many values. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/partition-explosion
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-f9e39e5d
    title: WarehouseLakeSnapshots (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-snapshots", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-snapshots", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="lake-snapshots", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="lake-snapshots", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} keeps snapshots long past its retention.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check whether anything expires the table''s snapshots, and whether a reader still needs the old ones. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/lake-snapshots
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-09962691
    title: WarehouseLakeMetadata (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-metadata", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-metadata", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="lake-metadata", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="lake-metadata", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has metadata that piles up.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check the table''s settings for cleaning its metadata. Never delete metadata by hand. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/lake-metadata
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-388c4aa1
    title: WarehouseLakeOrphans (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="lake-orphans", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="lake-orphans", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="lake-orphans", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="lake-orphans", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has old orphan files.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Run the dry run that monitor plan prints, and read its list before you remove anything. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/lake-orphans
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-82e66e9d
    title: WarehouseLeftover (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="leftover", severity="warning"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="leftover", severity="warning"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="leftover", severity="warning"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="leftover", severity="warning"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} {{ if eq $labels.reason "unpublished" }}has rows that its writer has not moved out of staging{{ else }}holds staging files from failed jobs{{ end }}.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check that the failed job was run again, because its output may exist only in these files. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/leftover
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-87e4bc98
    title: WarehouseEmptyPartition (info)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            min by (job, database, table, check, reason) (warehouse_table_finding_start_timestamp_seconds{check="empty-partition", severity="info"})
            or group by (job, database, table, check, reason) (warehouse_table_findings{check="empty-partition", severity="info"})
            or group by (job, database, table, check, reason) (last_over_time(warehouse_table_findings{check="empty-partition", severity="info"}[15m]))
            unless on (job, database, table) warehouse_table_scan_success == 1
            unless on (job, database, table, check, reason) (max by (job, database, table, check, reason) (max_over_time(timestamp(warehouse_table_findings{check="empty-partition", severity="info"})[15m:1m]))
              < on (job, database, table) group_left () max by (job, database, table) (max_over_time((timestamp(warehouse_table_scan_success) and warehouse_table_scan_success == 1)[15m:1m])))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: info
      route: none
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} has committed partitions with no data.'
      description: '{{ if gt $values.A.Value 1.0 }}The first sign was at {{ $values.A.Value | humanizeTimestamp }}. {{ end }}First step: Check whether the source had rows for that period. For the cause, open the table''s page or run: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/empty-partition
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
- orgId: 1
  name: warehouse-growth
  folder: Warehouse
  interval: 1m
  rules:
  - uid: warehouse-d1abb27e
    title: WarehouseFileGrowth (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            max by (job, database, table) (last_over_time(warehouse_table_files[15m]))
            - max by (job, database, table) (last_over_time(warehouse_table_files[15m] offset 1d))
            > 10000
            > 0.2 * max by (job, database, table) (last_over_time(warehouse_table_files[15m] offset 1d))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 1h
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is gaining files fast.'
      description: 'It gained {{ if gt $values.A.Value 1.0 }}{{ $values.A.Value | humanize }}{{ else }}many{{ end }} files in a day, over 20% of what it had. Look for a change in its writer: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousefilegrowth
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-ae1daba8
    title: WarehousePartitionGrowth (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            max by (job, database, table) (last_over_time(warehouse_table_partitions[15m]))
            - max by (job, database, table) (last_over_time(warehouse_table_partitions[15m] offset 1d))
            > 1000
            > 0.2 * max by (job, database, table) (last_over_time(warehouse_table_partitions[15m] offset 1d))
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 1h
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: '{{ $labels.database }}.{{ $labels.table }} is gaining partitions fast.'
      description: 'It gained {{ if gt $values.A.Value 1.0 }}{{ $values.A.Value | humanize }}{{ else }}many{{ end }} partitions in a day, over 20% of what it had. Look for a change in its writer: monitor explain {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousepartitiongrowth
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
- orgId: 1
  name: warehouse-quotas
  folder: Warehouse
  interval: 1m
  rules:
  - uid: warehouse-5edcd920
    title: WarehouseQuotaNearlyFull (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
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
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 15m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The {{ $labels.quota }} quota of {{ $labels.path }} is nearly full.
      description: '{{ $values.A.Value | humanizePercentage }} of it is used, and writes fail when all is. Raise it, or see what can be reclaimed with monitor usage.'
      runbook_url: http://127.0.0.1:10880/runbooks/usage#warehousequotanearlyfull
  - uid: warehouse-61fe9880
    title: WarehouseQuotaFillingUp (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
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
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 6h
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The {{ $labels.quota }} quota of {{ $labels.path }} will be full within a week.
      description: At the pace of the last three days, it will be full in {{ $values.A.Value | humanizeDuration }}. Raise it, or see what can be reclaimed with monitor usage.
      runbook_url: http://127.0.0.1:10880/runbooks/usage#warehousequotafillingup
- orgId: 1
  name: warehouse-flink
  folder: Warehouse
  interval: 1m
  rules:
  - uid: warehouse-f1fffaf1
    title: FlinkCheckpointsFailing (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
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
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 15m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The Flink job {{ $labels.job_name }} completes under 99% of its checkpoints.
      description: '{{ $values.A.Value | humanizePercentage }} completed in the last hour. Look for the causes in Flink''s web UI.'
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#flinkcheckpointsfailing
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-abdf4dbd
    title: FlinkCheckpointsStalled (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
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
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 5m
    labels:
      severity: critical
      route: page
    annotations:
      summary: The Flink job {{ $labels.job_name }} completes no checkpoints.
      description: No new rows become visible in {{ $labels.database }}.{{ $labels.table }} until one completes. Look at its checkpoints in Flink's web UI.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#flinkcheckpointsstalled
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-56176e0a
    title: FlinkCheckpointDurationRising (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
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
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 15m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The Flink job {{ $labels.job_name }} takes over twice as long as usual to checkpoint.
      description: Checkpoints now take {{ $values.A.Value | humanizeDuration }}. Look for back pressure or growing state.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#flinkcheckpointdurationrising
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-9ac7c372
    title: FlinkSourceLagging (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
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
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 15m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The Flink job {{ $labels.job_name }} is behind its CDC source.
      description: It reads changes {{ $values.A.Value | humanizeDuration }} after they were made. Look for back pressure.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#flinksourcelagging
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
- orgId: 1
  name: warehouse-monitor
  folder: Warehouse
  interval: 1m
  rules:
  - uid: warehouse-2a6b191e
    title: WarehouseMonitorDown (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (group by (job) (last_over_time(warehouse_monitor_build_info[1d])) unless on (job) warehouse_monitor_build_info)
          or on () absent(warehouse_monitor_build_info)
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 5m
    labels:
      severity: critical
      route: page
    annotations:
      summary: The warehouse monitor is down.
      description: Prometheus can scrape none of its instances, so no table is being watched. Read the error on Prometheus's Targets page, and then the monitor's log.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousemonitordown
  - uid: warehouse-ea9ebce7
    title: WarehouseShardMissing (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          max by (job) (warehouse_monitor_shards)
          - count by (job) (count_values by (job) ("shard", warehouse_monitor_shard))
          > 0
          or count by (job) (count_values by (job) ("shards", warehouse_monitor_shards)) > 1
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 10m
    labels:
      severity: critical
      route: page
    annotations:
      summary: Some of the warehouse's tables belong to no running shard.
      description: A shard is down, or the shards disagree on --shards. Check that every shard is running.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehouseshardmissing
  - uid: warehouse-1a24cafe
    title: WarehouseScanOverdue (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          max by (job, instance) (
            time() - warehouse_monitor_last_scan_timestamp_seconds
            > 3 * warehouse_monitor_scan_interval_seconds + 900
            or
            warehouse_monitor_build_info and warehouse_monitor_build_info offset 1h
            unless on (job, instance) last_over_time(warehouse_monitor_last_scan_timestamp_seconds[1h])
          )
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 5m
    labels:
      severity: critical
      route: page
    annotations:
      summary: The warehouse monitor on {{ $labels.instance }} has stopped finishing scans.
      description: Its findings are out of date. Look at the call latency on its dashboard, and at its log.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousescanoverdue
  - uid: warehouse-325a4a8c
    title: WarehouseMetastoreDown (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: min by (job) (warehouse_monitor_metastore_up) == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 15m
    labels:
      severity: critical
      route: page
    annotations:
      summary: The warehouse monitor cannot reach the Hive Metastore.
      description: 'New tables and unregistered partitions go unnoticed. Run: monitor doctor'
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousemetastoredown
  - uid: warehouse-2ce8b54a
    title: WarehouseMonitorBlind (critical)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          count by (job) (
            warehouse_table_scan_success == 0
            unless time() - warehouse_table_last_success_timestamp_seconds < 2.5 * warehouse_table_scan_interval_seconds
          )
          / count by (job) (warehouse_table_scan_success)
          > 0.5
          or group by (job) (warehouse_monitor_catalog_errors > 0) and sum by (job) (warehouse_monitor_tables) == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 10m
    labels:
      severity: critical
      route: page
    annotations:
      summary: The warehouse monitor cannot read most tables.
      description: '{{ $values.A.Value | humanizePercentage }} of them fail. Suspect the NameNode, the network or Kerberos. Run: monitor doctor'
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousemonitorblind
  - uid: warehouse-af4fae14
    title: WarehouseTableUnreadable (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: |-
          (
            group by (job, database, table) (
              warehouse_table_scan_success == 0
              unless time() - warehouse_table_last_success_timestamp_seconds < 2.5 * warehouse_table_scan_interval_seconds
            )
          )
          * on (job, database, table) group_left (team)
          topk by (job, database, table) (1, warehouse_table_info or on (job, database, table) last_over_time(warehouse_table_info[15m]))
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 15m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The warehouse monitor cannot read all of {{ $labels.database }}.{{ $labels.table }}.
      description: 'What it could not read is not judged. Run: monitor once {{ $labels.database }}.{{ $labels.table }}'
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousetableunreadable
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-fcb62dd7
    title: WarehouseTableScanOverdue (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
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
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 15m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The scan of {{ $labels.database }}.{{ $labels.table }} is overdue.
      description: Its findings are {{ $values.A.Value | humanizeDuration }} old. If it is huge, give it a longer interval of its own.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousetablescanoverdue
      table_url: '{{ if $labels.table }}http://127.0.0.1:10880/#open={{ urlquery $labels.database }}.{{ urlquery $labels.table }}{{ end }}'
  - uid: warehouse-91c2e97d
    title: WarehouseCatalogErrors (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: max by (job) (warehouse_monitor_catalog_errors) > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 30m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The warehouse monitor cannot list some of its targets.
      description: 'Targets, databases or paths that failed or matched nothing: {{ $values.A.Value }}. Its log names them.'
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousecatalogerrors
  - uid: warehouse-ddc9caaf
    title: WarehouseHistoryDown (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: min by (job) (warehouse_monitor_history_up) == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 10m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The warehouse monitor cannot keep its history.
      description: Lost data can go unnoticed. Its log and its page name the cause.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousehistorydown
  - uid: warehouse-43e6de01
    title: WarehouseReloadFailed (warning)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: min by (job) (warehouse_monitor_config_last_reload_successful) == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 10m
    labels:
      severity: warning
      route: ticket
    annotations:
      summary: The warehouse monitor rejected its new configuration.
      description: It runs on the old one, and would not survive a restart. Its log names the mistake.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehousereloadfailed
  - uid: warehouse-45b9d8da
    title: WarehouseSeriesDropped (info)
    condition: C
    data:
    - refId: A
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: sum by (job) (warehouse_monitor_crowded_out_tables) > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    - refId: C
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: C
        type: threshold
        expression: B
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 1h
    labels:
      severity: info
      route: none
    annotations:
      summary: The warehouse monitor is over its budget of partition series.
      description: The dashboards lack the worst partition of {{ $values.A.Value | humanize }} tables. No alert depends on it.
      runbook_url: http://127.0.0.1:10880/runbooks/alerts#warehouseseriesdropped
