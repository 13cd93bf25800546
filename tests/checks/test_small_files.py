import pytest

from tests.support.sink import hourly_stream
from tests.support.warehouse import DAY, GIB, HOUR, KIB, MIB, MINUTE, NOON, day, nightly_table

CHECK = "small-files"


@pytest.mark.parametrize(
    ("files", "size", "severity"),
    [
        (1, KIB, None),
        (10, KIB, None),  # Merging would remove only nine.
        (11, KIB, "warning"),
        (100, KIB, "warning"),
        (101, KIB, "critical"),
        (200, 5 * MIB - 1, "critical"),
        (200, 5 * MIB, "warning"),
        (200, 20 * MIB - 1, "warning"),
        (200, 20 * MIB, None),
        (12, 19 * MIB, "warning"),
        (11, 19 * MIB, None),  # It takes two files to hold them.
    ],
)
def test_thresholds(warehouse, files, size, severity):
    table = nightly_table(warehouse, [1], files=files, size=size)
    verdicts = [verdict for verdict in table.verdicts(CHECK) if verdict[2]]
    assert verdicts == ([("low-average", severity, day(1))] if severity else [])


def test_years_of_a_few_small_files_are_only_a_remark(warehouse):
    assert nightly_table(warehouse, range(1, 26), files=5, size=MIB).verdicts(CHECK) == [("low-average", "info", None)]
    assert nightly_table(warehouse, range(1, 25), name="dwd.fewer", files=5, size=MIB).verdicts(CHECK) == []


@pytest.mark.parametrize(
    ("settings", "severity"), [({"min_removable_per_table": 100}, "info"), ({"min_removable_per_day": 4}, "critical")]
)
def test_typing_a_default_changes_nothing_and_a_daily_threshold_asks_for_slow_debt(warehouse, settings, severity):
    warehouse.configure(defaults=settings)
    table = nightly_table(warehouse, range(1, 26), files=5, size=MIB)
    assert table.verdicts(CHECK) == [("low-average", severity, None)]


@pytest.mark.parametrize(("files", "severity"), [(5, "info"), (6, "critical")])
def test_a_hundred_removable_files_a_day_are_a_finding_however_they_are_spread(warehouse, files, severity):
    table = warehouse.table(keys=("dt", "hr"))
    for back in range(1, 4):
        for hour in range(24):
            table.load(f"{day(back)}/hr={hour:02}", NOON - (back - 1) * DAY - 10 * HOUR, files=files, size=MIB)
    assert table.verdicts(CHECK) == [("low-average", severity, None)]


def test_the_debt_of_a_writer_that_was_mended_is_only_a_remark(warehouse):
    table = nightly_table(warehouse, range(1, 12))
    table.load(day(12), NOON - 11 * DAY, files=200, size=KIB)
    assert {severity for _, severity, _ in table.verdicts(CHECK)} == {"info"}


def test_an_unpartitioned_table_is_reported_once(warehouse):
    table = warehouse.table(keys=())
    table.load("", NOON - DAY, files=200, size=MIB)
    assert table.verdicts(CHECK) == [("low-average", "critical", None)]


def test_a_few_large_files_do_not_mask_many_small_ones(warehouse):
    table = nightly_table(warehouse, [1], files=3, size=2 * GIB)
    assert table.verdicts(CHECK) == []
    table.load(day(1), NOON - DAY, files=60, size=KIB)
    [finding] = table.findings(CHECK)
    assert (finding.reason, finding.severity) == ("hidden-by-average", "warning")
    assert finding.evidence["removable_files"] == 59


@pytest.mark.parametrize(("files", "severity"), [(50, "info"), (150, "critical")])
def test_an_open_partition_is_only_info_until_it_is_far_gone(warehouse, files, severity):
    table = warehouse.table()
    table.load(day(0), NOON - MINUTE, files=files, size=KIB)
    assert ("low-average", severity, day(0)) in table.verdicts(CHECK)


@pytest.mark.parametrize(("copies", "fires"), [(1, False), (2, True)])
def test_buckets_cannot_be_merged_with_each_other(warehouse, copies, fires):
    table = warehouse.table(buckets=32)
    for bucket in range(32):
        for copy in range(copies):
            table.write(f"{day(1)}/{bucket:06}_0" + f"_copy_{copy}" * copy, KIB, NOON - DAY)
    assert bool(table.findings(CHECK)) is fires


def test_markers_checksums_and_staging_are_not_files(warehouse):
    table = nightly_table(warehouse, [1], files=1)
    for number in range(30):
        for name in (
            f".part-{number}.crc",
            f"_committed_{number}",
            f"_temporary/0/part-{number}",
            f"{number}._COPYING_",
        ):
            table.write(f"{day(1)}/{name}", 10, NOON - DAY)
    result = table.audit()
    assert (result.totals.files, result.totals.size) == (1, 200 * MIB)
    assert table.verdicts(CHECK) == []


def test_thresholds_can_be_set_per_table(warehouse):
    warehouse.configure(tables={"dwd.lenient": {"small_file_warning": "1MB"}})
    assert nightly_table(warehouse, [1], name="dwd.lenient", files=50, size=2 * MIB).findings(CHECK) == []
    assert nightly_table(warehouse, [1], name="dwd.strict", files=50, size=2 * MIB).findings(CHECK)


def test_the_advice_names_the_streams_pace(warehouse):
    table, sink = hourly_stream(warehouse, hours=3, parallelism=8, checkpoint=2 * MINUTE, size=KIB)
    sink.run(NOON)
    assert "every 2 min at parallelism 8" in table.findings(CHECK)[0].advice


def test_open_partitions_are_left_out_of_the_whole_tables_finding(warehouse):
    table = warehouse.table(keys=("dt", "region"))
    for region in range(30):
        table.load(f"{day(0)}/region={region}", NOON - HOUR, files=6, size=KIB)
    assert table.verdicts(CHECK) == []
    assert table.verdicts(CHECK, NOON + 13 * HOUR) == [("low-average", "critical", None)]
