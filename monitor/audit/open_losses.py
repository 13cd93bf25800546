"""The losses that a daemon has reported, for the commands that must respect them and compare nothing themselves."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from monitor.audit.snapshot import Snapshot, TableResult
from monitor.config.settings import Settings
from monitor.history import findings
from monitor.history.database import Database
from monitor.history.file import FAULTS
from monitor.history.holdings import NOTHING, holdings_of, is_back
from monitor.history.record import Record, source_of
from monitor.history.way_back import WayBack
from monitor.model.findings import Finding

WAY_BACK = WayBack("`monitor explain` shows how to restore it.")


def with_open_losses(snapshot: Snapshot, files: Sequence[Path], settings: Settings) -> Snapshot:
    """Add a finding for each lost partition that is neither back nor accepted. History that is unreadable adds none."""
    results, source = {result.name: result for result in snapshot.tables}, source_of(settings)
    # Only the history that saw a table last speaks for it.
    latest: dict[str, tuple[float, list[Finding]]] = {}
    for file in files:
        with suppress(*FAULTS), closing(Database(file, "ro")) as database:
            for name, record in database.records().items():
                is_newer = name not in latest or record.seen_at > latest[name][0]
                if is_newer and name in results and record.is_of(results[name].table, source):
                    latest[name] = record.seen_at, list(_findings(results[name], record, database))
    for name, (_, found) in latest.items():
        results[name] = replace(results[name], findings=[*found, *results[name].findings])
    return replace(snapshot, tables=list(results.values()))


def _findings(result: TableResult, record: Record, database: Database) -> Iterator[Finding]:
    if not (view := result.view):
        return
    closed_until = max(database.accepted_at(result.name), view.now - result.policy.history_after)
    losses = [loss for loss in database.losses(result.name) if loss.reported_at > closed_until]
    present = holdings_of(view.partitions, view.now) if losses else {}
    for loss in losses:
        for path, held in loss.partitions.items():
            if not is_back(held, present.get(path, NOTHING), record.is_stream):
                one = loss._replace(partitions={path: held})
                yield findings.of_loss(one, result.table, False, WAY_BACK, "monitor accept", view.zone)
