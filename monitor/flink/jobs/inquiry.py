"""One scan's questions to Flink. Each is asked once, however many tables share its answer."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any, TypeVar

from monitor.flink.jobs.matching import Clues, Index
from monitor.flink.redaction import first_line
from monitor.flink.reporter import job_label
from monitor.flink.rest import details, yarn
from monitor.flink.rest.client import Client, Server
from monitor.flink.rest.discovery import YARN, Listed, Roster, discover
from monitor.flink.rest.replies import Outline
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.job import CANCELED, FAILED, FINISHED, GONE, UNKNOWN, Failure, Job, Whereabouts
from monitor.model.text import HOUR

# A batch that runs every few minutes leaves many ended jobs of one name.
MAX_CANDIDATES = 8
NAMED_RIVALS = 3
# A job that succeeds sooner has probably read all of its input.
LONGEST_BOUNDED_JOB = 6 * HOUR
NAMESAKE = "the match is ambiguous: its job names no database, and another table has its name; set flink_job"
_FINAL_STATES = {"FAILED": FAILED, "KILLED": CANCELED, "SUCCEEDED": FINISHED}

Answer = TypeVar("Answer")
Ask = Callable[[], Coroutine[Any, Any, Answer]]
# A job's operators never change, so their names are kept between scans, by its id and start.
Operators = dict[tuple[str, float], list[str]]


class _NamesakeError(Exception):
    """An operator's name fits more than one table."""


