"""The calls to one filesystem: their pace, their deadline, and whether it still answers."""

import time
from typing import Any

from monitor.model import text
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.storage.workers.crew import Lane
from monitor.storage.workers.messages import Batch, Probe, Progress, Reply
from monitor.storage.workers.throttle import Throttle

# The share of the deadline after which a silent call is taken to have stalled.
STALL_SHARE = 0.2
# A server that answers probes and nothing else is given up after this many directories in a row.
MAX_STALLS = 32


class Server:
    def __init__(self, root: Location, calls_per_second: float, timeout: float, meter: Meter) -> None:
        self._root, self._timeout, self._meter = root, timeout, meter
        self.label = f"{root.scheme}://{root.authority}"
        self.throttle = Throttle(calls_per_second)
        # A batch ends before it can look stalled, so a probe's results stop at the item that did stall.
        self.batch_seconds = min(1.0, timeout * STALL_SHARE / 2)
        self._last_answer = 0.0
        self._stalls = 0
        # Set when it has stopped answering, so that each remaining table does not wait out the deadline again.
        self.down: str | None = None

    def retry(self) -> None:
        self.down, self._stalls = None, 0

    def wait_for_turn(self, calls: int) -> None:
        if not self.down and (wait := self.throttle.reserve(calls, time.monotonic())):
            time.sleep(wait)

    def exchange(self, batch: Batch, lane: Lane) -> list[Any]:
        """The results of the batch's first items. The deadline starts again with every answer, and every page."""
        lane.batches.send(batch)
        booked = len(batch.items)
        while True:
            if not lane.batches.poll(self._timeout * STALL_SHARE):
                probe = Probe(self._root, time.monotonic())
                lane.probes.send(probe)
                self._meter.record_calls(self.label, 1, 0.0, errors=0)
                is_late = not lane.batches.poll(self._timeout * (1 - STALL_SHARE))
                returned = _returned(probe, lane)
                if is_late:
                    lane.is_broken = True
                    return self._give_up(probe, returned)
            message: Progress | Reply = lane.batches.recv()
            self._last_answer, self._stalls = time.monotonic(), 0
            self.throttle.observe(message.calls, message.seconds)
            booked -= message.calls
            if isinstance(message, Reply):
                # Some drivers' pages are only known afterwards.
                self.throttle.reserve(max(-booked, 0), self._last_answer)
                self._meter.record_calls(self.label, message.calls, message.seconds, _failures(message))
                return message.results
            self._meter.record_calls(self.label, message.calls, message.seconds, errors=0)
            self.wait_for_turn(1)
            booked += 1
            lane.batches.send("go on")

    def _give_up(self, probe: Probe, returned: Probe | None) -> list[Any]:
        cause = f"no answer within {text.duration(self._timeout)}"
        self._stalls += 1
        if self._stalls >= MAX_STALLS or (not returned and self._last_answer < probe.sent):
            self.down = cause
        if not returned:
            raise ReadError(cause)
        self._meter.record_calls(self.label, len(returned.results) + 1, 0.0, errors=1)
        return [*returned.results, ReadError(f"{cause} for this directory, though the server answers other calls")]


def _returned(probe: Probe, lane: Lane) -> Probe | None:
    """An earlier probe may have come back after its call did."""
    while lane.probes.poll():
        answer: Probe = lane.probes.recv()
        if answer.sent == probe.sent:
            return answer
    return None


def _failures(reply: Reply) -> int:
    failed = sum(isinstance(result, ReadError) and not isinstance(result, NotFoundError) for result in reply.results)
    return min(failed, max(reply.calls, 1))  # A filesystem that cannot be opened fails its whole batch at once.
