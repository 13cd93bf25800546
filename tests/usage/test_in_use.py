"""Each sign of use withholds a command, and its dead look-alike is still offered."""

import base64
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from monitor.model.location import Location
from monitor.usage.namespace import Quota
from monitor.usage.walk import _is_borrowed
from tests.advice.support import obstacles, planned, small_hudi_table, streamed
from tests.formats.lake.test_plan import neglected
from tests.formats.lake.written import FORMATS, Lake
from tests.support.hudi import hudi_table
from tests.support.warehouse import CLUSTER, DAY, HOUR, KIB, NOON, Warehouse, day, nightly_table
from tests.usage.support import LONG_AGO, borrower, files_under, fill, reclaim, report, withheld

ROOT, DROPPED = "/wh/dwd.db/facts", "/wh/dwd.db/dropped"
BORROWERS = ["iceberg", "delta", "symlink"]
JOB, APPLICATION = "a" * 32, "application_1700000000000_0001"


@pytest.fixture
def warehouse():
    warehouse = Warehouse()
    nightly_table(warehouse, name="dwd.live")
    return warehouse


@pytest.fixture
def dead(warehouse):
    table = nightly_table(warehouse, days=range(400, 410))
    assert list(reclaim(warehouse)) == [ROOT]
    return table


def first_file(warehouse, path):
    return warehouse.storage.find(files_under(warehouse, path)[0])


def why(warehouse, kind, path):
    """It is withheld, and no command touches it."""
    found = report(warehouse)
    removed = [each.removeprefix(CLUSTER) for item in found["reclaim"] for each in item["removes"]]
    assert not [each for each in removed if f"{path}/".startswith(f"{each}/")]
    return withheld(warehouse)[kind, path]


@pytest.mark.parametrize("inside", [".hive-staging_hive_1/-ext-10000", "_hidden/deep", "export", f"{day(400)}/.x"])
def test_a_write_anywhere_in_a_dormant_table(warehouse, dead, inside):
    fill(warehouse, f"{ROOT}/{inside}", time=NOON - 9)
    assert why(warehouse, "dormant", ROOT) == "it was written 9 s ago"


def test_a_new_folder_with_no_file_yet(warehouse, dead):
    dead.mkdir("_temporary/0", NOON - 2 * HOUR)
    assert why(warehouse, "dormant", ROOT) == "it was written 2 h ago"


@pytest.mark.parametrize("kind", ["registered", *FORMATS])
def test_another_table_inside_it(warehouse, dead, kind):
    if kind == "registered":
        warehouse.table("ads.inner", root=f"{ROOT}/inner")
    else:
        Lake(warehouse, kind, root=f"{ROOT}/inner").nightly([400])
        del warehouse.metastore.records["lake"]
    assert "inner uses it" in why(warehouse, "dormant", ROOT)


@pytest.mark.parametrize(("ago", "is_used"), [(HOUR, True), (29 * DAY, True), (31 * DAY, False)])
@pytest.mark.parametrize(("kind", "path"), [("dormant", ROOT), ("unowned", DROPPED)])
def test_a_read_within_dormant_after(warehouse, dead, kind, path, ago, is_used):
    fill(warehouse, f"{DROPPED}/_key=1")
    first_file(warehouse, path).accessed = NOON - ago
    assert (path not in reclaim(warehouse, kind)) == is_used == ((kind, path) in withheld(warehouse))


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("is_dropped", [True, False])
def test_the_monitors_own_reads_of_metadata_are_no_use(warehouse, format_, is_dropped):
    lake = Lake(warehouse, format_, name="dwd.old").nightly(range(410, 400, -1))
    warehouse.audit()
    if is_dropped:
        del warehouse.metastore.records["dwd"]["old"]
    assert list(reclaim(warehouse)) == list(reclaim(warehouse)) == [lake.table.root]
    warehouse.storage.find(lake.table.path(lake.writer.live[0].path)).accessed = NOON - HOUR
    assert why(warehouse, "unowned" if is_dropped else "dormant", lake.table.root) == "it was read 1 h ago"


