"""A Hudi table whose writes, compaction, archiving or cleaning have stopped."""

from collections.abc import Iterator
from functools import partial

from monitor.formats.hudi import procedures
from monitor.formats.hudi.state import FileGroups, Timeline, groups_of, timeline_of
from monitor.judge.checks import base
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.contents import combine_piles
from monitor.model.findings import Finding

finding = partial(Finding, "hudi-timeline")
# The files do not show which engine writes the table, so a setting is named for both.
WRITE = (
    "If its job is dead, the next write rolls it back. If not, see why the job cannot commit (in Flink, look at its "
    "checkpoints). Do not delete its files."
)
CLUSTERING = "Run the pending clustering, in the writer or with an offline job, or roll it back."
COMPACTION = (
    "Turn on compaction (Flink: compaction.async.enabled; Spark: hoodie.compact.inline), or run an offline compactor. "
    "Until then _ro queries miss these rows."
)
ARCHIVING = (
    "Archiving stops at the oldest pending instant or savepoint. Finish it, or remove it with Hudi's own tools and "
    "never by hand. See hoodie.keep.max.commits (Flink: archive.max_commits)."
)
CLEANER = "Turn the cleaner on (hoodie.clean.automatic; Flink: clean.async.enabled), and look for an old savepoint."
RIVALS = (
    "A failed or speculative task left one of them, and a reader that lists the directory may pick it. The commit's "
    "metadata names the right file: read it with `commit showfiles` in Hudi's CLI before you move the other away."
)
BUCKET = "Two writers raced, so keys may be duplicated. Stop one or add a lock provider, then repair the bucket."


def run(view: TableView) -> Iterator[Finding]:
    if timeline := timeline_of(view.facts):
        yield from _pending(view, timeline)
        yield from _backlog(view, timeline)
    for partition in view.partitions:
        groups, path = groups_of(partition.contents), partition.path or None
        if groups and groups.duplicate_buckets:
            message = f"bucket {int(groups.duplicate_buckets[0])} has more than one file group"
            yield finding("duplicate-bucket", "critical", path, message, BUCKET, {"buckets": groups.duplicate_buckets})
        if (rivals := partition.contents.duplicates) and view.now - rivals.newest > view.policy.quiet_period:
            message = f"{' and '.join(rivals.example)} are base files with one file id and instant"
            evidence = {"pairs": rivals.pairs, "example": rivals.example}
            yield finding("duplicate-base-file", view.aged("warning", rivals.newest), path, message, RIVALS, evidence)
        if groups and groups.log_only_since and view.now - groups.log_only_since > view.policy.compaction_overdue:
            message = f"only logs ({groups.log_files:,}) and no base file for {view.ago(groups.log_only_since)}"
            yield finding("log-only", "warning", path, message, COMPACTION, {"log_files": groups.log_files})


def _pending(view: TableView, timeline: Timeline) -> Iterator[Finding]:
    written = [item for groups in _groups(view) for item in groups.uncommitted]
    compactions = [each for each in timeline.pending.values() if each.action in ("compaction", "logcompaction")]
    if overdue := sorted(each for each in compactions if view.now - each.time > view.policy.compaction_overdue):
        message = f"{text.count(len(overdue), 'compaction')} pending, {overdue[0].id} for {view.ago(overdue[0].time)}"
        yield finding("compaction-pending", "warning", None, message, COMPACTION, {"instant": overdue[0].id})
    for instant in timeline.pending.values():
        # Flink keeps an instant open while it is idle, so only the files' age counts.
        pile = combine_piles(pile for key, pile in written if key == instant.id)
        if pile and instant not in compactions and view.now - pile.oldest > view.policy.stuck_after:
            files = text.count(pile.files, "data file")
            message = f"{instant.action} {instant.id} has had {files} pending for {view.ago(pile.oldest)}"
            advice = CLUSTERING if instant.action in ("clustering", "replacecommit") else WRITE
            yield finding(
                "write-pending", "warning", None, message, advice, {"instant": instant.id, "files": pile.files}
            )


def _backlog(view: TableView, timeline: Timeline) -> Iterator[Finding]:
    policy = view.policy
    if (commits := len(timeline.commits)) > policy.hudi_max_commits:
        message = f"{commits:,} completed commits in the active timeline"
        yield finding("long-timeline", "warning", None, message, ARCHIVING, {"commits": commits})
    times = [groups.superseded_at for groups in _groups(view)]
    oldest = min(filter(None, times), default=None)
    pile = combine_piles(partition.contents.superseded for partition in view.partitions)
    if oldest and pile:
        since = max(oldest, timeline.last_clean or 0)
        # The cleaner rightly keeps what the last few commits superseded, however old that gets.
        later_commits = sum(commit.time > since for commit in timeline.commits.values())
        if view.now - since > policy.hudi_clean_overdue and later_commits > policy.hudi_retained_commits:
            message = f"{text.size(pile.size)} in {pile.files:,} superseded files, and no clean for {view.ago(since)}"
            yield finding("clean-overdue", "warning", None, message, CLEANER, {"superseded_bytes": pile.size})


def _groups(view: TableView) -> list[FileGroups]:
    return [groups for partition in view.partitions if (groups := groups_of(partition.contents))]


_BEHIND: base.Summaries = {"warning": "is behind on Hudi's writes, compaction, archiving or cleaning"}
_DUPLICATED: base.Summaries = {"critical": "has two file groups in one bucket, so keys may be duplicated"}
_RIVALS: base.Summaries = {"warning": "has two base files in one file slice, so readers may pick the wrong one"}

CHECK = base.Check(
    "hudi-timeline",
    "Hudi's table services have fallen behind",
    run,
    (
        base.Reason("duplicate-bucket", _DUPLICATED, "page"),
        base.Reason("duplicate-base-file", _RIVALS, "page", measure="pairs"),
        base.Reason("write-pending", _BEHIND, "ticket", subject="instant"),
        base.Reason("compaction-pending", _BEHIND, "ticket", subject="instant", fix=procedures.compact),
        base.Reason("log-only", _BEHIND, "ticket", measure="log_files"),
        base.Reason("long-timeline", _BEHIND, "ticket", measure="commits"),
        base.Reason("clean-overdue", _BEHIND, "ticket", measure="superseded_bytes"),
    ),
    needs=(base.live_files,),
)
