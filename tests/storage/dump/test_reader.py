import gzip
import io
import tempfile
from datetime import UTC
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from monitor.model.access import Access
from monitor.model.errors import NotFoundError, ReadError, UsageError
from monitor.model.facts import Listing
from monitor.storage.dump import lines, spill
from monitor.storage.dump.reader import Reader
from tests.storage.dump.lines import HEADER, ls_line, oiv_line
from tests.support.warehouse import HOUR, NOON

ENTRIES = [("/wh/t", None, NOON - 60), ("/wh/t/a", 5, NOON), ("/wh/t/empty", None, NOON - 120)]
FILE, DIRECTORY = (
    Access(False, "hive", "domain users", 0o640, True, 3),
    Access(True, "hive", "domain users", 0o755, False, 0),
)
TABLE = Listing(["a"], [5], [NOON], [("empty", NOON - 120)], [FILE], {"empty": DIRECTORY})
LS = "".join(ls_line(*entry) + "\n" for entry in ENTRIES)
OIV = HEADER + "\n" + "".join(oiv_line(*entry) + "\n" for entry in ENTRIES)
LOGS = """\
Picked up JAVA_TOOL_OPTIONS: -Dfile.encoding=UTF-8
WARNING: HADOOP_PREFIX has been replaced by HADOOP_HOME. Using value of HADOOP_PREFIX.
SLF4J: Class path contains multiple SLF4J bindings.
log4j:WARN No appenders could be found for logger (org.apache.hadoop.util.Shell).
2026-05-20 12:00:01,042 WARN util.NativeCodeLoader: Unable to load native-hadoop library for your platform...
26/05/20 12:00:01 INFO retry.RetryInvocationHandler: Exception while invoking getFileInfo. Trying to fail over.
org.apache.hadoop.ipc.RemoteException(org.apache.hadoop.ipc.StandbyException): Operation category READ is not supported
\tat org.apache.hadoop.ipc.Client.call(Client.java:1475)
"""


def read(dump, reader=None):
    content = dump.encode() if isinstance(dump, str) else dump
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "entries.db")
        spill.write(file, (reader or Reader(UTC)).chunks(io.BufferedReader(io.BytesIO(content))))
        return spill.SpilledStorage(file)  # An open database outlives its name.


names = st.text(st.sampled_from([*'ab ,"\t%=#\\é中.-_0']), min_size=1, max_size=6).filter(lambda name: name.strip("."))
files = st.dictionaries(
    names, st.tuples(st.integers(0, 2**62), st.integers(1, 10**7).map(lambda minute: minute * 60.0))
)


@settings(max_examples=60)
@given(
    st.dictionaries(names, files, min_size=1), st.sampled_from([ls_line, oiv_line]), st.randoms(), st.integers(1, 999)
)
def test_any_tree_comes_back_whatever_the_order_and_the_block_size(tree, spell, random, block):
    entries = [(f"/{folder}", None, NOON) for folder in tree]
    entries += [(f"/{folder}/{name}", *file) for folder, held in tree.items() for name, file in held.items()]
    random.shuffle(entries)
    # `-ls` ends a line with the name, where spaces are taken for padding unless a path below shows them.
    assume(spell is oiv_line or not any(path[-1].isspace() and not tree.get(path[1:]) for path, _, _ in entries))
    with patch.object(lines, "BLOCK_CHARACTERS", block):
        storage = read("".join(spell(*entry) + "\n" for entry in entries))
    assert [name for name, _ in storage.list("/").directories] == sorted(tree)
    for folder, held in tree.items():
        found = storage.list(f"/{folder}")
        assert list(zip(found.names, zip(found.sizes, found.times, strict=True), strict=True)) == sorted(held.items())


@given(st.sampled_from([LS, OIV]), st.integers(0, 400), st.integers(0, 9), st.binary(max_size=5))
def test_damage_is_read_or_refused_but_never_a_crash(dump, start, length, junk):
    content = dump.encode()
    try:
        storage = read(content[:start] + junk + content[start + length :])
    except UsageError as error:
        assert str(error).startswith(("line ", "is "))
    else:
        assert any(storage.has_directory(path) and storage.list(path) for path in ("/wh", "/wh/t", "/wh/t/empty"))


@pytest.mark.parametrize("dump", [LS, OIV], ids=["ls", "oiv"])
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: "\ufeff" + text, id="bom"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="crlf"),
        pytest.param(lambda text: f"\n{text}\n \n\n", id="blank lines"),
        pytest.param(str.rstrip, id="no last newline"),
        pytest.param(lambda text: text.replace("\n", "   \n"), id="trailing spaces"),
        pytest.param(lambda text: text.replace("\n", " \r\n", 2), id="some trailing spaces"),
        pytest.param(lambda text: LOGS + text.replace("\n", "\n" + LOGS, 2) + LOGS, id="stderr too"),
        pytest.param(lambda text: text + text, id="twice over"),
        pytest.param(lambda text: gzip.compress(text.encode()), id="gzip"),
    ],
)
def test_a_file_as_people_save_it(dump, save):
    assert read(save(dump)).list("/wh/t") == TABLE


