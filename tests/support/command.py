"""Runs the real `monitor` command, as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.lab import free_port, wait_for
from tests.lab.server import Server, http_get

MONITOR = str(Path(sys.executable).with_name("monitor"))
# Blank, so that the machine's own Hadoop settings cannot lead a test to a real cluster.
ISOLATED = {"HADOOP_CONF_DIR": "", "HIVE_CONF_DIR": "", "HIVE_HOME": "", "TZ": "UTC", "COLUMNS": "80"}
ISOLATED |= {"METASTORE_CONF_DIR": "", "METASTORE_HOME": "", "CLASSPATH": ""}


def monitor(*arguments, env=None, timeout=120, **options):
    command = [MONITOR, *map(str, arguments)]
    inherited = {name: value for name, value in os.environ.items() if name != "HADOOP_HOME"}
    result = subprocess.run(
        command, capture_output=True, text=True, env=inherited | ISOLATED | (env or {}), timeout=timeout, **options
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def in_shell(line, folder):
    """What a line prints when a user pastes it into a shell. It must succeed."""
    paths = {"PATH": f"{Path(MONITOR).parent}{os.pathsep}{os.environ['PATH']}", "HADOOP_HOME": ""}
    result = subprocess.run(
        ["bash", "-c", line], cwd=folder, env=os.environ | ISOLATED | paths, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def report(*arguments, env=None):
    """The JSON of `monitor once`, with its exit code under "exit"."""
    result = monitor("once", "--output", "json", *arguments, env=env)
    assert result.stdout, result.stderr
    return json.loads(result.stdout) | {"exit": result.returncode}


def tables_of(document):
    return {table["name"]: table for table in document["tables"]}


def alarms_of(table):
    """The (check, reason) pairs of a JSON table's warning and critical findings."""
    return {(each["check"], each["reason"]) for each in table["findings"] if each["severity"] != "info"}


class Daemon(Server):
    """`with Daemon("run", path, "--interval", "1s") as daemon:` returns once the first scan has ended."""

    def __init__(self, *arguments, env=None):
        super().__init__()
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        self.arguments = arguments
        self.environment = ISOLATED | {"XDG_STATE_HOME": str(self.directory / "state")} | (env or {})

    def command(self):
        return [MONITOR, *self.arguments, "--listen", self.address]

    def is_ready(self):
        return self.get("/-/ready")

    def get(self, path):
        return http_get(self.url + path).decode()

    def report(self):
        return json.loads(self.get("/api/v1/report"))

    def samples(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics"))
        every = (sample for family in families for sample in family.samples)
        return [sample for sample in every if sample.name == name and labels.items() <= sample.labels.items()]

    def value(self, name, **labels):
        """The sum of the matching series, or None if there is none."""
        samples = self.samples(name, **labels)
        return sum(sample.value for sample in samples) if samples else None

    def wait_for_scans(self, count=2, timeout=60):
        """Two scans include one that began after this call."""
        goal = self.value("warehouse_monitor_scans_total") + count
        wait_for(lambda: self.value("warehouse_monitor_scans_total") >= goal, timeout)
