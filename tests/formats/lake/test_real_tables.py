"""Tables that real Spark and Flink wrote are counted as their own engines count them."""

import pytest

from monitor.formats.lake.state import state_of
from monitor.report.json_report import table_record
from tests.support.warehouse import NOON

from .recorded import NAMES, Recorded
from .written import Lake


@pytest.mark.parametrize("name", NAMES)
def test_figures_equal_the_engines(name):
    table = Recorded(name)
    result = table.audit()
    record = table_record(result, with_partitions=True)
    assert (result.status, result.errors, record["counted"]) == ("ok", [], "live")
    assert record["format"] == name.partition("_")[0]
    fields = ("files", "bytes", "delete_files", "snapshots")
    assert {field: record[field] for field in fields} == {field: table.answers[field] for field in fields}
    by_partition = sorted(each["files"] for each in record["partition_details"] if each["files"])
    assert by_partition == table.answers["files_by_partition"]
    assert not [finding for finding in result.findings if finding.check == "lake-missing-file"]


@pytest.mark.parametrize("name", NAMES)
def test_every_file_on_disk_has_one_use_and_the_orphans_are_the_engines(name):
    table = Recorded(name, days_later=10)
    state = state_of(table.audit().view.facts)
    assert sum(each.files for each in state.disk) == len(table.files)
    assert sum(each.size for each in state.disk) == sum(map(len, table.files.values()))
    assert state.disk.undecided.files == 0
    if "orphan_count" in table.answers:
        assert state.disk.orphaned.files == table.answers["orphan_count"]
    elif name.startswith("iceberg"):
        orphans = table.answers.get("orphans", [])
        assert state.disk.orphaned == (len(orphans), sum(len(table.files[path]) for path in orphans))


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("delta")])
def test_delta_orphans_are_what_vacuum_lists(name):
    """The files were made ten days older for the dry run, and the tombstones were not."""
    table = Recorded(name)
    for path in table.files:
        table.warehouse.storage.find(table.table.path(path)).time -= 10 * 86400
    orphans = table.answers["vacuum"]
    disk = state_of(table.audit().view.facts).disk
    assert disk.orphaned == (len(orphans), sum(len(table.files[path]) for path in orphans))


@pytest.mark.parametrize("name", NAMES)
def test_no_data_file_is_opened_and_a_repeat_scan_opens_nothing(name):
    table = Recorded(name)
    first, calls = table.audit(), table.warehouse.storage.calls
    opened = [path.removeprefix(f"{table.location.path}/") for method, path in calls if method == "read"]
    assert len(opened) == len(set(opened))
    assert {path.partition("/")[0] for path in opened} <= {
        "metadata",
        "_delta_log",
        "schema",
        "snapshot",
        "manifest",
        "tag",
        "branch",
        "changelog",
    }
    for later in 60, 7200:
        calls.clear()
        again = table.audit(table.warehouse.now + later)
        # A long-lived changelog names lists that have expired, and each hour they are looked for again.
        opened = [path.removeprefix(f"{table.location.path}/") for method, path in calls if method == "read"]
        assert [path for path in opened if path in table.files or later < 3600] == []
        assert again.view.facts.partitions == first.view.facts.partitions


NULL = "__HIVE_DEFAULT_PARTITION__"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("iceberg_v1_overwrite", {f"dt={NULL}", "dt=null", "dt=a%2Fb%3Dc 50%25"}),
        (
            "iceberg_partition_evolution",
            {"", "ts_month=2026-05", "ts_day=2026-05-02", "ts_hour=2026-05-01-11", "day=2026-05-01"},
        ),
        ("iceberg_partition_evolution", {"day=2026-05-01/id_bucket_2=0/price=1.50"}),
        ("delta_overwrite_and_odd_values", {f"dt={NULL}", "dt=北京+1", "dt=a%2Fb%3Dc 50%25"}),
        ("delta_column_mapping", {"day=2026-05-01", "day=2026-05-02"}),
        ("paimon_append_overwrite", {f"dt={NULL}", "dt=北京", "dt=a%2Fb%3Dc 50%25"}),
        (
            "paimon_typed_partitions",
            {
                "day=2026-05-01/hr=-7/big=5000000000/flag=true/price=1.50/ts=2026-05-01T07%3A00%3A00",
                f"day=2026-05-02/hr={NULL}/big=1/flag=false/price=2.00/ts={NULL}",
            },
        ),
    ],
)
def test_partitions_are_named_by_their_values(name, expected):
    assert {partition.path for partition in Recorded(name).audit().partitions} >= expected


