"""Numbers, times and untrusted names, as people read them."""

import re
from datetime import datetime, tzinfo

MINUTE, HOUR, DAY = 60, 3600, 86400
# How the bytes of a name that are not valid UTF-8 are held.
INVALID_UTF8 = re.compile("[\udc80-\udcff]")


def size(amount: float) -> str:
    for unit in ("B", "KiB", "MiB", "GiB", "TiB"):
        if amount < 1024:
            return f"{_short(amount)} {unit}"
        amount /= 1024
    return f"{_short(amount)} PiB"


def duration(seconds: float) -> str:
    for unit, length, threshold in (("d", DAY, 2 * DAY), ("h", HOUR, HOUR), ("min", MINUTE, MINUTE)):
        if seconds >= threshold:
            return f"{_short(seconds / length)} {unit}"
    return f"{_short(seconds)} s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def moment(timestamp: float, zone: tzinfo) -> str:
    return datetime.fromtimestamp(timestamp, zone).strftime("%Y-%m-%d %H:%M")


def printable(name: str) -> str:
    """Spell out control codes, line breaks and invalid UTF-8, so that a name cannot act on what shows it."""
    return name if name.isprintable() else "".join(map(_visible, name))


def _visible(character: str) -> str:
    if INVALID_UTF8.match(character):
        return f"\\x{ord(character) - 0xDC00:02x}"
    return character if character.isprintable() else character.encode("unicode_escape").decode()


def _short(number: float) -> str:
    return f"{number:.0f}" if number >= 10 else f"{number:.1f}".removesuffix(".0")
