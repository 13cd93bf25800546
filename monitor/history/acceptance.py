"""A person says that a loss, or a changed column, was meant."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from monitor.config.globs import Globs
from monitor.history.database import Database
from monitor.history.file import FAULTS
from monitor.history.findings import amount_of
from monitor.history.record import Change
from monitor.judge.checks import data_loss, schema_change
from monitor.model.errors import ReadError
from monitor.model.text import printable

CHECKS = (data_loss.CHECK.name, schema_change.CHECK.name)


def accept_in(file: Path, targets: Sequence[str], now: float) -> list[tuple[str, str]]:
    """Accept what has been reported of these tables, and say what. A loss that is yet to be reported stays."""
    globs = Globs(targets)
    try:
        with closing(Database(file)) as database, database.connection:
            reported = [
                (name, each) for name, each in database.episodes(now) if each.check in CHECKS and not each.closed
            ]
            chosen = [(name, each) for name, each in reported if printable(name) in targets or globs.matching(name)]
            accepted = [(name, each.message) for name, each in chosen if each.check != data_loss.CHECK.name]
            # Several losses of one kind share an episode.
            for name in dict.fromkeys(name for name, _ in chosen):
                accepted += [(name, f"{each.reason}, {amount_of(each)}") for each in database.losses(name)]
            for name, episode in chosen:
                database.accept(name, now)
                database.add_changes(name, [Change(now, "accepted", f"{episode.check}/{episode.reason} was accepted")])
            return accepted
    except FAULTS as error:
        raise ReadError(f"cannot write the history in {file}: {error}") from None
