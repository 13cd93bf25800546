"""A dump in text has no mark at its end, so removals wait for one that shows no sign of a cut."""

import pytest

from tests.lab import Metastore
from tests.storage.dump.lines import oiv_line
from tests.support.warehouse import at
from tests.usage.lab import usage

OLD = "2020-01-01 00:00"


def lines_of(paths):
    for path in paths:
        mode, replicas = ("-rw-r--r--", "3") if "part" in path or "README" in path else ("drwxr-xr-x", "-")
        yield f"{mode}   {replicas} etl hadoop        100 {OLD} {path}\n"


@pytest.fixture(scope="module")
def servers(hdfs):
    with Metastore(hdfs=hdfs) as metastore:
        yield hdfs, metastore


@pytest.fixture(scope="module")
def flags(servers):
    hdfs, metastore = servers
    metastore.create_database("dumped", f"{hdfs.uri}/dumped/a.db")
    for name in "b", "z":
        metastore.create_table("dumped", name, f"{hdfs.uri}/dumped/a.db/{name}")
    return f"{hdfs.uri}/dumped", "--metastore", metastore.uri, "--listing-time", "2021-01-01"


@pytest.mark.parametrize(
    ("ending", "reason"), [("whole", None), ("table", "dumped.z is not listed"), ("line", "no line break")]
)
def test_a_cut_dump_offers_nothing(flags, tmp_path, ending, reason):
    paths = [
        "/dumped/a.db",
        *(f"/dumped/a.db/{name}{file}" for name in ("b", "dropped", "z") for file in ("", "/part-0")),
    ]
    text = "".join(lines_of(paths[:-2] if ending == "table" else paths))
    (dump := tmp_path / "dump").write_text(
        text + "".join(lines_of(["/dumped/a.db/z/README"]))[:-1] * (ending == "line")
    )
    found = usage(*flags, "--listing", dump)
    assert [item["kind"] for item in found["reclaim"]] == ([] if reason else ["unowned"])
    assert not reason or [reason in item["reason"] for item in found["withheld"] if item["kind"] == "unowned"] == [True]


def test_a_read_that_oiv_shows_withholds(tmp_path):
    old = at("2020-01-01 00:00")
    lines = [oiv_line("/", None, old), oiv_line("/tmp", None, old), oiv_line("/tmp/hive", None, old)]
    for session, read in ("idle", "2020-02-01"), ("read", "2020-12-31"):
        file = oiv_line(f"/tmp/hive/{session}/part-0", 1, old).replace("1970-01-01", read)
        lines += [oiv_line(f"/tmp/hive/{session}", None, old), file]
    (dump := tmp_path / "dump").write_text("".join(f"{line}\n" for line in lines))
    found = usage("--listing", dump, "--listing-time", "2021-01-01")
    assert [(item["path"], item["last_read"][:10]) for item in found["reclaim"]] == [
        ("hdfs:///tmp/hive/idle", "2020-02-01")
    ]
    assert [item["reason"] for item in found["withheld"]] == ["it was read 24 h ago"]


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_table_whose_last_partition_lies_beyond_the_cut(flags, servers, tmp_path, is_cut):
    hdfs, metastore = servers
    root, defined = f"/cut-{is_cut}/a.db/sales", {"transient_lastDdlTime": "1000000000"}
    metastore.create_table("dumped", f"sales_{is_cut}".lower(), hdfs.uri + root, ["region"], defined)
    metastore.add_partitions("dumped", f"sales_{is_cut}".lower(), [["eu"], ["us"]])
    below = [f"{root}/region={name}{file}" for name in ("eu", "us") for file in ("", "/part-0")]
    (dump := tmp_path / "dump").write_text("".join(lines_of([root, *below[: 2 if is_cut else 4]])))
    found = usage(hdfs.uri + root, *flags[1:], "--listing", dump)
    assert [item["kind"] for item in found["withheld" if is_cut else "reclaim"]] == ["dormant"]
