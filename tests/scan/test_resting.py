"""Old periods are listed in turn, and a change deep inside one is seen within the hour."""

from collections import Counter

import pytest

from monitor.formats.lake.state import state_of
from monitor.model.errors import ReadError
from monitor.scan import registry
from monitor.scan.resting import old_among
from tests.formats.lake.written import Lake, date
from tests.support.hudi import hudi_table
from tests.support.warehouse import CLUSTER, DAY, HOUR, MIB, MINUTE, NOON, Warehouse, day, spell

INTERVAL = 5 * MINUTE
REGIONS = ("apac", "eu", "latam", "us")
OLD = f"{day(20)}/region=eu"


def regional_table(warehouse, days=30, pattern="dt=%Y-%m-%d/region={}", keys=("dt", "region")):
    table = warehouse.table(keys=keys)
    for back in range(1, days + 1):
        for region in REGIONS:
            table.load(spell(NOON - back * DAY, pattern.format(region)), NOON - (back - 1) * DAY - 10 * HOUR)
    return table


def listed(table, now=None):
    table.storage.calls.clear()
    table.audit(now)
    return [path.removeprefix(f"{table.root}/") for _, path in table.storage.calls if path.startswith(f"{table.root}/")]


def cold(table):
    auditor = table.warehouse.new_auditor()
    auditor.scan()
    return auditor.snapshot().tables[0]


def after_an_hour(table):
    for _ in range(12):
        result = table.audit(table.warehouse.now + INTERVAL)
    return result


def first_file(table, partition):
    return f"{partition}/{next(iter(table.storage.find(table.path(partition)).children))}"


@pytest.mark.parametrize(
    ("paths", "old"),
    [
        (["dt=2026-05-17", "dt=2026-05-18", "dt=2026-05-19", "dt=2026-05-20"], 2),
        # A table that stopped long ago may start again where it stopped.
        (["dt=2020-01-01", "dt=2020-01-02", "dt=2020-01-03"], 1),
        (["month=2026-03", "month=2026-04", "month=2026-05"], 1),
        (["2025", "2025/12", "2026/04", "2026", "2026/05", "2026/05/20"], 3),
        (["dt=2026-05-01", "dt=2026-05-18", "dt=2026-05-19", "dt=2026-06-01", "dt=9999-12-31"], 1),
        (["country=de", "dt=__HIVE_DEFAULT_PARTITION__", "dt=2030-01-01"], 0),
    ],
)
def test_which_periods_are_old(paths, old):
    assert old_among(paths, NOON) == set(paths[:old])


@pytest.mark.parametrize("with_metastore", [True, False])
def test_only_recent_days_are_listed_in_every_scan_and_each_other_once_in_its_turn(with_metastore):
    table = regional_table(Warehouse(with_metastore=with_metastore))
    table.audit()
    assert sorted(listed(table)) == [day(2), day(1)]
    turns = Counter(path for step in range(1, 11) for path in listed(table, NOON + step * INTERVAL) if "/" not in path)
    assert turns == {day(back): 10 if back < 3 else 1 for back in range(1, 31)}


def test_six_hours_of_scans_cost_under_a_twentieth_of_cold_ones(warehouse):
    table = regional_table(warehouse, days=365)
    cold_calls = len(listed(table))
    assert sum(len(listed(table, NOON + step * INTERVAL)) for step in range(1, 73)) / 72 < cold_calls / 20


DEEP_CHANGES = {
    "created": lambda table, place: table.write(f"{place}/part-late.parquet", 200 * MIB, NOON),
    "renamed": lambda table, place: table.rename(first_file(table, place), f"{place}/_hidden"),
    "deleted": lambda table, place: table.remove(first_file(table, place)),
    "chmod": lambda table, place: table.storage.set_access(table.path(place), recursive=True, mode=0o750),
}
LAYOUTS = {
    "dt=%Y-%m-%d/region={}": ("dt", "region"),
    "year=%Y/month=%m/day=%d/region={}": ("year", "month", "day", "region"),
}


@pytest.mark.parametrize("change", DEEP_CHANGES)
@pytest.mark.parametrize("pattern", LAYOUTS)
def test_a_change_deep_in_an_old_period_is_seen_within_an_hour(warehouse, pattern, change):
    table = regional_table(warehouse, 30, pattern, LAYOUTS[pattern])
    before = table.audit()
    DEEP_CHANGES[change](table, spell(NOON - 28 * DAY, pattern.format("eu")))
    assert table.audit().partitions == before.partitions
    assert after_an_hour(table).partitions == cold(table).partitions != before.partitions


SHOWN_CHANGES = {
    "a partition added to an old day": lambda table: table.load(f"{day(20)}/region=mars", NOON),
    "a partition of an old day deleted": lambda table: table.remove(OLD),
    "an old day closed": lambda table: table.storage.set_access(table.path(day(20)), recursive=True, mode=0o750),
    "a recent partition closed": lambda table: DEEP_CHANGES["chmod"](table, f"{day(2)}/region=eu"),
    "a file in a recent day": lambda table: DEEP_CHANGES["created"](table, f"{day(2)}/region=eu"),
}


@pytest.mark.parametrize("change", SHOWN_CHANGES)
def test_what_a_listing_of_this_scan_shows_is_seen_at_once(warehouse, change):
    table = regional_table(warehouse)
    before = table.audit()
    SHOWN_CHANGES[change](table)
    assert table.audit().partitions == cold(table).partitions != before.partitions