def test_a_cluster_without_access_times_is_named_once(warehouse, dead):
    assert json.dumps(report(warehouse)).count("access times") == 1
    first_file(warehouse, "/wh/dwd.db/live").accessed = NOON
    assert "access times" not in json.dumps(report(warehouse))


@pytest.mark.parametrize(("last", "is_awaited"), [(80, True), (260, True), (280, False)])
@pytest.mark.parametrize("layout", ["partitions", "appends", "dropped"])
def test_a_table_that_is_loaded_each_quarter(warehouse, layout, last, is_awaited):
    table = warehouse.table("dwd.facts", keys=() if layout == "appends" else ("q",))
    for quarter in range(4):
        table.load("" if layout == "appends" else f"q=2025Q{4 - quarter}", NOON - (last + 91 * quarter) * DAY)
    if layout == "dropped":
        del warehouse.metastore.records["dwd"]["facts"]
    assert (ROOT not in reclaim(warehouse)) == is_awaited


def test_a_table_that_was_just_created_over_old_files(warehouse, dead):
    dead.record.parameters["transient_lastDdlTime"] = str(int(NOON - HOUR))
    assert why(warehouse, "dormant", ROOT) == "it was created or altered 1 h ago"


def test_old_files_that_were_just_registered_as_a_partition(warehouse, dead):
    dead.registered[day(405)].createTime = dead.record.createTime = int(NOON - HOUR)
    assert list(reclaim(warehouse)) == [ROOT], "the whole catalog was migrated"
    dead.record.createTime = int(LONG_AGO)
    assert why(warehouse, "dormant", ROOT) == "a partition was registered in it 1 h ago"


def test_an_open_file(warehouse, dead):
    first_file(warehouse, ROOT).is_open = True
    assert why(warehouse, "dormant", ROOT) == "a file in it is still open"


def test_a_hidden_directory_that_cannot_be_read(warehouse, dead):
    fill(warehouse, f"{ROOT}/_private")
    warehouse.storage.denied.add(f"{ROOT}/_private")
    assert why(warehouse, "dormant", ROOT) == "part of it could not be read"


def test_a_table_whose_partitions_the_scan_could_not_compare(warehouse, dead, monkeypatch):
    warehouse.configure(defaults={"retention": "10d"})
    failed = [replace(each, status="partial") for each in warehouse.audit().tables]
    monkeypatch.setattr(warehouse, "audit", lambda: SimpleNamespace(tables=failed))
    assert reclaim(warehouse) == {}
    assert set(withheld(warehouse).values()) == {"part of the table could not be read"}


def test_a_partition_outside_the_paths_that_were_read(warehouse, dead):
    dead.load("/archive/one", LONG_AGO - 20 * DAY, register=False)
    dead.register(day(420), f"{CLUSTER}/archive/one")
    assert reclaim(warehouse, None, "/wh") == {}
    assert "outside the paths" in withheld(warehouse, "/wh")["dormant", ROOT]


PRESTO = base64.b64encode(b'{"originalSql": "SELECT *\\nFROM\\n  hive.dwd.\\"facts\\""}').decode()


@pytest.mark.parametrize(
    ("name", "sql", "is_used"),
    [
        ("ads.v", "SELECT `facts`.`id` FROM `dwd`.`facts`", True),
        ("dwd.v", "select * from FACTS f", True),
        ("ads.v", f"/* Presto View: {PRESTO} */", True),
        ("ads.v", "SELECT facts FROM dwd.facts_2", False),
    ],
)
def test_a_view_that_selects_from_it(warehouse, dead, name, sql, is_used):
    view = warehouse.table(name, keys=()).record
    view.tableType, view.viewOriginalText = "VIRTUAL_VIEW", sql
    assert (withheld(warehouse) == {("dormant", ROOT): f"the view {name} selects from it"}) == is_used
    assert (ROOT in reclaim(warehouse)) != is_used


