from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.judge.view.spellings import misspellings_of
from monitor.model.partition_time import period_of
from tests.support.scene import Scene, named, nights
from tests.support.warehouse import DAY, HOUR, MIB

NEWEST = nights()[0][1]
HIGH, DEEP, SPELLED = (f"misplaced-data/{each}" for each in ("above-partitions", "too-deep", "misspelled-date"))
with_and_without_metastore = pytest.mark.parametrize("keys", [("dt",), None])


def regional(keys):
    scene = Scene(keys)
    for _, partition, age in nights():
        for region in ("east", "west"):
            scene.put(f"{partition}/region={region}/000000_0", 150 * MIB, age)
    return scene


def load(scene, directory, register=True):
    for task in range(4):
        scene.put(f"{directory}/{task:06}_0", 120 * MIB, 5 * HOUR, register)


@pytest.mark.parametrize(("keys", "severity"), [(("dt", "region"), "critical"), (None, "warning")])
def test_files_beside_the_next_level(keys, severity):
    scene = regional(keys)
    scene.put(f"{NEWEST}/000007_0", 150 * MIB, 4 * HOUR, register=False)
    verdict = scene.judge()
    assert [(each.severity, each.partition) for each in verdict.alarms[HIGH]] == [(severity, NEWEST)]
    assert f"-mv hdfs://sim/wh/ods.db/t/{NEWEST}/000007_0 hdfs://sim/wh/ods.db/t/_set_aside/{NEWEST}" in verdict.plan


@pytest.mark.parametrize("keys", [("dt", "region"), None])
def test_a_day_that_was_written_without_its_last_key(keys):
    scene = regional(keys)
    scene.put(f"{named(0)}/000000_0", 300 * MIB, HOUR, register=False)
    assert [each.partition for each in scene.judge().alarms[HIGH]] == [named(0)]


@with_and_without_metastore
def test_files_in_the_root(keys):
    scene = Scene(keys).hive_loads()
    scene.put("000000_0", 120 * MIB, 4 * HOUR, register=False)
    assert [(each.severity, each.partition) for each in scene.judge().alarms[HIGH]] == [("warning", None)]


@pytest.mark.parametrize("keys", [("dt", "region"), None])
@pytest.mark.parametrize("path", [f"{NEWEST}/_SUCCESS", f"{NEWEST}/._SUCCESS.crc", "README.txt", "schema.avsc"])
def test_markers_and_notes_above_the_partitions_are_no_data(keys, path):
    scene = regional(keys)
    scene.put(path, 80, 4 * HOUR, register=False)
    assert HIGH not in scene.judge().alarms


@with_and_without_metastore
@pytest.mark.parametrize("below", [NEWEST, "output", "run/final"])
def test_a_load_that_is_a_level_too_deep_is_moved_up(keys, below):
    scene = Scene(keys).hive_loads(skip=[0])
    load(scene, f"{NEWEST}/{below}")
    verdict = scene.judge()
    assert [each.severity for each in verdict.alarms[DEEP]] == ["critical"]
    assert f"{NEWEST}/{below}/[^_.]*' hdfs://sim/wh/ods.db/t/{NEWEST}\n" in verdict.plan


@with_and_without_metastore
@pytest.mark.parametrize(("below", "has_own"), [(NEWEST, True), (nights()[1][1], False)])
def test_no_move_is_offered_that_could_repeat_rows_or_give_them_another_date(keys, below, has_own):
    scene = Scene(keys).hive_loads(skip=[] if has_own else [0])
    load(scene, f"{NEWEST}/{below}")
    verdict = scene.judge()
    assert DEEP in verdict.alarms
    assert "-mv" not in verdict.plan


@with_and_without_metastore
@pytest.mark.parametrize(
    "names",
    [("HIVE_UNION_SUBDIR_1", "HIVE_UNION_SUBDIR_2"), ("1", "2"), ("k=7", "HIVE_DEFAULT_LIST_BUCKETING_DIR_NAME")],
)
def test_unions_and_list_bucketing_nest_by_design(keys, names):
    scene = Scene(keys).hive_loads(skip=[0])
    for name in names:
        load(scene, f"{NEWEST}/{name}")
    assert "misplaced-data" not in scene.judge().checks