@pytest.mark.parametrize("name", ["iceberg_v1_overwrite", "delta_overwrite_and_odd_values", "paimon_append_overwrite"])
def test_only_a_true_null_is_the_default_partition(name):
    findings = Recorded(name).audit().findings
    assert [each.partition for each in findings if each.check == "default-partition"] == [f"dt={NULL}"]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("iceberg_v2_position_deletes", 6),
        ("iceberg_v3_deletion_vectors", 6),
        ("delta_deletion_vectors", 4),
    ],
)
def test_deleted_rows(name, rows):
    record = table_record(Recorded(name).audit(), with_partitions=False)
    assert record["deleted_rows"] == rows


def test_equality_deletes_hide_no_known_rows():
    """Flink upserted 50 rows of 6 keys. Within a checkpoint, it deletes all but the last of each by position."""
    record = table_record(Recorded("iceberg_flink_upserts").audit(), with_partitions=False)
    assert record["deleted_rows"] == 50 - 6 * record["files"]


def test_flinks_empty_commits_are_not_new_data():
    result = Recorded("iceberg_flink_empty_commits").audit()
    commits = state_of(result.view.facts).description.commits
    loads = [commit.time for commit in commits if commit.kind == "data"]
    assert len(loads) == result.totals.files
    assert result.view.format.last_data(result.view) == loads[-1] < commits[-1].time


def test_hours_of_a_column_with_a_zone_are_read_in_utc():
    table = Recorded("iceberg_partition_evolution", defaults={"timezone": "Asia/Shanghai"})
    assert str(table.audit().view.zone) == "Asia/Shanghai"
    [by_hours] = table.find("metadata/00006-*.json")
    table.table.record.parameters["metadata_location"] = f"{table.location}/{by_hours}"
    assert str(table.audit().view.zone) == "UTC"


def test_a_file_that_compaction_moves_to_another_level_stays_live(warehouse):
    """A manifest may list the file's new level before the deletion of its old one."""
    table = Lake(warehouse, "paimon", {"primary-key": "id,dt"}).nightly([1])
    [file] = table.writer.live
    table.writer.record(NOON, "compact", [file._replace(compacted=True)], [])
    table.writer.record(NOON, "compact", [], [file])
    assert table.audit().totals.files == 1


def test_a_file_with_a_new_deletion_vector_stays_live_in_any_order(warehouse):
    table = Lake(warehouse, "delta").nightly([1])
    file = {"path": table.writer.live[0].path, "partitionValues": {"dt": "x"}, "size": 1, "modificationTime": 1}
    vector = {"storageType": "i", "pathOrInlineDv": "never decoded", "cardinality": 6}
    table.writer.log(NOON, "DELETE", [{"add": file | {"deletionVector": vector}}])
    table.writer.log(NOON, "DELETE", [{"remove": file}])
    record = table_record(table.audit(), with_partitions=False)
    assert (record["files"], record["delete_files"], record["findings"]) == (1, 1, [])


def test_a_checkpoints_tombstone_cancels_none_of_its_adds(warehouse):
    table = Lake(warehouse, "delta").nightly([1])
    table.writer.checkpoint(NOON)
    [path] = [path for path in table.paths("_delta_log") if "checkpoint" in path]
    content = warehouse.storage.find(table.table.path(path)).content
    table.table.write(path, content + b'{"sidecar": {"path": "s"}}', NOON)
    table.writer.write_json("_delta_log/_sidecars/s", {"remove": {"path": table.writer.live[0].path}}, NOON)
    assert (table.audit().status, table.audit().totals.files) == ("ok", 1)
