"""A huge or stuck directory on a real NameNode, behind a link that slows only its calls."""

from contextlib import closing
from time import monotonic

import pytest

from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.scan.tasks import read_times
from monitor.storage.access import Access
from monitor.storage.workers.pool import Limits, Pool
from tests.clusters.support import WRITTEN, config
from tests.lab import Hdfs
from tests.lab.slow_link import SlowLink
from tests.support.command import report, tables_of

pytestmark = pytest.mark.clusters
PAGES = 12
HEALTHY = {f"ods.t{number}": ("ok", 1) for number in range(42)}


@pytest.fixture(scope="module")
def namenode():
    files = [f"/wh/ods.db/big/k=huge/{number:06}_0" for number in range(PAGES * 1000 - 1)]
    files += [f"/wh/ods.db/big/k={value}/000000_0" for value in ("a", "b", "x", "y")]
    files += [f"/wh/ods.db/t{number}/k=1/000000_0" for number in range(42)]
    with Hdfs() as hdfs:
        hdfs.load((path, 1000, WRITTEN) for path in files)
        yield hdfs


def audit(link, tmp_path, **scan):
    tables = tables_of(report(f"{link.uri}/wh", "-c", config(tmp_path, scan={"timeout": "8s"} | scan)))
    big = tables.pop("ods.big")
    assert {name: (table["status"], table["files"]) for name, table in tables.items()} == HEALTHY
    return big


def test_a_directory_is_read_for_as_long_as_its_pages_arrive(namenode, tmp_path):
    with SlowLink(namenode, {"k=huge": 1}) as link:
        big = audit(link, tmp_path)
    assert (big["status"], big["files"]) == ("ok", PAGES * 1000 + 3)


@pytest.mark.parametrize("lanes", [1, 8])
def test_a_stuck_directory_fails_alone(namenode, tmp_path, lanes):
    with SlowLink(namenode, {"k=huge": None}) as link:
        big = audit(link, tmp_path, calls_in_flight=lanes, workers=1)
    assert (big["status"], big["files"]) == ("partial", 4)
    assert big["errors"] == ["k=huge: no answer within 8 s for this directory, though the server answers other calls"]


def test_each_page_waits_for_the_rate_limit(namenode):
    meter, table = Meter(), Location.parse(f"{namenode.uri}/wh/ods.db/big")
    with closing(Pool(Access("native"), Limits(1, 1, 5, 120), meter)) as pool:
        pool.map(read_times, [(table, None)], None)
        began = monotonic()
        pool.map(read_times, [(table.child("k=huge"), None)], None)
    assert monotonic() - began >= (PAGES - 1) / 5  # A busy machine can only make it later.
    assert meter.totals("calls") == {namenode.uri: 1 + PAGES}
