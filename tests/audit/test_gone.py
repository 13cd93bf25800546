"""A table whose directory goes away, between scans or during one."""

import json

import pytest

from monitor.report import digest, json_report
from tests.support.warehouse import CLUSTER, DAY, HOUR, MIB, NOON, Warehouse, day, nightly_table

MISSING = ("missing-location", "table-missing")


@pytest.fixture
def bare():
    return Warehouse(with_metastore=False)


def by_name(warehouse, now=None):
    return {result.name: result for result in warehouse.audit(now).tables}


@pytest.mark.parametrize("moved", ["/wh/dwd.db/facts", "/wh/dwd.db", "/wh"])
def test_a_table_that_was_being_written_is_a_warning_for_a_day(bare, moved, caplog):
    table = nightly_table(bare)
    table.audit()
    table.rename(moved, "/trash/it")
    for later in (HOUR, 2 * HOUR, DAY):
        assert table.alarms(NOON + later) == {MISSING}
    [record] = json.loads(json_report.render(bare.audit(), with_partitions=True))["tables"]
    assert (record["status"], record["files"], record["gone_since"]) == ("ok", 0, "2026-05-20T13:00:00+00:00")
    assert caplog.text.count("dwd.facts is gone") == 1
    assert by_name(bare, NOON + DAY + HOUR) == {}


@pytest.mark.parametrize(("days", "health"), [(range(400, 414), "gone"), (range(10, 24), "warning")])
def test_an_old_table_is_a_warning_only_if_it_had_findings(bare, days, health):
    table = nightly_table(bare, days, files=20, size=MIB)
    table.audit()
    table.remove(table.root)
    assert digest.health(table.audit()) == health


def test_a_table_that_comes_back_is_audited_again(bare):
    table = nightly_table(bare)
    table.audit()
    table.rename(table.root, "/trash/it")
    table.audit()
    table.rename("/trash/it", table.root)
    result = table.audit()
    assert (result.gone_since, result.findings, result.totals.files) == (None, [], 28)


def test_a_gone_table_outlasts_a_reload_and_can_be_silenced(bare):
    table = nightly_table(bare)
    table.audit()
    table.remove(table.root)
    earlier = bare.audit()
    bare.configure(silences=[{"table": "dwd.facts", "reason": "Retired."}])
    bare.auditor = bare.new_auditor(earlier=earlier)
    assert [finding.silenced for finding in table.findings(now=NOON + HOUR)] == ["Retired."]
    assert table.audit().gone_since == NOON


def test_a_table_that_the_configuration_no_longer_names_just_leaves(bare):
    nightly_table(bare), nightly_table(bare, name="ods.orders")
    earlier = bare.audit()
    bare.configure(targets=f"{CLUSTER}/wh/ods.db")
    bare.auditor = bare.new_auditor(earlier=earlier)
    assert list(by_name(bare)) == ["ods.orders"]


@pytest.mark.parametrize("targets", ["dwd.*", f"{CLUSTER}/wh"])
@pytest.mark.parametrize("dropped_at_once", [True, False])
def test_a_table_stays_for_as_long_as_the_metastore_has_it(warehouse, targets, dropped_at_once, caplog):
    warehouse.configure(targets=targets)
    table = nightly_table(warehouse)
    table.audit()
    table.rename(table.root, "/trash/it")
    if not dropped_at_once:
        assert table.alarms(NOON + HOUR) == table.alarms(NOON + 3 * DAY) == {MISSING}
        assert table.audit().gone_since == NOON + HOUR
    del warehouse.metastore.records["dwd"]["facts"]
    assert by_name(warehouse) == {}
    assert caplog.text.count("dwd.facts is gone") == (not dropped_at_once)


def away_for(table, first, calls):
    """The table is renamed away just before its scan's `first` listing, and is back so many listings later."""
    storage, real, made = table.storage, table.storage.list, []

    def list_(path):
        if len(made) == first:
            table.rename(table.root, "/away/it")
        if len(made) == first + calls:
            table.rename("/away/it", table.root)
        made.append(path)
        return real(path)

    storage.list = list_


@pytest.mark.parametrize("with_metastore", [True, False])
@pytest.mark.parametrize("calls", [1, 2, 5, 12, 1000])
@pytest.mark.parametrize("first", [4, 6, 9, 14])
def test_a_table_renamed_away_during_a_scan_is_right_or_partial(with_metastore, first, calls):
    table = Warehouse(with_metastore=with_metastore).table(keys=("dt", "hr"))
    for back in range(1, 4):
        for hour in range(4):
            table.load(f"{day(back)}/hr={hour:02}", NOON - back * DAY)
    away_for(table, first, calls)
    result = table.audit()
    assert (result.status, result.totals.partitions) == ("ok", 12) or (result.status == "partial" and calls > 1)
    assert not [finding for finding in result.findings if finding.check == "missing-location"]


def test_one_missed_call_does_not_make_a_table_missing(warehouse):
    table = warehouse.table(keys=())
    table.load("", NOON - HOUR)
    away_for(table, first=0, calls=1)
    result = table.audit()
    assert (result.status, result.findings, result.totals.files) == ("ok", [], 2)


def test_a_table_that_goes_just_after_it_is_found_leaves_the_audit_incomplete(bare):
    table, _ = nightly_table(bare), nightly_table(bare, name="ods.orders")
    later = table.storage.before_listing
    later["/wh/ods.db/orders"] = lambda: table.remove(table.root)
    assert not bare.audit().complete


@pytest.mark.parametrize("was_scanned", [True, False])
def test_a_table_that_is_moved_away_during_its_scan_is_a_warning(bare, was_scanned):
    table = nightly_table(bare)
    if was_scanned:
        table.audit()
        table.load(day(14), NOON)
    bare.storage.before_listing[table.path(day(14))] = lambda: table.rename(table.root, "/trash/it")
    bare.audit()
    assert table.alarms() == {MISSING}


def test_a_table_that_is_emptied_just_before_it_goes_is_a_warning(bare):
    table = nightly_table(bare)
    table.audit()
    for back in range(1, 15):
        table.remove(day(back))
    table.audit()
    table.remove(table.root)
    assert table.alarms() == {MISSING}
