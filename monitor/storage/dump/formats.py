"""The two formats. A pattern checks each line, and plain splits take it apart: capturing is ten times slower."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from monitor.storage.dump import ending
from monitor.storage.dump.access import REPLICATED
from monitor.storage.dump.noise import NOISE

_TIME = r"\d{4,9}-\d\d-\d\d \d\d:\d\d"
_MODE = r"[-dl]?[-rwxsStT]{9}\+?"
_SIZE = r"\d{1,19}"
_OIV_DELIMITER = re.compile(rf"^Path(.+?)Replication|([^\d\n]{{1,4}})\d+\2{_TIME}\2")
_OIV_FIELDS = 12


class Rows(NamedTuple):
    """Columns of text, but for `is_directory`."""

    paths: pa.Array
    sizes: pa.Array
    times: pa.Array
    # Mode, replicas, owner and group, as `ls` prints them.
    access: pa.Array
    is_directory: pa.Array
    # When each was last read. Only oiv prints that.
    reads: pa.Array | None = None


class Format(NamedTuple):
    name: str
    # What an entry looks like, and the other lines that are allowed.
    entry: str
    filler: str
    split: Callable[[pa.Array], Rows]
    ending: Callable[[pa.Array], ending.Ending]


def format_of(first_line: str) -> Format | None:
    if re.match(rf"{_MODE} ", first_line):
        return _LS
    if found := _OIV_DELIMITER.search(first_line):
        delimiter = found[1] or found[2]
        # -sp and -ec each add a column.
        extras = first_line.split(delimiter)[_OIV_FIELDS:] if found[1] else []
        return _oiv(delimiter, len(extras))
    return None


def _split_ls(lines: pa.Array) -> Rows:
    # Owners and groups can hold spaces but not colons, so the first colon is the time's.
    head, tail = _columns(pc.split_pattern(lines, ":", max_splits=1), 0, 1)
    access, sizes, days, hours = _columns(pc.split_pattern(head, " ", max_splits=3, reverse=True), 0, 1, 2, 3)
    minutes, paths = _columns(pc.split_pattern(tail, " ", max_splits=1), 0, 1)
    if pc.or_(pc.ends_with(paths, " "), pc.ends_with(paths, "\t")).true_count:  # Terminals and editors pad lines.
        paths = pc.replace_substring_regex(paths, r"([^/ \t])[ \t]+$", r"\1")
    times = pc.binary_join_element_wise(days, " ", hours, ":", minutes, "")
    return Rows(paths, sizes, times, pc.ascii_rtrim(access, " "), pc.starts_with(head, "d"))


def _ending_of_ls(lines: pa.Array) -> ending.Ending:
    rows = _split_ls(lines)
    return ending.of_paths(rows.paths, rows.is_directory)


_LS = Format(
    "`hdfs dfs -ls -R` of an absolute path, without -h",
    rf"^{_MODE} +(-|\d+) [^:]+ {_SIZE} {_TIME} ([a-zA-Z][\w+.-]*:(//[^/]*)?)?/",
    NOISE,
    _split_ls,
    _ending_of_ls,
)


def _oiv(delimiter: str, extra_fields: int) -> Format:
    def split(lines: pa.Array) -> Rows:
        # From the right, since a tab in a path is not escaped.
        fields = pc.split_pattern(lines, delimiter, max_splits=_OIV_FIELDS - 1 + extra_fields, reverse=True)
        paths, replicas, times, block_sizes, sizes, modes, owners, groups = _columns(fields, 0, 1, 2, 4, 6, 9, 10, 11)
        # It prints no replicas for an erasure-coded file.
        access = pc.binary_join_element_wise(modes, replicas, owners, groups, REPLICATED, " ")
        # Hadoop 2.7 prints no type letter. There, only a directory has no block size.
        has_no_letter = pc.equal(pc.binary_length(pc.ascii_rtrim(modes, "+")), len("rwxrwxrwx"))
        is_directory = pc.if_else(has_no_letter, pc.equal(block_sizes, "0"), pc.starts_with(modes, "d"))
        return Rows(_unquoted(paths), sizes, times, access, is_directory, *_columns(fields, 3))

    def end(lines: pa.Array) -> ending.Ending:
        return ending.of_words(*_columns(pc.split_pattern(lines, delimiter, max_splits=1, reverse=True), 1))

    word = f"[^{_literal(delimiter[0])}]*"
    fields = [r'^(/.*|"/.*")', r"\d+", _TIME, _TIME, r"\d+", r"\d+", _SIZE, r"-?\d+", r"-?\d+", _MODE]
    entry = _literal(delimiter).join([*fields, *[word] * (2 + extra_fields)]) + "$"
    return Format("`hdfs oiv -p Delimited`", entry, f"{NOISE}|^Path{_literal(delimiter)}Replication", split, end)


def _unquoted(paths: pa.Array) -> pa.Array:
    """oiv quotes a path that has a comma, a quote or a line break, and then spells out the line breaks."""
    quoted = pc.starts_with(paths, '"')
    if not quoted.true_count:
        return paths
    plain = pc.utf8_slice_codeunits(paths, 1, -1)
    for escape, text in (('""', '"'), ("%x0D%x0A", "\r\n"), ("%x0A", "\n")):
        plain = pc.replace_substring(plain, escape, text)
    return pc.if_else(quoted, plain, paths)


def _columns(fields: pa.Array, *positions: int) -> list[pa.Array]:
    return [pc.list_element(fields, position) for position in positions]


def _literal(text: str) -> str:
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)
