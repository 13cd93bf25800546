"""The manual's pages as HTML. The daemon serves them side by side, under /runbooks/."""

import re
from functools import cache
from pathlib import Path, PurePosixPath

from markdown_it import MarkdownIt
from markdown_it.token import Token

from monitor.report import shipped
from monitor.report.html import site

DOCS = shipped.ROOT / "docs"


@cache
def pages() -> dict[str, Path]:
    """By the name that each is served under. A check's runbook has the check's name."""
    return {file.stem: file for pattern in ("*.md", "checks/*.md") for file in sorted(DOCS.glob(pattern))}


def served_name(link: str) -> str:
    """`checks/leftover.md#fix` is served as `leftover#fix`."""
    path, mark, anchor = link.partition("#")
    return PurePosixPath(path).stem + mark + anchor


def first_step(check: str) -> str | None:
    """The paragraph of a check's runbook that its alerts quote, as plain text."""
    runbook = pages()[check].read_text("utf-8") if check in pages() else ""
    found = re.search(r"^\*\*First step:\*\*(.+?)\n\n", runbook, re.MULTILINE | re.DOTALL)
    return " ".join(found[1].replace("`", "").split()) if found else None


def render(name: str) -> str:
    return site.render("manual", None, {}, name=name, content=as_html(name, with_links=True))


@cache
def as_html(name: str, with_links: bool) -> str:
    """A saved report holds a page by itself, so there it has no links or anchors."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(pages()[name].read_text("utf-8"))
    _title_cells(tokens)
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and with_links:
            token.attrSet("id", _anchor(tokens[position + 1].content))
        token.attrs.pop("style", None)  # A column's alignment, which the content security policy would refuse.
        if token.children:
            token.children = _relinked(token.children, with_links)
    return str(markdown.renderer.render(tokens, markdown.options, {}))


def _title_cells(tokens: list[Token]) -> None:
    """Gives each cell its column's heading, which a narrow screen shows beside it."""
    headings: list[str] = []
    column = 0
    for position, token in enumerate(tokens):
        if token.type == "table_open":
            headings = []
        elif token.type == "tr_open":
            column = 0
        elif token.type == "th_open":
            headings.append(tokens[position + 1].content.replace("`", ""))
        elif token.type == "td_open":
            token.attrSet("data-title", headings[column])
            column += 1


def _anchor(heading: str) -> str:
    """As GitHub spells it, since the pages' links are written for that."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _relinked(tokens: list[Token], with_links: bool) -> list[Token]:
    """A link to something that is not served leaves only its text."""
    kept, is_linked = [], False
    for token in tokens:
        if token.type == "link_open":
            target = _target(str(token.attrs["href"])) if with_links else None
            token.attrSet("href", target or "")
            is_linked = bool(target)
        if token.type != "image" and (is_linked or token.type not in ("link_open", "link_close")):
            kept.append(token)
    return kept


def _target(link: str) -> str | None:
    if link.startswith(("#", "https://")):
        return link
    return served_name(link) if served_name(link).partition("#")[0] in pages() else None
