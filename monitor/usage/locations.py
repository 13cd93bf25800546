"""Every place that the Metastore points at, in any database, whatever the targets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from monitor.catalog.definitions import table_from
from monitor.catalog.inventory import TABLES_PER_CALL, default_filesystem
from monitor.catalog.views import tables_read_by
from monitor.config.settings import Settings
from monitor.model.batches import batches
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.location import Location, fixed_part
from monitor.model.metastore import PARTITIONS_PER_CALL, Metastore
from monitor.model.records import TableRecord
from monitor.model.tables import Table
from monitor.model.text import DAY
from monitor.storage.places import Resolve, resolver

# A property can hold several paths, between commas or inside JSON.
_PATH_IN_TEXT = re.compile(r"""(?:^|(?<=[,"\s]))(?:[a-zA-Z][\w+.-]*:)?/[^,"]+""")
_NOT_PATHS = re.compile(r"comment|.*\.(comment|delim)|.*schema.*\.part\.\d+|input\.regex|serialization\..*")
_PATH_IN_VIEW = re.compile(r"\.`((?:[a-zA-Z][\w+.-]*:)?/[^`]+)`")
_ANY_HDFS = Location("hdfs", "", "/")


@dataclass
class Locations:
    """Viewfs mounts are followed in all of these."""

    tables: list[Table] = field(default_factory=list)
    # By table name. Where its files lie: its root first, then any partitions outside that.
    holdings: dict[str, list[Location]] = field(default_factory=dict)
    # By table name. Other paths in its definition.
    mentions: dict[str, set[Location]] = field(default_factory=dict)
    # By table name. The directories outside its root in which its manifests name files.
    references: dict[str, set[Location]] = field(default_factory=dict)
    # By table name. A view that selects from it.
    views: dict[str, str] = field(default_factory=dict)
    # By table name. When a partition was last registered in it.
    extended_at: dict[str, float] = field(default_factory=dict)
    # The tables of other catalogs, by their names with the catalog's.
    foreign: dict[str, Table] = field(default_factory=dict)
    databases: dict[str, Location | None] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    is_from_metastore: bool = False

    def uses(self) -> Iterator[tuple[str, Location]]:
        for by_table in (self.holdings, self.mentions, self.references):
            yield from ((name, location) for name, locations in by_table.items() for location in locations)

    def add_catalog(self, catalog: str, other: "Locations") -> None:
        """Its tables are not audited or grouped, but what they point at is in use."""
        for name, location in other.uses():
            self.mentions.setdefault(f"{catalog}.{name}", set()).add(location)
        self.foreign |= {f"{catalog}.{table.full_name}": table for table in other.tables}
        self.views = {name: f"{catalog}.{view}" for name, view in other.views.items()} | self.views
        self.databases |= {f"{catalog}.{name}": location for name, location in other.databases.items()}
        self.errors += [f"catalog {catalog}: {error}" for error in other.errors]

    def unresolved(self) -> tuple[str, Location] | None:
        """A table that lies behind a mount that cannot be followed, and so could be anywhere."""
        return next(((name, location) for name, location in self.uses() if location.scheme == "viewfs"), None)


def locations_of(tables: Iterable[Table], resolve: Resolve) -> Locations:
    """With no Metastore, all that is known is where tables were found."""
    found = [table for table in tables if table.location]
    return Locations(found, {table.full_name: [resolve(table.location)] for table in found if table.location})


def read_locations(metastore: Metastore, settings: Settings) -> Locations:
    reader = _Reader(metastore, settings)
    # A table that is renamed during the first pass has neither name there, so a second pass picks up new names.
    for _ in range(2):
        reader.read_new_tables()
    reader.found.errors = list(dict.fromkeys(reader.found.errors))
    return reader.found


class _Reader:
    def __init__(self, metastore: Metastore, settings: Settings) -> None:
        self._metastore, self._default = metastore, default_filesystem(settings)
        self._resolve, self._policy_for = resolver(settings.site), settings.policy_for
        self._seen: set[tuple[str, str]] = set()
        self.found = Locations(is_from_metastore=True)

    def read_new_tables(self) -> None:
        try:
            databases = self._metastore.databases()
        except ReadError as error:
            self.found.errors.append(str(error))
            return
        for database in databases:
            try:
                if database not in self.found.databases:
                    location = self._metastore.database_location(database)
                    self.found.databases[database] = self._place(location) if location else None
                names = [name for name in self._metastore.table_names(database) if (database, name) not in self._seen]
            except ReadError as error:
                self._failed(f"database {database}", error)
                continue
            self._seen.update((database, name) for name in names)
            for batch in batches(names, TABLES_PER_CALL):
                self._read_tables(database, batch)

    def _read_tables(self, database: str, names: list[str]) -> None:
        try:
            records = self._metastore.tables(database, names)
        except ReadError as error:
            if len(names) == 1 or self._metastore.down:
                self._failed(f"{database}.{names[0]}", error)
            else:  # One bad table fails its whole batch.
                for name in names:
                    self._read_tables(database, [name])
            return
        for record in records:
            self._add(record)
        # A server that hides what this user may not see gives its name, but not its definition.
        if missing := set(names) - {record.name for record in records}:
            try:
                hidden = sorted(missing.intersection(self._metastore.table_names(database)))
                self.found.errors += [f"{database}.{name}: the Metastore withholds its definition" for name in hidden]
            except ReadError as error:
                self._failed(f"database {database}", error)

    def _add(self, record: TableRecord) -> None:
        table = table_from(record, self._default)
        self.found.tables.append(replace(table, labels=self._policy_for(table.full_name).labels_in(record)))
        base = Location.parse(record.location or "/", self._default or _ANY_HDFS)
        holdings = self.found.holdings[table.full_name] = [self._resolve(table.location)] if table.location else []
        mentioned = {self._place(text, base) for text in _paths_in(record)}
        # A path above the table's own root is its catalog's warehouse, which holds every other table too.
        self.found.mentions[table.full_name] = mentioned.difference(holdings[0].ancestors if holdings else ())
        self.found.views |= dict.fromkeys(tables_read_by(record), table.full_name)
        if record.partition_keys:
            self._add_partitions(record, table.full_name, base)

    def _add_partitions(self, record: TableRecord, name: str, base: Location) -> None:
        holdings = self.found.holdings[name]
        try:
            for names in batches(self._metastore.partition_names(record.database, record.name), PARTITIONS_PER_CALL):
                partitions = self._metastore.partitions(record.database, record.name, names)
                places = [self._place(each.location, base) for each in partitions if each.location]
                holdings += [place for place in places if not holdings or place.relative_to(holdings[0]) is None]
                # A catalog that is migrated registers a table and its partitions anew, which is no use of them.
                added = [each.created for each in partitions if each.created > record.created + DAY]
                self.found.extended_at[name] = max([self.found.extended_at.get(name, 0.0), *added])
        except ReadError as error:
            self._failed(f"the partitions of {name}", error)

    def _place(self, text: str, base: Location | None = None) -> Location:
        return self._resolve(Location.parse(text, self._default or base))

    def _failed(self, subject: str, error: ReadError) -> None:
        if not isinstance(error, NotFoundError):
            self.found.errors.append(str(error) if self._metastore.down else f"{subject}: {error}")


def _paths_in(record: TableRecord) -> Iterator[str]:
    """Engines keep locations in properties of many names, so any value that looks like a path counts."""
    if record.location:
        yield record.location
    # Spark lets a view select from a path, as in parquet.`hdfs://...`.
    yield from map(fixed_part, _PATH_IN_VIEW.findall(record.view_text))
    for name, value in (*record.parameters.items(), *record.serde_parameters.items()):
        if not _NOT_PATHS.fullmatch(name):
            whole = [value] if _PATH_IN_TEXT.match(value) else []  # A name may itself hold a comma.
            for text in whole + _PATH_IN_TEXT.findall(value):
                yield from (each for each in (text, fixed_part(text)) if each.strip("/"))
