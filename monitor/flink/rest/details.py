"""Asks a JobManager about one job."""

import asyncio
import re
from collections.abc import Awaitable
from typing import TypeVar

from monitor.flink.redaction import first_line, root_exception
from monitor.flink.rest import replies
from monitor.flink.rest.client import Client
from monitor.flink.rest.discovery import Listed
from monitor.flink.rest.progress import progress_of
from monitor.model.errors import NotFoundError
from monitor.model.job import CANCELED, ENDED, FINISHED, RUNNING, Checkpoints, Failure, Job
from monitor.model.text import DAY, MINUTE

# Flink gives the largest number that it can as the interval of checkpoints that are off.
NEVER = 10_000 * DAY
# A savepoint that was taken longer than this before a job's end is not what ended it.
SAVEPOINT_BEFORE_END = 5 * MINUTE
MAX_FAILURES = 16
_FILE_WRITER = re.compile(
    r"StreamingFileWriter|streaming-writer|IcebergStreamWriter|(?<!end): Writer|Writer ?[:(]|_write\b"
)

Reply = TypeVar("Reply")


async def outline_of(client: Client, listed: Listed) -> replies.Outline:
    return await client.get(listed.server, f"/jobs/{listed.summary.jid}", replies.Outline)


async def checkpoint_history_of(client: Client, listed: Listed) -> replies.CheckpointHistory:
    path = f"/jobs/{listed.summary.jid}/checkpoints"
    return await _if_any(client.get(listed.server, path, replies.CheckpointHistory)) or replies.CheckpointHistory()


async def job_of(client: Client, listed: Listed, outline: replies.Outline, now: float) -> Job:
    server, path, state = listed.server, f"/jobs/{listed.summary.jid}", outline.state
    settings, history, exceptions, (straggler, lag) = await asyncio.gather(
        _if_any(client.get(server, f"{path}/checkpoints/config", replies.CheckpointSettings)),
        checkpoint_history_of(client, listed),
        _if_any(client.get(server, f"{path}/exceptions", replies.Exceptions)),
        progress_of(client, listed, outline),
    )
    since = outline.ended if state in ENDED else outline.timestamps.get(state, 0)
    since = since or listed.summary.ended or listed.summary.modified or now
    thrown = sorted(exceptions.history.entries if exceptions else [], key=lambda each: -each.timestamp)[:MAX_FAILURES]
    savepoint = history.latest.savepoint
    was_saved = savepoint and since - (savepoint.acknowledged or savepoint.triggered) < SAVEPOINT_BEFORE_END
    writers = {vertex.parallelism for vertex in outline.vertices if _FILE_WRITER.search(vertex.name)}
    return Job(
        id=listed.summary.jid,
        name=first_line(listed.summary.name),
        state=state,
        url=f"{server.url}/#/job/{listed.summary.jid}/overview",
        seen=now,
        started=outline.started or listed.summary.started,
        since=since,
        application=server.application,
        # With several sinks, nothing says which is this table's.
        parallelism=max(writers) if len(writers) == 1 and max(writers) > 0 else None,
        # A job that is still starting has no settings yet, which does not mean that checkpoints are off.
        checkpoints=_checkpoints(settings, history) if settings or state == RUNNING else None,
        may_return=state in (FINISHED, CANCELED) and bool(was_saved),
        failures=tuple(Failure(each.timestamp, root_exception(each.stacktrace or each.name)) for each in thrown),
        straggler=straggler,
        lag=lag,
    )


def _checkpoints(settings: replies.CheckpointSettings | None, history: replies.CheckpointHistory) -> Checkpoints:
    if not settings or not 0 < settings.interval < NEVER:
        return Checkpoints(interval=None)
    completed, failed = history.latest.completed, history.latest.failed
    last_completed = (completed.acknowledged or completed.triggered) if completed else 0.0
    failure = failed and Failure(failed.failed or failed.triggered, first_line(failed.failure_message or ""))
    return Checkpoints(
        interval=settings.interval,
        timeout=min(settings.timeout, NEVER),
        min_pause=min(settings.min_pause, NEVER),
        last_completed=last_completed,
        last_failure=failure if failure and failure.time > last_completed else None,
        failed_in_a_row=sum(each.status == "FAILED" and each.triggered > last_completed for each in history.history),
    )


async def _if_any(call: Awaitable[Reply]) -> Reply | None:
    try:
        return await call
    except NotFoundError:
        return None
