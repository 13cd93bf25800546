"""Lists the jobs of every JobManager that is named or that YARN knows, within one deadline."""

import asyncio
from typing import NamedTuple

from monitor.flink.redaction import first_line
from monitor.flink.rest import replies, yarn
from monitor.flink.rest.client import Client, Server
from monitor.model.errors import ReadError
from monitor.model.job import ENDED

YARN = "YARN"


class Listed(NamedTuple):
    server: Server
    summary: replies.Summary

    @property
    def has_ended(self) -> bool:
        return self.summary.state in ENDED

    @property
    def title(self) -> str:
        return f"the Flink job {first_line(self.summary.name)} ({self.summary.jid})"


class Roster(NamedTuple):
    jobs: list[Listed]
    answered: list[Server]
    # By a JobManager's address or application, or under YARN.
    failures: dict[str, str]

    @property
    def doubt(self) -> str | None:
        """Why there may be jobs that are not listed."""
        if not self.failures:
            return None
        more = f", and {len(self.failures) - 1:,} more" if len(self.failures) > 1 else ""
        return f"Flink could not be asked: {min(self.failures.values())}{more}"


async def discover(client: Client) -> Roster:
    settings, roster = client.settings, Roster([], [], {})
    deadline = asyncio.get_running_loop().time() + settings.timeout

    async def ask_job_manager(server: Server) -> None:
        try:
            async with asyncio.timeout_at(deadline):
                overview = await client.get(server, "/jobs/overview", replies.Overview)
        except (ReadError, TimeoutError) as error:
            roster.failures[server.url] = str(error) or client.lateness(server)
        else:
            roster.answered.append(server)
            roster.jobs.extend(Listed(server, summary) for summary in overview.jobs)

    async def ask_yarn() -> None:
        try:
            async with asyncio.timeout_at(deadline):
                applications = await yarn.flink_applications(client)
        except (ReadError, TimeoutError) as error:
            roster.failures[YARN] = str(error) or client.lateness(yarn.managers(client))
            return
        servers = {app.id: yarn.job_manager_of(app) for app in applications}
        roster.failures.update({name: f"{name} has no JobManager yet" for name in servers if not servers[name]})
        await asyncio.gather(*(ask_job_manager(server) for server in servers.values() if server))

    named = [ask_job_manager(Server(url, application=_application_in(url))) for url in dict.fromkeys(settings.urls)]
    await asyncio.gather(*named, *([ask_yarn()] if settings.yarn else []))
    # One JobManager can be reached at several addresses.
    in_order = sorted(roster.jobs, key=lambda job: (job.server.is_trusted, job.server.url))
    return roster._replace(jobs=list({(job.summary.jid, job.summary.started): job for job in in_order}.values()))


def _application_in(url: str) -> str | None:
    name = url.rpartition("/proxy/")[2]
    return name if name.startswith("application_") and "/" not in name else None
