import re

import pytest

from monitor.flink import options as flink
from tests.support.sink import PARTITION_TIME
from tests.support.warehouse import HOUR, NOON

CHECK = "sink-config"


def table_with(warehouse, changes, day="2026-05-20"):
    options = {key: value for key, value in (PARTITION_TIME | changes).items() if value is not None}
    table = warehouse.table(keys=("dt", "hr"), parameters=options)
    for hour in (8, 9, 10):
        table.load(f"dt={day}/hr={hour:02}", NOON - (11 - hour) * HOUR)
    return table


@pytest.mark.parametrize(
    ("changes", "reason", "severity"),
    [
        ({flink.DELAY: "1.5h"}, "invalid-value", "warning"),
        ({flink.TRIGGER: "partition_time"}, "invalid-value", "warning"),
        ({flink.POLICY: "metastore, success-file"}, "invalid-value", "warning"),
        ({flink.ROLL_SIZE: "128MiB"}, "invalid-value", "warning"),
        ({flink.WATERMARK_ZONE: "Asia/Beijing"}, "invalid-value", "warning"),
        ({flink.FORMATTER: "yyyy-MM-dd'T"}, "invalid-value", "warning"),
        ({flink.POLICY: "success-file"}, "no-metastore-policy", "warning"),
        ({flink.PATTERN: "$dt $hr"}, "extractor-throws", "warning"),
        ({flink.PATTERN: None}, "extractor-ignores-values", "warning"),
        ({flink.PATTERN: "$dt $hr", flink.FORMATTER: "yyyy-MM-dd hh"}, "extractor-ignores-values", "warning"),
        ({flink.POLICY: None}, "no-policy", "info"),
        ({flink.DELAY: "10 min"}, "short-delay", "info"),
        ({flink.ROLL_SIZE: "63MB"}, "roll-size", "info"),
        ({flink.ROLL_SIZE: "1g"}, "roll-size", "info"),
        ({flink.ROLLOVER: "4min"}, "short-rollover", "info"),
    ],
)
def test_each_mistake(warehouse, changes, reason, severity):
    assert table_with(warehouse, changes).verdicts(CHECK) == [(reason, severity, None)]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {flink.ROLL_SIZE: "64 mb", flink.ROLLOVER: "5min", flink.TRIGGER: "PARTITION-TIME", flink.DELAY: "PT1H"},
        {flink.POLICY: "custom,success-file"},
        {flink.TRIGGER: "process-time", flink.PATTERN: "$dt $hr", flink.DELAY: "0s"},
        {flink.EXTRACTOR: "custom", flink.PATTERN: None},
        {flink.PATTERN: "$dt $hr", flink.FORMATTER: "yyyy-MM-dd HH"},
        dict.fromkeys(PARTITION_TIME),
    ],
)
def test_sound_options(warehouse, changes):
    assert table_with(warehouse, changes).verdicts(CHECK) == []


def test_following_the_advice_mends_the_extractor(warehouse):
    [finding] = table_with(warehouse, {}, day="20260520").findings(CHECK)
    mended = dict(re.findall(r"(partition\.\S+) to '([^']+)'", finding.advice))
    assert mended == {flink.PATTERN: "$dt $hr", flink.FORMATTER: "yyyyMMdd HH"}
    assert table_with(warehouse, mended, day="20260520").findings(CHECK) == []


@pytest.mark.parametrize(
    ("file", "options", "fires"),
    [
        ("part-{}-task-0-file-0", {flink.PARALLELISM: "2"}, False),
        ("part-{}-task-0-file-0", {flink.TRIGGER: "process-time", flink.MARKER: "_DONE"}, False),
        ("part-00000-{}.c000.snappy.parquet", {flink.PARALLELISM: "2"}, False),
        ("part-{}-0-0", {flink.PARALLELISM: "2"}, True),
    ],
)
def test_only_a_stream_needs_a_commit_policy(warehouse, file, options, fires):
    table = warehouse.table(parameters=options)
    table.write(f"dt=2026-05-20/{file.format(warehouse.new_id())}", 200 << 20, NOON - HOUR)
    assert table.verdicts(CHECK) == [("no-policy", "info", None)] * fires
