"""History together with the gate, plans, priorities, incidents and other processes."""

import pytest

from monitor.audit.incidents.grouping import incidents_of
from monitor.audit.known import RULEBOOK
from monitor.audit.open_losses import with_open_losses
from monitor.audit.readiness import obstacles
from monitor.audit.selection import select
from monitor.history.file import HistoryFile
from monitor.judge.plan.plan import plan_of
from tests.formats.lake.written import Lake, date
from tests.history.support import TRASH, Watched, remove, trash
from tests.support.warehouse import DAY, HOUR, NOON, Warehouse, day, nightly_table

LOST, EMPTIED = [("periods-removed", "critical")], [("emptied", "critical")]


@pytest.fixture
def watch(tmp_path):
    made = []
    yield lambda **options: made.append(Watched(tmp_path, **options)) or made[-1]
    for each in made:
        each.history.close()


def as_a_command(watched, focus=None):
    auditor = Warehouse.new_auditor(watched, is_command=True)
    auditor.scan(focus=focus)
    return with_open_losses(auditor.snapshot(), [watched.history.path], watched.settings)


@pytest.mark.parametrize("ending", ["restored", "accepted", "aged"])
def test_the_gate_stays_shut_while_part_of_a_partition_is_lost(watched, ending):
    def gate(back):
        return obstacles(select(as_a_command(watched, day(back)), day(back)).tables[0], day(back))

    table = nightly_table(watched, range(1, 31), files=10)
    watched.scan()
    paths = [f"{day(2)}/{name}" for name in watched.storage.list(table.path(day(2))).names[1:] if "SUCCESS" not in name]
    for path in paths[1:]:
        trash(table, path)
    assert watched.losses() == LOST
    watched.now += 2 * HOUR
    assert (["data-loss" in each for each in gate(2)], gate(1)) == ([True], [])
    if ending == "restored":
        for path in paths[1:]:
            table.rename(TRASH + table.path(path), table.path(path))
    elif ending == "accepted":
        watched.accept(table.name)
    watched.now += 60 * DAY if ending == "aged" else 2 * HOUR
    assert gate(2) == []


def test_a_plan_expires_no_snapshot_while_a_loss_is_open(watched):
    def steps():
        tables = [(each.view, each.active_findings) for each in as_a_command(watched).tables]
        return plan_of(tables, "spark", None, lambda targets: [None] * len(targets), RULEBOOK).steps

    lake = Lake(watched, "iceberg").nightly(range(150, 0, -1))
    watched.scan()
    lake.writer.overwrite(watched.now + 1, date(3), files=0, size=0)
    assert (watched.losses(), steps()) == (LOST, [])
    watched.accept("lake.t")
    assert "expire_snapshots" in str(steps())


def test_a_command_never_keeps_a_daemon_from_its_file(watched, table):
    trash(table, day(3))
    assert watched.losses() == LOST
    watched.history.close()
    command = HistoryFile(watched.folder, watched.settings, "command")
    watched.restart()
    command.close()
    assert watched.losses() == LOST


def test_a_command_on_a_namesake_leaves_a_stopped_daemons_record_alone(watched, table):
    trash(table, day(3))
    assert watched.losses() == LOST
    watched.history.close()
    other = Warehouse(watched.now, with_metastore=False, targets="hdfs://sim/copy")
    other.table("dwd.facts", root="/copy/dwd.db/facts").load(day(1), NOON - DAY)
    history = HistoryFile(watched.folder, other.settings, "command")
    other.new_auditor(history=history, is_command=True).scan()
    history.close()
    watched.restart()
    assert watched.losses() == LOST


def test_a_loss_outlasts_a_new_metastore_server(watch):
    watched = watch(metastore={"uris": ["thrift://127.0.0.1:1"]})
    table, _ = nightly_table(watched), nightly_table(watched, name="dwd.other")
    watched.scan()
    trash(table), watched.drop(table)
    assert watched.losses() == EMPTIED
    watched.configure(metastore={"uris": ["thrift://127.0.0.1:1", "thrift://127.0.0.1:2"]})
    assert watched.losses() == EMPTIED


def test_a_loss_outlasts_a_view_of_the_same_name(watched, table):
    trash(table)
    assert watched.losses() == EMPTIED
    table.record.tableType, table.record.sd.location = "VIRTUAL_VIEW", None
    assert watched.losses() == EMPTIED


def test_a_dropped_table_keeps_the_priority_that_its_property_gave(watch):
    watched = watch(defaults={"priority_from": "property:tier"})
    table, _ = nightly_table(watched, parameters={"tier": "high"}), nightly_table(watched, name="dwd.other")
    watched.scan()
    watched.restart()
    watched.drop(table)
    assert watched.losses() == [("dropped", "critical")]


@pytest.mark.parametrize(("removed", "verdict"), [(28, EMPTIED), (2, [("dropped", "warning")])])
def test_a_dropped_table_pages_if_most_of_its_files_went_too(watched, table, removed, verdict):
    nightly_table(watched, name="dwd.other")
    watched.drop(table)
    remove(table, [day(back) for back in range(2, 2 + removed)])
    assert watched.losses() == verdict


