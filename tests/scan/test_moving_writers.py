"""Writers do not wait for a scan. What they do during one must not look like drift or a failure."""

import pytest

from monitor.scan.walk import MAX_DEPTH
from tests.lab import wait_for
from tests.support.warehouse import CLUSTER, DAY, MIB, NOON, day, nightly_table


@pytest.fixture
def table(warehouse):
    return nightly_table(warehouse)


def after_the_metastore_answers(table, monkeypatch, change):
    """Make the change between the first read of the Metastore and the listing of the table's root."""
    metastore, answers = table.warehouse.metastore, []
    fetch = metastore.partitions
    monkeypatch.setattr(metastore, "partitions", lambda *call: answers.append(fetch(*call)) or answers[-1])
    table.storage.before_listing[table.root] = lambda: wait_for(lambda: answers, 30) and change()


def after_the_root_is_listed(table, monkeypatch, change):
    """Make the change between the listing of the table's root and the first read of the Metastore."""
    metastore, done = table.warehouse.metastore, []
    names = metastore.partition_names
    monkeypatch.setattr(metastore, "partition_names", lambda *call: wait_for(lambda: done, 30) and names(*call))
    table.storage.before_listing[table.path(day(1))] = lambda: (change(), done.append(True))


def add(table):
    table.load(day(15), NOON - 14 * DAY)


def register(table):
    table.register(day(3))


def drop(table):
    del table.registered[day(14)]
    table.remove(day(14))


def relocate(table):
    table.rename(day(3), "/archive/day")
    table.register(day(3), f"{CLUSTER}/archive/day")


@pytest.mark.parametrize("when", [after_the_metastore_answers, after_the_root_is_listed])
@pytest.mark.parametrize(("change", "partitions"), [(add, 15), (register, 14), (drop, 13), (relocate, 14)])
def test_a_change_during_the_scan_is_not_drift(table, monkeypatch, when, change, partitions):
    if change is register:
        del table.registered[day(3)]
    when(table, monkeypatch, lambda: change(table))
    result = table.audit()
    assert not table.storage.before_listing
    assert (result.status, result.findings, result.totals.partitions) == ("ok", [], partitions)


def test_drift_that_outlasts_the_second_read_is_reported_and_then_not_read_twice(table):
    del table.registered[day(3)]
    table.remove(day(5))
    drift = {("unregistered-partition", "lost-commit"), ("missing-location", "partition-missing")}
    assert drift <= table.alarms()
    table.storage.calls.clear()
    assert drift <= table.alarms()
    paths = [path for _, path in table.storage.calls]
    assert paths.count(table.root) == 1
    assert paths.count(table.path(day(3))) <= 1
    assert table.path(day(5)) not in paths


def test_a_missing_location_that_is_repaired_clears_at_the_next_scan(table):
    table.rename(day(5), "/archive/day")
    assert ("missing-location", "partition-missing") in table.alarms()
    table.register(day(5), f"{CLUSTER}/archive/day")
    assert table.alarms() == set()


def test_a_staging_directory_that_vanishes_is_neither_an_error_nor_a_leftover(table):
    table.write(f"{day(1)}/_temporary/0/part-0", MIB, NOON - 3 * DAY)
    table.storage.before_listing[table.path(f"{day(1)}/_temporary")] = lambda: table.remove(f"{day(1)}/_temporary")
    result = table.audit()
    assert (result.status, result.findings, result.totals.files) == ("ok", [], 28)


def test_a_table_dropped_during_the_scan_is_left_out(warehouse, table):
    def drop_table():
        del warehouse.metastore.records["dwd"]["facts"]
        table.remove(table.root)

    table.storage.before_listing[table.root] = drop_table
    assert warehouse.audit().tables == []


@pytest.mark.parametrize(("depth", "status"), [(MAX_DEPTH - 1, "ok"), (MAX_DEPTH, "partial")])
def test_the_walk_stops_at_its_depth_limit(table, depth, status):
    table.write(f"{day(1)}/{'x/' * depth}part-0", 200 * MIB, NOON - DAY)
    result = table.audit()
    assert result.status == status
    if status == "ok":
        assert result.totals.files == 29
    else:
        assert result.errors[0].endswith(f"deeper than the limit of {MAX_DEPTH} directories")


def test_a_directory_that_goes_just_after_its_listing_is_not_unregistered(table):
    """A retention job drops the partition, and then deletes its files."""
    del table.registered[day(3)]
    table.storage.before_listing[table.path(day(4))] = lambda: table.remove(day(3))
    assert (table.findings("unregistered-partition"), table.audit().totals.partitions) == ([], 13)


def test_an_old_directory_that_a_partition_of_another_name_has_moved_to_is_not_unregistered(table):
    table.audit()
    table.rename(day(3), "dt=moved", NOON - DAY)
    table.load(day(3), NOON - 2 * DAY)
    table.register(day(3), CLUSTER + table.path("dt=moved"))
    assert "dt=moved" not in [finding.partition for finding in table.findings("unregistered-partition")]
