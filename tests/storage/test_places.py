"""Mount tables and other spellings of one place. tests/storage/test_viewfs.py reads through them."""

import pytest

from monitor.model.location import Location
from monitor.storage.places import resolver, respell

SITE = {
    "fs.defaultFS": "viewfs://Main",
    "fs.viewfs.mounttable.Main.link./wh": "hdfs://one/data/wh",
    "fs.viewfs.mounttable.Main.link./wh/ods.db/t/dt=1/": "hdfs://two/moved",
    "fs.viewfs.mounttable.Main.link./by.address": "hdfs://NN2.example:8020/",
    "fs.viewfs.mounttable.Main.linkFallback": "hdfs://two/rest",
    "fs.viewfs.mounttable.Main.linkRegex.replaceresolveddstpath:_:-#.^/user/(?<name>\\w+)": "hdfs://one/$name",
    "fs.viewfs.mounttable.Main.linkNfly.minReplication=1./copied": "hdfs://one/a,hdfs://two/a",
    "fs.viewfs.mounttable.a.b.linkMergeSlash": "hdfs://one/",
    "fs.viewfs.mounttable.bare.link./wh": "hdfs://one/wh",
    "dfs.nameservices": "one, two",
    "dfs.ha.namenodes.one": "a,b",
    "dfs.namenode.rpc-address.one.a": "nn1.example:9000",
    "dfs.namenode.rpc-address.one.b": "nn2.example:8020",
}


@pytest.mark.parametrize(
    ("spelled", "place"),
    [
        ("viewfs://Main/wh", "hdfs://one/data/wh"),
        ("viewfs://main/wh/ods.db", "hdfs://one/data/wh/ods.db"),
        ("viewfs:///wh/ods.db", "hdfs://one/data/wh/ods.db"),
        ("viewfs://Main/whole", "hdfs://two/rest/whole"),
        ("viewfs://Main/wh/ods.db/t/dt=1/x", "hdfs://two/moved/x"),
        ("viewfs://Main/by.address/x", "hdfs://one/x"),
        ("viewfs://a.b/x", "hdfs://one/x"),
        ("hdfs://nn1.example:9000/x", "hdfs://one/x"),
        ("hdfs://nn2.example/x", "hdfs://one/x"),
        ("hdfs://nn1.example:8020/x", None),
        ("viewfs://bare/other", None),
        ("viewfs://unknown/wh", None),
        ("viewfs://Main/user/me/t", None),
        ("viewfs://Main/copied/t", None),
    ],
)
def test_a_location_resolves_as_in_hadoop_or_not_at_all(spelled, place):
    assert str(resolver(SITE)(Location.parse(spelled))) == (place or spelled)


def test_a_missing_authority_is_the_default_one():
    resolve = resolver({"fs.defaultFS": "hdfs://one", "fs.viewfs.mounttable.default.link./wh": "hdfs:///data"})
    assert str(resolve(Location.parse("viewfs:///wh/t"))) == "hdfs://one/data/t"


def test_a_partition_that_is_its_own_mount_point_is_in_its_table():
    root = Location.parse("viewfs://Main/wh/ods.db/t")
    assert respell(Location.parse("hdfs://two/moved"), root, "dt=1", resolver(SITE)) == root.child("dt=1")


def test_a_local_link_is_the_directory_that_it_leads_to(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    root, partition = (Location.parse(f"{tmp_path}/{path}") for path in ("link/t", "real/t/dt=1"))
    assert respell(partition, root, "dt=1", resolver({})) == root.child("dt=1")


def test_keys_in_a_location_of_any_scheme_are_dropped_and_a_container_is_not():
    assert str(Location.parse("oss://key:secret@bucket/t")) == "oss://bucket/t"
    assert str(Location.parse("abfs://container@account/t")) == "abfs://container@account/t"


def test_a_local_path_that_no_filesystem_allows_stays_as_it_is():
    """A damaged manifest can name one."""
    assert resolver({})(Location.parse("file:///a\0")) == Location("file", "", "/a\0")
