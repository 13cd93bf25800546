"""Flink sink options that cannot work, or that breed small files."""

from collections.abc import Iterator
from functools import partial

from monitor.flink import options as flink
from monitor.judge.checks import base
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.facts import MIB
from monitor.model.findings import Finding, Severity
from monitor.model.partitions import values_of
from monitor.writers.flink.traces import BATCH, SQL

SENSIBLE_ROLL_SIZES = range(64 * MIB, 1024 * MIB)
SHORTEST_SENSIBLE_ROLLOVER = 5 * text.MINUTE
RECENT_PARTITIONS = 48
STREAMING_OPTIONS = (flink.TRIGGER, flink.DELAY, flink.WATERMARK_ZONE, "sink.rolling-policy.")


def run(view: TableView) -> Iterator[Finding]:
    options = flink.flink_options(view.options)
    given = options.given

    def finding(reason: str, severity: Severity, key: str, message: str, advice: str) -> Finding:
        return Finding("sink-config", reason, severity, None, message, advice, {"option": key, "value": given.get(key)})

    for key, value, expected in options.rejected:
        yield finding("invalid-value", "warning", key, f"Flink rejects {key} = '{value}'", f"Write {expected}.")
    if view.table.registers_in and options.policies and not options.policies & {"metastore", "custom"}:
        message = "the commit policy lacks metastore, so the job never registers a partition"
        yield finding(
            "no-metastore-policy", "warning", flink.POLICY, message, f"Set {flink.POLICY} to metastore,success-file."
        )
    if view.table.origin == "flink" and "metastore" in options.policies:
        message = "Flink's filesystem connector rejects the metastore commit policy"
        yield finding("invalid-value", "warning", flink.POLICY, message, "Use success-file, or make it a Hive table.")
    if options.trigger == "partition-time":
        for reason, message, advice in _extractor_faults(view):
            yield finding(reason, "warning", flink.PATTERN, message, advice)

    if flink.POLICY not in given and _needs_a_policy(view):
        # The filesystem connector runs without one, and the Hive connector refuses to.
        effect = "a streaming job cannot start" if view.table.registers_in else "partitions are never committed"
        message = f"it has streaming options but no commit policy, so {effect}"
        yield finding(
            "no-policy", "info", flink.POLICY, message, f"Set {flink.POLICY}, unless the job passes it as a hint."
        )
    if options.trigger == "partition-time" and options.promises_commits and view.step and options.delay < view.step:
        length = text.duration(view.step)
        message = f"a delay of {text.duration(options.delay)} commits a partition of {length} while it is still filling"
        yield finding(
            "short-delay",
            "info",
            flink.DELAY,
            message,
            f"Set {flink.DELAY} to {length} if a commit must mean complete.",
        )
    if options.roll_size not in SENSIBLE_ROLL_SIZES:
        message = f"files roll at {text.size(options.roll_size)}"
        yield finding("roll-size", "info", flink.ROLL_SIZE, message, f"Set {flink.ROLL_SIZE} to about 128MB.")
    if options.rollover < SHORTEST_SENSIBLE_ROLLOVER:
        message = f"files roll over every {text.duration(options.rollover)}"
        yield finding("short-rollover", "info", flink.ROLLOVER, message, f"Set {flink.ROLLOVER} to 30 min or more.")


def _needs_a_policy(view: TableView) -> bool:
    """Only a stream into partitions does. The Hive connector's batch sink registers and marks them by default."""
    given, kind = flink.flink_options(view.options).given, view.derived(writer_of).kind
    partitioned = view.table.partition_keys or any(partition.path for partition in view.partitions)
    prefixes = "sink." if kind == SQL else STREAMING_OPTIONS
    return bool(partitioned) and kind != BATCH and any(key.startswith(prefixes) for key in given)


def _extractor_faults(view: TableView) -> Iterator[tuple[str, str, str]]:
    """Try Flink's extractor on the real partition values."""
    extractor = flink.flink_options(view.options).extractor
    recent = [partition for partition in view.partitions[-RECENT_PARTITIONS:] if partition.path][::-1]
    if not extractor or not recent:
        return
    if thrown := next((each for each in recent if not extractor.time_of(each.name)), None):
        message = f"the time extractor throws on '{extractor.text_of(thrown.name)}' from {thrown.path}"
        is_null = any(thrown is each for each, _ in view.null_partitions)
        yield "extractor-throws", message, "Keep null keys out of the sink." if is_null else _remedy(view)
        return
    for partition in recent:
        time = extractor.time_of(partition.name)
        if time and partition.period and time < partition.period.start:
            message = f"the time extractor reads {partition.path} as {time}, so it commits early"
            yield "extractor-ignores-values", message, _remedy(view)
            return


def _remedy(view: TableView) -> str:
    """Options that read the newest partition's values, where those have a usual spelling."""
    newest = next((each for each in reversed(view.partitions) if each.period), None)
    if newest and newest.period:
        keys = [segment.partition("=")[0] for segment in newest.name.split("/")]
        levels = sorted(newest.period.levels)
        spelled = " ".join(values_of(newest.name)[level][1] for level in levels)
        letters = iter("yyyyMMddHHmmss")
        digits = sum(character.isdigit() for character in spelled)
        if digits in (8, 10, 12, 14) and not any(character.isalpha() for character in spelled):
            formatter = "".join(next(letters) if character.isdigit() else character for character in spelled)
            pattern = " ".join(f"${keys[level]}" for level in levels)
            return f"Set {flink.PATTERN} to '{pattern}' and {flink.FORMATTER} to '{formatter}'."
    return f"Set {flink.PATTERN} and {flink.FORMATTER} to fit the partition values, or trigger on process-time."


_reason = partial(base.Reason, route="ticket", subject="option")
_BROKEN: base.Summaries = {"warning": "has Flink sink options that cannot work"}

CHECK = base.Check(
    "sink-config",
    "A sink option needs changing",
    run,
    (
        _reason("invalid-value", _BROKEN),
        _reason("no-metastore-policy", _BROKEN),
        _reason("extractor-throws", _BROKEN),
        _reason("extractor-ignores-values", _BROKEN),
        _reason("no-policy", {}),
        _reason("short-delay", {}),
        _reason("roll-size", {}),
        _reason("short-rollover", {}),
    ),
    Scope.PLAIN_FILES,
)
