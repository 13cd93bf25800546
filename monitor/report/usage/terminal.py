"""Usage for a person at a terminal: the total, the limits, who holds the objects, and the largest things to reclaim."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.text import Text

from monitor.model import text
from monitor.report.terminal import STYLES, grid, paragraph, show
from monitor.report.usage import digest
from monitor.report.usage.document import Record

ROWS = 10
CLAIMS = 10
COMMAND_LINES = 2
# A command is never wrapped, since its second line would not be a comment. A longer one is left to the other outputs.
COMMAND_CHARACTERS = 400


class Command(Text):
    """A line that is printed whole, however long."""


def print_usage(console: Console, document: Record) -> None:
    for part in _parts(document):
        if isinstance(part, Command):
            console.print(part, soft_wrap=True)
        else:
            show(console, iter([part]))


def _parts(document: Record) -> Iterator[RenderableType]:
    yield paragraph(digest.headline(document), "bold")
    yield paragraph(f"in {', '.join(document['paths'])}, at {digest.moment(document['as_of'])}", "dim")
    yield from map(paragraph, [*digest.remarks(document), digest.reclaim_line(document)])
    if errors := document["errors"]:
        yield ""
        yield paragraph("Could not be read, so this report is incomplete", STYLES["unknown"])
        yield from (paragraph(error, indent=2) for error in errors[:ROWS])
        yield from _more(len(errors) - ROWS, "json")
    if limits := digest.limits(document):
        yield from _limits(limits)
    for grouping, rows in digest.groups(document).items():
        yield from _group(digest.TITLES[grouping], rows, document)
    if document["reclaim"]:
        yield from _reclaim(document)
    if withheld := document["withheld"]:
        yield from ("", paragraph(digest.WITHHELD, "bold"))
        for item in withheld[:CLAIMS]:
            place = digest.place_of(item, digest.only_filesystem(document))
            yield paragraph(f"{item['kind']}: {place}: {item['reason']}", indent=2)
        yield from _more(len(withheld) - CLAIMS)
    if notes := [*document["notes"], *([digest.TRASH_NOTE] if document["reclaim"] else [])]:
        yield ""
        yield from (paragraph(note, "dim") for note in notes)


def _limits(limits: list[digest.Limit]) -> Iterator[RenderableType]:
    headings = ["Quota", "Used", "Full", "Left", *(["Days left"] if any(limit.days for limit in limits) else [])]
    table = grid(headings, headings[1:])
    shown = max(ROWS, sum(limit.is_urgent for limit in limits))
    for limit in limits[:shown]:
        cells = limit.name, limit.used, digest.percent(limit.share), limit.left, limit.days
        table.add_row(*(Text(cell, STYLES["critical"] if limit.is_urgent else "") for cell in cells[: len(headings)]))
    yield from ("", table, *_more(len(limits) - shown))


def _group(title: str, rows: list[Record], document: Record) -> Iterator[RenderableType]:
    changes = digest.changes_shown(rows)
    headings = [title, "Objects", "Share", "Size", *(change.title() for change in changes)]
    table = grid(headings, headings[1:])
    for row in rows[:ROWS]:
        growth = [f"{row[change]['inodes']:+,}" for change in changes]
        table.add_row(
            row["name"], f"{row['inodes']:,}", digest.share(row["inodes"], document), text.size(row["bytes"]), *growth
        )
    yield from ("", table, *_more(len(rows) - ROWS))


def _reclaim(document: Record) -> Iterator[RenderableType]:
    headings = "To reclaim", "Items", "Objects", "Share", "Size"
    table = grid(headings, headings[1:])
    for row in document["reclaimable"]:
        figures = f"{row['items']:,}", f"{row['inodes']:,}", digest.share(row["inodes"], document)
        table.add_row(row["kind"], *figures, text.size(row["bytes"]))
    yield from ("", table)
    for claim in document["reclaim"][:CLAIMS]:
        place = digest.place_of(claim, digest.only_filesystem(document))
        yield ""
        yield paragraph(f"{text.count(claim['inodes'], 'object')}, {claim['kind']}: {place}", "bold")
        yield paragraph(claim["summary"], indent=2)
        yield paragraph(_facts(claim), "dim", indent=2)
        yield paragraph(f"Risk: {claim['risk']}", STYLES["warning"], indent=2)
        lines = claim["command"].split("\n")
        if len(lines) <= COMMAND_LINES and len(claim["command"]) <= COMMAND_CHARACTERS:
            yield from (Command(f"  {line}") for line in lines)
        else:
            yield paragraph("Its commands are long; --output html or json has them.", "dim", indent=2)
    if len(document["reclaim"]) > CLAIMS:
        yield from ("", *_more(len(document["reclaim"]) - CLAIMS))


def _facts(claim: Record) -> str:
    facts = [text.size(claim["bytes"])] if claim["bytes"] else []
    facts += [f"{holder} {claim[holder]}" for holder in ("team", "owner") if claim[holder]]
    facts += [
        f"{verb} {claim[key][:10]}" for verb, key in (("written", "last_write"), ("read", "last_read")) if claim[key]
    ]
    return ", ".join(facts)


def _more(count: int, output: str = "csv") -> Iterator[RenderableType]:
    if count > 0:
        yield paragraph(f"and {count:,} more; --output {output} has them all", "dim")
