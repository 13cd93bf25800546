"""`once --baseline`: the losses that a saved report's totals show."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from monitor.audit import wiring
from monitor.audit.known import view_of
from monitor.audit.saved_report import SavedReport, SavedTable
from monitor.audit.silences import silenced
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.catalog.inventory import Catalog, split_targets
from monitor.config.globs import Globs
from monitor.config.settings import Settings
from monitor.history.departures import Fate, fate_of
from monitor.history.holdings import MOST, NOTHING, Circumstances, Held, Holdings, has_gone, holdings_of, time_of
from monitor.history.listings import Listings
from monitor.history.retention import is_past, step_of
from monitor.history.verdict import matters
from monitor.judge.checks import data_loss
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.facts import TableFacts
from monitor.model.findings import Finding
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.model.tables import Table

ADVICE = "Look for it in .Trash and in snapshots. If it was meant, save a new baseline."


def with_losses(snapshot: Snapshot, saved: SavedReport, settings: Settings) -> Snapshot:
    if not saved.as_of or (as_of := saved.as_of.timestamp()) > snapshot.as_of:
        return snapshot
    earlier = {table.name: table for table in saved.tables}
    tables = []
    for result in snapshot.tables:
        old = earlier.get(text.printable(result.name))
        if old and result.view and _can_be_compared(old, result) and (loss := _loss(old, as_of, result.view)):
            added = silenced([loss], result.name, result.view, settings, snapshot.as_of)
            tables.append(replace(result, findings=[*added, *result.findings]))
        else:
            tables.append(result)
    return replace(snapshot, tables=tables)


def with_departed(snapshot: Snapshot, saved: SavedReport, settings: Settings) -> Snapshot:
    """Add the baseline's tables that have been dropped or moved away. A renamed table may be in another shard."""
    present = {text.printable(name) for result in snapshot.tables for name in result.table.full_names}
    absent = [old for old in saved.tables if old.name not in present and old.bytes and old.counted == "live"]
    if not absent or not saved.as_of or settings.scan.shards > 1:
        return snapshot
    as_of, known = saved.as_of.timestamp(), {old.name for old in saved.tables}
    new = [result for result in snapshot.tables if text.printable(result.name) not in known]
    meter = Meter()
    metastore, departed = wiring.metastore(settings, meter), []
    with closing(wiring.pool(settings, meter)) as pool:
        catalog, listings = Catalog(settings, metastore, pool), Listings(pool)
        globs, _ = split_targets(settings, has_metastore=metastore is not None)
        for old in [each for each in absent if each.location]:
            database, _, name = old.name.partition(".")
            origin = "hive" if Globs(globs).matching(old.name) else "path"
            table = Table(database, name, Location.parse(old.location or ""), origin=origin)
            is_ours = catalog.covers(table) and not any(_is_renamed(old, as_of, each) for each in new)
            is_missed = matters(table, settings.policy_for(old.name), old.stage == "dormant")
            if is_ours and is_missed and (fate := fate_of(table, {}, catalog, listings)):
                departed.append(_departed(table, old, fate, as_of, snapshot.as_of, settings))
    return replace(snapshot, tables=sorted([*snapshot.tables, *departed], key=lambda result: result.name))


def _is_renamed(old: SavedTable, as_of: float, new: TableResult) -> bool:
    """Whether the new table has about as much data from before the baseline."""
    earlier = sum(each.contents.size for each in new.partitions if each.contents.first_write <= as_of)
    return str(new.table.location) == old.location or MOST * old.bytes <= earlier <= old.bytes / MOST


def _departed(table: Table, old: SavedTable, fate: Fate, as_of: float, now: float, settings: Settings) -> TableResult:
    policy = settings.policy_for(old.name)
    view = view_of(TableFacts(table, table.format), policy, settings.zone, now)
    ending = "it is gone" if fate == "emptied" else "it has left the Metastore, but its files are still there"
    findings = silenced([_finding(fate, old, as_of, view, ending)], old.name, view, settings, now)
    return TableResult(table, policy, "ok", view, findings, gone_since=now)


def _can_be_compared(old: SavedTable, result: TableResult) -> bool:
    """What could not be read has not gone. A table that history has reported needs no second finding."""
    view, totals = result.view, result.totals
    if (
        not view
        or not totals
        or view.facts.unread
        or result.status != "ok"
        or not matters(result.table, result.policy, old.stage == "dormant")
    ):
        return False
    is_same = result.table.origin != "path" or old.location == text.printable(str(result.table.location))
    is_reported = any("last_seen" in each.evidence for each in result.findings if each.check == data_loss.CHECK.name)
    return is_same and not is_reported and old.counted == "live" and not (totals.on_disk and totals.files)


def _loss(old: SavedTable, as_of: float, view: TableView) -> Finding | None:
    holdings = holdings_of(view.partitions, view.now)
    # What was loaded later does not make up for what went.
    left = [each for each in holdings.values() if each.start <= as_of]
    files, size = sum(each.files for each in left), sum(each.size for each in left)
    if size >= MOST * old.bytes or data_loss.is_job_at_work(view, holdings):
        return None
    if _has_only_shrunk(old, as_of, left, view) or _has_expired(old, as_of, left, holdings, view):
        return None
    if size:
        return _finding("mostly-gone", old, as_of, view, f"only {text.size(size)} of that is left", Held(files, size))
    return _finding("emptied", old, as_of, view, "none of that is left")


def _finding(reason: str, old: SavedTable, as_of: float, view: TableView, ending: str, left: Held = NOTHING) -> Finding:
    held = f"{text.size(old.bytes)} in {text.count(old.files, 'file')}"
    message = f"it held {held} at {view.when(as_of)} {view.zone}, and {ending}"
    amounts = {"lost_bytes": old.bytes - left.size, "lost_files": max(old.files - left.files, 0)}
    evidence = {"lost_at": view.now, "last_seen": as_of, **amounts}
    return Finding(data_loss.CHECK.name, reason, data_loss.severity_of(reason), None, message, ADVICE, evidence)


def _has_only_shrunk(old: SavedTable, as_of: float, left: Sequence[Held], view: TableView) -> bool:
    """As merging, another codec or a smaller load would make it."""
    files, size = sum(each.files for each in left), sum(each.size for each in left)
    is_rewritten = any(each.last_write > as_of for each in left)
    if len(left) < old.partitions * (MOST if is_rewritten else 1):
        return False
    first_write = min((each.first_write for each in left), default=0.0)
    # A report does not say when the newest file was written, so it is taken to be still there.
    last_write = max([as_of, *(each.last_write for each in left)])
    circumstances = Circumstances(is_compacted=view.format.may_have_compacted(view, as_of))
    return not has_gone(
        Held(old.files, old.bytes, as_of, as_of), Held(files, size, first_write, last_write), circumstances
    )


def _has_expired(old: SavedTable, as_of: float, left: Sequence[Held], holdings: Holdings, view: TableView) -> bool:
    """Retention removes one period for each that passes, or else what its setting says."""
    step = step_of(holdings)
    if is_past(view.now - min(map(time_of, left), default=as_of), view.policy.retention, step):
        return True
    if not step:  # Nothing is left, or its partitions are no periods.
        return False
    per_period = len(holdings) / len(set(map(time_of, holdings.values())))
    periods = (old.partitions - len(left)) / per_period
    return 0 < periods <= (view.now - as_of) / step + 1
