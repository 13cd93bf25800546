"""A live file that is misread becomes an orphan, so each way of misreading one must be noticed."""

import gzip
import json
import re
import zlib
from io import BytesIO
from random import Random

import fastavro
import pytest

from monitor.audit.encoding import encode
from monitor.formats import avro
from monitor.formats.lake.disk import other_table
from monitor.model.errors import ReadError
from monitor.model.facts import File
from tests.advice.support import planned
from tests.support.warehouse import CLUSTER, DAY, KIB, MIB, NOON, Warehouse

from .recorded import NAMES, Recorded
from .written import FORMATS, Lake, date


def content_of(table, path):
    return table.warehouse.storage.find(table.table.path(path)).content


def block_ends(content):
    """Every length at which an Avro file parses, but for its whole length."""
    sync = content[-16:]
    return [place + 16 for place in range(len(content) - 16) if content.startswith(sync, place)]


@pytest.mark.parametrize("format_", ["iceberg", "paimon"])
def test_a_manifest_that_is_cut_between_blocks(warehouse, format_):
    table = Lake(warehouse, format_).nightly([9], files=600, size=KIB)
    [path] = [
        each
        for each in table.paths("metadata" if format_ == "iceberg" else "manifest")
        if len(content_of(table, each)) > 9000
    ]
    whole = content_of(table, path)
    assert len(block_ends(whole)) > 2
    for length in block_ends(whole):
        table.table.write(path, whole[:length], NOON)
        warehouse.configure()
        assert table.audit().errors == [f"{path}: corrupt: it is cut short, at {length:,} of {len(whole):,} bytes"]


@pytest.mark.parametrize("name", [name for name in NAMES if not name.startswith("delta")])
def test_no_cut_between_blocks_of_a_real_table_makes_an_orphan(name):
    whole = Recorded(name, days_later=10)
    orphans = whole.audit().view.facts.state.disk.orphaned.files
    cuts = [
        (path, length) for path, each in whole.files.items() if each.startswith(b"Obj") for length in block_ends(each)
    ]
    for path, length in Random(name).sample(cuts, min(len(cuts), 12)):
        table = Recorded(name, days_later=10)
        table.table.write(path, table.files[path][:length], table.written)
        disk = table.audit().view.facts.state.disk
        assert not disk or disk.orphaned.files <= orphans, path


@pytest.mark.parametrize("format_", ["iceberg", "paimon"])
def test_a_manifest_that_changes_in_place_is_read_again(warehouse, format_):
    table = Lake(warehouse, format_).nightly()
    assert table.audit().status == "ok"
    path = next(
        each
        for each in table.paths("metadata" if format_ == "iceberg" else "manifest")
        if each.endswith(("-m0.avro", "-0")) and "list" not in each
    )
    file = warehouse.storage.find(table.table.path(path))
    whole, file.content, file.time = file.content, bytes(file.size), NOON
    assert [table.audit().errors for _ in range(2)] == [[f"{path}: corrupt: it is not an Avro file"]] * 2
    file.content, file.time = whole, NOON + 1
    assert table.audit().status == "ok"


@pytest.mark.parametrize("spelling", ["./{}", "dt=x/..//{}", "../t/{}", "%2E/{}"])
def test_delta_paths_are_resolved_as_hadoop_resolves_them(warehouse, spelling):
    table = Lake(warehouse, "delta")
    file = table.writer.new_file(NOON - 20 * DAY, date(20), MIB)
    table.writer.commit(NOON - 20 * DAY, "load", [file._replace(path=spelling.format(file.path))], [])
    state = table.state()
    assert (state.disk.live.files, state.disk.orphaned.files, state.lost) == (1, 0, ())


def test_a_delta_definition_may_get_its_schema_later(warehouse):
    table = Lake(warehouse, "delta").nightly()
    path = f"_delta_log/{0:020}.json"
    table.table.write(path, content_of(table, path).replace(b"schemaString", b"description"), NOON - 8 * DAY)
    assert (table.audit().status, len(table.audit().partitions)) == ("ok", 8)


@pytest.mark.parametrize(("hint", "files"), [(b"final\n", 8), (b"1", 1), (None, 1)])
def test_an_iceberg_version_that_is_no_number(hint, files):
    table = Lake(Warehouse(with_metastore=False), "iceberg").nightly(range(28, 20, -1))
    first, *others, last = table.writer.versions
    table.table.rename(first, "metadata/v1.metadata.json")
    table.table.rename(last, "metadata/vfinal.metadata.json")
    for path in others:
        table.table.remove(path)
    if hint:
        table.table.write("metadata/version-hint.text", hint, NOON - 20 * DAY)
    state = table.state()
    assert (state.disk.live.files, state.disk.orphaned.files, state.description.is_guess) == (files, 0, True)


