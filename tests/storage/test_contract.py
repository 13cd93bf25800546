"""Every driver keeps the same promises. Each runs in a worker, as in a scan."""

import time
from contextlib import closing
from pathlib import Path

import pytest

from monitor.audit import wiring
from monitor.config.loader import with_flags
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.location import Location
from monitor.model.meter import Meter
from tests.clusters.support import config, fill, summary
from tests.lab import S3, libhdfs_environment
from tests.lab.s3 import ACCESS_KEY, REGION, SECRET_KEY
from tests.support.command import monitor, report

ODD = "a b#c%20d=中文"
FILES = {"t/one": b"12345", "t/empty": b"", f"t/{ODD}/{ODD}": b"odd", **{f"long/{n}": b"" for n in range(1005)}}
slow = pytest.mark.clusters


def list_it(storage, path, _argument, _shared):
    return storage.list(path)


def read_it(storage, path, limit, _shared):
    return storage.read(path, limit)


@pytest.fixture(scope="module")
def s3():
    with S3() as server:
        server.client.create_dir("bucket")
        yield server


def s3_settings(s3):
    return {"endpoint": s3.url, "region": REGION, "access_key": ACCESS_KEY, "secret_key": SECRET_KEY}


def put(s3, path, content):
    with s3.client.open_output_stream(f"bucket/{path}") as file:
        file.write(content)


@pytest.fixture(
    scope="module", params=["local", "native", pytest.param("pyarrow", marks=slow), pytest.param("s3", marks=slow)]
)
def run(request, tmp_path_factory):
    """Runs a task on a path below a folder that holds FILES."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "local":
            root, settings = tmp_path_factory.mktemp("contract"), {}
            for path, content in FILES.items():
                (root / path).parent.mkdir(exist_ok=True)
                (root / path).write_bytes(content)
        elif request.param == "s3":
            s3 = request.getfixturevalue("s3")
            root, settings = "s3a://bucket/contract", {"s3": s3_settings(s3)}
            for path, content in FILES.items():
                put(s3, f"contract/{path}", content)
        else:
            hdfs = request.getfixturevalue("hdfs")
            root, settings = f"{hdfs.uri}/contract-{request.param}", {"hdfs": {"driver": request.param}}
            for path, content in FILES.items():
                hdfs.write(f"{root}/{path}", content)
            for name, value in (libhdfs_environment(hdfs) if request.param == "pyarrow" else {}).items():
                patch.setenv(name, value)
        top = Location.parse(str(root))
        with closing(wiring.pool(with_flags(settings, {}), Meter())) as pool:
            yield lambda task, path, argument=None: pool.map(task, [(top.child(path), argument)], None)[0]


def test_a_listing_holds_direct_children_with_sizes_and_times(run):
    names, sizes, times, directories = run(list_it, "t")[:4]
    assert dict(zip(names, sizes, strict=True)) == {"one": 5, "empty": 0}
    assert [name for name, _ in directories] == [ODD]
    assert times == pytest.approx([time.time()] * 2, abs=3600)


def test_a_long_directory_is_listed_whole(run):
    assert sorted(map(int, run(list_it, "long").names)) == list(range(1005))


def test_a_file_lists_as_itself(run):
    assert run(list_it, "t/one").names == ["one"]


def test_names_are_not_urls(run):
    assert run(list_it, f"t/{ODD}").names == [ODD]
    assert run(read_it, f"t/{ODD}/{ODD}", 3) == b"odd"


def test_a_file_is_read_whole_or_not_at_all(run):
    assert (run(read_it, "t/one", 5), run(read_it, "t/empty", 5)) == (b"12345", b"")
    refusal = run(read_it, "t/one", 4)
    assert (type(refusal), str(refusal)) == (ReadError, "5 bytes is over the limit of 4")


def test_what_is_absent_is_not_found(run):
    for task, path in (list_it, "absent"), (list_it, "absent/below"), (read_it, "t/absent"):
        assert type(run(task, path, 5)) is NotFoundError


def test_a_symbolic_link_loop_is_named_and_costs_nothing_else(tmp_path):
    partition = tmp_path / "ods.db/orders/dt=2026-05-01"
    partition.mkdir(parents=True)
    (partition / "000000_0").write_bytes(bytes(1000))
    (partition.parent / "dt=2026-05-02").symlink_to(partition.parent)
    [table] = report(partition.parent)["tables"]
    assert (table["status"], table["files"]) == ("partial", 1)
    assert "leads back to one of its own parents" in table["errors"][0]


def test_directories_are_followed_only_so_deep(tmp_path):
    deep = Path(tmp_path, "ods.db/orders/dt=2026-05-01", *"d" * 40)
    deep.mkdir(parents=True)
    [table] = report(tmp_path / "ods.db/orders")["tables"]
    assert "deeper than the limit of 32" in table["errors"][0]


@slow
def test_both_hdfs_drivers_give_the_same_report(hdfs, metastore, tmp_path):
    right = fill(hdfs, metastore, "drivers")
    reports = []
    for driver, env in ("native", {}), ("pyarrow", libhdfs_environment(hdfs)):
        settings = config(tmp_path, hdfs={"driver": driver})
        scanned = report("drivers", "--partitions", "-c", settings, "--metastore", metastore.uri, env=env)
        assert summary(scanned) == right
        if driver == "pyarrow":  # It gives no owners, modes or replication, and the report says so.
            for table in scanned["tables"]:
                del table["not_run"]["permissions"], table["not_run"]["replication"]
        reports.append([table | {"last_success": None} for table in scanned["tables"]])
    assert reports[0] == reports[1]


@slow
def test_a_warehouse_on_s3_is_audited_and_its_secret_stays_unsaid(s3, tmp_path):
    for day in (1, 2):
        put(s3, f"wh/ods.db/orders/dt=2026-05-0{day}/000000_0", bytes(1000))
    scanned = report("s3://bucket/wh", "-c", config(tmp_path, s3=s3_settings(s3)), env=s3.client_environment)
    assert summary(scanned) == {"ods.orders": ("ok", 2, 2000, set())}

    wrong = config(tmp_path, s3=s3_settings(s3) | {"secret_key": "mistyped-secret"})
    for command in ("once", "doctor"):
        refused = monitor(command, "s3://bucket/wh", "-c", wrong, "--log-level", "debug", env=s3.client_environment)
        assert refused.returncode == 3
        assert "mistyped-secret" not in refused.stdout + refused.stderr
