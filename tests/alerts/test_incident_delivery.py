"""Incidents, through a real Prometheus and Alertmanager, to stand-ins for Slack, WeCom and a mail server."""

import email
import email.policy
import json
import os
import re
import threading
import time
from contextlib import contextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import StreamRequestHandler, TCPServer
from zoneinfo import ZoneInfo

import pytest
import yaml

from tests.alerts.test_delivery import PATIENCE, last_evaluation
from tests.lab import Alertmanager, Prometheus, wait_for
from tests.lab.tools import HOST
from tests.support.command import Daemon, monitor
from tests.support.warehouse import DAY, HOUR, spell

ZONE = ZoneInfo("Asia/Shanghai")
HOSTILE = "<!channel> & <a href=x>*y*"
DEPENDANTS = [f"dwd.d{number}" for number in range(5)]


class Chat(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"access_token": "token"})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.received.setdefault(self.path.split("/")[1], []).append(body)
        self.answer({"ok": True, "errcode": 0})

    def answer(self, document):
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass


class Mail(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                content = b"".join(iter(self.rfile.readline, b".\r\n"))
                message = email.message_from_bytes(content, policy=email.policy.default)
                self.server.received.setdefault("email", []).append(message)
            self.wfile.write(b"221 bye\r\n" if line.startswith(b"QUIT") else b"250 ok\r\n")


@contextmanager
def serving(kind, handler, received):
    with kind((HOST, 0), handler) as server:
        server.received = received
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"{HOST}:{server.server_address[1]}"
        server.shutdown()


@pytest.fixture
def received():
    return {}


@pytest.fixture
def bundle(tmp_path):
    """A ticket waits for seconds here, and not for half an hour."""
    monitor("bundle", tmp_path / "bundle").check_returncode()
    rules = tmp_path / "bundle/alerts/prometheus.yml"
    document = yaml.safe_load(rules.read_text().replace("for: 30m", "for: 2s"))
    document["groups"][0]["rules"] = [
        rule for rule in document["groups"][0]["rules"] if rule["alert"] in ("WarehouseStaleTable", "WarehouseLoadSize")
    ]
    rules.write_text(yaml.safe_dump({"groups": document["groups"][:1]}))
    return rules.parent


@pytest.fixture
def alertmanager(bundle, received):
    """The bundle's commented receivers, with every address on loopback."""
    routes, _, receivers = (bundle / "alertmanager.yml").read_text().partition("\nreceivers:")
    config = yaml.safe_load(f"{routes}\nreceivers:" + re.sub(r"(?m)^    # ", "    ", receivers))
    pager, tickets, nobody = config["receivers"]
    with serving(HTTPServer, Chat, received) as chat, serving(TCPServer, Mail, received) as mail:
        channels = {
            "slack_configs": [pager["slack_configs"][0] | {"api_url": f"http://{chat}/slack"}],
            "wechat_configs": [pager["wechat_configs"][0] | {"api_url": f"http://{chat}/wecom/"}],
            "email_configs": [tickets["email_configs"][0] | {"smarthost": mail, "require_tls": False}],
            "webhook_configs": [{"url": f"http://{chat}/hook"}],
        }
        config["receivers"] = [{"name": "pager", **channels}, {"name": "tickets", **channels}, nobody]
        config["templates"] = [str(bundle / name) for name in config["templates"]]
        for route in config["route"]["routes"]:
            route |= {"group_wait": "4s", "group_interval": "3s"}
        with Alertmanager(config) as server:
            yield server


def load(root, name, back, now, size=50 << 20):
    """The nightly load of so many days ago. Today's was due seven hours ago."""
    database, table = name.split(".")
    written = now - 7 * HOUR - back * DAY
    file = root / f"{database}.db" / table / spell(written - DAY, zone=ZONE) / f"part-{size}"
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as opened:
        opened.truncate(size)
    os.utime(file, (written, written))
    return file.parent.name


def test_each_team_gets_one_notification_for_each_incident(tmp_path, bundle, alertmanager, received):
    root, now, unrelated = tmp_path / "wh", time.time(), f"crm.{HOSTILE}"
    late = ["ods.source", *DEPENDANTS, "ads.report"]
    for name in (*late, unrelated):
        for back in range(1, 20):
            load(root, name, back, now)
    short_partition = load(root, unrelated, 0, now, size=1000)
    settings = {
        "defaults": {"timezone": str(ZONE), "labels": {"team": "ingest"}},
        "tables": {
            "dwd.*": {"depends_on": "ods.source"},
            "dwd.d3": {"priority": "high"},
            "ods.source": {"priority": "high"},
            "ads.*": {"depends_on": "dwd.d0", "labels": {"team": "finance"}},
        },
    }
    (tmp_path / "monitor.yml").write_text(yaml.safe_dump(settings))

    # As the first-day guide has it: today's findings are accepted before the alerts are turned on.
    audit = monitor("once", root, "-c", tmp_path / "monitor.yml", "--output", "json", "--fail-on", "never")
    (tmp_path / "debt.json").write_text(audit.stdout)
    flags = ("--interval", "1s", "-c", tmp_path / "monitor.yml", "--baseline", tmp_path / "debt.json")

    def hooks(status):
        return sorted(
            (each["receiver"], each["groupLabels"]["team"], each["groupLabels"]["incident"].partition("/")[0])
            for each in received.get("hook", ())
            if each["status"] == status
        )

    expected = [
        ("pager", "ingest", "ods.source"),
        ("tickets", "finance", "ods.source"),
        ("tickets", "ingest", unrelated),
    ]
    with (
        Daemon("run", root, *flags) as daemon,
        Prometheus([daemon.address], rule_files=[bundle / "prometheus.yml"], alertmanager=alertmanager) as prometheus,
    ):
        wait_for(lambda: [len(each) >= 3 for each in received.values()] == [True] * 4, PATIENCE)
        for _ in range(4):
            before = last_evaluation(prometheus)
            wait_for(lambda before=before: last_evaluation(prometheus) != before, PATIENCE)
        assert hooks("firing") == expected
        sent = {channel: list(messages) for channel, messages in received.items()}

        for name in (*late, unrelated):
            load(root, name, 0, now)
        wait_for(lambda: set(hooks("resolved")) >= set(expected), PATIENCE)
        wait_for(lambda: any("[RESOLVED]" in each["attachments"][0]["title"] for each in received["slack"]), PATIENCE)

    assert all([part.get_content_type() for part in each.iter_parts()] == ["text/plain"] for each in sent["email"])
    attachments = [each["attachments"][0] for each in sent["slack"]]
    assert all("text" not in each["mrkdwn_in"] for each in attachments)
    bodies = {
        "slack": [f"{each['title']}\n{each['text']}" for each in attachments],
        "wecom": [each["text"]["content"] for each in sent["wecom"]],
        "email": [f"{each['subject']}\n{each.get_body().get_content()}".replace("\r", "") for each in sent["email"]],
    }
    spelled = {
        "slack": "&lt;!channel&gt; &amp; &lt;a href=x&gt;*y*",
        "wecom": "＜!channel＞ & ＜a href=x＞*y*",
        "email": HOSTILE,
    }
    due = datetime.fromtimestamp(now - 7 * HOUR, ZONE)
    for channel, texts in bodies.items():
        page, their_ticket, short = sorted(texts)
        title, incident, _, summary, description, link, runbook = page.splitlines()[:7]
        assert title == "[PAGE] Incident: look at ods.source first"
        assert all(name in incident for name in late)
        assert summary == "ods.source has gone quiet for unusually long."
        assert re.match(
            rf"Partition: {spell(due.timestamp() - DAY, '%Y-%m-%d', ZONE)}\. Late by (7h \d|6h 59)m, "
            rf"since {due:%Y-%m-%d %H:%M} Asia/Shanghai\. First step: Check that the job",
            description,
        )
        assert (link, runbook) == (
            f"Table: {daemon.url}/#open=ods.source",
            f"Runbook: {daemon.url}/runbooks/stale-table",
        )
        assert their_ticket.startswith("[TICKET] Incident: look at ods.source first")
        assert "\nads.report has gone quiet" in their_ticket
        assert short.startswith(f"[TICKET] crm.{spelled[channel]} has a load far smaller")
        assert f"Partition: {short_partition}. Found: " in short
        assert "1000 B" in short
        assert channel == "email" or "<" not in short
        assert len(page.encode()) < 2048  # WeCom's limit.
