"""Advice in Flink's own settings."""

from collections.abc import Iterator, Mapping
from math import ceil

from monitor.flink import options as flink
from monitor.flink import stalls
from monitor.flink.options import flink_options
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model import text
from monitor.model.facts import MIB
from monitor.writers.base import Advice, AdviceOn, Settings
from monitor.writers.flink.traces import BATCH, DATASTREAM, SQL

CHECKPOINT_INTERVAL = "execution.checkpointing.interval"


class StreamAdvice(AdviceOn[TableView]):
    """For the DataStream sinks. The SQL sink builds on them."""

    small_files = "Roll less often, lower the sink's parallelism, or turn on auto-compaction; see `monitor explain`."
    small_merged_files = "Auto-compaction merges only within a checkpoint, so lengthen the checkpoint interval."
    orphaned = (
        "A restart left these behind, and their rows were lost unless the source was replayed. Deleting them can break "
        "a restore from an older savepoint, so wait until none is needed."
    )
    orphan_risk = "deletes rows that were never committed, and breaks a restore from a savepoint that names these files"
    never_finished = "no checkpoint has ever completed"
    unmerged = (
        "Do not delete these: they hold checkpointed rows that are in no visible file. Restore the job from its last "
        "checkpoint so that it merges them."
    )
    late_commits = stalls.IN_ANOTHER_ZONE
    parallelism_setting = "DataStreamSink.setParallelism"
    compaction_settings: Settings = {"FileSink.enableCompact": "enableCompactionOnCheckpoint(1)"}
    stories = (stalls.bad_extractor, stalls.failing_checkpoints, stalls.no_metastore_policy, stalls.late_watermark)

    def stalled(self, view: TableView) -> str:
        return stalls.unfinished_advice(view)

    def uncommitted(self, view: TableView) -> str:
        cause = view.derived(stalls.stall_cause)
        if cause == "checkpoints":
            return self.stalled(view)
        return (
            stalls.BY_CAUSE.get(cause)
            or "Files are finished but not committed. Check the job's commit policy, trigger and log."
        )

    def may_delete(self, orphan: str) -> bool:
        return "uncompacted-" not in orphan

    def roll_settings(self, view: TableView, interval: float) -> Settings:
        return _longer_checkpoints(view, interval) | {"DefaultRollingPolicy.withRolloverInterval": _spelled(interval)}

    def roll_cost(self, view: TableView, interval: float) -> str:
        options = flink_options(view.options)
        visible_after = max(interval, _checkpoint_interval(view)) + options.delay + options.check_interval
        return f", about {text.duration(visible_after)} after they arrive. A failure replays more"

    def roll_size(self, view: TableView) -> int:
        return flink_options(view.options).roll_size


class SqlAdvice(StreamAdvice):
    parallelism_setting = flink.PARALLELISM
    compaction_settings: Settings = {flink.AUTO_COMPACTION: "true"}

    def roll_settings(self, view: TableView, interval: float) -> Settings:
        target, options = view.policy.target_file_size, flink_options(view.options)
        settings = _longer_checkpoints(view, interval)
        if options.rollover < interval:
            settings[flink.ROLLOVER] = _spelled(interval)
        if flink.INACTIVITY in options.given:
            settings[flink.INACTIVITY] = _spelled(interval)
        if options.roll_size < target:
            settings[flink.ROLL_SIZE] = f"{ceil(target / MIB)}MB"
        return settings

    def roller(self, view: TableView, interval: float, average_size: float) -> str:
        options = flink_options(view.options)
        if average_size >= 0.8 * options.roll_size:
            return f", when it reaches the roll size of {text.size(options.roll_size)}"
        if interval == _checkpoint_interval(view):
            return ", which is the job's checkpoint interval"
        if interval < 0.8 * options.rollover:
            rollover = text.duration(options.rollover)
            return f". That is sooner than the rollover of {rollover}, so checkpoints are what roll them"
        return ", which is the rollover interval" if interval <= 1.25 * options.rollover else ""

    def caveats(self, view: TableView) -> Iterator[str]:
        checkpoints, rolls = _checkpoint_interval(view), view.derived(writer_of).roll_interval
        if rolls and rolls < checkpoints:
            yield f"The job checkpoints every {text.duration(checkpoints)}, but recent files were rolled more often."
        if not view.options.given:
            yield "No sink options are known, so Flink's defaults are assumed. Give job hints as flink_options."


class BatchAdvice(Advice):
    def merge_settings(self, target_size: int) -> Settings:
        return {flink.AUTO_COMPACTION: "true"}


ADVICE: Mapping[str, AdviceOn[TableView]] = {SQL: SqlAdvice(), DATASTREAM: StreamAdvice(), BATCH: BatchAdvice()}


def _checkpoint_interval(view: TableView) -> float:
    """Zero unless Flink has said."""
    return (view.job and view.job.checkpoint_interval) or 0.0


def _longer_checkpoints(view: TableView, interval: float) -> dict[str, str]:
    return {CHECKPOINT_INTERVAL: _spelled(interval)} if _checkpoint_interval(view) < interval else {}


def _spelled(interval: float) -> str:
    return f"{interval / text.MINUTE:.0f} min" if interval % text.MINUTE == 0 else f"{interval:.0f} s"
