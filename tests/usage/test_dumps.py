"""A dump in text has no mark at its end, so removals wait for one that shows no sign of a cut."""

import pytest

from tests.lab import Metastore
from tests.usage.lab import usage

OLD = "2020-01-01 00:00"


def lines_of(paths):
    for path in paths:
        mode, replicas = ("-rw-r--r--", "3") if "part" in path or "README" in path else ("drwxr-xr-x", "-")
        yield f"{mode}   {replicas} etl hadoop        100 {OLD} {path}\n"


@pytest.fixture(scope="module")
def flags(hdfs):
    with Metastore(hdfs=hdfs) as metastore:
        metastore.create_database("dumped", f"{hdfs.uri}/dumped/a.db")
        for name in "b", "z":
            metastore.create_table("dumped", name, f"{hdfs.uri}/dumped/a.db/{name}")
        yield f"{hdfs.uri}/dumped", "--metastore", metastore.uri, "--listing-time", "2021-01-01"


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
