"""A new partition whose owner or mode shuts out those who can read its siblings."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step, hdfs_command
from monitor.judge.fixes.quoting import UnspellableError, shell_word
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.model.access import Access
from monitor.model.access_changes import Reader, ShutOut, shut_out, written
from monitor.model.findings import Finding

ADVICE = (
    "Find which user or umask the job ran with, and correct it. `monitor plan` prints the chmod. If Ranger or the like "
    "grants access here, silence this check."
)
RISK = "lets these readers in; ask the owner whether the partition was closed on purpose"


def run(view: TableView) -> Iterator[Finding | base.NotJudged]:
    for found in view.derived(_shut_out).values():
        partition, barrier = found.partition, _certain_barrier(found)
        if not barrier:
            yield base.NotJudged("not judged: a new partition's mode differs, and an ACL may let its readers in")
            continue
        what = "a directory" if barrier.is_directory else "a file"
        yield Finding(
            "permissions",
            "readers-shut-out",
            view.aged("critical", written(partition)),
            partition.path,
            f"{_who(found.reader)} can read {found.sibling.path}, but not this: it has {what} of "
            f"{barrier.owner}:{barrier.group} with mode {barrier.mode:03o}",
            ADVICE,
            {"owner": barrier.owner, "group": barrier.group, "mode": f"{barrier.mode:03o}", "like": found.sibling.path},
        )


def _shut_out(view: TableView) -> dict[str, ShutOut]:
    return {each.partition.path: each for each in shut_out(view.facts, view.policy.history_after)}


def _certain_barrier(found: ShutOut) -> Access | None:
    """With an ACL, the group's bits are only a mask, and say nothing of who can read."""
    sibling = (*found.sibling.access, *found.sibling.contents.access)
    if found.reader.kind == "group" and any(each.has_acl for each in sibling):
        return None
    return next((each for each in found.barriers if each.has_acl is False), None)


def _who(reader: Reader) -> str:
    return "everyone" if reader.kind == "everyone" else f"the {reader.kind} {reader.name}"


def _let_in(planner: Planner, finding: Finding) -> Iterator[Step]:
    # A finding can be kept from an earlier scan.
    if not (found := planner.view.derived(_shut_out).get(finding.partition or "")):
        return
    partition, reader = found.partition, found.reader
    if reader.name.startswith("-"):
        raise UnspellableError("the name of the user or group would be read as an option")
    levels = partition.path.split("/")
    # The upper levels hold other partitions too, so only they themselves are changed.
    places = [
        ("", planner.root.child("/".join(levels[: depth + 1])))
        for depth, access in enumerate(partition.access[:-1])
        if access in found.barriers
    ]
    places.append((" -R", partition.location or planner.root.child(partition.path)))
    commands = []
    for flag, location in places:
        if reader.kind == "group" and any(each.group != reader.name for each in found.barriers):
            commands.append(hdfs_command(f"-chgrp{flag} {shell_word(reader.name)}", location))
        if reader.kind == "user" and any(each.owner != reader.name for each in found.barriers):
            commands.append(hdfs_command(f"-chown{flag} {shell_word(reader.name)}", location))
        who = {"everyone": "a", "group": "g", "user": "u"}[reader.kind]
        commands.append(hdfs_command(f"-chmod{flag} {who}+rX", location))
    yield planner.step(partition.path, finding.message, shell=[" && ".join(commands)], risk=RISK)


def _modes(view: TableView) -> str | None:
    written_ones = (each.contents for each in view.partitions if each.contents.files)
    newest = next(written_ones, None)
    return "this storage driver gives no owners or modes" if newest and not newest.access else None


CHECK = base.Check(
    "permissions",
    "Readers are shut out of a new partition",
    run,
    (
        base.Reason(
            "readers-shut-out", {"critical": "has a partition that its readers may not open"}, "page", fix=_let_in
        ),
    ),
    Scope.DIRECTORIES,
    (_modes,),
)