@pytest.mark.parametrize(
    "dump",
    [
        pytest.param(OIV.replace("\t", ","), id="-delimiter ,"),
        pytest.param(OIV.replace("\t", "|").partition("\n")[2], id="-delimiter | and no header"),
        pytest.param(OIV.replace("\n", "\t0\n").replace("GroupName\t0", "GroupName\tStoragePolicyId"), id="-sp"),
        pytest.param(OIV.replace("\t-rw", "\trw"), id="no type letter for files"),
        pytest.param(OIV.replace("\t-rw", "\trw").replace("\tdrw", "\trw").partition("\n")[2], id="Hadoop 2.7"),
        pytest.param(LS.replace(" /wh", " hdfs://nn:8020/wh"), id="URIs"),
    ],
)
def test_variants(dump):
    assert read(dump).list("/wh/t") == TABLE


def test_a_name_in_another_encoding_still_counts():
    assert read(LS.replace("/a", "/文").encode("gbk")).list("/wh/t").sizes == [5]


@pytest.mark.parametrize(
    ("dump", "complaint"),
    [
        ("", "lists no files"),
        (HEADER, "lists no files"),
        ("hello\n", "line 1 is not from `hdfs oiv -p Delimited` or"),
        ("\nFound 3 items\n" + LS, "line 2 shows that `hdfs dfs -ls` ran without -R"),
        (LS * 40 + "ls: Permission denied: user=me\n" + LS, "line 121 is not from .*: ls: Permission denied"),
        (LS + "26/05/20 12:00:01 ERROR fs.FsShell: gave up\n", "line 4 is not from .*ERROR"),
        (LS.replace(" 5 ", " 5.2 M "), "line 2 is not from .*without -h"),
        (LS.replace(" /wh", " wh"), "line 1 is not from .*absolute path"),
        (OIV[:-40], "line 4 is not from `hdfs oiv"),
        (OIV.replace("05-20 12:00", "02-30 12:00"), "line 3 has an impossible time"),
        (LS.replace(" /wh", " hdfs://a/wh") + LS.replace(" /wh", " hdfs://b/wh"), "one filesystem at a time"),
        (LS + "x" * 70_000, "line 4 is over the limit"),
        (gzip.compress(LS.encode(), mtime=0)[:-12], "damaged or unfinished gzip"),
        (LS.replace("\n", "\r"), "with CR alone"),
        (LS.encode("utf-16"), "is UTF-16"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(dump, complaint):
    with patch.object(lines, "BLOCK_CHARACTERS", 1000), pytest.raises(UsageError, match=complaint):
        read(dump)


@pytest.mark.parametrize("spell", [ls_line, oiv_line])
def test_a_cut_anywhere_in_a_line_is_refused_and_a_missing_last_line_break_is_not(spell):
    entries = [("/wh/t", None, NOON)]
    for day, name in (1, "part-7f3a-0-1.orc"), (2, "part-c014-0-2.orc"):
        entries += [(f"/wh/t/dt={day}", None, NOON), (f"/wh/t/dt={day}/{name}", 5, NOON)]
    printed = [spell(*entry) for entry in entries]
    for count in 3, 4:
        before = "".join(line + "\n" for line in printed[:count])
        for length in range(1, len(printed[count])):
            with pytest.raises(UsageError, match=f"line {count + 1} is (cut short|not from)"):
                read(before + printed[count][:length])
        reader = Reader(UTC)
        assert read(before + printed[count], reader).has_directory("/wh/t/dt=2")
        assert reader.doubts == []


def test_a_last_line_that_may_be_cut_is_read_with_a_warning():
    reader = Reader(UTC)
    read(LS + ls_line("/wh/t/unlike-any", 1, NOON), reader)
    assert "no line break" in reader.doubts[0]


def test_files_alone_give_their_directories_the_newest_time_in_each():
    files = ("/wh/t/d=1/h=1/a", NOON - 60), ("/wh/t/d=1/h=2/a", NOON), ("/wh/u/a", NOON - 120)
    storage = read("".join(ls_line(path, 5, time) + "\n" for path, time in files))
    assert storage.list("/wh").directories == [("t", NOON), ("u", NOON - 120)]
    assert storage.list("/wh/t/d=1").directories == [("h=1", NOON - 60), ("h=2", NOON)]
    assert not storage.has_directory("/")


def test_the_files_of_one_partition_do_not_vouch_that_its_table_has_no_other():
    storage = read(ls_line("/wh/t/d=1/a", 5, NOON) + "\n")
    assert storage.list("/wh/t").directories == [("d=1", NOON)]
    with pytest.raises(ReadError, match="not in the listing"):
        storage.list("/wh/t/d=2")


def test_the_partitions_that_a_glob_listed_are_one_table():
    entries = [(f"/wh/t/d={day}/h=0{name}", size, NOON) for day in (1, 2) for name, size in (("", None), ("/a", 5))]
    storage = read("".join(ls_line(*entry) + "\n" for entry in entries))
    assert storage.list("/wh/t").directories == [("d=1", NOON), ("d=2", NOON)]


def test_absence_is_known_only_below_what_was_listed():
    storage = read(LS)
    assert storage.list("/wh/t/empty") == Listing([], [], [], [], [])
    assert storage.list("/wh/t/a") == TABLE._replace(directories=[], directory_access={})
    with pytest.raises(NotFoundError):
        storage.list("/wh/other/dt=1")
    with pytest.raises(ReadError, match="not in the listing"):
        storage.list("/elsewhere/t")


def test_the_newest_time_is_read_in_the_given_zone_and_is_not_in_the_future():
    reader = Reader(ZoneInfo("Asia/Shanghai"))
    read(LS + ls_line("/wh/t/b", 1, 10**10), reader)
    assert reader.newest == NOON - 8 * HOUR
