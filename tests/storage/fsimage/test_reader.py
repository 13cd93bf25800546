"""The images were saved by real NameNodes. Beside each is that NameNode's own account of it; see make_images.py."""

import gzip
import io
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.model.errors import NotFoundError, UsageError
from monitor.model.location import Location
from monitor.storage.fsimage import indexing, is_image, messages, sections
from monitor.storage.fsimage.index import ImageStorage
from monitor.usage import image as usage_image
from monitor.usage.image import read_namespace
from tests.storage.fsimage.make_images import IMAGES, RECIPES

ROOT = Location("hdfs", "nn", "/")
every_image = pytest.mark.parametrize("name", RECIPES)


@cache
def content(name):
    return (IMAGES / f"{name}.img").read_bytes()


def account(name, *kinds):
    rows = (line.split("\t") for line in (IMAGES / f"{name}.tsv").read_text(encoding="utf-8").splitlines())
    return [[int(cell) if cell.lstrip("-").isdigit() else cell for cell in row[1:]] for row in rows if row[0] in kinds]


def indexed(data, folder):
    return indexing.build(io.BufferedReader(io.BytesIO(data)), folder)


def walk(storage, path="/"):
    listing = storage.list(path)
    above = path.rstrip("/")
    yield from ((f"{above}/{name}", size, time) for name, size, time in zip(*listing[:3], strict=True))
    for name, time in listing.directories:
        yield f"{above}/{name}", 0, time
        yield from walk(storage, f"{above}/{name}")


@every_image
@pytest.mark.parametrize("block_bytes", [sections.BLOCK_BYTES, 61])
def test_lists_what_the_namenode_listed(name, block_bytes, tmp_path, monkeypatch):
    monkeypatch.setattr(sections, "BLOCK_BYTES", block_bytes)
    index = indexed(content(name), tmp_path)
    expected = {(path, size, time / 1000) for path, _, size, time, _ in account(name, "file", "directory")[1:]}
    assert sorted(walk(ImageStorage(tmp_path, index.root))) == sorted(expected)
    assert index.newest >= max(time for _, _, time in expected)


@every_image
@pytest.mark.parametrize("at_once", [usage_image.INODES_AT_ONCE, 2])
def test_counts_as_the_namenode_does(name, at_once, tmp_path, monkeypatch):
    monkeypatch.setattr(usage_image, "INODES_AT_ONCE", at_once)
    namespace = read_namespace(indexed(content(name), tmp_path), [ROOT])
    total, kept, files = namespace.total, namespace.only_in_snapshots, account(name, "file")
    assert (total.files, total.directories) == (len(files), len(account(name, "directory")))
    assert total.size == sum(size for _, _, size, _, _ in files)
    assert (kept.files, kept.directories) == (3, 2)
    renamed = 3 if name.startswith("2.") else 0  # Hadoop 2 counts these under both names.
    assert [[total.inodes + kept.inodes + renamed, total.blocks + kept.blocks]] == account(name, "objects")
    assert {owner: count.inodes for owner, count in namespace.owners.items()} == {"etl": 1, "hdfs": total.inodes - 1}
    assert namespace.snapshotted == [ROOT.child("snapped")]
    assert namespace.find(ROOT.child("warehouse/ods.db/订单")).last_read == 1_600_000_000.456
    assert namespace.find(ROOT.child("warehouse/ods.db/orders")).last_read == 0


@every_image
def test_quotas_are_charged_as_the_namenode_charges_them(name, tmp_path):
    """With replicas, parity, an open file's whole last block, and what only a snapshot keeps."""
    quotas = read_namespace(indexed(content(name), tmp_path), [ROOT]).quotas
    found = {each.location.path: [each.inode_quota or -1, each.space_quota, each.inodes, each.space] for each in quotas}
    charged = {path: figures for path, *figures in account(name, "quota")}
    # The NameNode charges what was renamed in a snapshot under both names: here two files of 20 bytes, and a directory.
    charged["/snapped"][2] -= 3
    charged["/snapped"][3] -= 40
    assert found == charged


