import pytest

from monitor.audit.readiness import obstacles
from monitor.audit.selection import check_keys, select
from tests.lab.catalog import ORC
from tests.support.hudi import hudi_table
from tests.support.sink import BOTH_POLICIES, hourly_stream
from tests.support.warehouse import CLUSTER, DAY, HOUR, KIB, MINUTE, NOON, day, nightly_table, spell


def why_not(table, partition, complete=False):
    [result] = select(table.warehouse.audit(), partition).tables
    return "; ".join(obstacles(result, partition, complete))


@pytest.fixture
def stream(warehouse):
    table, sink = hourly_stream(warehouse, hours=40, parallelism=8, size=KIB)
    return table, sink.run(NOON + 10 * MINUTE)


def test_selection_compares_whole_values(stream):
    table, _ = stream
    for prefix, partitions in ((day(1), 24), (f"{day(1)}/HR=01", 1), ("dt=2026-05-1", 0), (f"{day(1)}/hr=0", 0)):
        [result] = select(table.warehouse.audit(), prefix).tables
        assert result.totals.partitions == len({finding.partition for finding in result.findings}) == partitions


@pytest.mark.parametrize(
    ("partition", "reason"),
    [
        (day(1), ""),
        (f"{day(0)}/hr=10", ""),
        (f"{day(0)}/hr=11", "written too recently"),
        (f"{day(0)}/hr=12", "is open"),
        (day(0), "is open"),
        (day(-1), "does not exist"),
    ],
)
def test_a_closed_committed_partition_is_ready_however_untidy(stream, partition, reason):
    assert reason in why_not(stream[0], partition) if reason else not why_not(stream[0], partition)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda table, path: table.remove(f"{path}/_SUCCESS", NOON - HOUR), "has no _SUCCESS"),
        (lambda table, path: table.registered.pop(path), "is not registered"),
        (lambda table, path: table.remove(path), "its directory is missing"),
        (lambda table, path: table.write(f"{path}/part-9.parquet", 0, NOON - DAY), "too short"),
        (lambda table, path: table.write(f"{path}/.uncompacted-part-0-9", KIB, NOON - DAY), "not finished"),
    ],
)
def test_one_bad_hour_holds_up_its_day(stream, damage, reason):
    table, _ = stream
    damage(table, f"{day(1)}/hr=05")
    assert reason in why_not(table, day(1))
    assert not why_not(table, f"{day(1)}/hr=06")


def test_a_stall_holds_up_only_what_the_writer_had_not_finished(stream):
    table, sink = stream
    sink.checkpoints_work = False
    sink.run(NOON + 3 * HOUR)
    assert "stalled" in why_not(table, f"{day(0)}/hr=12")
    assert not why_not(table, day(1))


def test_a_batch_table_needs_data_and_no_marker(warehouse):
    table = nightly_table(warehouse, [1, 3, 4])
    table.mkdir(day(2), NOON - DAY)
    table.register(day(2))
    assert not why_not(table, day(1))
    assert "has no data" in why_not(table, day(2))


def test_an_open_file_holds_up_a_marked_partition_before_any_stall_is_declared(warehouse):
    table, sink = hourly_stream(warehouse, hours=6, parameters=BOTH_POLICIES, checkpoint=15 * MINUTE, delay=0)
    sink.run(NOON - 14 * MINUTE)
    assert table.alarms(NOON + 20 * MINUTE) == set()
    assert "not finished" in why_not(table, f"{day(0)}/hr=11")
    sink.restart()
    sink.run(NOON + 2 * HOUR)
    assert not why_not(table, f"{day(0)}/hr=11"), "an orphan will never be finished"


def test_a_hudi_partition_needs_its_timeline(warehouse):
    table, hudi = hudi_table(warehouse, NOON - 5 * DAY)
    hudi.commit(NOON - 2 * DAY, [day(2)])
    table.register(day(2))
    assert not why_not(table, day(2))
    hudi.commit(NOON - DAY, [day(2)], completes=False)
    assert "write pending" in why_not(table, day(2))
    table.remove(".hoodie/hoodie.properties")
    assert "only hudi's own metadata" in why_not(table, day(2))


