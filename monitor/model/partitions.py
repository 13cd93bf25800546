"""Partition directory names."""

import re
from functools import lru_cache

NULL_NAMES = frozenset({"__HIVE_DEFAULT_PARTITION__", "__DEFAULT_PARTITION__"})

_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})")
_BARE_TIME = re.compile(r"\d{1,2}|\d{4}(?:-?\d\d){0,2}(?:(?:--|[-_T ])?\d\d(?:(?:-|%3A)?\d\d){0,2})?", re.ASCII)

# A lower-case key, empty for a bare value, and its decoded value.
Values = tuple[tuple[str, str], ...]


def unescape(text: str) -> str:
    """Decode Hive's `%XX` once. Each is a character, not a byte of UTF-8, and a malformed one stays as it is."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "%" in text else text


@lru_cache(maxsize=1 << 16)
def values_of(path: str) -> Values:
    pairs = (segment.split("=", 1) if "=" in segment else ("", segment) for segment in path.split("/") if segment)
    return tuple((unescape(key).lower(), unescape(value)) for key, value in pairs)


def identity_of(path: str, integer_keys: frozenset[str]) -> Values:
    """Equal for two spellings of one partition, such as `PART=a%7D` and `part=a}`, or an int `hr=07` and `hr=7`."""
    return tuple((key, value.lstrip("0") if key in integer_keys else value) for key, value in values_of(path))


def is_bare_time(name: str) -> bool:
    return _BARE_TIME.fullmatch(name) is not None


def looks_like_partition(name: str) -> bool:
    return "=" in name[1:] or name in NULL_NAMES or is_bare_time(name)