def test_a_quota_above_the_path_is_shown_and_a_missing_path_is_an_error(tmp_path):
    paths = [ROOT.child("warehouse/ods.db"), ROOT.child("warehouse/empty"), ROOT.child("nothing")]
    namespace = read_namespace(indexed(content("3.1.4"), tmp_path), paths)
    assert [(quota.location.path, quota.inodes) for quota in namespace.quotas] == [("/warehouse", 25)]
    assert namespace.errors == ["hdfs://nn/nothing: the fsimage has no such directory"]
    assert namespace.only_in_snapshots.inodes == 0


def test_a_file_lists_as_itself_and_a_missing_path_does_not_exist(tmp_path):
    storage = ImageStorage(tmp_path, indexed(content("3.1.4"), tmp_path).root)
    assert storage.list("/striped/small")[:2] == (["small"], [1000])
    for path in "/snapped/gone", "/striped/small/below", "/no/such":
        with pytest.raises(NotFoundError):
            storage.list(path)


def test_an_image_that_was_gzipped_whole_is_the_same_image(tmp_path):
    packed = gzip.compress(content("2.7.7"))
    assert is_image(io.BufferedReader(io.BytesIO(packed)))
    assert indexed(packed, tmp_path) == indexed(content("2.7.7"), tmp_path)
    with pytest.raises(UsageError, match="cut or damaged"):
        indexed(packed[:-30], tmp_path)


@pytest.mark.parametrize("data", [b"", b"HDFS", b"/a\t3", gzip.compress(b"/a\t3", mtime=0), b"\x1f\x8b broken"])
def test_other_files_are_not_taken_for_images(data):
    assert not is_image(io.BufferedReader(io.BytesIO(data)))


@pytest.mark.parametrize("name", ["2.7.7", "3.4.1-gzip"])
def test_an_image_that_is_cut_anywhere_is_refused(name, tmp_path):
    data = content(name)
    for length in [*range(8, len(data), 7), len(data) - 1]:
        with pytest.raises(UsageError, match="is a cut or damaged fsimage"):
            indexed(data[:length], tmp_path)
    with pytest.raises(UsageError, match="cut or damaged"):
        indexed(data[:500] + data[600:], tmp_path)


def test_an_unknown_codec_or_layout_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"compressed with Lz4_Codec.*hdfs oiv"):
        indexed(content("3.4.1-gzip").replace(b"GzipCodec", b"Lz4_Codec"), tmp_path)
    layout = b"\x10" + varint(2**32 - 67)
    with pytest.raises(UsageError, match=r"layout -70, from a Hadoop newer than 3\.4"):
        indexed(content("3.4.1-gzip").replace(layout, b"\x10" + varint(2**32 - 70)), tmp_path)


@pytest.mark.parametrize("name", ["3.1.4", "3.4.1-gzip"])
def test_damage_is_refused_or_read_and_never_crashes_or_hangs(name, tmp_path):
    chance, refused = random.Random(1), 0
    for _ in range(50):
        data = bytearray(content(name))
        data[chance.randrange(8, len(data))] = chance.randrange(256)
        try:
            read_namespace(indexed(bytes(data), tmp_path), [ROOT])
        except UsageError:
            refused += 1
    assert refused > 10


def varint(number):
    number &= 2**64 - 1
    groups = [number >> shift & 0x7F for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])


def delimited(data):
    return varint(len(data)) + data


numbers = st.integers(-(2**63), 2**63 - 1)
records = st.lists(
    st.tuples(st.none() | numbers, st.binary(max_size=200), st.lists(numbers, max_size=5), st.booleans())
)


@given(records)
def test_columns_equal_what_was_encoded_whatever_the_order_of_fields(given_records):
    encoded = b""
    for number, name, listed, is_reversed in given_records:
        fields = [b"" if number is None else b"\x08" + varint(number), b"\x12" + delimited(name)]
        fields += [b"\x1a" + delimited(b"".join(map(varint, listed))), b"\x25abcd", varint(100 << 3 | 1) + bytes(8)]
        encoded += delimited(b"".join(reversed(fields) if is_reversed else fields))
    batch, rest = messages.split(encoded + b"\x85")
    number, name, listed = batch.fields(1, 2, 3)
    assert rest == b"\x85"
    assert number.numbers(7).tolist() == [7 if each[0] is None else each[0] for each in given_records]
    assert name.joined().tobytes() == b"".join(each[1] for each in given_records)
    expected = [[value, row] for row, each in enumerate(given_records) for value in each[2]]
    assert np.column_stack(listed.packed()).tolist() == expected
