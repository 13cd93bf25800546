"""Moves that never overwrite: `hdfs dfs -mv` refuses a name that is taken."""

from collections.abc import Iterator, Sequence

from monitor.judge.fixes import statements
from monitor.judge.fixes.planner import SHORTEST_LEFTOVER_AGE, Planner, Step, hdfs_command
from monitor.judge.fixes.quoting import glob, shell_word
from monitor.judge.fixes.targets import REWRITE, Target
from monitor.judge.view.table import PartitionView
from monitor.model.findings import Finding
from monitor.model.location import Location
from monitor.model.partitions import identity_of

# Under the table's root. Readers pass over a name that begins with an underscore.
SET_ASIDE = "_set_aside"
SET_ASIDE_RISK = f"queries will lack the rows of these files, which go to {SET_ASIDE}, until you load them again"
PUBLISHES = "queries will see these rows; make sure that the load finished, and that its job is corrected"


def set_aside(planner: Planner, finding: Finding, patterns: Sequence[str], sources: Sequence[Location]) -> Step:
    """`patterns` are Hadoop's, and match nothing outside the `sources`."""
    destination = planner.root.child(f"{SET_ASIDE}/{finding.partition or ''}".rstrip("/"))
    line = f"hdfs dfs -mkdir -p {shell_word(str(destination))} && {_move(patterns, destination)}"
    targets = [_target(planner, each) for each in sources]
    return planner.step(finding.partition, finding.message, shell=[line], risk=SET_ASIDE_RISK, destroys=targets)


def move_up(planner: Planner, finding: Finding, directory: Location, destination: Location) -> Step:
    """Move what readers should see from a directory into one above it."""
    line = _move([f"{glob(directory)}/[^_.]*"], destination)
    targets = [_target(planner, directory)]
    return planner.step(finding.partition, finding.message, shell=[line], risk=PUBLISHES, destroys=targets)


def rename(planner: Planner, finding: Finding, partition: PartitionView, name: str | None) -> Iterator[Step]:
    """Give a partition its right name, if no other has that."""
    view, location = planner.view, planner.location_of(partition)
    taken = [*(each.name for each in view.partitions), *(each.name for each in view.facts.missing)]
    integers = view.table.integer_keys
    if not name or view.facts.unread or identity_of(name, integers) in {identity_of(each, integers) for each in taken}:
        return
    targets = [_target(planner, location)]
    if partition.facts.registered_as:  # In a managed table, this moves the directory too.
        sql = [statements.rename_partition(planner.dialect, view.table, partition.name, name)]
        yield planner.step(finding.partition, finding.message, sql, risk=PUBLISHES, destroys=targets)
        return
    destination = planner.root.child(name)
    commands = [
        # A directory that is moved to an existing one would go inside it.
        f"! {hdfs_command('-test -e', destination)}",
        f"hdfs dfs -mkdir -p {shell_word(str(destination.parent))}",
        f"{hdfs_command('-mv', location)} {shell_word(glob(destination))}",
    ]
    yield planner.step(
        finding.partition, finding.message, shell=[" && ".join(commands)], risk=PUBLISHES, destroys=targets
    )


def _move(patterns: Sequence[str], directory: Location) -> str:
    return " ".join(["hdfs dfs -mv", *map(shell_word, patterns), shell_word(glob(directory))])


def _target(planner: Planner, location: Location) -> Target:
    return planner.target(location, REWRITE, max(planner.view.policy.quiet_period, SHORTEST_LEFTOVER_AGE))
