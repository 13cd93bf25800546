"""New files that one failed disk would destroy, in a table whose other files have more replicas."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step, hdfs_command
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.model.access_changes import few_replicas, written
from monitor.model.findings import Finding

ADVICE = "Correct dfs.replication in the job's own configuration. `monitor plan` prints the setrep."
UNLESS_STRIPED = ", unless they are erasure-coded, which this listing does not show"
RISK = "the files will take more space, which a quota may not allow"


def run(view: TableView) -> Iterator[Finding]:
    for partition, usual in few_replicas(view.facts, view.policy.history_after):
        doubt = UNLESS_STRIPED if any(each.may_be_striped for each in partition.contents.access) else ""
        yield Finding(
            "replication",
            "one-replica",
            view.aged("warning", written(partition)),
            partition.path or None,
            f"new files have one replica, where {usual} are usual, so one failed disk loses them{doubt}",
            ADVICE,
            {"usual_replicas": usual},
        )


def _raise(planner: Planner, finding: Finding) -> Iterator[Step]:
    if partition := planner.partition_of(finding):
        # The command reaches every file of the partition, and must lower none.
        replicas = max(int(str(finding.evidence["usual_replicas"])), *(a.replicas for a in partition.contents.access))
        command = hdfs_command(f"-setrep {replicas}", planner.location_of(partition))
        yield planner.step(finding.partition, finding.message, shell=[command], risk=RISK)


def _replicas(view: TableView) -> str | None:
    written_ones = [each.contents for each in view.partitions if each.contents.files]
    is_known = any(access.replicas for each in written_ones for access in each.access)
    return None if is_known or not written_ones else "this storage gives no replication for its files"


CHECK = base.Check(
    "replication",
    "New files have a single replica",
    run,
    (base.Reason("one-replica", {"warning": "has new files with a single replica"}, "page", fix=_raise),),
    Scope.DIRECTORIES,
    (_replicas,),
)