@pytest.mark.parametrize("kind", BORROWERS)
def test_files_that_are_live_in_another_table(warehouse, dead, kind):
    for folder in DROPPED, f"{DROPPED}_too":
        fill(warehouse, folder)
    borrower(warehouse, kind, [files_under(warehouse, ROOT)[0], f"{DROPPED}/part-0"])
    warehouse.configure(targets="dwd.*")
    assert (
        why(warehouse, "dormant", ROOT) == why(warehouse, "unowned", DROPPED) == "lake.borrower uses it, or part of it"
    )
    assert list(reclaim(warehouse)) == [f"{DROPPED}_too"]


def test_a_clone_that_no_metastore_lists(warehouse, dead):
    borrower(warehouse, "delta", files_under(warehouse, ROOT))
    del warehouse.metastore.records["lake"]
    assert why(warehouse, "dormant", ROOT).startswith("the delta table at /wh/lake.db/borrower uses it")
    warehouse.storage.rename("/wh/lake.db", "/user/ann/.Trash/Current/lake.db", NOON)
    assert list(reclaim(warehouse)) == [ROOT]


def test_the_source_of_a_bootstrapped_hudi_table(warehouse, dead):
    properties = f"hoodie.table.version=6\nhoodie.bootstrap.base.path={CLUSTER}{ROOT}\n"
    small_hudi_table(warehouse).write(".hoodie/hoodie.properties", properties.encode(), 2)
    assert why(warehouse, "dormant", ROOT).startswith("lake.trips uses it")


def test_the_table_that_an_iceberg_copy_still_reads(warehouse):
    lake = Lake(warehouse, "iceberg", name="dwd.facts").nightly(range(410, 400, -1))
    for path in files_under(warehouse, ROOT):
        file = warehouse.storage.find(path)
        warehouse.storage.create(path.replace(ROOT, "/backup/facts"), file.content or file.size, NOON - HOUR)
    assert why(warehouse, "dormant", lake.table.root).startswith("the iceberg table at /backup/facts uses it")


def test_unread_manifests_withhold_data_but_no_staging(warehouse, dead):
    fill(warehouse, "/wh/dwd.db/live/_temporary/0")
    broken = Lake(warehouse, "delta").nightly()
    broken.table.write(f"_delta_log/{3:020}.json", b"{", NOON)
    assert "lake.t: _delta_log/" in why(warehouse, "dormant", ROOT)
    assert list(reclaim(warehouse)) == ["/wh/dwd.db/live/_temporary"]
    broken.table.remove(broken.table.root)
    assert ROOT in reclaim(warehouse)


@pytest.mark.parametrize(("last_write", "is_offered"), [(LONG_AGO, True), (NOON, False)])
def test_the_broken_remains_of_a_dropped_table_stop_nothing(warehouse, dead, last_write, is_offered):
    warehouse.storage.create(f"{DROPPED}/_delta_log/{0:020}.json", b"{", last_write)
    assert (ROOT in reclaim(warehouse)) == is_offered


def test_a_metastore_that_answers_with_no_tables(warehouse, dead):
    warehouse.metastore.records["dwd"].clear()
    warehouse.storage.remove("/wh/dwd.db/live", LONG_AGO)
    warehouse.metastore.database_location = lambda _: f"{CLUSTER}/wh/dwd.db"
    assert "lists no table at all" in why(warehouse, "unowned", ROOT)
    nightly_table(warehouse, name="ods.other")
    assert list(reclaim(warehouse)) == [ROOT]
    fill(warehouse, DROPPED)
    assert "lists no table in dwd" in why(warehouse, "unowned", ROOT)


def test_a_table_of_a_filesystem_catalog_that_was_just_written(warehouse):
    Lake(warehouse, "paimon", name="dwd.facts").nightly()
    del warehouse.metastore.records["dwd"]["facts"]
    assert why(warehouse, "unowned", ROOT) == "it was written 10 h ago"


def test_the_partitions_of_a_lake_table_whose_data_is_the_path():
    data = "/wh/lake.db/t/data"
    warehouse = Warehouse(with_metastore=False, targets=CLUSTER + data, defaults={"retention": "3d"})
    Lake(warehouse, "iceberg").nightly()
    assert reclaim(warehouse, None, data) == {}
    assert set(withheld(warehouse, data).values()) == {"the iceberg table at /wh/lake.db/t uses it, or part of it"}
    warehouse.storage.remove("/wh/lake.db/t/metadata", NOON)
    assert list(reclaim(warehouse, "retention", data)) == [data]


