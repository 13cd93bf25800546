"""`once --baseline` finds losses in a saved report's totals."""

import pytest

from monitor.audit.baseline_losses import with_losses
from monitor.audit.saved_report import SavedReport
from monitor.report import json_report
from tests.history.support import remove, trash
from tests.history.test_losses import days, rewrite, truncate
from tests.support.warehouse import DAY, HOUR, MIB, NOON, day, nightly_table


def losses_after(warehouse, table, cause, age=HOUR):
    saved = SavedReport.model_validate_json(json_report.render(warehouse.audit(), with_partitions=False))
    warehouse.now += age
    cause(table)
    warehouse.auditor = warehouse.new_auditor()
    [result] = with_losses(warehouse.audit(), saved, warehouse.settings).tables
    return [each.reason for each in result.findings if each.check == "data-loss"]


@pytest.mark.parametrize(
    ("cause", "age", "expected"),
    [
        (trash, HOUR, ["emptied"]),
        (truncate, 5 * DAY, ["emptied"]),
        (lambda t: (truncate(t), t.load(day(-3), t.warehouse.now)), 5 * DAY, ["emptied"]),
        (lambda t: remove(t, days(8, 30)), HOUR, ["mostly-gone"]),
        (lambda t: remove(t, days(8, 30)), 10 * DAY, ["mostly-gone"]),
        (lambda t: remove(t, days(8, 30)), 23 * DAY, []),
        (lambda t: remove(t, days(21, 30)), HOUR, []),
        (lambda t: rewrite(t, days(1, 30), files=1, size=80 * MIB), HOUR, []),
        (lambda t: t.storage.denied.update(map(t.path, days(1, 25))), HOUR, []),
        (lambda t: (truncate(t), t.write("_temporary/0/x", 1, t.warehouse.now)), HOUR, []),
    ],
)
def test_a_partitioned_table(warehouse, cause, age, expected):
    assert losses_after(warehouse, nightly_table(warehouse, range(1, 31)), cause, age) == expected


def test_retention_that_is_configured(warehouse):
    warehouse.configure(defaults={"retention": "7d"})
    assert losses_after(warehouse, nightly_table(warehouse, range(1, 31)), lambda t: remove(t, days(8, 30))) == []


@pytest.mark.parametrize(("size", "expected"), [(600, ["mostly-gone"]), (70 * MIB, [])])
def test_an_unpartitioned_table_that_is_overwritten(warehouse, size, expected):
    table = warehouse.table(keys=())
    table.load("", NOON - HOUR)
    assert losses_after(warehouse, table, lambda t: rewrite(t, [""], size=size), DAY) == expected


@pytest.mark.parametrize("partitions", [[""], ["region=eu", "region=us", "region=cn"], days(1, 5)])
@pytest.mark.parametrize("age", [2 * DAY, 20 * DAY])
def test_no_age_of_the_baseline_explains_an_empty_table(warehouse, partitions, age):
    table = warehouse.table(keys=[partitions[0].partition("=")[0]] if partitions[0] else ())
    for partition in partitions:
        table.load(partition, NOON - HOUR)
    assert losses_after(warehouse, table, trash, age) == ["emptied"]


def test_regions_do_not_expire(warehouse):
    table = warehouse.table(keys=("region",))
    for region in "abcd":
        table.load(f"region={region}", NOON - HOUR)
    assert losses_after(warehouse, table, lambda t: remove(t, ["region=a", "region=b", "region=c"]), 7 * DAY)
