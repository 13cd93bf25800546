"""A JobManager and a ResourceManager on loopback, for numbers of jobs and for faults that real ones cannot give."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

from tests.support.warehouse import DAY, MINUTE

NO_WATERMARK = -(2**63)
SOURCE, COMMITTER = "a" * 32, "b" * 32
_ids = count(1)


def millis(seconds):
    return int(seconds * 1000)


class StandInJob:
    """Healthy at the time that `clock` gives, until a test changes its fields."""

    def __init__(self, clock, name, **fields):
        self.clock, self.name, self.id = clock, name, f"{next(_ids):032x}"
        self.state, self.type, self.started, self.ended = "RUNNING", "STREAMING", clock() - 2 * DAY, None
        self.interval, self.parallelism, self.writer = 5 * MINUTE, 2, "StreamingFileWriter"
        # None stands for a moment ago.
        self.last_checkpoint = None
        self.failed_checkpoints, self.savepoint, self.restored_from = [], None, None
        self.failures, self.watermarks, self.idle, self.lags = [], [], (), {}
        vars(self).update(fields)

    def end(self, state, ago=0, savepoint=False):
        self.state, self.ended = state, self.clock() - ago
        self.savepoint = self.ended - 2 if savepoint else None

    def summary(self):
        times = {"start-time": millis(self.started), "end-time": millis(self.ended) if self.ended else -1}
        return {"jid": self.id, "name": self.name, "state": self.state, **times}

    def reply(self, path, query):
        match path:
            case []:
                vertices = [
                    {"id": SOURCE, "name": f"Source: kafka[1] -> {self.writer}", "parallelism": self.parallelism},
                    {"id": COMMITTER, "name": "PartitionCommitter -> end: Writer", "parallelism": 1},
                ]
                plan = {"type": self.type, "nodes": [{"id": SOURCE}, {"id": COMMITTER, "inputs": [{"id": SOURCE}]}]}
                timestamps = {self.state: millis(self.ended or self.started)}
                return self.summary() | {"vertices": vertices, "plan": plan, "timestamps": timestamps}
            case ["checkpoints", "config"]:
                return self.interval and {"interval": millis(self.interval), "timeout": 600_000, "min_pause": 0}
            case ["checkpoints"]:
                return self.interval and self._checkpoints()
            case ["exceptions"]:
                entries = [{"timestamp": millis(time), "stacktrace": trace} for time, trace in self.failures]
                return {"exceptionHistory": {"entries": entries}}
            case ["vertices", _, "watermarks"]:
                active = [mark for subtask, mark in enumerate(self._watermarks()) if subtask not in self.idle]
                return [{"id": "0.currentInputWatermark", "value": str(min(active, default=NO_WATERMARK))}]
            case ["vertices", _, "subtasks", "metrics"]:
                largest = {f"Source__kafka.{name}": millis(lag) for name, lag in self.lags.items()}
                largest["Source__kafka.currentOutputWatermark"] = max(self._watermarks(), default=NO_WATERMARK)
                return [{"id": name} | ({"max": value} if "get" in query else {}) for name, value in largest.items()]
            case ["vertices", _, "metrics"]:
                marks = self._watermarks()
                return [{"id": name, "value": str(marks[int(name.split(".")[0])])} for name in query["get"].split(",")]
        return None

    def _watermarks(self):
        return [NO_WATERMARK if mark is None else millis(mark) for mark in self.watermarks]

    def _checkpoints(self):
        done = self.last_checkpoint or (self.ended or self.clock()) - 1
        failed = [
            {"status": "FAILED", "trigger_timestamp": millis(time), "failure_message": message}
            for time, message in self.failed_checkpoints
        ]
        latest = {
            "completed": {"latest_ack_timestamp": millis(done), "external_path": f"hdfs://sim/ck/{self.id}/chk-9"},
            "savepoint": self.savepoint and {"latest_ack_timestamp": millis(self.savepoint)},
            "failed": failed[0] if failed else None,
            "restored": self.restored_from and {"external_path": self.restored_from},
        }
        return {"latest": latest, "history": failed}


class StandIn:
    """`misbehave(handler)` may answer a request itself, and then returns true. It can wait for `released`."""

    def __init__(self, clock, tls=None):
        self.clock, self.jobs, self.apps, self.config, self.requests = clock, [], [], {}, []
        self.misbehave = lambda _handler: False
        self.released = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, name="insert-into_hive.ods.orders", **fields):
        self.jobs.append(StandInJob(self.clock, name, **fields))
        return self.jobs[-1]

    def add_application(self, name="application_1700000000000_0001", **fields):
        app = {"id": name, "state": "RUNNING", "finalStatus": "UNDEFINED", "applicationType": "Apache Flink"}
        self.apps.append(app | {"trackingUrl": f"{self.url}/proxy/{name}/"} | fields)
        return self.apps[-1]

    def freeze(self, when=lambda _path: True):
        self.misbehave = lambda handler: when(handler.path) and self.released.wait(60)

    @property
    def paths(self):
        return [urlsplit(path).path for path, _ in self.requests]

    def reply(self, path, query):
        match path:
            case ["proxy", _, *rest]:
                return self.reply(rest, query)
            case ["jobs", "overview"]:
                return {"jobs": [job.summary() for job in self.jobs]}
            case ["jobs", job_id, *rest]:
                return next((job.reply(rest, query) for job in self.jobs if job.id == job_id), None)
            case ["jobmanager", "config"]:
                return [{"key": key, "value": value} for key, value in self.config.items()]
            case ["ws", "v1", "cluster", "apps"]:
                apps = [app for app in self.apps if app["state"] in query["states"].split(",")]
                apps = [app for app in apps if query.get("applicationTypes") in (None, app["applicationType"])]
                return {"apps": {"app": apps} if apps else None}
            case ["ws", "v1", "cluster", "apps", name]:
                return next(({"app": app} for app in self.apps if app["id"] == name), None)
        return None

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        """The client hangs up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stand_in, url = self.server.stand_in, urlsplit(self.path)
        stand_in.requests.append((self.path, self.headers))
        if not stand_in.misbehave(self):
            query = {name: values[0] for name, values in parse_qs(url.query).items()}
            reply = stand_in.reply(url.path.strip("/").split("/"), query)
            self.answer(json.dumps(reply or []).encode(), 404 if reply is None else 200)

    def answer(self, body=b"", status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)
        return True

    def log_message(self, *_):
        pass
