"""Flink's default partition time extractor, with its quirks, so that we see what the job sees."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from monitor.model.partition_time import Period
from monitor.model.partitions import values_of
from monitor.model.text import DAY, HOUR

_DEFAULT_FORMAT = re.compile(
    r"(?P<y>\d{1,10})-(?P<M>\d\d?)-(?P<d>\d\d?)(?: (?P<H>\d\d?):(?P<m>\d\d?):(?P<s>\d\d?)(?:\.\d{1,9})?)?", re.ASCII
)
_TOKEN = re.compile(r"'((?:[^']|'')*)'|([a-zA-Z])\2*|.", re.DOTALL)
_UNDERSTOOD_LETTERS = "yuYMdHhmsS"
_JAVA_LETTERS = _UNDERSTOOD_LETTERS + "GDLgQqwWEecFaBKkAnNVvzOXxZp"
MAX_FORMATTER_LENGTH = 200


class Extractor(NamedTuple):
    pattern: str | None
    formatter: re.Pattern[str] | None

    def time_of(self, name: str) -> datetime | None:
        return _time_of(self, name)

    def period_of(self, name: str, usual: Period | None) -> Period | None:
        """The usual spelling wins where the two agree on the day, since an extractor may ignore the hour."""
        start = self.time_of(name) if self.pattern or self.formatter else None
        if not start or not 1969 <= start.year < 3000 or (usual and abs(usual.start - start) < timedelta(days=1)):
            return usual
        pattern = (self.pattern or "").lower()
        has_hour = "H" in self.formatter.groupindex if self.formatter else " " in pattern
        grain = HOUR if has_hour else DAY
        levels = frozenset(level for level, (key, _) in enumerate(values_of(name)) if f"${key}" in pattern)
        return Period(start, start + timedelta(seconds=grain), grain, levels or frozenset({0}))

    def text_of(self, name: str) -> str:
        """What Flink tries to parse for a partition."""
        keys = [segment.partition("=")[0] for segment in name.split("/")]
        return self.text(keys, [value for _, value in values_of(name)])

    def text(self, keys: Sequence[str], values: Sequence[str]) -> str:
        if self.pattern is None:
            return values[0]
        text = self.pattern
        for key, value in zip(keys, values, strict=False):
            text = text.replace(f"${key}", value)  # In key order, so `$d` corrupts `$dh`, as it does in Flink.
        return text

    def parse(self, text: str) -> datetime | None:
        """The time that Flink reads, or None where it throws."""
        match = (self.formatter or _DEFAULT_FORMAT).fullmatch(text)
        fields = {name: int(digits) for name, digits in match.groupdict().items() if digits} if match else {}
        if not {"y", "M", "d"} <= fields.keys():
            return None
        # With `hh` and no AM or PM there is no time of day, and Flink falls back to the date at midnight.
        hour, minute, second = (fields.get(name, 0) if "H" in fields else 0 for name in "Hms")
        if hour > 24 or minute > 59 or second > 59:
            return None
        year = fields["y"] + (2000 if self.formatter and fields["y"] < 100 else 0)
        try:
            return datetime(year, fields["M"], fields["d"]) + timedelta(hours=hour, minutes=minute, seconds=second)
        except (ValueError, OverflowError):
            return None


@lru_cache(maxsize=1 << 16)
def _time_of(extractor: Extractor, name: str) -> datetime | None:
    return extractor.parse(extractor.text_of(name)) if name else None


def compile_formatter(pattern: str) -> re.Pattern[str] | None:
    """Translate a Java DateTimeFormatter pattern. None if it is valid, but more than digits and literals."""
    if len(pattern) > MAX_FORMATTER_LENGTH:
        return None
    parts: list[str] = []
    seen = set()
    for token in _TOKEN.finditer(pattern):
        text, quoted, letter = token[0], token[1], token[2]
        if text in ("'", "#", "{", "}") or (letter and letter not in _JAVA_LETTERS):
            raise ValueError("a Java DateTimeFormatter pattern, like yyyyMMdd")
        if letter:
            # `Y` is the week-based year, from which Java cannot make a date with a month and day.
            field = "y" if letter == "u" else letter
            if letter not in _UNDERSTOOD_LETTERS or field in seen or text.startswith("MMM"):
                return None
            seen.add(field)
            width = ("1,4" if field == "y" else "1,2") if len(text) == 1 else str(len(text))
            parts.append(f"(?P<{field}>[0-9]{{{width}}})")
        elif quoted is not None:
            parts.append(re.escape(quoted.replace("''", "'") or "'"))
        else:
            parts.append({"[": "(?:", "]": ")?"}.get(text) or re.escape(text))
    try:
        return re.compile("".join(parts))
    except re.error:
        return None
