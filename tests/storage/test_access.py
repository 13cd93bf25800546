"""Owners, modes and replication read the same from a live NameNode, its image, and both dumps."""

import io
from datetime import UTC

import pytest
from hdfs_native import AclEntry

from monitor.model.access import Access
from monitor.storage.dump import access, spill
from monitor.storage.dump.reader import Reader
from monitor.storage.fsimage import indexing
from monitor.storage.fsimage.index import ImageStorage
from monitor.storage.local import LocalStorage
from monitor.storage.native import NativeHdfs
from tests.storage.fsimage.make_images import IMAGES, RECIPES

TOP = "/access"
EXPECTED = {
    "private": Access(False, "etl", "analysts", 0o640, False, 2),
    "shared": Access(False, "etl", "analysts", 0o640, True, 1),
    "closed": Access(True, "etl", "analysts", 0o700, False, 0),
    "opened": Access(True, "etl", "analysts", 0o750, True, 0),
}


def access_in(storage, path):
    listing = storage.list(path)
    return dict(zip(listing.names, listing.access, strict=True)) | dict(listing.directory_access)


def from_dump(text, folder):
    spill.write(folder / "entries.db", Reader(UTC).chunks(io.BufferedReader(io.BytesIO(text.encode()))))
    return spill.SpilledStorage(folder / "entries.db")


def from_image(file, folder):
    with file.open("rb") as opened:
        return ImageStorage(folder, indexing.build(opened, folder).root)


@pytest.fixture(scope="module")
def filled(hdfs):
    for name, expected in EXPECTED.items():
        path = f"{TOP}/{name}"
        if expected.is_directory:
            hdfs.client.mkdirs(path)
        else:
            hdfs.write(path, 1)
            hdfs.client.set_replication(path, expected.replicas)
        hdfs.client.set_owner(path, expected.owner, expected.group)
        if expected.has_acl:
            hdfs.client.modify_acl_entries(path, [AclEntry("user", "access", "r-x", "reader")])
        hdfs.client.set_permission(path, expected.mode)
    return hdfs


def test_a_namenode_gives_them(filled):
    storage = NativeHdfs(filled.uri, {}, None)
    vague = {name: each._replace(has_acl=None, may_be_striped=each.replicas == 1) for name, each in EXPECTED.items()}
    assert access_in(storage, TOP) == vague
    assert [name for name in EXPECTED if storage.has_acl(f"{TOP}/{name}")] == ["shared", "opened"]


def test_an_image_gives_them(filled, tmp_path):
    assert access_in(from_image(filled.save_fsimage(), tmp_path), TOP) == EXPECTED


@pytest.mark.clusters
@pytest.mark.parametrize("tool", ["ls", "oiv"])
def test_a_dump_gives_them(filled, tool, tmp_path):
    command = (
        ("dfs", "-ls", "-R", "-e", TOP)
        if tool == "ls"
        else ("oiv", "-p", "Delimited", "-i", str(filled.save_fsimage()))
    )
    assert access_in(from_dump(filled.cli(*command), tmp_path), TOP) == EXPECTED


@pytest.mark.parametrize("name", RECIPES)
def test_every_version_of_the_image_names_groups_and_exempts_erasure_coding(name, tmp_path):
    storage = from_image(IMAGES / f"{name}.img", tmp_path)
    found = access_in(storage, "/warehouse/ods.db/订单")["three blocks"]
    assert found == Access(False, "etl", "analysts", 0o644, False, 2)
    assert access_in(storage, "/striped")["small"].replicas == (2 if name.startswith("2.") else 0)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("-rw-r--r--   1 hive users RS-6-3-1024k", ("hive", "users", 0o644, False, 0)),
        ("-rw-r--r--   1 hive users", ("hive", "users", 0o644, False, 1, True)),
        ("-rw-r--r--   3 hive users    Replicated", ("hive", "users", 0o644, False, 3)),
        ("rwxr-x--T+ 2 hive\nhost domain users", ("hive/host", "domain users", 0o750, True, 2)),
        ("-rw------- - hive", ("hive", "", 0o600, False, 0)),
    ],
)
def test_the_columns_of_a_dump(columns, expected):
    assert access.parse(columns, False) == Access(False, *expected)


def test_a_local_disk_gives_modes_and_no_replicas(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    (tmp_path / "nowhere").symlink_to(tmp_path / "absent")
    (tmp_path / "file").chmod(0o640)
    (tmp_path / "folder").chmod(0o711)
    found = access_in(LocalStorage(), str(tmp_path))
    assert {name: each[3:6] for name, each in found.items()} == {"file": (0o640, False, 0), "folder": (0o711, False, 0)}
    assert found["file"].owner == tmp_path.owner()
