"""A table whose listings read as before keeps its facts, and any other is walked."""

from collections import Counter

import pytest

from monitor.model.errors import ReadError
from monitor.model.meter import Meter
from tests.support.hudi import hudi_table
from tests.support.warehouse import CLUSTER, DAY, HOUR, MIB, MINUTE, NOON, Warehouse, day, nightly_table

OLD, BUSY = f"{day(1)}/hr=01", f"{day(0)}/hr=00"
OPEN_FILE = f"{BUSY}/.part-0-0.inprogress.1"


def hourly_table(warehouse):
    table = warehouse.table(keys=("dt", "hr"))
    for back in range(1, 5):
        for hour in range(3):
            table.load(f"{day(back)}/hr={hour:02}", NOON - back * DAY)
    table.load(BUSY, NOON)
    table.write(OPEN_FILE, MIB, NOON)
    return table


def facts_of(table, now=None):
    return table.audit(now).view.facts


def cold_facts_of(table):
    auditor = table.warehouse.new_auditor()
    auditor.scan()
    return auditor.snapshot().tables[0].view.facts


def listings(table, now):
    table.storage.calls.clear()
    table.audit(now)
    return Counter(path for _, path in table.storage.calls if path.startswith(f"{table.root}/"))


@pytest.mark.parametrize("with_metastore", [True, False])
def test_an_unchanged_table_keeps_its_facts_through_a_whole_relist(with_metastore):
    table = hourly_table(Warehouse(with_metastore=with_metastore))
    table.write(f"{OLD}/_temporary/0/part-0", MIB, NOON - DAY)
    table.write("/wh/ods.db/+tmp/orders/task0/part-0", MIB, NOON - DAY)
    first = facts_of(table)
    assert len(first.leftovers) == 2
    for step in range(1, 14):
        facts = facts_of(table, NOON + step * HOUR / 2)
        assert facts.partitions is first.partitions
        assert facts == first
    paths = Counter(path for _, path in table.storage.calls)
    # At first, in its turn, and to confirm that the table is stale, and then that this is critical.
    assert paths["/wh/ods.db/+tmp/orders/task0"] == paths[table.path(f"{day(2)}/hr=00")] == 4


def test_kept_facts_count_as_hits_of_the_cache(warehouse):
    table, meter = hourly_table(warehouse), Meter()
    warehouse.auditor = warehouse.new_auditor(meter=meter)
    table.audit()
    table.audit()
    assert meter.totals("cache") == {"hit": 15, "miss": 18 + 3}


