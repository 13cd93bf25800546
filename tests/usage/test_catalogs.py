import time

import pytest

from tests.clusters.test_metastore_settings import ReconfiguredMetastore, create_catalog
from tests.support.warehouse import DAY
from tests.usage.lab import backdate, paths_of, usage


@pytest.mark.clusters
def test_a_table_in_another_catalog_owns_its_directory(hdfs):
    database = f"{hdfs.uri}/catalogs/ods.db"
    for name in "sparks", "dropped":
        hdfs.write(f"{database}/{name}/000000_0")
    backdate(hdfs, "/catalogs", time.time() - 400 * DAY)
    with ReconfiguredMetastore("4.1", hdfs=hdfs) as metastore:
        metastore.create_database("ods", database)
        metastore.create_table("ods", "hives", f"{database}/hives")
        create_catalog(metastore, "spark")
        metastore.restart_with({"metastore.catalog.default": "spark"})
        metastore.client = metastore.connect()
        metastore.create_database("sales")
        metastore.create_table("sales", "sparks", f"{database}/sparks")
        metastore.restart_with({})
        found = usage(database, "--metastore", metastore.uri)
    assert paths_of(found, "unowned", hdfs) == {"/catalogs/ods.db/dropped"}
