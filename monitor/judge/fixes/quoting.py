"""Untrusted names, spelled so that SQL clients, Hadoop and the shell all take them as text."""

import re
import shlex

from monitor.model.location import Location
from monitor.model.text import INVALID_UTF8

_NOT_PLAIN = re.compile(r"[^A-Za-z0-9 _./:=%-]")
_GLOB = re.compile(r"[*?\[\]{}\\]")
_SAFE_NAME = re.compile(r"[^`'\";$\\]+")


class UnspellableError(ValueError):
    """No statement can name it safely. The message says why."""


def literal(value: str) -> str:
    """Unicode escapes also get past a client's `${variable}` substitution and its splitting at `;`."""
    _require_utf8(value)
    return "'" + _NOT_PLAIN.sub(lambda match: _escaped(match[0]), value) + "'"


def hive_partition_value(value: str) -> str:
    """In a PARTITION clause Hive only strips the quotes, so an escape would name another partition."""
    if not value.isprintable() or any(part in value for part in ("\\", ";", "${")) or {"'", '"'} <= set(value):
        raise UnspellableError("Hive's PARTITION clause cannot spell the value; use --dialect spark")
    return f'"{value}"' if "'" in value else f"'{value}'"


def identifier(name: str) -> str:
    if not name.isprintable() or not _SAFE_NAME.fullmatch(name):
        raise UnspellableError("a table or column name holds a character that SQL clients act on")
    return f"`{name}`"


def glob(location: Location) -> str:
    """Hadoop's commands and Spark's `path` option take a pattern. This one matches only `location`."""
    return str(location._replace(path=_GLOB.sub(r"\\\g<0>", location.path)))


def shell_word(word: str) -> str:
    """For bash. The result is always one line."""
    _require_utf8(word)
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + _NOT_PLAIN.sub(lambda match: "".join(f"\\x{byte:02x}" for byte in match[0].encode()), word) + "'"


def _escaped(character: str) -> str:
    return "".join(f"\\u{unit}" for unit in character.encode("utf-16-be").hex(" ", 2).upper().split())


def _require_utf8(text: str) -> None:
    if INVALID_UTF8.search(text):
        raise UnspellableError("the name is not valid UTF-8")
