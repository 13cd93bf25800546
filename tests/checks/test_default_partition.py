import pytest

from monitor.flink import options as flink
from tests.support.warehouse import DAY, HOUR, MIB, NOON, day, nightly_table

CHECK = "default-partition"
NULL = "dt=__HIVE_DEFAULT_PARTITION__"


@pytest.mark.parametrize(
    ("age", "reason", "severity"),
    [(23 * HOUR, "growing", "critical"), (25 * HOUR, "has-data", "warning"), (8 * DAY, "has-data", "info")],
)
def test_severity_follows_the_last_write(warehouse, age, reason, severity):
    table = nightly_table(warehouse, [1, 2, 3])
    table.load(NULL, NOON - age)
    assert table.verdicts(CHECK) == [(reason, severity, NULL)]
    assert table.findings(CHECK)[0].evidence["share"] == 0.25


def test_it_names_the_key_at_any_level(warehouse):
    table = warehouse.table(keys=("dt", "city"))
    table.load(f"{day(1)}/city=__DEFAULT_PARTITION__", NOON - HOUR)
    assert [finding.evidence["key"] for finding in table.findings(CHECK)] == ["city"]


def test_a_renamed_null_partition(warehouse):
    table = warehouse.table(parameters={flink.NULL_NAME: "none"})
    other = warehouse.table("ods.other")
    for each in (table, other):
        each.load("dt=none", NOON - HOUR)
    assert table.findings(CHECK)
    assert not other.findings(CHECK)


def test_look_alikes(warehouse):
    table = warehouse.table(keys=("city",))
    table.load("city=default", NOON - HOUR)
    table.load("city=null", NOON - HOUR)
    table.write("city=x/HIVE_DEFAULT_LIST_BUCKETING_DIR_NAME/000000_0", MIB, NOON - HOUR)
    table.commit("city=__HIVE_DEFAULT_PARTITION__", NOON - HOUR)
    assert table.findings(CHECK) == []
    assert table.audit().totals.files == 5


@pytest.mark.parametrize(
    ("kibibytes", "severity"),
    [
        ([4], "warning"),
        ([4, 5, 3, 6], "warning"),
        ([9000], "critical"),
        ([4, 20, 400], "critical"),
        ([9000, 4], "warning"),
    ],
)
def test_a_small_leak_pages_only_once_it_grows_or_is_a_real_share_of_a_load(warehouse, kibibytes, severity):
    table = nightly_table(warehouse)
    for back, size in enumerate(reversed(kibibytes)):
        table.load(NULL, NOON - back * DAY - 10 * HOUR, files=1, size=size * 1024)
    assert [each.severity for each in table.findings(CHECK)] == [severity]
