"""A table's Flink sink options, read with Flink's own grammar and defaults."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from monitor.config.policy import Policy
from monitor.flink.extractor import Extractor, compile_formatter
from monitor.model.commit_options import CommitOptions
from monitor.model.facts import MIB
from monitor.model.tables import Table
from monitor.model.text import DAY, HOUR, MINUTE
from monitor.writers.flink.traces import SQL

TRIGGER = "sink.partition-commit.trigger"
DELAY = "sink.partition-commit.delay"
POLICY = "sink.partition-commit.policy.kind"
MARKER = "sink.partition-commit.success-file.name"
WATERMARK_ZONE = "sink.partition-commit.watermark-time-zone"
EXTRACTOR = "partition.time-extractor.kind"
PATTERN = "partition.time-extractor.timestamp-pattern"
FORMATTER = "partition.time-extractor.timestamp-formatter"
ROLL_SIZE = "sink.rolling-policy.file-size"
ROLLOVER = "sink.rolling-policy.rollover-interval"
INACTIVITY = "sink.rolling-policy.inactivity-interval"
CHECK_INTERVAL = "sink.rolling-policy.check-interval"
AUTO_COMPACTION = "auto-compaction"
COMPACTION_SIZE = "compaction.file-size"
PARALLELISM = "sink.parallelism"
NULL_NAME = "partition.default-name"

# Only these are taken from the Metastore: other connector options can hold passwords.
PREFIXES = ("sink.partition-commit.", "sink.rolling-policy.", "partition.", "compaction.", AUTO_COMPACTION, PARALLELISM)

_QUANTITY = re.compile(r"([0-9]{1,18})\s*(\S*)")
_ISO_DURATION = re.compile(r"p(?:(\d+)d)?(?:t(?=.)(?:(\d+)h)?(?:(\d+)m)?(?:(\d+(?:\.\d+)?)s)?)?")
_OFFSET = re.compile(r"(?:GMT|UTC|UT)?([+-])(\d\d?)(?::?(\d\d))?")
_SECONDS = {
    unit: seconds
    for units, seconds in (
        (("d", "day", "days"), DAY),
        (("h", "hour", "hours"), HOUR),
        (("m", "min", "minute", "minutes"), MINUTE),
        (("s", "sec", "secs", "second", "seconds"), 1),
        (("", "ms", "milli", "millis", "millisecond", "milliseconds"), 1e-3),
        (("µs", "micro", "micros", "microsecond", "microseconds"), 1e-6),
        (("ns", "nano", "nanos", "nanosecond", "nanoseconds"), 1e-9),
    )
    for unit in units
}
_BYTES = {"": 1, "b": 1, "bytes": 1} | {
    unit: 1024**power
    for power, word in enumerate(("kibibytes", "mebibytes", "gibibytes", "tebibytes"), start=1)
    for unit in (word[0], word[0] + "b", word)
}

Value = TypeVar("Value")


class Rejected(NamedTuple):
    key: str
    value: str
    expected: str


@dataclass(frozen=True)
class FlinkOptions(CommitOptions):
    extractor: Extractor | None
    rejected: tuple[Rejected, ...]
    roll_size: int
    rollover: float
    check_interval: float


def flink_options(options: CommitOptions) -> FlinkOptions:
    """All of Flink's options, of which shared code sees only the promises."""
    return options if isinstance(options, FlinkOptions) else parse_options({})


def parse_options(given: Mapping[str, str]) -> FlinkOptions:
    """A value that Flink would reject is listed in `rejected`, and its default stands in."""
    rejected = []

    def read(key: str, parse: Callable[[str], Value], default: Value) -> Value:
        try:
            return parse(given[key]) if key in given else default
        except ValueError as error:
            rejected.append(Rejected(key, given[key], str(error)))
            return default

    def extractor() -> Extractor | None:
        if given.get(EXTRACTOR, "default") != "default":
            return None
        formatter = read(FORMATTER, compile_formatter, None)
        return Extractor(given.get(PATTERN), formatter) if formatter or FORMATTER not in given else None

    read(INACTIVITY, parse_duration, 0.0)
    read(COMPACTION_SIZE, parse_size, 0)
    trigger = read(TRIGGER, _one_of("process-time", "partition-time"), "process-time")
    delay = read(DELAY, parse_duration, 0.0)
    knows_when = not any(option.key in (TRIGGER, DELAY) for option in rejected)
    policies: frozenset[str] = read(POLICY, _policies, frozenset())
    zone = read(WATERMARK_ZONE, _zone, _zone("Z"))
    time_extractor = extractor()
    roll_size = read(ROLL_SIZE, parse_size, 128 * MIB)
    rollover = read(ROLLOVER, parse_duration, 30.0 * MINUTE)
    check_interval = read(CHECK_INTERVAL, parse_duration, 1.0 * MINUTE)
    read(AUTO_COMPACTION, _one_of("true", "false"), "false")
    return FlinkOptions(
        writer=SQL,
        given=given,
        promises_commits=bool(policies) and knows_when,
        trigger=trigger,
        delay=delay,
        policies=policies,
        marker=given.get(MARKER, "_SUCCESS"),
        null_name=given.get(NULL_NAME),
        # Flink's default of UTC only means "the same zone as the values", so it tells us nothing.
        zone=None if zone.utcoffset(None) == timedelta(0) else zone,
        extractor=time_extractor,
        longest_open=rollover if ROLLOVER in given else None,
        rejected=tuple(rejected),
        roll_size=roll_size,
        rollover=rollover,
        check_interval=check_interval,
    )


def parse_duration(text: str) -> float:
    text = text.strip().lower()
    if (match := _QUANTITY.fullmatch(text)) and match[2] in _SECONDS:
        return int(match[1]) * _SECONDS[match[2]]
    if (iso := _ISO_DURATION.fullmatch(text)) and any(iso.groups()):  # Accepted from Flink 2.
        return sum(float(part or 0) * unit for part, unit in zip(iso.groups(), (DAY, HOUR, MINUTE, 1), strict=True))
    raise ValueError("a whole number and one unit, like '90 min'")


def parse_size(text: str) -> int:
    if (match := _QUANTITY.fullmatch(text.strip().lower())) and match[2] in _BYTES:
        return int(match[1]) * _BYTES[match[2]]
    raise ValueError("a whole number and a unit, like '128MB'")


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(" or ".join(choices))
        return text.lower()

    return parse


def _policies(text: str) -> frozenset[str]:
    policies = frozenset(text.lower().rstrip(",").split(","))
    if not policies <= {"metastore", "success-file", "custom"}:
        raise ValueError("metastore, success-file or custom, joined by commas with no spaces")
    return policies


def _zone(text: str) -> tzinfo:
    try:
        if match := _OFFSET.fullmatch(text):
            return timezone(int(match[1] + "1") * timedelta(hours=int(match[2]), minutes=int(match[3] or 0)))
        return UTC if text in ("Z", "UT") else ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        raise ValueError("a zone like Asia/Shanghai or GMT+08:00") from None


def options_of(table: Table, policy: Policy) -> CommitOptions:
    """The options in the table's definition, under those that the configuration gives for it."""
    return _parsed(tuple({**table.writer_options, **policy.flink_options}.items()))


@lru_cache(maxsize=1 << 10)
def _parsed(options: tuple[tuple[str, str], ...]) -> CommitOptions:
    """Most tables share one of a few sets of options, and every scan asks for them."""
    return parse_options(dict(options))
