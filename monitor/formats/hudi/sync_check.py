"""Hudi's partitions and the Metastore's disagree. The sync time alone says nothing, so it is not read."""

from collections.abc import Iterator
from functools import partial

from monitor.formats.hudi.state import groups_of, timeline_of
from monitor.judge.checks import base
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

finding = partial(Finding, "hudi-sync")
FULL_SYNC = (
    "An incremental sync only looks at new commits, so run a full Hive sync "
    "(hoodie.datasource.meta.sync.incremental=false, or unset the table's last_commit_time_sync)."
)


def run(view: TableView) -> Iterator[Finding]:
    timeline, tables = timeline_of(view.facts), view.table.registers_in
    if not timeline or not tables:
        return
    grace = view.policy.hudi_sync_grace
    last_replace = max((timeline.commits[instant].time for instant in timeline.replacements), default=0.0)
    drops_are_due = view.now - last_replace > grace
    for partition in view.partitions:
        contents, listed_in = partition.contents, partition.facts.registered_in
        groups = groups_of(contents)
        if not partition.path or not groups:
            continue
        if not contents.files:
            retired_at = groups.superseded_at
            if listed_in and retired_at and view.now - retired_at > grace:
                message = "Hudi has dropped it, and the Metastore still lists it"
                yield finding("dropped-partition", "warning", partition.path, message, FULL_SYNC, {"tables": listed_in})
        elif len(listed_in) < len(tables) and view.now - groups.committed_at > grace:
            lacking = [table for table in tables if table not in listed_in]
            data = f"{text.count(contents.files, 'file')} committed {view.ago(groups.committed_at)} ago"
            evidence = {"missing_from": lacking, "committed": groups.committed_at}
            if listed_in:
                message = f"{data}: {', '.join(listed_in)} lists it, and {', '.join(lacking)} does not"
                yield finding("views-disagree", "warning", partition.path, message, FULL_SYNC, evidence)
            else:
                message = f"{data} that queries cannot see: not in the Metastore"
                yield finding("unsynced-partition", "critical", partition.path, message, FULL_SYNC, evidence)
    for missing in view.facts.missing if drops_are_due else ():
        if missing.name:
            path, evidence = missing.path(view.table.location), {"location": str(missing.location)}
            message = "the Metastore lists it, and Hudi has no such partition"
            yield finding("dropped-partition", "warning", path, message, FULL_SYNC, evidence)


_DISAGREE: base.Summaries = {"warning": "has partitions on which Hudi and the Metastore disagree"}

CHECK = base.Check(
    "hudi-sync",
    "Hudi and the Metastore disagree",
    run,
    (
        base.Reason(
            "unsynced-partition", {"critical": "has Hudi partitions that the Metastore lacks"}, "page", lack="missing"
        ),
        base.Reason("views-disagree", _DISAGREE, "page"),
        base.Reason("dropped-partition", _DISAGREE, "page"),
    ),
    needs=(base.metastore, base.live_files),
    before="missing-success",
)
