"""Losses and their look-alikes on tables that are not a nightly series of dates."""

import pytest

from tests.checks.test_acid_compaction import acid_table, add_deltas
from tests.formats.lake.written import FORMATS, Lake, date, night
from tests.history.support import remove, trash
from tests.history.test_losses import EMPTIED, MOST, REMOVED, replace_with_empty, rewrite
from tests.support.hudi import hudi_table
from tests.support.warehouse import DAY, GIB, HOUR, MIB, MINUTE, NOON, day, nightly_table


@pytest.mark.parametrize(
    ("sizes", "removed", "expected"),
    [
        ([900, 100, 100], [0], MOST),
        ([100, 900, 100], [1], MOST),
        ([100, *[10] * 30], range(1, 31), MOST),
        ([100, 100, 100], [0], []),
    ],
)
def test_files_of_unlike_sizes_are_removed(watched, sizes, removed, expected):
    table = watched.table(keys=())
    for number, size in enumerate(sizes):
        table.write(f"{number}.parquet", size * MIB, NOON - 5 * HOUR + number * MINUTE)
    watched.scan()
    remove(table, [f"{number}.parquet" for number in removed])
    assert watched.losses() == expected


def test_small_files_may_go_a_scan_after_their_merged_copy_came(watched):
    table = watched.table(keys=())
    table.load("", NOON - 5 * HOUR, files=40, size=10 * MIB)
    small = watched.storage.list(table.root).names
    table.load("", NOON, files=1, size=150 * MIB)
    watched.scan()
    remove(table, small)
    assert watched.losses() == []


@pytest.mark.parametrize("keeps", [0, -1])
def test_the_copy_that_a_rerun_appended_may_be_removed(watched, keeps):
    table = nightly_table(watched, range(2, 15))
    for run in range(2):
        table.load(day(1), night(1) + run * HOUR, size=(200 + run) * MIB)
    watched.scan()
    files = watched.storage.list(table.path(day(1)))
    kept = sorted(files.times)[keeps]
    remove(table, [f"{day(1)}/{name}" for name, time in zip(files.names, files.times, strict=True) if time != kept])
    assert watched.losses() == []


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize(("kind", "expected"), [("compact", False), ("overwrite", True)])
def test_compaction_of_upserts_keeps_only_the_latest_rows(watched, format_, kind, expected):
    lake = Lake(watched, format_).nightly(range(8, 1, -1))
    for hour in range(20):
        lake.writer.load(NOON - DAY + hour * HOUR, date(1), 1, 20 * MIB)
    watched.scan()
    latest = lake.writer.new_file(watched.now + 1, date(1), 20 * MIB, compacted=kind == "compact")
    lake.writer.commit(watched.now + 1, kind, [latest], lake.writer.files_of(date(1)))
    assert bool(watched.losses()) == expected


def test_compaction_of_a_transactional_tables_updates(watched):
    table = acid_table(watched)
    add_deltas(table, range(1, 21), 100 * MIB, NOON - 5 * HOUR)
    watched.scan()
    table.write("base_0000020/bucket_00000", 100 * MIB, watched.now)
    assert watched.losses() == []


def test_compaction_of_hudis_logs(watched):
    table, writer = hudi_table(watched, night(9), merge_on_read=True)
    base = writer.commit(night(3), [day(3)])
    for hour in range(1, 16):
        writer.commit(night(3) + hour * HOUR, [day(3)], logs_on=base)
    watched.scan()
    writer.action = "commit"
    writer.commit(watched.now + 1, [day(3)])
    assert (table.audit().totals.files, watched.losses()) == (1, [])


@pytest.mark.parametrize(("tenant", "is_lost"), [("c", False), ("b", True)])
def test_tenants_that_are_loaded_one_after_another(watched, tenant, is_lost):
    table = watched.table(keys=("tenant",))
    for hour, (name, size) in enumerate({"a": GIB, "b": GIB, "c": MIB, "d": GIB, "e": GIB}.items()):
        table.load(f"tenant={name}", NOON - (10 - hour) * HOUR, size=size)
    watched.scan()
    remove(table, [f"tenant={tenant}"], unregister=True)
    assert bool(watched.losses()) == is_lost


@pytest.mark.parametrize("every", [HOUR, 6 * HOUR, 7 * DAY])
def test_a_table_that_is_emptied_and_loaded_again_on_any_timetable(watched, every):
    table = watched.table(keys=())
    for run in range(5):
        watched.now = NOON + run * every
        replace_with_empty(table)
        assert not watched.losses(3) or run < 2
        table.load("", watched.now)
        watched.scan()
    watched.now = NOON + 5 * every
    replace_with_empty(table)
    assert watched.losses(every=3 * HOUR) == EMPTIED


def test_a_landing_table_whose_loads_are_moved_on_becomes_a_habit(watched):
    table, reported = watched.table(), []
    for number in range(6):
        watched.now = NOON + number * DAY
        table.load(day(1 - number), watched.now)
        watched.scan(2, every=2 * HOUR)
        remove(table, [day(1 - number)], unregister=True)
        reported.append(bool(watched.losses()))
        watched.accept(table.name)
        watched.restart()
    assert reported == [True] * 3 + [False] * 3
    for number in range(6, 9):
        watched.now = NOON + number * DAY
        table.load(day(1 - number), watched.now)
        watched.scan()
    trash(table)
    assert watched.losses() == EMPTIED


@pytest.mark.parametrize(
    ("name", "policy", "nights", "expected"),
    [
        ("iot.sensor_temp", {}, 30, REMOVED),
        ("dwd.orders_temp", {}, 3, []),
        ("temp.orders", {}, 30, []),
        ("tmp.orders", {"priority": "high"}, 30, REMOVED),
        ("crm.accounts_old", {"freshness": "3d"}, 30, REMOVED),
    ],
)
def test_a_name_does_not_make_scratch_of_a_table_that_is_relied_on(watched, name, policy, nights, expected):
    watched.configure(defaults=policy)
    table = nightly_table(watched, range(1, nights + 1), name)
    watched.scan()
    remove(table, [day(2)])
    assert watched.losses() == expected


def test_a_table_that_keeps_only_its_latest_snapshot(watched):
    table = nightly_table(watched, [1])
    watched.scan()
    for number in range(1, 5):
        watched.now = NOON + number * DAY
        watched.scan()
        table.load(day(1 - number), watched.now)
        remove(table, [day(2 - number)], unregister=True)
        assert watched.losses() == []
    rewrite(table, [day(-3)], files=1, size=600)
    assert watched.losses(every=2 * HOUR) == EMPTIED
