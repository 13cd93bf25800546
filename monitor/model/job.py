"""What an engine says of the job that writes a table. Times are seconds since the epoch."""

from typing import NamedTuple

FAILED, CANCELED, FINISHED = "FAILED", "CANCELED", "FINISHED"
RUNNING = "RUNNING"
# Ours: every source answered and none has it, and its source could not be asked.
GONE, UNKNOWN = "GONE", "UNKNOWN"
ENDED = frozenset({FAILED, CANCELED, FINISHED, GONE})


class Failure(NamedTuple):
    time: float
    # One line, with secrets masked.
    message: str


class Checkpoints(NamedTuple):
    # None if they are off.
    interval: float | None
    timeout: float = 0.0
    min_pause: float = 0.0
    # Zero if none has.
    last_completed: float = 0.0
    last_failure: Failure | None = None
    # Of the few that the engine remembers.
    failed_in_a_row: int = 0


class Straggler(NamedTuple):
    """The source subtask whose watermark the sink is waiting for."""

    vertex: str
    subtask: int
    # None if it has not emitted one.
    watermark: float | None
    # The watermark of the subtask that is furthest ahead.
    leading: float


class Lag(NamedTuple):
    vertex: str
    seconds: float
    # Measured from a row's event time, which may be in a local zone, and not from the source's own record of it.
    is_from_event_time: bool = False


class Job(NamedTuple):
    id: str
    name: str
    state: str
    # The engine's own page. None for a sample.
    url: str | None
    # When the engine last said this.
    seen: float
    started: float
    # When it entered its state.
    since: float
    # The YARN application that holds it.
    application: str | None = None
    # Of the sink.
    parallelism: int | None = None
    checkpoints: Checkpoints | None = None
    # It ended with a savepoint, or may have.
    may_return: bool = False
    # Newest first.
    failures: tuple[Failure, ...] = ()
    straggler: Straggler | None = None
    lag: Lag | None = None

    @property
    def has_ended(self) -> bool:
        return self.state in ENDED

    @property
    def checkpoint_interval(self) -> float | None:
        return self.checkpoints.interval if self.checkpoints else None


class Whereabouts(NamedTuple):
    """The outcome of looking for a table's job."""

    job: Job | None = None
    # Why nothing can be said of it.
    doubt: str | None = None
    # The name that the user gave it, if every source answered and none has ever shown such a job.
    missing: str | None = None


NOT_ASKED = Whereabouts()
