"""Which of the listed jobs may write a table."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from monitor import formats, writers
from monitor.config.policy import Policy
from monitor.flink.redaction import first_line
from monitor.flink.reporter import job_label
from monitor.flink.rest.discovery import Listed
from monitor.judge.view.format import Scope
from monitor.model.facts import TableFacts
from monitor.model.job import Job
from monitor.writers.flink.traces import DATASTREAM, SQL
from monitor.writers.names import holder_of

# Flink SQL names a job after its sinks, unless pipeline.name is set.
SQL_PREFIX = "insert-into_"


class Clues(NamedTuple):
    # From flink_job. It outranks the rest.
    job_name: str | None
    # In lower case, as db.table.
    table_names: tuple[str, ...]
    # From the table's own metadata.
    job_id: str | None
    # Fits the name of the sink's operator.
    operator: re.Pattern[str] | None
    # A table of its format in another database has the same name, so an operator could mean either.
    has_namesake: bool

    def may_mean_a_namesake(self, operator: str) -> bool:
        is_qualified = "/" in operator or any(name in operator.lower() for name in self.table_names)
        return self.has_namesake and not is_qualified


def clues_of(facts: TableFacts, policy: Policy, has_namesake: bool = False) -> Clues | None:
    """None if Flink does not write the table. A job can write a table of the same name in another system."""
    judge = formats.judge(facts.format)
    if not policy.flink_job and Scope.PLAIN_FILES in judge.scopes and _has_only_other_writers(facts):
        return None
    names = tuple(name.lower() for name in facts.table.full_names)
    return Clues(policy.flink_job, names, judge.flink_job_id(facts), judge.flink_operator(facts.table), has_namesake)


def _has_only_other_writers(facts: TableFacts) -> bool:
    contents = [partition.contents for partition in facts.partitions]
    kinds = {each.trace.kind for each in contents if each.trace}
    kinds |= {holder_of(pile.example).kind for each in contents for pile in each.unfinished}
    return bool(kinds) and kinds.isdisjoint((SQL, DATASTREAM, writers.UNKNOWN.kind))


def sinks_in(job_name: str) -> set[str]:
    """The db.table of each sink in a name such as insert-into_hive.ods.orders,hive.ods.refunds."""
    if not job_name.startswith(SQL_PREFIX):
        return set()
    sinks = job_name.removeprefix(SQL_PREFIX).replace("`", "").lower().split(",")
    return {".".join(sink.strip().split(".")[-2:]) for sink in sinks}


class Index:
    def __init__(self, jobs: Iterable[Listed]) -> None:
        self._by_id: dict[str, list[Listed]] = defaultdict(list)
        self._by_name: dict[str, list[Listed]] = defaultdict(list)
        self._by_label: dict[str, list[Listed]] = defaultdict(list)
        self._by_sink: dict[str, list[Listed]] = defaultdict(list)
        # Those whose names do not say what they write.
        self.renamed: list[Listed] = []
        for job in jobs:
            name = job.summary.name
            self._by_id[job.summary.jid].append(job)
            self._by_name[first_line(name)].append(job)
            self._by_label[job_label(name)].append(job)
            for sink in sinks_in(name):
                self._by_sink[sink].append(job)
            if not sinks_in(name):
                self.renamed.append(job)

    def candidates(self, clues: Clues, earlier: Job | None = None) -> list[Listed]:
        """By names and ids, which cost no call."""
        if name := clues.job_name:
            # flink_job also ties a table to Flink's metrics, so it may be spelled as their label is.
            return [job for job in self._by_label.get(job_label(name), []) if name in _spellings(job)]
        by_sink = list({id(job): job for name in clues.table_names for job in self._by_sink.get(name, [])}.values())
        if not clues.job_id:
            return by_sink
        committers = self._by_id.get(clues.job_id, [])
        # With high availability, the jobs of different clusters can all have an id of zeros.
        if len(committers) > 1 and by_sink:
            return by_sink
        if alive := [job for job in committers if not job.has_ended]:
            return alive
        # The job that took over has made no commit yet.
        before = [(first_line(job.summary.name), job.summary.started) for job in committers]
        before += [(earlier.name, earlier.started)] if earlier else []
        later = [job for name, start in before for job in self._by_name.get(name, []) if job.summary.started >= start]
        return list({id(job): job for job in (*committers, *later, *by_sink)}.values())


def _spellings(job: Listed) -> tuple[str, str]:
    return job.summary.name, job_label(job.summary.name)