class Inquiry:
    def __init__(self, client: Client, clock: Callable[[], float], operators: Operators) -> None:
        self._client, self._now, self._operators = client, clock, operators
        self._answers: dict[object, asyncio.Task[Any]] = {}
        # Each ends when its server has missed a deadline. Nothing waits for that server again in this scan.
        self._given_up: dict[Server, asyncio.Future[None]] = {}

    async def roster(self) -> tuple[Roster, Index]:
        return await asyncio.shield(self._once("roster", self._discover))

    async def whereabouts(self, clues: Clues, earlier: Job | None) -> Whereabouts:
        roster, _ = await self.roster()
        deadline = asyncio.get_running_loop().time() + self._client.settings.timeout
        if earlier and clues.job_name and job_label(first_line(clues.job_name)) != job_label(earlier.name):
            earlier = None  # flink_job has been changed.
        if earlier and not self._is_asked_where_it_ran(earlier):
            earlier = None
        try:
            candidates = await self._candidates(clues, earlier, deadline)
            streams = await self._streams_among(candidates, deadline)
            alive = [(listed, outline) for listed, outline in streams if not listed.has_ended]
            if len(alive) > 1:
                return Whereabouts(doubt=_ambiguity([listed for listed, _ in alive]))
            if alive:
                return Whereabouts(await self._job(*alive[0], deadline))
            if streams and (not earlier or streams[0][0].summary.started >= earlier.started):
                return Whereabouts(await self._job(*streams[0], deadline))
            if earlier and (ended := await self._end_in_yarn(earlier, deadline)):
                return Whereabouts(ended)
            if roster.doubt:  # It may be running where nobody answers.
                return _unknown(earlier, roster.doubt)
            if earlier and not earlier.has_ended:
                return Whereabouts(_without_signs(earlier)._replace(state=GONE, since=earlier.seen, seen=self._now()))
            return Whereabouts(earlier, missing=None if earlier or candidates else clues.job_name)
        except _NamesakeError:
            return Whereabouts(doubt=NAMESAKE)
        except ReadError as error:
            return _unknown(earlier, f"Flink could not be asked: {error}")

    def _is_asked_where_it_ran(self, job: Job) -> bool:
        """A job has not gone because its cluster was taken out of the settings."""
        settings = self._client.settings
        is_named = any((job.url or "").startswith(f"{url}/") for url in settings.urls)
        return is_named or bool(job.application and settings.yarn)

    async def _candidates(self, clues: Clues, earlier: Job | None, deadline: float) -> list[Listed]:
        _, index = await self.roster()
        found = index.candidates(clues, earlier)
        if clues.job_name or not clues.operator or any(not job.has_ended for job in found):
            return found
        outcomes = await asyncio.gather(*(self._operators_of(job, deadline) for job in index.renamed))
        sinks = {
            job: sink
            for job, names in zip(index.renamed, outcomes, strict=True)
            if isinstance(names, list) and (sink := next(filter(clues.operator.search, names), None))
        }
        unread = [outcome for outcome in outcomes if isinstance(outcome, ReadError)]
        if unread and all(job.has_ended for job in sinks):
            raise unread[0]
        if any(map(clues.may_mean_a_namesake, sinks.values())):
            raise _NamesakeError
        return [*found, *sinks]

    async def _discover(self) -> tuple[Roster, Index]:
        roster = await discover(self._client)
        if not roster.failures:
            for key in self._operators.keys() - {_key(job) for job in roster.jobs}:
                del self._operators[key]
        return roster, Index(roster.jobs)

    async def _operators_of(self, job: Listed, deadline: float) -> list[str] | ReadError:
        if _key(job) in self._operators:
            return self._operators[_key(job)]
        try:
            outline = await self._outline(job, deadline)
        except ReadError as error:
            return error
        names = [name for vertex in outline.vertices for name in vertex.name.split(" -> ")] if outline else []
        if names:  # A job that is still starting has none.
            self._operators[_key(job)] = names
        return names

    async def _streams_among(self, jobs: Sequence[Listed], deadline: float) -> list[tuple[Listed, Outline]]:
        """Those that are alive first, and then the latest to start. A batch, such as a backfill, is no table's job."""
        jobs = sorted(jobs, key=lambda job: (job.has_ended, -job.summary.started))[:MAX_CANDIDATES]
        for group in ([job for job in jobs if not job.has_ended], [job for job in jobs if job.has_ended]):
            outlines = await asyncio.gather(*(self._outline(job, deadline) for job in group))
            streams = [(job, each) for job, each in zip(group, outlines, strict=True) if each and not each.is_batch]
            if streams:
                return streams
        return []

    async def _outline(self, job: Listed, deadline: float) -> Outline | None:
        ask = partial(details.outline_of, self._client, job)
        try:
            return await self._in_time(job.server, ("outline", job), ask, deadline)
        except NotFoundError as error:
            if job.has_ended:  # It has expired since it was listed.
                return None
            raise ReadError(str(error)) from None

    async def _job(self, job: Listed, outline: Outline, deadline: float) -> Job:
        ask = partial(details.job_of, self._client, job, outline, self._now())
        return await self._in_time(job.server, ("job", job), ask, deadline)

    async def _end_in_yarn(self, job: Job, deadline: float) -> Job | None:
        """An application that has ended has no JobManager, but YARN knows how it ended."""
        roster, _ = await self.roster()
        if job.has_ended or not (name := job.application) or not self._client.settings.yarn or YARN in roster.failures:
            return None
        managers = yarn.managers(self._client)
        app = await self._in_time(managers, name, partial(yarn.application, self._client, name), deadline)
        if not app or app.final_status not in _FINAL_STATES:
            return None
        state, ended = _FINAL_STATES[app.final_status], app.finished or job.seen
        failures = (Failure(ended, first_line(app.diagnostics)),) if app.diagnostics else ()
        # Stopping with a savepoint ends an application as a success, and YARN cannot say more.
        may_return = state == FINISHED and ended - job.started > LONGEST_BOUNDED_JOB
        return _without_signs(job)._replace(state=state, since=ended, failures=failures, may_return=may_return)

    def _once(self, key: object, ask: Ask[Answer]) -> asyncio.Task[Answer]:
        if key not in self._answers:
            # Longer than anyone waits for it. Then the connections to a frozen server are closed.
            self._answers[key] = asyncio.create_task(asyncio.wait_for(ask(), 2 * self._client.settings.timeout))
            self._answers[key].add_done_callback(_mark_as_seen)
        return self._answers[key]

    async def _in_time(self, server: Server, key: object, ask: Ask[Answer], deadline: float) -> Answer:
        loop = asyncio.get_running_loop()
        given_up = self._given_up.setdefault(server, loop.create_future())
        if not given_up.done():
            answer = self._once(key, ask)
            either: list[asyncio.Future[Any]] = [answer, given_up]
            await asyncio.wait(either, timeout=deadline - loop.time(), return_when=asyncio.FIRST_COMPLETED)
            if answer.done() and not isinstance(answer.exception(), TimeoutError):
                return answer.result()
            if not given_up.done():
                given_up.set_result(None)
        raise ReadError(self._client.lateness(server))


def _mark_as_seen(task: asyncio.Task[Any]) -> None:
    """Or asyncio would log the failure of an answer that nobody waits for any more."""
    if not task.cancelled():
        task.exception()


def _key(job: Listed) -> tuple[str, float]:
    return job.summary.jid, job.summary.started


def _without_signs(job: Job) -> Job:
    """Less what held only at the moment when it was seen."""
    return job._replace(failures=(), straggler=None, lag=None)


def _unknown(earlier: Job | None, doubt: str) -> Whereabouts:
    """An end that was seen still stands. Of a job that was alive, only who it is still holds."""
    if earlier and not earlier.has_ended:
        earlier = _without_signs(earlier)._replace(state=UNKNOWN)
    return Whereabouts(earlier, doubt)


def _ambiguity(jobs: Sequence[Listed]) -> str:
    named = " and ".join(job.title for job in jobs[:NAMED_RIVALS])
    return f"the match is ambiguous, between {named}; give each job its own pipeline.name, and set flink_job"
