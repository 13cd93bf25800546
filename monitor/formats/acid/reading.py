"""A transactional table is in Hive's layout, with bases and deltas inside each partition."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from monitor.formats.acid import selection
from monitor.formats.acid.state import INSERT_ONLY, AcidDirectories, Delta
from monitor.formats.folders import Role, Rules
from monitor.formats.hive.reading import HiveReader
from monitor.formats.reading import Division, Subdirectory
from monitor.model.errors import ReadError
from monitor.model.facts import Listing, TableFacts
from monitor.model.names import is_hidden
from monitor.model.records import Definition, TableRecord, Uncommitted
from monitor.model.tables import Table

if TYPE_CHECKING:
    from monitor.model.metastore import Metastore


class AcidReader(HiveReader):
    name = "hive-acid"

    def is_declared(self, record: TableRecord, definition: Definition) -> bool:
        return record.parameter("transactional").lower() == "true"

    def define(self, record: TableRecord, definition: Definition) -> Definition:
        is_insert_only = record.parameter("transactional_properties").lower() == INSERT_ONLY
        return definition._replace(traits=frozenset({INSERT_ONLY})) if is_insert_only else definition

    def resembles(self, root: Listing) -> bool:
        names = [name for name, _ in root.directories if not is_hidden(name)]
        return all(map(selection.is_acid_directory, names)) and selection.look_transactional(names)

    def ask(self, metastore: "Metastore", table: Table, previous: object) -> object:
        try:
            return metastore.uncommitted(table.database, table.name)
        except ReadError:
            # An outage must not bring aborted writes to life.
            return previous if isinstance(previous, Uncommitted) else None

    def keepsake(self, facts: TableFacts) -> object:
        return facts.state

    def divide(self, names: Sequence[str], rules: Rules | None = None) -> Division | None:
        if not self._owns(names, rules):
            return None
        uncommitted = rules.state if rules and isinstance(rules.state, Uncommitted) else None
        base, deltas, obsolete = selection.select(names, uncommitted)
        # What was written before the table became transactional is in the base, once there is one.
        originals = [name for name in names if not selection.is_acid_directory(name)]
        roles = dict.fromkeys(obsolete, Role.SUPERSEDED) | dict.fromkeys(deltas, Role.NESTED)
        roles |= dict.fromkeys(originals, Role.SUPERSEDED if base else Role.NESTED)
        if base:
            roles[base] = Role.NESTED
        return Division(roles, supersedes_files=base is not None)

    def summarise(self, subdirectories: Sequence[Subdirectory]) -> AcidDirectories:
        live = [each for each in subdirectories if each.role is Role.NESTED and selection.is_acid_directory(each.name)]
        obsolete = [each for each in subdirectories if each.role is Role.SUPERSEDED]
        aborted = selection.not_replaced([each.name for each in obsolete], [each.name for each in live])
        return AcidDirectories(
            base_size=sum(each.size for each in live if selection.is_base(each.name)),
            deltas=tuple(sorted(Delta(_time(each), each.size) for each in live if not selection.is_base(each.name))),
            obsolete=len(obsolete) - len(aborted),
            obsolete_since=max((_time(each) for each in live if selection.is_compacted(each.name)), default=0.0),
            aborted=tuple(sorted(_time(each) for each in obsolete if each.name in aborted)),
        )

    def _owns(self, names: Sequence[str], rules: Rules | None) -> bool:
        if rules and rules.format == self.name:
            return any(map(selection.is_acid_directory, names))
        if rules and rules.keys is None:
            return selection.look_transactional(names)
        return any(map(selection.is_unmistakable, names))


def _time(subdirectory: Subdirectory) -> float:
    """An object store gives a directory no time."""
    return subdirectory.modified or subdirectory.last_write


READER = AcidReader()
