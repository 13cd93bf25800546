import json
import time

import pytest

from tests.lab import Metastore
from tests.support.command import monitor


@pytest.fixture(scope="module")
def metastore(hdfs):
    """A plan asks about every table, and other tests leave broken ones in the shared Metastore."""
    with Metastore(hdfs=hdfs) as server:
        yield server


@pytest.fixture(scope="module")
def table(hdfs, metastore):
    metastore.create_database("planned")
    metastore.create_table("planned", "orders", partition_keys=["k"])
    root = metastore.get_table("planned", "orders").sd.location
    for number in range(12):
        hdfs.write(f"{root}/k=it%27s/{number:06}_0", 1024, mtime=time.time() - 86400)
    return "planned.orders", "--metastore", metastore.uri


def test_it_prints_the_fixes_and_runs_none(table, metastore):
    result = monitor("plan", *table)
    assert result.returncode == 0
    assert "\nALTER TABLE `planned`.`orders` ADD IF NOT EXISTS PARTITION (`k` = 'it\\u0027s')" in result.stdout
    assert "\nINSERT OVERWRITE TABLE `planned`.`orders`" in result.stdout
    assert metastore.client.get_partition_names("planned", "orders", -1) == []


def test_the_dialect_and_the_budget_reach_the_script(table):
    script = monitor("plan", *table, "--dialect", "hive", "--budget", "10 KB").stdout
    assert 'PARTITION (`k` = "it\'s")' in script
    assert "OVERWRITE" not in script
    assert "over the budget" in script


@pytest.mark.parametrize("budget", ["lots", "500", "-1GB"])
def test_a_bad_budget_is_named(tmp_path, budget):
    result = monitor("plan", tmp_path, f"--budget={budget}")
    assert (result.returncode, result.stdout) == (2, "")
    assert f"--budget: '{budget}'" in result.stderr


def test_what_could_not_be_read_is_not_called_fine(tmp_path):
    result = monitor("plan", tmp_path / "absent")
    assert result.returncode == 3
    assert "INCOMPLETE" in result.stdout
    assert "Nothing to fix." not in result.stdout


def test_units_come_as_json_or_in_a_new_folder(table, tmp_path):
    units = json.loads(monitor("plan", *table, "--output", "json").stdout)["units"]
    assert [(unit["kind"], unit["partitions"]) for unit in units] == [
        ("repair", ["k=it%27s"]),
        ("compaction", ["k=it%27s"]),
    ]
    assert "Wrote 2 units" in monitor("plan", *table, "--folder", tmp_path / "plan").stdout
    assert json.loads((tmp_path / "plan/plan.json").read_text())["units"] == units
    assert [file.name for file in sorted(tmp_path.glob("plan/units/*"))] == [
        f"00000{position}-{unit['id']}.sql" for position, unit in enumerate(units, start=1)
    ]
    again = monitor("plan", *table, "--folder", tmp_path / "plan")
    assert (again.returncode, "is not empty" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("flag", "kinds"), [("--max-statements=1", ["repair"]), ("--min-gain=12", ["repair"]), ("--compaction-only", [])]
)
def test_the_limits_reach_the_units(table, flag, kinds):
    assert [unit["kind"] for unit in json.loads(monitor("plan", *table, "-o", "json", flag).stdout)["units"]] == kinds


def test_a_dormant_table_is_left_out_unless_it_is_named(hdfs, metastore, table):
    long_ago = time.time() - 400 * 86400
    root = f"{hdfs.uri}/planned-dormant/old"
    metastore.create_table("planned", "old", root, partition_keys=["k"])
    for number in range(12):
        hdfs.write(f"{root}/k=a/{number:06}_0", 1024, mtime=long_ago)
    metastore.add_partition("planned", "old", ["a"])

    def plan(target):
        return monitor("plan", target, "--metastore", metastore.uri).stdout

    assert "planned.old, dormant:" in (script := plan("planned.*"))
    assert "`old`" not in script and "`orders`" in script
    assert "INSERT OVERWRITE TABLE `planned`.`old`" in plan("Planned.Old")
    for directory in (f"{root}/k=a", root):
        hdfs.set_mtime(directory, long_ago)
    assert "would remove 11 files" in plan(root)
    assert "dormant:" in plan(root.removesuffix("/old"))


def test_a_table_outside_the_targets_that_cannot_be_read_withholds_the_rewrite(table, hdfs, metastore):
    hdfs.write(f"/planned-clone/_delta_log/{0:020}.json", b"{")
    delta = {"spark.sql.sources.provider": "delta"}
    metastore.create_table("planned", "clone", f"{hdfs.uri}/planned-clone", parameters=delta)
    result = monitor("plan", *table, "--output", "json")
    metastore.drop_table("planned", "clone")
    plan = json.loads(result.stdout)
    assert (result.returncode, [unit["kind"] for unit in plan["units"]]) == (3, ["repair"])
    assert [(item["kind"], "planned.clone" in item["reason"]) for item in plan["withheld"]] == [("compaction", True)]
