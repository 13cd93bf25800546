"""Reads a table's metadata files in the workers, and opens none twice."""

import json
import struct
import zlib
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from monitor.model.errors import NoContentsError, NotFoundError, ReadError
from monitor.model.facts import File, Listing
from monitor.model.location import Location
from monitor.storage.interface import Storage, check_size, first_line, printable_time

if TYPE_CHECKING:
    from monitor.storage.workers.mapper import Mapper

MAX_FILE_BYTES = 512 << 20
MAX_LIVE_FILES = 5_000_000
# Each retained snapshot takes a read or more. With more than these, not all of a table's history is read.
MAX_SNAPSHOTS = 2_000

Context = TypeVar("Context", bound=Hashable)
Parsed = TypeVar("Parsed")


class Source(NamedTuple):
    """A file, by its path under the table's root or else by its URI."""

    path: str
    # Its length by a listing, or by the metadata that names it. Zero if neither says.
    size: int = 0
    # Needed where a name can be used again, as numbered names are after a rollback.
    time: float = 0.0

    @classmethod
    def of(cls, directory: str, file: File) -> "Source":
        return cls(f"{directory}/{file.name}", file.size, file.time)


class Key(NamedTuple):
    # By its name, since the daemon's cache on disk holds data and never a function.
    parser: str
    source: Source
    context: Hashable


Cache = Mapping[Key, Any]


class MetadataError(Exception):
    """The table's state is unknown because of one file or directory."""

    def __init__(self, path: str, cause: ReadError | str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path, self.cause = path, cause
        # It is the file that the catalog points at.
        self.is_pointer = False

    @property
    def is_missing(self) -> bool:
        return isinstance(self.cause, NotFoundError)


class MetadataFiles:
    """One scan's reads. `used` becomes the next scan's `known`, so what the table no longer needs is forgotten."""

    def __init__(self, pool: "Mapper", root: Location, known: Cache) -> None:
        self._pool, self.root, self._known = pool, root, known
        self.used: dict[Key, Any] = {}
        # No read has failed, except of a file that does not exist.
        self.is_whole = True

    def listing(self, directory: str) -> Listing:
        """A directory that does not exist is empty."""
        [result] = self._pool.map(_list, [(self.root.child(directory), None)], None)
        if isinstance(result, NotFoundError):
            return Listing([], [], [], [])
        if isinstance(result, ReadError):
            raise MetadataError(directory, result)
        return result

    def files_in(self, directory: str) -> list[File]:
        names, sizes, times = self.listing(directory)[:3]
        return list(map(File, names, sizes, times))

    def read(
        self, parse: Callable[[bytes, Context], Parsed], sources: Sequence[Source], context: Context
    ) -> list[Parsed]:
        """Raises MetadataError unless every file can be read and parsed."""
        parsed, errors = self.read_some(parse, sources, context)
        if errors:
            raise errors[0]
        return [parsed[source] for source in sources]

    def read_some(
        self, parse: Callable[[bytes, Context], Parsed], sources: Sequence[Source], context: Context
    ) -> tuple[dict[Source, Parsed], list[MetadataError]]:
        new = [source for source in dict.fromkeys(sources) if not self.has(parse, source, context)]
        results = self._pool.map(_read, [(self._locate(each.path), each.size) for each in new], (parse, context))
        errors = []
        for source, result in zip(new, results, strict=True):
            if isinstance(result, ReadError):
                errors.append(MetadataError(source.path, result))
                self.is_whole = self.is_whole and isinstance(result, NotFoundError)
            else:
                self.used[_key(parse, source, context)] = result
        parsed = {}
        for source in sources:
            key = _key(parse, source, context)
            if key in self._known:
                self.used[key] = self._known[key]
            if key in self.used:
                parsed[source] = self.used[key]
        return parsed, errors

    def forget(self, has_changed: Callable[[str], bool]) -> bool:
        """Drop what an earlier scan read from files that have changed or gone, and say whether there was any."""
        stale = {key for key in self.used if key in self._known and has_changed(key.source.path)}
        if stale:
            self._known = {key: parsed for key, parsed in self.used.items() if key not in stale}
            self.used = {}
        return bool(stale)

    def has_contents(self) -> bool:
        """A listing of a cluster names its files, and cannot read them."""
        [result] = self._pool.map(_probe, [(self.root, None)], None)
        return not isinstance(result, NoContentsError)

    def has(self, parse: Callable[[bytes, Context], object], source: Source, context: Context) -> bool:
        key = _key(parse, source, context)
        return key in self.used or key in self._known

    def _locate(self, path: str) -> Location:
        return Location.parse(path) if is_elsewhere(path) else self.root.child(path)


def is_elsewhere(path: str) -> bool:
    """Whether a file lies outside the table's root, and so is named by its URI."""
    return "://" in path


def check_count(path: str, files: int) -> None:
    if files > MAX_LIVE_FILES:
        raise MetadataError(path, f"it lists more than the limit of {MAX_LIVE_FILES:,} files")


def only(names: Collection[str], properties: Mapping[str, object] | None) -> dict[str, str]:
    """What is parsed is also written to the cache, and a table's other properties can hold secrets."""
    return {name: str(value) for name, value in dict(properties or {}).items() if name in names}


def seconds(milliseconds: float) -> float:
    return printable_time(round(milliseconds) / 1000)


def json_of(content: bytes) -> Any:
    """Iceberg may compress its JSON with gzip."""
    if content.startswith(b"\x1f\x8b"):
        content = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(content, MAX_FILE_BYTES + 1)
        check_size(len(content), MAX_FILE_BYTES)
    return json.loads(content)


def _key(parse: Callable[..., object], source: Source, context: Hashable) -> Key:
    return Key(f"{parse.__module__}.{parse.__qualname__}", source, context)


def _list(storage: Storage, path: str, _argument: None, _shared: None) -> Listing:
    return storage.list(path)


def _probe(storage: Storage, path: str, _argument: None, _shared: None) -> None:
    storage.read(f"{path}/_absent", 0)


def _read(storage: Storage, path: str, size: int, shared: tuple[Callable[[bytes, Any], Any], object]) -> Any:
    parse, context = shared
    content = storage.read(path, MAX_FILE_BYTES)
    try:
        if len(content) < size:  # An Avro file that is cut between two blocks parses without a fault.
            raise ValueError(f"it is cut short, at {len(content):,} of {size:,} bytes")
        return parse(content, context)
    except ReadError:
        raise
    except Exception as error:  # The Avro, Parquet and JSON libraries each fail in many ways of their own.
        raise ReadError(f"corrupt: {_fault(error)}" if content else "corrupt: it is empty") from None


def _fault(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it lacks {error}"
    if isinstance(error, TypeError | AttributeError | OverflowError) or "invalid literal" in str(error):
        return "a field has a value of the wrong kind"
    if isinstance(error, EOFError | IndexError | StopIteration | struct.error):
        return "it ends inside a record"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return first_line(error)
