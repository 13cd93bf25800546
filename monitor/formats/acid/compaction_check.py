"""A transactional table whose compactor or cleaner has fallen behind."""

from collections.abc import Iterator
from functools import partial

from monitor.formats.acid.state import directories_of, lightest_compaction
from monitor.judge.checks import base
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

COMPACT = "Run ALTER TABLE ... COMPACT '{}', and see in SHOW COMPACTIONS why the initiator or its workers did not."
CLEAN = (
    "An open transaction or lock usually blocks the cleaner: see SHOW TRANSACTIONS. In Hive 4, also check that "
    "hive.compactor.cleaner.on is true. Do not delete them by hand."
)
ABORTED = (
    "No query reads these rows, so find out why the writer's transactions abort. Then run ALTER TABLE ... COMPACT "
    "'major', after which Hive's cleaner removes the directories."
)


def run(view: TableView) -> Iterator[Finding]:
    policy = view.policy
    for partition in view.partitions:
        acid = directories_of(partition.contents)
        if not acid:
            continue
        finding = partial(Finding, "acid-compaction", severity="warning", partition=partition.path or None)
        evidence = {"deltas": len(acid.deltas), "base_bytes": acid.base_size, "obsolete_directories": acid.obsolete}
        if sum(view.now - delta.time > policy.stuck_after for delta in acid.deltas) > policy.acid_max_deltas:
            message = f"{len(acid.deltas):,} live deltas, the oldest from {view.ago(acid.deltas[0].time)} ago"
            advice = COMPACT.format(lightest_compaction(view.table))
            yield finding("too-many-deltas", message=message, advice=advice, evidence=evidence)
        overdue = sum(delta.size for delta in acid.deltas if view.now - delta.time > policy.compaction_overdue)
        if acid.base_size and overdue > policy.acid_max_delta_ratio * acid.base_size:
            message = f"old deltas of {text.size(overdue)} are {overdue / acid.base_size:.0%} of the base"
            yield finding("large-deltas", message=message, advice=COMPACT.format("major"), evidence=evidence)
        if acid.obsolete and acid.obsolete_since and view.now - acid.obsolete_since > policy.compaction_overdue:
            size = text.size(partition.contents.superseded.size if partition.contents.superseded else 0)
            message = (
                f"obsolete directories ({acid.obsolete:,}, {size}) not cleaned for {view.ago(acid.obsolete_since)}"
            )
            yield finding("obsolete-directories", message=message, advice=CLEAN, evidence=evidence)
        if sum(view.now - time > policy.compaction_overdue for time in acid.aborted) > policy.acid_max_deltas:
            message = f"{len(acid.aborted):,} aborted writes, the oldest from {view.ago(acid.aborted[0])} ago"
            counted = evidence | {"aborted_directories": len(acid.aborted)}
            yield finding("aborted-writes", message=message, advice=ABORTED, evidence=counted)


_BEHIND: base.Summaries = {"warning": "is behind on ACID compaction or cleaning"}

CHECK = base.Check(
    "acid-compaction",
    "Hive's compactor has fallen behind",
    run,
    (
        base.Reason("too-many-deltas", _BEHIND, "ticket", measure="deltas", merges=True),
        base.Reason("large-deltas", _BEHIND, "ticket", measure="deltas", merges=True),
        base.Reason("obsolete-directories", _BEHIND, "ticket", measure="obsolete_directories", merges=True),
        base.Reason("aborted-writes", _BEHIND, "ticket", measure="aborted_directories", merges=True),
    ),
)
