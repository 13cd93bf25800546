"""Each way of losing data is reported, and each look-alike is not."""

import pytest
from hmsclient.genthrift.hive_metastore import ttypes

from monitor.audit.incidents.grouping import incidents_of
from monitor.report.incidents import record
from tests.checks.test_acid_compaction import acid_table, add_deltas
from tests.formats.lake.written import FORMATS, Lake, date, night
from tests.history.support import Watched, remove, trash
from tests.lab.catalog import ORC
from tests.support.hudi import hudi_table
from tests.support.warehouse import CLUSTER, DAY, HOUR, KIB, MIB, MINUTE, NOON, Warehouse, day, nightly_table

EMPTIED, MOST = [("emptied", "critical")], [("mostly-gone", "critical")]
REMOVED, CUT = [("periods-removed", "critical")], [("unusual-cut", "warning")]


def days(first, last):
    return [day(back) for back in range(first, last + 1)]


def rewrite(table, partitions, **load):
    for partition in partitions:
        table.remove(partition)
        table.load(partition, table.warehouse.now, **load)


def replace_with_empty(table):
    trash(table)
    table.mkdir("", table.warehouse.now)


def truncate(table):
    remove(table, days(1, 30))
    for partition in days(1, 30):
        table.mkdir(partition, table.warehouse.now)


def unregister(table, partitions):
    for partition in partitions:
        del table.registered[partition]


def move(table):
    table.rename(table.root, "/cold/facts")
    table.root, table.record.sd.location = "/cold/facts", f"{CLUSTER}/cold/facts"
    for partition in days(1, 30):
        table.register(partition)


def rename(table, to="renamed"):
    warehouse = table.warehouse
    table.rename(table.root, f"/wh/dwd.db/{to}")
    warehouse.drop(table)
    renamed = warehouse.table(f"dwd.{to}")
    for partition in days(1, 30):
        renamed.register(partition)


def swap(table):
    trash(table)
    table.warehouse.scan()
    for partition in days(1, 30):
        table.load(partition, table.warehouse.now)


def roll_up(table):
    remove(table, days(20, 30), unregister=True)
    table.load("dt=2026-04", table.warehouse.now, files=22)


def roll_up_over_two_scans(table):
    table.load("dt=2026-04", table.warehouse.now, files=22)
    table.warehouse.scan()
    remove(table, days(20, 30), unregister=True)


def split_into_hours(table):
    table.record.partitionKeys.append(ttypes.FieldSchema("hr", "string"))
    remove(table, days(1, 30), unregister=True)
    for partition in days(1, 30):
        for hour in ("00", "12"):
            table.load(f"{partition}/hr={hour}", table.warehouse.now, files=1)


def convert(table):
    table.record.sd.inputFormat = ORC
    rewrite(table, days(1, 30), size=10 * MIB)


def drop_daily(table):
    for back in (30, 29, 28):
        unregister(table, [day(back)])
        table.warehouse.scan(2, every=DAY / 2)


