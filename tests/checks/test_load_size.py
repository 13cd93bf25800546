from datetime import UTC, datetime
from random import Random
from zoneinfo import ZoneInfo

import pytest

from tests.lab.catalog import ORC
from tests.support.hudi import hudi_table
from tests.support.warehouse import DAY, GIB, HOUR, MIB, MINUTE, NOON, Warehouse, at, day, nightly_table, spell

CHECK = "load-size"
LAST_NIGHT = NOON - 10 * HOUR


@pytest.mark.parametrize(
    ("share", "reason"), [(0.01, "small-load"), (0.5, "small-load"), (0.7, None), (4, None), (8, "large-load")]
)
def test_a_steady_table_has_a_close_bound(warehouse, share, reason):
    table = nightly_table(warehouse, range(2, 20))
    table.load(day(1), LAST_NIGHT, size=int(200 * MIB * share))
    assert table.verdicts(CHECK) == [(reason, "warning", day(1))] * bool(reason)


def test_a_shortfall_that_lasts_is_still_measured_against_the_time_before_it(warehouse):
    table = nightly_table(warehouse, range(5, 25))
    for back in range(1, 5):
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=MIB)
    assert [partition for _, _, partition in table.verdicts(CHECK)] == [day(4), day(3), day(2), day(1)]


def test_a_load_is_not_judged_while_it_may_still_be_arriving(warehouse):
    table = warehouse.table()
    for back in range(2, 20):
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=MIB)
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY + 3 * HOUR)
    table.load(day(1), LAST_NIGHT, size=MIB)
    assert table.verdicts(CHECK, LAST_NIGHT + 3 * HOUR) == []
    assert table.verdicts(CHECK, LAST_NIGHT + 4 * HOUR) == [("small-load", "warning", day(1))]


@pytest.mark.parametrize("quiet_days", [[8], [3, 5]])
def test_a_size_that_this_weekday_or_several_other_days_have_had_is_usual(warehouse, quiet_days):
    table = nightly_table(warehouse, set(range(2, 14)) - set(quiet_days))
    for back in (1, *quiet_days):
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=MIB)
    assert table.verdicts(CHECK) == []


def test_a_table_whose_sizes_vary_widely_gets_more_room(warehouse):
    table = warehouse.table()
    for back in range(2, 30):
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=(10 if back % 2 else 100) * GIB)
    table.load(day(1), LAST_NIGHT, size=GIB // 2)
    assert table.verdicts(CHECK) == []


@pytest.mark.parametrize("days", [4, 20])
def test_a_load_of_only_empty_files(warehouse, days):
    table = nightly_table(warehouse, range(2, days))
    table.record.sd.inputFormat = ORC
    table.write(f"{day(1)}/000000_0", 0, LAST_NIGHT)
    table.register(day(1))
    assert table.verdicts(CHECK) == [("empty-load", "warning", day(1))]


@pytest.mark.parametrize(
    ("first", "second", "fires"),
    [
        ({}, {}, True),
        ({}, {"size": 2 * MIB}, False),  # A few late rows.
        ({"files": 1}, {"files": 1}, False),  # One slow task.
    ],
)
def test_a_load_that_ran_twice(warehouse, first, second, fires):
    table = nightly_table(warehouse, range(2, 20))
    table.load(day(1), LAST_NIGHT, **first)
    table.load(day(1), LAST_NIGHT + 40 * MINUTE, **second)
    assert table.verdicts(CHECK) == [("loaded-twice", "warning", day(1))] * fires


def test_a_load_that_ran_three_times(warehouse):
    table = nightly_table(warehouse, range(1, 20))
    for hours in 1, 2:
        table.load(day(1), LAST_NIGHT + hours * HOUR)
    assert table.verdicts(CHECK) == [("loaded-twice", "warning", day(1))]


def test_old_periods_that_were_mended_do_not_delay_the_verdict_on_the_newest(warehouse):
    table = nightly_table(warehouse, range(2, 20))
    for back in 9, 10:
        table.load(day(back), NOON - 2 * DAY, size=MIB)
    table.load(day(1), LAST_NIGHT, size=MIB)
    assert table.verdicts(CHECK) == [("small-load", "warning", day(1))]


@pytest.mark.parametrize(("empty", "reported"), [([3], [3]), (range(1, 16), range(7, 0, -1)), (range(1, 40, 3), [])])
def test_empty_loads_are_reported_for_seven_periods_unless_they_are_the_habit(warehouse, empty, reported):
    table = nightly_table(warehouse, set(range(1, 40)) - set(empty))
    for back in empty:
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=0)
    assert table.verdicts(CHECK) == [("empty-load", "warning", day(back)) for back in reported]


