"""Folds a table's live files into the partitions that the checks judge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from monitor.formats.lake.ledger import DataFile, DeleteFile, Ledger
from monitor.formats.lake.state import Deletes, PartitionState
from monitor.model.contents import measure
from monitor.model.facts import Contents, Partition


def partitions_of(ledger: Ledger, disk_times: Mapping[str, float], small_file_warning: int) -> tuple[Partition, ...]:
    files, earlier = _by_partition(ledger.files), _by_partition(ledger.earlier)
    deletes: dict[str, list[DeleteFile]] = defaultdict(list)
    for delete in ledger.deletes:
        deletes[delete.partition].append(delete)
    small_size = min(small_file_warning, ledger.description.small_size)
    clock = _Clock(ledger, disk_times)
    partitions = []
    for name in sorted(files.keys() | deletes.keys() | ledger.floors.keys()):
        own = files.get(name, [])
        contents = _contents(own, earlier.get(name, []), clock, small_size)
        state = PartitionState(sum([file.rows for file in own]), clock.deletes(deletes.get(name, [])))
        contents = contents._replace(buckets=ledger.floors.get(name, 0), state=state)
        partitions.append(Partition(name, contents.last_write or state.deletes.oldest, contents))
    return tuple(partitions)


def last_data_of(ledger: Ledger, partitions: Sequence[Partition]) -> float:
    commits = [commit.time for commit in ledger.description.commits if commit.kind == "data"]
    return max(commits or [partition.contents.last_write for partition in partitions], default=0.0)


def _contents(live: Sequence[DataFile], earlier: Sequence[DataFile], clock: "_Clock", small_size: int) -> Contents:
    """The counts are those of the live files. The times are those of the loads, which compaction may have replaced."""
    loaded = [file for file in live if not file.rewritten]
    if len(loaded) == len(live):
        return measure([file.size for file in live], clock.loaded(live), small_size)
    counts = measure([file.size for file in live], clock.rewritten(live), small_size)
    if not (loaded := loaded + [file for file in earlier if clock.knows(file)]):
        return counts
    return measure([file.size for file in loaded], clock.loaded(loaded), small_size)._replace(
        files=counts.files,
        size=counts.size,
        size_counts=counts.size_counts,
        small_files=counts.small_files,
        small_size=counts.small_size,
    )


def _by_partition(files: Sequence[DataFile]) -> dict[str, list[DataFile]]:
    groups = defaultdict(list)
    for file in files:
        groups[file.partition].append(file)
    return groups


class _Clock:
    """Dates files. Where the exact time has expired with its commit, it gives the latest that is possible."""

    def __init__(self, ledger: Ledger, disk_times: Mapping[str, float]) -> None:
        commits = ledger.description.commits
        self._disk_times = disk_times
        self._history_begins = commits[0].time if commits else 0.0
        self._last_commit = commits[-1].time if commits else 0.0
        loads = [commit.time for commit in commits if commit.kind == "data"]
        self._last_load = max(loads, default=self._history_begins)

    def knows(self, file: DataFile) -> bool:
        return bool(file.time) or file.path in self._disk_times

    def loaded(self, files: Sequence[DataFile]) -> list[float]:
        return [min(file.time or self._on_disk(file.path), self._last_load) for file in files]

    def rewritten(self, files: Sequence[DataFile]) -> list[float]:
        """No commit that is still known loaded their rows."""
        return [min(self._on_disk(file.path), self._history_begins) for file in files]

    def deletes(self, files: Sequence[DeleteFile]) -> Deletes:
        times = (file.time or self._disk_times.get(file.path, self._last_commit) for file in files)
        return Deletes(len(files), sum(file.rows for file in files), min(times, default=0.0))

    def _on_disk(self, path: str) -> float:
        return self._disk_times.get(path, self._history_begins)