LOSSES = {
    "rm of the table": (trash, EMPTIED),
    "an empty directory in its place": (replace_with_empty, EMPTIED),
    "a few new files come back": (lambda t: (replace_with_empty(t), t.load(day(0), NOON)), EMPTIED),
    "truncate": (truncate, EMPTIED),
    "dropped with its data": (lambda t: (trash(t), t.warehouse.drop(t)), EMPTIED),
    "dropped, with its files left": (lambda t: t.warehouse.drop(t), [("dropped", "warning")]),
    "the newest period": (lambda t: remove(t, [day(1)]), REMOVED),
    "periods from the middle": (lambda t: remove(t, days(10, 12), unregister=True), REMOVED),
    "DROP PARTITION that leaves the files": (lambda t: unregister(t, [day(5)]), REMOVED),
    "an empty overwrite": (lambda t: rewrite(t, [day(5)], files=1, size=600), [("overwritten", "critical")]),
    "all but the last week": (lambda t: remove(t, days(8, 30)), MOST),
    "all but the last week, by DROP PARTITION": (lambda t: unregister(t, days(8, 30)), MOST),
    "a third of the oldest": (lambda t: remove(t, days(21, 30), unregister=True), CUT),
}
LOOK_ALIKES = {
    "retention": (lambda t: remove(t, [day(30)], unregister=True), "partitions-removed"),
    "weekly retention": (lambda t: remove(t, days(24, 30), unregister=True), "partitions-removed"),
    "compaction": (lambda t: rewrite(t, days(1, 30), files=1, size=380 * MIB), "partitions-rewritten"),
    "another codec": (lambda t: rewrite(t, days(1, 30), size=40 * MIB), "partitions-rewritten"),
    "a rerun": (lambda t: rewrite(t, [day(1)], size=190 * MIB), "partitions-rewritten"),
    "days merged into a month": (roll_up, "partitions-removed"),
    "days merged into a month, and removed later": (roll_up_over_two_scans, "partitions-removed"),
    "days split into hours": (split_into_hours, "keys-changed"),
    "another file format": (convert, "format-changed"),
    "retention by DROP PARTITION alone": (drop_daily, "partitions-removed"),
    "a move": (move, "moved"),
    "a rename": (rename, "moved"),
    "a swap": (swap, "partitions-rewritten"),
    "an unreadable table": (lambda t: t.storage.denied.add(t.root), None),
    "an unreadable partition": (lambda t: (t.storage.denied.add(t.path(day(1))), t.warehouse.restart()), None),
    "another target list": (lambda t: t.warehouse.configure(targets="ods.*"), None),
    "other labels": (lambda t: t.warehouse.configure(select_labels=["team=x"]), None),
    "more shards": (lambda t: t.warehouse.configure(scan={"shards": 1000}), None),
}


@pytest.mark.parametrize("while_stopped", [False, True])
@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_is_reported_once_by_the_second_scan_and_outlasts_a_restart(watched, table, name, while_stopped):
    cause, expected = LOSSES[name]
    cause(table)
    if while_stopped:
        watched.restart()
    assert watched.losses(1) == []
    assert watched.losses(1) == expected
    watched.restart()
    assert watched.losses(1) == expected


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_a_look_alike_is_at_most_a_change(watched, table, name):
    cause, kind = LOOK_ALIKES[name]
    cause(table)
    assert [watched.losses(1) for _ in range(4)] == [[]] * 4
    assert kind in watched.kinds() if kind else not watched.kinds()


def test_it_says_what_went_when_and_how_much(watched, table):
    remove(table, days(10, 12))
    [finding] = watched.scan(2)["dwd.facts"]
    assert finding.message == (
        "data was removed between 2026-05-20 12:10 and 2026-05-20 12:15 UTC: 1.2 GiB of 12 GiB, in 6 files, "
        "in 3 partitions, dt=2026-05-08 to dt=2026-05-10"
    )
    assert finding.evidence["lost_at"] == NOON + 15 * MINUTE


def test_a_loss_in_the_middle_of_a_scan(watched, table):
    table.load(day(1), NOON)
    watched.storage.before_listing[table.path(day(1))] = lambda: trash(table)
    assert watched.losses(3) == EMPTIED


def test_a_loss_is_judged_from_a_full_listing_also_where_old_periods_rest(watched):
    table = watched.table(keys=("dt", "hr"))
    for back in range(1, 31):
        table.load(f"{day(back)}/hr=00", night(back), files=1)
    watched.scan(2)
    for partition in list(table.registered):
        table.remove(f"{partition}/{watched.storage.list(table.path(partition)).names[0]}")
    assert watched.losses(every=1) == EMPTIED


@pytest.mark.parametrize("moved", ["/wh/dwd.db/facts", "/wh/dwd.db", "/wh"])
def test_without_a_metastore(tmp_path, moved):
    watched = Watched(tmp_path, with_metastore=False)
    table = nightly_table(watched)
    watched.scan()
    table.rename(moved, "/away/it")
    watched.restart()
    assert watched.losses() == watched.losses(1, every=3 * DAY) == EMPTIED
    table.rename("/away/it", moved)
    assert watched.losses(1) == []


