"""Forecasts are checked by running the simulated sink again with the advised settings."""

import pytest

from monitor.flink import options as flink
from monitor.flink.options import parse_duration
from monitor.judge.forecast.workload import workload_of
from monitor.writers import BY_KIND
from tests.support.sink import BOTH_POLICIES, DAILY, Sink, hourly_stream
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE, NOON, Warehouse, day, nightly_table

from .support import changes, explained, small_hudi_table

CHECKPOINT = "execution.checkpointing.interval"


def daily_stream(hours, options=None, **behaviour):
    table = Warehouse().table(parameters=BOTH_POLICIES | (options or {}))
    behaviour = {"parallelism": 16, "checkpoint": 10 * MINUTE, "size": 100 * KIB} | behaviour
    return table, Sink(table, NOON - hours * HOUR, DAILY, delay=0, **behaviour).run(NOON)


def files_yesterday(table):
    return next(each.contents.files for each in table.audit().partitions if each.path == "dt=2026-05-19")


@pytest.mark.parametrize("name", ["roll-interval", "parallelism"])
def test_the_forecast_comes_true(name):
    table, _ = daily_stream(hours=50)
    assert explained(table).now.files == files_yesterday(table) == 16 * 144
    change = changes(table)[name]
    after, _ = daily_stream(
        hours=50,
        checkpoint=parse_duration(change.settings.get(CHECKPOINT, "10 min")),
        parallelism=int(change.settings.get(flink.PARALLELISM, 16)),
    )
    assert change.forecast.files == pytest.approx(files_yesterday(after), rel=0.05)
    assert change.forecast.average * change.forecast.files == pytest.approx(16 * 144 * 100 * KIB)


def test_settings_are_ranked_by_gain_and_cleaning_up_comes_last():
    offered = changes(daily_stream(hours=50)[0])
    assert list(offered) == ["auto-compaction", "parallelism", "roll-interval", "together", "rewrite"]
    assert offered["roll-interval"].added_delay == 20 * MINUTE
    assert offered["together"].forecast.files < offered["auto-compaction"].forecast.files


def test_a_short_rollover_is_blamed_and_raised_with_the_checkpoint_interval():
    table, _ = daily_stream(hours=50, options={flink.ROLLOVER: "10min"})
    reasoning = explained(table).causes[0].reasoning
    assert "Each of 16 subtasks finishes a file every 10 min, which is the rollover interval" in reasoning
    assert changes(table)["roll-interval"].settings == {CHECKPOINT: "30 min", flink.ROLLOVER: "30 min"}


def test_a_small_roll_size_is_blamed_and_raised():
    table, _ = daily_stream(hours=50, options={flink.ROLL_SIZE: "1MB"}, size=MIB)
    assert "when it reaches the roll size of 1 MiB" in explained(table).causes[0].reasoning
    offered = changes(table)
    assert offered["roll-interval"].settings[flink.ROLL_SIZE] == "128MB"
    assert "parallelism" not in offered


def test_a_busy_sink_rolls_no_later_than_fills_a_file_and_keeps_its_subtasks():
    table, sink = hourly_stream(Warehouse(), hours=3, parallelism=8, checkpoint=15, size=15 * MIB)
    sink.run(NOON)
    offered = changes(table)
    assert offered["roll-interval"].settings[CHECKPOINT] == "5 min"
    assert offered["roll-interval"].forecast.average == pytest.approx(128 * MIB)
    assert "parallelism" not in offered


def test_a_day_that_is_still_filling_is_scaled_up_and_says_so():
    explanation = explained(daily_stream(hours=3)[0])
    assert explanation.now.files == pytest.approx(16 * 144, rel=0.05)
    assert any("not yet filled a whole partition" in caveat for caveat in explanation.caveats)


def test_after_a_restart_only_the_new_settings_count():
    table, sink = daily_stream(hours=50)
    sink.restart()
    sink.parallelism, sink.checkpoint = 4, 30 * MINUTE
    sink.run(NOON + 4 * HOUR)
    explanation = explained(table)
    assert (explanation.writer.parallelism, explanation.writer.roll_interval) == (4, 30 * MINUTE)
    assert explanation.now.files == pytest.approx(4 * 48, rel=0.05)


def test_many_partitions_at_once_are_all_counted():
    table = Warehouse().table(keys=("dt", "shop"), parameters=BOTH_POLICIES)
    for shop in range(30):
        Sink(table, NOON - 40 * HOUR, f"{DAILY}/shop=s{shop}", checkpoint=HOUR, size=KIB, delay=0).run(NOON)
    assert "30 partitions at once" in explained(table).causes[0].reasoning
    assert explained(table).now.files == pytest.approx(30 * 24, rel=0.05)


def nightly(**definition):
    table = Warehouse().table(**definition)
    for back in range(1, 6):
        table.load(day(back), NOON - back * DAY + 14 * HOUR, files=200, size=MIB)
    return table


def test_a_batch_job_is_told_to_merge_as_it_writes():
    offered = changes(nightly())
    assert list(offered) == ["merge-on-write", "rewrite"]
    assert offered["merge-on-write"].forecast.files == 2


def test_a_bucketed_table_keeps_a_file_per_bucket_and_is_offered_no_rewrite():
    [change] = changes(nightly(buckets=8)).values()
    assert (change.name, change.forecast.files) == ("merge-on-write", 8)


def test_acid_advice_is_in_hives_terms():
    table = Warehouse().table(keys=(), parameters={"transactional": "true"})
    for number in range(1, 40):
        table.write(f"delta_{number:07}_{number:07}_0000/bucket_00000", KIB, NOON - 2 * HOUR - number)
    assert list(changes(table)) == ["fewer-transactions", "compact"]


def test_hudi_advice_is_in_hudis_terms():
    offered = changes(small_hudi_table(Warehouse()))
    assert list(offered) == ["clustering", "parallelism"]
    assert offered["clustering"].forecast.files == 1
    assert offered["parallelism"].settings == {"write.tasks": "4"}


def test_a_batch_job_that_has_changed_is_described_by_what_it_does_now(warehouse):
    table = nightly_table(warehouse, range(5, 30))
    for back in range(1, 5):
        table.load(day(back), NOON - (back - 1) * DAY - 10 * HOUR, files=200, size=MIB)
    assert workload_of(table.audit().view).now[:2] == (200, 200 * MIB)


@pytest.mark.parametrize(
    ("writer", "name", "value"), [("kafka-connect", "timezone", "UTC"), ("flume", "hdfs.minBlockReplicas", "1")]
)
def test_a_longer_roll_comes_with_the_setting_that_it_depends_on(writer, name, value):
    view = nightly_table(Warehouse()).audit().view
    assert view.advice_for(BY_KIND[writer]).roll_settings(view, 600)[name] == value