def test_retention_yields_to_a_write_within_it_and_to_no_read(warehouse):
    table = nightly_table(warehouse)
    table.write(f"{day(14)}/.hidden/late", 1, NOON - 9 * DAY)
    first_file(warehouse, table.path(day(13))).accessed = NOON - HOUR
    warehouse.configure(tables={"dwd.facts": {"retention": "10d"}})
    [item] = report(warehouse)["reclaim"]
    assert item["removes"] == [CLUSTER + table.path(day(back)) for back in (13, 12, 11)]
    assert withheld(warehouse) == {("retention", table.path(day(14))): "it was written 9 d ago"}


@pytest.mark.parametrize("format_", [*FORMATS, "hudi"])
def test_retention_never_removes_the_directories_of_a_table_with_metadata(warehouse, format_):
    small_hudi_table(warehouse) if format_ == "hudi" else Lake(warehouse, format_).nightly()
    warehouse.configure(tables={"lake.*": {"retention": "1d"}})
    assert reclaim(warehouse, "retention") == {}
    assert "retention" not in {kind for kind, _ in withheld(warehouse)}


def test_a_partition_that_was_dropped_and_is_still_read(warehouse):
    table = nightly_table(warehouse, days=range(1, 50))
    for back in 48, 49:
        del table.registered[day(back)]
    first_file(warehouse, table.path(day(49))).accessed = NOON - DAY
    assert why(warehouse, "retention", table.path(day(49))) == "it was read 24 h ago"
    assert reclaim(warehouse) == {ROOT: 3}


@pytest.mark.parametrize("kind", ["dormant", "retention"])
@pytest.mark.parametrize(
    ("table_type", "parameters", "deletes"),
    [
        ("EXTERNAL_TABLE", {}, False),
        ("MANAGED_TABLE", {}, True),
        ("EXTERNAL_TABLE", {"EXTERNAL": "FALSE"}, True),
        ("EXTERNAL_TABLE", {"external.table.purge": "TRUE"}, True),
    ],
)
def test_where_drop_would_delete_the_files_they_go_to_the_trash_first(warehouse, kind, table_type, parameters, deletes):
    table = nightly_table(warehouse, days=range(400, 410) if kind == "dormant" else range(1, 15), parameters=parameters)
    table.record.tableType = table_type
    warehouse.configure(tables={"dwd.facts": {"retention": "10d"}})
    [item] = report(warehouse)["reclaim"]
    first = item["command"].split("\n")[0]
    assert (first.startswith("# hdfs dfs -Dfs.trash.interval=") and " && beeline " in first) == deletes


def test_what_went_to_the_trash_this_week_stays_there(warehouse):
    fill(warehouse, "/user/ann/.Trash/250101000000/old")
    fill(warehouse, "/user/ann/.Trash/Current/t", time=NOON - 6 * DAY)
    assert why(warehouse, "trash", "/user/ann/.Trash/Current") == "it was written 6 d ago"
    assert reclaim(warehouse) == {"/user/ann/.Trash": 5}


@pytest.mark.parametrize("children", [["chk-1001"], ["chk-1001", "shared"], ["offsets", "commits", "reports"]])
def test_a_business_folder_is_no_checkpoint(warehouse, children):
    for child in children:
        fill(warehouse, f"/finance/cheques/{child}")
    assert (reclaim(warehouse), withheld(warehouse)) == ({}, {})


def test_flink_state_that_was_read_lately(warehouse):
    fill(warehouse, f"/flink/{JOB}/shared")
    first_file(warehouse, "/flink").accessed = NOON - 6 * DAY
    assert why(warehouse, "scratch", f"/flink/{JOB}") == "it was read 6 d ago"


