"""The reason `wrong-location` of `unregistered-partition`."""

import pytest

from tests.advice.support import printed
from tests.support.scene import Scene, nights
from tests.support.warehouse import MIB

NEWEST, BEFORE = nights()[0][1], nights()[1][1]
WRONG = "unregistered-partition/wrong-location"


def test_a_partition_at_the_day_before_is_pointed_at_its_own_directory():
    scene = Scene(("dt",)).hive_loads()
    scene.register(NEWEST, BEFORE)
    verdict = scene.judge()
    assert [(each.severity, each.partition) for each in verdict.alarms.pop(WRONG)] == [("critical", NEWEST)]
    assert verdict.alarms == {}
    assert (
        f"\nALTER TABLE `ods`.`t` PARTITION (`dt` = '2026-05-20') SET LOCATION 'hdfs://sim/wh/ods.db/t/{NEWEST}';"
        in (verdict.plan)
    )
    assert "ADD IF NOT EXISTS PARTITION" not in verdict.plan
    scene.register(NEWEST)
    assert scene.table.findings() == []


def test_two_partitions_that_are_swapped():
    scene = Scene(("dt",)).hive_loads()
    scene.register(NEWEST, BEFORE)
    scene.register(BEFORE, NEWEST)
    assert {each.partition for each in scene.judge().alarms[WRONG]} == {NEWEST, BEFORE}
    assert printed(scene.warehouse).count("SET LOCATION '") == 2


def test_with_no_directory_of_its_own_there_is_no_statement():
    scene = Scene(("dt",)).hive_loads(skip=[0])
    scene.register(NEWEST, BEFORE)
    verdict = scene.judge()
    assert WRONG in verdict.alarms
    assert "ALTER TABLE" not in verdict.plan


@pytest.mark.parametrize(("directory", "is_fine"), [(BEFORE, False), (NEWEST, True), ("run=2026-05-21", True)])
def test_a_directory_outside_the_table(directory, is_fine):
    scene = Scene(("dt",)).hive_loads(skip=[0])
    scene.table.load(f"/cold/t/{directory}", scene.warehouse.now - 5 * 3600, register=False)
    scene.table.register(NEWEST, f"hdfs://sim/cold/t/{directory}")
    assert (WRONG not in scene.judge().alarms) == is_fine


@pytest.mark.parametrize("alias", ["dt=latest", "dt=9999-12-31"])
def test_an_alias_for_the_newest_is_meant(alias):
    scene = Scene(("dt",)).hive_loads()
    scene.register(alias, NEWEST)
    assert scene.judge().alarms == {}


def test_directories_may_all_be_named_after_the_day_of_their_load():
    scene = Scene(("dt",))
    for (_, directory, age), (_, name, _) in zip(nights(), nights(15)[1:], strict=True):
        scene.put(f"{directory}/000000_0", 200 * MIB, age, register=False)
        scene.register(name, directory)
    assert WRONG not in scene.judge().alarms