@pytest.mark.parametrize("focus", ["2026/04/20", "dt=2026-04-20"])
def test_a_focused_scan_finds_a_bare_partition_by_either_name(warehouse, focus):
    table, hudi = hudi_table(warehouse, NOON - 40 * DAY)
    hudi.commit(NOON - 29 * DAY, ["2026/04/20"])
    table.register("dt=2026-04-20", f"{CLUSTER}{table.root}/2026/04/20")
    warehouse.auditor.scan(focus=focus)
    [result] = select(warehouse.auditor.snapshot(), focus).tables
    assert (result.findings, obstacles(result, focus)) == ([], [])


@pytest.mark.parametrize("hours", [["05"], ["22", "23"]])
def test_a_day_that_lacks_hours_which_other_days_have(warehouse, hours):
    table, sink = hourly_stream(warehouse, hours=84, checkpoint=20 * MINUTE)
    sink.traffic = lambda time: [time] * (time < NOON - 12 * HOUR and spell(time, "%H") != "03")
    sink.run(NOON)
    assert not why_not(table, day(1)), "no day has 03:00"
    for hour in hours:
        table.remove(f"{day(1)}/hr={hour}")
        del table.registered[f"{day(1)}/hr={hour}"]
    assert f"no partition for {', '.join(f'{hour}:00' for hour in hours)}," in why_not(table, day(1))


def test_a_partition_of_empty_files_is_not_ready(warehouse):
    table = warehouse.table(input_format=ORC)
    table.write(f"{day(1)}/000000_0", 0, NOON - 10 * HOUR)
    table.register(day(1))
    assert "only empty files" in why_not(table, day(1))


def test_a_rewrite_does_not_shut_the_gate_on_old_partitions_and_a_load_in_progress_does(warehouse):
    table = warehouse.table()
    for back in range(1, 15):
        table.load(day(back), NOON - MINUTE)
    assert not why_not(table, day(3))
    assert "written too recently" in why_not(table, day(1))
    table.write("_temporary/0/part-1", KIB, NOON)
    assert "written too recently" in why_not(table, day(3))


@pytest.mark.parametrize("keys", [("region", "dt"), ("dt", "region")])
def test_a_day_is_gated_whichever_key_comes_first(warehouse, keys):
    def path(back, region):
        return "/".join({"dt": day(back), "region": f"region={region}"}[key] for key in keys)

    def gate(prefix, complete=False):
        auditor = warehouse.new_auditor()  # The gate trusts no earlier scan.
        auditor.scan(focus=prefix)
        check_keys(auditor.snapshot(), prefix)
        [result] = select(auditor.snapshot(), prefix).tables
        return "; ".join(obstacles(result, prefix, complete))

    table = warehouse.table(keys=keys)
    for back in range(1, 40):
        for region in ("华东", "华北", "华南"):
            if (back, region) != (2, "华北"):
                size = KIB if back == 20 else KIB << 18
                table.load(path(back, region), NOON - back * DAY + 14 * HOUR, size=size, register=back != 3)
    assert gate(day(1)) == gate(day(1), complete=True) == gate(day(2)) == gate(day(20)) == ""
    assert gate(path(2, "华东"), complete=True) == ""
    assert gate(day(3)).count("is not registered") == 3
    assert "lacks region=华北" in gate(day(2), complete=True)
    assert "holds 6 KiB, where 1.5 GiB is usual" in gate(day(20), complete=True)
    assert "too few periods before it" in gate(day(38), complete=True)
    table.load(path(5, "华东"), NOON - 5 * DAY + 15 * HOUR, size=KIB << 18)
    assert (gate(day(5)), "loaded twice" in gate(day(5), complete=True)) == ("", True)
