"""Everything that runs now, for the commands that must not remove what it needs."""

import asyncio
from collections.abc import Awaitable
from typing import NamedTuple

from monitor.flink.rest import details, yarn
from monitor.flink.rest.client import Client, Server
from monitor.flink.rest.discovery import Listed, discover
from monitor.flink.rest.replies import Setting
from monitor.model.errors import NotFoundError, ReadError

# On YARN, Flink sets these to its application.
_APPLICATION_KEYS = ("yarn.application.id", "high-availability.cluster-id")


class Census(NamedTuple):
    # Those that have not ended, each with the checkpoints that it would restore from.
    jobs: dict[Listed, list[str]]
    applications: set[str]
    # Why more may be running.
    doubts: list[str]


async def take_census(client: Client) -> Census:
    roster = await discover(client)
    named = {server.application for server in roster.answered if server.application}
    census = Census(
        {job: [] for job in roster.jobs if not job.has_ended}, named, [roster.doubt] if roster.doubt else []
    )

    async def add_checkpoints(job: Listed) -> None:
        latest = (await details.checkpoint_history_of(client, job)).latest
        checkpoints = (latest.completed, latest.savepoint, latest.restored)
        census.jobs[job] += [each.external_path for each in checkpoints if each and each.external_path]

    async def add_application(server: Server) -> None:
        try:
            settings = await client.get(server, "/jobmanager/config", list[Setting])
        except NotFoundError:
            return
        census.applications.update(each.value for each in settings if each.key in _APPLICATION_KEYS and each.value)

    async def add_every_application() -> None:
        census.applications.update(app.id for app in await yarn.every_application(client))

    async def attempt(server: Server, call: Awaitable[None]) -> None:
        try:
            await asyncio.wait_for(call, client.settings.timeout)
        except (ReadError, TimeoutError) as error:
            census.doubts.append(f"Flink could not be asked: {str(error) or client.lateness(server)}")

    await asyncio.gather(
        *(attempt(job.server, add_checkpoints(job)) for job in census.jobs),
        *(attempt(server, add_application(server)) for server in roster.answered if not server.application),
        *([attempt(yarn.managers(client), add_every_application())] if client.settings.yarn else []),
    )
    return census
