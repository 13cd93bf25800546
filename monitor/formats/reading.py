"""The half of a format that finds its tables and reads them. Workers load it, so its imports must stay light."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from monitor.formats.folders import Folder, Role, Rules
from monitor.model.facts import Listing, TableFacts, Unread
from monitor.model.location import Location
from monitor.model.records import Definition, TableRecord
from monitor.model.tables import Table

if TYPE_CHECKING:
    from monitor.config.policy import Policy
    from monitor.model.metastore import Metastore
    from monitor.storage.interface import Storage
    from monitor.storage.workers.mapper import Mapper


class Opening(NamedTuple):
    """What a format read at a table's root, before any other directory was listed."""

    state: object = None
    unread: tuple[Unread, ...] = ()
    # It cannot tell which files are live.
    on_disk: bool = False


class Division(NamedTuple):
    """Which of a partition's subdirectories are live."""

    roles: Mapping[str, Role]
    # The files that lie in the partition's own directory are no longer read.
    supersedes_files: bool


class Subdirectory(NamedTuple):
    """One directory of a partition, with the totals of the live files below it."""

    name: str
    role: Role
    modified: float
    size: int
    last_write: float


class Inquiry(NamedTuple):
    """A table that is asked which files it uses."""

    table: Table
    # Its root, and then any partitions outside that.
    holdings: Sequence[Location]
    # What a scan has just seen of it, which spares opening the same files again.
    scanned: TableFacts | None
    now: float


class Visit(Protocol):
    """One scan of one table."""

    table: Table
    policy: "Policy"
    now: float
    # Runs tasks in the workers, in batches, under the deadline and the rate limit.
    pool: "Mapper"
    opening: Opening
    previous: TableFacts | None

    def current_table(self) -> Table:
        """Ask the Metastore for the definition again. The scan ends if the table has been dropped or moved."""

    def walk(self, state: object = None) -> TableFacts:
        """Fold every directory, and match the partitions with the Metastore's. `state` replaces the opening's."""

    def wake(self) -> bool:
        """Have the next walk list the directories of old periods too. Returns False if none has rested."""


class Reader(ABC):
    name: str
    # Whether the Metastore should list its partitions. "tracked" leaves that to the engine that defined the table.
    registers: Literal["always", "tracked", "never"] = "tracked"
    # Whether it registers one location under several table names.
    has_aliases = False
    # Whether its directories follow the table's partition keys.
    follows_keys = False
    # A pattern for the path, under a table's root, of a file that only this format writes.
    signature: str | None = None
    # The directories in a table's root whose files the monitor opens. A read there is no sign that anyone uses it.
    opened_directories: frozenset[str] = frozenset()

    def is_declared(self, record: TableRecord, definition: Definition) -> bool:
        """Whether a Metastore record names this format."""
        labels = record.parameter("table_type"), record.parameter("connector"), definition.provider.rpartition(".")[2]
        # The dots keep a format whose name is also a word from matching other classes.
        classes = f"{record.parameter('storage_handler')} {record.input_format}".lower()
        return self.name in map(str.lower, labels) or f".{self.name}." in classes

    def define(self, record: TableRecord, definition: Definition) -> Definition:
        return definition

    def is_on_disk(self, root: Listing, list_child: Callable[[str], Listing]) -> bool:
        """Whether its own metadata lies in this directory."""
        return False

    def resembles(self, root: Listing) -> bool:
        """Whether a directory with no metadata looks like one of its tables."""
        return False

    def ask(self, metastore: "Metastore", table: Table, previous: object) -> object:
        """The state that only the Metastore holds, read before any listing. `previous` is as for `open`."""
        return None

    def open(self, storage: "Storage", path: str, root: Listing, previous: object) -> Opening:
        """Runs in a worker. `previous` is what `keepsake` made of the last scan."""
        return Opening()

    def places_elsewhere(self, pool: "Mapper", inquiry: Inquiry) -> set[Location]:
        """The directories outside its root in which its metadata names files. Raises ReadError if that is unknown."""
        return set()

    def keepsake(self, facts: TableFacts) -> object:
        """What `open` needs of the last scan, to spare reading it again."""
        return None

    def read(self, visit: Visit) -> TableFacts:
        """Produce the table's partitions. A format that lists them in its metadata reads that through the pool."""
        return visit.walk()

    @abstractmethod
    def fold(self, listing: Listing, path: str, role: Role, rules: Rules) -> Folder:
        """Runs in a worker, on each directory of the walk except staging."""

    def version_of(self, path: str, state: object) -> Hashable:
        """A value that changes whenever `fold` would make something else of the same listing."""
        return None

    def divide(self, names: Sequence[str], rules: Rules | None = None) -> Division | None:
        """For a format that shows only in the subdirectories of a partition. None if these are not its own."""
        return None

    def summarise(self, subdirectories: Sequence[Subdirectory]) -> object:
        """The state of a partition that it has divided."""
        return None
