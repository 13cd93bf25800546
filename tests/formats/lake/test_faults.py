"""What cannot be read is unknown, what is lost is reported, and a table that moves during a scan is neither."""

import gzip
import json
from random import Random

import pytest

from monitor.formats.iceberg import replay as iceberg_replay
from monitor.formats.lake import metadata_files
from monitor.formats.paimon import replay as paimon_replay
from monitor.model.errors import ReadError
from monitor.report.json_report import table_record
from tests.support.command import report
from tests.support.warehouse import DAY, HOUR, MIB, NOON, Warehouse

from .recorded import NAMES, Recorded
from .written import FORMATS, Lake, date


def edit(table, path, **changes):
    document = json.loads(table.warehouse.storage.find(table.table.path(path)).content)
    table.writer.write_json(path, document | changes, NOON)


def assert_unknown(table, cause):
    result = table.audit()
    record = table_record(result, with_partitions=False)
    assert (result.status, record["counted"], record["delete_files"], result.findings) == (
        "partial",
        "on-disk",
        None,
        [],
    )
    assert record["files"] == record["files_on_disk"] == 8
    assert cause in result.errors[0]
    assert {"small-files", "stale-table", "lake-missing-file", "lake-orphans"} <= set(result.not_run)


def test_newer_versions(warehouse):
    table = Lake(warehouse, "iceberg").nightly()
    edit(table, table.writer.versions[-1], **{"format-version": 4})
    assert_unknown(table, "Iceberg format version 4 is not supported")
    table = Lake(warehouse, "paimon", name="lake.p").nightly()
    edit(table, "snapshot/snapshot-8", version=4)
    assert_unknown(table, "snapshot/snapshot-8: Paimon snapshot version 4 is not supported")


@pytest.mark.parametrize(
    ("protocol", "cause"),
    [
        ({"minReaderVersion": 4}, "reader version 4"),
        ({"minReaderVersion": 3, "readerFeatures": ["catalogManaged"]}, "reader feature catalogManaged"),
    ],
)
def test_a_delta_protocol_that_is_unknown(warehouse, protocol, cause):
    table = Lake(warehouse, "delta").nightly()
    table.writer.log(NOON, "UPGRADE PROTOCOL", [{"protocol": protocol}])
    assert_unknown(table, cause)


@pytest.mark.parametrize("version", [0, 4])
def test_a_gap_in_a_delta_log(warehouse, version):
    table = Lake(warehouse, "delta").nightly()
    table.table.remove(f"_delta_log/{version:020}.json")
    assert_unknown(table, f"commit {version} is absent")
    table.writer.checkpoint(NOON)
    assert table.audit().status == "ok"


def current_file(table, format_):
    if format_ == "iceberg":
        return table.writer.versions[-1]
    return f"_delta_log/{7:020}.json" if format_ == "delta" else "snapshot/snapshot-8"


@pytest.mark.parametrize("content", [b"", b'{"a": ', b"[]", b"[" * 100_000, b"\xff\xfe\x00"], ids=len)
@pytest.mark.parametrize("format_", FORMATS)
def test_corrupt_metadata(warehouse, format_, content):
    table = Lake(warehouse, format_).nightly()
    table.table.write(current_file(table, format_), content, NOON)
    assert_unknown(table, f"{current_file(table, format_)}: corrupt")


@pytest.mark.parametrize("format_", FORMATS)
def test_oversized_metadata(warehouse, format_, monkeypatch):
    table = Lake(warehouse, format_).nightly()
    with monkeypatch.context() as patch:
        patch.setattr(metadata_files, "MAX_LIVE_FILES", 7)
        assert_unknown(table, "more than the limit of 7 files")
    table.table.write(current_file(table, format_), 600 * MIB, NOON)
    assert_unknown(table, "over the limit")


def test_compressed_metadata_is_limited_too(warehouse, monkeypatch):
    monkeypatch.setattr(metadata_files, "MAX_FILE_BYTES", MIB)
    table = Lake(warehouse, "iceberg").nightly()
    table.table.write(table.writer.versions[-1], gzip.compress(b" " * 2 * MIB), NOON)
    assert_unknown(table, "over the limit")


@pytest.mark.parametrize("name", NAMES)
def test_damage_to_a_real_table_is_never_an_internal_error(name):
    random = Random(name)
    for _ in range(6):
        table = Recorded(name)
        path = random.choice([path for path, content in table.files.items() if any(content)])
        content = bytearray(table.files[path])
        if random.random() < 0.3:
            del content[random.randrange(len(content)) :]
        else:
            content[random.randrange(len(content))] = random.randrange(256)
        table.table.write(path, bytes(content), table.written)
        assert table.audit().status in ("ok", "partial")


