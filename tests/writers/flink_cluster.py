"""A real Flink cluster of a given version, whose SQL jobs write to a local folder."""

import json
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.lab.jvm import JDK_HINT, QUICK_START, java, write_conf
from tests.lab.server import Server, get_json
from tests.lab.tools import HOST, cached, free_port, require, run, wait_for

from .environments import installed, jar
from .flink import SETTINGS
from .lake.engines import OPENED_FOR_KRYO

SOURCE = Path(__file__).parent / "java" / "LabSqlCluster.java"
PATIENCE = 300


class SqlCluster(Server):
    def __init__(self, version, jars=()):
        super().__init__()
        self.version, port = version, free_port()
        self.url, self.warehouse = f"http://{HOST}:{port}", self.directory / "warehouse"
        libraries = sorted(installed(f"apache-flink-libraries=={version}", "pyflink").glob("lib/flink-*.jar"))
        self._class_path = [_compiled(version, libraries), *libraries, *map(jar, jars)]
        self._settings = SETTINGS | {"rest.port": port, "rest.bind-port": port, "execution.target": "remote"}
        self._settings |= {"heartbeat.timeout": 600_000, "metrics.fetcher.update-interval": 500}
        self._settings |= {"web.refresh-interval": 500, "akka.ask.timeout": "2 min"}
        (self.directory / "cluster.json").write_text(json.dumps(_as_text(self._settings)))
        self._submitted = 0

    def command(self):
        opened = (f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in (*OPENED_FOR_KRYO, "java.time"))
        flags = (*QUICK_START, "-Xmx2g", *opened)
        conf_dir = write_conf(self.directory / "conf")
        return [*java(conf_dir, "Launcher", flags=flags, more_jars=self._class_path), "LabSqlCluster"]

    def is_ready(self):
        return get_json(f"{self.url}/overview")["slots-total"]

    def submit(self, statements, settings):
        """The id of the job that the last statement starts."""
        draft = self.directory / f"{self._submitted}.draft"
        self._submitted += 1
        draft.write_text(json.dumps({"settings": _as_text(self._settings | settings), "statements": statements}))
        draft.rename(draft.with_suffix(".json"))
        self.wait_until(draft.with_suffix(".job").read_text)
        return draft.with_suffix(".job").read_text()

    def ask(self, job, path=""):
        return get_json(f"{self.url}/jobs/{job}{path}")

    def wait_for_state(self, job, state):
        wait_for(lambda: self.ask(job)["state"] == state, PATIENCE)

    def wait_for_checkpoints(self, job, count=2):
        wait_for(lambda: self.ask(job, "/checkpoints")["counts"]["completed"] >= count, PATIENCE)

    def cancel(self, job):
        self._send("PATCH", f"/jobs/{job}", {})
        self.wait_for_state(job, "CANCELED")

    def stop(self, job):
        """The savepoint that it was stopped with."""
        self._send("POST", f"/jobs/{job}/stop", {"targetDirectory": (self.directory / "savepoints").as_uri()})
        self.wait_for_state(job, "FINISHED")
        return self.ask(job, "/checkpoints")["latest"]["savepoint"]["external_path"]

    def _send(self, method, path, body):
        request = Request(self.url + path, json.dumps(body).encode(), method=method)
        build_opener(ProxyHandler({})).open(request, timeout=60).close()


def _as_text(settings):
    return {name: str(value) for name, value in settings.items()}


def _compiled(version, libraries):
    def compile_into(directory):
        # Flink 1.14 reads a function's class file, and knows none of Java 17.
        options = "--release", "11", "-proc:none", "-cp", ":".join(map(str, libraries)), "-d", directory
        run(require("javac", JDK_HINT), *options, SOURCE)

    return cached("flink-sql-cluster", version + SOURCE.read_text(), compile_into)
