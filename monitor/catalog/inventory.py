"""Resolves the targets to a list of tables."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from monitor.catalog import discovery
from monitor.catalog.definitions import merge_aliases, table_from
from monitor.config.globs import Globs
from monitor.config.settings import Settings
from monitor.config.spelling import suggestion
from monitor.model.batches import batches
from monitor.model.errors import NotFoundError, ReadError, SkippedError, UsageError
from monitor.model.location import Location
from monitor.model.metastore import Metastore
from monitor.model.records import TableRecord
from monitor.model.tables import Table
from monitor.storage.places import resolver
from monitor.storage.workers.pool import Pool

TABLES_PER_CALL = 100


@dataclass(frozen=True)
class Inventory:
    tables: list[Table]
    errors: list[str]
    # Where tables that only their directories made known were last time, and nothing is now.
    vanished: set[Location]
    # Those that exist, and that belong to another shard or that the settings leave out.
    others: list[Table]


def split_targets(settings: Settings, has_metastore: bool) -> tuple[list[str], list[Location]]:
    """The globs and the paths. With a Metastore and no target, every table."""
    folder = settings.metastore.conf_dir
    other_way = f"a hive-site.xml that names one, which {folder} lacks" if folder else "HIVE_CONF_DIR"
    if not settings.targets and not has_metastore:
        raise UsageError(f"nothing to audit: give a path, or --metastore thrift://HOST:9083, or {other_way}")
    globs, paths = [], []
    for target in settings.targets or ("*.*",):
        if target.startswith("thrift://"):
            raise UsageError(f"{target} is a Metastore; pass it as --metastore {target}")
        if re.match(r"[a-zA-Z][\w+.-]*:/", target):
            paths.append(Location.parse(target, default_filesystem(settings)))
        elif "/" in target or target in (".", "..") or (not has_metastore and Path(target).is_dir()):
            expanded = os.path.expanduser(target)  # noqa: PTH111 -- Path's raises on an unknown user.
            paths.append(Location.parse(str(Path(expanded).absolute())))
        elif "," in target:
            raise UsageError(f"{target!r} is several targets; separate them with spaces, or in YAML write a list")
        elif has_metastore:
            globs.append(target)
        else:
            raise UsageError(f"{target!r} is not a folder, and a table name needs --metastore or {other_way}")
    return globs, paths


def default_filesystem(settings: Settings) -> Location | None:
    uri = settings.site.get("fs.defaultFS") or settings.site.get("fs.default.name")
    return Location.parse(uri) if uri else None


def _meant(glob: str, choices: list[str]) -> str:
    return suggestion(glob, set(choices) - {glob}) or ("" if "." in glob else "; a table is named like db.table")


class Catalog:
    """Remembers its last answers, so that an outage does not read as every table being dropped."""

    def __init__(
        self, settings: Settings, metastore: Metastore | None, pool: Pool, known: Iterable[Table] = ()
    ) -> None:
        """`known` is what was found before a reload or a restart, and stands for the last answers."""
        self._settings, self._metastore, self._pool = settings, metastore, pool
        self._globs, self._paths = split_targets(settings, has_metastore=metastore is not None)
        self.resolve = resolver(settings.site)
        self._targets, self._excluded = Globs(self._globs), Globs(settings.exclude)
        self._chosen = Globs(settings.chosen)
        self._databases = Globs(glob.partition(".")[0] for glob in self._globs)
        self._by_database: dict[str, list[Table]] = {}
        # A target -> the table roots under it, with their directories' times.
        self._by_path: dict[Location, dict[Location, float]] = {top: {} for top in self._paths}
        self._defined: dict[Location | None, Table] = {}
        for table in known:
            self._remember(table)

    def covers(self, table: Table) -> bool:
        """Whether the settings would take this table, if it existed."""
        name = table.full_name
        is_targeted = self._is_named(table) or self._tops_above(table)
        return bool(is_targeted) and not self._is_excluded(name) and self._settings.scan.owns(name)

    def inventory(self) -> Inventory:
        errors: list[str] = []
        unmatched: list[str] = []
        named = self._named(self._metastore, errors, unmatched) if self._metastore and self._globs else []
        found, vanished = self._discovered(errors, unmatched)
        places = {self._place(table) for table in named}
        tables = {table.full_name: table for table in found if self._place(table) not in places}
        tables |= {table.full_name: table for table in named}
        included = [table for name, table in sorted(tables.items()) if not self._is_excluded(name)]
        unmatched += [f"no table matches {glob!r}{_meant(glob, list(tables))}" for glob in self._chosen.idle(tables)]
        if not (included or errors or unmatched):
            unmatched.append("no tables to audit: every one is excluded" if tables else "no tables to audit")
        # A table whose definition could not be read may have the labels.
        selected = [table for table in included if table.error or self._settings.selects(table)]
        if included and not selected and not errors:
            unmatched.append(f"no table has the labels {', '.join(self._settings.select_labels)}")
        owned = [table for table in selected if self._settings.scan.owns(table.full_name)]
        names = {table.full_name for table in owned}
        return Inventory(
            owned, errors + unmatched, vanished, [each for name, each in tables.items() if name not in names]
        )

    def current(self, table: Table) -> Table | None:
        """Read one definition again. None if the table has been dropped."""
        if not self._metastore or table.origin == "path":
            return None
        return next(iter(self._define(self._metastore, table.database, [table.name])), None)

    def _place(self, table: Table) -> Location | None:
        return table.location and self.resolve(table.location).canonical

    def _located(self, table: Table) -> Table:
        place = table.location and self.resolve(table.location)
        if place and place.scheme in self._settings.scan.skip_schemes and not table.skip_reason:
            table = replace(table, skip_reason=str(SkippedError(place.scheme)))
        return replace(table, resolved=None if place == table.location else place)

    def _remember(self, table: Table) -> None:
        if self._is_named(table):
            self._by_database.setdefault(table.database, []).append(table)
        elif table.location:
            for top in self._tops_above(table):
                self._by_path[top][table.location] = 0.0
            if self._metastore and table.origin != "path":
                self._defined[self._place(table)] = table

    def _is_named(self, table: Table) -> bool:
        return table.origin != "path" and self._is_wanted(table.full_name)

    def _tops_above(self, table: Table) -> list[Location]:
        above = discovery.lineage(table.location) if table.location else []
        return [place for place in above if place in self._by_path]

    def _is_excluded(self, name: str) -> bool:
        return bool(self._excluded.matching(name) or (self._settings.chosen and not self._chosen.matching(name)))

    def _named(self, metastore: Metastore, errors: list[str], unmatched: list[str]) -> list[Table]:
        try:
            databases = metastore.databases()
        except ReadError as error:
            errors.append(str(error))
            return [table for tables in self._by_database.values() for table in tables]
        by_database, seen = {}, []
        for database in databases:
            if not self._databases.matching(f"{database}."):
                continue
            try:
                names = metastore.table_names(database)
                seen += [f"{database}.{name}" for name in names]
                wanted = [name for name in names if self._is_wanted(f"{database}.{name}")]
                by_database[database] = merge_aliases(self._define(metastore, database, wanted))
            except NotFoundError:
                continue
            except ReadError as error:
                errors.append(f"database {database}: {error}" if not metastore.down else str(error))
                by_database[database] = self._by_database.get(database, [])
        self._by_database = by_database
        if not errors:
            choices = [*seen, *(f"{database}.*" for database in databases)]
            unmatched += [f"no table matches {glob!r}{_meant(glob, choices)}" for glob in self._targets.idle(seen)]
        return [table for tables in by_database.values() for table in tables]

    def _is_wanted(self, name: str) -> bool:
        return bool(self._targets.matching(name)) and not self._is_excluded(name)

    def _define(self, metastore: Metastore, database: str, names: Sequence[str]) -> list[Table]:
        tables = []
        filesystem = default_filesystem(self._settings)
        for batch in batches(names, TABLES_PER_CALL):
            try:
                tables += [self._table(record, filesystem) for record in metastore.tables(database, batch)]
            except NotFoundError:
                continue
            except ReadError as error:
                if metastore.down:
                    raise
                if len(batch) == 1:
                    tables.append(Table(database, batch[0], None, origin="hive", error=str(error)))
                else:  # One bad table fails its whole batch.
                    tables += [table for name in batch for table in self._define(metastore, database, [name])]
        return tables

    def _table(self, record: TableRecord, filesystem: Location | None) -> Table:
        table = self._located(table_from(record, filesystem))
        policy = self._settings.policy_for(table.full_name)
        return replace(table, labels=policy.labels_in(record), priority=policy.priority_in(record))

    def _discovered(self, errors: list[str], unmatched: list[str]) -> tuple[list[Table], set[Location]]:
        """The tables under the paths, and where others have vanished."""
        vanished: dict[Location, list[Location]] = {}
        for top, known in self._by_path.items():
            roots, unreadable = discovery.find_roots(top, self._pool, known)
            errors += [f"{location}: {cause}{self._hint(location, cause)}" for location, cause in unreadable.items()]
            if not roots and not unreadable:
                unmatched.append(f"{top}: no tables found")
            standing, vanished[top] = discovery.trace_lost(known, roots, unreadable, self._pool)
            self._by_path[top] = roots | dict.fromkeys(standing, 0.0)
        was_defined = self._defined
        try:
            every_root = chain(*self._by_path.values(), *vanished.values())
            self._defined = self._definitions(self._metastore, every_root) if self._metastore else {}
        except ReadError as error:
            errors.append(str(error))
        # A table that the Metastore still has is audited as missing. One that it has dropped just leaves.
        gone = set()
        for top, lost in vanished.items():
            self._by_path[top] |= {root: 0.0 for root in lost if self.resolve(root).canonical in self._defined}
            gone |= {root for root in lost if self.resolve(root).canonical not in was_defined}
        return self._tables_at_roots(), gone

    def _name(self, roots: Iterable[Location]) -> list[Table]:
        return discovery.name_tables({self.resolve(root).canonical: root for root in roots}.values())

    def _tables_at_roots(self) -> list[Table]:
        tables = self._name(chain(*self._by_path.values()))
        # Where the Metastore has a table of that name at that place, its definition says more than the disk.
        return [
            self._located(replace(self._defined.get(self._place(table), table), location=table.location))
            for table in tables
        ]

    def _hint(self, location: Location, cause: str) -> str:
        default = default_filesystem(self._settings)
        if cause == "does not exist" and "*" in location.path:
            return "; a path takes no globs, so give the directory above the tables"
        if cause == "does not exist" and location.scheme == "file" and default and default.scheme != "file":
            return f"; did you mean {default.scheme}://{location.path}?"
        return ""

    def _definitions(self, metastore: Metastore, roots: Iterable[Location]) -> dict[Location | None, Table]:
        names: dict[str, list[str]] = {}
        for table in self._name(roots):
            names.setdefault(table.database.lower(), []).append(table.name)
        defined = {}
        for database in names.keys() & set(metastore.databases()):
            for table in self._define(metastore, database, names[database]):
                if table.location and not table.skip_reason:
                    defined[self._place(table)] = table
        return defined
