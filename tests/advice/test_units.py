"""A plan in units, its limits, and its codecs. tests/writers runs the statements."""

import fcntl
import json
import subprocess

import pytest

from monitor.judge.fixes.planner import Step
from monitor.judge.plan.plan import capped, statements_in
from monitor.judge.plan.units import schedule_of
from monitor.report import plan_units
from tests.lab.catalog import ORC, TEXT
from tests.support.warehouse import DAY, KIB, MIB, NOON, Warehouse, day, nightly_table

from .support import planned, printed, runnable, streamed

WRITTEN = NOON - 10 * DAY


@pytest.fixture
def warehouse():
    return Warehouse()


def small(warehouse, name="ods.orders", days=range(1, 6), files=20):
    return nightly_table(warehouse, days, name, files=files, size=KIB)


def units(warehouse, dialect="spark", size=50, cap=None):
    return schedule_of(planned(warehouse, dialect), size, cap).units


def partitions_of(found):
    return sorted([step.partition for step in unit.steps] for unit in found)


def limited(warehouse, **limits):
    return planned(warehouse, **limits)


@pytest.mark.parametrize("dialect", ["spark", "hive"])
def test_a_tables_partitions_share_one_guarded_statement_and_tables_share_nothing(warehouse, dialect):
    small(warehouse), small(warehouse, "ods.refunds")
    found = units(warehouse, dialect)
    assert [(unit.table, len(unit.steps)) for unit in found] == [("ods.orders", 5), ("ods.refunds", 5)]
    for unit in found:
        script = "\n".join(unit.sql)
        assert script.count("INSERT OVERWRITE") == 1
        assert script.startswith("SET ") and script.rindex("assert_true") < script.index("INSERT OVERWRITE")
        assert all(f"`dt` = '{day(back)[3:]}'" in script.partition("INSERT")[2] for back in range(1, 6))
    assert [len(unit.steps) for unit in units(warehouse, dialect, size=2)] == [2, 2, 1, 2, 2, 1]


@pytest.mark.parametrize(
    ("key", "value"),
    [(("n", "int"), "07"), ("n", "a%3Ab"), ("n", "a,b"), ("n", "北京"), (("n", "char(5)"), "ab"), ("n", "a b")],
)
def test_a_value_that_the_engine_might_spell_otherwise_gets_a_statement_of_its_own(warehouse, key, value):
    table = warehouse.table(keys=(key,))
    for each in ("1", "2", value):
        table.load(f"n={each}", WRITTEN, files=20, size=KIB)
    assert [f"n={value}"] in partitions_of(units(warehouse))


def test_a_partition_that_needs_several_files_or_is_in_another_codec_is_kept_apart(warehouse):
    table = small(warehouse, days=[2, 3])
    table.load(day(4), WRITTEN, files=300, size=MIB)
    table.load(day(5), WRITTEN, files=20, size=KIB)
    table.write(f"{day(5)}/part-0.c000.zstd.parquet", KIB, WRITTEN + 1)
    assert partitions_of(units(warehouse)) == [[day(5)], [day(4)], [day(3), day(2)]]


def test_a_compaction_registers_its_own_partitions_and_restores_their_markers_in_one_command(warehouse):
    table = warehouse.table()
    for back in (8, 10, 11):
        streamed(table, day(back), NOON - back * DAY)
    streamed(table, day(9), NOON - 9 * DAY, commit=False)
    repair, compaction = units(warehouse)
    assert (repair.kind, statements_in(repair.sql)) == ("repair", 1)
    assert repair.sql[-1] in compaction.sql
    (command,) = compaction.shell
    assert [word.split("/")[-2] for word in command.split()[3:]] == [day(11), day(10), day(8)]


def test_a_formats_own_compactions_share_a_unit_and_its_maintenance_comes_last(warehouse):
    small(warehouse)
    plan = planned(warehouse)
    own = [step._replace(overwrites=None, sql=[f"CALL compact({step.partition});"]) for step in plan.steps]
    expiry = Step("ods.orders", None, "expire", ["CALL expire();"], maintains=True)
    found = schedule_of(plan._replace(steps=[expiry, *own]), 50, None).units
    assert [(unit.kind, statements_in(unit.sql)) for unit in found] == [("compaction", 5), ("maintenance", 1)]


def test_a_units_id_changes_only_with_its_work(warehouse):
    table, _ = small(warehouse), small(warehouse, "ods.a/b c", files=30)
    before = {unit.table: unit.id for unit in units(warehouse)}
    table.load(day(3), NOON - DAY, files=1, size=KIB)
    after = {unit.table: unit.id for unit in units(warehouse)}
    assert before["ods.orders"] != after["ods.orders"]
    assert before["ods.a/b c"] == after["ods.a/b c"] and after["ods.a/b c"].startswith("ods.a_b_c-")


def test_the_cap_counts_statements_and_what_it_leaves_out_is_named(warehouse):
    small(warehouse), small(warehouse, "ods.refunds")
    schedule = schedule_of(planned(warehouse), 50, 7)
    assert [statements_in(unit.sql) for unit in schedule.units] == [4]
    assert {(each.table, each.reason) for each in schedule.omissions} == {("ods.refunds", "over the cap on statements")}
    script = capped(planned(warehouse), 9)
    assert (len(script.steps), len(script.omissions)) == (2, 8)


