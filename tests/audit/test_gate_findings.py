"""`--require-ready` follows the checks' own declarations."""

import pytest

from monitor.audit.readiness import obstacles
from monitor.audit.selection import select
from tests.support.scene import Scene, nights
from tests.support.warehouse import MIB


def gate(scene, partition):
    [result] = select(scene.warehouse.audit(), partition).tables
    return obstacles(result, partition)


@pytest.mark.parametrize("back", [0, 10])
def test_a_critical_finding_closes_it_for_that_partition_at_any_age(back):
    scene, (_, partition, age) = Scene(("dt",)).hive_loads(), nights()[back]
    scene.put(f"{partition}/upload.csv", MIB, age)
    [reason] = gate(scene, partition)
    assert reason.startswith(f"{partition} has the finding file-format (wrong-format): 1 file named *.csv")
    assert gate(scene, nights()[1][1]) == []


def test_a_partition_at_another_directory_is_not_ready():
    scene = Scene(("dt",)).hive_loads(skip=[0])
    scene.register(nights()[0][1], nights()[1][1])
    assert "wrong-location" in gate(scene, nights()[0][1])[0]
    assert gate(scene, nights()[1][1]) == []


def test_untidiness_and_warnings_leave_it_open():
    scene, (_, partition, age) = Scene(("dt",)).hive_loads(), nights()[0]
    for task in range(4, 2000):
        scene.put(f"{partition}/{task:06}_0", 1000, age)
    scene.warehouse.storage.set_access(scene.table.path(partition), recursive=True, replicas=1)
    assert {("small-files", "critical"), ("replication", "warning")} <= {
        (each.check, each.severity) for each in scene.table.findings()
    }
    assert gate(scene, partition) == []


def test_neither_a_silence_nor_a_low_priority_opens_it():
    scene, (_, partition, age) = Scene(("dt",)).hive_loads(), nights()[0]
    scene.put(f"{partition}/upload.csv", MIB, age)
    scene.warehouse.configure(silences=[{"table": "ods.t", "reason": "Known."}], defaults={"priority": "low"})
    assert "wrong-format" in gate(scene, partition)[0]
