"""Starts, replaces and stops the worker processes."""

import logging
import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection

from monitor.model.errors import ReadError
from monitor.model.meter import Meter
from monitor.storage.interface import Source
from monitor.storage.workers.process import serve

# Loading is the host's work, so it does not count towards a server's deadline.
START_SECONDS = 120


@dataclass
class Lane:
    """The pipes to one thread of a worker. It carries one batch at a time, and so one call."""

    batches: Connection
    probes: Connection
    is_ready: bool = False
    is_busy: bool = False
    # Its thread is stuck, or its process has died.
    is_broken: bool = False

    def wait_until_ready(self) -> None:
        if not self.is_ready:
            if not self.batches.poll(START_SECONDS):
                raise EOFError
            self.is_ready = bool(self.batches.recv())


class _Worker:
    def __init__(self, lanes: int, source: Source) -> None:
        context = multiprocessing.get_context("spawn")
        pipes = [(context.Pipe(), context.Pipe()) for _ in range(lanes)]
        self.lanes = [Lane(batches, probes) for (batches, _), (probes, _) in pipes]
        theirs = [(batches, probes) for (_, batches), (_, probes) in pipes]
        verbose = logging.root.isEnabledFor(logging.DEBUG)
        self._process = context.Process(target=serve, args=(theirs, source, verbose), daemon=True)
        self._process.start()
        for batches, probes in theirs:
            batches.close()
            probes.close()

    @property
    def is_broken(self) -> bool:
        return any(lane.is_broken for lane in self.lanes)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


class Crew:
    """A worker with a broken lane gets no more batches, and is killed once its other lanes have finished theirs."""

    def __init__(self, source: Source, processes: int, lanes: int, meter: Meter) -> None:
        self._source, self._lanes, self._meter = source, lanes, meter
        self._processes = min(processes, lanes)
        self._current: list[_Worker] = []
        self._running: set[_Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    @contextmanager
    def lane(self, number: int) -> Iterator[Lane]:
        position, process = divmod(number, self._processes)
        with self._lock:
            worker = self._worker(process)
            lane = worker.lanes[position]
            lane.is_busy = True
        try:
            yield lane
        finally:
            with self._lock:
                lane.is_busy = False
                if worker.is_broken and not any(each.is_busy for each in worker.lanes):
                    worker.stop()
                    self._running.discard(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._running:
                worker.stop()

    def _worker(self, number: int) -> _Worker:
        if self._closed:
            raise ReadError("the monitor is stopping")
        if not self._current:  # All at once, so that they load side by side.
            self._current = [self._start(each) for each in range(self._processes)]
        elif self._current[number].is_broken:
            self._meter.add("worker_restarts")
            self._current[number] = self._start(number)
        return self._current[number]

    def _start(self, number: int) -> _Worker:
        worker = _Worker(len(range(number, self._lanes, self._processes)), self._source)
        self._running.add(worker)
        return worker
