"""The checks `permissions` and `replication`."""

import pytest

from tests.support.scene import Scene, nights
from tests.support.warehouse import DAY, HOUR, MIB

NEWEST = nights()[0][1]
SHUT_OUT, ONE_REPLICA = "permissions/readers-shut-out", "replication/one-replica"


def change(scene, path, recursive=False, **fields):
    scene.warehouse.storage.set_access(scene.table.path(path), recursive, **fields)


def for_the_group():
    scene = Scene(("dt",)).hive_loads()
    change(scene, "", recursive=True, group="analysts", mode=0o750)
    change(scene, "", mode=0o755)
    return scene


@pytest.mark.parametrize("keys", [("dt",), None])
@pytest.mark.parametrize(("path", "mode"), [(NEWEST, 0o700), (NEWEST, 0o751), (f"{NEWEST}/000002_0", 0o600)])
def test_a_closed_directory_or_file_is_critical_although_the_monitor_reads_it(keys, path, mode):
    scene = Scene(keys).hive_loads()
    change(scene, path, mode=mode)
    verdict = scene.judge()
    assert [(each.severity, each.partition) for each in verdict.alarms.pop(SHUT_OUT)] == [("critical", NEWEST)]
    assert verdict.alarms == {}
    assert f"hdfs dfs -chmod -R a+rX hdfs://sim/wh/ods.db/t/{NEWEST}\n" in verdict.plan


def test_it_is_critical_too_when_the_monitor_is_shut_out():
    scene = Scene(("dt",)).hive_loads()
    change(scene, NEWEST, mode=0o700)
    scene.warehouse.storage.denied.add(scene.table.path(NEWEST))
    assert scene.table.verdicts("permissions") == [("readers-shut-out", "critical", NEWEST)]


def test_another_group_shuts_out_the_usual_one():
    scene = for_the_group()
    change(scene, NEWEST, recursive=True, owner="ann", group="ann")
    assert "-chgrp -R analysts" in scene.judge().plan


def test_a_closed_upper_level_is_opened_without_its_other_contents():
    scene = Scene(("dt", "region"))
    for _, partition, age in nights():
        scene.put(f"{partition}/region=east/000000_0", 150 * MIB, age)
    change(scene, NEWEST, mode=0o700)
    assert f"-chmod a+rX hdfs://sim/wh/ods.db/t/{NEWEST} && " in scene.judge().plan


def test_a_fault_that_repeats_for_days_does_not_become_usual():
    scene = Scene(("dt",)).hive_loads()
    for _, partition, _ in nights(6):
        change(scene, partition, mode=0o700)
    assert len(scene.judge().alarms[SHUT_OUT]) == 6


@pytest.mark.parametrize("fields", [{"owner": "ann"}, {"mode": 0o755}, {"mode": 0o770}])
def test_changes_that_keep_nobody_out_are_silent(fields):
    scene = for_the_group()
    change(scene, NEWEST, recursive=True, **fields)
    assert scene.judge().alarms == {}


def test_those_whom_the_table_itself_keeps_out_have_lost_nothing():
    scene = Scene(("dt",)).hive_loads()
    change(scene, "", mode=0o750)
    change(scene, NEWEST, recursive=True, mode=0o750)
    assert scene.judge().alarms == {}


def test_a_region_may_always_be_closed():
    scene = Scene(("dt", "region"))
    for _, partition, age in nights():
        for region in ("east", "west", "secret"):
            scene.put(f"{partition}/region={region}/000000_0", 150 * MIB, age)
        change(scene, f"{partition}/region=secret", mode=0o700)
    assert scene.judge().alarms == {}


@pytest.mark.parametrize("has_acl", [True, None])
def test_an_acl_or_the_chance_of_one_makes_it_unknown(has_acl):
    scene = Scene(("dt",)).hive_loads()
    change(scene, NEWEST, mode=0o750, has_acl=has_acl)
    verdict = scene.judge()
    assert (verdict.alarms, "ACL" in verdict.result.not_run["permissions"]) == ({}, True)


def test_a_driver_without_modes_says_that_neither_check_ran():
    scene = Scene(("dt",)).hive_loads()
    storage, full = scene.warehouse.storage, scene.warehouse.storage.list
    storage.list = lambda path: full(path)._replace(access=(), directory_access={})
    assert scene.table.audit().not_run.keys() == {"permissions", "replication"}


def test_new_files_with_one_replica():
    scene = Scene(("dt",)).hive_loads()
    change(scene, f"{NEWEST}/000001_0", replicas=1)
    change(scene, f"{NEWEST}/000002_0", replicas=5)
    verdict = scene.judge()
    assert [(each.severity, each.partition) for each in verdict.alarms[ONE_REPLICA]] == [("warning", NEWEST)]
    assert f"-setrep 5 hdfs://sim/wh/ods.db/t/{NEWEST}" in verdict.plan


@pytest.mark.parametrize(("path", "replicas"), [(NEWEST, 0), (NEWEST, 2), ("", 1), (nights()[12][1], 1)])
def test_erasure_coding_two_replicas_a_whole_table_and_cold_data_are_silent(path, replicas):
    scene = Scene(("dt",)).hive_loads()
    change(scene, path, recursive=True, replicas=replicas)
    assert scene.table.findings("replication") == []


@pytest.mark.parametrize(("thin", "is_fine"), [("000000_0_copy_1", False), ("000000_0", True)])
def test_an_unpartitioned_table_is_compared_with_its_older_files(thin, is_fine):
    scene = Scene(())
    scene.put("000000_0", 200 * MIB, 2 * DAY)
    scene.put("000000_0_copy_1", 200 * MIB, 5 * HOUR)
    change(scene, thin, replicas=1)
    assert (ONE_REPLICA not in scene.judge().alarms) == is_fine
