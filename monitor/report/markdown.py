"""GitHub's Markdown, in which names from other systems stay text."""

import re
from collections.abc import Iterable, Sequence

from monitor.model.text import printable
from monitor.report import digest

# An underscore inside a word is no emphasis, and most names have one.
_MARKUP = re.compile(r"[\\`*\[\]<>&~|$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= )")
# Our own code spans, and words that a tracker would turn into a link or a mention whatever is escaped.
_CODE = re.compile(r"`([\w -]+)`|(?<!\S)(\S*(?:@|://|www\.)\S*)")


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def grid(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---:" if heading in digest.NUMBER_HEADINGS else "---" for heading in headings]
    body = ([code(name).replace("|", "\\|"), *map(_cell, rest)] for name, *rest in rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rule, *body))


def _cell(content: str) -> str:
    """Figures and our own words are plain. Anything else is an owner or a label."""
    return (
        content if re.fullmatch(r"[A-Za-z0-9 ,-]*(\.[0-9]+ [A-Za-z]+)?", content) else code(content).replace("|", "\\|")
    )


def code(name: str) -> str:
    """A code span, whose fence is longer than any run of backticks in it."""
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    padding = " " if "`" in name else ""
    return f"{fence}{padding}{printable(name)}{padding}{fence}"


def prose(sentence: str) -> str:
    """A sentence that may have names in it."""
    pieces = _CODE.split(printable(sentence).strip())
    return "".join(
        code(piece) if position % 3 else _MARKUP.sub(r"\\\g<0>", piece)
        for position, piece in enumerate(pieces)
        if piece
    )
