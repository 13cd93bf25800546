"""A daemon that is killed, and started again on its cache, under a real Prometheus."""

import os
import time

from tests.alerts.timeline import ALERTS
from tests.clusters.support import config
from tests.lab import Prometheus, wait_for
from tests.support.command import Daemon

FIRING = 'ALERTS{alertstate="firing",reason="truncated-parquet"}'


def test_after_kill_9_the_first_scan_is_cheap_and_no_alert_resolves(tmp_path):
    table, written = tmp_path / "ods.db/orders", time.time() - 7200
    for number in range(60):
        file = table / f"shop={number}/part-0.parquet"
        file.parent.mkdir(parents=True)
        file.write_bytes(bytes(1000 if number else 0))
        os.utime(file, (written, written))
        os.utime(file.parent, (written, written))
    # A survey's calls would count with the scan's.
    settings = config(tmp_path, scan={"workers": 1}, usage={"interval": 0})
    daemon = Daemon("run", table.parent, "--cache-dir", tmp_path / "cache", "-c", settings)
    with Prometheus([daemon.address], rule_files=[ALERTS / "prometheus.yml"]) as prometheus, daemon:

        def began():
            return [each["activeAt"] for each in prometheus.api("alerts")["alerts"] if "reason" in each["labels"]]

        def wait_for_up(value):
            wait_for(lambda: prometheus.query(f"up == {value}"), 90)
            since = time.time()
            wait_for(lambda: prometheus.query(f"timestamp({FIRING}) > {since + 1}"), 90)

        wait_for(lambda: prometheus.query(FIRING), 90)
        before, cold, [first] = began(), daemon.value("warehouse_monitor_calls_total"), daemon.report()["tables"]
        daemon.kill()
        wait_for_up(0)
        daemon.start()
        wait_for_up(1)
        assert began() == before != []
        assert daemon.value("warehouse_monitor_calls_total") <= 0.15 * cold
        assert daemon.report()["tables"][0] | {"last_success": None} == first | {"last_success": None}
