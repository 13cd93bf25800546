"""`--cache-dir` on a command, alone and beside a daemon."""

import sqlite3
from contextlib import closing

import pytest

from monitor.model.errors import ReadError
from tests.support.warehouse import DAY, MIB, MINUTE, NOON, Warehouse, day, nightly_table


@pytest.fixture(params=[True, False], ids=["metastore", "path"])
def table(request):
    return nightly_table(Warehouse(with_metastore=request.param), range(1, 61))


def command(table, folder, focus=None, **options):
    """Its results, and how many calls it made."""
    table.storage.calls.clear()
    with table.warehouse.new_auditor(cache_dir=folder, is_command=True, **options) as auditor:
        auditor.scan(focus=focus)
    return auditor.snapshot().tables, len(table.storage.calls)


def append(table, partition):
    name = next(iter(table.storage.find(table.path(partition)).children))
    table.storage.grow(table.path(f"{partition}/{name}"), MIB, table.warehouse.now)


def rows(file):
    with closing(sqlite3.connect(file)) as database:
        return list(database.iterdump())


def test_a_second_command_is_a_repeat_scan(table, tmp_path):
    [first], cold_calls = command(table, tmp_path)
    [second], calls = command(table, tmp_path)
    assert (second.totals, second.findings) == (first.totals, first.findings)
    assert calls < 9 < 60 < cold_calls


def test_a_command_learns_from_a_running_daemon_and_leaves_its_file_alone(table, tmp_path):
    table.warehouse.auditor = table.warehouse.new_auditor(cache_dir=tmp_path)
    totals = table.audit().totals
    before = rows(tmp_path / "warehouse-monitor-0.sqlite")
    table.warehouse.now += MINUTE
    [result], calls = command(table, tmp_path)
    assert (result.totals, calls < 9) == (totals, True)
    assert rows(tmp_path / "warehouse-monitor-0.sqlite") == before


def test_a_command_of_another_version_neither_uses_nor_discards_the_daemons_file(table, tmp_path, monkeypatch):
    table.warehouse.auditor = table.warehouse.new_auditor(cache_dir=tmp_path)
    table.audit()
    before = rows(tmp_path / "warehouse-monitor-0.sqlite")
    monkeypatch.setattr("monitor.audit.store.code_version", lambda: "another")
    assert command(table, tmp_path)[1] > 60
    assert rows(tmp_path / "warehouse-monitor-0.sqlite") == before


def test_another_user_starts_cold(table, tmp_path, monkeypatch):
    command(table, tmp_path)
    monkeypatch.setenv("HADOOP_USER_NAME", "somebody-else")
    assert command(table, tmp_path)[1] > 60


def test_a_command_reports_no_kept_figures_for_what_it_cannot_read(tmp_path):
    def refuse(*_):
        raise ReadError("connection refused")

    table = nightly_table(Warehouse())
    command(table, tmp_path)
    table.storage.list = refuse
    [result], _ = command(table, tmp_path)
    assert (result.status, result.view) == ("failed", None)


def test_the_gate_reads_afresh_and_does_not_narrow_the_cache(table, tmp_path):
    [before], _ = command(table, tmp_path)
    append(table, day(1))
    [gate], _ = command(table, tmp_path, day(1), trust="nothing")
    sizes = [next(each.contents.size for each in result.partitions if each.path == day(1)) for result in (before, gate)]
    assert sizes[1] == sizes[0] + MIB
    assert command(table, tmp_path)[1] < 9


def test_a_table_that_no_command_scans_is_forgotten_after_a_week(tmp_path):
    table = nightly_table(Warehouse())
    nightly_table(table.warehouse, name="dwd.other")
    command(table, tmp_path)
    table.warehouse.configure(targets=["dwd.facts"])
    for days, kept in ((6, 2), (8, 1)):
        table.warehouse.now = NOON + days * DAY
        command(table, tmp_path)
        assert sum('INTO "memories"' in row for row in rows(next(tmp_path.glob("*.sqlite")))) == kept
