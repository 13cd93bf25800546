"""A warehouse in memory, watched by a daemon that keeps history."""

from monitor.audit.changes import Query, read
from monitor.history.acceptance import accept_in
from monitor.history.file import HistoryFile
from tests.support.warehouse import DAY, MINUTE, Warehouse

TRASH = "/user/etl/.Trash/Current"


class Watched(Warehouse):
    def __init__(self, folder, **options):
        self.folder, self.history = folder, None
        super().__init__(**options)

    def new_auditor(self, **options):
        if self.history:
            self.history.close()
        self.history = HistoryFile(self.folder, self.settings)
        return super().new_auditor(history=self.history, **options)

    def restart(self):
        self.auditor = self.new_auditor()

    def scan(self, times=1, check="data-loss", every=5 * MINUTE):
        """The last scan's findings of one check, by table."""
        for _ in range(times):
            snapshot = self.audit(self.now + every)
        assert not [error for table in snapshot.tables for error in table.errors if "internal error" in error]
        found = {table.name: [each for each in table.findings if each.check == check] for table in snapshot.tables}
        return {name: findings for name, findings in found.items() if findings}

    def losses(self, times=2, **options):
        found = self.scan(times, **options)
        assert not self.history.problem
        return [(each.reason, each.severity) for findings in found.values() for each in findings]

    def changes(self, days=7, **query):
        return read([self.history.path], Query(self.now - days * DAY, **query), self.now)

    def kinds(self):
        return {each.kind for each in self.changes().changes if not each.kind.startswith("finding")}

    def accept(self, table):
        return accept_in(self.history.path, [table], self.now)

    def drop(self, table):
        database, name = table.name.split(".")
        del self.metastore.records[database][name]


def remove(table, partitions, unregister=False):
    for partition in partitions:
        table.remove(partition)
        if unregister:
            del table.registered[partition]


def trash(table, path=""):
    table.rename(table.path(path), TRASH + table.path(path))
