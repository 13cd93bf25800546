"""Sets each scan against history, records what has changed, and makes the findings that follow from that."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from math import inf
from typing import NamedTuple

from monitor.catalog.inventory import Catalog, Inventory
from monitor.config.settings import Settings
from monitor.history import departures, differences, episodes, findings
from monitor.history.census import Census
from monitor.history.database import Database
from monitor.history.file import HistoryFile, UnusableError
from monitor.history.listings import Listings
from monitor.history.record import Change, Episode, Loss, Record, is_same_source, source_of
from monitor.history.recovery import Recovery
from monitor.history.revision import Revision
from monitor.history.verdict import matters, must_wait
from monitor.judge.checks import data_loss
from monitor.judge.habits.stage import stage_of
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model.facts import Partition, TableFacts
from monitor.model.findings import Finding
from monitor.model.job import Job
from monitor.model.tables import Table
from monitor.model.text import DAY, HOUR
from monitor.storage.workers.mapper import Mapper

# An unchanged table is written this often, which bounds how much earlier than the truth "last seen" can be.
REWRITE_AFTER = HOUR

log = logging.getLogger(__name__)


class Departed(NamedTuple):
    """A table that has left the catalog, and whose loss is still open."""

    table: Table
    since: float
    findings: Sequence[Finding]


@dataclass
class _Recent:
    """What this process knows of a table, so that a scan that finds nothing new need not touch the file."""

    # The scan's own partitions, as they were last stored.
    stored: Sequence[Partition] | None = None
    saved_at: float = 0.0
    seen_at: float = 0.0
    losses: Sequence[Loss] = ()
    of_columns: Sequence[Finding] = ()
    # The partitions that history has the last word on, and the time up to which losses are accepted.
    covered: set[str] = field(default_factory=set)
    accepted_at: float = 0.0
    is_excused: bool = False
    open_episodes: dict[episodes.Key, Episode] | None = None


class Chronicle:
    def __init__(self, file: HistoryFile, settings: Settings, catalog: Catalog, pool: Mapper) -> None:
        self._file, self._settings, self._catalog, self._pool = file, settings, catalog, pool
        self._source = source_of(settings)
        self._recovery = Recovery(pool, settings, file.folder)
        self._recent: dict[str, _Recent] = {}
        self._census = Census(set(file.records))
        self._pruned_at = 0.0

    def with_overwritten(self, facts: TableFacts) -> TableFacts:
        """Add the loads that later ones have replaced. They show the habit of a table that keeps only its last."""
        record = self._file.records.get(facts.table.full_name)
        if not record or not record.overwrites or record.table.location != facts.table.location:
            return facts
        oldest = min((each.contents.first_write for each in facts.partitions if each.contents.files), default=inf)
        replaced = tuple((each.first_write, each.size) for each in record.overwrites if each.last_write < oldest)
        return replace(facts, overwritten=replaced) if replaced else facts

    def job_of(self, table: Table) -> Job | None:
        record = self._file.records.get(table.full_name)
        return record.job if record and record.table.location == table.location else None

    def findings_of(self, table: Table, view: TableView | None, own: Sequence[Finding], now: float) -> list[Finding]:
        """The scan's `own` findings, and history's. `view` is None after a scan that failed."""
        name = table.full_name
        recent = self._recent.setdefault(name, _Recent())
        own = [each for each in own if not findings.is_remembered(each)]
        has_own_loss = any(each.check == data_loss.CHECK.name for each in own)
        if has_own_loss or not view or not self._is_as_recorded(view, recent, now):
            with suppress(UnusableError):
                self._record(table, view, recent, now)
        else:
            recent.seen_at = now
        if has_own_loss:
            own = [each for each in own if each.check != data_loss.CHECK.name or not _is_covered(each, recent)]
        zone = view.zone if view else self._settings.zone
        of_losses = self._recovery.findings(table, view, recent.losses, zone, now) if recent.losses else []
        return [*of_losses, *recent.of_columns, *own]

    def with_episodes(
        self, name: str, made: Sequence[Finding], reported: Sequence[Finding], zone: tzinfo, now: float
    ) -> list[Finding]:
        """Record which of the `reported` findings opened or closed, and name in `made` the changes that came before."""
        recent, alarms = self._recent.setdefault(name, _Recent()), episodes.worst_by_reason(reported)
        is_current = recent.open_episodes is not None and episodes.are_current(recent.open_episodes, alarms)
        if not is_current and name in self._file.records:
            with suppress(UnusableError):
                with self._file.transaction(name) as database:
                    still_open = episodes.update(database, name, alarms, zone, now)
                recent.open_episodes = still_open
        return [episodes.with_preceding_change(each, recent.open_episodes or {}) for each in made]

    def has_left_harmlessly(self, name: str) -> bool:
        """Whether a table that left the catalog is known to have moved or been scratch, or its loss was accepted."""
        return name in self._recent and self._recent[name].is_excused

    def suspects_loss(self, name: str) -> bool:
        """Whether something has gone that a later scan may report."""
        record = self._file.records.get(name)
        return bool(record and record.missing_since)

    def departed(self, inventory: Inventory, now: float) -> list[Departed]:
        """Look into each remembered table that the inventory lacks."""
        self._census.take(inventory, now)
        self._prune(now)
        self._recovery.forget_old(now)
        found, listings = [], Listings(self._pool)
        for name, record in self._file.records.copy().items():
            is_ours = record.table.origin == "path" or is_same_source(record.source, self._source)
            if name in self._census.tables or not is_ours or not self._catalog.covers(record.table):
                continue
            recent = self._recent.setdefault(name, _Recent())
            zone = self._settings.policy_for(name).timezone or self._settings.zone
            if not record.dropped_at or recent.losses or recent.open_episodes is None:
                with suppress(UnusableError):
                    self._record_departure(record, recent, listings, now)
            dropped_at = self._file.records[name].dropped_at
            made = self._recovery.findings(record.table, None, recent.losses, zone, now, has_left=bool(dropped_at))
            if dropped_at:
                made = self.with_episodes(name, made, made, zone, now)
            if made:
                found.append(Departed(record.table, dropped_at or now, made))
        return found

    def _is_as_recorded(self, view: TableView, recent: _Recent, now: float) -> bool:
        record = self._file.records.get(view.table.full_name)
        if not record or recent.losses or recent.of_columns or record.missing_since or record.dropped_at:
            return False
        is_recent = now - recent.saved_at < REWRITE_AFTER and now // DAY == recent.saved_at // DAY
        is_same = record.table == view.table and _state_of(record.job) == _state_of(view.job)
        return is_recent and is_same and recent.stored == view.facts.partitions

    def _record(self, table: Table, view: TableView | None, recent: _Recent, now: float) -> None:
        name, policy = table.full_name, view.policy if view else self._settings.policy_for(table.full_name)
        record = self._file.records.get(name)
        if not (view or record) or (record and self._file.is_borrowed and not record.is_of(table, self._source)):
            return
        with self._file.transaction(name) as database:
            revision = Revision(database, self._record_of(table, recent, database, now), policy, now)
            revision.close_losses()
            is_compared = view is not None and _shows_live_files(view)
            if view:
                self._take_definition(revision, view, database)
            if view and is_compared:
                if recent.stored is None or not revision.take_growth(view, recent.stored):
                    revision.compare(view)
                _take_writer(revision, view)
            database.save_record(revision.record)
            accepted_at = database.accepted_at(name)
            since, zone = max(accepted_at, now - policy.history_after), view.zone if view else self._settings.zone
            of_columns = findings.of_columns(
                database, revision.record.table, since, self._recovery.acceptance(name), zone
            )
            recent.of_columns = list(of_columns) if matters(table, policy, revision.record.is_dormant) else []
        is_stored = is_compared and not revision.record.missing_since and view and not view.facts.unread
        recent.stored = view.facts.partitions if view and is_stored else None
        recent.saved_at, recent.accepted_at, recent.is_excused = now, accepted_at, False
        recent.covered = {*revision.doubtful, *(path for loss in revision.losses for path in loss.partitions)}
        self._commit(revision, recent)

    def _commit(self, revision: Revision, recent: _Recent) -> None:
        """Memory follows the file only once the transaction has succeeded."""
        for loss in revision.losses:
            if loss.lost_at not in {each.lost_at for each in recent.losses}:
                log.warning("%s has lost data: %s", revision.name, loss.reason)
        self._file.records[revision.name], recent.losses = revision.record, revision.losses

    def _record_of(self, table: Table, recent: _Recent, database: Database, now: float) -> Record:
        name = table.full_name
        record = self._file.records.get(name)
        if record and record.is_of(table, self._source):
            return replace(record, seen_at=max(record.seen_at, recent.seen_at))
        record, recent.stored = Record(table, self._source, now, now, is_new=name in self._census.appeared_at), None
        database.save_record(record, counts_for_the_day=False)
        database.save_holdings(name, {}, database.holdings(name))
        database.save_losses(name, [])
        if record.is_new:
            database.add_changes(name, [Change(now, "created", f"it was first seen, at {table.location}")])
        return record

    def _take_definition(self, revision: Revision, view: TableView, database: Database) -> None:
        if revision.record.dropped_at:
            revision.note("created", f"it appeared again at {view.table.location}")
        database.add_changes(revision.name, differences.of_definition(revision.record.table, view.table, revision.now))
        labels = view.policy.labels_of(view.table)
        revision.update(table=view.table, source=self._source, labels=labels, job=view.job, dropped_at=None)

    def _record_departure(self, record: Record, recent: _Recent, listings: Listings, now: float) -> None:
        table, name = record.table, record.table.full_name
        policy = self._settings.policy_for(name)
        with self._file.transaction(name) as database:
            holdings = database.holdings(name)
            has_left_files = any(loss.reason == "dropped" for loss in database.losses(name))
        # Other servers are asked outside a transaction, which would hold up every other table.
        is_unsettled = not record.dropped_at or has_left_files
        fate = departures.fate_of(table, holdings, self._catalog, listings) if is_unsettled else None
        is_job_at_work = bool(fate) and departures.has_fresh_staging(table, listings, now - policy.batch_grace)
        with self._file.transaction(name) as database:
            revision = Revision(database, replace(record, seen_at=max(record.seen_at, recent.seen_at)), policy, now)
            revision.close_losses()
            if fate and record.dropped_at:
                revision.keep_losses(
                    [each._replace(reason=fate) if each.reason == "dropped" else each for each in revision.losses]
                )
            elif fate and must_wait(record, holdings, is_job_at_work, policy.batch_grace, now):
                revision.update(missing_since=record.missing_since or now)
            elif fate:
                revision.depart(fate, holdings, self._census.successor_of(table, revision.record.seen_at))
            if revision.record != record:
                database.save_record(revision.record, counts_for_the_day=False)
            if (left_at := revision.record.dropped_at) and not revision.losses:
                is_scratch = not matters(table, policy, is_dormant=False, written_for=inf)
                recent.is_excused = is_scratch or bool(database.changes_of(name, ["moved", "accepted"], left_at))
        recent.stored = None
        self._commit(revision, recent)

    def _prune(self, now: float) -> None:
        if now - self._pruned_at >= DAY:
            with suppress(UnusableError), self._file.transaction() as database:
                for name in database.prune(now):
                    self._file.records.pop(name, None)
                    self._recent.pop(name, None)
                self._pruned_at = now


def _shows_live_files(view: TableView) -> bool:
    """Where no file at all is on disk, none is live."""
    return not view.facts.on_disk or not any(each.contents.files for each in view.partitions)


def _state_of(job: Job | None) -> object:
    return job and (job.id, job.started, job.state)


def _take_writer(revision: Revision, view: TableView) -> None:
    """A table that has lost its data says nothing true about its writer or its age."""
    stage = view.derived(stage_of)
    if revision.record.missing_since or revision.losses or not revision.record.files or not stage:
        return
    writer, was = view.derived(writer_of), revision.record.writer
    kind = was if writer.kind == "unknown" else writer.kind
    if was and kind != was:
        revision.note("writer-changed", f"its writer changed from {was} to {kind}")
    revision.update(writer=kind, is_stream=writer.is_streaming, is_dormant=stage == "dormant")


def _is_covered(finding: Finding, recent: _Recent) -> bool:
    lost_at = finding.evidence["lost_at"]
    return finding.partition in recent.covered or (isinstance(lost_at, int | float) and lost_at <= recent.accepted_at)