CHANGES = {
    "a file in an old hour": lambda table: table.load(OLD, NOON),
    "an old hour deleted": lambda table: table.remove(OLD),
    "a new day": lambda table: table.load(f"{day(9)}/hr=00", NOON, register=False),
    "an open file grows": lambda table: table.storage.grow(table.path(OPEN_FILE), MIB, NOON),
    "a partition dropped": lambda table: table.registered.pop(OLD),
    "a partition added with no directory": lambda table: table.register(f"{day(9)}/hr=00"),
    "staging in a day": lambda table: table.write(f"{day(2)}/_temporary/0/part-0", MIB, NOON),
    "a half-copied file in a day": lambda table: table.write(f"{day(2)}/part-0._COPYING_", MIB, NOON),
    "a day denied": lambda table: table.storage.denied.add(table.path(day(1))),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen_at_the_next_scan(warehouse, change):
    table = hourly_table(warehouse)
    table.audit()
    before = facts_of(table)
    CHANGES[change](table)
    facts, cold = facts_of(table), cold_facts_of(table)
    assert facts != before
    assert (facts.partitions, facts.leftovers, facts.missing) == (cold.partitions, cold.leftovers, cold.missing)
    assert facts.unread == cold.unread


def test_a_changed_table_has_no_directory_listed_twice(warehouse):
    table = hourly_table(warehouse)
    table.audit()
    table.load(OLD, NOON)
    table.storage.grow(table.path(OPEN_FILE), MIB, NOON)
    calls = listings(table, NOON + MINUTE)
    assert table.path(OLD) in calls
    assert set(calls.values()) == {1}


def test_an_append_is_seen_when_its_directory_is_due(warehouse):
    table = hourly_table(warehouse)
    size = table.audit().totals.size
    name = next(iter(table.storage.find(table.path(OLD)).children))
    table.storage.grow(table.path(f"{OLD}/{name}"), MIB, NOON)
    assert table.audit(NOON + 6 * HOUR).totals.size == size + MIB


def test_a_listing_from_before_a_change_is_not_kept_under_the_time_after_it(warehouse):
    table = hourly_table(warehouse)
    files = table.audit().totals.files
    # An overwrite that renames old files into place, after their hour was listed and before its day is.
    table.storage.before_listing[table.path(day(1))] = lambda: table.load(OLD, NOON - DAY)
    assert table.audit(NOON + 6 * HOUR).totals.files == files + 2


def test_a_partition_outside_the_table_is_still_watched(warehouse):
    table = hourly_table(warehouse)
    table.load("/archive/a", NOON - 9 * DAY, register=False)
    table.register(f"{day(9)}/hr=00", f"{CLUSTER}/archive/a")
    table.audit()
    files = table.audit().totals.files
    table.load("/archive/a", NOON, register=False)
    assert table.audit().totals.files == files + 2


def test_a_hudi_table_keeps_its_facts_until_its_timeline_moves(warehouse):
    table, writer = hudi_table(warehouse, NOON - 9 * DAY)
    for back in range(1, 5):
        writer.commit(NOON - back * DAY, [day(back)], groups="ab")
        table.register(day(back))
    first = facts_of(table)
    assert facts_of(table).partitions is first.partitions
    writer.replace(NOON, {day(2): "a"})
    assert facts_of(table).partitions == cold_facts_of(table).partitions != first.partitions


def test_an_outage_of_the_metastore_is_reported_and_then_forgotten(warehouse, monkeypatch):
    def refuse(*_):
        raise ReadError("refused")

    table = hourly_table(warehouse)
    table.audit()
    with monkeypatch.context() as outage:
        outage.setattr(warehouse.metastore, "partition_names", refuse)
        assert [table.audit().status, table.audit().status] == ["partial", "partial"]
    assert table.audit().status == "ok"


def test_a_failure_to_confirm_a_mismatch_is_not_kept(warehouse, monkeypatch):
    def refuse(*_):
        raise ReadError("refused")

    table = hourly_table(warehouse)
    table.audit()
    table.load(f"{day(9)}/hr=00", NOON - 9 * DAY, register=False)
    with monkeypatch.context() as outage:
        # The names are read, and the locations that would confirm the mismatch are not.
        outage.setattr(warehouse.metastore, "partitions", refuse)
        assert table.audit().status == "partial"
    assert table.audit().status == "ok"


def test_a_partition_dropped_between_two_reads_of_the_metastore_is_seen_next(warehouse, monkeypatch):
    def drop_after_answering(*arguments):
        answer = names(*arguments)
        table.registered.pop(OLD, None)
        return answer

    table, names = hourly_table(warehouse), warehouse.metastore.partition_names
    table.audit()
    table.load(f"{day(9)}/hr=00", NOON - 9 * DAY, register=False)
    monkeypatch.setattr(warehouse.metastore, "partition_names", drop_after_answering)
    table.audit()
    assert facts_of(table).partitions == cold_facts_of(table).partitions


def test_staging_that_was_denied_is_measured_once_it_is_not(warehouse):
    table, staging = hourly_table(warehouse), ".hive-staging_hive_1"
    table.write(f"{staging}/part-0", MIB, NOON - DAY)
    table.storage.denied.add(table.path(staging))
    assert [each.measured for each in facts_of(table).leftovers] == [False]
    table.storage.denied.clear()
    assert [each.measured for each in facts_of(table).leftovers] == [True]


def test_a_partition_that_settles_in_an_unchanged_table_is_no_longer_listed(warehouse):
    table = hourly_table(warehouse)
    table.remove(OPEN_FILE)
    first = facts_of(table)
    assert table.path(BUSY) in listings(table, NOON + MINUTE)
    assert facts_of(table, NOON + 3 * HOUR).partitions is first.partitions
    assert table.path(BUSY) not in listings(table, NOON + 3 * HOUR)


def test_an_empty_hudi_commit_is_reported_until_it_is_filled(warehouse):
    table, writer = hudi_table(warehouse, NOON - 9 * DAY)
    writer.commit(NOON - 2 * DAY, [day(2)], groups="ab")
    table.register(day(2))
    instant = ".hoodie/20200101000000000.commit"
    table.write(instant, b"", NOON - DAY)
    assert table.audit().status == "partial"
    table.storage.grow(table.path(instant), 100, NOON - DAY)
    assert table.audit().status == "ok"


def test_a_scan_of_one_day_stands_in_for_no_other(warehouse):
    table = warehouse.table(keys=("dt", "hr"))
    for back in range(1, 61):
        table.load(f"{day(back)}/hr=00", NOON - back * DAY)
    counts = []
    for focus in (day(1), None, day(1)):
        warehouse.auditor.scan(focus=focus)
        counts.append(warehouse.auditor.snapshot().tables[0].totals.partitions)
    assert counts[0] == counts[2] < counts[1] == 60


def test_what_a_failed_scan_saw_is_not_taken_for_the_last_facts(warehouse, monkeypatch):
    table = hourly_table(warehouse)
    size = table.audit().totals.size
    name = next(iter(table.storage.find(table.path(OLD)).children))
    table.storage.grow(table.path(f"{OLD}/{name}"), MIB, NOON)
    with monkeypatch.context() as fault:
        # Called after the cache has taken in the append.
        fault.setattr("monitor.scan.scanner.TableScanner._reusing", None)
        assert warehouse.audit(NOON + 6 * HOUR).tables[0].status == "failed"
    assert table.audit().totals.size == size + MIB


def test_another_policy_after_a_restart_folds_the_table_again(tmp_path):
    warehouse = Warehouse()
    table = hourly_table(warehouse)
    warehouse.auditor = warehouse.new_auditor(cache_dir=tmp_path)
    assert table.audit().totals.small_files == 0
    table.remove(BUSY)
    table.registered.pop(BUSY)
    table.audit(NOON + HOUR)
    warehouse.auditor.close()
    warehouse.configure(defaults={"small_file_warning": "256MiB", "target_file_size": "1GiB"})
    warehouse.auditor = warehouse.new_auditor(cache_dir=tmp_path)
    assert table.audit().totals.small_files == 24


def test_what_no_listing_of_the_table_shows_about_access_is_asked_again(warehouse):
    table = nightly_table(warehouse)
    table.storage.set_access(table.path(day(1)), recursive=True, mode=0o700)
    before = facts_of(table).above
    table.storage.set_access(table.root, mode=0o700)
    assert facts_of(table).above == cold_facts_of(table).above != before
