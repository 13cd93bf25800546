"""A real NameNode shows open files in its content summaries, and marks them in its fsimage."""

import time

import hdfs_native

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
