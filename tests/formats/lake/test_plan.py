"""What `plan` and `explain` print for a lake table. tests/writers/lake/test_plan.py has Spark run the statements."""

import re

import pytest

from monitor.audit.known import RULEBOOK
from monitor.judge.explain.explanation import explain
from tests.advice.support import planned as plan
from tests.support.warehouse import DAY, KIB, MIB, NOON, Warehouse

from .written import FORMATS, Lake, date


def live(plan):
    return [statement for step in plan.steps if not step.risk for statement in step.sql]


def neglected(warehouse, format_, **options):
    """It has small files, old snapshots and orphans."""
    table = Lake(warehouse, format_, **options).nightly(range(70, 2, -1)).nightly([2], files=30, size=KIB).nightly([1])
    for _ in range(100):
        table.writer.new_file(NOON - 30 * DAY, date(2), KIB)
    return table


@pytest.mark.parametrize(
    ("format_", "expected"),
    [
        (
            "iceberg",
            {
                "CALL system.rewrite_data_files(table => 'lake.t', where => \"`dt` = '2026-05-18'\", "
                "options => map('min-file-size-bytes', '20971520', 'min-input-files', '2'));",
                "CALL system.expire_snapshots(table => 'lake.t', older_than => TIMESTAMP '2026-05-15 02:00:00Z', "
                "retain_last => 1);",
                "CALL system.remove_orphan_files(table => 'lake.t', dry_run => true);",
            },
        ),
        (
            "delta",
            {
                "OPTIMIZE delta.`hdfs://sim/wh/lake.db/t` WHERE `dt` = '2026-05-18';",
                "VACUUM delta.`hdfs://sim/wh/lake.db/t` DRY RUN;",
            },
        ),
        (
            "paimon",
            {
                "CALL sys.compact(table => 'lake.t', where => \"`dt` = '2026-05-18'\", "
                "options => 'compaction.min.file-num=2,compaction.max.file-num=30');",
                "CALL sys.expire_snapshots(table => 'lake.t', retain_max => 10, retain_min => 10, max_deletes => 60);",
                "CALL sys.remove_orphan_files(table => 'lake.t', dry_run => true);",
            },
        ),
    ],
)
def test_statements(warehouse, format_, expected):
    neglected(warehouse, format_)
    assert set(live(plan(warehouse))) == expected
    assert not plan(warehouse, "hive").steps
    assert len(live(plan(warehouse, budget=1))) == len(expected) - 1


@pytest.mark.parametrize("format_", FORMATS)
def test_no_removal_where_another_table_shares_the_location(warehouse, format_):
    table = neglected(warehouse, format_)
    warehouse.table("lake.export", keys=(), root=table.table.path("export")).load("", NOON - 30 * DAY)
    result = plan(warehouse)
    assert not re.search("expire|orphan|VACUUM", " ".join(sql for step in result.steps for sql in step.sql))
    assert any("lake.export uses it" in omission.reason for omission in result.omissions)


def test_no_removal_from_a_table_that_says_it_is_elsewhere(warehouse):
    table = neglected(warehouse, "iceberg")
    table.table.record.sd.location = f"hdfs://renamed{table.table.root}"
    result = plan(warehouse)
    assert [statement.partition("(")[0] for statement in live(result)] == ["CALL system.rewrite_data_files"]
    assert any("says that it lies at hdfs://sim" in omission.reason for omission in result.omissions)


def test_expiry_keeps_the_last_snapshot_of_flink(warehouse):
    table = neglected(warehouse, "iceberg")
    table.writer.snapshots[-20]["summary"]["flink.job-id"] = "a" * 32
    table.writer.save(NOON - DAY)
    assert "older_than => TIMESTAMP '2026-05-01 02:00:00Z', retain_last => 1" in " ".join(live(plan(warehouse)))


@pytest.mark.parametrize(("start_of_newest", "kept_from"), [(0, "2026-03-13"), (2, "2026-05-15")])
def test_expiry_keeps_a_second_flink_jobs_snapshot_but_not_a_replaced_ones(warehouse, start_of_newest, kept_from):
    table = neglected(warehouse, "iceberg")
    for position, job in (1, "b"), (start_of_newest, "a"), (-1, "a"):
        table.writer.snapshots[position]["summary"]["flink.job-id"] = job * 32
    table.writer.save(NOON - DAY)
    assert f"older_than => TIMESTAMP '{kept_from} " in " ".join(live(plan(warehouse)))


def test_a_consumer_is_never_reset_unasked(warehouse):
    neglected(warehouse, "paimon").writer.write_json("consumer/consumer-billing", {"nextSnapshot": 1}, NOON)
    result = plan(warehouse)
    assert ["reset_consumer" in step.sql[0] for step in result.steps if step.risk] == [True]
    assert "expire" not in " ".join(live(result))


