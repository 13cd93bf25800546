"""The worker's side. A call to a frozen NameNode never returns and cannot be interrupted, so it is made here."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from monitor.model.errors import ReadError
from monitor.storage.interface import Drivers, Source, first_line
from monitor.storage.workers.counting import CountedStorage
from monitor.storage.workers.messages import Batch, Probe, Progress, Reply

# Nothing is there, which makes it the cheapest question for any server.
PROBED_PATH = "/.warehouse-monitor-probe"


def serve(lanes: list[tuple[Connection, Connection]], source: Source, verbose: bool) -> None:
    """Answer each lane's batches on one thread and its probes on another, until the parent goes away."""
    for number in (signal.SIGINT, signal.SIGHUP):  # A terminal sends these to the whole process group.
        signal.signal(number, signal.SIG_IGN)
    # A JVM prints to both streams, and stdout belongs to the report.
    os.dup2(2 if verbose else os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
    drivers = source.open()
    for batches, probes in lanes:
        lane = _Lane(batches, drivers)
        batches.send("ready")
        for pipe, answer in (batches, lane.run), (probes, lane.probe):
            threading.Thread(target=_answer_all, args=(pipe, answer), daemon=True).start()
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)  # An orderly exit aborts while a thread is inside a native call.


def _answer_all(pipe: Connection, answer: Callable[[Any], object]) -> None:
    try:
        while True:
            pipe.send(answer(pipe.recv()))
    finally:
        os._exit(1)


class _Lane:
    def __init__(self, pipe: Connection, drivers: Drivers) -> None:
        self._pipe, self._drivers = pipe, drivers
        self._results: list[Any] = []

    def run(self, batch: Batch) -> Reply:
        self._results = []
        ends = time.monotonic() + batch.seconds
        try:
            storage = CountedStorage(self._drivers.get(batch.filesystem), self._ask_leave)
        except ReadError as error:
            return Reply([error] * len(batch.items), 0, 0.0)
        for path, argument in batch.items:
            if self._results and time.monotonic() > ends:
                break
            storage.begin_item()
            try:
                self._results.append(batch.task(storage, path, argument, batch.shared))
            except ReadError as error:
                self._results.append(error)
            except Exception as error:  # One strange directory must not cost the batch its results.
                self._results.append(ReadError(f"internal error: {type(error).__name__}: {first_line(error)}"))
        results, self._results = self._results, []
        return Reply(results, storage.calls, storage.seconds)

    def probe(self, probe: Probe) -> Probe:
        with suppress(ReadError):  # A refusal is an answer too.
            self._drivers.get(probe.server).list(PROBED_PATH)
        return probe._replace(results=self._results.copy())

    def _ask_leave(self, progress: Progress) -> None:
        self._pipe.send(progress)
        self._pipe.recv()
