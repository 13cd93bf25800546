"""One scan of a lake table: its metadata first, then its directories, and then the two compared."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from monitor.formats.folders import Folder, Role, Rules, children_of
from monitor.formats.lake import disk
from monitor.formats.lake.ledger import Ledger
from monitor.formats.lake.metadata_files import Cache, MetadataError, MetadataFiles, is_elsewhere
from monitor.formats.lake.packed import Packed, pack
from monitor.formats.lake.partitions import last_data_of, partitions_of
from monitor.formats.lake.state import Disk, LakeState, Lost, Tally, state_of
from monitor.formats.reading import Inquiry, Opening, Reader, Visit
from monitor.model.contents import measure, pile_of
from monitor.model.errors import ReadError
from monitor.model.facts import Contents, File, Listing, Partition, TableFacts, Unread
from monitor.model.location import Location
from monitor.model.names import is_hidden
from monitor.model.partitions import NULL_NAMES
from monitor.model.text import HOUR
from monitor.storage.interface import Storage

if TYPE_CHECKING:
    from monitor.storage.workers.mapper import Mapper

# How often the state is read when files vanish under the scan. Each try opens only what is new.
ATTEMPTS = 4
# Directories with files that seem cut short. A table that has more is reported by these.
MAX_RELISTED = 100

# What says where a table stands. It is cheap to find, and equal for as long as the table has not changed.
Head = TypeVar("Head")


class Memory(NamedTuple):
    """What one scan leaves for the next."""

    files: Cache
    # The head and all else that its result depends on. None if that result must not be used again.
    head: object = None
    inputs: object = None
    # The directories as they were listed, which shows whether a file that was read has changed since.
    directories: Mapping[str, Packed[File]] = {}


class LakeReader(Reader, Generic[Head]):
    registers = "never"
    # Directories in a table's root that hold no rows, although they are not hidden.
    metadata_directories: frozenset[str]

    @abstractmethod
    def find_head(self, files: MetadataFiles, pointer: Location | None, now: float) -> Head: ...

    @abstractmethod
    def replay(self, files: MetadataFiles, head: Head) -> Ledger: ...

    def open(self, storage: Storage, path: str, root: Listing, previous: object) -> Opening:
        return Opening(on_disk=True)

    def fold(self, listing: Listing, path: str, role: Role, rules: Rules) -> Folder:
        """Every directory is kept whole, even in a scan of one partition, since any can hold that partition's files."""
        files = pack(File, sorted(zip(listing.names, listing.sizes, listing.times, strict=True)))
        contents = Contents(files=len(listing.names), last_write=max(listing.times, default=0.0), state=files)
        roles = {name: Role.PARTITION for name, _ in listing.directories}
        # A file that is changed in place does not move its directory's time, and what it said is in the cache.
        is_opened = path.partition("/")[0] in self.opened_directories
        return Folder(contents, children_of(listing, roles), is_partition=bool(listing.names), may_change=is_opened)

    def places_elsewhere(self, pool: "Mapper", inquiry: Inquiry) -> set[Location]:
        root = inquiry.holdings[0]
        files = MetadataFiles(pool, root, _memory_of(inquiry.scanned).files)
        try:
            if not inquiry.table.pointer and not self.has_metadata(files):
                return set()
            ledger = self.replay(files, self.find_head(files, inquiry.table.pointer, inquiry.now))
        except MetadataError as error:
            if error.is_missing and not self.has_metadata(files):  # Its directory has gone, and so it uses nothing.
                return set()
            raise ReadError(str(error)) from None
        paths = chain(
            (file.path for file in ledger.files),
            (file.path for file in ledger.deletes),
            ledger.retained,
            ledger.removed,
            (key.source.path for key in files.used),
        )
        directories = {path.rpartition("/")[0] for path in paths if is_elsewhere(path)}
        return {*map(Location.parse, directories), *ledger.also_needs}

    def has_metadata(self, files: MetadataFiles) -> bool:
        try:
            return self.is_on_disk(files.listing(""), files.listing)
        except MetadataError as error:
            raise ReadError(str(error.cause)) from None

    def read(self, visit: Visit) -> TableFacts:
        return _Scan(self, visit).facts()

    def holds_data(self, directory: str) -> bool:
        levels = directory.split("/")
        is_visible = all(not is_hidden(name) or "=" in name or name in NULL_NAMES for name in levels if name)
        return is_visible and levels[0] not in self.metadata_directories


