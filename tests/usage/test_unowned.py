import pytest
from hmsclient.genthrift.hive_metastore import ttypes

from monitor.model.errors import ReadError
from monitor.model.location import Location
from monitor.usage.in_use.evidence import Sources
from monitor.usage.locations import read_locations
from monitor.usage.survey import usage_of
from monitor.usage.walk import Walk
from tests.support.memory import InlinePool
from tests.support.warehouse import CLUSTER, HOUR, NOON, Warehouse, nightly_table
from tests.usage.support import fill, reclaim, report, withheld

OLD = "/wh/dwd.db/old"
MOUNTS = {"fs.viewfs.mounttable.all.link./sales": f"{CLUSTER}/wh/dwd.db"}


@pytest.fixture
def warehouse():
    warehouse = Warehouse()
    nightly_table(warehouse, days=range(1, 4))
    fill(warehouse, f"{OLD}/dt=2025-01-01")
    return warehouse


def elsewhere(warehouse, **definition):
    return warehouse.table("other.t", root="/data/t", **definition)


def test_a_dropped_table_is_found_with_its_doubts(warehouse):
    (item,) = report(warehouse)["reclaim"]
    assert (item["kind"], item["path"], item["table"]) == ("unowned", CLUSTER + OLD, None)
    assert (item["inodes"], item["bytes"], item["last_write"]) == (5, 300, "2025-04-15T12:00:00+00:00")
    assert item["command"] == f"# hdfs dfs -Dfs.trash.interval=10080 -rm -r -f {CLUSTER}{OLD}"
    assert "Another Metastore" in item["risk"]


def test_one_that_was_just_written_is_withheld(warehouse):
    fill(warehouse, f"{OLD}/dt=2026-05-20", time=NOON - 2 * HOUR)
    assert (reclaim(warehouse), withheld(warehouse)) == ({}, {("unowned", OLD): "it was written 2 h ago"})


@pytest.mark.parametrize(
    "location",
    [
        CLUSTER + OLD,
        f"{CLUSTER}{OLD}/",
        f"{CLUSTER}{OLD}/dt=2025-01-01",
        f"{CLUSTER}/wh//dwd.db/./old",
        f"{CLUSTER}/wh/dwd.db",
        f"hdfs://10.0.0.1:8020{OLD}",
        f"webhdfs://gateway{OLD}",
        OLD,
    ],
)
@pytest.mark.parametrize("user", ["table", "partition", "serde", "property", "list"])
def test_a_directory_that_anything_points_at_is_owned(warehouse, user, location):
    table = elsewhere(warehouse, parameters={"spark.sql.sources.provider": "parquet"})
    if user == "table":
        table.record.sd.location = location
    elif user == "partition":
        table.register("dt=2025-01-01", location)
    elif user == "serde":
        table.record.sd.serdeInfo = ttypes.SerDeInfo(parameters={"path": location})
    else:
        table.record.parameters["write.data.path"] = location if user == "property" else f'["/x","{location}"]'
    assert reclaim(warehouse, "unowned") == {}


@pytest.mark.parametrize(
    "location", [f"{CLUSTER}{OLD}_2", f"{CLUSTER}/wh/dwd.db/ol", f"s3a://bucket{OLD}", "s3a://bucket/"]
)
def test_a_like_location_does_not_hide_it(warehouse, location):
    elsewhere(warehouse).record.sd.location = location
    assert reclaim(warehouse, "unowned") == {OLD: 5}


def test_a_pattern_protects_all_that_it_could_match(warehouse):
    elsewhere(warehouse, parameters={"path": f"{CLUSTER}/wh/dwd.db/o*/dt=*"})
    assert reclaim(warehouse, "unowned") == {}


def test_an_excluded_table_still_owns_its_directory(warehouse):
    warehouse.table("other.t", root=OLD)
    warehouse.configure(targets=["dwd.*"], exclude=["other.*"])
    assert reclaim(warehouse, "unowned") == {}


def test_a_viewfs_location_is_followed(warehouse):
    elsewhere(warehouse).register("dt=1", "viewfs://all/sales/old/dt=2025-01-01")
    fill(warehouse, "/wh/dwd.db/older")
    warehouse.configure(site=MOUNTS)
    assert reclaim(warehouse, "unowned") == {"/wh/dwd.db/older": 4}


def test_nothing_is_unowned_while_a_viewfs_location_cannot_be_followed(warehouse):
    elsewhere(warehouse).register("dt=1", "viewfs://all/anything")
    found = report(warehouse)
    assert [item for item in found["reclaim"] if item["kind"] == "unowned"] == []
    assert "other.t is at viewfs://all/anything" in found["notes"][0]


@pytest.mark.parametrize(
    "call", ["databases", "database_location", "table_names", "tables", "partition_names", "partitions"]
)
def test_nothing_is_unowned_if_any_location_could_not_be_read(warehouse, monkeypatch, call):
    elsewhere(warehouse).register("dt=1")
    real = getattr(warehouse.metastore, call)

    def refuse_one_database(*arguments):
        if arguments[:1] in ((), ("other",)):
            raise ReadError("access denied")
        return real(*arguments)

    monkeypatch.setattr(warehouse.metastore, call, refuse_one_database)
    found = report(warehouse)
    assert (found["reclaim"], found["complete"]) == ([], False)
    assert "could not be read" in found["notes"][0]


def test_nothing_is_unowned_if_a_definition_is_withheld(warehouse, monkeypatch):
    elsewhere(warehouse)
    real = warehouse.metastore.tables
    monkeypatch.setattr(warehouse.metastore, "tables", lambda db, names: real(db, names) if db == "dwd" else [])
    assert report(warehouse)["errors"] == ["other.t: the Metastore withholds its definition"]
    assert reclaim(warehouse) == {}


