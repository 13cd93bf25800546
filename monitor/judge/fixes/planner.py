"""Collects the steps that would fix one table, and what had to be left out."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from monitor.judge.fixes import trash
from monitor.judge.fixes.markers import Restoration
from monitor.judge.fixes.quoting import UnspellableError, glob, shell_word
from monitor.judge.fixes.statements import Dialect
from monitor.judge.fixes.targets import LEFTOVER, Rule, Target, Withheld
from monitor.judge.view.table import PartitionView, TableView
from monitor.model.findings import Finding
from monitor.model.location import Location
from monitor.model.text import MINUTE

INCOMPLETE = "downstream jobs will take the partition as complete, and it may not be"
WITHHELD = "withheld: "
# The graces that make a file a leftover can be set to seconds, and a removal must not follow them there.
SHORTEST_LEFTOVER_AGE = 30 * MINUTE

Kind = Literal["repair", "compaction", "maintenance"]


class WithheldError(Exception):
    """The table's own state forbids a step."""

    def __init__(self, kind: Kind, reason: str) -> None:
        self.kind, self.reason = kind, reason


class Step(NamedTuple):
    table: str
    partition: str | None
    summary: str
    sql: Sequence[str] = ()
    shell: Sequence[str] = ()
    # A step with a risk is printed commented out.
    risk: str | None = None
    # Set for a compaction.
    removes_files: int = 0
    rewrites_bytes: int = 0
    # It is one of the format's own services, and runs after the compactions.
    maintains: bool = False
    # Set where the compaction is an INSERT OVERWRITE of this partition.
    overwrites: PartitionView | None = None
    # The files that it removes or replaces. It is printed only if nothing uses them.
    destroys: Sequence[Target] = ()
    # It drops partitions from the Metastore.
    unregisters: bool = False
    # In one script, this stands for `shell`, which would also run after a guard had stopped the overwrite.
    restoration: Restoration | None = None

    @property
    def kind(self) -> Kind:
        return "compaction" if self.removes_files else "maintenance" if self.maintains else "repair"


class Omission(NamedTuple):
    """Something wrong that the script does not fix."""

    table: str
    partition: str | None
    check: str
    reason: str
    # What a compaction that is left out would have done.
    removes_files: int = 0
    rewrites_bytes: int = 0


class Planner:
    def __init__(self, view: TableView, root: Location, dialect: Dialect) -> None:
        self.view, self.root, self.dialect = view, root, dialect
        self.partitions = {partition.path: partition for partition in view.partitions}
        self.step = partial(Step, view.table.full_name)
        # The partitions that the plan's own steps register.
        self.added: set[str] = set()
        self.steps: list[Step] = []
        # Set where only the first steps will be shown, so that costly ones after them need not be made.
        self.enough: int | None = None
        self.omissions: list[Omission] = []
        self.withheld: list[Withheld] = []

    def attempt(self, partition: str | None, check: str, steps: Iterator[Step], otherwise: str = "") -> None:
        """Take the steps. If there are none, `otherwise` says what to do by hand."""
        try:
            found = list(steps)
        except WithheldError as error:
            self.withheld.append(Withheld(error.kind, self.root, self.view.table.full_name, error.reason))
            found, otherwise = [], f"{WITHHELD}{error.reason}"
        except UnspellableError as error:
            found, otherwise = [], str(error)
        # One step for the whole table can serve many findings.
        self.steps += [step for step in found if step.partition or step not in self.steps]
        if not found and otherwise:
            self.omit(partition, check, otherwise)

    def omit(self, partition: str | None, check: str, reason: str, files: int = 0, size: int = 0) -> None:
        self.omissions.append(Omission(self.view.table.full_name, partition, check, reason, files, size))

    def partition_of(self, finding: Finding) -> PartitionView | None:
        return self.partitions.get(finding.partition or "")

    def location_of(self, partition: PartitionView) -> Location:
        return partition.facts.location or self.root.child(partition.path)

    def marker_of(self, partition: PartitionView) -> Location:
        return self.location_of(partition).child(self.view.options.marker)

    def mark_command(self, partition: PartitionView) -> str:
        return hdfs_command("-touchz", self.marker_of(partition))

    def target(self, location: Location, rule: Rule, quiet: float = 0.0) -> Target:
        return Target(location, rule, quiet, self.view.table.full_names)

    def removal(self, finding: Finding, summary: str, locations: Sequence[Location], quiet: float, risk: str) -> Step:
        """The step that moves leftovers to the trash, if they have been left alone for the `quiet` time."""
        targets = [self.target(each, LEFTOVER, max(quiet, SHORTEST_LEFTOVER_AGE)) for each in locations]
        lines = [trash.removal([each]) for each in locations]
        return self.step(finding.partition, summary, shell=lines, risk=risk, destroys=targets)


# The steps that mend one finding.
Fix = Callable[[Planner, Finding], Iterator[Step]]


def hdfs_command(command: str, location: Location) -> str:
    return f"hdfs dfs {command} {shell_word(glob(location))}"
