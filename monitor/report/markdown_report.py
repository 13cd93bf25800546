"""The short report for a ticket, in GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from monitor.audit.snapshot import Snapshot, TableResult
from monitor.model.text import printable
from monitor.report import digest
from monitor.report.incidents import of_several_tables

DETAILED_TABLES = 10
# Further tables get a line each, until the report would no longer fit a ticket.
BRIEF_TABLES = 250
LISTED_TABLES = 30
NAMED_ERRORS = 10

# An underscore inside a word is no emphasis, and most names have one.
_MARKUP = re.compile(r"[\\`*\[\]<>&~|$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= )")
# Our own code spans, and words that a tracker would turn into a link or a mention whatever is escaped.
_CODE = re.compile(r"`([\w -]+)`|(?<!\S)(\S*(?:@|://|www\.)\S*)")


def render(snapshot: Snapshot, with_partitions: bool) -> str:
    return "\n\n".join(filter(None, _blocks(snapshot, with_partitions))) + "\n"


def _blocks(snapshot: Snapshot, with_partitions: bool) -> Iterator[str]:
    tally = digest.tally(digest.health_counts(snapshot))
    yield f"## Warehouse health, {digest.moment(snapshot.as_of)}"
    yield digest.headline(snapshot) + (f": **{tally}**." if tally else ".")
    yield digest.changes_line(snapshot)
    if errors := digest.error_lines(snapshot, NAMED_ERRORS):
        yield "**Could not be read, so this report is incomplete:**"
        yield _bullets(map(_prose, errors))
    incidents, fixes = of_several_tables(snapshot), digest.Fixes()
    for incident in incidents:
        yield f"### Incident: look at {_code(incident.first.name)} first"
        yield f"**{incident.severity}** {_prose(incident.summary)}"
        yield "The others: " + ", ".join(_code(fault.name) for fault in incident.faults[1:])
    with_findings, others = digest.split_tables(snapshot, incidents, DETAILED_TABLES + BRIEF_TABLES)
    detailed, brief = with_findings[:DETAILED_TABLES], with_findings[DETAILED_TABLES:]
    for table in detailed:
        yield f"### {_code(table.name)}"
        yield digest.figures(table) + (f"; {_prose(ownership)}" if (ownership := digest.ownership(table)) else "")
        yield _bullets(_findings(table, fixes))
    if brief:
        yield "### More findings"
        yield _bullets(_briefly(table, fixes) for table in brief)
    if fixed := digest.fixed_lines(snapshot, LISTED_TABLES):
        yield "### Fixed"
        yield _bullets(map(_prose, fixed))
    if others:
        yield "### Other tables" if detailed or fixed else ""
        yield _grid(digest.TABLE_HEADINGS, map(digest.table_row, others[:LISTED_TABLES]))
    if len(others) > LISTED_TABLES:
        yield f"And {len(others) - LISTED_TABLES:,} more; `--output html` has them all."
    for table in snapshot.worst_first() if with_partitions else ():
        if table.partitions:
            yield f"### Partitions of {_code(table.name)}"
            rows = (digest.partition_row(table, partition) for partition in table.partitions)
            yield _grid(("Partition", *digest.PARTITION_HEADINGS), rows)
    yield " ".join(map(_prose, digest.notes(snapshot)))


def _findings(table: TableResult, fixes: digest.Fixes) -> Iterator[str]:
    for group in digest.group_findings(table.findings):
        lines = [_title(group), _what(group)]
        if not group.lead.silenced and (fix := fixes.wording(table.name, group.lead)):
            lines.append(f"Fix: {_prose(fix)}")
        yield "\n  - ".join(lines)


def _briefly(table: TableResult, fixes: digest.Fixes) -> str:
    """With only the fixes that the report has not given yet."""
    lines = [_code(table.name)]
    for group in digest.group_findings(table.findings):
        is_new = not group.lead.silenced and fixes.wording(table.name, group.lead) == group.lead.advice
        lines.append(f"{_title(group)}. {_what(group)}" + (f". Fix: {_prose(group.lead.advice)}" if is_new else ""))
    return "\n  - ".join(lines)


def _title(group: digest.Group) -> str:
    return f"**{group.label}** {group.title}" + (f" (**{group.change}**)" if group.change else "")


def _what(group: digest.Group) -> str:
    lead = group.lead
    if lead.silenced:
        return _prose(lead.silenced)
    place = f"{_code(lead.partition)}: " if lead.partition else ""
    more = f" (and {len(group.findings) - 1:,} more)" if len(group.findings) > 1 else ""
    return place + _prose(digest.message_of(lead)) + more


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _grid(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---:" if heading in digest.NUMBER_HEADINGS else "---" for heading in headings]
    body = ([_code(name).replace("|", "\\|"), *map(_cell, rest)] for name, *rest in rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rule, *body))


def _cell(content: str) -> str:
    """Figures and our own words are plain. Anything else is an owner or a label."""
    return (
        content
        if re.fullmatch(r"[A-Za-z0-9 ,-]*(\.[0-9]+ [A-Za-z]+)?", content)
        else _code(content).replace("|", "\\|")
    )


def _code(name: str) -> str:
    """A code span, whose fence is longer than any run of backticks in it."""
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    padding = " " if "`" in name else ""
    return f"{fence}{padding}{printable(name)}{padding}{fence}"


def _prose(sentence: str) -> str:
    """A sentence that may have names in it."""
    pieces = _CODE.split(printable(sentence).strip())
    return "".join(
        _code(piece) if position % 3 else _MARKUP.sub(r"\\\g<0>", piece)
        for position, piece in enumerate(pieces)
        if piece
    )