def test_a_small_cap_still_takes_some_repairs(warehouse):
    table = warehouse.table()
    for back in range(2, 8):
        table.load(day(back), NOON - (back - 1) * DAY, register=False)
    assert [statements_in(unit.sql) for unit in units(warehouse, cap=4)] == [4]


def test_the_minimum_gain_is_for_each_partition(warehouse):
    small(warehouse, days=[2]).load(day(3), WRITTEN, files=21, size=KIB)
    plan = limited(warehouse, min_gain=20)
    assert [step.partition for step in plan.steps] == [day(3)]
    assert [(each.partition, each.reason) for each in plan.omissions] == [(day(2), "under the minimum gain")]


def test_compaction_only_registers_nothing_and_so_leaves_what_is_unregistered(warehouse):
    table = small(warehouse, days=[2, 4])
    table.load(day(3), WRITTEN, files=20, size=KIB, register=False)
    table.register(day(5))
    assert len(limited(warehouse).steps) == 5
    plan = limited(warehouse, compaction_only=True)
    assert sorted(step.partition for step in plan.steps) == [day(4), day(2)]
    assert [each.reason for each in plan.omissions] == ["not registered in the Metastore"]


def test_what_is_risky_is_in_no_unit(warehouse):
    streamed(warehouse.table(input_format=TEXT), day(10), WRITTEN)
    schedule, snapshot = schedule_of(planned(warehouse), 50, None), warehouse.audit()
    document = json.loads(plan_units.as_json(schedule, snapshot))
    assert (document["units"], len(document["risky"])) == ([], 1)
    rest = plan_units.as_files(schedule, snapshot)["not-run.txt"]
    assert rest.index("-- SET spark.sql.legacy.skipTypeValidation") < rest.index("-- INSERT OVERWRITE")
    assert runnable(rest) == ""


@pytest.mark.parametrize(
    ("suffix", "definition", "setting", "note"),
    [
        (".zstd.parquet", {}, "parquet.compression.codec=zstd", " as zstd."),
        (".gz.parquet", {}, "parquet.compression.codec=gzip", " as gzip."),
        (".zlib.orc", {"input_format": ORC}, "orc.compression.codec=zlib", " as zlib."),
        ("", {"parameters": {"parquet.compression": "ZSTD"}}, "parquet.compression.codec=zstd", " as zstd."),
        (".zstd.parquet", {"parameters": {"compression": "gzip"}}, "parquet.compression.codec=gzip", "are zstd now"),
        ("", {}, None, "codec is unknown"),
        (".v2.parquet", {"parameters": {"parquet.compression": "x; DROP"}}, None, "codec is unknown"),
    ],
)
def test_a_rewrite_keeps_the_codec_or_says_that_it_cannot_tell(warehouse, suffix, definition, setting, note):
    table = warehouse.table(**definition)
    table.register(day(10))
    for number in range(20):
        table.write(f"{day(10)}/part-{number}{suffix}", KIB, WRITTEN)
    script = printed(warehouse)
    assert note in script.replace("\n--", "")
    settings = [line for line in script.split("\n") if ".codec" in line]
    assert settings == ([f"SET spark.sql.{setting};", f"RESET spark.sql.{setting.split('=')[0]};"] if setting else [])


class Folder:
    """A plan's folder, with a client and an `hdfs` that record their calls, and fail while a file names the table."""

    def __init__(self, path, warehouse):
        self.path = path
        for name, text in plan_units.as_files(schedule_of(planned(warehouse), 50, None), warehouse.audit()).items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
        for tool in ("spark-sql", "hdfs"):
            (path / tool).write_text(
                '#!/bin/sh\nwhat="$(basename "$0") $(echo "$*" | grep -o "t[0-9]_" | head -1)"\n'
                'test ! -e "fail $what" && echo "$what" >> calls\n'
            )
            (path / tool).chmod(0o755)

    def run(self, *ids):
        (self.path / "calls").write_text("")
        environment = {"PATH": f"{self.path}:/usr/bin:/bin"}
        result = subprocess.run(["bash", self.path / "run.sh", *ids], env=environment, capture_output=True, text=True)
        return result.returncode, (self.path / "calls").read_text().splitlines()


@pytest.fixture
def folder(warehouse, tmp_path):
    for name in ("t1_", "t2_", "t3_"):
        streamed(warehouse.table(f"ods.{name}"), day(10), WRITTEN)
    return Folder(tmp_path / "the plan", warehouse)


def test_the_runner_goes_on_after_a_failure_and_repeats_only_what_failed(folder):
    failures = [folder.path / "fail spark-sql t1_", folder.path / "fail hdfs t2_"]
    for failure in failures:
        failure.touch()
    assert folder.run() == (1, ["spark-sql t2_", "spark-sql t3_", "hdfs t3_"])
    for failure in failures:
        failure.unlink()
    assert folder.run() == (0, ["spark-sql t1_", "hdfs t1_", "hdfs t2_"])
    assert folder.run() == (0, [])


def test_the_runner_takes_one_unit_by_its_id_and_never_runs_it_twice_at_once(folder):
    unit = json.loads((folder.path / "plan.json").read_text())["units"][1]["id"]
    assert folder.run(unit, "unknown") == (2, [])
    with (folder.path / f"state/000002-{unit}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert folder.run(unit) == (1, [])
    assert folder.run(unit) == (0, ["spark-sql t2_", "hdfs t2_"])
