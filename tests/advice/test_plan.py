"""What a plan offers, and above all what it does not. tests/writers runs the statements."""

from dataclasses import replace

import pytest

from monitor.audit.known import RULEBOOK
from monitor.judge.plan.plan import plan_of
from monitor.model.facts import Unread
from tests.lab.catalog import TEXT
from tests.support.sink import BOTH_POLICIES, hourly_stream
from tests.support.warehouse import CLUSTER, DAY, GIB, HOUR, KIB, MIB, NOON, Warehouse, day, nightly_table, spell

from .support import obstacles, planned, printed, runnable, small_hudi_table, streamed

TO_THE_TRASH = "hdfs dfs -Dfs.trash.interval=10080 -rm "
OLD, WRITTEN = "dt=2026-05-10", NOON - 10 * DAY


@pytest.fixture
def warehouse():
    return Warehouse()


def rewritten(warehouse, **arguments):
    return [step.partition for step in planned(warehouse, **arguments).steps if step.removes_files and not step.risk]


def why_not(warehouse, dialect="spark"):
    return " ".join(each.reason for each in planned(warehouse, dialect).omissions if each.check == "small-files")


def test_a_healthy_warehouse_has_nothing_to_fix(warehouse):
    hourly_stream(warehouse)[1].run(NOON)
    assert "Nothing to fix." in printed(warehouse)
    assert runnable(printed(warehouse)) == ""


@pytest.mark.parametrize(("dialect", "marker"), [("spark", "_DONE"), ("hive", "_SUCCESS")])
def test_a_marker_is_restored_only_by_the_statement_after_its_own_overwrite(warehouse, dialect, marker):
    table = warehouse.table(parameters={"sink.partition-commit.success-file.name": marker})
    streamed(table, OLD, WRITTEN, commit=False)
    table.commit(OLD, WRITTEN, marker)
    script, path = printed(warehouse, dialect), f"{CLUSTER}{table.path(OLD)}/{marker}"
    order = [f"dfs -test -e {path};", "assert_true", "INSERT OVERWRITE", f"dfs -touchz {path};"]
    assert sorted(order, key=runnable(script).index) == order
    assert "-- $" not in script


def test_spark_restores_its_own_marker_as_it_writes(warehouse):
    streamed(warehouse.table(), OLD, WRITTEN)
    script = printed(warehouse)
    assert "marksuccessfuljobs=true" in script and "touchz" not in script


def test_a_marker_that_only_the_shell_can_spell_waits_for_a_receipt_of_its_overwrite(warehouse):
    streamed(warehouse.table(), "dt=a b", WRITTEN)
    script = printed(warehouse, "hive")
    receipt = runnable(script).partition("INSERT OVERWRITE")[2].partition("dfs -mkdir -p ")[2].partition(";")[0]
    assert f"-- $ if hdfs dfs -rmdir {receipt}; then hdfs dfs -touchz '{CLUSTER}/wh/ods.db/orders/dt=a b/" in script


@pytest.mark.parametrize(("dialect", "keys"), [("hive", ("dt",)), ("spark", ("dt",)), ("spark", ())])
def test_the_files_are_checked_just_before_they_are_overwritten(warehouse, dialect, keys):
    warehouse.table(keys=keys).load(OLD if keys else "", WRITTEN, files=20, size=KIB)
    [step] = planned(warehouse, dialect).steps
    before = step.sql[: next(place for place, each in enumerate(step.sql) if each.startswith("INSERT OVERWRITE"))]
    if dialect == "hive":
        assert "INPUT__FILE__NAME" in before[-1]
    else:
        assert ["binaryFile" in before[-3], "has changed" in before[-2], "REFRESH" in before[-1]] == [True] * 3


@pytest.mark.parametrize(("value", "is_needed"), [("7", False), ("0", False), ("07", True)])
def test_hive_is_asked_for_a_setting_outside_its_whitelist_only_where_it_matters(warehouse, value, is_needed):
    table = warehouse.table(keys=(("hr", "int"),), parameters={"parquet.compression": "snappy"})
    table.load(f"hr={value}", WRITTEN, files=20, size=KIB)
    script = printed(warehouse, "hive")
    assert ("SET hive.typecheck.on.insert" in script, "confwhitelist" in script) == (is_needed, is_needed)
    assert "INSERT OVERWRITE" in script and "parquet.compression" not in script