@pytest.mark.parametrize("is_readable", [True, False])
def test_flink_state_that_a_restored_job_still_names(warehouse, is_readable):
    for job in JOB, "b" * 32:
        fill(warehouse, f"/flink/{job}/shared")
    manifest = b"\x49\x60\x67\x2d\x00\x52" + f"{CLUSTER}/flink/{JOB}/shared/part-0".encode() + b"\x00\x07"
    warehouse.storage.create(f"/flink/{'c' * 32}/chk-9/_metadata", manifest if is_readable else 1 << 30, NOON - 60)
    assert f"the checkpoint in /flink/{'c' * 32}" in why(warehouse, "scratch", f"/flink/{JOB}")
    assert list(reclaim(warehouse)) == [f"/flink/{'b' * 32}"] * is_readable


@pytest.mark.parametrize(
    "log", [f"{APPLICATION}.inprogress", f"eventlog_v2_{APPLICATION}/appstatus_{APPLICATION}.inprogress"]
)
def test_the_event_log_and_the_files_of_a_running_application(warehouse, log):
    warehouse.storage.create(f"/spark-history/{log}", 10, LONG_AGO)
    warehouse.storage.create(f"/spark-history/{APPLICATION}2", 10, LONG_AGO)
    for application in APPLICATION, f"{APPLICATION}2":
        fill(warehouse, f"/user/etl/.sparkStaging/{application}")
    removed = {path.removeprefix(CLUSTER) for item in report(warehouse)["reclaim"] for path in item["removes"]}
    assert removed == {f"/spark-history/{APPLICATION}2", f"/user/etl/.sparkStaging/{APPLICATION}2"}
    assert len(withheld(warehouse)) == 2


def test_an_open_log_of_a_job_that_runs_outside_yarn(warehouse):
    warehouse.storage.create("/spark-history/app-20250101-0001.inprogress", 10, LONG_AGO)
    assert why(warehouse, "scratch", "/spark-history/app-20250101-0001.inprogress") == "a file in it is still open"


@pytest.mark.parametrize(
    "name", ["_temp_facts_20250101_120000_00001_abcde", "live/.distcp.diff.tmp17", "live/.data_backup"]
)
def test_staging_that_may_be_the_only_copy(warehouse, name):
    nightly_table(warehouse)
    fill(warehouse, f"/wh/dwd.db/{name}")
    assert {finding.check for table in warehouse.audit().tables for finding in table.findings} == {"leftover"}
    assert (reclaim(warehouse), planned(warehouse).steps) == ({}, [])


@pytest.mark.parametrize(("used", "is_borrowed"), [(150, True), (100, False)])
def test_a_routers_sum_over_mounts_is_not_held_against_one_mounts_quota(used, is_borrowed):
    above, mount = (Quota(Location.parse(path), 100, inodes, None, 0) for path, inodes in (("/a", used), ("/a/b", 50)))
    assert (_is_borrowed(above, [above, mount]), _is_borrowed(mount, [above, mount])) == (is_borrowed, False)


def withheld_from_the_plan(warehouse):
    plan = planned(warehouse)
    assert not [step for step in plan.steps if step.destroys]
    return {(item.kind, item.reason) for item in plan.withheld}


@pytest.mark.parametrize("kind", ["wider", "above", *BORROWERS])
def test_a_rewrite_yields_to_a_table_outside_the_targets(warehouse, kind):
    table = warehouse.table("dwd.facts")
    streamed(table, day(10), NOON - 10 * DAY)
    warehouse.configure(targets="dwd.facts")
    assert [step.kind for step in planned(warehouse).steps] == ["compaction"]
    if kind in BORROWERS:
        borrower(warehouse, kind, files_under(warehouse, ROOT)[:1])
    else:
        warehouse.table("lake.borrower", root=ROOT if kind == "wider" else "/wh/dwd.db")
    assert withheld_from_the_plan(warehouse) == {("compaction", "lake.borrower uses it, or part of it")}


def test_a_catalogs_warehouse_among_a_tables_properties_is_no_use(warehouse, dead):
    warehouse.table("lake.t", parameters={"flink.warehouse": f"{CLUSTER}/wh"})
    assert list(reclaim(warehouse)) == [ROOT]


def test_a_rewrite_yields_to_an_open_file(warehouse):
    streamed(warehouse.table("dwd.facts"), day(10), NOON - 10 * DAY)
    first_file(warehouse, ROOT).is_open = True
    assert withheld_from_the_plan(warehouse) == {("compaction", "a file in it is still open")}


