"""A real NameNode's listings show neither ACLs nor erasure coding, so the scan asks about each suspect."""

import time

import pytest
from hdfs_native import AclEntry

from tests.lab import Hdfs
from tests.lab.hdfs import DataNode
from tests.support.command import report
from tests.support.warehouse import DAY, HOUR, spell

NOW = time.time()
NEWEST = spell(NOW - DAY)


def fill(hdfs, root, days=range(1, 7)):
    for back in days:
        path = f"{root}/{spell(NOW - back * DAY)}/000000_0"
        hdfs.write(path, 1000, mtime=NOW - HOUR - (back - 1) * DAY)
        hdfs.client.set_replication(path, 3)


def verdicts(target):
    """By table: its findings of the two checks, and those that were not run."""
    checks = ("permissions", "replication")
    return {
        table["name"].partition(".")[2]: [each["check"] for each in table["findings"] if each["check"] in checks]
        + [f"no {check}" for check in table["not_run"] if check in checks]
        for table in report(target)["tables"]
    }


def test_modes_acls_and_replicas(hdfs):
    root, acl = "/access-checks/ods.db", [AclEntry("user", "access", "r-x", "reader")]
    for name in ("fine", "closed", "closed_file", "acl", "acl_file", "thin"):
        fill(hdfs, f"{root}/{name}")
    for name, below in (("closed", ""), ("closed_file", "/000000_0"), ("acl", ""), ("acl_file", "/000000_0")):
        hdfs.client.set_permission(f"{root}/{name}/{NEWEST}{below}", 0o700)
        if name.startswith("acl"):
            hdfs.client.modify_acl_entries(f"{root}/{name}/{NEWEST}{below}", acl)
    hdfs.client.set_replication(f"{root}/thin/{NEWEST}/000000_0", 1)
    assert verdicts(hdfs.uri + root) == {
        "fine": [],
        "closed": ["permissions"],
        "closed_file": ["permissions"],
        "acl": ["no permissions"],
        "acl_file": ["no permissions"],
        "thin": ["replication"],
    }
    calls = [line for line in hdfs.audit_log.read_text().splitlines() if f"{root}/fine" in line]
    assert not [line for line in calls if "cmd=getAclStatus" in line or "cmd=contentSummary" in line]


@pytest.mark.clusters
def test_erasure_coded_files_are_exempt(tmp_path):
    root, rows = "/wh/ods.db/striped", tmp_path / "000000_0"
    rows.write_bytes(bytes(1000))
    with Hdfs() as hdfs, DataNode(**hdfs.sites), DataNode(**hdfs.sites):
        fill(hdfs, root, range(2, 7))
        hdfs.client.mkdirs(f"{root}/{NEWEST}")
        hdfs.cli("ec", "-enablePolicy", "-policy", "XOR-2-1-1024k")
        hdfs.cli("ec", "-setPolicy", "-path", f"{root}/{NEWEST}", "-policy", "XOR-2-1-1024k")
        hdfs.cli("dfs", "-put", rows, f"{root}/{NEWEST}")
        assert hdfs.client.get_file_info(f"{root}/{NEWEST}/000000_0").replication == 1
        assert verdicts(hdfs.uri + root) == {"striped": []}


@pytest.mark.clusters
def test_a_cluster_without_acls():
    with Hdfs({"dfs.namenode.acls.enabled": False}) as hdfs:
        fill(hdfs, "/wh/ods.db/closed")
        hdfs.client.set_permission(f"/wh/ods.db/closed/{NEWEST}", 0o700)
        assert verdicts(f"{hdfs.uri}/wh") == {"closed": ["permissions"]}