@pytest.mark.parametrize(("name", "nights"), [("dwd.facts", range(100, 110)), ("tmp.x", [1, 2]), ("dwd.x_bak", [1, 2])])
def test_a_dormant_or_scratch_table_may_go(watched, name, nights):
    table = nightly_table(watched, nights, name)
    watched.scan()
    trash(table), watched.drop(table)
    assert (watched.losses(3), watched.kinds()) == ([], {"dropped"})


def test_a_table_renamed_into_another_shard_has_moved(watched):
    table = nightly_table(watched, range(1, 31))
    watched.configure(scan={"shard": 1, "shards": 2})
    assert watched.settings.scan.owns(table.name) and not watched.settings.scan.owns("dwd.renamed")
    watched.scan()
    rename(table, "renamed")
    assert (watched.losses(3), watched.kinds()) == ([], {"moved"})


def test_a_database_that_goes_is_one_incident(watched):
    tables = [nightly_table(watched, name=f"dwd.t{number}") for number in range(6)]
    watched.scan()
    trash(tables[0], "/wh/dwd.db")
    assert watched.losses() == EMPTIED * 6
    assert [len(record(incident)["tables"]) for incident in incidents_of(watched.audit())] == [6]


@pytest.mark.parametrize("is_swap", [False, True])
def test_a_twin_is_a_dropped_tables_new_name_only_if_it_has_just_got_the_files(watched, is_swap):
    old, new = watched.table("dwd.a"), watched.table("dwd.b")
    for back in range(1, 6):
        old.load(day(back), night(back))
        new.load(day(back), NOON if is_swap else night(back))
    watched.scan()
    if is_swap:
        trash(old), new.rename(new.root, old.root)
    else:
        trash(new)
    watched.drop(new)
    assert watched.losses() == ([] if is_swap else EMPTIED)


def test_a_dropped_table_whose_files_then_go_is_critical(watched, table):
    watched.drop(table)
    watched.scan(2)
    trash(table)
    assert watched.losses(1) == EMPTIED


def test_retention_that_is_configured_may_remove_most(watched, table):
    watched.configure(defaults={"retention": "7d"})
    remove(table, days(8, 30))
    assert watched.losses() == []
    remove(table, days(2, 7))
    assert watched.losses() == MOST


def test_retention_may_catch_up_once_it_is_a_habit(watched, table):
    for night_ in range(1, 40):
        watched.now = NOON + night_ * DAY
        table.load(day(1 - night_), watched.now - 10 * HOUR)
        if night_ <= 3:
            remove(table, [day(31 - night_)], unregister=True)
        watched.scan()
    remove(table, days(-8, 27), unregister=True)
    assert watched.losses() == []


def test_a_slow_deletion_is_no_retention(watched, table):
    for back in range(30, 22, -1):
        remove(table, [day(back)])
        found = watched.losses(1)
    assert set(found) == set(CUT)


def test_a_job_at_work_is_waited_for_but_not_for_ever(watched, table):
    remove(table, [day(1)])
    table.write("_temporary/0/task/part-0", MIB, watched.now)
    assert watched.losses(6) == []
    assert watched.losses(1, every=2 * HOUR) == REMOVED


@pytest.mark.parametrize("with_metastore", [True, False])
def test_a_job_that_makes_a_table_anew_is_waited_for(tmp_path, with_metastore):
    watched = Watched(tmp_path, with_metastore=with_metastore)
    table = nightly_table(watched)
    watched.scan()
    trash(table), watched.drop(table)
    table.write("_temporary/0/task/part-0", MIB, watched.now)
    assert watched.losses(6) == []
    assert watched.losses(1, every=2 * HOUR) == EMPTIED


def test_a_job_in_another_partition_is_not_waited_for(watched, table):
    remove(table, [day(5)])
    table.write(f"{day(1)}/_temporary/0/task/part-0", MIB, watched.now)
    assert watched.losses() == REMOVED


