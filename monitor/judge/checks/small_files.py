"""Files so small and so many that merging them is worth the work."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from monitor.judge.checks import base
from monitor.judge.habits.arrivals import last_data
from monitor.judge.view.merging import merges_of
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import advice_of, writer_of
from monitor.model import text
from monitor.model.findings import Finding, Severity

finding = partial(Finding, "small-files")


def run(view: TableView) -> Iterator[Finding | base.NotJudged]:
    """Debt that the writer no longer adds to is only a remark."""
    for result in _findings(view):
        if isinstance(result, Finding) and not view.derived(_is_growing):
            result = result._replace(severity="info")
        yield result


def _is_growing(view: TableView) -> bool:
    policy, merges = view.policy, view.derived(merges_of)
    since = view.derived(last_data) - policy.history_after
    per_day: Counter[object] = Counter()
    for partition, _, removable, _, _ in merges:
        if partition.contents.last_write >= since:
            if removable >= policy.min_removable_per_partition:
                return True
            per_day[partition.period.start.date() if partition.period else partition.began // text.DAY] += removable
    return max(per_day.values(), default=0) >= policy.min_removable_per_day


def _findings(view: TableView) -> Iterator[Finding | base.NotJudged]:
    policy = view.policy
    merges = view.derived(merges_of)
    if view.facts.unread:
        yield base.NotJudged("part of the table could not be read, so only its other partitions are judged")
    if not merges:
        return
    # An open partition may yet be compacted by its own job, unless it is already far gone.
    settled = [
        merge
        for merge in merges
        if merge.removable >= policy.min_removable_per_table or not view.is_open(merge.partition)
    ]
    removable = sum(merge.removable for merge in settled)
    widespread = removable >= policy.min_removable_per_table
    noun = f"{view.format.unit}s"
    advice, writer = _advice(view), _writer_evidence(view)

    def severity(average: float) -> Severity:
        return "critical" if widespread and average < policy.small_file_critical else "warning"

    def low_average(path: str | None, level: Severity, units: int, size: int, gain: int) -> Finding:
        message = f"{units:,} {noun} average {text.size(size / units)}; merging would remove {gain:,}"
        evidence = {"files": units, "average_file_bytes": size // units, "removable_files": gain, **writer}
        return finding("low-average", level, path, message, advice, evidence)

    contents = [partition.contents for partition in view.partitions]
    units = sum([each.units for each in contents])
    size = sum([each.size for each in contents])
    is_whole = merges[0].partition.path and not view.facts.unread
    if widespread and is_whole and size < policy.small_file_warning * units:
        yield low_average(None, severity(size / units), units, size, removable)

    for partition, units, gain, size, hidden in merges:
        if gain < policy.min_removable_per_partition:
            continue
        is_early = gain < policy.min_removable_per_table and view.is_open(partition)
        if not hidden:
            yield low_average(partition.path or None, "info" if is_early else severity(size / units), units, size, gain)
            continue
        small = partition.contents.small_files
        yield finding(
            "hidden-by-average",
            "info" if is_early else "warning",
            partition.path or None,
            f"{small:,} of {units:,} {noun} average {text.size(size / small)}, masked by a few large ones",
            advice,
            {"files": units, "small_files": small, "removable_files": gain, **writer},
        )


def _writer_evidence(view: TableView) -> dict[str, float]:
    writer = view.derived(writer_of)
    known = {"parallelism": writer.parallelism, "roll_interval_seconds": writer.roll_interval}
    return {name: round(value, 3) for name, value in known.items() if value}


def _advice(view: TableView) -> str:
    if view.format.small_files_advice:
        return view.format.small_files_advice
    writer, advice = view.derived(writer_of), view.derived(advice_of)
    if not writer.is_streaming:
        return advice.small_files
    pace = ""
    if writer.roll_interval:
        pace = f"The sink rolls a file every {text.duration(writer.roll_interval)}"
        pace += f" at parallelism {writer.parallelism}. " if writer.parallelism else ". "
    return pace + (advice.small_merged_files if writer.compacts else advice.small_files)


_WORTH_MERGING: base.Summaries = {"warning": "has small files worth merging"}

CHECK = base.Check(
    "small-files",
    "Files are too small",
    run,
    (
        base.Reason(
            "low-average",
            {"critical": "has a great many tiny files", **_WORTH_MERGING},
            "ticket",
            measure="removable_files",
            merges=True,
        ),
        base.Reason(
            "hidden-by-average",
            _WORTH_MERGING,
            "ticket",
            measure="removable_files",
            stage_of="low-average",
            merges=True,
        ),
    ),
    needs=(base.live_files,),
)
