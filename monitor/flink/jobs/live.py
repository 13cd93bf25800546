"""Finds each table's job by asking Flink."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import replace

from monitor.config.policy import Policy
from monitor.flink.jobs.finder import JobFinder
from monitor.flink.jobs.inquiry import Inquiry, Operators
from monitor.flink.jobs.matching import clues_of
from monitor.flink.rest.session import Session
from monitor.model.facts import TableFacts
from monitor.model.job import Job, Whereabouts
from monitor.model.tables import Table

log = logging.getLogger(__name__)


class LiveJobFinder(JobFinder):
    def __init__(self, session: Session, clock: Callable[[], float]) -> None:
        self._session, self._clock = session, clock
        self._operators: Operators = {}
        self._names: Counter[tuple[str, str]] = Counter()
        self._inquiry = self._new_inquiry()

    def begin_scan(self, tables: Iterable[Table]) -> None:
        """The jobs are listed while the tables are walked."""
        self._names = Counter(map(_bare_name, tables))
        self._inquiry = self._new_inquiry()
        self._session.submit(self._inquiry.roster())

    def with_job(self, facts: TableFacts, policy: Policy, earlier: Job | None) -> TableFacts:
        if not (clues := clues_of(facts, policy, self._names[_bare_name(facts.table)] > 1)):
            return facts
        try:
            found = self._session.submit(self._inquiry.whereabouts(clues, earlier)).result()
        except CancelledError:
            found = Whereabouts(doubt="Flink could not be asked: the monitor is stopping or reloading")
        except Exception as error:  # Nothing that Flink says may cost a table its result.
            log.debug("internal error in the job of %s", facts.table.full_name, exc_info=True)
            found = Whereabouts(doubt=f"Flink could not be asked: internal error: {type(error).__name__}")
        return replace(facts, whereabouts=found)

    def close(self) -> None:
        self._session.close()

    def _new_inquiry(self) -> Inquiry:
        return Inquiry(self._session.new_client(), self._clock, self._operators)


def _bare_name(table: Table) -> tuple[str, str]:
    return table.format, table.name.lower()
