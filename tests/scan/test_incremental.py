"""A warehouse is changed at random, and a daemon's scan is set against a cold one after every step.

Now and then the daemon is restarted on its cache.
"""

import pytest

from monitor.model.meter import Meter
from tests.scan.changes import AcidChanges, DeniedChanges, HiveChanges, HudiChanges, LayoutChanges
from tests.support import messy
from tests.support.warehouse import DAY, HOUR, MINUTE, Warehouse, day

RELIST_AFTER = 6 * HOUR
STEPS = 40
PAUSES = (MINUTE, 5 * MINUTE, 5 * MINUTE, 40 * MINUTE, HOUR, 2 * HOUR, RELIST_AFTER)
SEEDS = {HiveChanges: 8, HudiChanges: 2, AcidChanges: 2, DeniedChanges: 2, LayoutChanges: 2}


def partitions_of(result, leave_out):
    partitions = [each for each in result.partitions if each.path not in leave_out]
    return {(each.path, each.facts.location): (each.contents, each.facts.registered_as) for each in partitions}


def alarms_of(result):
    return {
        (each.check, each.reason, each.partition, each.severity) for each in result.findings if each.severity != "info"
    }


def assert_same(repeat, cold):
    assert (repeat.status, repeat.errors, repeat.not_run) == (cold.status, cold.errors, cold.not_run)
    assert (repeat.partitions, repeat.stage) == (cold.partitions, cold.stage)
    found, found_cold = (sorted(map(repr, each.findings)) for each in (repeat, cold))
    if cold.status == "ok":
        assert (repeat.totals, found) == (cold.totals, found_cold)
    else:  # The daemon also remembers what it saw where it can no longer read.
        assert set(found) >= set(found_cold)
        assert repeat.totals.files >= cold.totals.files


@pytest.mark.parametrize("with_metastore", [True, False])
@pytest.mark.parametrize(("kind", "seed"), [(kind, seed) for kind, seeds in SEEDS.items() for seed in range(seeds)])
def test_incremental_and_cold_scans_agree_within_the_bound(kind, seed, with_metastore, tmp_path, caplog):
    warehouse, exact, meter = Warehouse(with_metastore=with_metastore), 0, Meter()
    warehouse.auditor = warehouse.new_auditor(cache_dir=tmp_path, meter=meter)
    changes, changed, raised = kind(seed, warehouse), 0, set()
    for _ in range(STEPS):
        for _ in range(changes.random.randrange(3)):
            warehouse.now += 1
            changes.change()
            changed = warehouse.now
        warehouse.now += changes.random.choice(PAUSES)
        if changes.random.random() < 0.2:
            warehouse.auditor.close()
            warehouse.auditor = warehouse.new_auditor(cache_dir=tmp_path, meter=meter)
        repeats = [each for each in warehouse.audit().tables if not each.gone_since]
        restarted = warehouse.new_auditor()
        restarted.scan()
        colds = restarted.snapshot().tables

        may_lag = {name for name, since in changes.unseen_since.items() if warehouse.now - since < RELIST_AFTER}
        if changes.is_deep and warehouse.now - changed < HOUR:
            may_lag |= {f"{day(back)}/hr={hour:02}" for back in range(2, 5) for hour in range(3)}
        exact += not may_lag
        assert [each.name for each in repeats] == [each.name for each in colds]
        for repeat, cold in zip(repeats, colds, strict=True):
            assert partitions_of(repeat, may_lag) == partitions_of(cold, may_lag)
            if cold.status == "ok":
                assert alarms_of(repeat) - raised <= alarms_of(cold)
            if not may_lag:
                assert_same(repeat, cold)
        raised = {alarm for repeat in repeats for alarm in alarms_of(repeat)}
    assert exact > STEPS / 8
    assert meter.totals("cache")["hit"] > STEPS
    assert "cannot use the cache" not in caplog.text


@pytest.mark.parametrize("seed", [3])
def test_as_time_alone_passes_kept_verdicts_equal_fresh_ones(seed):
    """On a warehouse of every kind of table, from minutes to months after its last write."""
    warehouse = messy.build(seed, tables=0).warehouse
    for pause in (0, MINUTE, 20 * MINUTE, HOUR, 5 * HOUR, DAY, 7 * DAY, 30 * DAY, 300 * DAY):
        repeats = warehouse.audit(warehouse.now + pause).tables
        restarted = warehouse.new_auditor()
        restarted.scan()
        for repeat, cold in zip(repeats, restarted.snapshot().tables, strict=True):
            assert_same(repeat, cold)
