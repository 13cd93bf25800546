"""No alarm is raised from kept facts."""

import pytest

from monitor.history.file import HistoryFile
from tests.audit.test_command_store import append, command
from tests.scan.test_resting import INTERVAL, cold, listed, regional_table
from tests.support.warehouse import DAY, HOUR, MIB, NOON, Warehouse, day, nightly_table


def alarms(result):
    return {(each.check, each.reason) for each in result.findings if each.severity != "info"}


def test_a_writer_that_appends_each_hour_raises_nothing_and_costs_no_cold_scan():
    table = nightly_table(Warehouse(defaults={"freshness": "2h"}), range(1, 61))
    append(table, day(1))
    table.audit()
    for step in range(1, 145):
        table.warehouse.now = NOON + step * INTERVAL
        if step % 12 == 0:
            append(table, day(1))
        assert len(listed(table)) < 10
        assert alarms(table.warehouse.auditor.snapshot().tables[0]) == set()


def test_an_alarm_about_the_whole_table_is_held_against_all_of_it():
    table = Warehouse(defaults={"freshness": "11h"}, scan={"relist_after": "3650d"}).table(keys=("shop",))
    for hours in range(10, 20):
        table.load(f"shop=s{hours}", NOON - hours * HOUR)
    assert table.alarms() == set()
    append(table, "shop=s19")
    assert table.alarms(NOON + 2 * HOUR) == alarms(cold(table)) == set()
    assert table.alarms(NOON + 12 * HOUR) == {("stale-table", "freshness")}


def test_a_true_alarm_is_confirmed_once_and_an_append_ends_it():
    table = nightly_table(Warehouse(defaults={"freshness": "11h"}, scan={"relist_after": "3650d"}))
    table.audit()
    assert set(listed(table, NOON + 2 * HOUR)) == {day(back) for back in range(1, 15)}
    assert table.alarms() == {("stale-table", "freshness")}
    assert listed(table) == [day(1)]
    append(table, day(1))
    assert table.alarms() == set()


def test_a_warning_about_one_partition_has_few_other_partitions_listed(warehouse):
    table = regional_table(warehouse)
    table.audit()
    table.load(f"{day(1)}/region=eu", NOON - 5 * HOUR, files=200, size=10 * MIB)
    assert len({path for path in listed(table) if "/" in path}) <= 4
    assert [severity for _, severity, _ in table.verdicts("small-files")] == ["warning"]


def test_a_critical_finding_ends_at_the_scan_after_a_fix_that_moves_no_time(warehouse):
    table, newest = regional_table(warehouse), f"{day(2)}/region=eu"
    table.load(newest, NOON - 34 * HOUR, files=300, size=1000)
    assert ("critical", newest) in [verdict[1:] for verdict in table.verdicts("small-files")]
    for name in table.storage.find(table.path(newest)).children:
        table.storage.grow(table.path(f"{newest}/{name}"), 200 * MIB, NOON - 34 * HOUR)
    assert table.verdicts("small-files") == []


@pytest.mark.parametrize("with_metastore", [True, False])
def test_a_command_confirms_an_alarm_once(with_metastore, tmp_path):
    table = nightly_table(Warehouse(with_metastore=with_metastore, defaults={"freshness": "11h"}), range(1, 61))
    command(table, tmp_path)
    table.warehouse.now += 2 * HOUR
    ([first], first_calls), ([second], second_calls) = command(table, tmp_path), command(table, tmp_path)
    assert alarms(first) == alarms(second) == {("stale-table", "freshness")}
    assert second_calls < 9 < 60 < first_calls


def test_a_plan_reads_afresh_every_table_that_has_a_finding(warehouse, tmp_path):
    unwell, _ = nightly_table(warehouse), nightly_table(warehouse, name="dwd.well")
    unwell.load(day(5), NOON - 4 * DAY, files=200, size=MIB)
    [before, _], _ = command(unwell, tmp_path)
    append(unwell, day(9))
    [after, _], _ = command(unwell, tmp_path, trust="healthy")
    assert after.totals.size == before.totals.size + MIB
    assert not [path for _, path in unwell.storage.calls if "well/" in path]


def test_files_that_move_into_a_resting_period_do_not_look_like_a_loss(warehouse, tmp_path):
    table, source, target = regional_table(warehouse), f"{day(2)}/region=eu", f"{day(20)}/region=mars"
    table.mkdir(target, NOON - 19 * DAY)
    warehouse.auditor = warehouse.new_auditor(history=HistoryFile(tmp_path, warehouse.settings))
    size = table.audit().totals.size
    for name in list(table.storage.find(table.path(source)).children):
        table.rename(f"{source}/{name}", f"{target}/{name}")
    assert table.audit(NOON + 1).totals.size < size
    result = table.audit(NOON + 2)
    assert result.totals.size == size
    assert "periods-removed" not in [each.reason for each in result.findings]
