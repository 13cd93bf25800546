"""Gives each open loss its finding, with a way back that is looked for again now and then."""

from collections.abc import Sequence
from datetime import tzinfo
from pathlib import Path

from monitor.config.settings import Settings
from monitor.history import findings
from monitor.history.listings import Listings
from monitor.history.record import Loss
from monitor.history.way_back import Search, WayBack
from monitor.judge.fixes.quoting import shell_word
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding
from monitor.model.location import Location
from monitor.model.tables import Table
from monitor.model.text import MINUTE, printable
from monitor.storage.workers.mapper import Mapper

SEARCH_AGAIN_AFTER = 10 * MINUTE
DEFINE_AGAIN = "Create the table again, and register its partitions."
REGISTER = "`monitor plan` prints the statements that register partitions again."


class Recovery:
    def __init__(self, pool: Mapper, settings: Settings, folder: Path) -> None:
        self._pool, self._folder = pool, folder.absolute()
        minutes = settings.site.get("fs.trash.interval", "")
        self._trash_interval = float(minutes) * MINUTE if minutes.replace(".", "", 1).isdecimal() else None
        self._found: dict[object, tuple[float, WayBack]] = {}
        # Tables that are lost together share one look at the trash.
        self._copies, self._listed_at = Listings(pool), 0.0

    def acceptance(self, table: str) -> str:
        return f"monitor accept {shell_word(printable(table))} --cache-dir {shell_word(printable(str(self._folder)))}"

    def forget_old(self, now: float) -> None:
        self._found = {key: each for key, each in self._found.copy().items() if now - each[0] < SEARCH_AGAIN_AFTER}
        if not self._found:
            self._copies = Listings(self._pool)

    def findings(
        self,
        table: Table,
        view: TableView | None,
        losses: Sequence[Loss],
        zone: tzinfo,
        now: float,
        has_left: bool = False,
    ) -> list[Finding]:
        made = []
        for loss in losses:
            # The commands depend on what is missing, and on which directories are there to restore into.
            key = table.full_name, loss.reason, loss.lost_at, len(loss.partitions), view and len(view.partitions)
            found = self._found.get(key)
            # The trash renames its folder at each checkpoint.
            has_moved = found and found[1].copy and Listings(self._pool).is_missing(found[1].copy)
            if not found or has_moved or now - found[0] >= SEARCH_AGAIN_AFTER:
                changed_after = found[0] if found and has_moved else loss.lost_at
                if self._listed_at <= changed_after or now - self._listed_at >= MINUTE:
                    self._copies, self._listed_at = Listings(self._pool), now
                found = self._found[key] = now, self._search(table, view, loss, has_left, zone)
            made.append(findings.of_loss(loss, table, has_left, found[1], self.acceptance(table.full_name), zone))
        return made

    def _search(self, table: Table, view: TableView | None, loss: Loss, has_left: bool, zone: tzinfo) -> WayBack:
        root = table.resolved or table.location
        if loss.reason == "dropped":
            return WayBack(f"Its files are at {root}. {DEFINE_AGAIN}")
        if view and (statement := view.format.time_travel(view, [*loss.partitions], loss.seen_at)):
            summary = "An older snapshot of the table has it until that snapshot expires, so pause the table's cleaner."
            return WayBack(summary, [f"spark-sql -e {shell_word(statement)}"])
        left = {each.path: each.contents for each in view.partitions} if view else {}
        if all(path in left and left[path].size == each.size for path, each in loss.partitions.items()):
            return WayBack(f"Its files are still in place. {REGISTER}")
        if not root or root.scheme != "hdfs":
            return WayBack("Look for it in the storage's own versions or backups.")
        way_back = Search(self._copies, Listings(self._pool), table, root, loss).run(self._trash_interval, zone)
        if not way_back.commands or table.origin == "path":
            return way_back
        if has_left:
            return way_back._replace(summary=f"{way_back.summary} {DEFINE_AGAIN}")
        if table.registers_in and not loss.partitions.keys() <= _registered(view, root):
            return way_back._replace(summary=f"{way_back.summary} {REGISTER}")
        return way_back


def _registered(view: TableView | None, root: Location) -> set[str]:
    if not view:
        return set()
    present = {each.path for each in view.facts.partitions if each.registered_in}
    return present | {each.path(root) for each in view.facts.missing} | set(view.facts.lost_names)
