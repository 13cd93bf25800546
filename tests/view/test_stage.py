import pytest

from monitor.report import digest
from tests.support.sink import BOTH_POLICIES
from tests.support.warehouse import DAY, HOUR, MIB, NOON, Warehouse, day, nightly_table, spell


def untidy(warehouse, stopped):
    table = nightly_table(warehouse, range(stopped, stopped + 10), files=30, size=MIB)
    del table.registered[day(stopped)]
    return table


@pytest.mark.parametrize(
    ("stopped", "stage", "health"), [(1, "active", "critical"), (29, "stopped", "critical"), (32, "dormant", "dormant")]
)
def test_a_table_is_dormant_after_thirty_days(warehouse, stopped, stage, health):
    result = untidy(warehouse, stopped).audit()
    assert (result.stage, digest.health(result), result.totals.removable_files) == (stage, health, 290)
    assert {finding.check for finding in result.findings} >= {"small-files", "unregistered-partition"}


@pytest.mark.parametrize(("months", "stage"), [(0, "active"), (2, "stopped"), (4, "dormant")])
def test_a_monthly_table_takes_three_of_its_periods(warehouse, months, stage):
    table = warehouse.table(keys=("month",))
    for back in range(months, months + 8):
        loaded = NOON - (17 + 30.4 * back) * DAY
        table.load(spell(loaded - 15 * DAY, "month=%Y-%m"), loaded)
    assert table.audit().stage == stage


@pytest.mark.parametrize(
    ("settings", "stage"),
    [
        ({"freshness": "2d"}, "stopped"),
        ({"history_after": "90d"}, "stopped"),
        ({"dormant_after": "90d"}, "stopped"),
        ({"dormant_after": "50d"}, "dormant"),
    ],
)
def test_settings(settings, stage):
    assert untidy(Warehouse(defaults=settings), 60).audit().stage == stage


@pytest.mark.parametrize("path", ["dt=__HIVE_DEFAULT_PARTITION__/000000_0", f"{day(0)}/.part-0-0.inprogress.1"])
def test_rows_that_go_astray_are_a_sign_of_life(warehouse, path):
    table = nightly_table(warehouse, range(60, 70))
    table.write(path, MIB, NOON - 3 * HOUR)
    result = table.audit()
    assert (result.stage, result.severity) == ("stopped", "critical")


def test_a_rewrite_of_every_partition_does_not_wake_a_table(warehouse):
    table = warehouse.table()
    for back in range(60, 70):
        table.load(day(back), NOON - HOUR)
    assert table.audit().stage == "dormant"


def test_deleting_the_newest_months_does_not_make_a_table_dormant(warehouse):
    table = nightly_table(warehouse, range(1, 60))
    for back in range(1, 45):
        table.remove(day(back))
    assert ("missing-location", "partition-missing") in table.alarms()


def test_a_live_table_that_is_deleted_is_not_dormant_however_old_its_definition(warehouse):
    table = warehouse.table(keys=(), parameters={"transient_lastDdlTime": str(int(NOON - 400 * DAY))})
    table.load("", NOON - HOUR)
    warehouse.audit()
    table.remove("")
    assert table.alarms() == table.alarms() == {("missing-location", "table-missing")}


def test_the_stage_is_unknown_when_the_newest_cannot_be_seen(warehouse):
    table = nightly_table(warehouse)
    warehouse.storage.denied.add(table.path(day(1)))
    assert table.audit().stage is None


@pytest.mark.parametrize(("options", "stage"), [({}, "dormant"), (BOTH_POLICIES, None)])
def test_an_old_definition_dates_a_table_with_no_files_unless_a_stream_wrote_it(warehouse, options, stage):
    table = warehouse.table(keys=(), parameters=options | {"transient_lastDdlTime": str(int(NOON - 400 * DAY))})
    table.remove("")
    assert table.audit().stage == stage


def test_a_stray_date_in_the_future_changes_nothing_when_its_day_comes(warehouse):
    table = nightly_table(warehouse, range(1, 20))
    table.load(day(0), NOON - 9 * DAY, size=MIB)
    assert table.alarms() == set()
    assert table.alarms(NOON + DAY) == {("stale-table", "batch-late")}


def test_a_delivery_that_is_as_late_as_earlier_ones_is_new_data():
    table = Warehouse(defaults={"freshness": "5d"}).table()
    for delivered, newest in (29, 33), (22, 30), (18, 21), (9, 18), (1, 9):
        for back in range(newest, newest + 3):
            table.load(day(back), NOON - delivered * DAY)
    assert table.audit().stage == "active"


def test_the_current_rows_of_a_history_table_are_new_data():
    table = nightly_table(Warehouse(defaults={"freshness": "2d"}), range(5, 20))
    table.load("dt=9999-12-31", NOON - 10 * HOUR)
    assert table.audit().stage == "active"


def test_a_few_stray_rows_under_a_sentinel_are_no_load():
    table = nightly_table(Warehouse(defaults={"freshness": "2d"}), range(5, 20))
    table.load("dt=9999-12-31", NOON - 10 * HOUR, files=1, size=1024)
    assert table.audit().stage == "stopped"
