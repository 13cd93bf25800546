"""The messy warehouse on real servers, with dropped tables, trash, scratch space and a retention added."""

import json
import time
from math import ceil

import pytest

from tests.lab import Hdfs, Metastore
from tests.support import messy
from tests.support.command import monitor
from tests.support.messy.lab import copy
from tests.support.warehouse import DAY, MIB
from tests.usage.lab import assert_reconciles, backdate, inodes_of, paths_of, remove_as_printed, usage
from tests.usage.support import fill

pytestmark = pytest.mark.clusters


def merge_as_planned(hdfs, flags, tables):
    """The lab's files have no rows to rewrite, so each rewrite in the plan is stood in for by its number of files.

    Gives the files in the partitions that the plan puts off until their stream has been quiet for longer.
    """
    plan = json.loads(monitor("plan", "--output", "json", *flags, *tables, timeout=600).stdout)
    for unit in (each for each in plan["units"] if each["removes_files"]):
        database, table = unit["table"].removeprefix("m_").split(".")
        for partition in unit["partitions"] or [""]:
            listed = hdfs.client.list_status(f"/m/wh/{database}.db/{table}/{partition}".rstrip("/"))
            files = [each for each in listed if not each.isdir and each.path.rpartition("/")[2][0] not in "._"]
            for file in files[max(ceil(sum(each.length for each in files) / (128 * MIB)), 1) :]:
                hdfs.client.delete(file.path, False)
    return sum(each["removes_files"] for each in plan["not_fixed"] if "not yet quiet" in each["reason"])


def test_it_reconciles_finds_every_dropped_table_and_frees_what_it_promised(tmp_path):
    site = messy.build(10, now=time.time())
    old, names = site.warehouse.now - 60 * DAY, list(site.tables)
    for number in range(20):
        fill(site.warehouse, f"/.Trash/Current/t{number}", 10, old)
        fill(site.warehouse, f"/flink/{number:032x}/chk-1", 10, old)
        fill(site.warehouse, f"/hive-scratch/etl/session-{number}", 10, old)
    for name in names[1::40]:
        fill(site.warehouse, f"{site.tables[name].root}/_temporary/0", 10, old)
    settings = {"usage": {"scratch": "/m/hive-scratch"}, "tables": {"m_dws.*": {"retention": "30d"}}}
    (config := tmp_path / "monitor.yml").write_text(json.dumps(settings | {"scan": {"calls_per_second": 0}}))

    with Hdfs() as hdfs, Metastore(hdfs=hdfs) as metastore:
        copy(site, hdfs, metastore, "m")
        hdfs.client.mkdirs("/user", 0o755, True)
        dropped = [name for name in names[::15] if list(hdfs.client.glob_status(f"/m{site.tables[name].root}"))]
        for name in dropped:
            metastore.drop_table(*f"m_{name}".split("."))
            backdate(hdfs, f"/m{site.tables[name].root}", old)
        roots = {f"/m{site.tables[name].root}" for name in dropped}
        # One more was dropped a moment ago, and its job still writes.
        busy = next(
            name for name in names if name not in dropped and name not in site.dormant and site.tables[name].registered
        )
        metastore.drop_table(*f"m_{busy}".split("."))
        flags = "--config", config, "--metastore", metastore.uri, "--timezone", site.zone
        live, image = usage(*flags), usage(*flags, "--listing", hdfs.save_fsimage())
        for found in live, image:
            assert_reconciles(found, hdfs)
            assert paths_of(found, "unowned", hdfs) == roots
            assert [item["path"] for item in found["withheld"] if item["kind"] == "unowned"] == [
                f"{hdfs.uri}/m{site.tables[busy].root}"
            ]
        assert {item["table"] for item in live["reclaim"] if item["kind"] == "dormant"} <= {
            f"m_{each}" for each in site.dormant
        }
        assert len(live["reclaimable"]) == 7, live["withheld"]
        assert image["reclaimable"] == live["reclaimable"]

        before, promised = inodes_of(hdfs), sum(item["inodes"] for item in live["reclaim"])
        remove_as_printed(live["reclaim"], hdfs)
        removed = before - inodes_of(hdfs)
        merges = [item for item in live["reclaim"] if item["kind"] == "compaction"]
        assert removed == promised - sum(item["inodes"] for item in merges)
        put_off = merge_as_planned(hdfs, flags, [item["table"] for item in merges])
        print(f"promised {promised}, removed {removed}, freed {before - inodes_of(hdfs)}, put off {put_off}")
        assert before - inodes_of(hdfs) == pytest.approx(promised, rel=0.05)
        assert before - inodes_of(hdfs) + put_off == pytest.approx(promised, rel=0.005)