def test_an_iceberg_mirror_of_another_table_is_no_copy_and_is_never_changed(warehouse):
    mirror = Lake(warehouse, "iceberg", name="mirror.t")
    files = [mirror.writer.new_file(NOON - DAY, date(2), KIB) for _ in range(30)]
    mirror.table.rename("data", "/wh/paimon.db/t/data")
    mirror.writer.commit(
        NOON - DAY, "load", [each._replace(path=f"../../paimon.db/t/{each.path}") for each in files], []
    )
    path = mirror.writer.versions[-1]
    mirror.writer.write_json(
        path, json.loads(content_of(mirror, path)) | {"location": f"{CLUSTER}/wh/paimon.db/t"}, NOON
    )
    assert (mirror.audit().totals.files, mirror.findings("lake-missing-file")) == (30, [])
    assert planned(warehouse).steps == []


@pytest.mark.parametrize("signature", [".hoodie/hoodie.properties", "sub/_delta_log/0.json", "schema/schema-0"])
def test_another_formats_metadata_leaves_no_orphan(signature):
    assert "another table" in other_table([File(signature, 1, 0.0)], "iceberg")
    assert other_table([File("metadata/v1.metadata.json", 1, 0.0)], "iceberg") is None


def test_paimons_blob_packs_and_hidden_directories_hold_no_orphan(warehouse):
    table = Lake(warehouse, "paimon").nightly()
    for path in "bucket-0/data-1.managed.blob", "_private/part-0", "bucket-0/dead.parquet":
        table.table.write(f"dt={date(2)}/{path}", KIB, NOON - 20 * DAY)
    assert table.state().orphans[::4] == (1, f"dt={date(2)}/bucket-0/dead.parquet")


@pytest.mark.parametrize("format_", FORMATS)
def test_a_directory_that_cannot_be_listed_leaves_no_orphan_and_no_loss(warehouse, format_):
    table = Lake(warehouse, format_).nightly()
    table.writer.new_file(NOON - 20 * DAY, date(2), KIB)
    assert table.state().orphans.files == 1
    warehouse.storage.denied.add(table.table.path(table.writer.live[0].path.rpartition("/")[0]))
    warehouse.configure()
    assert (table.state().orphans, table.state().lost) == (None, ())


@pytest.mark.parametrize("codec", ["deflate", "zstandard", "bzip2", "xz", "snappy", "null"])
def test_avro_is_refused_past_its_limits(codec, monkeypatch):
    content = BytesIO()
    schema = {"type": "record", "name": "r", "fields": [{"name": "a", "type": "bytes"}]}
    fastavro.writer(content, schema, [{"a": bytes(MIB)}] * 3, codec=codec)
    assert len(list(avro.records(content.getvalue(), ["a"]))) == 3
    for limit, value, message in (
        ("MAX_RECORDS", 2, "limit of 2 records"),
        ("MAX_INFLATED_BYTES", 2 * MIB, "limit of 2 MiB"),
    ):
        with monkeypatch.context() as patch, pytest.raises(ReadError, match=message):
            patch.setattr(avro, limit, value)
            avro.records(content.getvalue(), ["a"])


def leaves(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from leaves(child, (*path, key))


@pytest.mark.parametrize("name", NAMES)
def test_a_field_of_the_wrong_kind_is_never_an_internal_error(name, rounds=12):
    random = Random(name)
    for _ in range(rounds):
        table = Recorded(name)
        table.files |= {path: gzip.decompress(each) for path, each in table.files.items() if each[:2] == b"\x1f\x8b"}
        documents = sorted(
            path for path, content in table.files.items() if content.startswith(b"{") and ".crc" not in path
        )
        path = random.choice([*documents, *documents[-1:] * 3])
        lines = [
            json.loads(each)
            for each in (table.files[path].splitlines() if "_delta_log" in path else [table.files[path]])
        ]
        *route, key = random.choice([each for each in leaves(lines) if len(each) > 1])
        holder = lines
        for step in route:
            holder = holder[step]
        holder[key] = random.choice([None, "x", "", -1, 1e30, 10**30, [], {}, [1], {"a": 1}, True, "\0"])
        table.table.write(path, "\n".join(map(json.dumps, lines)).encode(), table.written)
        result = table.audit()
        assert result.status in ("ok", "partial")
        assert not [error for error in result.errors if re.search(r"object|operand|argument|instances of", error)]


@pytest.mark.parametrize("format_", FORMATS)
def test_no_secret_among_a_tables_properties_is_kept(warehouse, format_):
    table = Lake(warehouse, format_, {"s3.session-token": "hunter2"}).nightly()
    assert b"hunter2" not in zlib.decompress(encode(table.audit().view.facts))
