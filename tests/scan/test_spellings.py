"""One directory under two names. tests/storage/test_viewfs.py does the same on real servers."""

import pytest

from monitor.model.errors import ReadError
from tests.advice.support import printed
from tests.support.warehouse import CLUSTER, MIB, Warehouse, day, nightly_table

VIEW = "viewfs://c"
SITE = {
    "fs.viewfs.mounttable.c.link./wh": f"{CLUSTER}/wh",
    "dfs.nameservices": "sim",
    "dfs.namenode.rpc-address.sim": "nn1:9000",
}


def spelled(table, root, partitions):
    table.record.sd.location = root + table.root
    for name in list(table.registered):
        table.register(name, partitions + table.path(name))
    return table


@pytest.mark.parametrize(("root", "partitions"), [(VIEW, CLUSTER), (CLUSTER, VIEW), (VIEW, "hdfs://nn1:9000")])
def test_the_site_files_tell_that_two_names_are_one_directory(root, partitions):
    warehouse = Warehouse(site=SITE)
    table = spelled(nightly_table(warehouse, [1, 2, 3]), root, partitions)
    result = table.audit()
    assert (result.totals.files, table.alarms(), str(result.table.location)) == (6, set(), root + table.root)
    assert not any(partition.facts.location for partition in result.partitions)


@pytest.mark.parametrize("elsewhere", ["webhdfs://sim:9870", "hdfs://router/mounted"])
def test_the_same_files_tell_it_where_no_site_file_does(warehouse, elsewhere):
    table = spelled(nightly_table(warehouse, [1, 2, 3]), CLUSTER, elsewhere)
    warehouse.storage.mkdir("/mounted", 0).children["wh"] = warehouse.storage.find("/wh")
    assert (table.audit().totals.files, table.alarms()) == (6, set())


def test_a_directory_is_not_called_unregistered_while_its_other_name_cannot_be_read(warehouse):
    def refuse():
        raise ReadError("the site files have no mount table c")

    table = nightly_table(warehouse, [1, 2, 3])
    table.register(day(2), f"{VIEW}/unmounted")
    warehouse.storage.before_listing["/unmounted"] = refuse
    result = table.audit()
    assert (result.status, [each for each in result.findings if each.severity != "info"]) == ("partial", [])


def test_files_that_another_table_reads_by_another_name_are_never_rewritten():
    warehouse = Warehouse(site=SITE)
    wide = nightly_table(warehouse, [3], files=150, size=MIB)
    narrow = warehouse.table("bi.narrow", root=wide.root)
    narrow.register(day(3))
    spelled(narrow, VIEW, VIEW)
    assert "INSERT OVERWRITE" not in printed(warehouse)
    assert "uses it, or part of it" in printed(warehouse)