def test_two_loads_a_day_can_be_the_habit(warehouse):
    table = nightly_table(warehouse, range(1, 20))
    for back in range(1, 20, 2):
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY + 2 * HOUR)
    assert table.verdicts(CHECK) == []


def test_a_year_of_ordinary_variation_raises_under_one_warning_in_a_thousand_table_days():
    """Weekends at a third, holidays, growth, spikes and 40% of noise. Each table keeps six weeks."""
    warehouse, random = Warehouse(), Random(1)
    tables = [(warehouse.table(f"dwd.t{number}"), random.uniform(0.5, 4)) for number in range(12)]
    holidays = {start + length for start in random.sample(range(365), 6) for length in range(random.choice((1, 3, 7)))}
    warnings = 0
    for number in range(365):
        loaded = LAST_NIGHT + number * DAY
        is_weekend = datetime.fromtimestamp(loaded - DAY, UTC).weekday() >= 5
        for table, growth in tables:
            share = (1 / 3 if is_weekend else 1) * (random.uniform(0.2, 0.5) if number in holidays else 1)
            share *= growth ** (number / 365) * random.uniform(0.6, 1.4) * random.choices((1, 3, 10), (96, 3, 1))[0]
            table.load(spell(loaded - DAY), loaded + random.uniform(0, HOUR), files=1, size=int(GIB * share))
            if table.registered.pop(expired := spell(loaded - 43 * DAY), None):
                table.remove(expired)
        results = warehouse.audit(loaded + 8 * HOUR).tables
        warnings += sum(any(each.check == CHECK for each in result.findings) for result in results)
    assert warnings < 365 * len(tables) / 1000


def test_a_spike_like_an_earlier_one_is_usual(warehouse):
    table = nightly_table(warehouse, set(range(2, 40)) - {31})
    for back in 1, 31:
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=1600 * MIB)
    assert table.verdicts(CHECK) == []


@pytest.mark.parametrize(("name", "size", "fires"), [("000000_0", 30, False), ("000000_0", 1, True), (None, 30, True)])
def test_a_new_writer_starts_a_new_usual_size(warehouse, name, size, fires):
    table = nightly_table(warehouse, range(2, 20))
    if name:
        table.write(f"{day(1)}/{name}", size * MIB, LAST_NIGHT)
    else:
        table.load(day(1), LAST_NIGHT, files=1, size=size * MIB)
    assert bool(table.findings(CHECK)) is fires


@pytest.mark.parametrize(
    ("size", "fires"),
    [
        (lambda back: -max(back, 3), True),
        (lambda back: -max(back, 2), False),
        (lambda back: 0, False),  # It never grew.
        (lambda back: -max(back, back // 7 * 7 + 3), False),  # It stands still for some days of every week.
    ],
)
def test_copies_that_are_equal_to_the_byte(warehouse, size, fires):
    table = warehouse.table()
    for back in range(1, 25):
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=GIB + size(back) * MIB)
    assert table.verdicts(CHECK) == [("frozen-source", "warning", None)] * fires


@pytest.mark.parametrize("pattern", ["dt=%Y-%m-%d/hr=%H", "dt=%Y-%m-%d"])
@pytest.mark.parametrize(("hours", "size", "fires"), [(5, 100, True), (5, 200, False), (1, 100, False)])
def test_silent_subtasks_are_named_unless_the_others_took_over(warehouse, pattern, hours, size, fires):
    table, run = warehouse.table(keys=("dt", "hr")[: pattern.count("=")]), warehouse.new_id()
    for number, time in enumerate(range(int(NOON - 3 * DAY), int(NOON), 20 * MINUTE)):
        is_silent = time >= NOON - hours * HOUR
        for subtask in (0, 3) if is_silent else range(4):
            table.write(
                f"{spell(time, pattern)}/part-{run}-{subtask}-{number}", (size if is_silent else 100) * MIB, time
            )
    assert [each.evidence["subtasks"] for each in table.findings(CHECK)] == ["1, 2"] * fires


@pytest.mark.parametrize("growth", [0.97, 1.02, 1.05])
@pytest.mark.parametrize(("share", "fires"), [(0.5, True), (1, False)])
def test_the_usual_size_follows_steady_growth(warehouse, growth, share, fires):
    table = warehouse.table()
    for back in range(1, 41):
        size = GIB * growth**-back * warehouse.random.uniform(0.98, 1.02) * (share if back == 1 else 1)
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=int(size))
    assert bool(table.findings(CHECK)) is fires


