"""A real NameNode shows open files in its content summaries, and marks them in its fsimage."""

import time

import hdfs_native
import pytest

from monitor.judge.fixes.targets import SCRATCH, Target
from monitor.model.errors import ReadError
from monitor.model.facts import MIB
from monitor.model.location import Location
from monitor.storage.accounts import Summary
from monitor.usage.in_use.activity import Activity
from monitor.usage.in_use.open_files import have_open_files
from monitor.usage.namespace import Count, Directory, Namespace
from tests.lab import Hdfs
from tests.usage.lab import backdate, paths_of, usage

OLD = time.time() - 90 * 86400


def test_an_open_file_withholds_its_directory_and_itself():
    with Hdfs() as hdfs:
        for session in "open", "closed":
            hdfs.write(f"/tmp/hive/etl/{session}/done", 1000)
        hdfs.write("/tmp/hive/etl/running/now", 1)
        hdfs.write("/spark-history/closed", 1000)
        options = hdfs_native.WriteOptions(block_size=8 << 20)
        with (
            hdfs.client.create("/tmp/hive/etl/open/log", options) as log,
            hdfs.client.create("/spark-history/open", options) as events,
        ):
            for file in log, events:
                file.write(bytes(1 << 20))
            for path in "/tmp/hive/etl/open", "/tmp/hive/etl/closed", "/spark-history":
                backdate(hdfs, path, OLD)
            for found in usage(f"{hdfs.uri}/"), usage(f"{hdfs.uri}/", "--listing", hdfs.save_fsimage()):
                assert paths_of(found, "scratch", hdfs) == {"/tmp/hive/etl/closed", "/spark-history"}
                assert {
                    item["path"].removeprefix(hdfs.uri): item["reason"] for item in found["withheld"]
                } == dict.fromkeys(["/tmp/hive/etl/open", "/spark-history/open"], "a file in it is still open")


class Summaries:
    """The lab has too few DataNodes for erasure coding, so these answers are given."""

    def __init__(self, answers):
        self.answers = answers

    def map(self, _task, items, _shared):
        return [self.answers[location.path] for location, _ in items]


def charged(files, size, space):
    return Summary(files, 1, size, space, None, None)


@pytest.mark.parametrize(
    ("directory", "file", "expected"),
    [
        (charged(2, 2000, 2000), None, False),
        (charged(2, 2000, 1000 + 128 * MIB), charged(1, 1000, 1000), True),
        (charged(2, 2000, 1000 + 128 * MIB), charged(1, 1000, 128 * MIB), True),
        (charged(2, 2000, 8000), charged(1, 1000, 4000), False),
        (charged(3, 3000, 3000), None, False),
    ],
    ids=["closed", "open", "the sample is open", "parity", "a snapshot keeps one more"],
)
def test_more_space_than_the_listing_explains(directory, file, expected):
    listed = Directory(Location.parse("/d"), None, 0.0, Count(2, 1, 0, 2000), replicated=2000, unreplicated="f")
    assert have_open_files(Summaries({"/d": directory, "/d/f": file}), [listed]) == [expected]


def test_a_summary_that_fails_withholds():
    listed = Directory(Location.parse("/d"), None, 0.0, Count(2, 1, 0, 2000))
    activity = Activity(Summaries({"/d": ReadError("timed out")}), Namespace([listed]), OLD)
    assert activity.signs([Target(listed.location, SCRATCH)]) == ["it could not be checked for open files: timed out"]