def test_a_table_that_empties_itself_each_night_is_waited_for_only_then(watched):
    table = watched.table(keys=())
    table.load("", NOON - DAY + HOUR)
    watched.scan()
    for night_ in range(3):
        watched.now = NOON + night_ * DAY
        watched.scan()
        replace_with_empty(table)
        assert watched.losses(8) == []
        table.load("", watched.now)
        assert watched.losses() == []
    watched.scan(every=8 * HOUR)
    replace_with_empty(table)
    assert watched.losses() == EMPTIED


def test_later_loads_do_not_cure_a_loss_and_it_ages_into_history(watched):
    table = watched.table(keys=())
    for back in range(1, 4):
        table.load("", NOON - back * DAY + 5 * HOUR)
    watched.scan()
    replace_with_empty(table)
    for _ in range(6):
        table.load("", watched.now)
        assert watched.losses(every=12 * HOUR) == EMPTIED
    assert watched.losses(every=DAY) == []


def test_a_loss_shrinks_and_ends_as_its_data_comes_back(watched, table):
    remove(table, days(3, 4))
    watched.scan(2)
    table.load(day(3), watched.now)
    assert [each.partition for each in watched.scan()["dwd.facts"]] == [day(4)]
    table.load(day(4), watched.now)
    assert watched.losses(1) == []
    assert "restored" in watched.kinds()


def test_a_loss_stays_while_the_table_cannot_be_read(watched, table):
    remove(table, [day(3)])
    watched.scan(2)
    watched.storage.denied.add(table.root)
    watched.restart()
    assert watched.losses() == REMOVED


def test_accepting_a_loss_does_not_hide_the_next(watched, table):
    rewrite(table, [day(3)], files=1, size=600)
    watched.scan(2)
    remove(table, [day(20)])
    watched.scan()
    assert watched.accept("dwd.facts")
    assert [each.partition for each in watched.scan(2)["dwd.facts"]] == [day(20)]


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("leaves_the_directory", [False, True])
def test_a_lake_table_whose_files_are_removed(watched, format_, leaves_the_directory):
    lake = Lake(watched, format_).nightly()
    watched.scan()
    (replace_with_empty if leaves_the_directory else trash)(lake.table)
    assert watched.losses() == EMPTIED


@pytest.mark.parametrize("format_", FORMATS)
def test_a_lake_table_may_be_compacted(watched, format_):
    lake = Lake(watched, format_).nightly(files=200, size=KIB)
    watched.scan()
    for back in range(1, 9):
        lake.writer.compact(watched.now, date(back))
    assert watched.losses() == []


@pytest.mark.parametrize(
    ("cause", "expected"),
    [
        (lambda table, _: replace_with_empty(table), EMPTIED),
        (lambda _, writer: writer.replace(NOON, {day(3): "a"}), REMOVED),
        (lambda _, writer: writer.commit(NOON, days(1, 8), size=100 * MIB), []),
    ],
)
def test_a_hudi_table(watched, cause, expected):
    table, writer = hudi_table(watched, night(9))
    for back in range(8, 0, -1):
        writer.commit(night(back), [day(back)])
    watched.scan()
    cause(table, writer)
    assert watched.losses() == expected


@pytest.mark.parametrize(("base", "expected"), [(600, EMPTIED), (500 * MIB, [])])
def test_a_transactional_table_gets_a_new_base(watched, base, expected):
    table = acid_table(watched)
    add_deltas(table, range(1, 9), 100 * MIB, NOON - 5 * HOUR)
    watched.scan()
    table.write("base_0000009/bucket_00000", base, watched.now)
    assert watched.losses() == expected


@pytest.mark.parametrize(
    ("written", "size", "found"), [(NOON - HOUR, 600, True), (night(5), 600, False), (NOON - HOUR, 50 * MIB, False)]
)
def test_one_look_shows_a_tiny_rewrite_of_a_closed_period(written, size, found):
    table = nightly_table(Warehouse(), [back for back in range(1, 15) if back != 5])
    table.load(day(5), written, files=1, size=size)
    assert table.verdicts("data-loss") == [("overwritten", "critical", day(5))] * found
    assert table.verdicts("data-loss", NOON + 8 * DAY) == []