def test_accepting_names_every_loss_that_it_ends(watched, table):
    for back in 3, 5:
        trash(table, day(back))
        watched.scan(2)
    assert [day(back) in what for back, (_, what) in zip((3, 5), watched.accept(table.name), strict=True)] == [True] * 2


def test_depends_on_says_which_of_several_losses_came_first(watch):
    watched = watch(tables={"dwd.o": {"depends_on": ["ods.o"]}, "ads.o": {"depends_on": ["dwd.o"]}})
    tables = [nightly_table(watched, range(1, 31), name=name) for name in ("ods.o", "dwd.o", "ads.o", "zz.unrelated")]
    watched.scan()
    for table in tables:
        trash(table, day(3))
    watched.scan(2)
    [incident] = incidents_of(watched.auditor.snapshot())
    assert (incident.first.name, len(incident.faults)) == ("ods.o", 4)


def test_changes_give_the_severities_that_were_reported(watch):
    watched = watch(tables={"dwd.high": {"priority": "high"}})
    nightly_table(watched, range(4, 31), name="dwd.high")
    nightly_table(watched, range(4, 31), name="dwd.retired", parameters={"deprecated": "true"})
    watched.scan(2)
    assert [(each.table, each.severity) for each in watched.changes().incidents] == [("dwd.high", "critical")]


@pytest.mark.parametrize(("name", "new_place"), [("dwd.tmp_x", None), ("dwd.facts", "/wh/dwd.db/renamed")])
def test_with_no_metastore_a_move_or_dropped_scratch_ends_in_no_warning(watch, name, new_place):
    watched = watch(with_metastore=False)
    table, _ = nightly_table(watched, name=name), nightly_table(watched, name="dwd.other")
    watched.scan()
    table.rename(table.root, new_place) if new_place else table.remove(table.root)
    watched.scan(3)
    assert {each.severity for result in watched.auditor.snapshot().tables for each in result.findings} == {"info"}


@pytest.mark.parametrize(("strays", "verdict"), [([47], []), ([47, 60], []), (range(35, 50), LOST)])
def test_retention_is_still_retention_beside_the_days_that_it_once_missed(watched, strays, verdict):
    table = nightly_table(watched, [*range(1, 31), *strays])
    watched.scan()
    watched.now += DAY
    table.load(day(0), watched.now - 10 * HOUR)
    remove(table, [day(30)], unregister=True)
    assert watched.losses() == verdict


def test_an_incident_that_is_still_open_is_told_by_what_is_still_wrong(watched):
    table = nightly_table(watched, range(2, 31))
    watched.scan()
    trash(table, day(5))
    assert watched.losses() == LOST
    table.rename(TRASH + table.path(day(5)), table.path(day(5)))
    assert watched.losses() == []
    [incident] = watched.changes().incidents
    assert (incident.severity, incident.checks[0], incident.closed) == ("warning", "stale-table", None)


def test_losses_that_were_restored_never_become_a_habit(watched, table):
    for number in range(3):
        table.load(day(-number), watched.now)
        old = [day(back) for back in range(4, 31)]
        for path in old:
            trash(table, path)
        assert watched.losses() == [("mostly-gone", "critical")]
        for path in old:
            table.rename(TRASH + table.path(path), table.path(path))
        assert watched.losses() == []
        watched.now += DAY


def test_a_weekly_cleaner_keeps_its_pace_although_its_last_run_was_seen_late(watched):
    table = nightly_table(watched, range(1, 61))
    watched.scan()
    for number in range(1, 15):
        watched.now = NOON + number * DAY
        table.load(day(1 - number), watched.now - 10 * HOUR)
        if number % 7 == 0:
            remove(table, [day(60 - number + back) for back in range(1, 8)], unregister=True)
        assert 5 < number < 11 or watched.losses() == []


def test_with_no_metastore_a_lost_table_keeps_the_finding_that_its_directory_is_gone(watch):
    watched = watch(with_metastore=False)
    table, _ = nightly_table(watched), nightly_table(watched, name="dwd.other")
    watched.scan()
    trash(table)
    assert watched.losses() == EMPTIED
    assert [each.severity for each in watched.scan(check="missing-location")[table.name]] == ["warning"]


def test_a_twin_that_the_same_first_scan_read_a_moment_later_has_not_taken_the_data(watched):
    table, twin = map(watched.table, ("dwd.a", "dwd.b"))
    for back in range(1, 9):
        table.load(day(back), NOON - back * DAY), twin.load(day(back), NOON - back * DAY)
    watched.scan()
    with watched.history.transaction() as database:
        database.connection.execute(
            "UPDATE tables SET first_seen = first_seen + 1 WHERE name = ?", [twin.name.encode()]
        )
    watched.restart()
    table.remove(table.root), watched.drop(table)
    assert watched.losses() == EMPTIED
