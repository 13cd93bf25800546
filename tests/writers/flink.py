"""Real Flink SQL jobs that write into the lab's HDFS and Metastore through Flink's Hive connector."""

import json
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener
from zipfile import ZipFile

from tests.lab.jvm import JDK_HINT, QUICK_START, java
from tests.lab.server import Server, get_json
from tests.lab.tools import HOST, cached, free_port, require, run, wait_for

from .environments import installed, jar
from .flink_sql import Sink, literal

FLINK = "apache-flink-libraries==1.20.3"
HIVE_CONNECTOR = "org.apache.flink:flink-sql-connector-hive-2.3.10_2.12:1.20.0"
SOURCE = Path(__file__).parent / "java" / "LabFlink.java"
PLANNER = "flink-table-planner.jar"
ENDLESS = 2**31 - 1
SETTINGS = {
    "rest.address": HOST,
    "rest.bind-address": HOST,
    "rest.bind-port": 0,
    "jobmanager.bind-host": HOST,
    "jobmanager.rpc.address": HOST,
    "taskmanager.bind-host": HOST,
    "taskmanager.host": HOST,
    "restart-strategy.type": "none",
    "heartbeat.timeout": "10 min",
    "classloader.check-leaked-classloader": False,
    "table.local-time-zone": "UTC",
}


class Flink(Server):
    """One JVM for many jobs. `kill`, `freeze` and `thaw` act on all of them."""

    def __init__(self, hdfs, metastore, settings=None):
        super().__init__()
        self.hdfs, self.metastore = hdfs, metastore
        port = free_port()
        self.url = f"http://{HOST}:{port}"
        self._settings = SETTINGS | {"rest.port": port, "rest.bind-port": port, "execution.target": "remote"}
        (self.directory / "cluster.json").write_text(json.dumps(self._settings | (settings or {})))
        self._submitted = 0

    def command(self):
        flags = (*QUICK_START, "-Xmx3g", "--add-opens=java.base/java.util=ALL-UNNAMED")
        return [*java(self.metastore.conf_dir, "Launcher", flags=flags, more_jars=class_path()), "LabFlink"]

    def is_ready(self):
        return get_json(f"{self.url}/overview")["slots-total"]

    def submit(self, table, **arguments):
        """Start a job without state. The table is created unless it exists."""
        sink = Sink(**arguments)
        conf_dir = literal(str(self.metastore.conf_dir))
        settings = self._settings | {"pipeline.name": table} | sink.job_settings
        request = {
            "settings": {name: value for name, value in settings.items() if value is not None},
            "rows": sink.batch_rows or ENDLESS,
            "rows_per_second": sink.rows_per_second,
            "backlog_seconds": sink.backlog_seconds,
            "watermark": sink.watermark,
            "catalog": f"CREATE CATALOG hive WITH ('type' = 'hive', 'hive-conf-dir' = {conf_dir})",
            "definitions": sink.definitions(table),
            "insert": sink.insert(table),
        }
        draft = self.directory / f"{self._submitted}.draft"
        self._submitted += 1
        draft.write_text(json.dumps(request))
        draft.rename(draft.with_suffix(".json"))
        self.wait_until(draft.with_suffix(".job").read_text)
        return Job(self, table, sink, draft.with_suffix(".job").read_text())


class Job:
    """A job and the table that it writes. See README.md."""

    def __init__(self, flink, name, sink, job_id):
        self.flink, self.name, self.sink = flink, name, sink
        self.database, self.table = name.split(".")
        self.keys, self.options = list(sink.key_formats), sink.table_options
        self.location = self.definition().sd.location
        self.path = self.location.removeprefix(flink.hdfs.uri)
        self._url = f"{flink.url}/jobs/{job_id}"

    def state(self):
        return get_json(f"{self._url}/status")["status"]

    def checkpoints(self):
        """Flink's own counts, such as `completed` and `failed`."""
        return get_json(f"{self._url}/checkpoints")["counts"]

    def failures(self):
        """The stack traces that have made the job restart or fail."""
        return [entry["stacktrace"] for entry in get_json(f"{self._url}/exceptions")["exceptionHistory"]["entries"]]

    def wait_until(self, predicate, timeout=180):
        def holds():
            assert self.state() != "FAILED", self.failures()[0]
            return predicate()

        return wait_for(holds, timeout)

    def wait_for_files(self, pattern="part-*", count=1, timeout=180):
        self.wait_until(lambda: len(self.files(pattern)) >= count, timeout)
        return self.files(pattern)

    def stop(self):
        """Stop with a savepoint, which finishes every open file."""
        self._send("POST", "/stop", {"targetDirectory": (self.flink.directory / "savepoints").as_uri()})
        self.wait_until(lambda: self.state() == "FINISHED")

    def cancel(self):
        self._send("PATCH", "", {})

    def entries(self):
        """The status of everything under the table, by relative path."""
        statuses = self.flink.hdfs.client.list_status(self.path, recursive=True)
        return {status.path.removeprefix(f"{self.path}/"): status for status in statuses}

    def files(self, pattern="*"):
        """Relative paths of the files whose names match a glob."""
        return sorted(path for path, status in self.entries().items() if not status.isdir and Path(path).match(pattern))

    def definition(self):
        return self.flink.metastore.get_table(self.database, self.table)

    def registered(self):
        return self.flink.metastore.client.get_partition_names(self.database, self.table, -1)

    def _send(self, method, path, body):
        request = Request(self._url + path, json.dumps(body).encode(), method=method)
        build_opener(ProxyHandler({})).open(request, timeout=60).close()


class FlinkJob(Job):
    """One job in a Flink of its own. `with` returns once it has created a file, and ends with SIGKILL."""

    def __init__(self, hdfs, metastore, table, **arguments):
        self.flink = Flink(hdfs, metastore, arguments.get("settings"))
        self._submit = partial(self.flink.submit, table, **arguments)

    def __enter__(self):
        with ExitStack() as failing:
            failing.enter_context(self.flink)
            vars(self).update(vars(self._submit()))
            self.wait_for_files("*")
            failing.pop_all()
        return self

    def __exit__(self, *_):
        self.flink.close()


def class_path():
    home = installed(FLINK, "pyflink")
    # The Hive dialect needs the planner on the class path, not hidden inside its loader.
    loader = next(home.glob("lib/flink-table-planner-loader-*.jar"))
    libraries = [
        *sorted(set(home.glob("lib/flink-*.jar")) - {loader}),
        cached("flink-planner", FLINK, lambda directory: ZipFile(loader).extract(PLANNER, directory)) / PLANNER,
        *home.glob("plugins/metrics-prometheus/*.jar"),
        jar(HIVE_CONNECTOR),
    ]

    def compile_into(directory):
        run(require("javac", JDK_HINT), "-proc:none", "-cp", ":".join(map(str, libraries)), "-d", directory, SOURCE)

    return [cached("flink-job", SOURCE.read_text(), compile_into), *libraries]