@pytest.mark.parametrize(
    ("dialect", "column", "count"), [("hive", "timestamp", 0), ("hive", "int", 1), ("spark", "timestamp", 1)]
)
def test_hive_does_not_rewrite_the_timestamps_that_impala_wrote(warehouse, dialect, column, count):
    table = warehouse.table()
    table.record.sd.cols[0].type = column
    for number in range(20):
        table.write(f"{OLD}/4a1b-7c2d0000000{number % 10}_{number}_data.0.parq", KIB, WRITTEN)
    table.register(OLD)
    assert len(rewritten(warehouse, dialect=dialect)) == count


@pytest.mark.parametrize(("properties", "kind"), [("default", "minor"), ("insert_only", "major")])
def test_an_insert_only_table_gets_no_minor_compaction(warehouse, properties, kind):
    table = warehouse.table(keys=(), parameters={"transactional": "true", "transactional_properties": properties})
    for number in range(1, 13):
        table.write(f"delta_{number:07}_{number:07}_0000/bucket_00000", 200 * MIB, WRITTEN)
    assert f"COMPACT '{kind}'" in runnable(printed(warehouse, "hive"))


def test_hudi_clusters_only_the_small_partitions_of_a_table_without_keys(warehouse):
    table = small_hudi_table(warehouse)
    assert "run_clustering(table => 'lake.trips', selected_partitions => 'dt=2026-05-17');" in printed(warehouse)
    table.write(".hoodie/hoodie.properties", b"hoodie.table.version=6\nhoodie.table.recordkey.fields=id\n", 2)
    assert "CALL" not in printed(warehouse) and "updates could be lost" in why_not(warehouse)


@pytest.mark.parametrize(("kind", "is_guarded"), [("EXTERNAL_TABLE", False), ("MANAGED_TABLE", True)])
def test_a_drop_that_would_delete_files_that_came_back_is_guarded(warehouse, kind, is_guarded):
    table = nightly_table(warehouse)
    table.record.tableType = kind
    table.remove(day(3))
    [step] = planned(warehouse).steps
    assert ("assert_true(count(*) = 0)" in "".join(step.sql[:-1]), "DROP" in step.sql[-1]) == (is_guarded, True)