def test_staging_yields_to_a_table_in_it_and_not_to_one_around_it(warehouse):
    fill(warehouse, "/wh/dwd.db/live/_temporary/0")
    warehouse.table("bi.around", root="/wh/dwd.db")
    warehouse.configure(targets="dwd.*")
    assert len(planned(warehouse).steps) == 1
    warehouse.table("bi.inside", root="/wh/dwd.db/live/_temporary/0")
    assert withheld_from_the_plan(warehouse) == {("leftover", "bi.inside uses it, or part of it")}


def test_a_file_is_no_leftover_for_half_an_hour_whatever_the_graces(warehouse):
    warehouse.configure(defaults={"quiet_period": "1s"})
    warehouse.storage.create(f"/wh/dwd.db/live/{day(1)}/part-9.parquet", 0, NOON - 60)
    assert withheld_from_the_plan(warehouse) == {("leftover", "it was written 1 min ago")}


@pytest.mark.parametrize("format_", FORMATS)
def test_lake_upkeep_yields_to_a_clone(warehouse, format_):
    table = neglected(warehouse, format_)
    borrower(warehouse, "delta", [table.table.path(table.writer.live[0].path)])
    assert withheld_from_the_plan(warehouse) == {("maintenance", "lake.borrower uses it, or part of it")}
    assert why(warehouse, "leftover", table.table.root) == "lake.borrower uses it, or part of it"


def test_expiry_yields_to_the_table_whose_files_were_added(warehouse):
    lake = neglected(warehouse, "iceberg")
    source = files_under(warehouse, "/wh/dwd.db/live")[0]
    file = lake.writer.live[0]._replace(path=f"../../..{source}", size=KIB)
    lake.writer.commit(NOON - 2 * HOUR, "load", [file], [])
    lake.writer.commit(NOON - HOUR, "overwrite", [], [file])
    [(kind, reason)] = withheld_from_the_plan(warehouse)
    assert (kind, reason.endswith("which dwd.live uses")) == ("maintenance", True)


@pytest.mark.parametrize("format_", FORMATS)
def test_usage_promises_nothing_of_a_lake_table_that_has_lost_a_file(warehouse, format_):
    table = neglected(warehouse, format_)
    table.table.remove(table.writer.live[0].path)
    assert reclaim(warehouse) == {}
    assert {kind for kind, _ in withheld(warehouse)} == {"compaction", "leftover"}


@pytest.mark.parametrize(("expired", "kept"), [("/data/a", "/data/a/inner"), ("/data/a/inner", "/data/a")])
def test_retention_spares_a_directory_that_overlaps_a_kept_partition(warehouse, expired, kept):
    table = warehouse.table("dwd.facts")
    for name, place in (day(14), expired), (day(13), "/data/b"), ("dt=reference", kept):
        table.load(place, NOON - 12 * DAY, register=False)
        table.register(name, CLUSTER + place)
    warehouse.configure(tables={"dwd.facts": {"retention": "10d"}})
    assert [path for item in report(warehouse)["reclaim"] for path in item["removes"]] == [f"{CLUSTER}/data/b"]


def test_no_merge_is_promised_that_the_plan_would_withhold_for_an_unread_table(warehouse):
    nightly_table(warehouse, files=30, size=KIB)
    Lake(warehouse, "delta").nightly().table.write(f"_delta_log/{3:020}.json", b"{", NOON)
    assert (reclaim(warehouse), list(withheld(warehouse))) == ({}, [("compaction", ROOT)])


def test_a_location_behind_an_unknown_mount_withholds_a_table(warehouse, dead):
    warehouse.table("other.t", root="/data/t").register("dt=1", "viewfs://all/anything")
    assert "no mount table" in why(warehouse, "dormant", ROOT)


def test_a_database_inside_it(warehouse, dead):
    warehouse.metastore.records["inner"] = {}
    warehouse.metastore.database_location = {"inner": f"{CLUSTER}{ROOT}/inner"}.get
    assert why(warehouse, "dormant", ROOT).startswith("the database inner uses it")