def test_no_removal_is_offered_while_an_unknown_table_may_use_the_files(warehouse, monkeypatch):
    elsewhere(warehouse)
    nightly_table(warehouse, days=range(400, 410), name="dwd.dead")
    real = warehouse.metastore.tables
    monkeypatch.setattr(warehouse.metastore, "tables", lambda db, names: real(db, names) if db == "dwd" else [])
    fill(warehouse, "/tmp/hive/etl/old")
    assert reclaim(warehouse) == {}
    assert {kind for (kind, _), why in withheld(warehouse).items() if "could not be read" in why} == {
        "dormant",
        "scratch",
        "unowned",
    }


def test_a_table_that_is_renamed_while_the_metastore_is_read_keeps_its_directory(warehouse, monkeypatch):
    warehouse.table("other.before", root=OLD, keys=())
    records, real = warehouse.metastore.records["other"], warehouse.metastore.tables

    def rename_first(database, names):
        if database == "other" and "before" in records:
            records["after"] = records.pop("before")
            records["after"].tableName = "after"
        return real(database, names)

    monkeypatch.setattr(warehouse.metastore, "tables", rename_first)
    assert reclaim(warehouse, "unowned") == {}


def test_nothing_is_unowned_without_a_metastore_or_with_another_clusters(warehouse):
    warehouse.metastore.records["dwd"]["facts"].sd.location = "hdfs://other/wh/dwd.db/facts"
    warehouse.metastore.registered["dwd", "facts"].clear()
    assert "no table on this filesystem" in report(warehouse)["notes"][0]
    warehouse.with_metastore = False
    warehouse.configure()
    assert "needs a Metastore" in report(warehouse)["notes"][0]
    assert reclaim(warehouse, "unowned") == {}


def test_one_that_cannot_be_read_in_full_is_not_claimed(warehouse):
    warehouse.storage.denied.add(f"{OLD}/dt=2025-01-01")
    found = report(warehouse)
    assert (found["reclaim"], found["errors"]) == ([], [f"{CLUSTER}{OLD}/dt=2025-01-01: permission denied"])


def test_a_dropped_database_is_one_item_and_an_empty_one_keeps_its_directory(warehouse):
    fill(warehouse, "/wh/gone.db/a")
    fill(warehouse, "/wh/empty.db/last")
    fill(warehouse, "/wh/jars")
    warehouse.metastore.records["empty"] = {}
    assert reclaim(warehouse, "unowned") == {OLD: 5, "/wh/gone.db": 5, "/wh/empty.db/last": 4}


def test_a_databases_location_counts_whatever_its_name(warehouse, monkeypatch):
    fill(warehouse, "/lake/sales/dropped")
    warehouse.metastore.records["sales"] = {}
    places = {"sales": f"{CLUSTER}/lake/sales", "dwd": f"{CLUSTER}/lake"}
    monkeypatch.setattr(warehouse.metastore, "database_location", places.get)
    assert reclaim(warehouse, "unowned") == {OLD: 5, "/lake/sales/dropped": 4}


@pytest.mark.parametrize(
    ("parent", "tables", "others", "is_claimed"),
    [
        ("/data", 2, 1, True),
        ("/data", 1, 1, False),
        ("/data", 2, 3, False),
        ("/user/ann", 3, 1, False),
        ("/tmp", 3, 1, False),
    ],
)
def test_outside_a_database_it_must_be_among_tables(warehouse, parent, tables, others, is_claimed):
    for number in range(tables):
        warehouse.table(f"ext.t{number}", root=f"{parent}/t{number}")
    for number in range(others):
        fill(warehouse, f"{parent}/other{number}")
    assert (f"{parent}/other0" in reclaim(warehouse, "unowned")) == is_claimed


def test_hidden_staging_and_checkpoint_folders_among_tables_are_not_unowned(warehouse):
    fill(warehouse, "/wh/dwd.db/_locks")
    fill(warehouse, "/wh/dwd.db/+tmp/facts")
    fill(warehouse, "/wh/dwd.db/.hive-staging_hive_1")
    fill(warehouse, "/wh/dwd.db/.hive-staging_hive_2", time=NOON - HOUR)
    fill(warehouse, f"/wh/dwd.db/checkpoints/{'a' * 32}/chk-7", time=NOON - HOUR)
    assert reclaim(warehouse) == {OLD: 5, "/wh/dwd.db/.hive-staging_hive_1": 4}
    assert reclaim(warehouse, "unowned") == {OLD: 5}


def test_a_folder_of_folders_beside_tables_is_not_taken_for_a_dropped_one(warehouse):
    for number in range(2):
        warehouse.table(f"ext.t{number}", root=f"/data/t{number}")
    fill(warehouse, "/data/projects/ann")
    assert reclaim(warehouse, "unowned") == {OLD: 5}


@pytest.mark.parametrize(("snapshotted", "is_held"), [("/wh", True), (f"{OLD}/dt=2025-01-01", True), ("/wh2", False)])
def test_the_risk_names_a_snapshot_that_would_keep_it(warehouse, snapshotted, is_held):
    pool, settings = InlinePool(warehouse.storage), warehouse.settings
    namespace = Walk(pool).read([Location.parse(CLUSTER)])
    namespace.snapshotted.append(Location.parse(CLUSTER + snapshotted))
    (claim,) = usage_of(
        namespace, read_locations(warehouse.metastore, settings), (), settings, Sources(pool, pool), NOON
    ).claims
    assert claim.risk.endswith(f"{snapshotted} has one.") == is_held