def test_compactions_are_ranked_across_tables_and_the_budget_skips_what_does_not_fit(warehouse):
    for name, files, size in (("a", 100, 10 * MIB), ("b", 20, KIB), ("c", 300, MIB), ("d", 13, 15 * MIB)):
        warehouse.table(f"ods.{name}").load(OLD, WRITTEN, files, size)

    def tables(budget):
        return "".join(step.table[-1] for step in planned(warehouse, budget=budget).steps)

    assert (tables(None), tables(GIB // 2), tables(KIB)) == ("bcad", "bcd", "")
    assert "ods.a, small-files: over the budget" in printed(warehouse, budget=GIB // 2)


def test_a_finding_about_the_whole_table_reaches_partitions_with_few_files(warehouse):
    table = warehouse.table()
    for back in range(2, 42):
        table.load(spell(NOON - back * DAY), NOON - (back - 1) * DAY, files=4, size=KIB)
    assert len(rewritten(warehouse)) == 40


def test_a_silenced_finding_gets_no_fix():
    warehouse = Warehouse(silences=[{"table": "ods.orders", "reason": "known"}])
    streamed(warehouse.table(), OLD, WRITTEN)
    assert planned(warehouse).steps == []


def test_a_streamed_partition_waits_a_day_from_the_end_of_its_time(warehouse):
    streamed(warehouse.table(), "dt=2026-05-19", NOON - 30 * HOUR)
    assert "not yet quiet for 24 h" in why_not(warehouse)
    warehouse.now += 13 * HOUR
    assert rewritten(warehouse) == ["dt=2026-05-19"]


def test_a_batch_partition_waits_only_until_it_closes(warehouse):
    warehouse.table().load("dt=2026-05-19", NOON - 60, files=200, size=KIB)
    assert why_not(warehouse) == "still open"
    warehouse.now += HOUR
    assert rewritten(warehouse) == ["dt=2026-05-19"]


def test_late_rows_lengthen_the_wait_but_a_backfill_does_not(warehouse):
    table = warehouse.table()
    streamed(table, OLD, WRITTEN)
    streamed(table, "dt=2026-05-16", NOON - 4 * DAY)
    streamed(table, "dt=2025-01-01", NOON - HOUR, files=1)
    assert set(rewritten(warehouse)) == {OLD, "dt=2026-05-16"}
    streamed(table, "dt=2026-05-01", NOON - 19 * DAY, files=1)
    streamed(table, "dt=2026-05-01", NOON - 13.5 * DAY, files=1)
    assert rewritten(warehouse) == [OLD]
    assert "not yet quiet for 5 d" in why_not(warehouse)


def test_a_stalled_writer_stops_the_clock(warehouse):
    _, sink = hourly_stream(warehouse, hours=60, size=KIB)
    sink.run(NOON - 30 * HOUR).checkpoints_work = False
    sink.run(NOON)
    assert max(rewritten(warehouse)) == "dt=2026-05-18/hr=04"
    assert "stalled writer" in why_not(warehouse)


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (f"{OLD}/.uncompacted-part-0-0", "unfinished or uncompacted"),
        (f"{OLD}/.part-0-0.inprogress.1", "unfinished or uncompacted"),
        (f"{OLD}/HIVE_UNION_SUBDIR_1/000000_0", "subdirectories"),
        (f"{OLD}/_temporary/0/part-0", "staging files"),
        (f"{OLD}/part-00001-a_00001.c000.parquet", "bucketing"),
        ("_spark_metadata/0", "Spark stream"),
    ],
)
def test_what_else_lies_there_can_rule_out_a_rewrite(warehouse, path, reason):
    table = warehouse.table()
    table.load(OLD, WRITTEN, files=20, size=MIB)
    assert rewritten(warehouse) == [OLD]
    table.write(path, MIB, WRITTEN + 1)
    table.load("dt=2026-05-11", WRITTEN + DAY)
    warehouse.configure()
    assert "OVERWRITE" not in printed(warehouse)
    assert reason in why_not(warehouse)


def test_bucketed_acid_and_hudi_tables_are_never_overwritten(warehouse):
    warehouse.table("ods.bucketed", buckets=2).load(OLD, WRITTEN, files=200, size=KIB)
    small_hudi_table(warehouse)
    acid = warehouse.table("ods.acid", parameters={"transactional": "true"})
    acid.register(OLD)
    for number in range(1, 40):
        acid.write(f"{OLD}/delta_{number:07}_{number:07}_0000/bucket_00000", KIB, WRITTEN)
    compact = "ALTER TABLE `ods`.`acid` PARTITION (`dt` = '2026-05-10') COMPACT 'major';"
    for dialect in ("spark", "hive"):
        script = printed(warehouse, dialect)
        assert "OVERWRITE" not in script
        assert script.count("-- CALL run_clustering") == script.count(compact) == 1
        assert (compact in runnable(script)) == (dialect == "hive")


def test_a_text_table_is_rewritten_only_at_the_readers_risk(warehouse):
    streamed(warehouse.table(input_format=TEXT), OLD, WRITTEN)
    assert "-- INSERT OVERWRITE" in printed(warehouse)
    assert runnable(printed(warehouse)) == ""


def test_partitions_that_a_statement_could_mistake_are_left(warehouse):
    table = warehouse.table(keys=(("n", "int"),))
    for partition in ("n=7", "n=07", "n=__HIVE_DEFAULT_PARTITION__", "n=x", "n=3000000000", "n=08"):
        table.load(partition, WRITTEN, files=20, size=KIB)
    table.register("n=9", f"{CLUSTER}/elsewhere")
    for number in range(20):
        table.write(f"/elsewhere/{number:06}_0", KIB, WRITTEN)
    assert rewritten(warehouse) == ["n=08"]


def test_a_table_known_only_by_its_path_is_sized_up_and_not_rewritten():
    warehouse = Warehouse(with_metastore=False)
    streamed(warehouse.table(), OLD, WRITTEN)
    assert "--metastore" in why_not(warehouse)
    assert "Rewriting 20 MiB would remove 19 files." in printed(warehouse)


def test_a_lost_partition_is_added_before_it_is_rewritten(warehouse):
    table = warehouse.table()
    streamed(table, "dt=a%3Ab%2Fc %253A", WRITTEN, commit=False)
    streamed(table, "dt=later", WRITTEN + HOUR, files=1)
    add, rewrite = planned(warehouse).steps
    assert add.sql == [
        "ALTER TABLE `ods`.`orders` ADD IF NOT EXISTS PARTITION (`dt` = 'a:b/c %3A')\n"
        f"  LOCATION '{CLUSTER}/wh/ods.db/orders/dt=a%3Ab%2Fc %253A';"
    ]
    assert rewrite.removes_files == 19


def test_a_partition_with_rows_still_in_flight_is_not_registered(warehouse):
    _, sink = hourly_stream(warehouse)
    sink.run(NOON - 3.5 * HOUR).checkpoints_work = False
    sink.run(NOON)
    assert "-- ALTER TABLE" in printed(warehouse)
    assert runnable(printed(warehouse)) == ""


def test_whatever_destroys_is_commented_out_and_uncompacted_files_are_not_even_that(warehouse):
    table = warehouse.table(parameters=BOTH_POLICIES)
    streamed(table, "dt=2026-05-19", NOON - DAY, files=2)
    for name in (".part-0-0.inprogress.1", "..uncompacted-part-0-1.inprogress.1", ".uncompacted-part-0-2"):
        table.write(f"dt=2026-05-19/{name}", MIB, NOON - 30 * HOUR)
    table.write("dt=2026-05-19/empty.parquet", 0, NOON - 30 * HOUR)
    table.write(".hive-staging_hive_1/000000_0", GIB, WRITTEN)
    table.register("dt=2026-05-18")
    script = printed(warehouse)
    assert runnable(script) == ""
    assert "-- ALTER TABLE `ods`.`orders` DROP IF EXISTS PARTITION (`dt` = '2026-05-18');" in script
    removed = [line.rpartition("/")[2] for line in script.split("\n") if line.startswith(f"-- $ # {TO_THE_TRASH}")]
    assert sorted(removed) == [".hive-staging_hive_1", ".part-0-0.inprogress.1", "empty.parquet"]
    assert script.count("RISK") == 4


def test_orphans_are_offered_for_deletion_only_while_the_job_is_running(warehouse):
    _, sink = hourly_stream(warehouse)
    sink.run(NOON - 5 * HOUR).restart()
    sink.run(NOON)
    assert printed(warehouse).count(TO_THE_TRASH) == 1
    warehouse.now += 2 * HOUR
    assert " -rm " not in printed(warehouse)


def test_nothing_is_rewritten_while_part_of_the_table_is_unread(warehouse):
    table = warehouse.table()
    streamed(table, OLD, WRITTEN)
    result = table.audit()
    result.view.facts = replace(result.view.facts, unread=(Unread("dt=2026-05-11", "denied"),))
    assert plan_of([(result.view, result.findings)], "spark", None, obstacles(warehouse), RULEBOOK).steps == []


@pytest.mark.parametrize("value", ["a\n$ touch x\nDROP TABLE t;", " $ touch x" * 30, "ends in \\", "\udcff", "\x1b[2J"])
@pytest.mark.parametrize("dialect", ["spark", "hive"])
def test_a_name_cannot_break_out_of_a_comment_or_pose_as_a_shell_line(warehouse, value, dialect):
    streamed(warehouse.table(), f"dt={value}", WRITTEN)
    script = printed(warehouse, dialect)
    for line in script.split("\n"):
        assert line.isprintable() and not line.endswith("\\")
        assert not line.startswith("-- $ ") or line.startswith("-- $ if hdfs dfs -rmdir ")
    assert "DROP TABLE t;" not in runnable(script)


def test_files_that_two_tables_read_are_never_rewritten(warehouse):
    wide = nightly_table(warehouse, [3], files=150, size=MIB)
    assert "INSERT OVERWRITE" in runnable(printed(warehouse))
    warehouse.table("bi.narrow", root=wide.root).register(day(3))
    script = printed(warehouse)
    assert "INSERT OVERWRITE" not in script
    assert "withheld: bi.narrow uses it" in script


def test_what_retention_dropped_is_not_registered_again_unasked(warehouse):
    table = nightly_table(warehouse, range(1, 21))
    for back in (12, 19, 20):
        del table.registered[day(back)]
    assert {step.partition: bool(step.risk) for step in planned(warehouse).steps} == {
        None: True,
        day(12): False,
    }


def test_a_bare_directory_is_not_registered_under_a_guessed_value(warehouse):
    table = warehouse.table()
    for directory in ("2026-05-17", "2026-05-18"):
        table.load(directory, NOON - DAY, register=False)
    table.register("dt=20260517", f"hdfs://sim{table.root}/2026-05-17")
    plan = planned(warehouse)
    assert (plan.steps, [omission.partition for omission in plan.omissions]) == ([], ["2026-05-18"])


LAST_NIGHT = NOON - 10 * HOUR


def registered_by_the_plan(warehouse):
    return [step.partition for step in planned(warehouse).steps if "ADD IF" in "".join(step.sql) and not step.risk]


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_batch_is_registered_only_with_the_marker_that_the_others_have(warehouse, is_marked):
    table = nightly_table(warehouse)
    for back in range(1 if is_marked else 2, 15):
        table.write(f"{day(back)}/_SUCCESS", 0, LAST_NIGHT - (back - 1) * DAY + HOUR / 2)
    del table.registered[day(1)]
    assert registered_by_the_plan(warehouse) == [day(1)] * is_marked


@pytest.mark.parametrize(("size", "is_added"), [(200 * MIB, True), (2 * MIB, False)])
def test_a_region_is_registered_only_if_it_has_its_usual_size(warehouse, size, is_added):
    table = warehouse.table(keys=("dt", "region"))
    for back in range(1, 15):
        time = LAST_NIGHT - (back - 1) * DAY
        table.load(f"{day(back)}/region=cn", time)
        table.load(f"{day(back)}/region=eu", time, size=200 * MIB if back > 1 else size, register=back > 1)
    assert registered_by_the_plan(warehouse) == [f"{day(1)}/region=eu"] * is_added


def test_one_old_partition_before_all_registered_ones_may_have_expired(warehouse):
    table = nightly_table(warehouse)
    del table.registered[day(14)], table.registered[day(10)]
    assert registered_by_the_plan(warehouse) == [day(10)]


def test_retention_that_spares_each_15th_does_not_make_the_other_days_lost_commits(warehouse):
    table = nightly_table(warehouse, range(1, 67))
    for back in set(range(20, 67)) - {35, 66}:
        del table.registered[day(back)]
    assert table.verdicts("unregistered-partition") == [("expired", "info", None)]
    assert registered_by_the_plan(warehouse) == []


def test_nothing_is_registered_between_old_days_that_stand_alone(warehouse):
    table = nightly_table(warehouse, range(1, 40))
    for back in set(range(20, 39)) - {36}:
        del table.registered[day(back)]
    assert registered_by_the_plan(warehouse) == []


def test_a_tiny_load_is_not_registered_because_its_region_is_new(warehouse):
    table = warehouse.table(keys=("dt", "region"))
    for back in range(2, 15):
        table.load(f"{day(back)}/region=cn", LAST_NIGHT - (back - 1) * DAY)
    table.load(f"{day(1)}/region=eu", LAST_NIGHT, size=KIB, register=False)
    assert registered_by_the_plan(warehouse) == []


@pytest.mark.parametrize("is_stuck", [True, False])
def test_no_marker_is_offered_for_a_partition_with_unfinished_files(warehouse, is_stuck):
    table = nightly_table(warehouse, range(2, 15), parameters={"sink.partition-commit.policy.kind": "success-file"})
    for back in range(3, 15):
        table.commit(day(back), NOON - (back - 1) * DAY - 9 * HOUR)
    if is_stuck:
        table.write(f"{day(2)}/.part-a-0-9.inprogress.b", MIB, NOON - DAY)
    offered = [line for step in planned(warehouse).steps for line in step.shell if "-touchz" in line]
    assert len(offered) == (not is_stuck)


def test_a_load_that_ran_twice_is_neither_merged_nor_registered(warehouse):
    table = nightly_table(warehouse, files=30, size=KIB)
    for back in 1, 2:
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY + HOUR, files=30, size=KIB)
    del table.registered[day(1)]
    assert registered_by_the_plan(warehouse) == []
    assert set(rewritten(warehouse)) == {day(back) for back in range(3, 15)}


@pytest.mark.parametrize("settings", [{}, {"freshness": "2d"}])
def test_carrying_out_the_plan_leaves_a_stopped_table_stopped(settings):
    warehouse = Warehouse(defaults=settings)
    table = nightly_table(warehouse, range(5, 20), files=30, size=KIB)
    table.load("dt=9999-12-31", LAST_NIGHT - 4 * DAY, files=30, size=KIB)
    partitions = rewritten(warehouse)
    for partition in partitions:
        table.remove(partition)
        table.load(partition, NOON - HOUR, files=1, size=30 * KIB)
    assert len(partitions) >= 12
    assert table.audit().stage == "stopped"
