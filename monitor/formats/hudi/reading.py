"""Reads a Hudi table's timeline, and then its directories in the light of it."""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING

from monitor.formats.folders import Folder, Role, Rules, children_of
from monitor.formats.hudi import slices, timeline
from monitor.formats.hudi.state import Replacement, Timeline, groups_of, timeline_of
from monitor.formats.reading import Inquiry, Opening, Reader
from monitor.model.contents import measure
from monitor.model.errors import NoContentsError, NotFoundError, ReadError
from monitor.model.facts import Listing, TableFacts, Unread
from monitor.model.location import Location
from monitor.model.records import Definition, TableRecord
from monitor.storage.interface import Storage

if TYPE_CHECKING:
    from monitor.storage.workers.mapper import Mapper

MAX_PROPERTIES_BYTES = 4 << 20
MAX_INSTANT_BYTES = 64 << 20


class HudiReader(Reader):
    name = "hudi"
    signature = r"\.hoodie/.+"
    registers = "always"
    opened_directories = frozenset({timeline.DIRECTORY})
    # Its sync registers `t`, `t_ro` and `t_rt`.
    has_aliases = True

    def is_declared(self, record: TableRecord, definition: Definition) -> bool:
        return super().is_declared(record, definition) or ".uber.hoodie." in record.input_format.lower()

    def is_on_disk(self, root: Listing, list_child: Callable[[str], Listing]) -> bool:
        return any(name == timeline.DIRECTORY for name, _ in root.directories)

    def open(self, storage: Storage, path: str, root: Listing, previous: object) -> Opening:
        if not (root.names or root.directories):
            return Opening()
        return _read_timeline(storage, path, previous if isinstance(previous, Mapping) else {})

    def places_elsewhere(self, pool: "Mapper", inquiry: Inquiry) -> set[Location]:
        root = inquiry.holdings[0]
        path = root.child(f"{timeline.DIRECTORY}/{timeline.PROPERTIES}")
        [properties] = pool.map(_properties_task, [(path, None)], None)
        if isinstance(properties, NotFoundError):
            return set()
        if isinstance(properties, ReadError):
            raise properties
        return {Location.parse(properties.bootstrap_path, root)} if properties.bootstrap_path else set()

    def keepsake(self, facts: TableFacts) -> object:
        """A completed instant never changes, so each is opened once in the daemon's life."""
        known = timeline_of(facts)
        return known and known.replacements

    def fold(self, listing: Listing, path: str, role: Role, rules: Rules) -> Folder:
        if isinstance(rules.state, Timeline):
            contents = slices.fold_partition(listing, path, rules.state, rules.small_size)
        else:
            files = slices.files_on_disk(listing)
            contents = measure([file.size for file in files], [file.time for file in files], rules.small_size)
        # Values can be bare and start with anything, the null partition's name included.
        roles = {name: Role.LEVEL for name, _ in listing.directories if not name.startswith(".") and role is Role.LEVEL}
        groups = groups_of(contents)
        return Folder(
            contents,
            children_of(listing, roles),
            is_partition=role is Role.PARTITION or slices.is_partition(listing),
            # Hudi appends to logs, and commits files that are already in place.
            may_change=bool(groups and (groups.log_files or groups.uncommitted)),
        )

    def version_of(self, path: str, state: object) -> Hashable:
        return frozenset(slices.replaced_groups(state, path).items()) if isinstance(state, Timeline) else None


def _read_timeline(storage: Storage, root: str, known: Mapping[str, Replacement]) -> Opening:
    path = f"{timeline.DIRECTORY}/{timeline.PROPERTIES}"
    try:
        properties = _read_properties(storage, f"{root}/{path}")
        path = directory = f"{timeline.DIRECTORY}/{properties.timeline_path}".rstrip("/")
        instants = timeline.parse_instants(storage.list(f"{root}/{directory}"))
        replacements = {}
        for instant, name in instants.replace_files.items():
            path = f"{directory}/{name}"
            replacements[instant] = known.get(instant) or timeline.parse_replaced(
                storage.read(f"{root}/{path}", MAX_INSTANT_BYTES)
            )
    except NoContentsError:
        return Opening(on_disk=True)
    except ReadError as error:
        return Opening(unread=(Unread(path, str(error)),), on_disk=True)
    unread = tuple(Unread(f"{directory}/{name}", "empty or corrupt instant") for name in instants.empty_commits)
    return Opening(timeline.build_timeline(properties, instants, replacements), unread)


def _properties_task(storage: Storage, path: str, _argument: None, _shared: None) -> timeline.Properties:
    return _read_properties(storage, path)


def _read_properties(storage: Storage, path: str) -> timeline.Properties:
    try:
        return timeline.parse_properties(storage.read(path, MAX_PROPERTIES_BYTES))
    except ReadError as error:
        try:  # Hudi keeps a backup while it rewrites the file.
            return timeline.parse_properties(storage.read(f"{path}.backup", MAX_PROPERTIES_BYTES))
        except ReadError:
            raise error from None


READER = HudiReader()
