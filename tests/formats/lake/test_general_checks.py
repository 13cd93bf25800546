"""The checks of any format judge a lake table by its live files, and by the commits that added data."""

import pytest

from monitor.audit.readiness import obstacles
from monitor.audit.selection import select
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE, NOON, Warehouse

from .written import FORMATS, Lake, date, night

pytestmark = pytest.mark.parametrize("format_", FORMATS)
TARGETS = {"iceberg": "write.target-file-size-bytes", "delta": "delta.targetFileSize", "paimon": "target-file-size"}


def test_a_nightly_table_is_healthy(warehouse, format_):
    result = Lake(warehouse, format_).nightly().audit()
    assert (result.status, result.findings, result.not_run) == ("ok", [], {})
    assert (result.totals.files, result.totals.partitions) == (8, 8)


def test_small_files_count_only_while_they_are_live(warehouse, format_):
    table = Lake(warehouse, format_).nightly([1], files=200, size=KIB)
    assert ("small-files", "low-average") in table.alarms()
    table.writer.compact(NOON - HOUR, date(1))
    assert table.alarms() == set()
    state = table.state()
    assert (state.disk.live.files, state.disk.retained.files, state.on_disk.files) == (1, 200, 201)


def test_files_at_the_tables_own_target_are_not_small(warehouse, format_):
    table = Lake(warehouse, format_, {TARGETS[format_]: str(4 * MIB)}).nightly([1], files=200, size=3 * MIB)
    assert table.alarms() == set()
    assert table.audit().totals.small_files == 0


def test_compaction_is_not_new_data(warehouse, format_):
    table = Lake(warehouse, format_).nightly(range(12, 3, -1), files=2)
    for back in range(12, 3, -1):
        table.writer.compact(NOON - MINUTE, date(back))
    assert table.verdicts("stale-table") == [("batch-late", "warning", None)]
    assert table.audit().partitions[-1].contents.last_write == night(4)
    warehouse.configure(defaults={"freshness": "1d"})
    assert table.verdicts("stale-table") == [("freshness", "critical", None)]


def test_a_compacted_null_partition_is_not_growing(warehouse, format_):
    table = Lake(warehouse, format_)
    table.writer.load(night(9), None, 2, MIB)
    table.nightly().writer.compact(NOON - MINUTE, None)
    assert [reason for reason, _, _ in table.verdicts("default-partition")] == ["has-data"]
    table.writer.load(NOON, None, 1, 50 * MIB)
    assert [reason for reason, _, _ in table.verdicts("default-partition")] == ["growing"]


def test_a_stream_that_stops_committing_data_is_stale(warehouse, format_):
    table = Lake(warehouse, format_, {"snapshot.time-retained": "5 d"})
    for back in range(80, 0, -1):
        table.writer.load(NOON - back * 20 * MINUTE, "all", 1, 200 * MIB)
    assert table.verdicts("stale-table") == []
    assert table.verdicts("stale-table", NOON + 3 * HOUR) == [("stream-quiet", "warning", None)]


def test_a_load_that_is_far_too_small_although_all_were_compacted(warehouse, format_):
    table = Lake(warehouse, format_)
    for back in range(15, 0, -1):
        table.nightly([back], files=2, size=200 * MIB if back > 1 else MIB)
        table.writer.compact(night(back) + HOUR, date(back))
        assert back == 1 or table.verdicts("load-size", night(back) + 10 * HOUR) == []
    assert [(severity, partition) for _, severity, partition in table.verdicts("load-size", NOON)] == [
        ("warning", f"dt={date(1)}")
    ]


def test_maintenance_does_not_wake_a_dormant_table(warehouse, format_):
    table = Lake(warehouse, format_).nightly(range(110, 100, -1), files=2)
    table.writer.compact(NOON - HOUR, date(101))
    assert (table.audit().stage, table.alarms()) == ("dormant", set())


def test_a_gap(warehouse, format_):
    table = Lake(warehouse, format_).nightly(back for back in range(20, 0, -1) if back != 2)
    assert table.alarms() == {("partition-gap", "missing-period")}


def test_the_gate_opens_for_a_committed_partition_only(warehouse, format_):
    def gate(back):
        prefix = f"dt={date(back)}"
        auditor = warehouse.new_auditor()
        auditor.scan(focus=prefix)
        [result] = select(auditor.snapshot(), prefix).tables
        assert result.status == "ok"
        return obstacles(result, prefix)

    table = Lake(warehouse, format_).nightly(range(30, 1, -1))
    table.writer.new_file(night(1), date(1), 200 * MIB)
    assert gate(25) == []
    assert gate(1) == [f"dt={date(1)} does not exist"]
    table.table.remove(table.writer.files_of(date(25))[0].path)
    assert f"dt={date(25)} has a live file that is missing or cut short" in gate(25)
    assert gate(24) == []


def test_a_path_needs_no_metastore(format_):
    table = Lake(Warehouse(with_metastore=False), format_).nightly()
    table.writer.new_file(NOON - 30 * DAY, date(1), MIB)
    result = table.audit()
    assert (result.format, result.status, result.totals.files) == (format_, "ok", 8)
    # Only a catalog knows which of an Iceberg table's metadata files is current.
    assert set(result.view.format.unused_files(result.view.facts)) == (set() if format_ == "iceberg" else {"orphaned"})


def test_a_stream_is_known_after_its_commits_have_expired(warehouse, format_):
    table = Lake(warehouse, format_)
    for back in range(80, 0, -1):
        table.writer.load(NOON - back * 20 * MINUTE, "all", 1, 200 * MIB)
    if format_ == "iceberg":
        del table.writer.snapshots[:70]
        table.writer.save(NOON)
    elif format_ == "delta":
        table.writer.checkpoint(NOON)
    for number in range(1, 71) if format_ != "iceberg" else ():
        table.table.remove(f"_delta_log/{number - 1:020}.json" if format_ == "delta" else f"snapshot/snapshot-{number}")
    assert table.verdicts("stale-table") == []
    assert table.verdicts("stale-table", NOON + 3 * HOUR) == [("stream-quiet", "warning", None)]


def test_a_batch_job_that_commits_several_times_is_no_stream(warehouse, format_):
    table = Lake(warehouse, format_, {"snapshot.time-retained": "30 d"})
    for back in range(12, 1, -1):
        for commit in range(6):
            table.writer.load(night(back) + commit * MINUTE, date(back), 1, 200 * MIB)
    assert table.verdicts("stale-table") == [("batch-late", "warning", None)]