@pytest.mark.parametrize("format_", FORMATS)
def test_a_live_file_that_is_missing(warehouse, format_):
    table = Lake(warehouse, format_).nightly(files=2)
    retained = table.writer.files_of(date(2))[0]
    table.writer.compact(NOON - HOUR, date(2))
    table.table.remove(retained.path)
    assert table.alarms() == set()
    table.table.remove(table.writer.files_of(date(3))[0].path)
    assert table.verdicts("lake-missing-file", NOON + HOUR) == [("live-file", "critical", f"dt={date(3)}")]


def test_a_guess_does_not_page():
    table = Lake(Warehouse(with_metastore=False), "iceberg").nightly()
    table.table.remove(table.writer.live[-1].path)
    assert table.verdicts("lake-missing-file") == [("live-file", "warning", f"dt={date(1)}")]
    assert table_record(table.audit(), with_partitions=False)["version_is_guess"]


def test_a_pointer_to_nothing(warehouse):
    table = Lake(warehouse, "iceberg").nightly()
    table.table.remove(table.writer.versions[-1])
    assert table.verdicts("lake-missing-file") == [("broken-pointer", "critical", None)]
    assert table.audit().status == "partial"


@pytest.mark.parametrize(("format_", "directory"), [("iceberg", "metadata"), ("paimon", "manifest")])
def test_a_manifest_that_is_missing(warehouse, format_, directory):
    table = Lake(warehouse, format_).nightly()
    table.table.remove(table.paths(directory)[0])
    assert table.verdicts("lake-missing-file") == [("metadata-file", "critical", None)]


def compact_and_expire(table, format_):
    """Everything that the state before it needed is deleted."""
    writer = table.writer
    doomed = [file.path for file in writer.files_of(date(1))]
    if format_ == "iceberg":
        doomed += [each["manifest-list"].removeprefix(f"{writer.location}/") for each in writer.snapshots]
        doomed += writer.versions
    elif format_ == "paimon":
        doomed += [*table.paths("snapshot"), *(path for path in table.paths("manifest") if "list" in path)]
    else:
        doomed += table.paths("_delta_log")
    writer.compact(NOON, date(1))
    if format_ == "iceberg":
        del writer.snapshots[:-1]
        writer.save(NOON)
    elif format_ == "delta":
        writer.checkpoint(NOON)
    for path in doomed:
        table.table.remove(path)


@pytest.mark.parametrize("format_", FORMATS)
def test_a_commit_and_an_expiry_before_any_call_of_a_scan_raise_nothing(format_):
    def scan(moves_before):
        warehouse = Warehouse()
        table = Lake(warehouse, format_).nightly([3, 2, 1], files=2)

        class Calls(list):
            def append(self, call):
                super().append(call)
                if len(self) == moves_before:
                    compact_and_expire(table, format_)

        warehouse.storage.calls = Calls()
        result = table.audit()
        assert (result.status, result.findings) == ("ok", []), (moves_before, result.errors)
        assert result.totals.files in (5, 6)
        return len(warehouse.storage.calls)

    for call in range(1, scan(0) + 1):
        scan(call)


@pytest.mark.parametrize("format_", FORMATS)
def test_after_a_commit_only_its_own_files_are_opened(warehouse, format_):
    table = Lake(warehouse, format_).nightly(range(9, 1, -1))
    directories = {"iceberg": ["metadata"], "delta": ["_delta_log"], "paimon": ["snapshot", "manifest"]}[format_]
    for step in "load", "checkpoint", "load":
        table.audit()
        before = {path for directory in directories for path in table.paths(directory)}
        if step == "checkpoint" and format_ == "delta":
            table.writer.checkpoint(NOON)
        else:
            table.nightly([1])
        assert table.opened() == {path for directory in directories for path in table.paths(directory)} - before
        repeated = table.audit().view.facts
        warehouse.configure()
        assert table.audit().view.facts == repeated


def test_a_snapshot_number_that_a_rollback_frees_is_read_again(warehouse):
    table = Lake(warehouse, "paimon").nightly([3, 2])
    assert table.audit().totals.files == 2
    table.writer.snapshot -= 1
    table.writer.load(NOON, date(1), 5, 200 * MIB)
    assert table.audit().totals.files == 7


