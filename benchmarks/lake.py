"""Lake tables of 100,000 live files, beside pyiceberg and deltalake: `python -m benchmarks lake`."""

import resource
import subprocess
from statistics import median

from benchmarks import lake_tables
from benchmarks.commands import RUNS, audit_cost, module
from benchmarks.measures import Target, show
from monitor.storage.local import LocalStorage
from tests.support.warehouse import Warehouse

FILES = 100_000
TABLES = {"iceberg": (lake_tables.Iceberg, "pyiceberg"), "delta": (lake_tables.Delta, "deltalake")}


class Recording(LocalStorage):
    def __init__(self):
        super().__init__()
        self.opened = []

    def read(self, path, limit):
        self.opened.append(path)
        return super().read(path, limit)


def lake(_warehouse, scratch):
    for format_, (kind, peer) in TABLES.items():
        table = kind(scratch / format_)
        table.fill(FILES)
        ours, theirs = _cpu_seconds((format_, peer), table.root)
        show(f"{format_}, cold read of the metadata", f"{ours:.1f} s of CPU; {peer} {theirs:.1f} s")
        yield Target(f"{format_}: cold read, times {peer}'s CPU", ours / theirs, at_most=1.5)
        audit = show(f"{format_}, monitor once, with its directories", audit_cost(scratch, FILES, table.root))
        yield Target(f"{format_}: monitor once, MB", audit.megabytes, at_most=400)
        unchanged, old = _files_opened_again(table)
        yield Target(f"{format_}: files opened by a repeat scan", unchanged, at_most=0)
        yield Target(f"{format_}: old files opened after a commit", old, at_most=0)


def _cpu_seconds(readers, root):
    """The readers take turns, so that a busy machine slows them alike. Start-up and imports count."""
    runs = {reader: [] for reader in readers}
    for _ in range(RUNS):
        for reader, seconds in runs.items():
            before = _children_cpu()
            assert int(subprocess.check_output(module("lake_read", reader, root))) == FILES
            seconds.append(_children_cpu() - before)
    return [median(seconds) for seconds in runs.values()]


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _files_opened_again(table):
    warehouse = Warehouse(with_metastore=False, targets=str(table.root))
    storage = warehouse.auditor.pool.storage = Recording()

    def opened():
        storage.opened.clear()
        [result] = warehouse.audit().tables
        assert result.totals.files == table.files
        return set(storage.opened)

    cold, unchanged = opened(), opened()
    table.commit(10)
    after_commit = opened()
    show("  files opened: cold, unchanged, after a commit", (len(cold), len(unchanged), len(after_commit)))
    return len(unchanged), len(after_commit & cold)
