"""The real command and daemon, on a NameNode and a Metastore of their own."""

import time
from datetime import datetime

import pytest

from tests.dashboards.grafana import panels_of, shown
from tests.lab import Hdfs, Metastore, Prometheus, wait_for
from tests.support.command import Daemon, report
from tests.usage.lab import assert_reconciles, inodes_of, paths_of, remove_as_printed, usage

DAY = 86400
NOW = time.time() // 1
ODS = "/wh/ods.db"
FOLDERS = {
    **dict.fromkeys([f"{ODS}/{name}" for name in ("orders", "by_partition", "by_view", "by_spark")], NOW - DAY / 2),
    **dict.fromkeys([f"{ODS}/dropped/dt=1", f"{ODS}/odd [name]*", "/user/ann/.Trash/Current"], NOW - 90 * DAY),
    **dict.fromkeys(["/tmp/hive/etl/old", f"/flink/{'a' * 32}/chk-1"], NOW - 90 * DAY),
    "/tmp/hive/etl/open": NOW - 60,
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Hdfs() as hdfs, Metastore(hdfs=hdfs) as metastore:
        hdfs.load((f"{folder}/part-{number}", 200 << 20, at) for folder, at in FOLDERS.items() for number in range(3))
        hdfs.client.set_owner(f"{ODS}/dropped", "etl")
        hdfs.client.set_times(f"{ODS}/dropped/dt=1/part-0", int(NOW - 90 * DAY) * 1000, int(NOW - 40 * DAY) * 1000)
        metastore.create_database("ods", hdfs.uri + ODS)
        metastore.create_database("other")
        for name in "orders", "dropped":
            metastore.create_table("ods", name, f"{hdfs.uri}{ODS}/{name}")
        metastore.drop_table("ods", "dropped")
        metastore.create_table("other", "parts", f"{hdfs.uri}/data/parts", ["k"])
        metastore.add_partition("other", "parts", ["a"], f"{hdfs.uri}{ODS}/by_partition")
        for name, path in ("spark", f"{hdfs.uri}{ODS}/by_spark"), ("viewed", "viewfs://all/mount/by_view"):
            spark = {"parameters": {"spark.sql.sources.provider": "parquet"}, "serde_parameters": {"path": path}}
            metastore.create_table("other", name, f"{hdfs.uri}/data/{name}-__PLACEHOLDER__", **spark)
        hdfs.cli("dfsadmin", "-setQuota", 27, ODS)
        hdfs.cli("dfsadmin", "-setSpaceQuota", "10g", "/user/ann")

        folder = tmp_path_factory.mktemp("conf")
        mount = f"<property><name>fs.viewfs.mounttable.all.link./mount</name><value>{hdfs.uri}{ODS}</value></property>"
        core = (hdfs.conf_dir / "core-site.xml").read_text().replace("</configuration>", f"{mount}</configuration>")
        (folder / "core-site.xml").write_text(core)
        (folder / "monitor.yml").write_text(
            f"metastore: {{uris: '{metastore.uri}'}}\nhdfs: {{conf_dir: {folder}}}\n"
            "usage: {paths: /, object_limit: 1000, quota_interval: 1s, calls_per_second: 1000}\n"
            "tables: {'ods.*': {labels: {team: sales}}}\n"
        )
        yield hdfs, folder / "monitor.yml"


def test_live_and_image_agree_with_the_namenode_and_each_other(site):
    hdfs, config = site
    live, image = usage("--config", config), usage("--config", config, "--listing", hdfs.save_fsimage())
    assert_reconciles(live, hdfs)
    assert paths_of(live, "unowned", hdfs) == {f"{ODS}/dropped", f"{ODS}/odd [name]*"}
    assert paths_of(live, "scratch", hdfs) == {"/tmp/hive/etl/old", f"/flink/{'a' * 32}"}
    dropped = next(item for item in live["reclaim"] if item["path"].endswith("dropped"))
    assert (dropped["owner"], datetime.fromisoformat(dropped["last_read"]).timestamp()) == ("etl", NOW - 40 * DAY)
    assert [(each["path"], each["inodes_left"], each["space"]) for each in live["quotas"]] == [
        (ODS, 1, 18 * 200 << 20),
        ("/user/ann", None, 600 << 20),
    ]
    assert image["total"]["blocks"] == hdfs.jmx("FSNamesystem")["BlocksTotal"]
    for row in image["total"], *(row for rows in image["groups"].values() for row in rows):
        row["blocks"] = None
    for part in "total", "groups", "quotas", "reclaimable":
        assert image[part] == live[part]


def test_once_audits_an_image_and_finds_no_table_in_scratch_space(site):
    hdfs, _ = site
    image = max(hdfs.storage.glob("current/fsimage_*.md5")).with_suffix("")
    tables = {table["name"]: table["files"] for table in report("--listing", image)["tables"]}
    assert tables == {f"ods.{path.split('/')[3]}": 3 for path in FOLDERS if path.startswith(ODS)}


def test_the_daemon_exports_the_same_figures_and_the_dashboard_shows_them(site):
    hdfs, config = site
    found, path = usage("--config", config), hdfs.uri + ODS
    with Daemon("run", "--config", config, "--interval", "1h") as daemon, Prometheus([daemon.address]) as prometheus:
        wait_for(lambda: daemon.value("warehouse_survey_timestamp_seconds"), 120)
        assert daemon.value("warehouse_survey_errors") == 0
        for grouping in "database", "team":
            for row in found["groups"][grouping]:
                assert daemon.value("warehouse_namespace_inodes", **{grouping: row["name"]}) == row["inodes"]
        kinds = {row["kind"]: row["inodes"] for row in found["reclaimable"]}
        wait_for(lambda: prometheus.query("warehouse_quota_free_inodes"), 60)
        by_kind = shown(prometheus, "capacity", "Reclaimable objects by kind")
        assert {kind: inodes for kind, inodes in by_kind.items() if inodes} == kinds
        assert shown(prometheus, "capacity", "Objects") == {"Objects": found["total"]["inodes"]}
        assert shown(prometheus, "capacity", "Name quotas") == {
            path: {"Used": pytest.approx(26 / 27), "Left": 1, "Quota": 27}
        }
        assert all(shown(prometheus, "capacity", panel["title"]) for panel in panels_of("capacity"))

        hdfs.client.mkdirs(f"{ODS}/_last", 0o755, True)
        wait_for(lambda: daemon.value("warehouse_quota_free_inodes", path=path) == 0, 60)
        hdfs.client.delete(f"{ODS}/_last", True)


def test_the_printed_commands_free_what_was_promised(site):
    hdfs, config = site
    items, before = usage("--config", config)["reclaim"], inodes_of(hdfs)
    remove_as_printed(items, hdfs)
    assert before - inodes_of(hdfs) == sum(item["inodes"] for item in items) == 23
