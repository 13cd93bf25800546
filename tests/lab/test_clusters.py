"""Each of the lab's slower servers is what it claims to be."""

import pytest
from hmsclient.genthrift.hive_metastore.ttypes import GetTableRequest, MetaException

from . import BenchWarehouse, HaHdfs, Hdfs, Kdc, Metastore
from .catalog import ORC

pytestmark = pytest.mark.clusters


@pytest.mark.parametrize("version", ["3.1", "4.1"])
def test_insert_only_tables_demand_a_capability(version):
    insert_only = {"transactional": "true", "transactional_properties": "insert_only"}
    with Metastore(version) as metastore:
        metastore.create_table("default", "t", parameters=insert_only, table_type="MANAGED_TABLE", input_format=ORC)
        assert metastore.get_table("default", "t").parameters.items() >= insert_only.items()
        with pytest.raises(MetaException, match="insert-only"):
            metastore.client.get_table_req(GetTableRequest("default", "t"))


def test_failover_swaps_the_namenodes():
    with HaHdfs() as cluster:
        cluster.write("/file", b"kept")
        first = cluster.active
        cluster.failover()
        assert first.jmx("NameNodeStatus")["State"] == "standby"
        assert cluster.client.read("/file").read() == b"kept"


def test_kerberised_servers_know_their_callers():
    with Kdc() as kdc, Hdfs(kdc=kdc, protection="integrity") as hdfs, Metastore(hdfs=hdfs, kdc=kdc) as metastore:
        metastore.create_database("secure")
        assert "via hive/localhost@LAB.TEST (auth:KERBEROS)" in hdfs.audit_log.read_text()


def test_hadoop_counts_a_loaded_warehouse():
    warehouse = BenchWarehouse(tables=2, partitions=3, files=4, file_bytes=200 << 20)
    with Hdfs() as hdfs:
        hdfs.load(warehouse.entries())
        _, files, size, _ = hdfs.cli("dfs", "-count", warehouse.path).split()
    assert (int(files), int(size)) == (2 * 3 * (4 + 1), 2 * 3 * 4 * (200 << 20))


def test_a_metastore_outlives_a_restart_of_its_namenode():
    with Hdfs() as hdfs, Metastore(hdfs=hdfs) as metastore:
        metastore.create_database("before")
        hdfs.kill()
        hdfs.start()
        metastore.create_database("after")
        assert hdfs.client.get_file_info("/warehouse/after.db").isdir
