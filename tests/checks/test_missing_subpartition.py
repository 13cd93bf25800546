import pytest

from tests.support.warehouse import DAY, HOUR, NOON, day

CHECK = "missing-subpartition"
REGIONS = ("cn", "eu", "jp", "us")


def regional(warehouse, has=lambda back, region: True, keys=("dt", "region"), delay=lambda region: 0):
    table = warehouse.table(keys=keys)
    for back in range(1, 25):
        for region in REGIONS:
            time = NOON - (back - 1) * DAY - 10 * HOUR + delay(region)
            if has(back, region) and time < NOON:
                levels = {"dt": day(back), "region": f"region={region}"}
                table.load("/".join(levels[key] for key in keys), time, files=1)
    return table


@pytest.mark.parametrize("keys", [("dt", "region"), ("region", "dt")])
@pytest.mark.parametrize(("days", "since"), [(1, "2026-05-19"), (3, "2026-05-17")])
def test_an_absent_region_is_named(warehouse, keys, days, since):
    [finding] = regional(warehouse, lambda back, region: region != "jp" or back > days, keys).findings()
    assert (finding.check, finding.severity) == (CHECK, "warning")
    assert finding.evidence == {"subpartition": "region=jp", "from": since, "to": "2026-05-19"}


def test_a_region_that_closed_long_ago_is_history(warehouse):
    table = regional(warehouse, lambda back, region: region != "jp" or back > 10)
    assert table.verdicts(CHECK) == [("value-absent", "info", None)]


@pytest.mark.parametrize(
    "has",
    [
        lambda back, region: True,
        lambda back, region: region != "jp" or back % 7 not in (1, 2),  # It rests two days a week.
        lambda back, region: region != "jp" or back in (2, 3),  # It was only tried out.
        lambda back, region: back > REGIONS.index(region) * 4 - 3,  # They end one by one, as campaigns do.
    ],
)
def test_values_that_come_and_go_are_exempt(warehouse, has):
    assert regional(warehouse, has).verdicts(CHECK) == []


def test_a_region_that_always_comes_later_is_waited_for(warehouse):
    table = regional(warehouse, delay=lambda region: 14 * HOUR if region == "us" else 0)
    assert table.verdicts(CHECK, NOON + 4 * HOUR) == []
    assert table.verdicts(CHECK, NOON + 7 * HOUR) == [("value-absent", "warning", None)]


def test_a_region_gets_the_grace_of_a_batch(warehouse):
    table = regional(warehouse, lambda back, region: region != "jp" or back > 1)
    assert table.verdicts(CHECK, NOON - 9 * HOUR) == []
    assert table.verdicts(CHECK, NOON - 7 * HOUR) != []


def test_values_that_came_once_do_not_exempt_the_others(warehouse):
    table = regional(warehouse, lambda back, region: region != "jp" or back > 1)
    for back in 5, 9, 13:
        table.load(f"{day(back)}/region=typo{back}", NOON - (back - 1) * DAY - 10 * HOUR)
    assert [finding.evidence["subpartition"] for finding in table.findings(CHECK)] == ["region=jp"]


def test_a_region_of_only_empty_files_is_absent(warehouse):
    table = regional(warehouse, lambda back, region: region != "jp" or back > 1)
    table.load(f"{day(1)}/region=jp", NOON - 10 * HOUR, size=0)
    assert table.verdicts(CHECK) == [("value-absent", "warning", None)]


@pytest.mark.parametrize(("began", "fires"), [({}, True), ({"cn": 12, "eu": 18}, False)])
def test_where_values_often_begin_one_may_end(warehouse, began, fires):
    table = regional(warehouse, lambda back, region: back <= began.get(region, 99) and (region != "jp" or back > 1))
    assert bool(table.findings(CHECK)) is fires
