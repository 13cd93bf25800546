"""Asks YARN which applications run, and how one ended."""

import asyncio
from typing import TypeVar

from monitor.config.flink import parse_url
from monitor.flink.rest import replies
from monitor.flink.rest.client import Client, Query, Server
from monitor.model.errors import NotFoundError, ReadError

APPS = "/ws/v1/cluster/apps"
NOT_ENDED = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING"

Reply = TypeVar("Reply")


def managers(client: Client) -> Server:
    """All the ResourceManagers, for a message about them."""
    return Server(", ".join(client.settings.yarn))


async def flink_applications(client: Client) -> list[replies.Application]:
    """Also those that wait for their JobManager to be started again."""
    return await _applications(client, {"applicationTypes": "Apache Flink"})


async def every_application(client: Client) -> list[replies.Application]:
    return await _applications(client, {})


async def application(client: Client, name: str) -> replies.Application | None:
    """None if YARN has forgotten it."""
    try:
        return (await _ask(client, f"{APPS}/{name}", replies.OneApplication, {})).app
    except NotFoundError:
        return None


def job_manager_of(app: replies.Application) -> Server | None:
    """YARN makes the address of its proxy. For an unmanaged application, it repeats whatever the submitter gave."""
    try:
        url = parse_url(app.tracking_url or "")
    except ValueError:
        return None
    is_proxied = not app.is_unmanaged and url.endswith(f"/proxy/{app.id}")
    return Server(url, is_proxied, app.id) if app.state == "RUNNING" and app.tracking_url != "N/A" else None


async def _applications(client: Client, query: Query) -> list[replies.Application]:
    reply = await _ask(client, APPS, replies.Applications, {"states": NOT_ENDED, **query})
    return reply.apps.app if reply.apps else []


async def _ask(client: Client, path: str, shape: type[Reply], query: Query) -> Reply:
    """Every ResourceManager is asked at once, so that a frozen one does not use up the deadline. One is active."""
    calls = [asyncio.create_task(client.get(Server(url), path, shape, query)) for url in client.settings.yarn]
    errors = []
    try:
        for call in asyncio.as_completed(calls):
            try:
                return await call
            except ReadError as error:
                errors.append(error)
    finally:
        for task in calls:
            task.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
    is_unknown = any(isinstance(error, NotFoundError) for error in errors)
    raise (NotFoundError if is_unknown else ReadError)("; ".join(sorted(map(str, errors))))
