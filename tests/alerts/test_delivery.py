"""The committed rules and routing, on a real Prometheus and Alertmanager."""

import json
import os
import re
import threading
import time
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml

from tests.alerts.timeline import ALERTS, of_table
from tests.lab import Alertmanager, Prometheus, wait_for
from tests.lab.tools import HOST
from tests.support.command import Daemon

PATIENCE = 90


@pytest.fixture
def webhook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.received.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer((HOST, 0), Handler) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def alertmanager(webhook):
    config = yaml.safe_load((ALERTS / "alertmanager.yml").read_text())
    config["templates"] = [str(ALERTS / name) for name in config["templates"]]
    for route in config["route"]["routes"]:
        route |= {"group_wait": "2s", "group_interval": "1s"}
    for receiver in config["receivers"]:
        if receiver["name"] != "nobody":
            receiver["webhook_configs"] = [{"url": f"http://{HOST}:{webhook.server_port}/"}]
    with Alertmanager(config) as server:
        yield server


def write(file, age):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"rows")
    os.utime(file, (time.time() - age,) * 2)


def test_a_page_leads_to_the_table_and_its_runbook_and_resolves_when_mended(tmp_path, alertmanager, webhook, visit):
    table = tmp_path / "ods.db/orders"
    write(table / "region=eu/part-0-0", age=4 * 3600)
    write(tmp_path / "ods.db/refunds/part-0-0", age=3600)
    config = tmp_path / "monitor.yml"
    config.write_text("defaults: {labels: {team: ingest}}")
    daemon = Daemon("run", table.parent, "--interval", "2s", "--config", config)
    rules = [ALERTS / "prometheus.yml"]
    with Prometheus([daemon.address], rule_files=rules, alertmanager=alertmanager) as prometheus, daemon:

        def is_firing():
            return prometheus.query('ALERTS{reason="writer-stalled"}')

        def wait_for_evaluations(count):
            for _ in range(count):
                before = last_evaluation(prometheus)
                wait_for(lambda before=before: last_evaluation(prometheus) != before, PATIENCE)

        def wait_for_scrape():
            scans = daemon.value("warehouse_monitor_scans_total")
            wait_for(lambda: prometheus.query(f"warehouse_monitor_scans_total >= {scans}"), PATIENCE)

        wait_for(lambda: prometheus.query("warehouse_table_scan_success == 1"), PATIENCE)
        assert not is_firing()

        stuck = table / "region=eu/.part-0-1.inprogress.5f0c6d1e-8a57-4c0b-9d1e-3f6a2b7c8d90"
        write(stuck, age=3 * 3600)
        (notification,) = wait_for(lambda: webhook.received, PATIENCE)
        (alert,) = notification["alerts"]
        assert (notification["receiver"], notification["status"]) == ("pager", "firing")
        assert alert["labels"].pop("incident").startswith("ods.orders/")
        assert alert["labels"] == of_table() | {
            "job": "warehouse-monitor",
            "alertname": "WarehouseStuckInprogress",
            "check": "stuck-inprogress",
            "reason": "writer-stalled",
            "severity": "critical",
            "route": "page",
        }
        texts = alert["annotations"]
        since = re.match(
            r"Partition: region=eu. Late by 3h .m, since (.+) UTC\. First step: Check", texts["description"]
        )[1]
        assert datetime.fromisoformat(f"{since}Z").timestamp() == pytest.approx(stuck.stat().st_mtime, abs=62)

        page = visit(texts["table_url"])
        assert page.inner_text("[aria-expanded=true]") == "ods.orders"
        assert "Began in region=eu" in page.inner_text(".finding")
        assert page.locator("a.runbook").first.evaluate("(link) => link.href") == texts["runbook_url"]
        assert visit(texts["runbook_url"]).inner_text("h1") == "stuck-inprogress"

        # While the daemon is away, nothing has read the table.
        daemon.kill()
        wait_for(lambda: not prometheus.query("warehouse_table_findings"), PATIENCE)
        wait_for_evaluations(2)
        daemon.start()
        wait_for(lambda: prometheus.query("warehouse_table_findings"), PATIENCE)
        wait_for_evaluations(2)
        assert [each["status"] for each in webhook.received] == ["firing"]
        assert is_firing()

        stuck.rename(stuck.with_name("part-0-1"))
        daemon.wait_for_scans(2)
        wait_for_scrape()
        wait_for_evaluations(2)
        assert not is_firing()
        wait_for(lambda: webhook.received[-1]["status"] == "resolved", PATIENCE)
        page.wait_for_selector(".row:has([aria-expanded=true]) .badge.healthy")
        page.close()
        groups = prometheus.api("rules")["groups"]
        assert {rule["health"] for group in groups for rule in group["rules"]} == {"ok"}


def last_evaluation(prometheus):
    return next(
        each["lastEvaluation"] for each in prometheus.api("rules")["groups"] if each["name"] == "warehouse-health"
    )


def test_pages_are_by_table_and_tickets_by_team(alertmanager, webhook):
    def alert(name, table, route, team="ingest", **labels):
        return {"labels": of_table(table) | {"alertname": name, "route": route, "team": team, **labels}}

    stall = {"reason": "commit-stalled"}
    alerts = [
        alert("Stuck", "payments", "page", check="stuck-inprogress", reason="writer-stalled"),
        alert("Unregistered", "payments", "page", check="unregistered-partition", **stall),
        alert("Unmarked", "payments", "page", check="missing-success", **stall),
        alert("Quiet", "payments", "ticket", check="stale-table", reason="stream-quiet"),
        alert("Checkpoints", "payments", "page"),
        alert("Unregistered", "shipments", "page", check="unregistered-partition", **stall),
        alert("Unmarked", "shipments", "page", check="missing-success", **stall),
        alert("Loss", "stock", "page", check="data-loss"),
        alert("Gap", "stock", "ticket", check="partition-gap"),
        alert("Tiny", "clicks", "ticket", check="small-files", severity="critical"),
        alert("Small", "clicks", "ticket", check="small-files", severity="warning"),
        alert("Small", "orders", "ticket", check="small-files", severity="warning"),
        alert("Leftover", "profiles", "ticket", team="analytics"),
        alert("Empty", "orders", "none"),
        alert("WarehouseMonitorBlind", "", "page", team="", database=""),
        alert("WarehouseTableUnreadable", "orders", "ticket"),
    ]
    headers = {"content-type": "application/json"}
    request = Request(f"{alertmanager.url}/api/v2/alerts", json.dumps(alerts).encode(), headers)
    build_opener(ProxyHandler({})).open(request).close()

    def delivered():
        return {
            (each["receiver"], each["groupLabels"].get("table") or each["groupLabels"].get("team")): sorted(
                alert["labels"]["alertname"] for alert in each["alerts"]
            )
            for each in webhook.received
        }

    expected = {
        ("pager", "payments"): ["Checkpoints", "Stuck"],
        ("pager", "stock"): ["Loss"],
        ("pager", "shipments"): ["Unregistered"],
        ("pager", None): ["WarehouseMonitorBlind"],
        ("tickets", "ingest"): ["Small", "Tiny"],
        ("tickets", "analytics"): ["Leftover"],
    }
    wait_for(lambda: len(delivered()) >= len(expected), PATIENCE)
    assert delivered() == expected