def test_a_file_that_cannot_be_looked_at_again(warehouse):
    warehouse.storage.create(f"/wh/dwd.db/live/{day(2)}/part-9.parquet", 0, NOON - DAY)
    [step] = planned(warehouse).steps
    warehouse.storage.denied.add(f"/wh/dwd.db/live/{day(2)}")
    assert obstacles(warehouse)(step.destroys) == ["it could not be read: permission denied"]


def test_nothing_outside_the_paths_is_removed_for_a_table_inside_them(warehouse):
    fill(warehouse, "/wh/dwd.db/._WIP_live1234567")
    assert list(reclaim(warehouse)) == ["/wh/dwd.db/._WIP_live1234567"]
    assert reclaim(warehouse, None, "/wh/dwd.db/live") == {}


def test_staging_that_a_stream_keeps_among_tables(warehouse):
    fill(warehouse, "/wh/dwd.db/.data")
    assert reclaim(warehouse) == {}


def test_a_rewrite_yields_to_a_clone_beside_it_that_no_metastore_lists(warehouse):
    streamed(warehouse.table("dwd.facts"), day(10), NOON - 10 * DAY)
    borrower(warehouse, "delta", files_under(warehouse, ROOT)[:1], "dwd.clone")
    del warehouse.metastore.records["dwd"]["clone"]
    assert withheld_from_the_plan(warehouse) == {
        ("compaction", "the delta table at /wh/dwd.db/clone uses it, or part of it")
    }


def test_every_name_of_a_hudi_table_has_a_say_in_dropping_it(warehouse):
    table, hudi = hudi_table(warehouse, LONG_AGO)
    hudi.commit(LONG_AGO, [day(401)])
    alias = warehouse.table(f"{table.name}_second", root=table.root, input_format=table.record.sd.inputFormat).record
    alias.tableType = "MANAGED_TABLE"
    [item] = report(warehouse)["reclaim"]
    assert item["command"].startswith("# hdfs dfs") and item["command"].count(" && beeline") == 2
    alias.parameters["transient_lastDdlTime"] = str(int(NOON - HOUR))
    assert why(warehouse, "dormant", table.root) == "it was created or altered 1 h ago"


@pytest.mark.parametrize("path", ["/user/ann/.Trash", "/user/ann/.Trash/Current", "/user/ann/.Trash/Current/old"])
def test_old_files_that_were_just_moved_to_the_trash(warehouse, path):
    fill(warehouse, "/old")
    warehouse.storage.rename("/old", "/user/ann/.Trash/Current/old", NOON - HOUR)
    assert (reclaim(warehouse, None, path), len(withheld(warehouse, path))) == ({}, 1)


def test_a_narrow_path_sees_the_event_logs_and_checkpoints_outside_it(warehouse):
    staging, job = f"/user/etl/.sparkStaging/{APPLICATION}", f"/flink/{JOB}"
    for folder in staging, f"{job}/shared":
        fill(warehouse, folder)
    assert set(reclaim(warehouse, None, "/user", job)) == {staging, job}
    warehouse.storage.create(f"/spark-history/{APPLICATION}.inprogress", 10, LONG_AGO)
    warehouse.storage.create(f"/flink/{'c' * 32}/chk-9/_metadata", f"{CLUSTER}{job}/shared/part-0".encode(), NOON - 60)
    assert reclaim(warehouse, None, "/user", job) == {}


def test_a_view_that_selects_from_a_path(warehouse):
    fill(warehouse, DROPPED)
    view = warehouse.table("ads.v", keys=()).record
    view.tableType, view.viewOriginalText = "VIRTUAL_VIEW", f"SELECT * FROM parquet.`{CLUSTER}{DROPPED}`"
    assert reclaim(warehouse) == {}


@pytest.mark.parametrize(("ages", "is_awaited"), [((171, 80), True), ((500, 250), False), ((750, 500, 250), True)])
def test_two_writes_far_apart_are_no_schedule(warehouse, ages, is_awaited):
    for age in ages:
        fill(warehouse, f"{DROPPED}/n={age}", time=NOON - age * DAY)
    assert (DROPPED not in reclaim(warehouse)) == is_awaited
