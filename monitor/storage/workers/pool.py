"""The parent's side: cuts work into batches, and hands them to workers."""

import threading
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from monitor.model.batches import batches
from monitor.model.errors import ReadError, SkippedError
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.storage.interface import Source, Storage
from monitor.storage.places import Resolve
from monitor.storage.workers.crew import Crew
from monitor.storage.workers.lanes import Job, Lanes
from monitor.storage.workers.messages import Batch
from monitor.storage.workers.server import Server

# A batch also dies when another crashes their process, so it gets further tries.
ATTEMPTS = 3
# Under a rate limit, all the lanes together book calls no further ahead than this, so a new request waits little.
BOOKED_SECONDS = 0.2

Argument = TypeVar("Argument")
Shared = TypeVar("Shared")
Result = TypeVar("Result")


class Limits(NamedTuple):
    processes: int
    calls_in_flight: int
    calls_per_second: float
    timeout: float
    skip_schemes: Collection[str] = ()


class Pool:
    def __init__(self, source: Source, limits: Limits, meter: Meter, resolve: Resolve | None = None) -> None:
        """`resolve` finds the servers behind viewfs, each of which has its own rate limit and outages."""
        self._limits, self._meter, self._resolve = limits, meter, resolve
        self._crew = Crew(source, limits.processes, limits.calls_in_flight, meter)
        self._servers: dict[Location, Server] = {}
        self._lock = threading.Lock()
        self._lanes = Lanes(limits.calls_in_flight)

    def map(
        self,
        task: Callable[[Storage, str, Argument, Shared], Result],
        items: Sequence[tuple[Location, Argument]],
        shared: Shared,
    ) -> list[Result | ReadError]:
        """Run `task` on each item, and return the results in the items' order."""
        groups: dict[object, list[int]] = {}
        for position, (location, _) in enumerate(items):
            groups.setdefault((location[:2], self._behind(location)[:2]), []).append(position)
        results: dict[int, Result | ReadError] = {}
        request: list[tuple[int, Job]] = []
        chunks: list[list[int]] = []
        for positions in groups.values():
            location, _ = items[positions[0]]
            target = self._behind(location)
            if target.scheme in self._limits.skip_schemes:
                results |= dict.fromkeys(positions, SkippedError(target.scheme))
                continue
            server = self._server(target.filesystem)
            for chunk in batches(positions, self._batch_size(server)):
                work = [(items[i][0].path, items[i][1]) for i in chunk]
                batch = Batch(location.filesystem, task, work, shared, server.batch_seconds)
                request.append((len(chunk), partial(self._run, batch, server)))
                chunks.append(chunk)
        for chunk, future in zip(chunks, self._lanes.submit(request), strict=True):
            results.update(zip(chunk, future.result(), strict=True))
        return [results[position] for position in range(len(items))]

    def retry_servers(self) -> None:
        """Give filesystems that stopped answering another chance."""
        with self._lock:
            for server in self._servers.values():
                server.retry()

    def rates(self) -> dict[str, float]:
        """The calls per second now allowed, for each filesystem that has a limit."""
        with self._lock:
            return {server.label: server.throttle.rate for server in self._servers.values() if server.throttle.rate}

    def waiting(self) -> int:
        """How many items are queued."""
        return self._lanes.waiting

    def close(self) -> None:
        self._crew.close()
        self._lanes.close()

    def _behind(self, location: Location) -> Location:
        return self._resolve(location) if self._resolve and location.scheme == "viewfs" else location

    def _server(self, root: Location) -> Server:
        with self._lock:
            if root not in self._servers:
                limit = 0 if root.scheme == "file" else self._limits.calls_per_second
                self._servers[root] = Server(root, limit, self._limits.timeout, self._meter)
            return self._servers[root]

    def _batch_size(self, server: Server) -> int:
        size, rate = server.throttle.batch_size, server.throttle.rate
        return max(min(size, int(rate * BOOKED_SECONDS / self._limits.calls_in_flight)), 1) if rate else size

    def _run(self, batch: Batch, server: Server, lane: int) -> list[Any]:
        results: list[Any] = []
        try:
            # A server that has slowed since the batch was cut gets it in smaller pieces.
            while piece := batch.items[len(results) : len(results) + server.throttle.batch_size]:
                # Booked only once a lane is free, so that calls that queued behind a stall cannot burst after it.
                server.wait_for_turn(len(piece))
                results += self._deliver(batch._replace(items=piece), server, lane)
        except ReadError as error:
            self._meter.record_calls(server.label, 0, 0.0, errors=1)
            results += [error] * (len(batch.items) - len(results))
        return results

    def _deliver(self, batch: Batch, server: Server, number: int) -> list[Any]:
        for _ in range(ATTEMPTS):
            if server.down:
                raise ReadError(server.down)
            with self._crew.lane(number) as lane:
                try:
                    lane.wait_until_ready()
                    # A probe can catch a batch at its very end, when no item is left to blame.
                    return server.exchange(batch, lane)[: len(batch.items)]
                except (EOFError, OSError):
                    lane.is_broken = True
        raise ReadError("the worker process died")
