"""The page of capacity. Its script has every row, so that it can sort and filter them all."""

from collections import Counter

from monitor.model import text
from monitor.report.digest import at_most
from monitor.report.html import site
from monitor.report.html.site import Served
from monitor.report.usage import digest
from monitor.report.usage.document import Record
from monitor.report.usage.map_nodes import map_nodes
from monitor.usage.groups import OUTSIDE
from monitor.usage.moves import holders_by_row
from monitor.usage.result import Usage

NAMED_ERRORS = 20
NAMED_PATHS = 3


def render(usage: Usage, document: Record, served: Served | None = None, problem: str | None = None) -> str:
    """`problem` says why a served survey is not newer."""
    moment = f"{text.moment(usage.as_of, usage.zone)} {usage.zone}"
    # A few sentences serve thousands of items.
    risks = {risk: place for place, risk in enumerate(dict.fromkeys(item["risk"] for item in document["reclaim"]))}
    data = {
        "moment": moment,
        "total": document["total"]["inodes"],
        "hasBaseline": bool(document["baseline"]),
        "nodes": map_nodes(usage),
        "kinds": [row["kind"] for row in document["reclaimable"]],
        "risks": list(risks),
        "items": _items(document, risks),
        "withheld": _withheld(usage, document),
        "quotas": [limit._asdict() | {"rank": rank} for rank, limit in enumerate(digest.limits(document))],
        "titles": digest.TITLES,
        "outside": OUTSIDE,
        "groups": {grouping: list(map(_row, rows)) for grouping, rows in digest.groups(document).items()},
        "trashNote": None if served else digest.TRASH_NOTE,
    }
    return site.render(
        "usage",
        served,
        data,
        document=document,
        digest=digest,
        as_of=usage.as_of,
        moment=moment,
        problem=problem,
        paths=", ".join(at_most(NAMED_PATHS, document["paths"], hint="")),
        errors=at_most(NAMED_ERRORS, document["errors"]),
    )


def _items(document: Record, risks: dict[str, int]) -> list[Record]:
    items, seen, filesystem = [], Counter[str](), digest.only_filesystem(document)
    for item in document["reclaim"]:
        # It names the item in an address. One table can have two items of a kind.
        key = f"{item['kind']} {item['path']}"
        seen[key] += 1
        items.append(
            {field: item[field] for field in ("kind", "path", "table", "team", "owner", "inodes", "bytes", "command")}
            | {
                "key": key if seen[key] == 1 else f"{key} {seen[key]}",
                "place": digest.place_of(item, filesystem),
                "summary": text.printable(item["summary"]),
                "risk": risks[item["risk"]],
                "removes": bool(item["removes"]),
                "lastWrite": item["last_write"] and item["last_write"][:10],
                "lastRead": item["last_read"] and item["last_read"][:10],
            }
        )
    return items


def _withheld(usage: Usage, document: Record) -> list[Record]:
    holders, filesystem, rows = holders_by_row(usage), digest.only_filesystem(document), []
    for item in document["withheld"]:
        holder = holders.get(item["table"])
        team = holder and holder.team and text.printable(holder.team)
        owner = holder and holder.owner and text.printable(holder.owner)
        rows.append(item | {"place": digest.place_of(item, filesystem), "team": team, "owner": owner})
    return rows


def _row(row: Record) -> Record:
    changes = {change: (row.get(change) or {}).get("inodes") for change in ("growth", "moved")}
    return {field: row.get(field) for field in ("name", "team", "inodes", "bytes")} | changes