class _Scan(Generic[Head]):
    def __init__(self, reader: LakeReader[Head], visit: Visit) -> None:
        assert visit.table.location
        self._reader, self._visit = reader, visit
        self._memory = _memory_of(visit.previous)
        self._files = MetadataFiles(visit.pool, visit.table.location, self._memory.files)
        # Whole hours, so that the result for an unchanged table can be used again.
        self._hour = visit.now // HOUR * HOUR

    def facts(self) -> TableFacts:
        try:
            head = self._fresh_head()
            walked = None
            if self._visit.previous and self._memory.head == head:
                walked = self._walk()
                if self._inputs(walked) == self._memory.inputs:
                    previous = self._visit.previous
                    return replace(walked, partitions=previous.partitions, state=previous.state, on_disk=False)
            read_head, ledger = self._replay(head)
            # A file must be looked for after the commit that names it was read.
            walked = walked if walked and read_head == head else self._walk()
            has_changed = _change_finder(self._memory.directories, _directories(walked))
            if self._memory.files and not walked.unread and self._files.forget(has_changed):
                read_head, ledger = self._replay(read_head)
                walked = self._walk()
            facts = self._compare(read_head, ledger, walked)
            if self._has_new_mismatch(facts) and self._visit.wake():
                return self._compare(read_head, ledger, self._walk())
            return facts
        except MetadataError as error:
            return self._on_disk(error)

    def _has_new_mismatch(self, facts: TableFacts) -> bool:
        """A commit or a clean-up in an old period looks like lost files or orphans until that period is listed."""
        state, before = state_of(facts), state_of(self._visit.previous or facts)
        return (state.lost, state.orphans) != (before.lost, before.orphans)

    def _walk(self) -> TableFacts:
        """Giving a state has the root listed again."""
        return self._visit.walk(state=True)

    def _inputs(self, walked: TableFacts) -> object:
        settings = self._visit.policy.small_file_warning, self._visit.policy.lake_orphan_after
        return self._hour, settings, _directories(walked), walked.unread, walked.leftovers

    def _fresh_head(self) -> Head:
        return self._reader.find_head(self._files, self._pointer(), self._hour)

    def _pointer(self) -> Location | None:
        """The one that came with the list of tables is old after a wait in the queue, or during an outage."""
        if not self._visit.table.pointer:
            return None
        try:
            current = self._visit.current_table()
            if current.error:
                raise ReadError(current.error)
        except ReadError as error:
            raise MetadataError("", f"the Metastore cannot say which metadata file is current: {error}") from None
        return current.pointer

    def _replay(self, head: Head) -> tuple[Head, Ledger]:
        """A file that has vanished is a fault only if the table has not moved on in the meantime."""
        for _ in range(ATTEMPTS):
            try:
                return head, self._reader.replay(self._files, head)
            except MetadataError as error:
                if not error.is_missing or (newer := self._fresh_head()) == head:
                    raise
                head = newer
        raise MetadataError("", "its metadata expires faster than it can be read")

    def _compare(self, head: Head, ledger: Ledger, walked: TableFacts) -> TableFacts:
        description, policy = ledger.description, self._visit.policy
        directories = {path: files.rows() for path, files in _directories(walked).items()}
        cutoff = self._hour - max(description.orphan_age, policy.lake_orphan_after)
        uses = disk.files_by_use(ledger, directories, cutoff)
        if nested := disk.other_table(uses["orphaned"] + uses["undecided"], self._reader.name):
            description = replace(description, doubt=nested, no_removal=nested)
        if description.doubt or walked.unread:
            uses["undecided"] += uses["orphaned"]
            uses["orphaned"] = []
        times = disk.times_on_disk(ledger, directories)
        absent = set() if walked.unread else disk.absent_files(ledger, times)
        is_settled = not absent or (newer := self._fresh_head()) == head
        if not is_settled:  # Only a file that was live both before and after the walk must have been there.
            absent &= disk.absent_files(self._replay(newer)[1], {})
        if ledger.describe_own:
            description = replace(description, own=ledger.describe_own(times))
        partitions = partitions_of(ledger, times, policy.small_file_warning)
        tallies = Disk(*(disk.tally(uses[use]) for use in Disk._fields))
        staging = [each for each in walked.leftovers if not each.is_beside]
        staged = Tally(sum(each.files for each in staging), sum(each.size for each in staging))
        state = LakeState(
            description=description,
            disk=None if walked.unread else tallies._replace(undecided=disk.added(tallies.undecided, staged)),
            on_disk=None if walked.unread else disk.tally(self._data_files(directories)),
            retained=pile_of(uses["retained"]),
            orphans=pile_of(uses["orphaned"]),
            orphaned_metadata=sum(not self._reader.holds_data(_parent(file.name)) for file in uses["orphaned"]),
            lost=disk.lost_by_partition("data", absent) + self._cut_short(ledger, uses["live"]),
            repeated=disk.lost_by_partition("repeated", disk.repeated_files(ledger)),
            last_data=last_data_of(ledger, partitions),
            memory=Memory(
                self._files.used,
                head if is_settled and self._files.is_whole else None,
                self._inputs(walked),
                _directories(walked),
            ),
        )
        return replace(walked, partitions=partitions, state=state, on_disk=False)

    def _cut_short(self, ledger: Ledger, live: list[File]) -> tuple[Lost, ...]:
        """A listing that was kept may be from when a file was still open, so each suspect is listed again."""
        directories = sorted({_parent(path) for path in disk.short_files(ledger, live)})[-MAX_RELISTED:]
        if not directories:
            return ()
        fresh = [
            File(f"{directory}/{name}".lstrip("/"), size, time)
            for directory in directories
            for name, size, time in self._files.files_in(directory)
        ]
        return disk.lost_by_partition("short", disk.short_files(ledger, fresh).values())

    def _data_files(self, directories: Mapping[str, list[File]]) -> list[File]:
        kept = (files for path, files in directories.items() if self._reader.holds_data(path))
        return [file for files in kept for file in files if not is_hidden(file.name)]

    def _memory_after_a_fault(self, walked: TableFacts) -> Memory:
        """What was parsed is kept, unless its file has changed."""
        directories = _directories(walked)
        has_changed = _change_finder(self._memory.directories, directories)
        files = self._files.used or self._memory.files
        kept = {
            key: each
            for key, each in files.items()
            if key not in self._memory.files or not has_changed(key.source.path)
        }
        return Memory(kept, directories=directories)

    def _on_disk(self, error: MetadataError) -> TableFacts:
        """Without the metadata, each directory of data files stands for a partition."""
        walked = self._visit.walk()
        partitions = []
        for directory in walked.partitions:
            if files := self._data_files({directory.path: _files_of(directory).rows()}):
                sizes, times = [file.size for file in files], [file.time for file in files]
                partitions.append(
                    directory._replace(contents=measure(sizes, times, self._visit.policy.small_file_warning))
                )
        total = Tally(sum(each.contents.files for each in partitions), sum(each.contents.size for each in partitions))
        state = LakeState(on_disk=total, memory=self._memory_after_a_fault(walked))
        facts = replace(walked, partitions=tuple(partitions), state=state, on_disk=True)
        if walked.missing or not self._files.has_contents():
            return facts
        lost = (Lost("pointer" if error.is_pointer else "metadata", 1, error.path),) if error.is_missing else ()
        unread = dict.fromkeys([Unread(error.path or ".", str(error.cause)), *walked.unread])
        return replace(facts, unread=tuple(unread), state=replace(state, lost=lost))


def _files_of(directory: Partition) -> Packed[File]:
    assert isinstance(directory.contents.state, Packed)
    return directory.contents.state


def _directories(walked: TableFacts) -> dict[str, Packed[File]]:
    return {directory.path: _files_of(directory) for directory in walked.partitions}


def _memory_of(facts: TableFacts | None) -> Memory:
    memory = state_of(facts).memory if facts else None
    return memory if isinstance(memory, Memory) else Memory({})


def _change_finder(before: Mapping[str, Packed[File]], now: Mapping[str, Packed[File]]) -> Callable[[str], bool]:
    """Whether a file has gone, or has another length or time. A walk stays in the root, so those elsewhere have not."""

    @cache
    def unchanged_in(directory: str) -> set[str]:
        if directory not in before or directory not in now:
            return set()
        return {file.name for file in set(before[directory].rows()).intersection(now[directory].rows())}

    return lambda path: not is_elsewhere(path) and path.rpartition("/")[2] not in unchanged_in(_parent(path))


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
