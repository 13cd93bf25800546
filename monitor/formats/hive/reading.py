"""Reads directories in Hive's layout: a level for each partition key, and files in the last."""

from typing import TYPE_CHECKING

from monitor import formats, writers
from monitor.formats.folders import Folder, Role, Rules, children_of, every_child
from monitor.formats.hive import SYMLINKS
from monitor.formats.hive.files import data_names, fold_files
from monitor.formats.hive.roots import is_table_root
from monitor.formats.hive.symlinks import linked_directories
from monitor.formats.reading import Inquiry, Reader
from monitor.model import short_files
from monitor.model.contents import pile_of
from monitor.model.facts import Contents, Listing, Pile
from monitor.model.location import Location
from monitor.model.names import is_hidden
from monitor.model.partitions import is_bare_time, looks_like_partition, unescape
from monitor.model.records import Definition, TableRecord
from monitor.writers.names import LOG_DIRECTORIES

if TYPE_CHECKING:
    from monitor.storage.workers.mapper import Mapper

# As many as one command line can move.
MAX_LOOSE_FILES = 200
_LOGS = dict.fromkeys(LOG_DIRECTORIES, Role.LOG)


class HiveReader(Reader):
    name = "hive"
    follows_keys = True

    def is_declared(self, record: TableRecord, definition: Definition) -> bool:
        return True

    def define(self, record: TableRecord, definition: Definition) -> Definition:
        has_links = record.input_format.endswith("SymlinkTextInputFormat")
        return definition._replace(traits=frozenset({SYMLINKS})) if has_links else definition

    def places_elsewhere(self, pool: "Mapper", inquiry: Inquiry) -> set[Location]:
        return linked_directories(pool, inquiry.holdings) if SYMLINKS in inquiry.table.traits else set()

    def resembles(self, root: Listing) -> bool:
        return is_table_root(root)

    def fold(self, listing: Listing, path: str, role: Role, rules: Rules) -> Folder:
        if role is Role.LOG:
            find_gap = writers.BY_KIND[LOG_DIRECTORIES[path.rpartition("/")[2]]].find_log_gap
            return Folder(Contents(), log_gap=find_gap(listing) if find_gap else None)
        contents, staged = fold_files(listing, rules)
        if role is Role.SUPERSEDED:
            return Folder(_superseded(contents), every_child(listing, role))

        depth = path.count("/") + 1 if path else 0
        levels = _levels(listing, depth, rules.keys) if role is Role.LEVEL and listing.directories else {}
        above_partitions = role is Role.LEVEL and (bool(levels) if rules.keys is None else depth < len(rules.keys))
        # Without a Metastore nothing says that files beside partition directories go unread.
        has_strays = rules.keys is None and bool(contents.files or contents.unfinished)
        is_partition = role in (Role.LEVEL, Role.PARTITION) and (not above_partitions or has_strays)
        folder = Folder(contents, (), is_partition, pile_of(staged) if staged else None)
        if contents.short and rules.file_format in short_files.FORMATS:  # HDFS lists an open file as empty.
            folder = folder._replace(may_change=True)
        if above_partitions and contents.files:
            folder = folder._replace(loose_files=tuple(data_names(listing, rules)[:MAX_LOOSE_FILES]))
        if not listing.directories:
            return folder
        logs = (LOG_DIRECTORIES[name] for name, _ in listing.directories if name in LOG_DIRECTORIES)
        folder = folder._replace(logged_by=next(logs, None))
        if above_partitions:
            return folder._replace(children=children_of(listing, levels | _LOGS))
        return _with_nested_data(folder, listing, rules)


def _levels(listing: Listing, depth: int, keys: tuple[str, ...] | None) -> dict[str, Role]:
    """The subdirectories that are the next level of partitions."""
    names = [name for name, _ in listing.directories]
    if keys is None:
        return {name: Role.LEVEL for name in names if looks_like_partition(name) and not name.startswith(".")}
    if depth >= len(keys):
        return {}
    if not keys[depth]:
        return {name: Role.LEVEL for name in names if is_bare_time(name)}
    return {name: Role.LEVEL for name in names if "=" in name and unescape(name.split("=")[0]).lower() == keys[depth]}


def _with_nested_data(folder: Folder, listing: Listing, rules: Rules) -> Folder:
    """Every visible subdirectory holds live data, unless a format knows a partition's as its own."""
    names = [name for name, _ in listing.directories if not is_hidden(name)]
    for reader in formats.readers() if folder.is_partition else ():
        if division := reader.divide(names, rules):
            contents = _superseded(folder.contents) if division.supersedes_files else folder.contents
            children = children_of(listing, division.roles)
            return folder._replace(contents=contents, children=children, format=reader.name, may_change=True)
    return folder._replace(children=children_of(listing, dict.fromkeys(names, Role.NESTED) | _LOGS))


def _superseded(contents: Contents) -> Contents:
    pile = Pile(contents.files, contents.size, contents.first_write, contents.last_write, "")
    return Contents(marker=contents.marker, superseded=pile if contents.files else None)


READER = HiveReader()
