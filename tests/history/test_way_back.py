"""The printed commands bring lost files back, and replace nothing."""

import copy
import re
import shlex

import pytest

from monitor.model.errors import NotFoundError
from monitor.report import terminal
from tests.formats.lake.written import FORMATS, Lake, date
from tests.history.support import TRASH, trash
from tests.support.warehouse import CLUSTER, DAY, MIB, day


def loss(watched):
    [[finding]] = watched.scan(2).values()
    return finding


def snapshot(watched, name, root="/wh"):
    saved = copy.deepcopy(watched.storage.find(root))
    saved.children.pop(".snapshot", None)
    watched.storage.mkdir(f"{root}/.snapshot", watched.now).children[name] = saved


def run(watched, finding):
    """As Hadoop does, which test_on_the_lab.py shows. A name that is taken is an error."""
    storage = watched.storage
    for line in finding.evidence["restore"]:
        _, _, command, *words = shlex.split(line)
        *sources, target = [re.sub(r"\\(.)", r"\1", each.removeprefix(CLUSTER)) for each in words if each[0] != "-"]
        if command == "-mkdir":
            storage.mkdir(target, watched.now)
        for source in sources:
            try:
                directory, name = storage.find(target), source.rpartition("/")[2]
            except NotFoundError:
                directory, name = storage.find(target.rpartition("/")[0]), target.rpartition("/")[2]
            assert name not in directory.children
            node = storage.remove(source, watched.now) if command == "-mv" else copy.deepcopy(storage.find(source))
            directory.children[name] = node
            directory.touch(watched.now)


@pytest.mark.parametrize("paths", [[""], [day(3), day(4)]])
@pytest.mark.parametrize("source", ["trash", "snapshot"])
def test_the_commands_end_the_loss(watched, table, paths, source):
    snapshot(watched, "s1")
    for path in paths:
        trash(table, path) if source == "trash" else table.remove(path)
    table.load(day(0), watched.now) if paths != [""] else None
    finding = loss(watched)
    assert (".Trash" in finding.advice) == (source == "trash")
    run(watched, finding)
    assert watched.losses(1) == []


def test_new_files_are_kept_beside_the_restored_ones(watched, table):
    [name, _] = watched.storage.list(table.path(day(1))).names
    trash(table)
    table.write(f"{day(1)}/{name}", 7, watched.now)
    run(watched, loss(watched))
    assert sorted(watched.storage.list(table.path(day(1))).sizes) == [7, 200 * MIB, 200 * MIB]
    assert watched.losses(1) == []


def test_an_earlier_load_in_the_trash_is_passed_over(watched, table):
    table.load(TRASH + table.path(day(3)), watched.now - 20 * DAY, register=False)
    table.rename(day(3), f"{TRASH}{table.path(day(3))}1779278400000")
    commands = " ".join(loss(watched).evidence["restore"])
    assert commands.count("1779278400000/part-") == commands.count("/part-") == 2


def test_it_says_how_long_the_trash_keeps_it(watched, table):
    watched.settings.site["fs.trash.interval"] = "1440"
    watched.restart()
    trash(table, day(3))
    assert "until at least 2026-05-21 12:05 UTC" in loss(watched).advice


def test_it_says_which_trash_it_could_not_read(watched, table):
    trash(table, day(3))
    watched.storage.denied.add("/user/etl/.Trash")
    assert "1 trash folder could not be read" in loss(watched).advice


def test_a_name_stays_text(watched):
    table = watched.table(keys=("dt", "k"))
    for back in range(1, 6):
        table.load(f"{day(back)}/k=$(id) '*", watched.now - back * DAY)
    watched.scan()
    trash(table, day(3))
    run(watched, loss(watched))
    assert watched.losses(1) == []


def test_a_dropped_partition_whose_files_stayed_needs_only_registering(watched, table):
    del table.registered[day(3)]
    assert loss(watched).advice.startswith("Its files are still in place")


@pytest.mark.parametrize("format_", FORMATS)
def test_a_lake_table_has_it_in_an_older_snapshot(watched, format_):
    lake = Lake(watched, format_).nightly()
    watched.scan()
    lake.writer.overwrite(watched.now + 1, date(3), files=0, size=0)
    finding = loss(watched)
    [command] = finding.evidence["restore"]
    assert (finding.reason, finding.partition) == ("periods-removed", day(3))
    assert "AS OF '2026-05-20 07:02:30.500+00:00' WHERE (`dt` = '2026-05-17') EXCEPT ALL" in shlex.split(command)[2]


@pytest.mark.parametrize("format_", FORMATS)
def test_a_lake_table_comes_back_from_the_trash_with_its_metadata(watched, format_):
    lake = Lake(watched, format_).nightly()
    watched.scan()
    trash(lake.table)
    lake.table.mkdir("", watched.now)
    run(watched, loss(watched))
    assert (watched.losses(1), lake.alarms()) == ([], set())


@pytest.mark.parametrize("is_dropped", [True, False])
def test_only_a_partition_that_was_dropped_must_be_registered_again(watched, table, is_dropped):
    trash(table, day(3))
    if is_dropped:
        del table.registered[day(3)]
    assert ("register" in loss(watched).advice) == is_dropped


def test_the_terminal_gives_each_command_on_one_line(watched, table, capsys):
    trash(table, day(3))
    [command] = loss(watched).evidence["restore"]
    terminal.show(terminal.open_console(), terminal.render(watched.auditor.snapshot(), with_partitions=False))
    assert len(command) > terminal.PIPE_WIDTH
    assert [line.strip() for line in capsys.readouterr().out.splitlines() if "hdfs dfs" in line] == [command]


def test_an_earlier_load_in_the_same_folder_of_the_trash_stays_there(watched, table):
    def overwrite(**load):
        for name in watched.storage.list(table.path(day(3))).names:
            trash(table, f"{day(3)}/{name}")
        if load:
            table.load(day(3), watched.now, **load)

    overwrite(files=2)
    assert watched.losses(3) == []
    sizes = watched.storage.list(table.path(day(3))).sizes
    overwrite()
    run(watched, loss(watched))
    assert sum(watched.storage.list(table.path(day(3))).sizes) == sum(sizes)


@pytest.mark.parametrize("format_", FORMATS)
def test_a_lake_table_that_was_made_again_is_not_mixed_with_the_old_one(watched, format_):
    old = Lake(watched, format_).nightly()
    watched.scan()
    trash(old.table)
    new = Lake(watched, format_)
    new.writer.load(watched.now + 60, date(0), 1, 50 * MIB)
    finding = loss(watched)
    [command] = finding.evidence["restore"]
    assert command.endswith("/lake.db/t-restored") and "swap the two" in finding.advice
    run(watched, finding)
    assert [each.path for each in new.audit().partitions] == [day(0)]


def test_a_keyed_table_gets_back_only_the_keys_that_it_lacks(watched):
    lake = Lake(watched, "paimon", {"primary-key": "id"}).nightly()
    watched.scan()
    lake.writer.overwrite(watched.now + 1, date(3), files=0, size=0)
    [command] = loss(watched).evidence["restore"]
    assert shlex.split(command)[2].endswith("kept ON was.`id` = kept.`id` AND was.`dt` = kept.`dt`")


def test_the_commands_follow_a_checkpoint_of_the_trash(watched, table):
    trash(table, day(3))
    loss(watched)
    table.rename(TRASH, TRASH.replace("Current", "260520120000"))
    [[finding]] = watched.scan(every=10).values()
    run(watched, finding)
    assert watched.losses(1) == []
