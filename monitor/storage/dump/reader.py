"""Streams a dump into a spill. Only one block is in memory at a time, in whatever order its lines come."""

import io
import math
import time
from collections.abc import Iterator
from datetime import MAXYEAR, datetime, tzinfo
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from monitor.model.errors import UsageError
from monitor.model.location import Location
from monitor.model.text import DAY
from monitor.storage.dump.access import SLASH
from monitor.storage.dump.ending import Ending
from monitor.storage.dump.formats import Format, Rows, format_of
from monitor.storage.dump.lines import Block, blocks_of
from monitor.storage.dump.noise import NOISE
from monitor.storage.dump.spill import Chunk, Part
from monitor.storage.interface import printable_time

SHOWN_CHARACTERS = 120


class Reader:
    """Both formats print wall-clock times to the minute, so the reader must be told their zone."""

    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        # The newest entry, leaving out any that a wrong clock has put far in the future.
        self.newest = 0.0
        # Known only if the paths are URIs.
        self.filesystem: Location | None = None
        self._ending = Ending.WHOLE
        self._has_directories = False

    @property
    def may_be_cut(self) -> bool:
        return self._ending is Ending.UNKNOWN

    @property
    def doubts(self) -> list[str]:
        """What the user should know about a dump that was read all the same."""
        doubts = []
        if not self._has_directories:
            doubts.append("the listing has only files, so it shows no empty directory")
        if self.may_be_cut:
            doubts.append("the listing's last line has no line break; if the file was cut short, files are missing")
        return doubts

    def chunks(self, file: io.BufferedReader) -> Iterator[Chunk]:
        known: Format | None = None
        entries = pa.array([], pa.string())
        for block in blocks_of(file):
            if known := known or _recognise(block):
                earlier, entries = entries, _entries(block, known)
                if not block.ends_in_line_break and len(entries) and entries[-1] == block.lines[-1]:
                    self._check_ending(known.ending(pa.concat_arrays([earlier, entries])), block)
                yield from self._grouped(known.split(entries), block)
        if not self.newest:
            raise UsageError("lists no files or directories")

    def _check_ending(self, ending: Ending, block: Block) -> None:
        self._ending = ending
        if ending is Ending.CUT:
            raise UsageError(
                f"line {block.first_line + len(block.lines) - 1} is cut short, so the rest is missing; "
                "take the listing again or, if it is whole, end it with a line break"
            )

    def _grouped(self, rows: Rows, block: Block) -> Iterator[Chunk]:
        halves = pc.split_pattern(rows.paths, "/", max_splits=1, reverse=True)
        parents, names = pc.list_element(halves, 0), pc.list_element(halves, 1)
        access = pc.replace_substring(rows.access, "/", SLASH)
        entries = pc.binary_join_element_wise(names, rows.sizes, self._seconds(rows.times, block), access, "/")
        table = pa.table({"parent": parents, "is_directory": rows.is_directory, "entry": entries})
        table = table.filter(pc.not_equal(names, ""))  # The root is no child of itself.
        groups = table.group_by(["parent", "is_directory"], use_threads=False).aggregate([("entry", "list")])
        columns = groups["parent"], groups["is_directory"], pc.binary_join(groups["entry_list"], "/")
        for parent, is_directory, joined in zip(*(column.to_pylist() for column in columns), strict=True):
            yield self._path(parent), Part.DIRECTORIES if is_directory else Part.FILES, joined
        if rows.reads is not None:
            yield from self._reads(parents, names, rows, block)
        for path in rows.paths.filter(rows.is_directory).to_pylist():
            self._has_directories = True
            if not path.endswith("/"):
                yield self._path(path), Part.ITSELF, ""

    def _reads(self, parents: pa.Array, names: pa.Array, rows: Rows, block: Block) -> Iterator[Chunk]:
        """Creating a file sets its access time too, and that is no read."""
        was_read = pc.greater(rows.reads, rows.times)
        if not was_read.true_count:
            return
        newest = self.newest  # Ages count from the newest write.
        seconds = self._seconds(pc.filter(rows.reads, was_read), block)
        self.newest = newest
        entries = pc.binary_join_element_wise(names.filter(was_read), "0", seconds, "", "/")
        table = pa.table({"parent": parents.filter(was_read), "entry": entries})
        groups = table.group_by("parent", use_threads=False).aggregate([("entry", "list")])
        joined = pc.binary_join(groups["entry_list"], "/").to_pylist()
        for parent, each in zip(groups["parent"].to_pylist(), joined, strict=True):
            yield self._path(parent), Part.READS, each

    def _seconds(self, times: pa.Array, block: Block) -> pa.Array:
        encoded = times.dictionary_encode()
        seconds = []
        for wall in encoded.dictionary.to_pylist():
            try:
                seconds.append(_timestamp(wall, self._zone))
            except ValueError:
                raise _malformed(block, pc.match_substring(block.lines, wall), "has an impossible time") from None
        horizon = time.time() + DAY
        self.newest = max([self.newest, *(each for each in seconds if each < horizon)])
        return pa.array(seconds, pa.int64()).cast(pa.string()).take(encoded.indices)

    def _path(self, text: str) -> str:
        if not text or text.startswith("/"):
            return text or "/"
        location = Location.parse(text)
        self.filesystem = self.filesystem or location._replace(path="/")
        if location.filesystem != self.filesystem.filesystem:
            raise UsageError(f"lists both {self.filesystem} and {location.filesystem}; give one filesystem at a time")
        return location.path


@lru_cache(maxsize=1 << 18)
def _timestamp(wall: str, zone: tzinfo) -> int:
    if int(wall.partition("-")[0]) > MAXYEAR:
        return int(printable_time(math.inf))
    return int(datetime.fromisoformat(wall).replace(tzinfo=zone).timestamp())


def _recognise(block: Block) -> Format | None:
    written = pc.invert(pc.match_substring_regex(block.lines, NOISE))
    if not written.true_count:
        return None
    line = block.lines[pc.index(written, True).as_py()].as_py()
    if known := format_of(line):
        return known
    if line.startswith("Found "):
        raise _malformed(block, written, "shows that `hdfs dfs -ls` ran without -R")
    raise _malformed(block, written, "is not from `hdfs oiv -p Delimited` or `hdfs dfs -ls -R`")


def _entries(block: Block, known: Format) -> pa.Array:
    is_entry = pc.match_substring_regex(block.lines, known.entry)
    if not is_entry.false_count:
        return block.lines
    strange = pc.invert(pc.or_(is_entry, pc.match_substring_regex(block.lines, known.filler)))
    if strange.true_count:
        raise _malformed(block, strange, f"is not from {known.name}")
    return block.lines.filter(is_entry)


def _malformed(block: Block, culprits: pa.Array, problem: str) -> UsageError:
    position = pc.index(culprits, True).as_py()
    line = block.lines[position].as_py()
    return UsageError(f"line {block.first_line + position} {problem}: {line[:SHOWN_CHARACTERS]}")
