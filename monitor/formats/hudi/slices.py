"""Which of a Hudi partition's files a reader would read."""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from monitor.formats.hudi.state import FileGroups, Timeline
from monitor.formats.hudi.timeline import COMPLETION_TIME_VERSION
from monitor.model.contents import duplicates_of, measure, pile_of
from monitor.model.facts import Contents, File, Listing
from monitor.model.short_files import NEVER_LONG_ENOUGH, truncated

PARTITION_METADATA = ".hoodie_partition_metadata"

# Flink's writer adds a fourth number when the name that it wants is taken.
_TOKEN = r"\d+-\d+-\d+(?:-\d+)?"
_LOG = re.compile(
    rf"\.(?P<group>[^_]+)_(?P<instant>\d+)\.log\.\d+(?:_{_TOKEN})?"
    rf"|(?P<native_group>[^._][^_]*)_{_TOKEN}_(?P<native_instant>\d+)_\d+\.(?:log|deletes)\.\w+"
)
_BASE = re.compile(rf"(?P<group>[^._][^_]*)_{_TOKEN}_(?P<instant>\d+)\.\w+")
# A bucket index overwrites the first eight digits of a file id with the bucket's number.
_BUCKET = re.compile(r"000\d{5}(?=-)")


class _Version(NamedTuple):
    instant: str
    is_log: bool
    file: File


def is_partition(listing: Listing) -> bool:
    return any(name.startswith(PARTITION_METADATA) or _parse(name) for name in listing.names)


def files_on_disk(listing: Listing) -> list[File]:
    return [file for file in map(File, listing.names, listing.sizes, listing.times) if _parse(file.name)]


def replaced_groups(timeline: Timeline, path: str) -> dict[str, float]:
    """The file ids that replace commits have retired in one partition, and when."""
    return {
        group: timeline.commits[instant].time
        for instant, replacement in timeline.replacements.items()
        for group in replacement.retired.get(path, ())
    }


def fold_partition(listing: Listing, path: str, timeline: Timeline, small_size: int) -> Contents:
    committed: dict[str, list[_Version]] = {}
    uncommitted: dict[str, list[File]] = {}
    for file in map(File, listing.names, listing.sizes, listing.times):
        if parsed := _parse(file.name):
            group, instant, is_log = parsed
            if _is_committed(instant, is_log, timeline):
                committed.setdefault(group, []).append(_Version(instant, is_log, file))
            else:
                uncommitted.setdefault(instant, []).append(file)

    replaced = replaced_groups(timeline, path)
    slices = {group: _live(versions, timeline) for group, versions in committed.items() if group not in replaced}
    rivals = {group: _rivals(versions, committed[group]) for group, versions in slices.items()}
    superseded: list[File] = []
    superseded_times = []
    for group, versions in committed.items():
        # The cleaner leaves a rival where it is.
        live_slice = {*slices.get(group, ()), *rivals.get(group, ())}
        if stale := [version for version in versions if version not in live_slice]:
            superseded += [version.file for version in stale]
            successors = (v.file.time for v in versions if not v.is_log and v.instant > min(stale).instant)
            superseded_times.append(replaced.get(group) or min(successors, default=max(stale).file.time))

    live = [version for versions in slices.values() for version in versions]
    files = [version.file for version in live]
    group_sizes = [sum(version.file.size for version in versions) for versions in slices.values()]
    small_groups = [size for size in group_sizes if size < small_size]
    buckets = Counter(match[0] for match in map(_BUCKET.match, slices) if match)
    bucketed = buckets.total() == len(slices)
    only_logs = bool(live) and all(version.is_log for version in live)
    return measure([file.size for file in files], [file.time for file in files], small_size)._replace(
        # Small-file findings judge file groups, since a group's logs are merged by compaction anyway.
        small_files=len(small_groups),
        small_size=sum(small_groups),
        buckets=len(buckets) if bucketed else 0,
        truncated=truncated(version.file for version in (*live, *chain(*rivals.values())) if not version.is_log),
        duplicates=duplicates_of(
            "hudi", ((slices[group][0].file, rival.file) for group, found in rivals.items() for rival in found)
        ),
        superseded=pile_of(superseded),
        groups=len(slices),
        state=FileGroups(
            log_files=sum(version.is_log for version in live),
            committed_at=min((_commit_time(v, timeline) for vs in committed.values() for v in vs), default=0.0),
            log_only_since=min(file.time for file in files) if only_logs else None,
            superseded_at=min(superseded_times, default=None),
            uncommitted=tuple((key, pile) for key, files in sorted(uncommitted.items()) if (pile := pile_of(files))),
            duplicate_buckets=tuple(sorted(bucket for bucket, groups in buckets.items() if bucketed and groups > 1)),
        ),
    )


def _parse(name: str) -> tuple[str, str, bool] | None:
    if log := _LOG.fullmatch(name):
        return log["group"] or log["native_group"], log["instant"] or log["native_instant"], True
    return (base["group"], base["instant"], False) if (base := _BASE.fullmatch(name)) else None


def _is_committed(instant: str, is_log: bool, timeline: Timeline) -> bool:
    if pending := timeline.pending.get(instant):
        # Older tables name a log after its slice, and a slice opens as soon as its compaction is planned.
        return is_log and pending.action == "compaction"
    return instant in timeline.commits or instant < timeline.start


def _live(versions: list[_Version], timeline: Timeline) -> list[_Version]:
    """The newest base file of one group, and the logs that it does not already hold."""
    bases = (version for version in versions if not version.is_log)
    base = max(bases, key=lambda v: (v.instant, v.file.size >= NEVER_LONG_ENOUGH, v.file.time), default=None)
    logs = [version for version in versions if version.is_log]
    if timeline.version >= COMPLETION_TIME_VERSION:
        # An archived log's completion time is not at hand, and its start is the best stand-in.
        commits = timeline.commits
        logs = [
            log
            for log in logs
            if not base or (commits[log.instant].completion if log.instant in commits else log.instant) >= base.instant
        ]
    else:
        newest = max((v.instant for v in versions if v.instant not in timeline.pending), default="")
        logs = [log for log in logs if log.instant >= newest]
        base = base if base and base.instant == newest else None
    return [base, *logs] if base else logs


def _rivals(live: list[_Version], versions: list[_Version]) -> list[_Version]:
    """The base files that other attempts of the live one's task left. A reader may pick any of them."""
    if not live or (base := live[0]).is_log:
        return []
    return [each for each in versions if each.instant == base.instant and not each.is_log and each != base]


def _commit_time(version: _Version, timeline: Timeline) -> float:
    commit = timeline.commits.get(version.instant)
    return commit.time if commit else version.file.time
