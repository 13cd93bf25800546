"""Compares `monitor usage` with a real NameNode, and runs the commands that it prints."""

import getpass
import json
import shlex

from tests.support.command import monitor


def usage(*arguments, env=None, code=0):
    result = monitor("usage", "--output", "json", *arguments, env=env, timeout=600)
    assert result.returncode == code, result.stderr
    return json.loads(result.stdout)


def assert_reconciles(found, hdfs, path="/"):
    directories, files, size = map(int, hdfs.cli("dfs", "-count", path).split()[:3])
    for rows in [found["total"]], *found["groups"].values():
        assert [sum(row[name] for row in rows) for name in ("directories", "files", "bytes")] == [
            directories,
            files,
            size,
        ]


def paths_of(found, kind, hdfs):
    return {item["path"].removeprefix(hdfs.uri) for item in found["reclaim"] if item["kind"] == kind}


def remove_as_printed(items, hdfs):
    """Through Hadoop's own shell, in one run of it for each set of flags. The trash is then emptied."""
    by_flags = {}
    for line in (line for item in items for line in item["command"].split("\n") if line.startswith("# hdfs dfs ")):
        words = shlex.split(line.removeprefix("# hdfs dfs "))
        flags = tuple(word for word in words if word.startswith("-"))
        by_flags.setdefault(flags, []).extend(words[len(flags) :])
    for flags, paths in by_flags.items():
        hdfs.cli("dfs", *flags, *paths)
    hdfs.client.delete(f"/user/{getpass.getuser()}", True)


def inodes_of(hdfs):
    summary = hdfs.client.get_content_summary("/")
    return summary.file_count + summary.directory_count


def backdate(hdfs, path, time):
    """As if nothing in it had been written or read since."""
    for each in (path, *(status.path for status in hdfs.client.list_status(path, recursive=True))):
        hdfs.set_mtime(each, time)
