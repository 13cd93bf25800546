"""Tries each JobManager and YARN, and lists the running jobs that match no table."""

from collections.abc import Iterator
from contextlib import closing

from monitor.audit import wiring
from monitor.audit.auditor import Auditor
from monitor.config.settings import Settings
from monitor.doctor.outcome import FLINK, Outcome, failure
from monitor.flink.jobs.matching import Index, clues_of
from monitor.flink.rest.discovery import YARN, Roster, discover
from monitor.model import text
from monitor.model.facts import TableFacts
from monitor.model.meter import Meter
from monitor.model.tables import Table

LISTED_JOBS = 50
HOW_TO_MATCH = "If one of them writes a table here, set that table's flink_job to the job's name."


def examine(settings: Settings, tables: list[Table]) -> Iterator[Outcome]:
    with closing(wiring.flink_session(settings, Meter())) as session:
        roster = session.submit(discover(session.new_client())).result()
    for source, cause in sorted(roster.failures.items()):
        yield failure(source, cause.removeprefix(f"{source}: "), FLINK)
    for server in sorted(server for server in roster.answered if server.url in settings.flink.urls):
        yield Outcome(
            "ok", server.url, f"Flink, with {text.count(sum(job.server == server for job in roster.jobs), 'job')}"
        )
    if settings.flink.yarn and YARN not in roster.failures:
        applications = {server.application for server in roster.answered if server.application}
        yield Outcome("ok", YARN, f"{text.count(len(applications), 'Flink application')} answered")
    if tables:
        yield from _unmatched(settings, roster, tables)


def _unmatched(settings: Settings, roster: Roster, tables: list[Table]) -> Iterator[Outcome]:
    running = [job for job in roster.jobs if not job.has_ended]
    index, matched, unsettled = Index(running), set(), []
    for table in tables:
        clues = clues_of(TableFacts(table, table.format), settings.policy_for(table.full_name))
        found = index.candidates(clues) if clues else []
        matched |= {job.summary.jid for job in found}
        if len(found) > 1:
            yield Outcome(
                "note", table.full_name, f"{len(found)} running jobs match it; if two are streams, neither is used"
            )
        # A lake table's own metadata can name its job, and only a directory's contents show that it is one.
        if not found and not table.skip_reason and (table.format != "hive" or table.origin == "path"):
            unsettled.append(str(table.location) if table.origin == "path" else table.full_name)
    if unsettled and any(job.summary.jid not in matched for job in running):
        with Auditor(settings.model_copy(update={"targets": tuple(unsettled)})) as auditor:
            auditor.scan()
        matched |= {result.job.id for result in auditor.snapshot().tables if result.job}
    unmatched = sorted(job.title for job in running if job.summary.jid not in matched)
    yield from (Outcome("note", "Flink", f"{title} matches no table") for title in unmatched[:LISTED_JOBS])
    if unmatched:
        summary = f"{len(unmatched):,} of {text.count(len(running), 'running job')} match no table"
        yield Outcome("note", "Flink", summary, HOW_TO_MATCH)