@pytest.mark.parametrize("format_", ["iceberg", "paimon"])
def test_a_history_too_long_to_read_is_still_expired(warehouse, format_, monkeypatch):
    monkeypatch.setattr(f"monitor.formats.{format_}.replay.MAX_SNAPSHOTS", 0 if format_ == "iceberg" else 8)
    neglected(warehouse, format_)
    statements = " ".join(live(plan(warehouse)))
    assert ("expire_snapshots" in statements, "orphan" in statements) == (True, False)


def test_no_expiry_where_other_tables_may_use_the_files(warehouse):
    neglected(warehouse, "iceberg", properties={"gc.enabled": "false"})
    assert "expire" not in " ".join(sql for step in plan(warehouse).steps for sql in step.sql)


def test_a_table_found_by_its_path_is_expired_only_in_a_named_catalog():
    warehouse = Warehouse(with_metastore=False)
    neglected(warehouse, "paimon")
    assert "expire" not in " ".join(live(plan(warehouse)))
    warehouse.configure(defaults={"spark_catalog": "files"})
    assert "CALL `files`.sys.expire_snapshots" in " ".join(live(plan(warehouse)))


@pytest.mark.parametrize("format_", FORMATS)
def test_a_hostile_value_stays_text(warehouse, format_):
    Lake(warehouse, format_).writer.load(NOON - DAY, "x'\"; DROP TABLE t --${a}\\", 30, KIB)
    [statement] = live(plan(warehouse))
    assert (statement.count(";"), statement.count("$"), statement.count('"')) == (1, 0, 0 if format_ == "delta" else 2)


@pytest.mark.parametrize(
    ("format_", "properties", "setting"),
    [
        ("iceberg", {"write.distribution-mode": "none"}, "write.distribution-mode"),
        ("delta", {}, "delta.autoOptimize.autoCompact"),
        ("paimon", {"write-only": "true"}, "write-only"),
    ],
)
def test_explain_names_the_property_to_change(warehouse, format_, properties, setting):
    result = Lake(warehouse, format_, properties).nightly(files=40, size=MIB).audit()
    explanation = explain(result.view, result.findings, RULEBOOK)
    assert [cause.name for cause in explanation.causes] == ["small-files"]
    assert setting in {name for change in explanation.changes for name in change.settings}


@pytest.mark.parametrize("format_", FORMATS)
def test_nothing_is_run_on_a_table_that_has_lost_a_file(warehouse, format_):
    table = neglected(warehouse, format_)
    table.table.remove(table.writer.live[0].path)
    result = plan(warehouse)
    assert result.steps == []
    assert {item.kind for item in result.withheld if "restore that first" in item.reason} == {
        "compaction",
        "maintenance",
    }


def test_iceberg_2_is_purged_without_an_option_that_old_releases_reject(warehouse):
    table = Lake(warehouse, "iceberg").nightly(range(8, 2, -1))
    table.writer.delete_rows(NOON - 2 * DAY, date(5), rows=1_500_000)
    statements = " ".join(live(plan(warehouse)))
    assert "rewrite_position_delete_files" in statements and "remove-dangling-deletes" not in statements


@pytest.mark.parametrize("is_flinks", [True, False])
def test_an_unset_distribution_mode_is_worth_changing_only_for_flink(warehouse, is_flinks):
    table = Lake(warehouse, "iceberg").nightly(files=40, size=MIB)
    if is_flinks:
        table.writer.snapshots[-1]["summary"]["flink.job-id"] = "a" * 32
        table.writer.save(NOON - 60)
    result = table.audit()
    assert (
        "distribution" in [change.name for change in explain(result.view, result.findings, RULEBOOK).changes]
    ) == is_flinks


@pytest.mark.parametrize("format_", FORMATS)
def test_old_small_files_are_merged_although_they_raise_no_alarm(warehouse, format_):
    lake = Lake(warehouse, format_).nightly([40], files=30, size=KIB).nightly()
    assert {severity for _, severity, _ in lake.table.verdicts("small-files")} == {"info"}
    assert [step.removes_files for step in plan(warehouse).steps if step.removes_files] == [29]


@pytest.mark.parametrize("format_", FORMATS)
def test_old_versions_too_few_for_a_finding_are_planned_only_on_request(warehouse, format_):
    lake = Lake(warehouse, format_).nightly(range(8, 1, -1), files=3)
    lake.writer.compact(NOON - DAY, date(8))
    lake.nightly([1], files=3)
    unasked, asked = plan(warehouse), plan(warehouse, cleans=True)
    assert (unasked.steps, unasked.omissions) == ([], [])
    assert asked.steps or "past its retention" in asked.omissions[0].reason