def test_a_table_may_nest_every_load():
    scene = Scene(("dt",))
    for _, partition, age in nights():
        scene.put(f"{partition}/output/000000_0", 120 * MIB, age)
    assert scene.judge().alarms == {}


@with_and_without_metastore
@pytest.mark.parametrize(
    "value", ["20260520", "2026-5-20", "2026_05_20", "20-05-2026", "26-05-20", "260520", "2026-05-20 00%3A00%3A00"]
)
def test_a_misspelled_date_is_critical_and_its_period_has_not_arrived(keys, value):
    scene = Scene(keys).hive_loads(skip=[0])
    load(scene, f"dt={value}")
    verdict = scene.judge()
    [finding] = verdict.alarms[SPELLED]
    assert (finding.severity, finding.evidence["meant"]) == ("critical", "dt=2026-05-20")
    assert verdict.result.view.dated[-1].path == "dt=2026-05-19"
    assert ("RENAME TO PARTITION (`dt` = '2026-05-20')" if keys else "-test -e") in verdict.plan


@with_and_without_metastore
def test_a_misspelled_date_is_never_renamed_onto_the_right_one(keys):
    scene = Scene(keys).hive_loads()
    load(scene, "dt=20260520")
    verdict = scene.judge()
    assert SPELLED in verdict.alarms
    assert "RENAME" not in verdict.plan
    assert "-mv" not in verdict.plan


@pytest.mark.parametrize(("key", "is_fine"), [("hr", False), (("hr", "int"), True)])
def test_padding_matters_unless_the_key_is_a_number(key, is_fine):
    scene = Scene(("dt", key))
    for age in range(2 * HOUR, 4 * DAY, HOUR):
        scene.put(f"{named(age, 'dt=%Y-%m-%d/hr=%H').replace('21/hr=09', '21/hr=9')}/000000_0", 120 * MIB, age - HOUR)
    assert (SPELLED not in scene.judge().alarms) == is_fine


def misspelled(names):
    return {names[at] for at in misspellings_of(names, [period_of(name) for name in names], frozenset())}


def days(pattern, count, first=datetime(2026, 4, 1, tzinfo=UTC)):
    return [(first + timedelta(days=number)).strftime(pattern) for number in range(count)]


PATTERNS = ["dt=%Y-%m-%d", "dt=%Y%m%d", "dt=%Y-%-m-%-d", "year=%Y/month=%-m/day=%-d", "%Y/%m/%d", "r=a/dt=%Y_%m_%d"]


@settings(max_examples=60, derandomize=True)
@given(
    st.sampled_from(PATTERNS), st.integers(1, 60), st.dates(datetime(2020, 1, 1).date(), datetime(2030, 1, 1).date())
)
def test_one_spelling_is_never_a_fault(pattern, count, first):
    assert misspelled(days(pattern, count, first)) == set()


def test_other_spellings_that_are_no_fault():
    old, new = days("dt=%Y%m%d", 60), days("dt=%Y-%m-%d", 60)
    assert misspelled(old[:50] + new[50:]) == set()
    assert misspelled([*new, "dt=2026-05", "dt=latest"]) == set()
    assert misspelled([f"s=a/{each}" for each in old[20:]] + [f"s=b/{each}" for each in new]) == set()
    assert misspelled(old[:57] + new[57:]) == set(new[57:])


def test_six_digits_are_read_as_a_date_only_if_they_begin_with_the_present_year():
    """200526 may as well be 20 May 2026, so a rename to 2020-05-26 would be a guess."""
    since_2020 = days("dt=%Y-%m-%d", 2330, datetime(2020, 1, 1, tzinfo=UTC))
    assert misspelled([*since_2020, "dt=260520", "dt=200526"]) == {"dt=260520"}
