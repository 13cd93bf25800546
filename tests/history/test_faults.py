"""A history file that cannot be used costs detections. It never costs a scan, a false finding or the file."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from monitor.history.file import HistoryFile, take_over
from tests.history.support import Watched, remove
from tests.support.warehouse import DAY, NOON, Warehouse, day, nightly_table

VERSION_1 = Path(__file__).parents[1] / "data" / "history-version-1.sqlite"
KILLED_IN_A_WRITE = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE partitions SET size = size * 1000, codec = hex(zeroblob(20000))")
os.kill(os.getpid(), 9)
"""


def test_a_kill_during_a_write_leaves_the_last_whole_state(watched, table):
    watched.history.close()
    assert subprocess.run([sys.executable, "-c", KILLED_IN_A_WRITE, watched.history.path]).returncode == -9
    assert Path(f"{watched.history.path}-wal").stat().st_size > 100_000
    watched.restart()
    assert watched.losses() == []
    remove(table, [day(3)])
    assert watched.losses() == [("periods-removed", "critical")]


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_is_set_aside(watched, table, seed, caplog):
    watched.history.close()
    whole, random = watched.history.path.read_bytes(), Random(seed)
    damaged = whole[: seed * 4096] + random.randbytes(8192) + whole[seed * 4096 + 8192 :]
    watched.history.path.write_bytes(damaged)
    watched.restart()
    assert watched.losses() == []
    assert [file.read_bytes() for file in watched.folder.glob("*.damaged-*[0-9]")] == [damaged]
    assert "was damaged" in caplog.text


def test_a_file_from_a_newer_version_is_left_alone(watched, table, caplog):
    watched.history.close()
    with closing(sqlite3.connect(watched.history.path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = watched.history.path.read_bytes()
    watched.restart()
    assert watched.scan(2) == {}
    assert watched.history.path.read_bytes() == before
    assert caplog.text.count("a newer version of the monitor wrote it") == 1


def test_a_full_disk_is_reported_until_there_is_room_and_keeps_an_open_loss(watched, table, caplog):
    def limit(pages):
        with watched.history.transaction() as database:
            database.connection.execute(f"PRAGMA max_page_count = {pages}")

    remove(table, [day(3)])
    watched.scan(2)
    limit(1)
    nightly_table(watched, range(1, 400), "dwd.long")
    assert list(watched.scan(3)) == ["dwd.facts"]
    assert "disk is full" in watched.history.problem
    assert caplog.text.count("disk is full") == 1
    limit(100_000)
    assert watched.losses() == [("periods-removed", "critical")]


def test_two_daemons_in_one_folder_each_get_their_own_file_back(tmp_path):
    first, second = Watched(tmp_path, targets="dwd.*"), Watched(tmp_path, targets="ods.*")
    paths = first.history.path, second.history.path
    assert paths[0] != paths[1]
    first.history.close(), second.restart(), first.restart()
    assert (first.history.path, second.history.path) == paths
    first.history.close(), second.history.close()


def test_a_command_reads_a_daemons_history_and_does_not_change_it(watched, table):
    remove(table, [day(3)])
    watched.scan()
    history = HistoryFile(watched.folder, watched.settings, "command")
    auditor = super(Watched, watched).new_auditor(history=history)
    auditor.scan()
    history.close()
    assert auditor.snapshot().tables[0].findings[0].check == "data-loss"
    assert not [each for each in watched.changes().changes if "data-loss" in each.summary]


def test_a_table_of_the_same_name_elsewhere_is_another_table(tmp_path):
    watched = Watched(tmp_path, with_metastore=False)
    nightly_table(watched)
    watched.scan()
    watched.table("dwd.facts", root="/other/dwd.db/facts").load(day(1), NOON)
    watched.configure(targets="hdfs://sim/other")
    assert watched.losses() == []
    watched.history.close()


def test_a_version_1_file_still_opens(tmp_path):
    """It saw thirty nights of dwd.facts, a dropped column, and then the loss of one partition."""
    shutil.copy(VERSION_1, tmp_path / "history-0.sqlite")
    watched = Watched(tmp_path, now=NOON + DAY / 8)
    table = nightly_table(watched, range(1, 31))
    remove(table, [day(3), day(9)])
    assert [each.partition for each in watched.scan(2)["dwd.facts"]] == [day(3), day(9)]
    assert "column-dropped" in watched.kinds()
    watched.history.close()


@pytest.mark.parametrize(("is_running", "targets", "is_taken"), [(0, "dwd.*", 1), (1, "dwd.*", 0), (0, "ods.*", 0)])
def test_only_a_stopped_daemon_of_the_same_tables_gives_up_its_folder(tmp_path, is_running, targets, is_taken):
    old = Watched(tmp_path / "old", targets="dwd.*")
    is_running or old.history.close()
    take_over(tmp_path, tmp_path / "new", Warehouse(targets=targets).settings)
    old.history.close()
    assert (tmp_path / "new").exists() == is_taken