def test_a_history_past_the_limit_still_gives_the_live_files(warehouse, monkeypatch):
    for module in iceberg_replay, paimon_replay:
        monkeypatch.setattr(module, "MAX_SNAPSHOTS", 4)
    iceberg, paimon = (
        Lake(warehouse, name, name=f"lake.{name}").nightly(range(20, 10, -1), 2) for name in ("iceberg", "paimon")
    )
    for table in iceberg, paimon:
        table.writer.compact(NOON - 5 * DAY, date(20))
        assert table.audit().totals.files == 19
    assert (iceberg.state().disk.retained.files, iceberg.state().orphans) == (2, None)
    assert "more than the 4 snapshots" in paimon.audit().not_run["lake-orphans"]


def test_a_copy_of_an_iceberg_table_is_read_where_it_lies():
    table = Recorded("iceberg_hadoop_stale_hint")
    table.warehouse.storage.rename(table.location.path, "/backup/copy", table.written)
    table.warehouse.configure(targets="hdfs://other/backup/copy")
    result = table.audit()
    assert (result.status, result.totals.files, result.findings) == ("ok", 10, [])


def test_files_from_before_a_namenode_was_renamed_are_no_orphans(warehouse):
    table = Lake(warehouse, "iceberg")
    current, table.writer.location = table.writer.location, f"hdfs://old{table.table.root}"
    table.nightly(range(20, 10, -1))
    table.writer.location = current
    state = table.nightly([1]).state()
    assert (state.disk.live.files, state.orphans, state.lost) == (11, None, ())


def test_a_metastore_location_that_is_not_the_tables_loses_no_file(warehouse):
    table = Lake(warehouse, "iceberg").nightly()
    table.table.write("/elsewhere/old.parquet", MIB, NOON - 30 * DAY)
    table.table.record.sd.location = "hdfs://sim/elsewhere"
    result = table.audit()
    assert (result.status, result.totals.files, result.findings) == ("ok", 8, [])
    assert "says that it lies at" in result.not_run["lake-orphans"]


@pytest.mark.parametrize("name", ["iceberg_v1_overwrite", "delta_incomplete_checkpoint", "paimon_append_overwrite"])
def test_from_a_listing_the_files_are_those_on_disk(name, tmp_path):
    files = Recorded(name).files
    lines = (
        f"-rw-r--r--   3 etl etl {len(content)} 2026-05-01 00:00 /wh/lake.db/t/{path}\n"
        for path, content in files.items()
    )
    (tmp_path / "ls.txt").write_text("".join(lines))
    [table] = report("--listing", tmp_path / "ls.txt")["tables"]
    data = [path for path in files if "dt=" in path]
    assert (table["status"], table["counted"], table["files"], table["snapshots"]) == ("ok", "on-disk", len(data), None)


@pytest.mark.parametrize(("format_", "directory"), [("iceberg", "metadata"), ("paimon", "manifest")])
def test_a_manifest_that_is_deleted_after_it_was_read_is_missed(warehouse, format_, directory):
    table = Lake(warehouse, format_).nightly()
    assert table.audit().status == "ok"
    for path in table.paths(directory):
        if not path.endswith((".json", ".text")):
            table.table.remove(path)
    assert table.audit().status == "partial"
    assert [each.check for each in table.findings()] == ["lake-missing-file"]


def test_a_paimon_table_that_has_lost_its_snapshots_is_not_an_empty_one(warehouse):
    table = Lake(warehouse, "paimon").nightly()
    table.table.remove("snapshot")
    assert_unknown(table, "it holds no snapshot, although the table has manifests")
    new = Lake(warehouse, "paimon", name="lake.new")
    new.writer.load(NOON - 5, date(1), 1, MIB)
    new.table.remove("snapshot")
    assert new.audit().status == "ok"


def test_the_last_pointer_is_not_trusted_while_the_metastore_is_down(monkeypatch):
    warehouse = Warehouse(defaults={"freshness": "1d"})
    table = Lake(warehouse, "iceberg").nightly(range(8, 1, -1))
    assert table.audit(NOON - DAY).findings == []
    table.nightly([1])

    def refuse(*_):
        raise ReadError("the Metastore is down")

    monkeypatch.setattr(warehouse.metastore, "databases", refuse)
    monkeypatch.setattr(warehouse.metastore, "tables", refuse)
    assert_unknown(table, "the Metastore cannot say which metadata file is current")


def test_a_table_whose_metadata_is_lost_is_not_taken_for_dormant(warehouse):
    table = Lake(warehouse, "iceberg").nightly(range(60, 52, -1))
    table.table.remove(table.writer.versions[-1])
    assert [(each.check, each.severity) for each in table.findings()] == [("lake-missing-file", "critical")]
