# The sample warehouse in Prometheus, Alertmanager and Grafana:
#   docker compose -f deploy/compose/compose.yml up --build
# Nothing here has a password, so every port is published on loopback only.
name: warehouse-monitor-demo

services:
  monitor:
    build: ../..
    command: [demo, --serve, --listen, "0.0.0.0:10880"]
    ports: ["127.0.0.1:10880:10880"]

  prometheus:
    image: prom/prometheus:v2.53.4
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../../alerts/prometheus.yml:/etc/prometheus/warehouse-rules.yml:ro
    ports: ["127.0.0.1:9090:9090"]

  alertmanager:
    image: prom/alertmanager:v0.28.1
    volumes:
      - ../../alerts/alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro
      - ../../alerts/notifications.tmpl:/etc/alertmanager/notifications.tmpl:ro
    ports: ["127.0.0.1:9093:9093"]

  grafana:
    image: grafana/grafana:11.6.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/warehouse/overview.json
      PROMETHEUS_URL: http://prometheus:9090
    volumes:
      - ../../dashboards/provisioning/datasource.yml:/etc/grafana/provisioning/datasources/warehouse.yml:ro
      - ../../dashboards/provisioning/provider.yml:/etc/grafana/provisioning/dashboards/warehouse.yml:ro
      - ../../dashboards/json:/etc/grafana/dashboards/warehouse:ro
    ports: ["127.0.0.1:3000:3000"]
