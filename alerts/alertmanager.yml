# Routes the warehouse's alerts by their `route` label. Fill in the two receivers; see docs/alerts.md.
templates: [notifications.tmpl]

route:
  receiver: tickets
  routes:
    # One page for each team in an incident. A lone late table is an incident too.
    - matchers: ['route="page"', 'incident!=""']
      receiver: pager
      group_by: [job, team, incident]
      group_wait: 30s
      group_interval: 5m
      repeat_interval: 4h
    # Otherwise one page for a table. The monitor's own alerts share one page.
    - matchers: ['route="page"']
      receiver: pager
      group_by: [job, database, table]
      group_wait: 30s
      group_interval: 5m
      repeat_interval: 4h
    # One ticket for each team in an incident, and one for all the rest of a team's warnings.
    - matchers: ['route="ticket"']
      receiver: tickets
      group_by: [team, incident]
      group_wait: 10m
      group_interval: 6h
      repeat_interval: 3d
    - matchers: ['route="none"']
      receiver: nobody

inhibit_rules:
  # A team that is paged for an incident gets no ticket for it. The page lists the other tables.
  - source_matchers: ['route="page"', 'incident!=""']
    target_matchers: ['route="ticket"', 'incident!=""']
    equal: [job, team, incident]
  # Lost data also leaves missing directories, gaps and empty partitions.
  - source_matchers: ['check="data-loss"', 'route="page"']
    target_matchers: ['check=~"missing-location|partition-gap|empty-partition"', 'route="ticket"']
    equal: [job, database, table]
  # A stalled writer also stops commits and fresh data.
  - source_matchers: ['reason="writer-stalled"']
    target_matchers: ['reason=~"commit-stalled|stream-quiet|freshness"']
    equal: [job, database, table]
  # The same commit registers a partition and marks it.
  - source_matchers: ['check="unregistered-partition"']
    target_matchers: ['check="missing-success"']
    equal: [job, database, table, reason]
  - source_matchers: ['check="small-files"', 'severity="critical"']
    target_matchers: ['check="small-files"', 'severity="warning"']
    equal: [job, database, table]
  # One outage is not a ticket for every table.
  - source_matchers: ['alertname=~"Warehouse(MonitorBlind|MetastoreDown|ScanOverdue)"']
    target_matchers: ['alertname=~"Warehouse(TableUnreadable|TableScanOverdue|CatalogErrors)"']
    equal: [job]

# Take the comment signs off what you use. Each block works under either receiver.
receivers:
  - name: pager
    # pagerduty_configs:
    #   - routing_key: ...
    # slack_configs:
    #   - api_url: https://hooks.slack.com/services/...
    #     channel: '#warehouse'
    #     send_resolved: true
    #     title: '{{ template "warehouse.slack.title" . }}'
    #     fallback: '{{ template "warehouse.slack.title" . }}'
    #     text: '{{ template "warehouse.slack.text" . }}'
    #     mrkdwn_in: [pretext]  # Not the text, where Slack would read names as formatting.
    # wechat_configs:  # WeCom
    #   - api_url: https://qyapi.weixin.qq.com/cgi-bin/
    #     corp_id: ...
    #     agent_id: ...
    #     api_secret: ...
    #     to_party: ...
    #     to_user: ''
    #     to_tag: ''
    #     send_resolved: true
    #     message_type: text
    #     message: |-
    #       {{ template "warehouse.wecom.title" . }}
    #       {{ template "warehouse.wecom.text" . }}
  - name: tickets
    # email_configs:
    #   - to: warehouse@example.com
    #     from: alertmanager@example.com
    #     smarthost: smtp.example.com:587
    #     send_resolved: true
    #     headers:
    #       Subject: '{{ template "warehouse.email.title" . }}'
    #     text: '{{ template "warehouse.email.text" . }}'
    #     html: ''
    # webhook_configs:  # Also for a bridge to DingTalk or Feishu.
    #   - url: ...
  - name: nobody
