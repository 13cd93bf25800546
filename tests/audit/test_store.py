"""`--cache-dir`."""

import os
import pickle
import sqlite3
import time
import zlib
from contextlib import closing
from functools import partial
from random import Random

import pytest

from monitor.audit import encoding
from monitor.audit.auditor import Auditor
from monitor.config.loader import with_flags
from monitor.demo import warehouse as demo
from monitor.model.errors import ReadError
from monitor.report import json_report
from monitor.report.html import page
from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, NOON, Warehouse, day, nightly_table

COMPLAINT = "cannot use the cache"


@pytest.fixture(params=[True, False], ids=["metastore", "path"])
def table(request, tmp_path):
    """One that has a fault, and has been scanned into the cache."""
    table = nightly_table(Warehouse(with_metastore=request.param), range(1, 61))
    table.write(f"{day(2)}/part-empty.parquet", 0, NOON - DAY)
    restart(table, tmp_path)
    assert table.alarms()
    return table


def restart(table, folder):
    table.warehouse.auditor.close()
    table.warehouse.auditor = table.warehouse.new_auditor(cache_dir=folder)
    table.storage.calls.clear()


def verdict(result):
    return result.status, result.totals, result.findings


def cache_file(folder):
    return next(folder.glob("*.sqlite"))


def test_the_first_scan_after_a_restart_is_a_repeat_scan(table, tmp_path):
    before = verdict(table.audit())
    restart(table, tmp_path)
    snapshot = table.warehouse.auditor.snapshot()
    assert [(each.status, each.findings) for each in snapshot.tables] == [("pending", before[-1])]
    assert "dwd.facts" in page.render(snapshot)
    assert verdict(table.audit()) == before
    assert len(table.storage.calls) < 9


def test_a_restart_trusts_an_entry_no_longer_than_memory_would(table, tmp_path):
    size = table.audit().totals.size
    name = next(iter(table.storage.find(table.path(day(9))).children))
    table.storage.grow(table.path(f"{day(9)}/{name}"), MIB, NOON)
    for step in range(1, 7):
        restart(table, tmp_path)
        result = table.audit(NOON + step * HOUR)
        assert len(table.storage.calls) < 30
    assert result.totals.size == size + MIB


def test_a_change_that_was_seen_but_not_yet_written_is_not_lost(table, tmp_path):
    names = {back: next(iter(table.storage.find(table.path(day(back))).children)) for back in range(3, 61)}
    for back, name in names.items():
        table.storage.grow(table.path(f"{day(back)}/{name}"), MIB, NOON - HOUR)
    size = table.audit().totals.size
    seen = table.audit(NOON + 9 * MINUTE).totals.size
    restart(table, tmp_path)
    assert table.audit().totals.size == seen > size


def test_known_tables_stay_known_through_a_start_in_an_outage(table, tmp_path):
    def refuse(*_):
        raise ReadError("connection refused")

    _, totals, findings = verdict(table.audit())
    restart(table, tmp_path)
    table.storage.list = table.warehouse.metastore.databases = table.warehouse.metastore.partition_names = refuse
    assert verdict(table.audit()) == ("failed", totals, findings)


def test_a_table_that_went_while_the_daemon_was_down_is_gone(table, tmp_path):
    table.remove(table.root)
    for _ in range(2):
        restart(table, tmp_path)
        assert table.alarms() == {("missing-location", "table-missing")}


def test_new_thresholds_apply_to_cached_partitions(table, tmp_path):
    table.warehouse.configure(defaults={"small_file_warning": "1GiB"})
    restart(table, tmp_path)
    assert table.audit().totals.small_files == 121


def overwrite(folder, monkeypatch):
    cache_file(folder).write_bytes(Random(0).randbytes(50_000))


def cut_short(folder, monkeypatch):
    os.truncate(cache_file(folder), 6000)


def flip_a_bit(folder, monkeypatch):
    with closing(sqlite3.connect(cache_file(folder))) as database, database:
        [(data,)] = database.execute("SELECT memory FROM memories")
        database.execute("UPDATE memories SET memory = ?", (data[:900] + bytes([data[900] ^ 1]) + data[901:],))


def upgrade(folder, monkeypatch):
    monkeypatch.setattr("monitor.audit.store.code_version", lambda: "another")


def put_a_folder_in_its_place(folder, monkeypatch):
    file = cache_file(folder)
    file.unlink()
    file.mkdir()


def fill_the_disk(folder, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        database = real(*arguments, **options)
        database.execute("PRAGMA max_page_count = 6")
        return database

    cache_file(folder).unlink()
    monkeypatch.setattr(sqlite3, "connect", connect)
    monkeypatch.setattr(zlib, "compress", partial(lambda data, level, real: real(data, 0), real=zlib.compress))


@pytest.mark.parametrize("harm", [overwrite, cut_short, flip_a_bit, upgrade, put_a_folder_in_its_place, fill_the_disk])
def test_a_bad_cache_costs_a_cold_scan_and_one_line(table, tmp_path, harm, monkeypatch, caplog):
    before = verdict(table.audit())
    table.warehouse.auditor.close()
    harm(tmp_path, monkeypatch)
    restart(table, tmp_path)
    assert verdict(table.audit()) == verdict(table.audit()) == before
    assert len(table.storage.calls) > 60
    assert caplog.text.count(COMPLAINT) == 1


@pytest.mark.parametrize(
    "name", ["builtins\nprint", "monitor.scan.cache\nzlib.crc32", "monitor.scan.cache\nnext_refresh"]
)
def test_only_the_monitors_own_records_are_read_back(name):
    with pytest.raises(pickle.UnpicklingError, match="not one of the monitor's records"):
        encoding.decode(zlib.compress(f"c{name}\n.".encode()))


def test_every_format_and_finding_of_the_demo_survives_a_restart(tmp_path, caplog):
    settings, now = with_flags(demo.CONFIG, {}), time.time()
    metastore, reports = demo.build(tmp_path / "demo", now, settings.zone), []
    for _ in range(2):
        with Auditor(settings, metastore=metastore, clock=lambda: now, cache_dir=tmp_path / "cache") as auditor:
            auditor.scan()
        records = [json_report.table_record(each, with_partitions=True) for each in auditor.snapshot().tables]
        reports.append([record | {"last_success": None} for record in records])
    assert reports[0] == reports[1]
    assert auditor.meter.totals("cache")["hit"] > 0
    assert COMPLAINT not in caplog.text


@pytest.mark.parametrize(("age", "severity", "ending"), [(1, "warning", "it was being written"), (100, "info", "UTC")])
def test_a_table_removed_during_a_restart_is_judged_by_its_stored_facts(tmp_path, age, severity, ending):
    table = nightly_table(Warehouse(with_metastore=False), range(age, age + 14))
    restart(table, tmp_path)
    table.audit()
    restart(table, tmp_path)
    table.storage.remove(table.root, NOON)
    [finding] = table.audit().findings
    assert (finding.reason, finding.severity) == ("table-missing", severity)
    assert finding.message.endswith(ending)


def test_the_cache_is_private_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "warehouse-monitor-0.sqlite").touch(0o644)
    table = nightly_table(Warehouse())
    restart(table, tmp_path)
    table.audit()
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}