@pytest.mark.parametrize(("still_days", "fires"), [((), True), ((6, 9, 13, 16, 20), False)])
def test_a_table_that_often_stands_still_for_a_day_may_do_so_for_two(warehouse, still_days, fires):
    table, size = warehouse.table(), GIB
    for back in range(24, 0, -1):
        size += back not in (1, 2, *still_days)
        table.load(day(back), LAST_NIGHT - (back - 1) * DAY, size=size)
    assert bool(table.findings(CHECK)) is fires


@pytest.mark.parametrize(("date", "fires"), [("2026-10-25", False), ("2026-10-18", True)])
def test_the_hour_that_the_clocks_repeat_is_rightly_loaded_twice(date, fires):
    now, zone = at(f"{date} 05:00"), ZoneInfo("Europe/Berlin")
    table = Warehouse(now, defaults={"timezone": zone.key}).table(keys=("dt", "hr"))
    for start in range(int(now - 9 * DAY), int(now - HOUR), HOUR):
        table.load(spell(start, "dt=%Y-%m-%d/hr=%H", zone), start + 65 * MINUTE, files=1)
    if fires:
        table.load(f"dt={date}/hr=02", at(f"{date} 02:05"), files=1)
    assert bool(table.findings(CHECK)) is fires


@pytest.mark.parametrize(("every", "last"), [(DAY, LAST_NIGHT), (DAY, NOON - 12 * HOUR), (7 * DAY, LAST_NIGHT)])
@pytest.mark.parametrize(("share", "reason"), [(0.5, "small-load"), (1, None), (8, "large-load")])
def test_a_table_keyed_by_run_has_a_usual_size(warehouse, every, last, share, reason):
    table = warehouse.table(keys=("batch",))
    for back in range(20):
        time = last - back * every + warehouse.random.uniform(-10, 10) * MINUTE
        table.load(f"batch=b{back}", time, size=int(200 * MIB * (1 if back else share)))
    assert table.verdicts(CHECK) == [(reason, "warning", "batch=b0")] * bool(reason)


def test_runs_at_about_midnight_keep_their_weekday(warehouse):
    table = warehouse.table(keys=("batch",))
    for back in range(30):
        time = NOON - 12 * HOUR - back * DAY + (10 if back else -10) * MINUTE
        table.load(f"batch=b{back}", time, size=200 * MIB if back % 7 else MIB)
    assert CHECK not in table.audit().not_run
    assert table.findings(CHECK) == []


@pytest.mark.parametrize(
    "writes",
    [
        [(back, name) for back in range(20) for name in (back, "all")],  # Every run adds to one partition.
        [(back, back) for back in (0, 1, 5, 6, 14, 17, 29, 30, 31, 38, 52, 55)],  # It is loaded by hand.
    ],
)
def test_other_undated_partitions_are_no_loads(warehouse, writes):
    table = warehouse.table(keys=("city",))
    for back, city in writes:
        table.load(f"city=c{city}", LAST_NIGHT - back * DAY)
    assert "not dates" in table.audit().not_run[CHECK]


def test_commits_that_replace_the_only_file_are_no_loads(warehouse):
    table, hudi = hudi_table(warehouse, NOON - 30 * DAY)
    for back in range(20, -1, -1):
        hudi.commit(LAST_NIGHT - back * DAY, ["region=cn"])
    assert "not dates" in table.audit().not_run[CHECK]
