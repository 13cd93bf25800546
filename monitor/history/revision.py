"""Brings one table's history up to date, within one transaction."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from monitor.config.policy import Policy
from monitor.history import differences, retention
from monitor.history.database import Database
from monitor.history.departures import Fate
from monitor.history.holdings import (
    NOTHING,
    Circumstances,
    Holdings,
    holdings_of,
    is_back,
    seen_in,
    shortfall,
    size_of,
    writes_of,
)
from monitor.history.record import Change, Dip, Loss, Overwrite, Record
from monitor.history.verdict import matters, must_wait, verdict_on
from monitor.judge.checks.data_loss import is_job_at_work
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.facts import Partition

REMEMBERED_DIPS, REMEMBERED_OVERWRITES = 14, 60
WITNESSES = 2
# A commit is dated by its writer's clock, and before it shows.
CLOCK_SLACK = 5 * text.MINUTE
# A landing table's loads are moved on. It takes so many days of that, within so many, to make a habit.
USUAL_CLEARINGS, CLEARINGS_COUNT_FOR = 3, 8


class Revision:
    def __init__(self, database: Database, record: Record, policy: Policy, now: float) -> None:
        self.record, self.now, self._policy = record, now, policy
        self.name = record.table.full_name
        self._database = database
        self.losses = database.losses(self.name)
        # What has gone, and may yet come back by itself.
        self.doubtful: Holdings = {}

    def update(self, **fields: object) -> None:
        self.record = replace(self.record, **fields)  # type: ignore[arg-type]

    def note(self, kind: str, summary: str) -> None:
        self._database.add_changes(self.name, [Change(self.now, kind, summary)])

    def take_growth(self, view: TableView, stored: Sequence[Partition]) -> bool:
        """Store what is new since `stored`, if nothing has gone. This spares most scans from reading history."""
        grown = _only_grown(view, stored)
        if grown is None or self.losses or self.record.missing_since or view.facts.metastore_error:
            return False
        self._database.save_holdings(self.name, holdings_of(grown, self.now))
        self._count(view)
        return True

    def compare(self, view: TableView) -> None:
        before = self._database.holdings(self.name)
        after = seen_in(view, before, self.now)
        self._take_back(after)
        record, now = self.record, self.now
        circumstances = Circumstances(
            record.is_stream,
            is_recoded=bool(self._database.changes_of(self.name, ["format-changed"], now - view.policy.history_after)),
            is_compacted=view.format.may_have_compacted(view, record.seen_at - CLOCK_SLACK),
        )
        if gone := shortfall(before, after, circumstances):
            reason, lost, cut = verdict_on(gone, before, after, record, view.policy, view.zone, now)
            if reason and self._matters(before):
                if must_wait(record, before, is_job_at_work(view, lost), view.policy.batch_grace, now):
                    self.doubtful = lost
                    self.update(missing_since=record.missing_since or now)
                    return
                self._add_loss(reason, lost, before)
            if cut:
                self.update(cuts=retention.with_cut(record.cuts, cut._replace(unseen=now - record.seen_at)))
        elif record.missing_since and any(
            after.get(path, each).first_write > each.last_write for path, each in before.items()
        ):
            self._add_dip(record.missing_since)
        self._database.add_changes(self.name, differences.of_partitions(before, after, record.missing_since or now))
        changed = {path: each for path, each in after.items() if each != before.get(path)}
        self._database.save_holdings(self.name, changed, before.keys() - after.keys())
        self.update(missing_since=None)
        self._count(view)

    def depart(self, fate: Fate, holdings: Holdings, successor: str | None) -> None:
        """Record that the table has left the catalog. Its data may live on under another name."""
        record = self.record
        successor = successor or (self._new_holder(holdings) if fate == "emptied" else None)
        if successor:
            self.note("moved", f"it is now {successor}")
        else:
            self.note(
                "dropped", "it was dropped, " + ("with its data" if fate == "emptied" else "and its files stayed")
            )
            was_short_lived = (
                record.is_new and self.now - record.first_seen < text.DAY and _written_for(holdings) < text.HOUR
            )
            if size_of(holdings) and self._matters(holdings) and not was_short_lived:
                self._add_loss(fate, holdings, holdings)
        self._database.save_holdings(self.name, {}, holdings)
        self.update(dropped_at=record.missing_since, missing_since=None, files=0, size=0)

    def _matters(self, holdings: Holdings) -> bool:
        return matters(self.record.table, self._policy, self.record.is_dormant, _written_for(holdings))

    def _add_loss(self, reason: str, lost: Holdings, before: Holdings) -> None:
        """Unless the table is emptied of its new data day after day."""
        if reason == "emptied" and self.record.seen_at - writes_of(before)[0] < text.DAY:
            today = int(self.now // text.DAY)
            earlier = [day for day in self.record.clearings if 0 < today - day <= CLEARINGS_COUNT_FOR]
            self.update(clearings=(*earlier, today))
            if len(earlier) >= USUAL_CLEARINGS:
                return
        loss = Loss(reason, self.record.seen_at, self.record.missing_since or self.now, self.now, lost, size_of(before))
        self.keep_losses([*self.losses, loss])

    def keep_losses(self, losses: list[Loss]) -> None:
        if losses != self.losses:
            self.losses = losses
            self._database.save_losses(self.name, losses)

    def close_losses(self) -> None:
        """Those that a person has accepted, or that have aged into history."""
        if self.losses:
            closed_until = max(self._database.accepted_at(self.name), self.now - self._policy.history_after)
            self.keep_losses([loss for loss in self.losses if loss.reported_at > closed_until])

    def _new_holder(self, holdings: Holdings) -> str | None:
        """The table that has got this one's files since it was last seen. A copy that was there before is not it."""
        database, since = self._database, self.record.seen_at
        # Its newest partition may have grown since, so the oldest are the witnesses.
        for path in sorted(holdings, key=lambda path: holdings[path].last_write)[:WITNESSES]:
            for name, appeared in database.holders_of(path, holdings[path]):
                was_swapped = database.changes_of(name, ["partitions-rewritten", "created"], since)
                if name != self.name and (
                    appeared > since or (was_swapped and size_of(database.holdings(name)) == size_of(holdings))
                ):
                    return name
        return None

    def _take_back(self, holdings: Holdings) -> None:
        still_open = []
        for loss in self.losses:
            missing = {
                path: each
                for path, each in loss.partitions.items()
                if not is_back(each, holdings.get(path, NOTHING), self.record.is_stream)
            }
            if missing:
                still_open.append(loss._replace(partitions=missing))
                continue
            self.note("restored", f"the lost data is back, after {text.duration(self.now - loss.lost_at)}")
            # It was an accident, then, and must not become the table's habit.
            self.update(cuts=tuple(cut for cut in self.record.cuts if not 0 <= loss.reported_at - cut.time < text.DAY))
            if all(holdings[path].first_write > each.last_write for path, each in loss.partitions.items()):
                self._add_dip(loss.lost_at)
        self.keep_losses(still_open)

    def _add_dip(self, since: float) -> None:
        self.update(dips=(*self.record.dips, Dip(since, self.now - since))[-REMEMBERED_DIPS:])

    def _count(self, view: TableView) -> None:
        contents = [each.contents for each in (*view.facts.partitions, *view.facts.remembered)]
        files, size = sum(map(attrgetter("files"), contents)), sum(map(attrgetter("size"), contents))
        self.update(files=files, size=size, seen_at=self.now)
        if size and not view.dated and not view.facts.unread:
            written = [each for each in contents if each.files]
            first_write = min(each.first_write for each in written)
            replaced = [each for each in self.record.overwrites if each.last_write < first_write]
            latest = Overwrite(first_write, max(each.last_write for each in written), size)
            self.update(overwrites=(*replaced, latest)[-REMEMBERED_OVERWRITES:])


def _written_for(holdings: Holdings) -> float:
    first_write, last_write = writes_of(holdings)
    return last_write - first_write


def _only_grown(view: TableView, stored: Sequence[Partition]) -> list[PartitionView] | None:
    """The partitions that are new or larger, or None if any has lost something. Unchanged ones are the same objects."""
    old_ids, new_ids = set(map(id, stored)), set(map(id, view.facts.partitions))
    changed = {each.path: each for each in view.partitions if id(each.facts) not in old_ids}
    for old in [each for each in stored if id(each) not in new_ids and each.contents.files]:
        new = changed.get(old.path)
        if not new or new.contents.size < old.contents.size or new.contents.first_write > old.contents.last_write:
            return None
        if not new.contents.files or (old.registered_as and not new.facts.registered_as):
            return None
        if new.facts == old:
            del changed[old.path]
    return list(changed.values())
