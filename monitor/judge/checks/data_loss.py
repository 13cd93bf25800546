"""Data that has gone. One look shows a period that was overwritten; history and baselines report the other reasons."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from statistics import median

from monitor.judge.checks import base
from monitor.judge.view.format import Scope
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.findings import Finding, Severity

# A period is compared with this many on each side, and must be smaller than this share of every one.
NEIGHBOURS, TINY = 7, 0.01
FEWEST_NEIGHBOURS = 4
ADVICE = "A rerun probably read an empty source. Look in .Trash and in snapshots, or load the period again."


def run(view: TableView) -> Iterator[Finding]:
    for period, usual in view.derived(_overwritten):
        written, size = max(each.contents.last_write for each in period), _size(period)
        is_settled = not is_job_at_work(view, [each.path for each in period])
        if is_settled and view.aged("critical", written) == "critical":
            message = (
                f"rewritten at {view.when(written)} {view.zone} with {text.size(size)}, "
                f"where the periods around it hold about {text.size(usual)}"
            )
            evidence = {"lost_at": written, "bytes": size, "lost_bytes": int(usual - size)}
            yield Finding("data-loss", "overwritten", "critical", period[0].path, message, ADVICE, evidence)


def is_job_at_work(view: TableView, partitions: Collection[str]) -> bool:
    """Whether fresh staging lies in or above one of these partitions, or beside the table."""
    fresh = [each.path for each in view.facts.leftovers if view.now - each.touched < view.policy.batch_grace]
    others = {each.path for each in view.partitions if each.path and each.path not in partitions} if fresh else set()
    return any(others.isdisjoint(_parents(path)) for path in fresh)


def lost_bytes(findings: Iterable[Finding]) -> float:
    amounts = (each.evidence.get("lost_bytes") for each in findings if each.check == CHECK.name)
    return sum(amount for amount in amounts if isinstance(amount, int | float))


def severity_of(reason: str) -> Severity:
    return next(iter(_SUMMARIES[reason]))


def _parents(path: str) -> list[str]:
    return [path[:position] for position, character in enumerate(path) if character == "/"]


def _overwritten(view: TableView) -> list[tuple[list[PartitionView], float]]:
    """Each tiny period that was written out of its turn, with the usual size around it."""
    by_start: dict[float, list[PartitionView]] = defaultdict(list)
    for partition in view.dated:
        if partition.contents.files:
            by_start[partition.start].append(partition)
    periods = list(by_start.values())
    sizes = list(map(_size, periods))
    found = []
    for position in range(1, len(periods) - 1):
        if sizes[position] >= TINY * sizes[position + 1]:
            continue
        around = [*sizes[max(position - NEIGHBOURS, 0) : position], *sizes[position + 1 : position + 1 + NEIGHBOURS]]
        is_tiny = len(around) >= FEWEST_NEIGHBOURS and sizes[position] < TINY * min(around)
        # It was written well after the next one, so it is no late or small first load.
        period, following = periods[position], periods[position + 1]
        overtaken = max(each.contents.last_write for each in following) + (period[0].end - period[0].start) / 2
        if is_tiny and min(each.contents.first_write for each in period) > overtaken:
            found.append((period, median(around)))
    return found


def _size(period: list[PartitionView]) -> int:
    return sum([each.contents.size for each in period])


_SUMMARIES: dict[str, base.Summaries] = {
    "emptied": {"critical": "has lost all of its data"},
    "mostly-gone": {"critical": "has lost most of its data"},
    "periods-removed": {"critical": "has lost some of its periods"},
    "overwritten": {"critical": "had data overwritten with almost nothing"},
    "unusual-cut": {"warning": "has lost more data than its retention explains"},
    "dropped": {"warning": "was dropped from the Metastore, and its files are still there"},
}

CHECK = base.Check(
    "data-loss",
    "Data has gone",
    run,
    [base.Reason(name, summaries, "page", subject="lost_at", lack="lost") for name, summaries in _SUMMARIES.items()],
    Scope.LIVE_FILES,
    (base.live_files,),
)