def test_an_old_day_that_is_being_written_does_not_rest_until_it_is_quiet(warehouse):
    table = regional_table(warehouse)
    table.write(f"{OLD}/part-late.parquet", 200 * MIB, NOON)
    table.audit()
    assert {day(20), OLD} <= set(listed(table))
    table.audit(NOON + HOUR)
    assert day(20) not in listed(table)


def test_directories_that_spell_no_time_never_rest(warehouse):
    table = regional_table(warehouse, 5, "region={}/dt=%Y-%m-%d", ("region", "dt"))
    table.audit()
    assert sorted(listed(table)) == [f"region={region}" for region in REGIONS]


def test_a_hudi_commit_to_an_old_period_is_seen_at_once():
    table, writer = hudi_table(Warehouse(with_metastore=False), NOON - 10 * DAY)
    for back in range(9, 0, -1):
        writer.commit(NOON - back * DAY, [f"{day(back)}/region=eu"], groups="a")
    files = table.audit().totals.files
    assert day(8) not in listed(table)
    writer.commit(NOON, [f"{day(8)}/region=eu"], groups="b")
    assert table.audit().totals.files == files + 1


class TestMetastore:
    @pytest.fixture
    def table(self, warehouse, monkeypatch):
        monkeypatch.setattr(registry, "RESTING_PARTITIONS", 100)
        table, names = regional_table(warehouse), warehouse.metastore.partition_names
        table.whole_reads = []
        warehouse.metastore.partition_names = lambda *call: table.whole_reads.append(call) or names(*call)
        table.audit()
        table.whole_reads.clear()
        return table

    def test_all_the_names_are_read_about_once_an_hour(self, table):
        after_an_hour(table)
        assert 1 <= len(table.whole_reads) <= 3

    @pytest.mark.parametrize(
        "change",
        [
            lambda table: table.load(f"{day(0)}/region=eu", NOON),
            lambda table: table.registered.pop(f"{day(1)}/region=eu"),
            lambda table: table.register(f"{day(1)}/region=mars"),
            lambda table: (table.remove(OLD), table.registered.pop(OLD)),
        ],
    )
    def test_a_change_in_a_recent_period_or_with_its_directory_is_seen_at_once(self, table, change):
        before = table.audit().view.facts
        change(table)
        assert table.audit().view.facts == cold(table).view.facts != before

    def test_a_new_day_that_is_registered_after_its_directory_was_seen_is_seen_at_once(self, table):
        table.load(f"{day(0)}/region=eu", NOON, register=False)
        table.audit()
        table.register(f"{day(0)}/region=eu")
        assert table.audit().view.facts == cold(table).view.facts

    def test_an_old_partition_that_is_dropped_is_seen_within_an_hour(self, table):
        del table.registered[OLD]
        assert after_an_hour(table).view.facts == cold(table).view.facts

    def test_a_table_whose_partitions_lie_elsewhere_has_its_names_read_in_every_scan(self, table):
        for number, name in enumerate((f"{day(1)}/region=mars", f"{day(0)}/region=eu")):
            table.load(f"/elsewhere/{number}", NOON, register=False)
            table.register(name, f"{CLUSTER}/elsewhere/{number}")
            assert table.audit().totals.partitions == 121 + number

    def test_an_outage_is_reported_at_once(self, table):
        def refuse(*_):
            raise ReadError("refused")

        table.warehouse.metastore.partition_names = table.warehouse.metastore.partition_names_under = refuse
        assert table.audit().status == "partial"


class TestLakeTable:
    """Paimon keeps a directory for each bucket inside each partition."""

    @pytest.fixture
    def lake(self, warehouse):
        lake = Lake(warehouse, "paimon").nightly()
        lake.audit()
        return lake

    def test_old_periods_rest_and_the_metadata_does_not(self, lake):
        paths = listed(lake.table)
        assert {"manifest", "snapshot", day(1)} <= set(paths)
        assert day(6) not in paths

    def test_a_commit_to_an_old_period_does_not_look_like_lost_files(self, lake):
        lake.writer.load(NOON, date(6), 1, 200 * MIB)
        lake.table.storage.calls.clear()
        result = lake.audit()
        assert ("list", lake.table.path(f"{day(7)}/bucket-0")) not in lake.table.storage.calls
        assert (result.totals, result.findings) == (cold(lake.table).totals, cold(lake.table).findings)
        assert not lake.state().lost

    def test_a_live_file_that_is_deleted_from_an_old_period_is_missed_within_an_hour(self, lake):
        lake.table.remove(lake.paths(f"{day(6)}/bucket-0")[0])
        after_an_hour(lake.table)
        assert lake.state().lost

    def test_a_clean_up_in_an_old_period_does_not_look_like_orphans(self, warehouse):
        lake = Lake(warehouse, "paimon").nightly(range(20, 0, -1))
        [old] = lake.writer.files_of(date(15))
        lake.writer.compact(NOON - 2 * HOUR, date(15))
        lake.audit()
        lake.table.remove(old.path)
        for snapshot in range(1, lake.writer.snapshot):
            lake.table.remove(f"snapshot/snapshot-{snapshot}")
        assert lake.state().orphans == state_of(cold(lake.table).view.facts).orphans
